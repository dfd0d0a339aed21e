"""A sheet to a Table: from a column for each variable, or from records."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Remedy, quoted
from perceptmap.data import Table, match_labels
from perceptmap.reading.cells.coded import check_cells
from perceptmap.reading.cells.texts import spelled
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Block, Sheet
from perceptmap.reading.sheets.numerals import measurements
from perceptmap.reading.sheets.rows import without_total_rows
from perceptmap.reading.values.privacy import has_contacts, numbered

from .answers import decoded
from .blanks import fill_unticked
from .labels import dropped, joined_labels, renamed, required_labels, shown_ids, shown_labels
from .panel import build_panel
from .people import check_base, groups_of, no_category, weights_of


def build_table(sheet: Sheet) -> Table:
    """What the recipe makes of the sheet."""
    recipe, findings = sheet.findings.recipe, sheet.findings
    if recipe.columns("judge"):
        panel = build_panel(sheet)
        frame = pd.DataFrame(panel.cube()[:, :, 0], panel.judges, panel.objects.rename(None))
        return Table(
            frame,
            (*panel.notes, "Rearranged as a table of judges by objects."),
            panel.weights,
            panel.groups,
            people=True,
        )
    table = _from_counts(sheet) if recipe.layout == "records" else _from_columns(sheet)
    rows, columns = (~dropped(labels, findings) for labels in table.frame.axes)
    frame = table.frame if rows.all() and columns.all() else table.frame.loc[rows, columns]
    index, names = (renamed(labels, findings) for labels in frame.axes)
    return replace(
        table,
        frame=frame.set_axis(index).set_axis(names, axis=1),
        notes=(f"A table of {len(index):,} rows by {len(names):,} variables.", *findings.finished(chain(names, index))),
        weights=None if table.weights is None else table.weights[rows].set_axis(index),
        background=None if table.background is None else table.background[rows].set_axis(index),
    )


def row_labels(sheet: Sheet, people: bool) -> pd.Index:
    """One for each row. People's are kept only if they are codes."""
    label, index = sheet.at(sheet.findings.recipe.columns("object")), sheet.body.index
    if not label:
        if index is not None and pd.api.types.is_integer_dtype(index) and index.is_unique:
            return index if len(sheet) == len(index) else index[sheet.body.rows]
        sheet.findings.detail(
            "No column holds labels, so the rows are numbered from 1.", Remedy("To name one", object=...)
        )
        everyone = sheet.unfiltered.rows
        return numbered(len(everyone))[np.searchsorted(everyone, sheet.body.rows)].rename("object")
    if len(label) == 1 and not sheet.body.codes[:, label[0]].all():
        place = sheet.place(int(sheet.body.codes[:, label[0]].argmin()), label[0])
        text = f"The cell in row {place.row}, column '{place.column}' is empty. Every row needs a label."
        raise InputError(text, Remedy("To number the rows", object="none"), place=place)
    numbers, labels = joined_labels(sheet, label)
    if len(labels) < len(sheet):
        place = sheet.place(int(pd.Index(numbers).duplicated().argmax()), label[0])
        text = f"Row {place.row} has the label of an earlier row. Give each its own."
        raise InputError(text, Remedy("To number the rows", object="none"), place=place)
    name = " ".join(sheet.header.names[k] for k in label) or "object"
    if people or has_contacts(map(str, labels[:200])):
        shown = shown_ids(sheet, label, labels)
        return shown.rename(name if shown is labels else "object")
    own = index is not None and label == [0] and index.nlevels == 1
    if index is not None and own and index[sheet.body.rows].astype(str).equals(labels.astype(str)):
        return index[sheet.body.rows]  # with its own type
    return labels.rename(name)


