"""Distances to the centroids or spatial medians of groups, from the objects' scalar products."""

import itertools

import numpy as np
import scipy

from perceptmap.base.choices import Centre
from perceptmap.compute import Floats, Ints, checkpoint

_SPLIT_UP_TO = 1500  # objects


def to_centres(products: Floats, groups: Ints, centre: Centre) -> Floats:
    """Each object's distance from its group's centre. Overwrites `products`.

    Dissimilarities that are not Euclidean have real and imaginary axes. Each kind has its own median, and the squared
    distance on the imaginary ones is subtracted. A large matrix is not split so, which would take cubic time.
    """
    members = [np.flatnonzero(groups == g) for g in range(groups.max() + 1)]
    squares, steps = np.zeros(len(groups)), 2000 if centre == "median" else 0
    if not steps or len(groups) > _SPLIT_UP_TO:
        for rows in members:
            squares[rows] = _squares_to_median(products[np.ix_(rows, rows)], min(steps, 50), 1e-2)
    else:
        values, vectors = scipy.linalg.eigh(products.T, overwrite_a=True, check_finite=False)
        for sign, rows in itertools.product((1, -1), members):
            axes = sign * values > 1e-12 * values[-1]
            points = vectors[np.ix_(rows, axes)] * np.sqrt(sign * values[axes])
            squares[rows] += sign * _squares_to_median(points @ points.T, steps, 1e-14)
    return np.sqrt(squares.clip(0))


def _squares_to_median(products: Floats, steps: int, floor: float) -> Floats:
    """Weiszfeld's steps from the centroid, on scalar products. A square counts as at least `floor` of their mean."""
    weights, before = np.full(len(products), 1 / len(products)), np.inf
    for _ in range(steps + 1):
        checkpoint()
        image = products @ weights
        squares = np.diagonal(products) - 2 * image + weights @ image
        if not (mean := np.abs(squares).mean()) > 0 or np.abs(squares - before).max() < 1e-9 * mean:
            break
        weights, before = np.maximum(squares, floor * mean) ** -0.5, squares
        weights /= weights.sum()
    return squares
