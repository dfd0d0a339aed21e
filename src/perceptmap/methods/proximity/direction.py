"""Whether the cells of a matrix show that they are distances, and not similarities or counts."""

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats

CLEAR = 2.33  # standard errors, which values without any order pass once in a hundred

_AGAINST = -3  # The same the other way, once in a thousand: a metric with a diagonal of zeros is seldom doubted.
_ENOUGH = 60  # objects, to tell
_ROUNDING = 0.02


def are_distances(square: Floats) -> bool:
    """Whether the ranks are clearly those of distances, or a distance function could have given the values.

    Similarities in a narrow range could come from one too. So the ranks must not clearly be those of similarities
    and, without a diagonal of zeros, must at least lean to distances.
    """
    lean = lean_to_distances(square)
    zero_diagonal = (np.abs(np.diagonal(square)) <= 1e-6 * np.fmax.reduce(square, axis=None)).all()
    return lean > CLEAR or (lean > (_AGAINST if zero_diagonal else 0) and _is_metric(_pairs(square)))


def lean_to_distances(square: Floats) -> float:
    """How far the ranks are those of distances (positive) or similarities (negative), in standard errors.

    Two things that are near a third are near each other. So, once each object's mean is taken out, the product of
    the three sides of a triangle is negative on average for distances, and positive for similarities. In noise the
    products are uncorrelated, with mean 0, which gives the standard error.
    """
    given = ~np.isnan(pairs := _pairs(square))
    ranks = np.zeros(len(pairs))
    ranks[given] = pd.Series(pairs[given]).rank().to_numpy() - (given.sum() + 1) / 2
    ranked, known = (scipy.spatial.distance.squareform(side) for side in (ranks, given * 1.0))
    own = ranked.sum(axis=1) / np.maximum(known.sum(axis=1) - 1, 1)
    centred = (ranked - own[:, None] - own) * known
    total, squares = (np.einsum("ij,jk,ki", side, side, side) / 6 for side in (centred, centred**2))
    return float(-total / np.sqrt(squares)) if squares > 1e-9 else 0.0


def _pairs(square: Floats) -> Floats:
    """Among some of the objects: the mean of the two triangles, or the one that is given."""
    some = np.unique(np.linspace(0, len(square) - 1, _ENOUGH).astype(int))
    part = square[np.ix_(some, some)]
    return (np.fmin(part, part.T) + np.fmax(part, part.T))[np.triu_indices(len(part), 1)] / 2


def _is_metric(pairs: Floats) -> bool:
    """Whether the values keep the triangle inequality.

    Bray-Curtis, cosine and correlation distances, which never pass 2, keep it only in their square roots.
    """
    if (pairs < 0).any():
        return False
    square = scipy.spatial.distance.squareform(pairs if (pairs > 2).any() else np.sqrt(pairs), checks=False)
    return not (square[:, :, None] > (1 + _ROUNDING) * (square[:, None] + square)).any()
