"""What each wave asked. A statement that was not asked is no answer, so waves are compared only on what both did."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, Note, listed, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data.labels import match_labels, spelled_like

from .preparation import Prepared

_MOST_NAMED = 12


def attribute_units(waves: Sequence[Prepared]) -> pd.Series:
    """The attributes of all waves, each with its spelling and unit in the first of them that has it."""
    units = pd.Series(index=waves[0].attributes[:0], dtype=float)
    for wave in waves:
        own = pd.Series(wave.answers.units, spelled_like(wave.attributes, units.index), float)
        units = pd.concat([units, own.drop(units.index, errors="ignore")]) if len(units) else own
    return units.rename_axis("attribute")


def ratings_of(wave: Prepared, objects: pd.Index, attributes: pd.Index) -> Floats:
    """A wave's answers, in the file's units, on the objects and attributes of all waves."""
    rows, columns = match_labels(wave.panel.objects, objects), match_labels(wave.attributes, attributes)
    cube = np.full((len(wave.judges), len(objects), len(attributes)), np.nan)
    cube[:, rows[:, None], columns] = (wave.answers.cube * wave.answers.units)[..., : len(columns)]
    return cube


def asked_cells(ratings: Floats) -> Bools:
    """(objects, attributes): what at least five judges answered, or all of an object's judges if it has fewer."""
    known = ~np.isnan(ratings)
    return np.asarray(known.sum(axis=0) >= known.any(axis=2).sum(axis=0).clip(1, FEWEST_PEOPLE)[:, None])


def asked_throughout(asked: Bools) -> Bools:
    """From (waves, objects, attributes): what was asked in every wave that has the object."""
    return np.asarray((asked | ~asked.any(axis=2, keepdims=True)).all(axis=0) & asked.any(axis=0))


def unasked_notes(asked: Bools, waves: pd.Index, objects: pd.Index, attributes: pd.Index) -> list[str]:
    """Which attributes, of all objects or of some, were not in every wave."""
    present = asked.any(axis=2, keepdims=True)
    lacking, said = present & ~asked & asked.any(axis=0), []
    for a in np.flatnonzero(lacking.any(axis=(0, 1))).tolist():
        when, which = (np.flatnonzero(lacking[..., a].any(axis=axis)) for axis in (1, 0))
        whose = f" of {quoted(objects[which])}" if asked[when, :, a].any() else ""
        said.append(f"'{attributes[a]}'{whose} (not in {quoted(waves[when])})")
    if not said:
        return []
    return [
        Note(
            f"Not in every wave, and compared only between the waves in which at least {FEWEST_PEOPLE} judges "
            f"answered them: {listed(said, _MOST_NAMED)}."
        )
    ]
