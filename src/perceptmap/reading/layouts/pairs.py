"""A row for each pair of objects."""

import itertools
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import InputError, quoted
from ...compute import Ints, check_pairs
from ...data import Panel
from ...data.dissimilarities import check_size
from .. import vocabulary as usual
from ..building.proximities import proximity_panel
from ..cells import Cells, Sheet, is_number
from ..cells.coded import column_of
from ..options import Options, is_none
from ..roles.labels import folded, required_labels
from ..roles.people import find_people
from ..roles.repeats import find_repeats
from ..roles.totals import without_total_rows
from ..values import Block, decode, measurements
from .square import Square

_ENDS = [
    ("from", "to"),
    ("source", "target"),
    ("row", "col(?:umn)?"),
    ("first", "second"),
    ("left", "right"),
    ("i", "j"),
    ("origin", "destination"),
]


class PairColumns(NamedTuple):
    """The columns of a list of pairs."""

    a: int
    b: int
    value: int
    judge: int | None


def pair_columns(sheet: Sheet, options: Options) -> PairColumns | None:
    """Two columns that name the same objects, by their headings or by what they hold, and a column of values."""
    judges = sheet.all_named(options.judge, "judge") if not is_none(options.judge) else []
    judge = next(iter(judges[-1:] or sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE)), None)
    free = [k for k in sheet.free() if k != judge and k not in judges]
    stems = [found[1] for name in sheet.names if (found := re.fullmatch(usual.PAIRED + "[a1]", usual.key(name)))]
    names = [(f"{stem}[a1]", f"{stem}[b2]") for stem in stems] + _ENDS
    ends = [
        (left[0], right[0])
        for one, two in names
        if (left := sheet.find(one, among=free)) and (right := sheet.find(two, among=free))
    ]
    if len(free) <= 4 or options.layout == "pairs":
        ends += [(a, b) for a, b in itertools.pairwise(free) if not is_number(sheet.body.line(0)[a])]
    for a, b in ends:
        first, second = (set(sheet.body.counts_in(k)[0].tolist()) for k in (a, b))
        if len(first & second) < max(1, len(first | second) / 3) and options.layout != "pairs":
            continue
        rest = [k for k in free if k not in (a, b)]
        if sheet.find(usual.OBJECT[0], among=rest) and options.layout != "pairs":
            continue  # ratings on attributes called a and b
        named = sheet.find(usual.DISSIMILARITY, usual.SIMILARITY, usual.VALUE, among=rest)
        values = sheet.all_named(options.attributes, "attributes") or named
        values = values or [
            k for k in rest if k not in sheet.find(usual.BOOKKEEPING, usual.REPLICATE, usual.COMMENT, usual.WEIGHT)
        ]
        if not named and is_number(sheet.body.line(0)[a]) and not sheet.find(".{2,}", among=[a]):
            continue  # a table whose variables are called a and b
        if len(values) == 1 or (values and named):
            return PairColumns(a, b, values[0], judge)
    return None


def with_pair_header(cells: Cells) -> Cells:
    """A list of pairs that has no header, with one."""
    first = cells.line(0)
    if len(first) != 3 or not is_number(first[2]) or is_number(first[0]):
        return cells
    headed = Cells.of(
        map(column_of, cells.texts[cells.codes].T), ["first", "second", "value"], separator=cells.separator
    )
    return replace(headed, rows=np.append(0, cells.rows))


def read_pair_panel(sheet: Sheet, columns: PairColumns, options: Options) -> Panel:
    """Each judge's dissimilarities."""
    assert columns.judge is not None
    sheet = without_total_rows(sheet, columns.judge, columns.a)
    sheet.assign([columns.value], "answer", "the value for a pair")
    sheet.found.layout = "pairs"
    judges = (
        [columns.judge] if options.judge is None or is_none(options.judge) else sheet.all_named(options.judge, "judge")
    )
    sheet, judges, waves, _ = find_repeats(sheet, judges, [columns.a, columns.b], options)
    a, b, objects = _objects(sheet, columns)
    people = find_people(sheet, judges, options, waves)
    sheet.leave_out(sheet.free(), "not needed", quietly=True)
    values = decode(Block.of(sheet, [columns.value]), options, sheet.found)[:, 0]
    similarity = usual.is_similarity(sheet.names[columns.value]) if options.similarity is None else options.similarity
    return proximity_panel(people, objects, (people.of_row, a, b), values, similarity, options, sheet.found)


def read_pair_matrix(sheet: Sheet, columns: PairColumns, options: Options) -> Square:
    """One matrix."""
    sheet = without_total_rows(sheet, columns.judge if columns.judge is not None else columns.a, columns.b)
    if columns.judge is not None and len(judges := sheet.labels(columns.judge)[1]) > 1:
        raise InputError(
            f"The file holds the pairs of {len(judges)} judges. Use perceptmap panel or indscal (read_panel)."
        )
    a, b, objects = _objects(sheet, columns)
    sheet.leave_out(sheet.free(), "not needed", quietly=True)
    check_size(len(objects))
    check_pairs(len(objects), 32, "A matrix of dissimilarities")
    values = measurements(Block.of(sheet, [columns.value]), options)[:, 0]
    given = ~np.isnan(values)
    square = np.full((len(objects), len(objects)), np.nan)
    square[a[given], b[given]] = values[given]
    if (differs := given & (square[a, b] != values)).any():
        row = int(differs.argmax())
        raise InputError(
            f"The pair {quoted(objects[[a[row], b[row]]])} of row {sheet.body.rows[row]} comes again with another "
            "value. Keep one, or add a column of judges and use perceptmap panel.",
            place=sheet.place(row, columns.value),
        )
    return Square(square, objects, usual.is_similarity(sheet.names[columns.value]))


def _objects(sheet: Sheet, columns: PairColumns) -> tuple[Ints, Ints, pd.Index]:
    (a, first), (b, second) = (required_labels(sheet, k) for k in columns[:2])
    spelled = first.append(second)
    both = np.column_stack([a, b + len(first)]).ravel()
    names = spelled.astype(str)
    alike = pd.factorize(folded(names.tolist()))[0][both]
    exact = pd.factorize(names)[0][both]
    # Spellings that differ only in case are one object, unless they are compared with each other.
    ends = pd.factorize(exact if ((alike[::2] == alike[1::2]) & (exact[::2] != exact[1::2])).any() else alike)[0]
    sheet.found.layout = "pairs"
    sheet.found.detail(
        f"A list of pairs: {quoted(map(sheet.title, columns[:2]))}, with values in '{sheet.title(columns.value)}'."
    )
    sheet.assign(columns[:2], "object", "names one object of a pair")
    sheet.assign([columns.value], "answer", "the value for a pair")
    return ends[::2], ends[1::2], spelled[both[np.unique(ends, return_index=True)[1]]]
