"""A row for each respondent, and a column for each object and attribute: survey exports."""

import re

import numpy as np
import pandas as pd

from ...base import InputError, quoted
from ...compute import Ints
from ...data import Panel
from .. import vocabulary as usual
from ..cells import Sheet
from ..options import Options, items
from ..values import Block, decode
from .entries import Entries
from .headings import Crossing, find_crossings, without_shared_wording
from .kinds import placed_panel, rated_panel
from .long import without_totals
from .people import People, find_people, holds
from .proximities import proximity_panel


def find_battery(sheet: Sheet, options: Options) -> Crossing | None:
    """The object and attribute of each column of the largest grid of questions, or of the one that was asked for."""
    aside = set(sheet.find(usual.PERSONAL_IN_SURVEYS, usual.BOOKKEEPING, usual.COMMENT, *usual.JUDGE))
    aside |= {k for k, name in enumerate(sheet.names) if re.search(r"_(TEXT|DO(_.*)?)$", name)}
    found = [
        find_crossings({k: text for k, text in enumerate(row) if k not in aside})
        for row in (sheet.wording, sheet.names)
    ]
    batteries = [_named(sheet, crossing, options.swap) for crossing in found[0] or found[1]]
    asked = {usual.key(name) for name in items(options.attributes)}
    return max(batteries, key=lambda b: len(asked & {usual.key(name) for _, name in b.values()}), default=None)


def read_respondents(sheet: Sheet, battery: Crossing, options: Options) -> Panel:
    """Each respondent's row becomes a row for each object."""
    column = respondent_column(sheet, options)
    if column is not None or not any(holds(sheet, 0, r"[-+.,\d]+")):
        sheet = without_totals(sheet, column or 0)
    replicate = sheet.column(options.replicate, "--replicate", usual.REPLICATE)
    people = find_people(sheet, _checked_ids(sheet, column, replicate, options), options)
    objects, names = (pd.Index([parts[side] for parts in battery.values()]).unique() for side in (0, 1))
    source = f"{sheet.export} {'file' if sheet.export == 'SPSS' else 'export'}" if sheet.export else "Wide layout"
    sheet.notes.append(f"{source}, with a row for each respondent.")
    others = [k for k in range(len(sheet.names)) if k not in battery and k not in people.columns]
    personal = sheet.find(usual.PERSONAL_IN_SURVEYS, among=others)
    sheet.leave_out(personal, "as personal")
    sheet.leave_out([k for k in others if k not in personal], "as outside the grid of objects by attributes")
    if len(objects.intersection(names)) >= max(1, len(objects) - 1):
        return _read_pairs(sheet, people, battery, options)
    sheet.notes.append(
        f"The objects are {quoted(objects, 12)}. If those are the attributes, "
        f"{'leave out' if options.swap else 'add'} --swap."
    )
    judge, object = np.repeat(people.of_row, len(objects)), np.tile(np.arange(len(objects)), len(sheet))
    cells = np.repeat(np.arange(len(sheet)), len(objects))[:, None], column_grid(sheet, battery, objects, names)[object]
    entries = Entries.gather(sheet, people, objects, judge, object, names.tolist(), cells)
    axes = len(names) <= 3 and all(map(usual.matches, usual.AXES, names))
    return (placed_panel if options.kind == "coordinates" or (axes and not options.kind) else rated_panel)(
        entries, options
    )


def respondent_column(sheet: Sheet, options: Options) -> int | None:
    """The column of ids."""
    patterns = (usual.JUDGE[1], *usual.JUDGE) if sheet.export else (*usual.JUDGE, "")
    column = sheet.column(options.judge, "--judge", *patterns)
    return None if column and not sheet.names[column] else column


def column_grid(sheet: Sheet, crossing: Crossing, blocks: pd.Index, rows: pd.Index) -> Ints:
    """The column of each block and row, or -1."""
    columns = np.full((len(blocks), len(rows)), -1)
    for k, (block, row) in crossing.items():
        where = blocks.get_loc(block), rows.get_loc(row)
        if columns[where] >= 0:
            both = " and ".join(map(str, sheet.body.columns[[int(columns[where]), k]]))
            raise InputError(f"Columns {both} both hold '{row}' for '{block}'. Rename or delete one of them.")
        columns[where] = k
    return columns


def _named(sheet: Sheet, crossing: Crossing, swap: bool) -> Crossing:
    """Object and attribute, in that order. The part that a question or loop keeps fixed is the object."""
    questions = [re.sub(r"(?:_|(?<=\d)r)\d+$", "", sheet.ids[k]) for k in crossing]
    sides = [[parts[side] for parts in crossing.values()] for side in (0, 1)]
    fixed = [len(set(zip(questions, side))) == len(set(questions)) for side in sides]
    if (
        fixed[1]
        and not fixed[0]
        and all(
            sheet.ids[k] not in (q, sheet.wording[k]) and sheet.ids[k] != row
            for k, q, row in zip(crossing, questions, sides[1])
        )
    ):
        sides.reverse()
    blocks, rows = without_shared_wording(sides[0]), without_shared_wording(sides[1], sentences=False)
    return {k: (rows[b], blocks[a]) if swap else (blocks[a], rows[b]) for k, a, b in zip(crossing, *sides)}


def _checked_ids(sheet: Sheet, column: int | None, replicate: int | None, options: Options) -> int | None:
    """The column, unless its ids are lost. Rows with one id must be replicates."""
    if column is None:
        return None
    codes = sheet.body.codes[:, column]
    twice = pd.Index(codes).duplicated()
    if options.judge is None and (not codes.all() or (twice.any() and holds(sheet, column, r"[\d.,]+E\+\d+").any())):
        sheet.notes.append(f"Some ids in '{sheet.title(column)}' are empty or were rounded by a spreadsheet.")
        return None
    if twice.any() and replicate is None:
        rows = sheet.body.rows[codes == codes[twice.argmax()]]
        raise InputError(
            f"Rows {rows[0]} and {rows[1]} have the same '{sheet.title(column)}'. Delete one, or name the column that "
            "tells them apart with --replicate, or with --object if each row is about one object."
        )
    return column


def _read_pairs(sheet: Sheet, people: People, battery: Crossing, options: Options) -> Panel:
    """Headings such as 'Acme - Bolt'."""
    if options.similarity is None:
        raise InputError("The columns name pairs of objects. Say what they hold: --similarity or --dissimilarity.")
    sides, objects = pd.factorize(pd.Index([name for pair in battery.values() for name in pair]))
    values = decode(Block.of(sheet, list(battery)), options, sheet.notes)
    where = np.repeat(people.of_row, len(battery)), np.tile(sides[::2], len(sheet)), np.tile(sides[1::2], len(sheet))
    return proximity_panel(people, objects, where, values.ravel(), options.similarity, sheet.notes)
