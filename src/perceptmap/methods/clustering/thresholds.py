"""Clusters gathered around central objects. A label of -1 is an object that no centre reaches."""

import numpy as np

from perceptmap.compute import Floats, Ints
from perceptmap.methods.statistics.kmeans.hartigan import MOST_SWEEPS, lloyd, rounding

from .space import Space

MOST_CENTRES = 100
_CANDIDATES = 1000
_SHARES = (0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1)  # Of the pairs that k equal clusters hold.
_REACH = 1 + 1e-9  # An object at the threshold, to rounding error, is within it.


def choose_centres(space: Space, n_clusters: int | None, threshold: float) -> Ints:
    """Centres, each the object with most others within the threshold that no earlier centre has taken."""
    centres, left, most = np.empty(0, np.intp), np.arange(len(space)), n_clusters or MOST_CENTRES
    while len(left) and len(centres) < most:
        rows = left[space.take(left).sample(_CANDIDATES)]
        new = rows[_gather(space.take(rows), threshold, most - len(centres))]
        centres, left = np.r_[centres, new], left[space.measure.between(left, new).min(axis=1) > threshold * _REACH]
    return centres


def choose_threshold(space: Space, method: str, n_clusters: int) -> tuple[Ints, float]:
    """The centres and the threshold, of several tried, that leave the objects nearest to their centres."""
    rows = space.sample(_CANDIDATES)
    candidates, tried = space.take(rows), []
    square = candidates.square
    for threshold in np.quantile(square, np.array(_SHARES) / n_clusters, method="lower"):
        centres = _gather(candidates, threshold, n_clusters)
        distances = square[centres].T
        own = np.take_along_axis(distances, _reached(distances, method, threshold, True)[:, None], axis=1)
        spread = np.mean(candidates.weights * own[:, 0] ** 2) / (np.mean(square[0] ** 2) or 1)
        tried.append((-len(centres), round(float(spread), 9), threshold, centres))
    *_, threshold, centres = min(tried)
    return rows[centres], float(threshold)


def assign(space: Space, method: str, centres: Ints, threshold: float, admit_all: bool) -> Ints:
    """Give each object to the first centre within reach, to the nearest, or to the nearest of moving centres."""
    if method == "parallel-partitioning":
        x = space.points
        return lloyd(x, space.weights, x[centres], np.empty(len(centres)), MOST_SWEEPS, rounding(x))
    return _reached(space.measure.between(slice(None), centres), method, threshold, admit_all)


def _reached(distances: Floats, method: str, threshold: float, admit_all: bool) -> Ints:
    labels = (distances <= distances.min(axis=1, keepdims=True) * _REACH).argmax(axis=1)
    within = distances <= threshold * _REACH
    reached = within.any(axis=1)
    if method == "sequential-threshold":
        labels = np.where(reached, within.argmax(axis=1), labels)
    return np.where(reached | admit_all, labels, -1)


def _gather(space: Space, threshold: float, most: int) -> list[int]:
    near, left, centres = space.square <= threshold * _REACH, np.ones(len(space), bool), list[int]()
    counts = space.weights @ near
    while len(centres) < most and left.any():
        centres.append(int(np.where(left, counts.round(9), -1).argmax()))
        taken = near[centres[-1]] & left
        counts, left = counts - space.weights[taken] @ near[taken], left & ~taken
    return centres
