"""Screening out careless judges, and the test of panel agreement.

Each rule compares a judge with the rest of their own panel, so that a weak signal condemns no one.
"""

from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats, Ints, checkpoint, generator, sampled
from perceptmap.data.kinds import FREE_SORTING, PAIRWISE
from perceptmap.methods.procrustes.stack import centred
from perceptmap.methods.statistics import LEVEL, fitted_p, permutation_p

from .answers import Answers

_SHUFFLES = 199
_FAR = 3  # standard deviations below the median judge's agreement
_RARE = 0.002  # how seldom the rest of the panel would answer so

TOO_FEW = "compared fewer than two objects"
NO_ANSWERS = "gave no answers"
FLAT = "gave all objects the same answers"
SINGLETONS = "put each object in a group of its own"
NO_WEIGHT = "has a weight of 0"
STRAIGHT = "gave one score on all attributes for most objects"
REVERSED = "scored the opposite way to the panel, as if the scales were reversed"
RANDOM = "showed neither agreement with the panel nor a pattern of their own"


class Agreement(NamedTuple):
    """How far judges agree."""

    by_judge: Floats  # the correlation of each judge's answers with the others' mean; NaN if theirs do not vary
    p: float  # against judges who label objects at random


def unusable(answers: Answers, by_distances: bool) -> np.ndarray:
    """Why a model cannot use a judge; "" for the others. A model of means can use any answer at all."""
    if not by_distances:
        reasons = np.select([~answers.seen.any(axis=1), answers.weights == 0], [NO_ANSWERS, NO_WEIGHT], "")
        return reasons.astype(object)
    counts, flat = answers.compared.sum(axis=1), ~(answers.distances > 0).any(axis=(1, 2))
    if answers.kind is PAIRWISE or answers.kind is FREE_SORTING:
        pairs = answers.distances[:, *np.triu_indices(answers.cube.shape[1], 1)]
        flat |= (np.fmax.reduce(pairs, axis=1) == np.fmin.reduce(pairs, axis=1)) & (counts > 3)
    apart = flat & (answers.kind is FREE_SORTING) & (answers.distances > 0).any(axis=(1, 2))
    faults = {TOO_FEW: counts < 2, SINGLETONS: apart, FLAT: flat, NO_WEIGHT: answers.weights == 0}
    return np.select([*faults.values()], [*faults], "").astype(object)


def careless(answers: Answers, seed: int) -> np.ndarray:
    """Why a judge is taken to be careless; "" for the others.

    One who only disagrees is kept, since they may be of a minority. Ticks, sheets and sortings are too few or too
    free to tell a careless judge from an honest one.
    """
    if not answers.kind.scored:
        return np.full(len(answers.cube), "", object)
    failing = [_flat(answers), _straight_lining(answers), *_far_below(answers, generator(seed, "screen"))]
    return np.select(failing, [FLAT, STRAIGHT, RANDOM, REVERSED], "").astype(object)


