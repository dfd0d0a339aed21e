"""Judges' places on a line: the best cut, and how well it parts them."""

import numpy as np

from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics import permutation_p

_DRAWS = 399
_MODEST = 60


def best_cuts(scores: Floats, smallest: int) -> tuple[Floats, Floats, Floats]:
    """For each row: the share of its variance that the best cut explains, and the means below and above it."""
    ordered, n = np.sort(scores, axis=1), scores.shape[1]
    mean, counts = ordered.mean(axis=1, keepdims=True), np.arange(smallest, n - smallest + 1)
    sums = np.cumsum(ordered - mean, axis=1)[:, counts - 1]
    between = sums**2 / (counts * (n - counts))
    rows, best = np.arange(len(scores)), between.argmax(axis=1)
    total, below, mean = sums[rows, best], counts[best], mean[:, 0]
    return between[rows, best] / (ordered.var(axis=1) + 1e-300), mean + total / below, mean - total / (n - below)


def upper_side(scores: Floats, smallest: int) -> Bools:
    """Those above the best cut."""
    _, low, high = best_cuts(scores[None], smallest)
    return scores > (low[0] + high[0]) / 2


def separation(scores: Floats, smallest: int, rng: np.random.Generator) -> float:
    """How much better the best cut parts the judges than it would one normal group, in standard deviations.

    The group is never larger than `_MODEST`, or any departure from the normal would look like a gap in a large panel.
    """
    null = best_cuts(rng.normal(size=(_DRAWS, min(len(scores), _MODEST))), smallest)[0]
    return float((best_cuts(scores[None], smallest)[0][0] - null.mean()) / null.std())


def valley_p(scores: Floats, smallest: int, rng: np.random.Generator) -> float:
    """How often judges spread evenly, which is the nearest that one mode comes to two, leave as deep a valley."""
    if (depth := _depths(scores[None], smallest)[0]) < 1.5:
        return 1.0
    return float(permutation_p(depth, _depths(rng.random((_DRAWS, len(scores))), smallest)))


def _depths(scores: Floats, smallest: int) -> Floats:
    """How many fewer judges stand midway between the groups than about the smaller, in standard errors."""
    _, low, high = (part[:, None] for part in best_cuts(scores, smallest))
    places = (scores - low) / (high - low + 1e-300)
    first, middle, last = ((np.abs(places - centre) < 0.25).sum(axis=1) for centre in (0, 0.5, 1))
    peak = np.minimum(first, last)
    return (peak - middle) / np.sqrt(peak + middle + 1e-9)
