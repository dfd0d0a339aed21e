"""Which judges to set aside, and whether the panel agrees on anything."""

from typing import NamedTuple

import numpy as np

from ..alignment.stack import centred
from ..compute import Bools, Floats, Ints, child_seeds, chunks, run
from ..inference import count_p_value, permutation_p
from .answers import Answers
from .screen_kernels import lacks_structure, shuffled_agreement
from .ticks import tick_agreement

N_PERMUTATIONS = 1000
_LEVEL = 0.05
_FEWEST_OBJECTS = 6  # With fewer, honest judges fail the tests.
_MOST_FAILING = 0.3

TOO_FEW = "compared fewer than two objects"
FLAT = "gave all objects the same answers"
NO_WEIGHT = "has a weight of 0"
STRAIGHT = "gave one score on all attributes for most objects"
RANDOM = "showed neither agreement with the panel nor a pattern of their own"


class Screening(NamedTuple):
    """The outcome of the screen."""

    reasons: np.ndarray  # by judge; "" for one who is kept
    agreement_p: float  # against judges who label objects at random
    notes: tuple[str, ...]


def unusable(answers: Answers) -> np.ndarray:
    """Why no map can use a judge; "" for the others."""
    counts, flat = answers.seen.sum(axis=1), ~(answers.distances > 0).any(axis=(1, 2))
    if answers.kind in ("dissimilarities", "sorting"):
        pairs = answers.distances[:, *np.triu_indices(answers.seen.shape[1], 1)]
        flat |= (np.fmax.reduce(pairs, axis=1) == np.fmin.reduce(pairs, axis=1)) & (counts > 3)
    return np.select([counts < 2, flat, answers.weights == 0], [TOO_FEW, FLAT, NO_WEIGHT], "").astype(object)


def screen_judges(answers: Answers, exclude: bool, seed: int) -> Screening:
    """Test usable judges. A judge who only disagrees is kept, since they may belong to a minority segment."""
    reasons = np.full(len(answers.seen), "", object)
    if answers.kind == "checks":  # A few ticks cannot tell a careless judge from an honest one.
        return Screening(reasons, tick_agreement(answers.cube, N_PERMUTATIONS, seed), ())
    judge_p, panel_p = _agreement(answers, seed)
    if not exclude:
        return Screening(reasons, panel_p, ())
    notes = []
    for reason, failing in ((STRAIGHT, _straight_lining(answers)), (RANDOM, _random(answers, judge_p, seed))):
        if failing.mean() <= _MOST_FAILING:
            reasons[failing & (reasons == "")] = reason
        else:
            notes.append(
                f"{failing.sum():,} of {len(failing):,} judges failed a check ({reason}). So many point to weak "
                "differences between the objects rather than to careless judges, so all were kept."
            )
    return Screening(reasons, panel_p, tuple(notes))


def _straight_lining(answers: Answers) -> Bools:
    if answers.kind not in ("ratings", "free-choice"):
        return np.zeros(len(answers.cube), bool)
    one_score = np.fmax.reduce(answers.cube, axis=2) == np.fmin.reduce(answers.cube, axis=2)
    one_score &= (~np.isnan(answers.cube)).sum(axis=2) >= 4
    return one_score.sum(axis=1) >= 0.8 * answers.seen.sum(axis=1)


def _random(answers: Answers, agreement_p: Floats, seed: int) -> Bools:
    failing = (agreement_p > _LEVEL) & (answers.seen.sum(axis=1) >= _FEWEST_OBJECTS) & answers.has_attributes
    failing &= (~np.isnan(answers.cube)).any(axis=1).sum(axis=1) >= 3
    states = child_seeds(seed, "structure", len(failing))

    def test(judges: Ints) -> None:
        for j, block in zip(judges, np.nan_to_num(centred(answers.cube[judges]))):
            columns = np.ascontiguousarray(block[answers.seen[j]][:, block.any(axis=0)].T)
            failing[j] = lacks_structure(columns, N_PERMUTATIONS, _LEVEL, states[j : j + 1])

    suspects = np.flatnonzero(failing)
    run(test, [suspects[part] for part in chunks(len(suspects), 8)], "Screening judges")
    return failing


def _agreement(answers: Answers, seed: int) -> tuple[Floats, float]:
    """P-values of each judge's correlation with the others, and of the panel's mean correlation."""
    n, p = answers.seen.shape
    pairs = np.where(np.eye(p, dtype=bool), np.nan, answers.distances).reshape(n, -1, 1)
    profiles = np.nan_to_num(centred(pairs)).reshape(n, p, p)
    profiles /= np.maximum(np.linalg.norm(profiles, axis=(1, 2), keepdims=True), 1e-6)
    total, seeds = profiles.sum(axis=0), child_seeds(seed, "agreement", N_PERMUTATIONS)

    def shuffle(part: slice) -> tuple[Ints, Floats]:
        as_good, sums = np.zeros(n, np.int64), np.zeros((part.stop - part.start, p, p))
        shuffled_agreement(profiles, answers.seen, total, seeds[part], as_good, sums)
        return as_good, (sums**2).sum(axis=(1, 2))

    size = int(np.clip(2e7 // profiles.size, 5, 100))
    counts, strengths = zip(*run(shuffle, chunks(N_PERMUTATIONS, size), "Screening judges"))
    panel_p = permutation_p((total**2).sum() / 2, np.concatenate(strengths))
    return count_p_value(np.sum(counts, axis=0), N_PERMUTATIONS), float(panel_p)
