"""Q-type factor clustering: objects grouped by the factor of their correlations on which they load most."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats, Ints, checkpoint
from perceptmap.methods.pca.rotation import simple_structure
from perceptmap.methods.statistics.decomposition import ROUNDING, principal_axes

from .space import Space

_ROTATED = 1000  # Objects on whose loadings the rotation is found.


def q_factor(space: Space, counts: Sequence[int]) -> list[Ints]:
    """A partition for each count of clusters.

    A factor has two poles, and each pole is a type. Of the numbers of factors that can give k types, the one is
    taken whose k strongest poles hold most of the objects' variance.
    """
    values = space.measure.values
    if not space.measure.euclidean or values.shape[1] < 3:
        raise InputError(
            "q-factor correlates profiles: it needs a table of three or more numeric variables, all filled."
        )
    shapes = values - values.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(shapes, axis=1)
    if (flat := lengths <= ROUNDING * np.abs(values).max()).any():
        raise InputError(
            f"Row {quoted(space.measure.labels[flat])}: the profile is flat, so it has no correlation with others. "
            "Leave it out, or use another method."
        )
    shapes /= lengths[:, None]
    loadings, rows = shapes @ principal_axes(space.weighted(shapes), max(counts))[1], space.sample(_ROTATED)

    @cache
    def poles(n_factors: int) -> Floats:
        checkpoint()
        rotated = loadings[:, :n_factors] @ simple_structure(loadings[rows, :n_factors], "varimax", True)
        return np.hstack([rotated, -rotated])

    def types(k: int) -> Ints:
        numbers = range(min((k + 1) // 2, loadings.shape[1]), min(k, loadings.shape[1]) + 1)
        best = max((_strongest(poles(n), space.weights, k) for n in numbers), key=partial(_held, space.weights))
        return best.argmax(axis=1)

    return [types(k) for k in counts]


def _strongest(poles: Floats, weights: Floats, k: int) -> Floats:
    strength = np.bincount(poles.argmax(axis=1), weights * poles.max(axis=1) ** 2, poles.shape[1])
    return poles[:, np.argsort(-strength.round(9), stable=True)[:k]]


def _held(weights: Floats, poles: Floats) -> float:
    return round(float(np.mean(weights * poles.max(axis=1).clip(0) ** 2)), 9)
