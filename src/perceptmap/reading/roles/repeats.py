"""Why a judge has several rows for one object: replicates, waves, or other people with the same id."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import InputError, Remedy
from ...compute import Ints
from .. import vocabulary as usual
from ..cells import Sheet
from ..options import Options, is_none
from .labels import changes, varies


class Repeats(NamedTuple):
    """The columns that make up a judge's label, and those of waves and replicates."""

    judges: list[int]
    wave: int | None
    replicate: int | None


def find_repeats(
    sheet: Sheet, judges: list[int], objects: list[int], options: Options, also: int | None = None
) -> Repeats:
    """Find what tells apart the rows that are alike in judge, object and the column `also`. If that is unclear, ask."""
    wave = None if options.wave is None or is_none(options.wave) else sheet.named(options.wave, "wave")
    replicate = (
        None if options.replicate is None or is_none(options.replicate) else sheet.named(options.replicate, "replicate")
    )
    sheet.assign([k for k in (wave,) if k is not None], "wave", "named as the wave")
    sheet.assign([k for k in (replicate,) if k is not None], "replicate", "named as the replicate")
    judge = _combined(sheet, judges) if judges else np.arange(len(sheet))
    unit = _combined(sheet, [k for k in (*objects, wave, replicate, also) if k is not None], judge)
    asked = {usual.key(name) for name in options.plus("attributes")}

    def free(*patterns: str) -> list[int]:
        return [
            k
            for k in sheet.find(*patterns)
            if k not in (*judges, *objects, also) and usual.key(sheet.names[k]) not in asked
        ]

    def take(columns: list[int], least: float) -> int | None:
        nonlocal unit
        if (k := next((k for k in columns if _parted(sheet, k, unit) >= least), None)) is not None:
            unit = _combined(sheet, [k], unit)
        return k

    if options.wave is None:
        named = [k for k in free(usual.WAVE) if 1 < sheet.levels(k) <= len(sheet) / 2]
        fresh = next((k for k in named if not changes(sheet.body.codes[:, k], judge)), None)
        wave = fresh if fresh is not None else take(named, 0.3)
        wave = wave if wave is not None else take(free(usual.PERIOD), 0.98)
        sheet.assign([k for k in (wave,) if k is not None], "wave", "called a wave or a period, and no answer")
    if judges and options.judge is None and (population := take(free(usual.POPULATION), 0.98)) is not None:
        judges = [population, *judges]
        sheet.found.change(
            f"The ids start again in each '{sheet.title(population)}', so those are different people.",
            Remedy("If they are the same people", replicate=sheet.title(population)),
        )
    if options.replicate is None and (replicate := take(free(usual.REPLICATE), 0.5)) is not None:
        sheet.assign([replicate], "replicate", "tells apart a judge's rows for one object")
    if not (is_none(options.replicate) or is_none(options.wave)):
        _check_no_other(sheet, free(".*"), unit, judges, objects, wave is None, replicate is None)
    if wave is None and options.wave is None:
        for k in [
            k
            for k in free(usual.PERIOD)
            if 1 < sheet.levels(k) <= len(sheet) / 10 and not changes(sheet.body.codes[:, k], judge)
        ][:1]:
            sheet.found.warn(
                f"The people of every '{sheet.title(k)}' are pooled.", Remedy("If those are waves", wave=sheet.title(k))
            )
    if wave is None and options.wave is None:  # One wave to a file: the column names it.
        whole = [k for k in free(usual.WAVE, usual.PERIOD) if sheet.levels(k) == 1 and sheet.body.codes[:, k].all()]
        sheet.assign(whole[:1], "wave", "names the file's one wave")
        wave = next(iter(whole), None)
    if wave is not None and sheet.levels(wave) < 2 and not sheet.body.codes[:, wave].all():
        wave = None
    return Repeats(judges, wave, replicate)


def _combined(sheet: Sheet, columns: list[int], unit: Ints | None = None) -> Ints:
    """A number for each combination of cells. An empty cell stands for the one above."""
    unit = np.zeros(len(sheet), dtype=np.intp) if unit is None else unit
    for k in columns:
        codes = sheet.body.codes[:, k]
        if not codes.all():
            codes = codes[np.maximum.accumulate(np.where(codes > 0, np.arange(len(codes)), 0))]
        own = _numbered(codes)
        unit = _numbered(unit * (own.max() + 1) + own) if unit.any() else own
    return unit


def _numbered(keys: Ints) -> Ints:
    """From 0, without gaps. Small keys need no hashing."""
    if (size := int(keys.max()) + 1) > 8 * len(keys):
        return pd.factorize(keys)[0]
    used = np.zeros(size, dtype=bool)
    used[keys] = True
    return (np.cumsum(used) - 1).take(keys)


def _parted(sheet: Sheet, column: int, unit: Ints) -> float:
    """The share of the units with several rows within which a column varies."""
    if unit.max() + 1 == len(unit):
        return 0.0
    differing = np.bincount(unit, varies(sheet.body.codes[:, column], unit)) > 0
    return float(differing[np.bincount(unit) > 1].mean())


def _check_no_other(
    sheet: Sheet, free: list[int], unit: Ints, judges: list[int], objects: list[int], no_wave: bool, no_replicate: bool
) -> None:
    """Refuse to average rows that a column of unknown meaning tells apart. An answer would not do so every time."""
    sizes = np.bincount(unit)
    if not (repeated := np.count_nonzero(sizes > 1)):
        return
    things, named = (
        sheet.find(*patterns, among=free) for patterns in (usual.OBJECT[:2], (usual.OCCASION, usual.POPULATION))
    )
    for k in dict.fromkeys([*things, *named, *free]):
        likely = (k in things and not sheet.body.texts.plain[sheet.body.codes[0, k]]) or (k in named and repeated >= 4)
        if not (likely or (repeated >= 8 and sheet.levels(k) <= sizes.max())) or _parted(sheet, k, unit) < 1:
            continue
        name, own = sheet.title(k), [*map(sheet.title, objects)]
        remedies = [Remedy("If those are replicates, to be averaged", replicate=name)] * no_replicate
        remedies += [Remedy("If they are the waves of a tracker", wave=name)] * no_wave
        remedies += [Remedy("If they are different people with the same id", judge=[name, *map(sheet.title, judges)])]
        remedies += [Remedy("If they are different objects", object=[*own, name])]
        if k in things:
            remedies = [
                remedies[-1],
                *(Remedy(f"If '{one}' alone names the objects", object=one, replicate="none") for one in (*own, name)),
            ]
        raise InputError(
            f"A judge has several rows{' for one object' * bool(objects)}, which differ in '{name}'.", *remedies
        )
