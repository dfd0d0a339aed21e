"""Condensed vectors: one value for each pair, in the order of `scipy.spatial.distance.pdist`."""

import math
from itertools import pairwise

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, read_only

from .matrix_kernels import gather


def count_objects(values: Floats) -> int:
    """How many objects the last axis holds the pairs of."""
    return round((1 + math.sqrt(1 + 8 * values.shape[-1])) / 2)


def position_of(first: int | Ints, second: int | Ints, n: int) -> Ints:
    """Where the pairs (first, second > first) stand."""
    return np.asarray(first * (2 * n - first - 1) // 2 + second - first - 1)


def pair_of(k: int | Ints, n: int) -> tuple[Ints, Ints]:
    """The two objects of the pairs at positions k."""
    i = (n - 0.5 - np.sqrt((n - 0.5) ** 2 - 2.0 * np.asarray(k))).astype(np.intp)
    return i, k - position_of(i, i + 1, n) + i + 1


def between(values: Floats, rows: Ints, columns: Ints) -> Floats:
    """Part of the square matrix."""
    out = np.empty((len(rows), len(columns)), values.dtype)
    gather(read_only(values), count_objects(values), np.ascontiguousarray(rows), np.ascontiguousarray(columns), out)
    return out


def among(values: Floats, objects: Ints) -> Floats:
    """The condensed values of some objects, in the order given."""
    return scipy.spatial.distance.squareform(between(values, objects, objects), checks=False)


def row_blocks(n: int, count: int) -> list[tuple[int, int]]:
    """The first and last rows of `count` blocks that hold about equally many pairs."""
    return list(pairwise((n * (1 - np.sqrt(1 - np.arange(count + 1) / count))).round().astype(int).tolist()))
