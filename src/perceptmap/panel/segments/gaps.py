"""Judges' places on a line: two groups, or a continuum?"""

import numpy as np
import scipy

from ...compute import Bools, Floats
from ...inference import permutation_p

_DRAWS = 399
_MODEST = 60
# The log likelihood ratios that a normal and an even spread need. At 0, many weak but real segments would pass for one.
_NORMAL, _EVEN = 0.5, 1.25
_WITHIN = 0.02  # Groups may still differ inside by this share of the true variance along the line.
_UNDERSTATED = 1.6  # Along a pattern, real panels have 1.1 to 1.9 times the variance of their noise elsewhere.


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


def is_gradual(scores: Floats, reach: Floats, errors: Floats) -> bool:
    """Whether a continuum, normal or even, makes the scores clearly more likely than two groups do.

    A judge's score is their true place times their `reach`, plus noise of the standard deviation in `errors`. Each
    likelihood is a mean over a grid of centres, spreads and sizes of the groups.
    """
    scores, noise = (scores - scores.mean()) / scores.std(), errors**2 / scores.var()
    noise = _UNDERSTATED * (noise + noise.mean()) / 2 + 1e-4
    spread = reach * np.sqrt(max(1 - noise.mean(), 0.05) / (reach**2).mean())
    spread, x = (
        spread * np.array([0.88, 1, 1.12])[:, None, None, None],
        scores - np.array([-0.15, 0, 0.15])[:, None, None],
    )
    share, half = np.array([0.15, 0.25, 0.35, 0.43, 0.5, 0.57, 0.65, 0.75, 0.85])[:, None], 3**0.5 * spread
    gap, within = spread * np.sqrt((1 - _WITHIN) / (share * (1 - share))), noise + _WITHIN * spread**2

    def likelihood(density: Floats) -> float:
        """With a few strays, so that no one judge decides."""
        logs = np.log(0.98 * density + 0.02 * _normal(scores, 4.0)).sum(axis=-1)
        return float(scipy.special.logsumexp(logs) - np.log(logs.size))

    groups = share * _normal(x - gap * (1 - share), within) + (1 - share) * _normal(x + gap * share, within)
    even = (scipy.special.ndtr((x + half) / noise**0.5) - scipy.special.ndtr((x - half) / noise**0.5)) / (2 * half)
    return max(likelihood(_normal(x, noise + spread**2)) - _NORMAL, likelihood(even) - _EVEN) > likelihood(groups)


def _normal(x: Floats, variance: Floats | float) -> Floats:
    return np.exp(-(x**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
