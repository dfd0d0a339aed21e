"""A row for each respondent, and a column for each object and attribute: survey exports."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, Place, Remedy
from ...compute import Ints
from ...data import Panel
from .. import vocabulary as usual
from ..building.direction import EITHER
from ..building.panels import placed_panel, rated_panel
from ..building.proximities import proximity_panel
from ..cells import BLOCK_MARK, Sheet
from ..options import Options, called, is_none
from ..roles.entries import Entries
from ..roles.people import People, find_people
from ..roles.privacy import is_personal
from ..roles.repeats import Repeats, find_repeats
from ..roles.totals import without_total_rows
from ..values import Block, decode
from ..values.ticks import listed_ticks, with_marks_as_ticks, with_tick_columns
from .headings import Crossing, find_crossings
from .orientation import is_loop
from .questions import choose_grid, find_grids, wordings


def read_respondents(sheet: Sheet, options: Options, unasked: bool) -> Panel | None:
    """Each respondent's row becomes a row for each object. None if there is no grid."""
    found, ids = sheet.found, respondent_columns(sheet, options)
    if lists := listed_ticks(sheet, options):
        crossed = {
            k: parts
            for crossing in find_crossings({k: sheet.wording[k] for k in lists})
            for k, parts in crossing.items()
        }
        headings = {
            k: BLOCK_MARK.join(crossed[k]) + " {}" if k in crossed else sheet.wording[k] + BLOCK_MARK + "{}"
            for k in lists
        }
        sheet = with_tick_columns(sheet, lists, headings)
    grids = find_grids(sheet)
    if unasked and not (
        any(sheet.names[k] for k in ids) or sheet.wording != sheet.names or sheet.export not in ("", "SPSS")
    ):  # Sepal.Length and Petal.Width cross too.
        grids = [grid for grid in grids if len(grid.short) > max(4, len(sheet.names) / 2)]
        grids = [g for g in grids if not (sheet.body.texts.numbers(sheet.body.codes[:50, list(g.short)]) > 999).any()]
    if not grids:
        return None
    found.layout = "respondents"
    pairs = next(
        (g.short for g in grids if len({*g.side(0)} & {*g.side(1)}) >= max(1, len(g.side(0)) - 1) and len(grids) == 1),
        None,
    )
    grid = pairs or choose_grid(sheet, grids, options)
    looped = is_loop(sheet, list(grid))
    sheet = with_marks_as_ticks(sheet, list(grid))
    if not pairs:
        grid, options = _with_liking(sheet, grid, options)
    sheet.assign(grid, "answer", "in the grid")
    found.meanings = dict(grid)
    if ids or np.isnan(sheet.body.texts.numbers(sheet.body.codes[:5, 0])).all():
        sheet = without_total_rows(sheet, ids[-1] if ids else 0)
    sheet = (repeats := _checked_ids(sheet, ids, options)).sheet
    people = find_people(sheet, repeats.judges, options, repeats.waves)
    source = f"{sheet.export} {'file' if sheet.export == 'SPSS' else 'export'}" if sheet.export else "Wide layout"
    found.detail(f"{source}, with a row for each respondent.")
    personal = [k for k in sheet.find(usual.PERSONAL_IN_SURVEYS) if sheet.export or is_personal(sheet, k)]
    sheet.leave_out(personal, "personal", role="personal", quietly=True)
    sheet.leave_out(sheet.free(), "outside the grid", quietly=True)
    if pairs:
        return _read_pairs(sheet, people, grid, options)
    objects, names = (pd.Index([parts[side] for parts in grid.values()]).unique() for side in (0, 1))
    rows, object = np.repeat(np.arange(len(sheet)), len(objects)), np.tile(np.arange(len(objects)), len(sheet))
    columns = column_grid(sheet, grid, objects, names)
    entries = Entries.gather(
        sheet, people, objects, (people.of_row[rows], object), names.tolist(), rows[:, None], columns, object
    )
    turn = None if repeats.replicate is None else sheet.body.codes[rows, repeats.replicate]
    entries = replace(entries, looped=looped, turn=turn, nouns={"judge": "respondent"} if sheet.export else {})
    axes = len(names) <= 3 and all(map(usual.matches, usual.AXES, names))
    return (placed_panel if options.kind == "coordinates" or (axes and not options.kind) else rated_panel)(
        entries, options
    )


def respondent_columns(sheet: Sheet, options: Options) -> list[int]:
    """The column of ids, or those that the user named."""
    if options.judge is not None:
        return [] if is_none(options.judge) else sheet.all_named(options.judge, "judge")
    named = sheet.find(*[usual.JUDGE[1]] * bool(sheet.export), *usual.JUDGE)
    return named[:1] or [0] * (not sheet.names[0] and not sheet.export)