def variables(sheet: Sheet, uses: list[Use], people: bool) -> pd.DataFrame:
    """The columns of some uses, as whole numbers where all are. Among `people`, no category is a few persons' own."""
    recipe = sheet.findings.recipe
    worded = np.array([recipe.codings[use.coding or 0].kind == "categories" for use in uses])
    numeric, places = [use for use, text in zip(uses, worded) if not text], np.flatnonzero(~worded)
    values = decoded(sheet, numeric)
    fill_unticked(sheet, numeric, values)
    whole = (np.abs(values) < 2**53).all(axis=0) & (values == np.rint(values)).all(axis=0)
    parts = [
        pd.DataFrame(
            (values if own.all() else values[:, own]).astype(kind, copy=False), columns=places[own], copy=False
        )
        for own, kind in ((whole, np.int64), (~whole, float))
        if own.any()
    ]
    parts += [_categories(sheet, sheet.at([uses[k].column])[0], people).to_frame(k) for k in np.flatnonzero(worded)]
    frame = pd.concat(parts, axis=1).sort_index(axis=1) if len(parts) > 1 else parts[0]
    return frame.set_axis([use.attribute for use in uses], axis=1)


def _from_columns(sheet: Sheet) -> Table:
    recipe, findings = sheet.findings.recipe, sheet.findings
    label, uses = sheet.at(recipe.columns("object")), recipe.with_role("answer")
    people = recipe.people and not recipe.transposed
    if people:
        sheet = without_total_rows(sheet, label)
    if len(label) == 1 and recipe.left_out:
        reasons = [recipe.left_out.get(name) for name in sheet.body.texts[sheet.body.codes[:, label[0]]]]
        findings.rows |= {row: why for row, why in zip(sheet.body.rows.tolist(), reasons) if why}
        sheet = replace(sheet, body=sheet.body.part(np.array([why is None for why in reasons])))
    if label and not recipe.question:  # A row with nothing but a label is a heading.
        cells = sheet.body.codes[:, sheet.at(use.column for use in uses)]
        sheet = sheet.without(np.count_nonzero(cells, axis=1) == 0, "no values")
    frame = variables(sheet, uses, people)
    if recipe.question and not (answered := frame.notna().any(axis=1).to_numpy()).all():
        sheet, frame = sheet.without(~answered, "no answer to the question"), frame[answered]
    if people:
        check_base(sheet, len(sheet))
    frame, rows = frame.set_axis(row_labels(sheet, people)), np.arange(len(sheet))
    kinds = [recipe.codings[use.coding or 0].kind for use in uses]
    percentages = 2 * kinds.count("percentages") > len(kinds) or (not people and _are_shares(frame))
    if recipe.transposed:
        frame = _transposed(sheet, frame)
        findings.scales[:] = [scale._replace(attributes=[*map(str, frame.columns)]) for scale in findings.scales]
        frame = frame.set_axis(shown_labels(frame.index, findings).rename("object")) if recipe.people else frame
        return Table(frame, percentages=percentages, people=recipe.people)
    if recipe.people_in_columns:
        frame = frame.set_axis(shown_labels(frame.columns, findings), axis=1)
        findings.scales[:] = [scale._replace(attributes=frame.columns.tolist()) for scale in findings.scales]
    background = groups_of(sheet, rows, frame.index, rows if people else None)
    return Table(frame, (), weights_of(sheet, rows, frame.index), background, percentages, people)


