"""k-means of one table, by Hartigan's transfers from k-means++ starts."""

from functools import partial

import numpy as np

from perceptmap.compute import Floats, Ints, checkpoint, child_seeds, chunks, in_slices, run

from .kernels import allocate, centroids, spread_centres, squared_residuals, transfer

MOST_SWEEPS = 10_000
_LLOYD_STEPS = 2  # Transfers do all that further steps would, and skip the rows that are settled.
_TASK_WORK = 2_000_000  # rows x columns x clusters x starts that are worth a thread


def kmeans(x: Floats, n_clusters: int, n_starts: int, seed: int, weights: Floats | None = None) -> Ints:
    """The partition of the rows with the least sum of squares found: labels from 0, in order of first appearance.

    No transfer of one row improves it. There are fewer clusters only if there are fewer distinct rows. Weights
    are positive.
    """
    x = np.subtract(x, x.mean(axis=0), dtype=float, order="C")
    w = np.ones(len(x)) if weights is None else weights
    tolerance, states = rounding(x), child_seeds(seed, "kmeans", n_starts)

    def search(starts: slice) -> tuple[float, Ints]:
        centres, sizes, squares = np.empty((n_clusters, x.shape[1])), np.empty(n_clusters), np.empty(len(x))
        found = []
        for start in range(starts.start, starts.stop):
            spread_centres(x, w, states[start : start + 1], centres, squares)
            labels = lloyd(x, w, centres, sizes, _LLOYD_STEPS, tolerance)
            hartigan(x, w, labels, centres, sizes, MOST_SWEEPS, tolerance)
            squared_residuals(x, labels, centres, squares)
            found.append((float(w @ squares), labels))
        return _least(found)

    return renumbered(_least(run(search, chunks(n_starts, _TASK_WORK // (x.size * n_clusters))))[1])


def lloyd(x: Floats, weights: Floats, centres: Floats, sizes: Floats, most_steps: int, tolerance: float) -> Ints:
    """Give rows to the nearest centre and move the centres to the centroids, in turn, until no row moves."""
    labels = np.full(len(x), -1)
    for _ in range(most_steps):
        checkpoint()
        if not allocate(x, centres, labels, tolerance):
            break
        centroids(x, weights, labels, centres, sizes)
    return labels


def hartigan(
    x: Floats, weights: Floats, labels: Ints, centres: Floats, sizes: Floats, most_sweeps: int, tolerance: float
) -> None:
    """Transfer single rows, in place, until none lowers the sum of squares."""
    work = np.zeros(len(x)), np.empty(centres.shape), np.array([0, np.inf, most_sweeps])
    in_slices(partial(transfer, x, weights, labels, centres, sizes, tolerance, *work), x.size * len(centres) // 8)


def cluster_means(x: Floats, labels: Ints, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Each cluster's centroid, and its size or total weight."""
    centres, sizes = np.zeros((labels.max() + 1, x.shape[1])), np.empty(labels.max() + 1)
    centroids(np.require(x, float, ["C", "W"]), np.ones(len(x)) if weights is None else weights, labels, centres, sizes)
    return centres, sizes


def residuals(x: Floats, labels: Ints, centres: Floats) -> Floats:
    """Each row's squared distance from its centre."""
    squares = np.empty(len(x))
    squared_residuals(np.require(x, float, ["C", "W"]), labels, centres, squares)
    return squares


def renumbered(labels: Ints) -> Ints:
    """Labels from 0 in order of first appearance, none unused."""
    first = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return first.argsort().argsort()[labels]


def by_size(labels: Ints, weights: Floats) -> Ints:
    """Labels from 0 by falling weight, and of equal ones by first member. -1, for no cluster, stays."""
    ranked, placed = labels.copy(), labels >= 0
    codes = renumbered(labels[placed])
    ranked[placed] = np.argsort(-np.bincount(codes, weights[placed]).round(9), stable=True).argsort()[codes]
    return ranked


def rounding(x: Floats) -> float:
    """The difference below which two squared distances between centred rows count as equal."""
    return 1e-13 * float(np.vdot(x, x)) / len(x)


def _least(found: list[tuple[float, Ints]]) -> tuple[float, Ints]:
    least = min(total for total, _ in found)
    return next(fit for fit in found if fit[0] <= least * (1 + 1e-11))
