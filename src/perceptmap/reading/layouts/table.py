"""A row for each object or respondent, and a column for each variable: profiles, counts, preferences and crosstabs."""

import re
from itertools import chain

import numpy as np
import pandas as pd

from ...base import InputError, Remedy, quoted
from ...compute import Bools
from ...data import Table
from .. import vocabulary as usual
from ..cells import BLOCK_MARK, Cells, Sheet, find_header, is_number
from ..cells.sheet import distinct
from ..findings import Findings
from ..options import Options
from ..roles.labels import dropped, renamed
from ..roles.people import find_groups, find_weights
from ..roles.privacy import are_codes, numbered, shown_labels
from ..roles.row_labels import label_columns, row_labels
from ..roles.rows import chosen_rows
from ..roles.totals import without_totals
from ..roles.variables import are_columns_people, are_people, choose_variables, contents_of
from ..values import Block, measurements
from ..values.cover import with_cover_as_ranks
from ..values.letters import without_letters
from ..values.ticks import listed_ticks, with_marks_as_ticks, with_tick_columns
from ..values.variables import variables
from .headings import without_shared_wording
from .records import read_records

_SEQUENCED = re.compile(r"(?i:z?otu|asv)[\W_]*\d+|[ACGTN]{30,}|(?:[kd]|D_0)__.*")  # a number, a sequence or a lineage


def read_table(cells: Cells, options: Options, found: Findings) -> Table:
    """The table in a sheet."""
    sheet = with_cover_as_ranks(chosen_rows(_headed(cells, found), options), options)
    table = read_records(sheet, options) or _from_columns(sheet, options)
    frame, weights, background = table.frame, table.weights, table.background
    if options.transpose or (
        options.transpose is None and found.layout == "table" and _samples_in_columns(sheet, frame)
    ):
        frame, weights, background = _transposed(sheet, frame, options), None, None
    rows, columns = (~dropped(labels, found) & ~_none_of_these(labels, options, found) for labels in frame.axes)
    for k, heading in enumerate(found.headings) if not columns.all() else ():
        if {heading.title, heading.wording} & {*frame.columns[~columns]}:
            nothing = usual.matches(usual.NONE_OF_THESE, heading.wording)
            found.roles[k] = ("none", "an answer, but no variable") if nothing else ("unused", "dropped on request")
    frame = frame if rows.all() and columns.all() else frame.loc[rows, columns]
    index, names = (renamed(labels, options, found) for labels in frame.axes)
    weights = None if weights is None else weights[rows].set_axis(index)
    background = None if background is None else background[rows].set_axis(index)
    notes = f"A table of {len(index):,} rows by {len(names):,} variables.", *found.finished(chain(names, index))
    people = table.people and not options.transpose
    return Table(frame.set_axis(index).set_axis(names, axis=1), notes, weights, background, table.percentages, people)


def _none_of_these(labels: pd.Index, options: Options, found: Findings) -> Bools:
    """The rows or columns of a crosstab that count those who chose nothing."""
    nothing = np.zeros(len(labels), dtype=bool)
    if len(labels) <= 200:
        nothing = np.array([usual.matches(usual.NONE_OF_THESE, str(name)) for name in labels]) & ~found.keep.among(
            labels
        )
    if nothing.any():
        found.change(
            f"Left {quoted(labels[nothing])} out.", Remedy("To use it", keep=options.plus("keep", *labels[nothing]))
        )
    return nothing


def _headed(cells: Cells, found: Findings) -> Sheet:
    """A table of nothing but numbers has no header."""
    if cells.origin or not all(map(is_number, cells.line(0))):
        return find_header(cells, found)
    found.change("The first row holds numbers, so it was read as data and the columns are numbered.")
    names = numbered(len(cells.columns)).tolist()
    return Sheet.of(cells, names, names, names, found)


def _from_columns(sheet: Sheet, options: Options) -> Table:
    found = sheet.found
    found.layout = "table"
    if (sheet.export or sheet.find(usual.TIMESTAMP)) and (lists := listed_ticks(sheet, options)):
        sheet = with_tick_columns(sheet, lists, {k: sheet.wording[k] + BLOCK_MARK + "{}" for k in lists})
    if sheet.export:  # A ticked box holds its own label.
        boxes = [k for k, text in enumerate(sheet.body.texts[sheet.body.codes.max(axis=0)]) if text == sheet.names[k]]
        sheet = with_marks_as_ticks(sheet, boxes)
    sheet = without_letters(sheet)
    label = label_columns(sheet, options)
    sheet = without_totals(sheet, label, options)
    contents = contents_of(sheet, options)
    people = are_people(sheet, label, contents)
    by_id = bool(sheet.find(*usual.JUDGE, among=label))
    index, rows = row_labels(sheet, label, options, people), np.arange(len(sheet))
    background = find_groups(sheet, rows, index, options, rows if people or by_id else None)
    coded = not label or (
        contents.points
        and len(sheet) >= 30
        and not sheet.find(*usual.OBJECT, usual.SITE, among=label)
        and are_codes(index)
    )
    surveyed = people or by_id or (coded and contents.points)
    weights = find_weights(sheet, rows, index, options, [k for k in sheet.free() if surveyed and not contents.rated[k]])
    if not (columns := choose_variables(sheet, contents, options, people, by_id or coded)):
        raise InputError(
            "The table has no variables beside its labels. Check that commas, semicolons or tabs part the cells."
        )
    frame, percentages = variables(
        sheet, columns, contents.text, contents.rated, options, people, by_id and contents.points
    )
    for role, chosen in (
        ("categories", contents.text),
        ("numbers", ~contents.text),
        ("ratings", contents.rated & contents.worded),
    ):
        sheet.assign([k for k in columns if chosen[k]], "answer", role)
    names = pd.Index(_names(sheet, columns))
    if not (people or by_id) and are_columns_people(sheet, label, columns, contents, bool(options.transpose)):
        typed, names = names, shown_labels(names, options, found)
        if names is not typed:
            found.named_people = set(range(len(sheet.names))) - set(label)
            found.scales[:] = [
                scale._replace(attributes=names[typed.isin(scale.attributes)].tolist()) for scale in found.scales
            ]
    percentages = percentages or (not people and _are_shares(frame, " ".join(sheet.names[k] for k in label)))
    return Table(frame.set_axis(names, axis=1).set_axis(index), (), weights, background, percentages, people or by_id)


