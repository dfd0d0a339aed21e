"""A row for each judge and object, or for each judge, object and attribute."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, quoted
from ...compute import Ints
from ...data import Panel
from ...data.panel import check_size
from .. import vocabulary as usual
from ..cells import Sheet
from ..cells.header import is_number
from ..cells.sheet import distinct
from ..options import Options, items
from ..values import measurements
from .entries import Entries
from .kinds import placed_panel, rated_panel, sorted_panel
from .people import find_people, holds, is_personal, required_labels, varies
from .proximities import proximity_panel


def long_columns(sheet: Sheet, options: Options) -> tuple[int, int] | None:
    """The columns of judges and of objects, if the sheet has both."""
    object = sheet.column(options.object, "--object", *usual.OBJECT)
    judge = sheet.column(options.judge, "--judge", *usual.JUDGE[:2], usual.NAMED_JUDGE, usual.JUDGE[2])
    return None if judge is None or object is None or judge == object else (judge, object)


def read_long(sheet: Sheet, judge: int, object: int, options: Options) -> Panel:
    """The kind of panel is told by the other columns."""
    sheet = without_totals(sheet, judge, object)
    people = find_people(sheet, judge, options, within=object)
    of_row, objects = required_labels(sheet, object, within=judge)
    sheet.notes.append(
        f"Long layout: the judges are in '{sheet.title(judge)}' and the objects in '{sheet.title(object)}'."
    )
    free = [k for k in range(len(sheet.names)) if k not in {object, *people.columns}]
    pair = people.of_row * len(objects) + of_row
    attribute, value = (next(iter(sheet.find(name, among=free)), None) for name in (usual.ATTRIBUTE, usual.VALUE))
    if attribute is not None and value is not None and pd.Index(pair).has_duplicates:
        sheet.leave_out([k for k in free if k not in (attribute, value)], "the other columns")
        names, rows, first = _by_attribute(sheet, attribute, pair, (len(people.labels), len(objects)))
        cells = rows, np.array([[value]])
        entries = Entries.gather(sheet, people, objects, people.of_row[first], of_row[first], names, cells, listed=True)
        return rated_panel(entries, options)

    def entries_of(columns: list[int]) -> Entries:
        names = distinct(map(sheet.title, columns), sheet.notes)
        cells = np.arange(len(sheet))[:, None], np.array([columns])
        entries = Entries.gather(sheet, people, objects, people.of_row, of_row, names, cells, listed=True)
        headings = {"judge": usual.key(sheet.names[judge]), "object": usual.key(sheet.names[object])}
        nouns = {part: noun for part, own in usual.NOUNS.items() for noun in own if headings[part].startswith(noun)}
        return replace(entries, nouns=nouns, turn=None if replicate is None else sheet.body.codes[:, replicate])

    replicate = _replicate(sheet, free, pair, options)
    free = [k for k in free if k != replicate]
    if square := _matrix_columns(sheet, objects, of_row, free):
        values = measurements(entries_of(square).block, options)
        where = (
            np.repeat(people.of_row, len(objects)),
            np.repeat(of_row, len(objects)),
            np.tile(np.arange(len(objects)), len(sheet)),
        )
        sheet.notes.append("The other columns name the objects again, so each judge's rows are a matrix.")
        sheet.leave_out([k for k in free if k not in square], "the other columns")
        return proximity_panel(people, objects, where, values.ravel(), bool(options.similarity), sheet.notes)
    if options.object is None:
        _check_one_object_column(sheet, object, free, pair, replicate)
    free = _possible_answers(sheet, free, people.of_row, of_row, options)
    axes = [found[0] for axis in usual.AXES if (found := sheet.find(axis, among=free))]
    named_axes = len(axes) > 1 and not sheet.find(r"(?:d|dim|dimension)4")
    if options.kind == "coordinates" or (named_axes and not options.kind):
        columns = asked_columns(sheet, options) or (axes if named_axes else free)
        sheet.notes.append(f"The positions are in {quoted(map(sheet.title, columns))}.")
        sheet.leave_out([k for k in free if k not in columns], "the other columns")
        return placed_panel(entries_of(columns), options)
    changing = [k for k in free if varies(sheet.body.codes[:, k], people.of_row).any()] or free
    groups = sheet.find(usual.GROUP, among=changing)
    rated = [k for k in changing if k not in groups and any(map(is_number, sheet.body.texts[sheet.body.codes[:50, k]]))]
    if options.kind == "sorting" or (groups and not rated and not options.kind and len(changing) <= 3):
        column = (asked_columns(sheet, options) or groups or changing)[0]
        sheet.notes.append(f"The groups of a sorting are in '{sheet.title(column)}'.")
        sheet.leave_out([k for k in free if k != column], "the other columns")
        return sorted_panel(entries_of([column]))
    return rated_panel(entries_of(free), options)


def _matrix_columns(sheet: Sheet, objects: pd.Index, of_row: Ints, free: list[int]) -> list[int]:
    """The column of each object, if each judge's rows are a matrix.

    Numbered objects and numbered attributes share names by chance, so those must also have a constant diagonal.
    """
    by_name = {usual.key(sheet.names[k]): k for k in free}
    square = [by_name.get(usual.key(str(name)), -1) for name in objects]
    if len(objects) < 3 or -1 in square or len(set(square)) < len(square):
        return []
    diagonal = sheet.body.codes[np.arange(len(sheet)), np.array(square)[of_row]]
    by_chance = all(is_number(str(name)) for name in objects) and len(sheet.body.counts(diagonal)[0]) > 1
    return [] if by_chance else square


def without_totals(sheet: Sheet, label: int, other: int | None = None) -> Sheet:
    """Without rows that a spreadsheet's user added to sum the others up."""
    words = "(?:grand |sub)?totals?:?|sum|mean|average"
    totals = holds(sheet, label, words)
    if other is not None:
        totals |= holds(sheet, other, words) & (sheet.body.codes[:, label] == 0)
    return sheet.without(totals, "totals")


