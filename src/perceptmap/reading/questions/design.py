"""Whether a sheet is stacked, with a row for each judge and object; and which columns tell whose row it is."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy
from perceptmap.compute import Bools, Ints
from perceptmap.data.panel import MAX_OBJECTS
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import is_none
from perceptmap.reading.sheets import Sheet

from .profiles import Column

_NO_LABELS = usual.REPLICATE, usual.WAVE, usual.PERIOD, usual.ORDER, usual.ATTRIBUTE, usual.GROUP, usual.SPECIES


class Design(NamedTuple):
    """The columns that name the judges and the objects. With none for the judges, each row is another's."""

    judges: list[int]
    objects: list[int]
    evident: bool = False  # whether both are named, and a judge has rows for several objects


def find_design(sheet: Sheet, columns: list[Column], *, by_name_only: bool = False) -> Design | None:
    """Two columns that cross. Their names tell which holds the judges; and if they do not, the more numerous does."""
    options = sheet.options
    if by_name_only and sheet.find(usual.SPECIES, usual.FEATURE) and not sheet.find(usual.JUDGE[0]):
        return None  # records of species
    objects = sheet.all_named(options.object, "object")
    judges = [] if is_none(options.judge) else sheet.all_named(options.judge, "judge")
    things = [k for k in sheet.find(*usual.OBJECT) if k not in judges and sheet.levels(k) > 1]
    people = sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE, usual.JUDGE[2])
    people = [k for k in people if k not in objects and 0 < sheet.levels(k) < len(sheet) and not is_none(options.judge)]
    for judge in [judges] if judges else [[k] for k in people]:
        for thing in [objects] if objects else [[k] for k in things if k not in judge]:
            if (judges and objects) or changes(sheet.body.codes[:, thing[0]], combined(sheet, judge)):
                return Design(judge, thing, evident=True)
    aside = {*sheet.find(*_NO_LABELS), *sheet.header.bookkeeping, *judges, *objects}
    labels = [c for c in columns if c.at not in aside and _repeats(sheet, c.at) and sheet.body.codes[:, c.at].all()]
    if known := objects or [k for k in things if _repeats(sheet, k)][:1]:
        crossing = [] if is_none(options.judge) else [c.at for c in labels if _are_judges(sheet, c, known[0])]
        ids = [k for k in sheet.find(*usual.JUDGE) if sheet.levels(k) == len(sheet) and not is_none(options.judge)]
        # Where a table may be meant, a column of samples or treatments beside the rows' own labels makes no panel.
        labelled = any(c.type == "identifier" and c.at not in ids for c in columns)
        if by_name_only and not _repeats(sheet, known[-1]) and len(known) == 1:
            return None
        if objects or not by_name_only or (sheet.find(usual.OBJECT[0], among=known) and not labelled):
            return Design(judges or crossing[:1] or ids[:1], known)
    if (judges or people) and (crossing := _object_columns(sheet, labels, (judges or people[:1])[-1])):
        return Design(judges or people[:1], crossing)
    named_rows = sheet.levels(0) == len(sheet) and not sheet.body.texts.plain[sheet.body.codes[0, 0]]
    if sheet.header.survey or judges or named_rows:
        return None
    return _unnamed(sheet, labels, by_name_only) or (None if by_name_only else _objects_alone(sheet, columns))


def combined(sheet: Sheet, columns: list[int], unit: Ints | None = None) -> Ints:
    """A number, from 0, for each combination of cells and `unit`. An empty cell stands for the one above."""
    unit = np.zeros(len(sheet), dtype=np.intp) if unit is None else unit
    for k in columns:
        codes = sheet.body.codes[:, k]
        if not codes.all():
            codes = codes[np.maximum.accumulate(np.where(codes > 0, np.arange(len(codes)), 0))]
        unit = pd.factorize(unit * (int(codes.max()) + 1) + codes)[0]
    return unit


def per_unit(codes: Ints, unit: Ints) -> Ints:
    """One filled cell for each judge or object, or 0 if it has none."""
    found = np.zeros(unit.max() + 1, dtype=codes.dtype)
    found[unit[codes > 0]] = codes[codes > 0]
    return found


def varies(codes: Ints, unit: Ints) -> Bools:
    """The filled cells that differ from another of the same judge or object."""
    return (codes > 0) & (codes != per_unit(codes, unit)[unit])


def changes(codes: Ints, unit: Ints) -> bool:
    """Whether a column varies within any judge or object. The first rows nearly always show that it does."""
    return any(varies(codes[:rows], unit[:rows]).any() for rows in (200, None))


