"""Gower's coefficient."""

import numpy as np

from perceptmap.compute import Bools, Floats, kernel

_TILE = 256
_TRACE = 1e-200  # The weight of a joint absence: nothing beside any other, but it makes 0 of 0 / 0.


@kernel
def mean_mismatch(a: Floats, b: Floats, weights: Floats, asymmetric: Bools) -> Floats:
    """The weighted mean of min(|x - y|, 1) between rows of a and of b, over the variables that both have.

    Quantities are scaled to a range of 1 and categories are whole numbers, so one formula serves both.
    """
    result = np.empty((len(a), len(b)))
    tile, total, counted = np.empty((len(weights), _TILE)), np.empty(_TILE), np.empty(_TILE)
    for first in range(0, len(b), _TILE):
        size = min(_TILE, len(b) - first)
        for j in range(size):
            for k in range(len(weights)):
                tile[k, j] = b[first + j, k]
        for i in range(len(a)):
            for j in range(size):
                total[j] = counted[j] = 0.0
            for k in range(len(weights)):
                x, weight, column = a[i, k], weights[k], tile[k]
                if_same = _TRACE if asymmetric[k] and x == 0 else weight
                for j in range(size):
                    gap = abs(x - column[j])  # NaN, for a missing cell, fails every comparison below.
                    total[j] += weight * (gap if gap < 1 else 1.0) if gap > 0 else 0.0
                    counted[j] += (weight if gap > 0 else 0.0) + (if_same if gap == 0 else 0.0)
            row = result[i, first : first + size]
            for j in range(size):
                row[j] = total[j] / counted[j]
    return result
