"""Tests of change between the waves of a tracker, as one family."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.base import Note, Remedy
from perceptmap.compute import Bools, Floats
from perceptmap.data.kinds import PAIRWISE
from perceptmap.data.labels import match_labels
from perceptmap.methods.statistics import effective_size

from .answers import Answers
from .common_attributes import asked_cells, attribute_units, ratings_of, unasked_notes
from .contrasts import Contrasts, Side, contrast, tabulated
from .models import MODELS
from .preparation import Prepared

_OTHER_SCALE = 1.3  # Spreads of answers that differ by this factor are of another scale, as 1 to 7 is from 1 to 5.


class WaveTests(NamedTuple):
    """The comparisons, each wave's base, and whether they are on attributes or else on distances.

    Waves that have no attribute in common have no comparisons.
    """

    contrasts: Contrasts | None
    bases: pd.DataFrame
    notes: tuple[str, ...]
    on_attributes: bool


def compare_waves(studies: Mapping[str, Prepared], reference: Prepared, objects: pd.Index) -> WaveTests:
    """Waves are oldest first. Attributes keep their spelling and unit in the `reference`."""
    names, waves = pd.Index([*studies], name="wave"), [*studies.values()]
    units = attribute_units([reference, *waves])
    ratings = [ratings_of(wave, objects, units.index) for wave in waves]
    asked = np.array([asked_cells(cube) for cube in ratings])
    everyone = pd.Index([person for wave in waves for person in _people(wave)]).unique()
    people = [everyone.get_indexer(_people(wave)) for wave in waves]
    shared, why = all(wave.answers.kind.shared_attributes for wave in waves), _unlike(waves, ratings, asked)
    notes = unasked_notes(asked, names, objects, units.index) if shared else []
    if why:
        notes.append(Note(f"The waves {why}, so they were compared on the distances between objects alone."))

    def side(k: int, common: Bools) -> Side:
        own, scales, model = waves[k].answers, units.to_numpy(), "mfa"
        if shared:
            answers = Answers(own.kind, np.where(common, ratings[k] / scales, np.nan), own.weights, scales)
        if why:
            distances = answers.distances if shared else _distances(waves[k], objects)
            answers = Answers(PAIRWISE, distances, own.weights)
        else:
            model = "ca" if reference.settings["model"] == "ca" and common.any(axis=0).sum() > 2 else "pca"
        return Side(names[k], MODELS[model](answers, own.weights / own.weights.mean(), reference.options), people[k])

    if shared:
        pairs = _pairs(asked.reshape(len(waves), -1))
    else:
        pairs = _pairs(np.array([match_labels(objects, wave.panel.objects) >= 0 for wave in waves]))
    found = [contrast(side(a, asked[a] & asked[b]), side(b, asked[a] & asked[b])) for a, b in pairs]
    paired = [0] + [np.isin(new, old).sum() for old, new in itertools.pairwise(people)]
    bases = pd.DataFrame({"judges": [*map(len, people)], "paired": paired}, names)
    if any(wave.panel.weights is not None for wave in waves):
        bases["effective"] = [float(effective_size(wave.answers.weights, wave.answers.weights > 0)) for wave in waves]
    if not found:
        remedy = Remedy("If only their wording changed", rename=...)
        note = Note("The waves have no attribute in common, so no move was tested.", remedy, severity="warning")
        return WaveTests(None, bases, (note,), False)
    return WaveTests(tabulated(found, objects, units.index[:0] if why else units.index), bases, tuple(notes), not why)


def _pairs(present: Bools) -> list[tuple[int, int]]:
    """Of the waves, in rows, that hold each object or answer: each with the next, and the first with the last."""
    runs = [np.flatnonzero(column).tolist() for column in np.unique(present.T, axis=0)]
    pairs = {pair for run in runs if len(run) > 1 for pair in (*itertools.pairwise(run), (run[0], run[-1]))}
    return sorted(pairs, key=lambda pair: (pair[1] - pair[0], pair))


def _people(wave: Prepared) -> pd.Index:
    """Pairing two people who only share a code costs a few degrees of freedom, and leaves the test valid."""
    return wave.panel.respondents[wave.panel.judges.get_indexer(wave.judges)]


def _unlike(waves: Sequence[Prepared], ratings: Sequence[Floats], asked: Bools) -> str:
    """Why the waves cannot be compared attribute by attribute, if they cannot."""
    if not all(wave.answers.kind.shared_attributes for wave in waves) or len({wave.answers.kind for wave in waves}) > 1:
        return "do not have the same attributes"
    if waves[0].answers.kind.binary:
        return ""
    for a, b in _pairs(asked.reshape(len(waves), -1)):
        # A stray answer can stretch the range, and a real change the standard deviation.
        old, new = (ratings[k][:, asked[a] & asked[b]] for k in (a, b))
        spans = np.array([(np.nanmax(x) - np.nanmin(x), np.nanstd(x)) for x in (old, new)])
        if (spans.max(axis=0) > _OTHER_SCALE * spans.min(axis=0)).all():
            return "were not answered on the same scale"
    return ""


def _distances(wave: Prepared, objects: pd.Index) -> Floats:
    rows = match_labels(wave.panel.objects, objects)
    cube = np.full((len(wave.judges), len(objects), len(objects)), np.nan)
    cube[:, rows[:, None], rows] = wave.answers.distances
    return cube
