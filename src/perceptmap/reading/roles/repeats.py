"""Why a judge has several rows for one object: replicates, waves, or other people with the same id."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import InputError, Remedy
from ...compute import Ints
from .. import vocabulary as usual
from ..cells import Sheet
from ..options import Options, is_none
from .labels import varies
from .waves import Waves, finest, timed_columns, waves_in, waves_of_other_people, without_small_waves


class Repeats(NamedTuple):
    """The rows that remain, the columns that make up a judge's label, the waves, and the column of replicates."""

    sheet: Sheet
    judges: list[int]
    waves: Waves | None
    replicate: int | None


def find_repeats(
    sheet: Sheet, judges: list[int], objects: list[int], options: Options, also: int | None = None
) -> Repeats:
    """Find what tells apart the rows that are alike in judge, object and the column `also`. If that is unclear, ask."""
    judge = _combined(sheet, judges) if judges else np.arange(len(sheet))
    waves = _named_waves(sheet, options, judge)
    replicate = (
        None if options.replicate is None or is_none(options.replicate) else sheet.named(options.replicate, "replicate")
    )
    sheet.assign([k for k in (replicate,) if k is not None], "replicate", "named as the replicate")
    unit = _combined(sheet, [k for k in (*objects, replicate, also) if k is not None], judge)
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
        others = [k for k in free(".*") if k not in sheet.find(usual.REPLICATE)]
        # Bare years may as well be of the objects, as vintages are.
        timed = [k for k in timed_columns(sheet, others) if not sheet.body.texts.plain[sheet.body.codes[0, k]]]
        timed = list(dict.fromkeys([*free(usual.PERIOD), *timed]))
        parting = [k for k in free(usual.WAVE) if sheet.levels(k) <= len(sheet) / 2 and _parted(sheet, k, unit) >= 0.3]
        if parting := parting[:1] or [k for k in timed if _parted(sheet, k, unit) >= 0.98]:
            waves = waves_in(sheet, finest(sheet, parting), judge)
        else:
            grouped = {usual.key(name) for name in options.plus("groups")}
            others = [k for k in others if usual.key(sheet.names[k]) not in grouped or k in free(usual.WAVE)]
            waves = waves_of_other_people(sheet, others, judge, _combined(sheet, objects) if objects else None)
        sheet.assign(waves.columns if waves else [], "wave", "tells when people answered")
    if waves:
        unit = _numbered(unit * len(waves.of_row.categories) + waves.of_row.codes)
    if judges and options.judge is None and (population := take(free(usual.POPULATION), 0.98)) is not None:
        judges = [population, *judges]
        sheet.found.change(
            f"The ids start again in each '{sheet.title(population)}', so those are different people.",
            Remedy("If they are the same people", replicate=sheet.title(population)),
        )
    if options.replicate is None and (replicate := take(free(usual.REPLICATE), 0.5)) is not None:
        sheet.assign([replicate], "replicate", "tells apart a judge's rows for one object")
    if not (is_none(options.replicate) or is_none(options.wave)):
        _check_no_other(sheet, free(".*"), unit, judges, objects, waves is None, replicate is None)
    if waves is None and options.wave is None:  # One wave to a file: the column names it.
        whole = [k for k in free(usual.WAVE, usual.PERIOD) if sheet.levels(k) == 1 and sheet.body.codes[:, k].all()]
        sheet.assign(whole[:1], "wave", "names the file's one wave")
        waves = waves_in(sheet, whole[:1], judge) if whole else None
    elif waves is not None:
        sheet, waves = without_small_waves(sheet, waves, _combined(sheet, judges) if judges else judge)
    return Repeats(sheet, judges, waves, replicate)


def _named_waves(sheet: Sheet, options: Options, judge: Ints) -> Waves | None:
    """Those in the column, or the several columns, that the user named."""
    if options.wave is None or is_none(options.wave):
        return None
    sheet.assign(columns := sheet.all_named(options.wave, "wave"), "wave", "named as the wave")
    return waves_in(sheet, columns, judge) if sheet.body.codes[:, columns].any() else None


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
        name, own, paired = sheet.title(k), [*map(sheet.title, objects)], sheet.found.layout == "pairs"
        remedies = [Remedy("If those are replicates, to be averaged", replicate=name)] * no_replicate
        remedies += [Remedy("If they are the waves of a tracker", wave=name)] * no_wave
        remedies += [Remedy("If they are different people with the same id", judge=[name, *map(sheet.title, judges)])]
        remedies += [Remedy("If they are different objects", object=[*own, name])] * (not paired)
        if k in things and not paired:
            remedies = [
                remedies[-1],
                *(Remedy(f"If '{one}' alone names the objects", object=one, replicate="none") for one in (*own, name)),
            ]
        raise InputError(
            f"A judge has several rows{' for one object' * bool(objects)}, which differ in '{name}'.", *remedies
        )