def _are_shares(frame: pd.DataFrame, corner: str) -> bool:
    """Whether bare numbers are percentages: the corner says so, or each row or each column adds up to 100."""
    if min(frame.shape) < 2 or frame.size > 10_000 or any(dtype.kind not in "if" for dtype in frame.dtypes):
        return False
    sums = [(np.nansum(frame, axis), frame.shape[axis]) for axis in (0, 1)]
    # Rounding a cell adds a variance of 1/12 to its sum; four times that is allowed.
    return "%" in corner or any(np.mean((own - 100) ** 2) <= cells / 3 for own, cells in sums)


def _names(sheet: Sheet, columns: list[int]) -> list[str]:
    """The columns' titles; or, in a survey, their wording without what all of them share."""
    if not sheet.export or all(sheet.wording[k] == sheet.names[k] for k in columns):
        return [sheet.title(k) for k in columns]
    texts = [sheet.wording[k] or sheet.title(k) for k in columns]
    short = without_shared_wording(texts, sentences=all(text.endswith("?") for text in texts))
    return distinct(short[text] for text in texts)


def _samples_in_columns(sheet: Sheet, frame: pd.DataFrame) -> bool:
    """Whether the rows are evidently taxa. Where they only may be, or the columns may be people, that is said."""
    numeric = frame.select_dtypes("number")
    if numeric.shape[1] < max(3, frame.shape[1] - 8):
        return False
    corner, values = str(frame.index.name), numeric.iloc[:200].to_numpy(float)
    stems = {re.sub(r"\d+", "#", str(name)) for name in numeric.columns}
    coded = len(stems) <= max(1, numeric.shape[1] / 3) and all("#" in stem for stem in stems)
    counts = not (values < 0).any() and np.mean(values == 0) > 0.1
    named = all(_SEQUENCED.fullmatch(str(name)) for name in frame.index[:20])
    hashed = all(re.fullmatch("[0-9a-f]{32}", str(name)) for name in frame.index[:20])  # as QIIME 2 names sequences
    lineage = any(usual.matches("taxonomy|(?:consensus)?lineage|phylum", name) for name in {*frame} - {*numeric})
    sequenced = (
        named or usual.matches(usual.FEATURE, corner) or (counts and ((hashed and values.max() > 11) or lineage))
    )
    taxa = counts and usual.matches(usual.SPECIES, corner)
    if sequenced or (taxa and coded):
        sheet.found.change(
            "The rows are taxa, so the table was turned to have a row for each sample.",
            Remedy("To keep it as it is", transpose=False),
        )
        return True
    if taxa:
        sheet.found.warn(
            "The rows are taxa, and are read as the objects.", Remedy("To map the columns", transpose=True)
        )
    elif (
        coded
        and numeric.shape[1] >= 3 * len(frame)
        and all(usual.matches(rf"{usual.NUMBERED_JUDGE}|\d+", str(name)) for name in numeric.columns[:20])
        and not counts
    ):
        sheet.found.warn("The columns have numbers for names.", Remedy("If each column is a person", transpose=True))
    return False


def _transposed(sheet: Sheet, frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """A few columns of text, such as a taxonomy, describe the old rows and are left out."""
    if options.weight not in (None, "none") or options.groups:
        raise InputError("cannot be used with weights or groups, which are columns.", option="transpose")
    text = frame.columns.drop(frame.select_dtypes("number").columns)
    if len(text) == frame.shape[1]:  # Some of the old rows are categories.
        frame = frame.T
        numbers = frame.apply(pd.to_numeric, errors="coerce")
        frame = pd.concat([numbers[k] if numbers[k].count() == frame[k].count() else frame[k] for k in frame], axis=1)
    else:
        columns = [k for k in range(len(sheet.names)) if sheet.title(k) in text]
        for k in columns:
            if np.isfinite(sheet.body.texts.numbers(sheet.body.codes[:, k])).mean() > 0.5:
                measurements(Block.of(sheet, [k]), options)  # It refuses the cell that is no number.
        sheet.leave_out(columns, "text about the variables")
        frame = frame.drop(columns=text).T
    return frame.rename_axis(index="object", columns=None)
