"""Read a table of objects by variables, or a crosstab."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..base import InputError, quoted
from ..compute import Bools
from ..data import Table
from . import vocabulary as usual
from .cells import Grid, Sheet, Source, find_header, load, read_one
from .cells.header import is_number
from .cells.sheet import distinct
from .layouts.long import asked_columns, long_columns, read_long
from .layouts.people import find_people, has_contacts, is_personal, numbered, real_responses
from .layouts.respondents import respondent_column
from .options import Names, Options
from .values.variables import variables

_NET = re.compile(r"(?i:net\s*[:(-].*|.*\(net\)|nett?)|NET\b.*|.*\bNET")


def read_table(
    source: Source,
    *,
    object: str | None = None,
    attributes: Names = None,
    weight: str | None = None,
    groups: Names = None,
    scale: Names = None,
    missing: Names = None,
    keep_totals: bool = False,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read profiles, counts, preferences or a crosstab: a row for each object and a column for each variable.

    Parameters
    ----------
    source
        A CSV, TSV, Excel or SPSS file, or a DataFrame. A DataFrame with an index of its own, or with no column
        of labels, is taken as it stands.
    object
        The column of labels. By default the first, unless it holds measurements.
    attributes
        The columns to use. By default all but totals and personal details.
    keep_totals
        Keep rows and columns with names such as Total, Base and NET.
    weight, groups, scale, missing, sheet, encoding, decimal
        As for `read_panel`.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    if isinstance(source, pd.DataFrame) and options == Options() and not source.empty:
        first = source.iloc[:, 0]
        if not isinstance(source.index, pd.RangeIndex) or not (pd.api.types.is_string_dtype(first) and first.is_unique):
            return Table(source.copy(deep=False))
    return table_of(load(source, options), options)


def table_of(grids: list[Grid], options: Options) -> Table:
    """The table in a source's sheets."""
    return read_one(grids, lambda grid, notes: _from_grid(grid, options, notes))


def _from_grid(grid: Grid, options: Options, notes: list[str]) -> Table:
    sheet = real_responses(_headed(grid, notes), options)
    if (long := long_columns(sheet, Options())) and not options.object and len(sheet.labels(long[0])[1]) < len(sheet):
        return _from_long(sheet, *long, options)
    label = _label_column(sheet, options)
    columns = _variable_columns(sheet, label, options)
    people, everyone = None, sheet.body.rows
    if options.weight or options.groups or (label is not None and sheet.find(*usual.JUDGE, among=[label])):
        told: list[str] = []
        people = find_people(replace(sheet, notes=told), None, replace(options, wave="none"))
        columns = [k for k in columns if k not in people.columns]
        notes += told[1:]
    if not options.keep_totals and label is not None:
        names = sheet.body.texts[sheet.body.codes[:, label]].tolist()
        totals = _totals(names) | (_empty_headings(sheet, label))
        sheet = sheet.without(totals, f"{quoted(np.array(names, dtype=object)[totals])} (--keep-totals keeps them)")
    if not columns:
        raise InputError(
            "The table has no variables beside its labels. Check that commas, semicolons or tabs part the cells."
        )
    names = distinct([_name(sheet, k) for k in columns], notes)
    index = _index(sheet, label)
    frame = variables(sheet, columns, options).set_axis(names, axis=1).set_axis(index, axis=0)
    kept = np.isin(everyone, sheet.body.rows)
    parts: list[Any] = [people.weights, people.groups] if people else []
    beside: list[Any] = [part if part is None else part[kept].set_axis(index) for part in parts]
    return Table(frame, (f"A table of {len(frame):,} rows by {frame.shape[1]:,} variables.", *notes), *beside)


def _headed(grid: Grid, notes: list[str]) -> Sheet:
    """A table of nothing but numbers has no header."""
    if grid.origin or not all(map(is_number, grid.line(0))):
        return find_header(grid, notes)
    notes.append("The first row holds numbers, so it was read as data and the columns are numbered.")
    names = numbered(len(grid.columns)).tolist()
    return Sheet(grid, names, names, names, "", notes)


def _from_long(sheet: Sheet, judge: int, object: int, options: Options) -> Table:
    """One rating by each judge of each object is a table of preferences."""
    panel = read_long(sheet, judge, object, replace(options, weight="none"))
    if panel.kind != "ratings" or panel.data.shape[1] > 1:
        raise InputError(
            f"The file is a panel: it has a row for each '{sheet.title(judge)}' and '{sheet.title(object)}'. Use "
            "perceptmap panel (read_panel), or choose one attribute with --attributes for a table of judges by objects."
        )
    frame = pd.DataFrame(panel.cube()[:, :, 0], panel.judges, panel.objects.rename(None))
    return Table(frame, (*panel.notes, "Rearranged as a table of judges by objects."))


