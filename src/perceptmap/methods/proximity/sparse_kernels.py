"""Dissimilarities that are sums over variables, for tables that are mostly zeros, such as sites by species.

A row's dissimilarity to an empty row is found once. Another row changes it only in the variables that this one has.
"""

import numpy as np

from perceptmap.compute import Floats, kernel
from perceptmap.compute.jit import inlined

MANHATTAN, SQUARED, CANBERRA, JENSEN_SHANNON = range(4)
_TILE = 64  # rows of the first table, which are compared at once


@inlined
def _term(kind: int, x: float, y: float) -> float:
    if kind == MANHATTAN:
        return abs(x - y)
    if kind == SQUARED:
        return (x - y) * (x - y)
    if kind == CANBERRA:
        return abs(x - y) / max(abs(x) + abs(y), 1e-300)
    if x == 0 or y == 0:
        return (x + y) * np.log(2.0) / 2
    return (x * np.log(2 * x / (x + y)) + y * np.log(2 * y / (x + y))) / 2


@inlined
def _add(kind: int, xs: Floats, y: float, weight: float, sums: Floats) -> None:
    for i in range(len(sums)):
        sums[i] += weight * (_term(kind, xs[i], y) - _term(kind, xs[i], 0.0))


@kernel
def summed_terms(a: Floats, b: Floats, weights: Floats, kind: int) -> Floats:
    """The weighted sum of one kind of term, between each row of a and each of b."""
    result, tile = np.empty((len(a), len(b))), np.zeros((len(weights), _TILE))
    alone, sums, filled = np.empty(_TILE), np.empty(_TILE), np.empty(len(weights) + 1, np.int64)
    for first in range(0, len(a), _TILE):
        size = min(_TILE, len(a) - first)
        for i in range(size):
            alone[i] = 0.0
            for k in range(len(weights)):
                tile[k, i] = a[first + i, k]
                alone[i] += weights[k] * _term(kind, tile[k, i], 0.0)
        for j in range(len(b)):
            row, count = b[j], 0
            for k in range(len(weights)):
                filled[count] = k
                count += row[k] != 0
            for i in range(_TILE):
                sums[i] = 0.0
            for k in filled[:count]:
                # Each call has a constant kind, so that its loop compiles to vector instructions.
                if kind == MANHATTAN:
                    _add(MANHATTAN, tile[k], row[k], weights[k], sums)
                elif kind == SQUARED:
                    _add(SQUARED, tile[k], row[k], weights[k], sums)
                elif kind == CANBERRA:
                    _add(CANBERRA, tile[k], row[k], weights[k], sums)
                else:
                    _add(JENSEN_SHANNON, tile[k], row[k], weights[k], sums)
            for i in range(size):
                total = alone[i] + sums[i]
                result[first + i, j] = total if total > 1e-14 * alone[i] else 0.0  # Equal rows leave rounding error.
    return result
