"""A row for each judge and object, or for each judge, object and attribute."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import InputError, Remedy, quoted
from ...compute import Ints
from ...data import Panel
from ...data.panel import check_size
from .. import vocabulary as usual
from ..building.panels import placed_panel, rated_panel, sorted_panel
from ..building.proximities import proximity_panel
from ..cells import Sheet, is_number
from ..options import Options, is_none, items
from ..roles.entries import Entries
from ..roles.labels import changes, joined_labels, required_labels
from ..roles.people import find_people
from ..roles.privacy import is_personal
from ..roles.repeats import find_repeats
from ..roles.row_labels import row_number_columns
from ..roles.totals import without_total_rows
from ..values import measurements
from ..values.ticks import listed_ticks, with_marks_as_ticks, with_tick_columns

_OF_DESIGN = usual.REPLICATE, usual.WAVE, usual.PERIOD, usual.BOOKKEEPING
_NO_LABELS = *_OF_DESIGN, usual.ATTRIBUTE, usual.SPECIES, usual.FEATURE, usual.GROUP


class LongColumns(NamedTuple):
    """The columns that name the judges and the objects. With none for the judges, each row is another's."""

    judges: list[int]
    objects: list[int]
    evident: bool = True  # False if only the design speaks for the objects


def long_columns(sheet: Sheet, options: Options, unasked: bool = False) -> LongColumns | None:
    """One by its name, and the other by its name or by how it crosses the first."""
    objects = sheet.all_named(options.object, "object")
    judges = [] if is_none(options.judge) else sheet.all_named(options.judge, "judge")
    objects = objects or [k for k in sheet.find(*usual.OBJECT) if k not in judges][:1]
    if is_none(options.judge):
        return LongColumns([], objects) if objects else None
    judges = (
        judges or [k for k in sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE, usual.JUDGE[2]) if k not in objects][:1]
    )
    if judges and objects:
        return LongColumns(judges, objects)
    if not (objects or judges):
        return None
    worded, likely = _label_like(sheet, judges + objects)
    if judges:
        crossed = [k for k in likely if _crosses(sheet, judges[0], k, k in worded) and sheet.levels(k) > 2]
        return LongColumns(judges, crossed[:1], evident=False) if crossed else None
    if objects and sheet.levels(objects[0]) <= len(sheet) / 2:
        if crossed := [k for k in likely if _crosses(sheet, objects[0], k, k in worded)]:
            return LongColumns(crossed[:1], objects)
        labelled = any(sheet.levels(k) == len(sheet) for k in worded) or sheet.find(
            usual.SPECIES, usual.FEATURE, usual.SITE, among=set(range(len(sheet.names))) - {*objects}
        )
        return None if unasked and labelled else LongColumns([], objects)
    return None


def unnamed_columns(sheet: Sheet) -> LongColumns | None:
    """The last resort, where no column has a usual name: a design of two, or one of objects and no judges."""
    worded, likely = _label_like(sheet, [])
    if pairs := [(a, b) for a in likely for b in likely if a < b and _crosses(sheet, a, b, b in worded or a in worded)]:
        a, b = map(sheet.title, pairs[0])
        raise InputError(
            f"There is a row for each '{a}' and '{b}', but nothing tells which are the judges.",
            *(Remedy(f"If '{judge}' holds them", judge=judge, object=other) for judge, other in ((a, b), (b, a))),
        )
    if worded == [0] and 0 in likely and len(sheet) >= 12:
        return LongColumns([], [0])
    things = [k for k in worded if sheet.levels(k) > 2 and not sheet.find(usual.BACKGROUND, among=[k])]
    return LongColumns([], things) if len(things) == 1 and len(sheet) >= 10 * sheet.levels(things[0]) else None


