"""Who answered: their labels, waves, weights and groups."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...base import FEWEST_PEOPLE, InputError, Remedy, counted, quoted
from ...compute import Bools, Ints
from .. import vocabulary as usual
from ..cells import Sheet
from ..cells.sheet import worded
from ..findings import Findings
from ..options import Named, Options, is_none
from ..values import Block, measurements
from ..values.variables import no_category
from .labels import describes, joined_labels, per_unit, varies
from .privacy import declared_ids, is_free_text, is_personal, numbered, shown_labels
from .waves import Waves, judges_by_wave

_MOST_GROUPS = 12  # A column of more numbers than this is a quantity.


@dataclass(frozen=True, eq=False)
class People:
    """The judge of each row of a sheet, and what is known of each judge. `typed` are the labels in the file."""

    of_row: Ints
    labels: pd.Index
    typed: pd.Index
    weights: pd.Series | None = None
    groups: pd.DataFrame | None = None
    waves: pd.DataFrame | None = None

    @classmethod
    def named(cls, of_row: Ints, typed: pd.Index, options: Options, found: Findings) -> Self:
        """Judges of whom only the labels are known, as when they head columns or sheets."""
        if options.groups or (options.weight and not is_none(options.weight)):
            raise InputError(
                "names a column of the judges, but in this layout they have no rows.",
                option="groups" if options.groups else "weight",
            )
        return cls(of_row, shown_labels(typed, options, found), typed)

    def dropped(self, found: Findings) -> Bools:
        """The judges that the user asked to leave out. A name that an object has too stands for the object."""
        hits = Named("drop", found.drop.unmet(), lists=False)
        unwanted = hits.among(self.typed)
        if not hits.met:
            unwanted = hits.among(self.labels)
        if unwanted.any():
            found.drop.met |= hits.met
            found.change(f"Left out {counted(int(unwanted.sum()), 'judge')}: dropped on request.")
        return unwanted


def find_people(
    sheet: Sheet, columns: list[int], options: Options, when: Waves | None = None, within: int | None = None
) -> People:
    """The judges named in some columns; with no column, one for each row."""
    of_row: Ints
    if columns:
        of_row, typed = joined_labels(sheet, columns, within)
        labels = shown_labels(typed, options, sheet.found, declared_ids(sheet, columns))
        sheet.assign(columns, "judge", "names the judges" if labels is typed else "names the judges, who are numbered")
    else:
        of_row, labels = np.arange(len(sheet)), (typed := numbered(len(sheet)))
        sheet.found.detail("No column identifies the respondents, so they are numbered from 1 in the file's order.")
    waves = None
    if when is not None:
        order = when.of_row.categories
        of_row, pairs = pd.factorize(of_row * len(order) + when.of_row.codes)
        waves = judges_by_wave(labels[pairs // len(order)], pd.Categorical(order[pairs % len(order)], order, True))
        labels, typed = waves.index, typed[pairs // len(order)]
        if len(order) > 1:
            by = quoted(map(sheet.title, when.columns)) + f", whose dates were pooled into {when.told}" * bool(
                when.told
            )
            certain = options.wave is not None or sheet.find(usual.WAVE, among=when.columns)
            pool = [] if certain else [Remedy("If they are no waves", wave="none")]
            sheet.found.change(f"Kept {len(order)} waves apart, by {by}: {quoted(order)}.", *pool)
    persons = of_row if waves is None else pd.factorize(waves["respondent"])[0][of_row]
    groups = find_groups(sheet, of_row, labels, options, persons)
    groups = groups if groups is None else groups.apply(_banded)
    return People(of_row, labels, typed, find_weights(sheet, of_row, labels, options, sheet.free()), groups, waves)


def find_groups(
    sheet: Sheet, of_row: Ints, labels: pd.Index, options: Options, persons: Ints | None
) -> pd.DataFrame | None:
    """The background variables that the user named. If the rows are `persons`, no small group is kept."""
    groups = {}
    for k in sheet.all_named(options.groups, "groups"):
        title = label if (label := _label(sheet, k)) not in groups else sheet.title(k)
        if persons is not None and (is_personal(sheet, k) or is_free_text(sheet, k)):
            raise InputError(
                f"names '{title}', which holds people's own words or details. Name another.", option="groups"
            )
        _check_constant(sheet, k, sheet.body.codes[:, k], of_row, labels)
        sheet.assign([k], "group", "named as a group")
        numbers, names = sheet.labels(k)
        codes = per_unit(sheet.body.codes[:, k], of_row)
        quantities = sheet.body.texts.numbers(codes)
        if (
            len(np.unique(quantities[~np.isnan(quantities)])) > _MOST_GROUPS
            and np.isnan(quantities[codes > 0]).mean() < 0.2
        ):
            groups[title] = pd.Series(np.where(np.isin(quantities, (-99, -98, -9, 999)), np.nan, quantities), labels)
            continue
        shown = ~no_category(sheet, k, names, options, blanks=True, na=True)
        if persons is not None:
            sizes = pd.Series(persons).groupby(numbers).nunique().reindex(range(len(names))).to_numpy()
            if (small := shown & (sizes < FEWEST_PEOPLE)).any():
                shown &= ~small
                if shown.sum() < 2:
                    raise InputError(
                        f"names '{title}', which has no two groups of {FEWEST_PEOPLE} people or more.", option="groups"
                    )
                people = f"{int(sizes[small].sum()):,} of the people"
                sheet.found.change(f"Put {people} in no group of '{title}', as theirs have fewer than {FEWEST_PEOPLE}.")
        groups[title] = pd.Series(names)[shown].reindex(per_unit(numbers + 1, of_row) - 1).set_axis(labels)
    return pd.DataFrame(groups) if groups else None


def _label(sheet: Sheet, column: int) -> str:
    """A column that is named by a code, such as S2, goes by a short label that the file gives it, less the code."""
    title, wording, _ = sheet.found.headings[column]
    label = re.sub(rf"(?i)^{re.escape(title)}\b[\s.:)-]*", "", wording).strip()
    return label if re.fullmatch(r"[A-Za-z]{1,3}_?\d[\w.]*", title) and 0 < len(label) <= 60 else title


def find_weights(sheet: Sheet, of_row: Ints, labels: pd.Index, options: Options, among: list[int]) -> pd.Series | None:
    """The survey weights: in the column that the user named, that SPSS weights by, or that evidently holds them."""
    if is_none(options.weight):
        sheet.assign(
            [k for k in sheet.find(usual.WEIGHT, among=among) if describes(sheet.body.codes[:, k], of_row)],
            "unused",
            "weights are turned off",
        )
        return None
    declared = [k for k in sheet.free() if sheet.body.columns[k] == sheet.body.weight]
    if options.weight is not None:
        column, reason = sheet.named(options.weight, "weight"), "named as the weight"
    elif declared:
        column, reason = declared[0], "the file is weighted by it"
    elif (evident := _evident_weight(sheet, of_row, options, among)) is not None:
        column, reason = evident, "one positive value for each person, as a weight has"
    else:
        return None
    values = measurements(Block.of(sheet, [column]), Options(decimal=options.decimal))[:, 0]
    _check_constant(sheet, column, pd.factorize(values)[0] + 1, of_row, labels)
    weights = pd.Series(values).groupby(of_row).first()
    if (wrong := ~(weights >= 0).to_numpy()[of_row]).any():
        place = sheet.place(int(wrong.argmax()), column)
        raise InputError(
            f"The weight in {worded(place)} is empty or negative. Correct it.",
            Remedy("To leave out those without a weight", where={**(options.where or {}), sheet.title(column): ">=0"}),
            Remedy("For no weights", weight="none"),
            place=place,
        )
    sheet.assign([column], "weight", reason)
    sheet.found.change(f"Weighted by '{sheet.title(column)}'.", Remedy("For no weights", weight="none"))
    return weights.set_axis(labels)


def _evident_weight(sheet: Sheet, of_row: Ints, options: Options, among: list[int]) -> int | None:
    named = {usual.key(name) for name in options.plus("attributes")}
    kept = sheet.found.keep.among(sheet.names)
    among, evident = [k for k in among if not kept[k] and usual.key(sheet.names[k]) not in named], []
    for k in sheet.find(usual.WEIGHT, usual.LIKE_WEIGHT, among=among) or _normed(sheet, of_row, among):
        codes, certain = sheet.body.codes[:, k], bool(sheet.find(usual.SURVEY_WEIGHT, among=[k]))
        values = sheet.body.texts.numbers(per_unit(codes, of_row))
        values = values[~np.isnan(values)]
        if not len(values) or not describes(codes, of_row):
            continue
        near_one = 0.5 <= values.mean() <= 2  # and so not kilograms
        normed = abs(values.mean() - 1) < 0.002 and (values % 1).any()
        if (
            certain
            or normed
            or (
                near_one
                and sheet.find(usual.LIKE_WEIGHT if (values % 1).any() else usual.WEIGHT, usual.WEIGHT, among=[k])
            )
        ):
            evident.append(k)
        elif sheet.find(usual.WEIGHT, among=[k]) or (values % 1).any():
            sheet.found.warn(
                f"'{sheet.title(k)}' was not used as a survey weight.", Remedy("If it is one", weight=sheet.title(k))
            )
    if len(evident) > 1:
        raise InputError(
            f"{quoted(map(sheet.title, evident))} could each be the survey weight.",
            *(Remedy(f"For '{sheet.title(k)}'", weight=sheet.title(k)) for k in evident),
            Remedy("For no weights", weight="none"),
        )
    return evident[0] if evident else None


def _normed(sheet: Sheet, of_row: Ints, among: list[int]) -> list[int]:
    """The columns, whatever they are called, of a positive fraction for each person with a mean near 1."""
    start = sheet.body.texts.numbers(sheet.body.codes[:20, among])
    likely = np.array(among, dtype=int)[(start > 0).all(axis=0) & (np.mean(start % 1 > 0, axis=0) > 0.8)].tolist()
    values = {k: sheet.body.texts.numbers(per_unit(sheet.body.codes[:, k], of_row)) for k in likely[:20]}
    normed = [k for k, own in values.items() if len(own) >= 20 and own.min() > 0 and abs(own.mean() - 1) < 0.2]
    return normed if len(likely) <= 3 else []


def _banded(column: pd.Series) -> pd.Series:
    """A quantity, such as age, in up to three bands of about equal size, so that judges can be compared by it."""
    if column.dtype.kind != "f" or column.nunique() <= _MOST_GROUPS:
        return column
    bands = pd.qcut(column, min(3, column.count() // (FEWEST_PEOPLE + 1)), duplicates="drop")
    ends = column.groupby(bands, observed=True).agg(["min", "max", "size"])
    names = {band: f"{low:g} to {high:g}" for band, (low, high, size) in ends.iterrows() if size >= FEWEST_PEOPLE}
    return bands.astype(object).map(names)


def _check_constant(sheet: Sheet, column: int, codes: Ints, of_row: Ints, labels: pd.Index) -> None:
    if (differs := varies(codes, of_row)).any():
        place = sheet.place(row := int(differs.argmax()), column)
        raise InputError(
            f"Judge '{labels[of_row[row]]}' has more than one value of '{place.column}' (see row {place.row}). "
            "A weight or a group must be the same in all of a judge's rows.",
            place=place,
        )