def parts(codes: Ints, unit: Ints) -> float:
    """The share of the units with several rows within which a column varies."""
    if unit.max() + 1 == len(unit):
        return 0.0
    differing = np.bincount(unit, varies(codes, unit)) > 0
    return float(differing[np.bincount(unit) > 1].mean())


def describes(codes: Ints, unit: Ints) -> bool:
    """Whether a column is the same in all of a judge's rows, but for a few slips in one that tells judges apart."""
    if len(np.unique(unit[:200][varies(codes[:200], unit[:200])])) > 2:
        return False
    if not (slips := len(np.unique(unit[varies(codes, unit)]))):
        return True
    own = np.unique(per_unit(codes, unit), return_counts=True)[1]  # A rare attribute is 0 for nearly everyone.
    return bool(slips <= max(own.sum() >= 10, own.sum() / 100) and own.max() < 0.8 * own.sum())


def _repeats(sheet: Sheet, column: int) -> bool:
    return 1 < sheet.levels(column) <= len(sheet) / 1.5


def _is_worded(column: Column) -> bool:
    return column.type in ("category", "text")


def _crosses(sheet: Sheet, a: int, b: int) -> bool:
    """Whether two columns make a design: each pair of their values comes equally often, beyond what chance gives."""
    counts = np.bincount(combined(sheet, [a, b]))
    levels, usual_count = (sheet.levels(a), sheet.levels(b)), np.bincount(counts).argmax()
    if np.mean(counts == usual_count) < 0.9 or usual_count > 12 or len(counts) < 1.5 * max(levels):
        return False
    # How many pairs of rows agree in both columns, and how many would if the columns were unrelated.
    first, second = (_agreeing(sheet.body.counts_in(k)[1]) for k in (a, b))
    by_chance = first * second / _agreeing(np.array([len(sheet)]))
    worded = not sheet.body.texts.plain[sheet.body.codes[0, b]] or not sheet.body.texts.plain[sheet.body.codes[0, a]]
    complete = len(counts) == levels[0] * levels[1] and (worded or len(counts) >= 12)
    return bool(complete or (len(counts) >= 12 and usual_count > 1) or _agreeing(counts) <= (by_chance - 5) / 10)


def _agreeing(counts: Ints) -> float:
    return float(counts @ (counts - 1) / 2)


def _are_judges(sheet: Sheet, column: Column, objects: int) -> bool:
    """Whether a column crosses the objects, and is worded or has each judge's rows together."""
    together = np.count_nonzero(np.diff(sheet.body.codes[:, column.at])) < 4 * sheet.levels(column.at) < 3 * len(sheet)
    if (
        column.at == objects
        or column.type in ("tick", "words")
        or not (_is_worded(column) or column.at < 3 or together)
    ):
        return False
    return _crosses(sheet, objects, column.at)


def _object_columns(sheet: Sheet, labels: list[Column], judge: int) -> list[int]:
    """The column that crosses the judges: the first in words, or else in numbers."""
    few = [c for c in labels if 2 <= sheet.levels(c.at) <= MAX_OBJECTS and c.at != judge and c.type != "tick"]
    ordered = sorted(few, key=lambda column: not _is_worded(column))
    return next(([c.at] for c in ordered if _crosses(sheet, judge, c.at)), [])


def _unnamed(sheet: Sheet, labels: list[Column], by_name_only: bool) -> Design | None:
    """Where no column has a usual name. If the sheet may as well be a table, its judges must be many."""
    many = [c for c in labels if c.type != "tick" and (_is_worded(c) or c.at < 3 or sheet.levels(c.at) > 11)]
    for judge in sorted(many, key=lambda column: -sheet.levels(column.at))[:3]:
        if not (objects := _object_columns(sheet, labels, judge.at)):
            continue
        if sheet.levels(judge.at) >= max(30, 3 * sheet.levels(objects[0])):
            return Design([judge.at], objects)
        if by_name_only:
            return None
        a, b = (sheet.titles[k] for k in sorted([judge.at, *objects]))
        raise InputError(
            f"There is a row for each '{a}' and '{b}', but nothing tells which are the judges.",
            *(Remedy(f"If '{own}' holds them", judge=own, object=other) for own, other in ((a, b), (b, a))),
        )
    return None


def _objects_alone(sheet: Sheet, columns: list[Column]) -> Design | None:
    """Nothing but ratings, and one column of words that can only be what was rated."""
    worded = [column.at for column in columns if not column.is_rating and column.type not in ("tick", "empty")]
    if len(worded) != 1 or sheet.find(usual.BACKGROUND, *usual.JUDGE):
        return None
    return Design([], worded) if 3 <= sheet.levels(worded[0]) <= len(sheet) / 3 else None
