"""Which waves are compared, on what, and as one family of tests."""

import itertools
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base import Note, quoted
from ..compute import Bools, Floats
from ..data.labels import match_labels, spelled_like
from ..inference import effective_size
from .answers import Answers
from .contrasts import Contrasts, Side, contrast, tabulated
from .models import MODELS
from .preparation import Prepared

_OTHER_SCALE = 1.3  # Spreads of answers that differ by this factor are of another scale, as 1 to 7 is from 1 to 5.


class WaveTests(NamedTuple):
    """The comparisons, each wave's base, and whether they are on attributes or else on distances."""

    contrasts: Contrasts
    bases: pd.DataFrame
    notes: tuple[str, ...]
    on_attributes: bool


def compare_waves(studies: Mapping[str, Prepared], reference: Prepared, objects: pd.Index) -> WaveTests:
    """Waves are oldest first. Attributes keep their spelling and unit in the `reference`."""
    names, waves = [*studies], [*studies.values()]
    units = _units([reference, *waves])
    ratings = [_ratings(wave, objects, units.index) for wave in waves]
    asked = np.array([~np.isnan(cube).all(axis=(0, 1)) for cube in ratings])
    if why := _unlike(waves, ratings, asked):
        notes = [Note(f"The waves {why}, so they were compared on the distances between objects alone.")]
        units, asked = units[:0], asked[:, :0]
    else:
        some = units.index[np.flatnonzero(asked.any(axis=0) & ~asked.all(axis=0))]
        notes = [Note(f"Compared only between the waves that have them: {quoted(some)}.")] * bool(len(some))
    model = MODELS["mfa" if units.empty else "ca" if reference.settings["model"] == "ca" else "pca"]
    everyone = pd.Index([person for wave in waves for person in _people(wave)]).unique()
    people = [everyone.get_indexer(_people(wave)) for wave in waves]

    @lru_cache
    def side(k: int, common: tuple[bool, ...]) -> Side:
        own, scales = waves[k].answers, units.to_numpy()
        if units.empty:
            answers = Answers("dissimilarities", _distances(waves[k], objects), own.weights)
        else:
            answers = Answers(own.kind, np.where(common, ratings[k] / scales, np.nan), own.weights, scales)
        return Side(names[k], model(answers, own.weights / own.weights.mean(), reference.options), people[k])

    present = np.array([match_labels(objects, wave.panel.objects) >= 0 for wave in waves])
    pairs = [(a, b, tuple(asked[a] & asked[b])) for a, b in _pairs(np.hstack([present, asked]))]
    found = [contrast(side(a, both), side(b, both)) for a, b, both in pairs if any(both) or units.empty]
    paired = [0] + [np.isin(new, old).sum() for old, new in itertools.pairwise(people)]
    bases = pd.DataFrame({"judges": [*map(len, people)], "paired": paired}, pd.Index(names, name="wave"))
    if any(wave.panel.weights is not None for wave in waves):
        bases["effective"] = [float(effective_size(wave.answers.weights, wave.answers.weights > 0)) for wave in waves]
    return WaveTests(tabulated(found, objects, units.index), bases, tuple(notes), not units.empty)


def _pairs(present: Bools) -> list[tuple[int, int]]:
    """Of the waves, in rows, that hold each object or attribute: each with the next, and the first with the last."""
    runs = [np.flatnonzero(column).tolist() for column in present.T]
    pairs = {pair for run in runs if len(run) > 1 for pair in (*itertools.pairwise(run), (run[0], run[-1]))}
    return sorted(pairs, key=lambda pair: (pair[1] - pair[0], pair))


def _people(wave: Prepared) -> pd.Index:
    """Pairing two people who only share a code costs a few degrees of freedom, and leaves the test valid."""
    known = wave.panel.waves
    return (wave.judges if known is None else pd.Index(known.loc[wave.judges, "respondent"])).astype(str)


def _units(waves: Sequence[Prepared]) -> pd.Series:
    """The attributes of all waves, each with its spelling and unit in the first of them that has it."""
    units = pd.Series(index=waves[0].attributes[:0], dtype=float)
    for wave in waves:
        own = pd.Series(wave.answers.units, spelled_like(wave.attributes, units.index), float)
        units = pd.concat([units, own.drop(units.index, errors="ignore")]) if len(units) else own
    return units.rename_axis("attribute")


def _unlike(waves: Sequence[Prepared], ratings: Sequence[Floats], asked: Bools) -> str:
    """Why some wave's attributes cannot be compared with the next one's, if they cannot."""
    for (old, new), (first, second) in zip(itertools.pairwise(ratings), itertools.pairwise(asked)):
        both = first & second
        if 2 * both.sum() < (first | second).sum() or (both.any() and len({w.answers.kind for w in waves}) > 1):
            return "do not have the same attributes"
        if both.any():  # A stray answer can stretch the range, and a real change the standard deviation.
            spans = np.array([(np.nanmax(x) - np.nanmin(x), np.nanstd(x)) for x in (old[..., both], new[..., both])])
            if (spans.max(axis=0) > _OTHER_SCALE * spans.min(axis=0)).all():
                return "were not answered on the same scale"
    return ""


def _ratings(wave: Prepared, objects: pd.Index, attributes: pd.Index) -> Floats:
    """A wave's answers, in the file's units, on the objects and attributes of all waves."""
    rows, columns = match_labels(wave.panel.objects, objects), match_labels(wave.attributes, attributes)
    cube = np.full((len(wave.judges), len(objects), len(attributes)), np.nan)
    cube[:, rows[:, None], columns] = (wave.answers.cube * wave.answers.units)[..., : len(columns)]
    return cube


def _distances(wave: Prepared, objects: pd.Index) -> Floats:
    rows = match_labels(wave.panel.objects, objects)
    cube = np.full((len(wave.judges), len(objects), len(objects)), np.nan)
    cube[:, rows[:, None], rows] = wave.answers.distances
    return cube