def column_grid(sheet: Sheet, crossing: Crossing, blocks: pd.Index, rows: pd.Index) -> Ints:
    """The column of each block and row, or -1."""
    columns = np.full((len(blocks), len(rows)), -1)
    at = [{name: k for k, name in enumerate(side)} for side in (blocks, rows)]
    for k, (block, row) in crossing.items():
        if (other := int(columns[at[0][block], at[1][row]])) >= 0:
            raise InputError(
                f"Columns {sheet.body.columns[other]} and {sheet.body.columns[k]} both hold '{row}' for '{block}'. "
                "Rename or delete one of them.",
                place=Place(column=sheet.title(k)),
            )
        columns[at[0][block], at[1][row]] = k
    return columns


def _with_liking(sheet: Sheet, grid: Crossing, options: Options) -> tuple[Crossing, Options]:
    """With the columns of a separate question that asks how much each object is liked."""
    objects, names = ([*dict.fromkeys(parts[side] for parts in grid.values())] for side in (0, 1))
    if is_none(options.liking) or (
        called(options.liking, names).any()
        if options.liking
        else any(usual.matches(usual.LIKING, name) for name in names)
    ):
        return grid, options
    mention = re.compile(
        rf"(?i)(?<![^\W_])(?:{'|'.join(map(re.escape, sorted(objects, key=len, reverse=True)))})(?![^\W_])"
    )
    spelled, questions = {name.casefold(): name for name in objects}, dict[str, dict[str, int]]()
    for k, text in wordings(sheet).items():
        if k not in grid and (named := mention.search(text)) and named[0].casefold() in spelled:
            questions.setdefault(mention.sub("", text).strip(" -–_:?[]›"), {})[spelled[named[0].casefold()]] = k
    for text, columns in questions.items():
        if options.liking is None:
            meant = usual.matches(usual.LIKING, text)
        else:
            stem = re.compile(rf"(?i)(?:\d+_)?{re.escape(options.liking)}(?![^\W_])")
            meant = usual.key(options.liking) in usual.key(text) or any(
                stem.match(sheet.names[k]) for k in columns.values()
            )
        if meant and len(columns) >= len(objects) / 2:
            name = text or "Liking"
            return grid | {k: (object, name) for object, k in columns.items()}, replace(options, liking=name)
    return grid, options


def _checked_ids(sheet: Sheet, ids: list[int], options: Options) -> Repeats:
    """Without the column of ids if those are lost. Rows with one id must be told apart by another column."""
    if ids and options.judge is None:
        codes = sheet.body.codes[:, ids[0]]
        rounded = sheet.levels(ids[0]) < len(sheet) and any(
            re.fullmatch(r"[\d.,]+E\+\d+", text) for text in sheet.texts(ids[0], 50)
        )
        if rounded or not codes.all():
            sheet.leave_out(ids, "some of its ids are empty, or were rounded by a spreadsheet")
            ids = []
    sheet = (repeats := find_repeats(sheet, ids, [], options)).sheet
    if not ids or sheet.levels(ids[-1]) == len(sheet):
        return repeats
    keys = sheet.body.codes[:, [k for k in (*repeats.judges, repeats.replicate) if k is not None]]
    keys = np.column_stack([keys, repeats.waves.of_row.codes]) if repeats.waves else keys
    if (twice := pd.DataFrame(keys).duplicated().to_numpy()).any():
        first, second = sheet.body.rows[(keys == keys[twice.argmax()]).all(axis=1)][:2]
        raise InputError(
            f"Rows {first} and {second} have the same '{sheet.title(ids[-1])}'. Delete one if it is a copy.",
            Remedy("If every row is another person", judge="none"),
            Remedy("To name a column of sessions", replicate=...),
            Remedy("To name one of waves", wave=...),
            place=sheet.place(int(twice.argmax()), ids[-1]),
        )
    return repeats


def _read_pairs(sheet: Sheet, people: People, grid: Crossing, options: Options) -> Panel:
    """Headings such as 'Acme - Bolt'."""
    if options.similarity is None:
        raise InputError("The columns name pairs of objects, and nothing tells which way their values run.", *EITHER)
    sides, objects = pd.factorize(pd.Index([name for pair in grid.values() for name in pair]))
    values = decode(Block.of(sheet, list(grid)), options, sheet.found)
    where = np.repeat(people.of_row, len(grid)), np.tile(sides[::2], len(sheet)), np.tile(sides[1::2], len(sheet))
    return proximity_panel(people, objects, where, values.ravel(), options.similarity, options, sheet.found)
