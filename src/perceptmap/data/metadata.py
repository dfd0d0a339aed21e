"""Metadata: what is known of the objects besides their dissimilarities, as quantities and categories."""

from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, Place, as_note, counted, quoted
from perceptmap.compute import Ints

from .dissimilarities import Dissimilarities
from .labels import has_no_labels, match_labels, na_is_a_name
from .pairs import among
from .table import Table, TableLike, as_table

Objects: TypeAlias = Table | Dissimilarities | pd.DataFrame


def matched(metadata: TableLike | pd.Series, labels: pd.Index, notes: list[str], *, gaps: bool = False) -> pd.DataFrame:
    """The metadata's row for each object. With `gaps`, a few objects may have none, and get empty cells.

    The labels may be the index or any one column. Only objects that have no labels are matched by position.
    """
    table = as_table(metadata.to_frame() if isinstance(metadata, pd.Series) else metadata)
    frame, rows = _by_best_key(table.frame, labels)
    notes += [note for note in _changes(table) if note not in notes]
    if (rows < 0).any() and has_no_labels(labels) and len(frame) == len(labels):
        rows = np.arange(len(labels))
    if (absent := rows < 0).any():
        spare = frame.index.delete(rows[~absent])
        lack = f"The metadata have no row for {quoted(labels[absent])}"
        lack += f", and their rows {quoted(spare)} match no object" if len(spare) else ""
        if not gaps or absent.mean() > 0.5 or has_no_labels(frame.index):
            raise InputError(
                f"{lack}. Rows are matched by label: give each object one, with empty cells if need be."
                + (" If the data have a column for each object, transpose them." if absent.all() else ""),
                place=Place(object=str(labels[absent][0])),
            )
        notes.append(Note(f"{lack}. Such objects are mapped, but take no part in the tests.", severity="warning"))
    elif len(frame) > len(labels):
        notes.append(f"The metadata have {counted(len(frame) - len(labels), 'row')} of other objects.")
    return frame.reset_index(drop=True).reindex(rows).set_axis(labels)


def restricted(data: Objects, metadata: Table) -> Objects:
    """The objects that filtered metadata still have a row for, with notes of the filter and of what it kept.

    A DataFrame is a square matrix with its notes in `attrs`.
    """
    labels = data.labels if isinstance(data, Dissimilarities) else as_table(data).frame.index
    kept = np.flatnonzero(_by_best_key(metadata.frame, labels)[1] >= 0)
    people = are_people(metadata, data)
    if len(kept) < (least := FEWEST_PEOPLE if people else 3):
        raise InputError(
            f"keeps fewer than {least} of the {len(labels):,} {'people' if people else 'objects'}, which is too few "
            "to report on. Widen it, and check that the metadata's labels are those of the data.",
            option="where",
        )
    said = (
        *_changes(metadata),
        *(note for note in map(as_note, metadata.notes) if note.severity == "scope"),
        Note(f"Kept the {len(kept):,} of {len(labels):,} objects whose metadata pass the filter."),
    )
    if isinstance(data, Dissimilarities):
        return Dissimilarities(among(data.values, kept), labels[kept], (*data.notes, *said), people)
    if isinstance(data, Table):
        return replace(data, frame=data.frame.iloc[kept], notes=(*data.notes, *said), people=people)
    square = data.iloc[kept, match_labels(labels[kept], data.columns)]
    square.attrs["notes"] = (*data.attrs.get("notes", ()), *said)
    return square


def are_people(*sources: object) -> bool:
    """Whether any table or matrix says that its objects are respondents."""
    return any(isinstance(source, Table | Dissimilarities) and source.people for source in sources)


def in_small_groups(variables: pd.DataFrame) -> pd.DataFrame:
    """Of typed columns, the cells of groups that are too few people to report. Two values make two groups."""

    def small(column: pd.Series) -> pd.Series:
        groups = column if is_categorical(column) or column.nunique() <= 2 else column.notna()
        members = pd.factorize(groups)[0] + 1
        return column.notna() & (np.bincount(members)[members] < FEWEST_PEOPLE)

    return pd.DataFrame({name: small(column) for name, column in variables.items()}, variables.index, dtype=bool)