def read_long(sheet: Sheet, columns: LongColumns, options: Options) -> Panel:
    """The kind of panel is told by the other columns."""
    found, (judges, named, _) = sheet.found, columns
    found.layout = "long"
    sheet = without_total_rows(sheet, judges[-1], named[0]) if judges else sheet
    sheet.assign(named, "object", "names the objects")
    sheet.leave_out([k for k in row_number_columns(sheet) if k not in judges], "row numbers", quietly=True)
    attribute, value = (
        next((k for k in sheet.find(name) if k not in judges), None) for name in (usual.ATTRIBUTE, usual.VALUE)
    )
    tidy = attribute is not None and value is not None and bool(judges) and not is_number(sheet.body.line(0)[attribute])
    sheet, judges, waves, replicate = find_repeats(sheet, judges, named, options, attribute if tidy else None)
    people = find_people(sheet, judges, options, waves, within=named[0])
    of_row, objects = joined_labels(sheet, named, (judges or named)[-1])
    if judges:
        found.detail(
            f"Long layout: the judges are in {quoted(map(sheet.title, judges))} "
            f"and the objects in {quoted(map(sheet.title, named))}."
        )
    else:
        found.change(
            "No column identifies the judges, so each row is taken as another person's.",
            Remedy("If one does", judge=...),
        )
    headings = {
        "judge": usual.key(sheet.names[judges[-1]]) if judges else "",
        "object": usual.key(sheet.names[named[0]]),
    }
    nouns = {part: noun for part, own in usual.NOUNS.items() for noun in own if headings[part].startswith(noun)}

    def entries_of(columns: list[int], names: list[str] | None = None, cells: Ints | None = None) -> Entries:
        cells = np.arange(len(sheet))[:, None] if cells is None else cells
        rows, names = cells.max(axis=1), names or [*map(sheet.title, columns)]
        entries = Entries.gather(
            sheet, people, objects, (people.of_row[rows], of_row[rows]), names, cells, np.array([columns])
        )
        return replace(
            entries, rows=rows, nouns=nouns, turn=None if replicate is None else sheet.body.codes[rows, replicate]
        )

    asked = [] if tidy else _asked(sheet, options)
    sheet.leave_out(
        [k for k in sheet.free() if k not in asked and is_personal(sheet, k)], "personal", role="personal", quietly=True
    )
    if tidy:
        assert attribute is not None and value is not None
        sheet.assign([attribute], "attribute", "names the attributes")
        sheet.leave_out([k for k in sheet.free() if k != value], "not needed", quietly=True)
        sheet.assign([value], "answer", "ratings")
        names, cells = _by_attribute(
            sheet, attribute, people.of_row * len(objects) + of_row, (len(people.labels), len(objects))
        )
        panel = rated_panel(entries_of([value], names, cells), options)
        sheet.assign([value], "answer", "holds the answers")
        return panel
    if not (free := sheet.free()):
        raise InputError("No column is left to hold answers.", Remedy("To name some", attributes=...))
    if square := _matrix_columns(sheet, objects, of_row, free):
        n, values = len(objects), measurements(entries_of(square).block, options).ravel()
        found.detail("The other columns name the objects again, so each judge's rows are a matrix.")
        sheet.assign(square, "answer", "a column of each judge's matrix")
        where = np.repeat(people.of_row, n), np.repeat(of_row, n), np.tile(np.arange(n), len(sheet))
        return proximity_panel(people, objects, where, values, options.similarity, options, found)
    kind, used = _sheet_or_sorting(sheet, people.of_row, asked, options)
    if kind:
        words = _words_column(sheet, [k for k in free if k not in used], people.of_row)
        sheet.assign(words, "words", "describes the objects")
        sheet.leave_out([k for k in sheet.free() if k not in used], "not needed", quietly=True)
        return (placed_panel if kind == "coordinates" else sorted_panel)(
            entries_of(used), options, entries_of(words) if words else None
        )
    if lists := listed_ticks(sheet, options):
        sheet = with_tick_columns(sheet, lists, {k: "{}" if len(lists) == 1 else sheet.title(k) + " {}" for k in lists})
    sheet = with_marks_as_ticks(sheet, sheet.free())
    return rated_panel(entries_of(sheet.free()), options)


def _asked(sheet: Sheet, options: Options) -> list[int]:
    """The columns among the attributes that the user named. Others may be ticks that are listed in one cell."""
    keys = [usual.key(name) for name in items(options.attributes, sheet.names)]
    return [k for key in keys for k in sheet.free() if usual.key(sheet.names[k]) == key]


def _label_like(sheet: Sheet, taken: list[int]) -> tuple[list[int], list[int]]:
    """The first columns of text; and those of them, and of the very first columns, whose values repeat."""
    aside = {*taken, *sheet.find(*_NO_LABELS)}
    free = [k for k in sheet.free() if k not in aside]
    worded = [k for k in free if np.isnan(sheet.body.texts.numbers(sheet.body.codes[:5, k])).all()][:10]
    return worded, [k for k in dict.fromkeys([*worded, *free[:3]]) if 1 < sheet.levels(k) <= len(sheet) / 2]