def agreement(answers: Answers, seed: int) -> Agreement:
    """Of each judge, and of the panel. The test uses a sample of a large panel."""
    patterns, rng = _Patterns(answers), generator(seed, "agreement")
    varied = np.flatnonzero(patterns.varies)
    some = varied[sampled(len(varied), max(min(500, 500_000 // patterns.values[0].size), 10), seed)]
    if len(some) < 2:
        return Agreement(patterns.agreements, np.nan)
    draws = int(np.clip(1e6 // (len(some) * patterns.values[0].size), 24, 99))
    null = np.array([(patterns.shuffled(some, rng).sum(axis=0) ** 2).sum() for _ in range(draws)])
    return Agreement(patterns.agreements, fitted_p((patterns.values[some].sum(axis=0) ** 2).sum(), null))


class _Patterns:
    """Each judge's ratings or distances, centred and of unit length."""

    def __init__(self, answers: Answers) -> None:
        self._seen, self._square = answers.seen, not answers.kind.shared_attributes
        given = (
            answers.cube
            if answers.kind.shared_attributes
            else answers.distances + np.diag(np.full(answers.seen.shape[1], np.nan))
        )
        values, known = self._centred(given), ~np.isnan(given)
        lengths = np.linalg.norm(values, axis=(1, 2), keepdims=True)
        self.varies = lengths[:, 0, 0] > 1e-9 * np.abs(np.nan_to_num(given)).max(axis=(1, 2))
        self.values = values / np.where(self.varies[:, None, None], lengths, np.inf)
        others = (self.values.sum(axis=0) - self.values) / (known.sum(axis=0) - known).clip(1)
        others = self._centred(np.where(known, others, np.nan))
        self.others = others / np.linalg.norm(others, axis=(1, 2), keepdims=True).clip(1e-12)
        self.agreements = np.where(self.varies, np.einsum("jia,jia->j", self.values, self.others), np.nan)

    def shuffled(self, judges: Ints, rng: np.random.Generator) -> Floats:
        """The patterns of some judges, each with the objects that they saw in a random order."""
        checkpoint()
        unseen, rows = ~self._seen[judges], np.arange(len(judges))[:, None]
        orders = np.empty(unseen.shape, np.intp)
        orders[rows, np.argsort(unseen, axis=1, kind="stable")] = np.argsort(rng.random(unseen.shape) + unseen, axis=1)
        moved = self.values[judges[:, None], orders]
        return moved.transpose(0, 2, 1)[rows, orders] if self._square else moved

    def _centred(self, given: Floats) -> Floats:
        return np.nan_to_num(centred(given.reshape(len(given), -1, 1) if self._square else given)).reshape(given.shape)


def _flat(answers: Answers) -> Bools:
    """By chance, a judge gives all objects one score on an attribute as often as the rest of the panel does."""
    rated = (~np.isnan(answers.cube)).sum(axis=1) > 1
    same = rated & (np.fmax.reduce(answers.cube, axis=1) == np.fmin.reduce(answers.cube, axis=1))
    return (same == rated).all(axis=1) & _is_rare(same.sum(axis=1), rated.sum(axis=1))


def _straight_lining(answers: Answers) -> Bools:
    rated = (~np.isnan(answers.cube)).sum(axis=2) >= 4
    counts = (rated & (np.fmax.reduce(answers.cube, axis=2) == np.fmin.reduce(answers.cube, axis=2))).sum(axis=1)
    return (counts >= 0.8 * answers.seen.sum(axis=1)) & _is_rare(counts, rated.sum(axis=1))


def _is_rare(counts: Ints, chances: Ints) -> Bools:
    """Whether so many events in so many chances are rare at the rate of the judges who have fewer than chances."""
    ordinary = counts < chances
    if ordinary.sum() < 0.7 * (chances > 0).sum():  # So many point to the objects or the scale, not to the judges.
        return np.zeros(len(counts), bool)
    rate = (counts[ordinary].sum() + 1) / (chances[ordinary].sum() + 2)
    # People differ in this more than coins do, so each event counts as half of one.
    return np.asarray(scipy.special.betainc(counts / 2, (chances - counts) / 2 + 1, rate) <= _RARE) & (counts > 0)


def _far_below(answers: Answers, rng: np.random.Generator) -> tuple[Bools, Bools]:
    """Of the judges far below the panel in agreement, those who answer at random and those who reverse the scales.

    The first agree no better than shuffled with the panel, in either direction, or with the others who dissent, and
    their attributes are unrelated. The second are worse than every shuffle, and too few to be a segment; in a small
    panel one of them would hide every difference.
    """
    patterns, (failing, reversing) = _Patterns(answers), np.zeros((2, len(answers.cube)), bool)
    tested = (
        patterns.varies & (answers.seen.sum(axis=1) >= 4) & ((~np.isnan(answers.cube)).any(axis=1).sum(axis=1) >= 3)
    )
    if tested.sum() < 5:
        return failing, reversing
    fisher = np.arctanh(patterns.agreements.clip(-0.999, 0.999))
    middle, upper = np.quantile(fisher[tested], [0.5, 0.8413])  # The upper half is free of careless judges.
    spread = max(upper - middle, 1 / np.sqrt(np.median((patterns.values[tested] != 0).sum(axis=(1, 2)))))
    dissent = patterns.values[tested & (fisher < middle - (_FAR - 1) * spread)].sum(axis=0)
    for j in np.flatnonzero(tested & (fisher < middle - _FAR * spread)):
        shuffled, fellows = patterns.shuffled(np.full(_SHUFFLES, j), rng), dissent - patterns.values[j]
        null, alike = np.tensordot(shuffled, patterns.others[j]), np.tensordot(shuffled, fellows)
        apart = permutation_p(np.vdot(patterns.values[j], fellows), alike) > LEVEL
        if apart and permutation_p(abs(patterns.agreements[j]), np.abs(null)) > LEVEL:
            failing[j] = _structure_p(np.nan_to_num(centred(answers.cube[j][answers.seen[j]])), rng) > LEVEL
        reversing[j] = patterns.agreements[j] < null.min()
    opposed = tested & (patterns.agreements < -patterns.agreements[tested].clip(0).mean() / 2)
    return failing, reversing & opposed & (opposed.sum() < min(FEWEST_PEOPLE, tested.sum() / 3))


def _structure_p(columns: Floats, rng: np.random.Generator) -> float:
    """How often a judge's attributes, each shuffled over the objects, go together as much as they do."""
    columns = columns[:, columns.any(axis=0)]
    tables = np.concatenate([columns[None], rng.permuted(np.tile(columns, (_SHUFFLES, 1, 1)), axis=1)])
    structure = ((tables.transpose(0, 2, 1) @ tables) ** 2).sum(axis=(1, 2))
    return float(permutation_p(structure[0], structure[1:]))