def without_small_groups(frame: pd.DataFrame, factors: Collection[Hashable], notes: list[str]) -> pd.DataFrame:
    """People's metadata with the cells of small groups emptied, before any note or table can name them."""
    columns = {}
    for name, cells in frame.items():
        with suppress(InputError):  # Numbers with a stray word are refused, or left out, when they are typed.
            columns[name] = (categories if name in factors else variable)(cells, [])
    small = in_small_groups(pd.DataFrame(columns, frame.index)).reindex(columns=frame.columns, fill_value=False)
    if len(names := frame.columns[small.any()]):
        notes.append(Note(f"In {quoted(names)}, groups of fewer than {FEWEST_PEOPLE} people were taken as missing."))
    return frame.mask(small)


def column_named(name: Hashable, frame: pd.DataFrame, option: str | None = None) -> Hashable:
    """A column as the user typed it."""
    if (k := match_labels([name], frame.columns)[0]) < 0:
        start = "names" if option else "There is no"
        aside = ", which is not in the metadata" if option else " in the metadata"
        raise InputError(f"{start} '{name}'{aside}. The columns are {quoted(frame.columns, 30)}.", option=option)
    return frame.columns[k]


def variable(column: pd.Series, notes: list[str]) -> pd.Series:
    """A column as floats if it holds quantities, and otherwise as categories."""
    column = column.infer_objects()
    if isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(column):
        return categories(column, notes)
    if column.dtype.kind in "mM":
        return (column - column.min()) / pd.Timedelta(days=1)
    if text := not pd.api.types.is_numeric_dtype(column):
        column = column.mask(column.astype(str).str.strip() == "")
    values = pd.Series(pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan), column.index)
    stray = column.notna() & ~np.isfinite(values)
    # Whole numbers that were made text, and repeat, are the names of groups.
    if not stray.any() and not (text and not (values % 1).any() and 0 < values.nunique() <= values.count() / 2):
        return pd.Series(values, name=column.name)
    mostly_numbers = values.nunique() > max(column[stray].nunique(), min(8, values.count() / 2))
    if stray.any() and (mostly_numbers or np.isinf(values).any()):
        raise InputError(
            f"'{column.name}' holds numbers, but '{column[stray].iloc[0]}' for '{stray.idxmax()}'. Correct that cell, "
            "or leave it empty if it is missing.",
            place=Place(column=str(column.name), object=str(stray.idxmax())),
        )
    return categories(column, notes)


def categories(column: pd.Series, notes: list[str]) -> pd.Series:
    """A column as categories of text, in an order that does not depend on that of the rows."""
    levels = column.astype("category").cat.remove_unused_categories().cat
    texts = [str(int(x)) if isinstance(x, float) and x.is_integer() else str(x).strip() for x in levels.categories]
    spelled: dict[str, str] = {}
    # Single letters keep their case, and so do genotypes such as AA, Aa and aa, unless a spelling is a rare slip.
    counts = np.bincount(levels.codes[levels.codes >= 0], minlength=len(texts))
    names = list(texts)
    for k in np.argsort(-counts, kind="stable"):
        usual = spelled.setdefault(" ".join(normalize("NFKC", texts[k]).casefold().removesuffix(".").split()), texts[k])
        slip = counts[k] == 1 < counts[texts.index(usual)] if usual != texts[k] else False
        if not isinstance(column.dtype, pd.CategoricalDtype) and (len(usual) > 2 or slip):
            names[k] = usual
    if merged := [text for text, name in zip(texts, names) if text != name]:
        notes.append(Note(f"In '{column.name}', {quoted(merged)} joined the group that is spelled nearly the same."))
    if "NA" in names and not isinstance(column.dtype, pd.CategoricalDtype) and not na_is_a_name(column.name, names):
        names = ["" if name == "NA" else name for name in names]
        notes.append(Note(f"In '{column.name}', NA was taken as missing."))
    elif "NA" in names:
        notes.append(Note(f"In '{column.name}', NA was taken as a group. If it means missing, empty those cells."))
    cells = np.array([*(name or None for name in names), None], dtype=object)[levels.codes]
    return pd.Series(pd.Categorical(cells, [*dict.fromkeys(filter(None, names))]), column.index, name=column.name)


