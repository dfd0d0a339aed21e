"""Drivers of liking: slopes on ratings and penalty-lift on CATA ticks, with judges as the independent units."""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats
from perceptmap.methods.sensory.scores import about_own_mean, dot, filled, ratio
from perceptmap.methods.statistics import two_sided_p


class Slopes(NamedTuple):
    """The regression of liking on each of several answers."""

    slope: Floats
    correlation: Floats
    parts: Floats  # (answers, judges): each judge's weighted sum of products
    taking: Floats  # how many judges' answers vary

    @property
    def p(self) -> Floats:
        """Of no slope. Judges are the independent units, so this is a t test of their parts."""
        total, squares, count = self.parts.sum(axis=1), dot(self.parts, self.parts), self.taking
        spread = np.maximum(squares - total**2 / count.clip(1), 1e-12 * squares)
        return two_sided_p(ratio(total, np.sqrt(spread * ratio(count, count - 1))), count - 1)


def within_judges(x: Floats, y: Floats, seen: Floats, weights: Floats) -> Slopes:
    """Slopes among each judge's own objects. Arrays are (answers or 1, judges, objects), without NaN."""
    return _slopes(about_own_mean(x, seen), about_own_mean(y, seen), weights)


def pooled(x: Floats, y: Floats, seen: Floats, weights: Floats) -> Slopes:
    """Slopes over all answers. Where x is 0 or 1, the mean liking with it less that without."""
    total = np.einsum("ajk->aj", seen) @ weights
    x, y = ((v - filled(ratio(dot(v, seen) @ weights, total))[:, None, None]) * seen for v in (x, y))
    return _slopes(x, y, weights)


def lift(x: Floats, y: Floats, seen: Floats, weights: Floats, monadic: bool) -> tuple[Slopes, Floats]:
    """The pooled slopes, and a p that is small only if the slope also holds within judges.

    Judges who tick more, and also like everything more, would else make a driver of every attribute.
    """
    overall = pooled(x, y, seen, weights)
    if monadic:
        return overall, overall.p
    own = within_judges(x, y, seen, weights)
    return overall, np.maximum(overall.p, np.where(own.slope * overall.slope > 0, own.p, 1.0))


def _slopes(x: Floats, y: Floats, weights: Floats) -> Slopes:
    parts, own = dot(x, y) * weights, dot(x, x)
    own *= own > 1e-20  # Answers that are all alike leave rounding error.
    total, squares = parts.sum(axis=1), own @ weights
    correlation = ratio(total, np.sqrt(squares * (dot(y, y) @ weights)))
    return Slopes(ratio(total, squares), correlation, parts, 1.0 * (own > 0).sum(axis=1))
