"""Who answered: their labels, waves, weights and groups."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Remedy, counted, quoted
from perceptmap.compute import Bools, Ints
from perceptmap.data.labels import na_is_a_name
from perceptmap.reading.findings import Findings
from perceptmap.reading.options import Named, Options, items
from perceptmap.reading.questions.design import combined, per_unit, varies
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Block, Sheet
from perceptmap.reading.sheets.numerals import measurements
from perceptmap.reading.sheets.sheet import worded
from perceptmap.reading.values.privacy import numbered
from perceptmap.reading.values.words import is_blank

from .labels import joined_labels, shown_ids, shown_labels
from .rim_weights import rim_weights
from .waves import judges_by_wave, waves_in, without_small_waves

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

    def dropped(self, findings: Findings) -> Bools:
        """The judges that the user asked to leave out. A name that an object has too stands for the object."""
        hits = Named("drop", findings.drop.unmet(), lists=False)
        unwanted = hits.among(self.typed)
        if not hits.met:
            unwanted = hits.among(self.labels)
        if unwanted.any():
            findings.drop.met |= hits.met
            findings.dropped_judges = self.typed[unwanted].astype(str).unique().tolist()
            findings.change(f"Left out {counted(int(unwanted.sum()), 'judge')}: dropped on request.")
        return unwanted


def people_named(of_row: Ints, typed: pd.Index, findings: Findings) -> People:
    """Judges of whom only the labels are known, as when they head columns or sheets."""
    for option in ("groups", "weight", "targets"):
        if items(getattr(findings.options, option)) not in ([], ["none"]):
            raise InputError("names a column of the judges, but in this layout they have no rows.", option=option)
    return People(of_row, shown_labels(typed, findings), typed)


def people_in_rows(sheet: Sheet) -> tuple[Sheet, People]:
    """The judges that the recipe's columns name; with no column, one for each row. Rows of a tiny wave are left out."""
    recipe, findings = sheet.findings.recipe, sheet.findings
    columns, things, times = (sheet.at(recipe.columns(role)) for role in ("judge", "object", "wave"))
    judge = combined(sheet, columns) if columns and times else np.arange(len(sheet))
    sheet, when = without_small_waves(sheet, waves_in(sheet, times, judge), judge) if times else (sheet, None)
    if columns:
        of_row, typed = joined_labels(sheet, columns, next(iter(things), None))
        labels = shown_ids(sheet, columns, typed)
    else:
        of_row, typed = np.arange(len(sheet)), numbered(len(sheet))
        labels = typed
        findings.detail("No column identifies the respondents, so they are numbered from 1 in the file's order.")
    check_base(sheet, len(labels))
    persons, waves = of_row, None
    if when is not None:
        order = when.of_row.categories
        of_row, pairs = pd.factorize(of_row * len(order) + when.of_row.codes)
        waves = judges_by_wave(labels[pairs // len(order)], pd.Categorical(order[pairs % len(order)], order, True))
        labels, typed = waves.index, typed[pairs // len(order)]
        if len(order) > 1:
            pooled = f", whose dates were pooled into {when.told}" if when.told else ""
            findings.change(
                f"Kept {len(order)} waves apart, by {quoted(recipe.columns('wave'))}{pooled}: {quoted(order)}."
            )
    groups = groups_of(sheet, of_row, labels, persons)
    groups = groups if groups is None else groups.apply(_banded)
    return sheet, People(of_row, labels, typed, weights_of(sheet, of_row, labels, waves), groups, waves)


def check_base(sheet: Sheet, people: int) -> None:
    """A filter must not single anyone out."""
    if people < FEWEST_PEOPLE and len(sheet) < len(sheet.unfiltered.codes) and sheet.options.where:
        judges = sheet.at(sheet.findings.recipe.columns("judge"))
        everyone = len(sheet.unfiltered.counts_in(judges[-1])[0]) if judges else len(sheet.unfiltered.codes)
        if everyone >= FEWEST_PEOPLE:
            raise InputError(
                f"leaves fewer than {FEWEST_PEOPLE} people, who could be recognised. Widen it.", option="where"
            )


def whose(sheet: Sheet, row: int, use: Use) -> tuple[str | None, str | None]:
    """The judge and the object of a cell in a panel, as outputs may name them."""
    recipe, quiet = sheet.findings.recipe, replace(sheet, findings=Findings(sheet.options))
    judges, things = sheet.at(recipe.columns("judge")), sheet.at(recipe.columns("object"))
    if recipe.layout not in ("long", "respondents"):
        return None, None
    of_row, labels = joined_labels(quiet, judges) if judges else (np.arange(len(sheet)), numbered(len(sheet)))
    thing = use.object or " ".join(sheet.body.texts[sheet.body.codes[row, things]])
    return str((shown_ids(quiet, judges, labels) if judges else labels)[of_row[row]]), thing


def groups_of(sheet: Sheet, of_row: Ints, labels: pd.Index, persons: Ints | None) -> pd.DataFrame | None:
    """The background variables that the user named. If the rows are `persons`, no small group is kept."""
    groups = {}
    for k in sheet.at(sheet.findings.recipe.columns("group")):
        title = label if (label := sheet.label(k)) not in groups else sheet.titles[k]
        _check_constant(sheet, k, sheet.body.codes[:, k], of_row, labels)
        numbers, names = sheet.labels(k)
        codes = per_unit(sheet.body.codes[:, k], of_row)
        quantities = sheet.body.texts.numbers(codes)
        many = len(np.unique(quantities[~np.isnan(quantities)])) > _MOST_GROUPS
        if many and np.isnan(quantities[codes > 0]).mean() < 0.2:
            groups[title] = pd.Series(np.where(np.isin(quantities, (-99, -98, -9, 999)), np.nan, quantities), labels)
            continue
        shown = ~no_category(sheet, k, names, blanks=True)
        if persons is not None:
            sizes = pd.Series(persons).groupby(numbers).nunique().reindex(range(len(names))).to_numpy()
            if (small := shown & (sizes < FEWEST_PEOPLE)).any():
                shown &= ~small
                if shown.sum() < 2:
                    text = f"names '{title}', which has no two groups of {FEWEST_PEOPLE} people or more."
                    raise InputError(text, option="groups")
                people = f"{int(sizes[small].sum()):,} of the people"
                sheet.findings.change(
                    f"Put {people} in no group of '{title}', as theirs have fewer than {FEWEST_PEOPLE}."
                )
        groups[title] = pd.Series(names)[shown].reindex(per_unit(numbers + 1, of_row) - 1).set_axis(labels)
    return pd.DataFrame(groups) if groups else None


def no_category(sheet: Sheet, column: int, labels: pd.Index, *, blanks: bool) -> Bools:
    """Which of a column's labels mean that it is not known: those that the user gave, R's NA, and other `blanks`."""
    texts, title, options = labels.astype(str).tolist(), sheet.titles[column], sheet.options
    absent = np.isin(texts, [*items(options.missing, texts), "user-missing"])
    if blanks:  # ND may be North Dakota.
        absent |= np.array([is_blank(text) and not re.fullmatch("[A-Z]{2}", text) for text in texts], dtype=bool)
    if "NA" in texts and not absent[at := texts.index("NA")] and not sheet.findings.keep.among(["NA"])[0]:
        na = sheet.body.codes[np.argmax(sheet.body.texts[sheet.body.codes[:, column]] == "NA"), column]
        elsewhere = np.count_nonzero((sheet.body.codes == na).any(axis=0)) > 1
        if na_is_a_name(title, labels[~absent]) and (blanks or not elsewhere):
            remedy = Remedy("If it is a gap", missing=options.plus("missing", "NA"))
            sheet.findings.change(f"Took NA in '{title}' as a name.", remedy)
        else:
            absent[at] = True
            remedy = Remedy("If it is a name", keep=options.plus("keep", "NA"))
            sheet.findings.change("Took NA among categories as missing.", remedy)
    return absent


def weights_of(sheet: Sheet, of_row: Ints, labels: pd.Index, waves: pd.DataFrame | None = None) -> pd.Series | None:
    """The file's own survey weights, if it has any; raked to the targets, if the user gave any."""
    weights = _given_weights(sheet, of_row, labels)
    if not sheet.options.targets:
        return weights
    for column in [sheet.named(name, "targets") for name in sheet.options.targets]:
        _check_constant(sheet, column, sheet.body.codes[:, column], of_row, labels)
    start = np.ones(len(labels)) if weights is None else weights.to_numpy()
    return pd.Series(rim_weights(sheet, of_row, start, None if waves is None else waves["wave"]), labels)


def _given_weights(sheet: Sheet, of_row: Ints, labels: pd.Index) -> pd.Series | None:
    if not (columns := sheet.at(sheet.findings.recipe.columns("weight"))):
        return None
    column, title, off = columns[0], sheet.titles[columns[0]], Remedy("For no weights", weight="none")
    values = measurements(Block.of(sheet, [column]), Options(decimal=sheet.options.decimal))[:, 0]
    _check_constant(sheet, column, pd.factorize(values)[0] + 1, of_row, labels)
    weights = pd.Series(values).groupby(of_row).first()
    if (wrong := ~(weights >= 0).to_numpy()[of_row]).any():
        place = sheet.place(int(wrong.argmax()), column)
        only = Remedy("To leave out those without a weight", where={**(sheet.options.where or {}), title: ">=0"})
        raise InputError(f"The weight in {worded(place)} is empty or negative. Correct it.", only, off, place=place)
    sheet.findings.change(f"Weighted by '{title}'.", off)
    sheet.findings.scope(f"Weight: '{title}'.")
    return weights.set_axis(labels)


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