def is_categorical(column: pd.Series) -> bool:
    """Whether a column that `variable` gave holds categories."""
    return isinstance(column.dtype, pd.CategoricalDtype)


def codes(column: pd.Series) -> Ints:
    """Categories as 0, 1, 2, ... with none unused, and -1 where empty."""
    return column.cat.remove_unused_categories().cat.codes.to_numpy(dtype=np.intp)


def typed(frame: pd.DataFrame, factors: Iterable[Hashable], notes: list[str]) -> pd.DataFrame:
    """Every column as quantities or categories. The `factors` are categories even if they hold numbers."""
    factors = set(factors)
    columns = [(categories if name in factors else variable)(column, notes) for name, column in frame.items()]
    return pd.concat(columns, axis=1).set_axis(frame.columns, axis=1)


def usable(frame: pd.DataFrame, factors: set[Hashable], notes: list[str], people: bool = False) -> pd.DataFrame:
    """The columns that can be fitted, typed. One that cannot is named in a note, and stops nothing."""
    columns, constant, unique = {}, [], []
    frame = without_small_groups(frame, factors, notes) if people else frame
    for name, cells in frame.items():
        said: list[str] = []
        try:
            column = (categories if name in factors else variable)(cells, said)
        except InputError as error:
            why, place = error.text, error.place
            if people:
                why, place = f"'{name}' holds both numbers and words.", Place(column=str(name))
            notes.append(Note(f"Left out one column of the metadata: {why}", severity="warning", place=place))
            continue
        if column.nunique() < 2:
            constant.append(name)
        elif is_categorical(column) and column.nunique() > 0.75 * column.count():
            unique.append(name)
        else:
            columns[name] = column
            notes += said
    for names, why in ((constant, "the same for every object"), (unique, "text that forms no groups")):
        notes += [Note(f"Left out of the metadata, as {why}: {quoted(names)}.")] if names else []
    if not columns:
        aside = f" Groups of fewer than {FEWEST_PEOPLE} people do not count." if people else ""
        raise InputError(f"No column of the metadata can be used. They are {quoted(frame.columns)}.{aside}")
    return pd.DataFrame(columns)


def _changes(metadata: Table) -> list[Note]:
    return [Note(f"Metadata: {note.text}") for note in map(as_note, metadata.notes) if note.severity == "change"]


def _by_best_key(frame: pd.DataFrame, labels: pd.Index) -> tuple[pd.DataFrame, Ints]:
    """The frame indexed by whatever names the most objects. Rows that are merely counted yield to a column."""
    rows = match_labels(labels, frame.index)
    counted_rows = has_no_labels(frame.index) or (
        frame.index.name == "object" and [*map(str, frame.index)] == [str(k + 1) for k in range(len(frame))]
    )
    possible = min(len(labels), len(frame))
    complete = (rows >= 0).sum() == possible
    if has_no_labels(labels) or (complete and not counted_rows):
        return frame, rows
    best, most = (frame, rows), (rows >= 0).sum() - 0.5 * counted_rows
    for k, (name, column) in enumerate(frame.items()):
        # A later column of ranks may hold the same numbers as the labels by chance.
        if column.is_unique and not (k and complete and name != labels.name):
            found = match_labels(labels, column)
            if (found >= 0).sum() > max(most, possible / 2) and frame.shape[1] > 1:
                best, most = (frame.set_index(name), found), (found >= 0).sum()
    return best