def _crosses(sheet: Sheet, a: int, b: int, worded: bool) -> bool:
    """Whether two columns make a design: each pair of their values comes equally often. Ratings never do for long."""
    codes = sheet.body.codes
    counts = np.unique(codes[:, a].astype(np.int64) * len(sheet.body.texts) + codes[:, b], return_counts=True)[1]
    levels = sheet.levels(a), sheet.levels(b)
    if not (codes[:, b].all() and len(counts) >= 2 * max(levels)):
        return False
    usual_count = np.bincount(counts).argmax()
    even = np.mean(counts == usual_count) >= (0.9 if worded else 1) and usual_count <= (12 if worded else 4)
    return bool(
        even
        and (
            worded
            or (len(counts) >= 12 and len(counts) >= 0.5 * levels[0] * levels[1] and _in_runs(codes[:, a], codes[:, b]))
        )
    )


def _in_runs(a: Ints, b: Ints) -> bool:
    """Whether the rows are sorted by one of two columns, and the other starts again in each run."""
    return any(
        np.count_nonzero(np.diff(x)) <= 4 * len(np.unique(x)) and np.mean(np.diff(x) == 0) >= 0.5 for x in (a, b)
    )


def _sheet_or_sorting(sheet: Sheet, judge: Ints, asked: list[int], options: Options) -> tuple[str, list[int]]:
    """The kind and its columns, if the answers are positions or groups."""
    free = [
        k
        for k in sheet.free()
        if k in asked or not sheet.find(usual.BOOKKEEPING, usual.COMMENT, usual.REPLICATE, usual.WORDS, among=[k])
    ] or sheet.free()
    axes = [found[0] for axis in usual.AXES if (found := sheet.find(axis, among=free))]
    named_axes = len(axes) > 1 and not sheet.find(r"(?:d|dim|dimension)4")
    named_axes = named_axes and bool(options.kind or not _has_like(sheet, axes, asked or free, judge))
    if options.kind == "coordinates" or (named_axes and not options.kind):
        return "coordinates", asked or (axes if named_axes else free)
    if not (options.kind == "sorting" or (sheet.find(usual.GROUP) and not options.kind)):
        return "", []
    changing = [k for k in free if changes(sheet.body.codes[:, k], judge)] or free
    groups = sheet.find(usual.GROUP, among=changing)
    rated = [k for k in changing if k not in groups and any(map(is_number, sheet.body.texts[sheet.body.codes[:50, k]]))]
    if options.kind == "sorting" or (groups and not rated and len(changing) <= 3):
        return "sorting", (asked or groups or changing)[:1]
    return "", []


def _has_like(sheet: Sheet, axes: list[int], among: list[int], judge: Ints) -> bool:
    """Whether another column spans what x and y do, so that those are two attributes among others."""
    aside = [*axes, *sheet.find(usual.LIKING, usual.GROUP, *usual.OBJECT)]
    others = [k for k in among if k not in aside and changes(sheet.body.codes[:, k], judge)]
    values = sheet.body.texts.numbers(sheet.body.codes[:2000, [*axes, *others]])
    ends = np.array([np.fmin.reduce(values), np.fmax.reduce(values)])
    own = ends[:, : len(axes)].mean(axis=1, keepdims=True)
    return bool((np.abs(ends[:, len(axes) :] - own) <= np.ptp(own) / 4).all(axis=0).any())


def _words_column(sheet: Sheet, among: list[int], judge: Ints) -> list[int]:
    """The column in which judges describe each object. One of comments counts only if the user keeps it."""
    kept = sheet.found.keep.among(sheet.names)
    texts = [k for k in among if changes(sheet.body.codes[:, k], judge) and not any(map(is_number, sheet.texts(k, 20)))]
    comments = [k for k in sheet.find(usual.COMMENT, among=texts) if not kept[k]]
    sheet.leave_out(
        comments,
        "comments",
        Remedy("If they describe the objects", keep=[*map(sheet.title, comments)]),
        role="personal",
    )
    return (
        sheet.find(usual.WORDS, among=texts)
        or [k for k in texts if k not in comments and not sheet.find(usual.BOOKKEEPING, *usual.OBJECT, among=[k])]
    )[:1]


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


def _by_attribute(sheet: Sheet, column: int, pair: Ints, size: tuple[int, int]) -> tuple[list[str], Ints]:
    """The attributes, and the sheet's row for each entry and attribute."""
    attribute, names = required_labels(sheet, column)
    check_size(*size, len(names))
    turn = pd.Series(pair).groupby([pair, attribute]).cumcount().to_numpy()
    entry = pd.factorize(pair * (turn.max() + 1) + turn)[0]
    rows = np.full((entry.max() + 1, len(names)), -1)
    rows[entry, attribute] = np.arange(len(sheet))
    sheet.found.detail(f"Each row is one answer, about the attribute in '{sheet.title(column)}'.")
    return [str(name) for name in names], rows