def _label_column(sheet: Sheet, options: Options) -> int | None:
    if options.object is not None:
        return sheet.named(options.object, "--object")
    if sheet.export not in ("", "SPSS"):
        return respondent_column(sheet, options)

    first = sheet.texts(0)
    if not sheet.names[0] or sheet.find(*usual.OBJECT, *usual.JUDGE, among=[0]):
        return 0
    for k in sheet.find(usual.OBJECT[0], *usual.JUDGE):
        if len(sheet.texts(k)) == len(sheet):
            return k
    worded = sum(not is_number(text) or bool(re.fullmatch(r"0\d+", text)) for text in first) > len(first) / 2
    counting = len(sheet) > 4 and sheet.body.texts[sheet.body.codes[:, 0]].tolist() == numbered(len(sheet)).tolist()
    by_name = usual.matches(usual.LABEL, sheet.names[0]) or re.search(r"(?i:[ _.]id)$|[a-z]I[dD]$", sheet.names[0])
    if len(first) > len(sheet) / 2 and (worded or counting or by_name):
        return 0
    unique = (
        k for k in range(len(sheet.names)) if not is_number(sheet.body.line(0)[k]) and len(sheet.texts(k)) == len(sheet)
    )
    return next((k for k in unique if not sheet.find(usual.COMMENT, usual.BOOKKEEPING, among=[k])), None)


def _variable_columns(sheet: Sheet, label: int | None, options: Options) -> list[int]:
    columns = [k for k in range(len(sheet.names)) if k != label]
    if asked := asked_columns(sheet, options):
        sheet.leave_out([k for k in columns if k not in asked], "as not among --attributes")
        return asked
    worded = [k for k in columns if not all(map(is_number, filter(None, sheet.body.texts[sheet.body.codes[:20, k]])))]
    survey = _is_survey(sheet)
    totals = _totals([sheet.names[k] for k in columns]) & (not options.keep_totals)
    for why, found in (
        (
            "as personal",
            sheet.find(usual.PERSONAL_IN_SURVEYS if survey else usual.PERSONAL)
            + [k for k in worded if has_contacts(sheet, k)],
        ),
        ("as comments", sheet.find(usual.COMMENT, among=worded)),
        ("as bookkeeping", sheet.find(usual.BOOKKEEPING, usual.WEIGHT, *usual.JUDGE) if survey else []),
        ("as free text", [k for k in worded if survey and _is_free_text(sheet, k)]),
        ("as empty", [k for k in columns if not sheet.body.codes[:, k].any()]),
        ("as totals (--keep-totals keeps them)", [k for k, total in zip(columns, totals) if total]),
    ):
        sheet.leave_out([k for k in columns if k in found], why)
        columns = [k for k in columns if k not in found]
    return columns


def _is_survey(sheet: Sheet) -> bool:
    return sheet.export not in ("", "SPSS") or bool(sheet.find(*usual.JUDGE[:2], usual.PERSONAL, usual.TIMESTAMP))


def _is_free_text(sheet: Sheet, column: int) -> bool:
    used, counts = sheet.body.counts(sheet.body.codes[:, column])
    once = [text for text in sheet.body.texts[used[counts == 1]] if not is_number(text)]
    return len(once) > counts.sum() / 2 or (len(once) > 3 and len(used) > 12)


def _totals(names: list[str]) -> Bools:
    """Nets and subtotals anywhere, and totals at either end: in the middle, Total is more likely a brand."""
    total = np.zeros(len(names), dtype=bool)
    nets = np.array(
        [
            ("net" in low and bool(_NET.fullmatch(name))) or low.startswith("subtotal")
            for name, low in zip(names, map(str.casefold, names))
        ],
        dtype=bool,
    )
    for order in (range(len(names)), reversed(range(len(names)))):
        for k in order:
            if not (nets[k] or usual.matches(usual.TOTAL, re.sub(r"\(.*\)", "", names[k]))):
                break
            total[k] = True
    return total | nets


def _empty_headings(sheet: Sheet, label: int) -> Bools:
    """Rows with a label and nothing else."""
    return (sheet.body.codes > 0).sum(axis=1) == (sheet.body.codes[:, label] > 0)


def _name(sheet: Sheet, column: int) -> str:
    repeated = sheet.names.count(sheet.names[column]) > 1
    return sheet.wording[column] if sheet.wording[column] and (sheet.export or repeated) else sheet.title(column)


def _index(sheet: Sheet, label: int | None) -> pd.Index:
    if label is None or (is_personal(sheet, label) and (_is_survey(sheet) or has_contacts(sheet, label))):
        why = "No column holds labels" if label is None else f"'{sheet.title(label)}' is personal"
        sheet.notes.append(f"{why}, so the rows are numbered from 1. --object names a column of labels.")
        return numbered(len(sheet)).rename("object")
    numbers, labels = sheet.labels(label)
    if (numbers < 0).any():
        raise InputError(f"The cell in {sheet.place(int(numbers.argmin()), label)} is empty. Every row needs a label.")
    if len(labels) < len(numbers):
        twice = numbers[pd.Index(numbers).duplicated()][0]
        first, second = sheet.body.rows[numbers == twice][:2]
        raise InputError(
            f"Rows {first} and {second} are both called '{labels[twice]}'. Give each its own name, or choose another "
            "column of labels with --object."
        )
    return labels.rename(sheet.names[label] or "object")
