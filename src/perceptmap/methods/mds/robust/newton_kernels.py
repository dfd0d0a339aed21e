"""Newton corrections of each coordinate, and the five robust ways to combine them."""

import math

from perceptmap.compute import Floats, loop

MEDIAN, TRIM30, TRIM40, HUBER, TUKEY = range(5)


@loop
def corrections(square: Floats, x: Floats, out: Floats) -> None:
    """`out[i, axis, j]` is the move that would put i at its given distance from j; infinity where there is none."""
    n, q = x.shape
    for i in range(n):
        for j in range(n):
            d = 0.0
            for axis in range(q):
                d += (x[i, axis] - x[j, axis]) ** 2
            d = math.sqrt(d)
            for axis in range(q):
                gap = x[i, axis] - x[j, axis]
                usable = abs(gap) > 1e-8 * d and not math.isnan(square[i, j])
                out[i, axis, j] = (square[i, j] - d) * d / gap if usable else math.inf


@loop
def combine(rising: Floats, estimator: int, out: Floats) -> None:
    """The location of each sorted row of corrections."""
    for i in range(rising.shape[0]):
        for axis in range(rising.shape[1]):
            count = rising.shape[2]
            while count > 0 and rising[i, axis, count - 1] == math.inf:
                count -= 1
            out[i, axis] = location(rising[i, axis, :count], estimator) if count else 0.0


@loop
def location(rising: Floats, estimator: int) -> float:
    """The median, trimmed mean or M-estimate of sorted values."""
    count = len(rising)
    if TRIM30 <= estimator <= TRIM40:
        cut, total = count * (3 if estimator == TRIM30 else 4) // 10, 0.0
        for k in range(cut, count - cut):
            total += rising[k]
        return total / (count - 2 * cut)
    centre = (rising[(count - 1) // 2] + rising[count // 2]) / 2
    if estimator == MEDIAN:
        return centre
    reach = 1.4826 * _median_deviation(rising, centre) * (1.345 if estimator == HUBER else 4.685)
    for _ in range(10 if reach > 0 else 0):
        total = weights = 0.0
        for k in range(count):
            u = abs(rising[k] - centre) / reach
            weight = 1 / max(u, 1.0) if estimator == HUBER else max(1 - u * u, 0.0) ** 2
            total, weights = total + weight * rising[k], weights + weight
        centre = total / weights
    return centre


@loop
def _median_deviation(rising: Floats, centre: float) -> float:
    """Deviations fall from both ends inwards, so dropping the larger end each time visits them in order."""
    low, high, last, before = 0, len(rising) - 1, 0.0, 0.0
    for _ in range(len(rising) // 2 + 1):
        below, above = centre - rising[low], rising[high] - centre
        before, last = last, max(below, above)
        low, high = (low + 1, high) if below > above else (low, high - 1)
    return last if len(rising) % 2 else (last + before) / 2