def asked_columns(sheet: Sheet, options: Options) -> list[int]:
    """The columns that the user named with --attributes."""
    return [sheet.named(name, "--attributes") for name in items(options.attributes, sheet.names)]


def _possible_answers(sheet: Sheet, free: list[int], judge: Ints, object: Ints, options: Options) -> list[int]:
    """The columns that are not set aside by name. Where the user names the attributes, those count regardless."""
    asked = asked_columns(sheet, options)
    others = [k for k in free if k not in asked]
    codes = sheet.body.codes
    rated = [
        k for k in sheet.find("status|progress") if varies(codes[:, k], judge).any()
    ]  # of brands, not of responses
    others = [k for k in others if k not in rated]
    named_again = sheet.find(*usual.OBJECT, among=others)
    for why, columns in (
        ("as personal", [k for k in others if is_personal(sheet, k)]),
        ("as comments", sheet.find(usual.COMMENT, among=others)),
        ("as bookkeeping", sheet.find(usual.BOOKKEEPING, usual.REPLICATE, *usual.JUDGE, "", among=others)),
        ("as a serving order", sheet.find("rank|rang", among=others) if len(free) > 2 else []),
        (
            "as another name of the object",
            sheet.find(usual.OBJECT[2], among=others)
            + [k for k in named_again if not varies(codes[:, k], object).any()],
        ),
        (
            "as background",
            [
                k
                for k in sheet.find(usual.BACKGROUND, usual.WEIGHT, among=others)
                if not varies(codes[:, k], judge).any()
            ],
        ),
    ):
        sheet.leave_out([k for k in free if k in columns], why)
        free = [k for k in free if k not in columns]
    if not free:
        raise InputError(
            f"No column holds answers. The columns are {quoted(sheet.names, 30)}; name some with --attributes."
        )
    return free


def _replicate(sheet: Sheet, free: list[int], pair: Ints, options: Options) -> int | None:
    """The column that tells a judge's rows for one object apart: by its name, or else by doing just that."""
    if options.replicate is not None:
        found = [sheet.named(options.replicate, "--replicate")]
    else:
        free = [k for k in free if k not in asked_columns(sheet, options)]
        found = sheet.find(usual.REPLICATE, among=free)
    counts = np.unique(pair, return_counts=True)[1]
    if not found and np.count_nonzero(counts > 1) >= 8:
        for k in set(free) - set(sheet.find(*usual.OBJECT)):
            turn, turns = pd.factorize(sheet.body.codes[:, k])
            if len(turns) == counts.max() and len(np.unique(pair * len(turns) + turn)) == len(pair):
                found.append(k)
    if found:
        sheet.notes.append(f"The replicates are in '{sheet.title(found[0])}'.")
    return found[0] if found else None


def _check_one_object_column(sheet: Sheet, object: int, free: list[int], pair: Ints, replicate: int | None) -> None:
    """Refuse to average rows that another column calls different objects, such as a brand's products."""
    if replicate is not None:
        pair = pd.factorize(pair * len(sheet.body.texts) + sheet.body.codes[:, replicate])[0]
    for k in sheet.find(*usual.OBJECT[:2], among=free):
        if varies(sheet.body.codes[:, k], pair).any() and not is_number(sheet.body.line(0)[k]):
            raise InputError(
                f"{quoted(map(sheet.title, (object, k)))} could each hold the objects. Choose with --object."
            )


def _by_attribute(sheet: Sheet, column: int, pair: Ints, size: tuple[int, int]) -> tuple[list[str], Ints, Ints]:
    """The attributes, the sheet's row for each entry and attribute, and each entry's first row."""
    attribute, names = required_labels(sheet, column)
    check_size(*size, len(names))
    turn = pd.Series(pair).groupby([pair, attribute]).cumcount().to_numpy()
    entry = pd.factorize(pair * (turn.max() + 1) + turn)[0]
    rows = np.full((entry.max() + 1, len(names)), -1)
    rows[entry, attribute] = np.arange(len(sheet))
    sheet.notes.append(f"Each row is one answer, about the attribute in '{sheet.title(column)}'.")
    return [str(name) for name in names], rows, np.unique(entry, return_index=True)[1]