def _categories(sheet: Sheet, column: int, people: bool) -> pd.Series:
    """Text as typed. Numbers among it are rewritten with a point, so that a method's error names the true culprit."""
    numbers, labels = sheet.labels(column)
    if (dtype := sheet.body.categories.get(int(sheet.body.columns[column]))) is not None and not people:
        places = np.append(match_labels(labels, dtype.categories), -1)[numbers]
        kept = pd.Series(pd.Categorical.from_codes(places, dtype=dtype))
        return kept.astype(bool) if dtype.categories.dtype == bool and not kept.hasnans else kept
    codes, names = sheet.body.codes[:, column], labels.to_numpy(dtype=object, copy=True)
    if set(labels.astype(str).str.lower()) <= {"true", "false"} and codes.all():
        return pd.Series(np.asarray(labels.str.lower() == "true")[numbers])
    counts, values = np.bincount(numbers[numbers >= 0]), sheet.body.texts.numbers(pd.unique(codes[codes > 0]))
    absent = no_category(sheet, column, labels, blanks=False)
    if 2 * counts[~np.isnan(values)].sum() > counts[~absent].sum() and column not in sheet.header.categorical:
        names[~np.isnan(values)] = [*map(spelled, values[~np.isnan(values)].tolist())]
    if people and len(sheet) >= 4 * FEWEST_PEOPLE and (rare := (counts < FEWEST_PEOPLE) & ~absent).any():
        sheet.findings.change(f"Took as missing what fewer than {FEWEST_PEOPLE} answered in '{sheet.titles[column]}'.")
        absent |= rare
    names[absent] = None
    return pd.Series(np.array([*names, None], dtype=object)[numbers].tolist())


def _are_shares(frame: pd.DataFrame) -> bool:
    """Whether bare numbers are percentages: the corner says so, or each row or each column adds up to 100."""
    if min(frame.shape) < 2 or frame.size > 10_000 or any(dtype.kind not in "if" for dtype in frame.dtypes):
        return False
    sums = [(np.nansum(frame, axis), frame.shape[axis]) for axis in (0, 1)]
    # Rounding a cell adds a variance of 1/12 to its sum; four times that is allowed.
    return "%" in str(frame.index.name) or any(np.mean((own - 100) ** 2) <= cells / 3 for own, cells in sums)


def _transposed(sheet: Sheet, frame: pd.DataFrame) -> pd.DataFrame:
    """A few columns of text, such as a taxonomy, describe the old rows and are left out."""
    text = frame.columns.drop(frame.select_dtypes("number").columns)
    if len(text) == frame.shape[1]:  # Some of the old rows are categories.
        frame = frame.T
        numbers = frame.apply(pd.to_numeric, errors="coerce")
        frame = pd.concat([numbers[k] if numbers[k].count() == frame[k].count() else frame[k] for k in frame], axis=1)
        return frame.rename_axis(index="object", columns=None)
    for k in sheet.at(use.column for use in sheet.findings.recipe.with_role("answer") if use.attribute in text):
        if np.isfinite(sheet.numbers(k)).mean() > 0.5:
            measurements(Block.of(sheet, [k]), sheet.options)  # It refuses the cell that is no number.
    if len(text):
        sheet.findings.change(f"Left out {quoted(text)}: text about the variables.")
    return frame.drop(columns=text).T.rename_axis(index="object", columns=None)


def _from_counts(sheet: Sheet) -> Table:
    recipe = sheet.findings.recipe
    sites, (species,) = sheet.at(recipe.columns("object")), sheet.at(recipe.columns("attribute"))
    sheet = without_total_rows(without_total_rows(sheet, sites), [species])
    (row, labels), (column, names) = joined_labels(sheet, sites, species), required_labels(sheet, species, sites[0])
    check_cells(len(labels), len(names))
    values = decoded(sheet, uses)[:, 0] if (uses := recipe.with_role("answer")) else np.ones(len(sheet))
    labels, cell = labels.rename(sheet.header.names[sites[0]] or "object"), row * len(names) + column
    table, records = (
        np.bincount(cell, own, len(labels) * len(names)).reshape(len(labels), -1) for own in (values, None)
    )
    if uses and recipe.codings[uses[0].coding or 0].kind == "numbers":  # A price that is not listed is not 0.
        table[records == 0] = np.nan
    how = ["with 0 where there is none"] if (table[records == 0] == 0).any() else []
    how += ["adding up repeats"] if records.max() > 1 else []
    what = f"Rearranged the records as a table of '{labels.name}' by '{sheet.titles[species]}'"
    sheet.findings.change(", ".join([what, *how]) + ".")
    frame = pd.DataFrame(table if (table % 1 != 0).any() else table.astype(np.int64), labels, names)
    return Table(frame, background=groups_of(sheet, row, labels, None))
