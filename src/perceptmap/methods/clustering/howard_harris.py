"""Howard and Harris's divisive k-means, on arrays."""

from collections.abc import Iterator

import numpy as np

from perceptmap.compute import Floats, Ints, checkpoint
from perceptmap.methods.statistics.kmeans.hartigan import MOST_SWEEPS, hartigan, residuals, rounding
from perceptmap.methods.statistics.kmeans.kernels import centroids

_LARGE = 5000  # With more rows, the partitions on the way to the last get only a few sweeps.
_FEW_SWEEPS = 20


def howard_harris(x: Floats, most: int, weights: Floats | None = None) -> Iterator[Ints]:
    """Partitions of centred rows into 1, 2, ... `most` clusters, or until no cluster can be split.

    The cluster with the largest sum of squares is split at its mean on the column that adds most to that sum.
    Then single rows are transferred between all clusters.
    """
    labels, tolerance = np.zeros(len(x), np.int64), rounding(x)
    centres, sizes = np.zeros((most, x.shape[1])), np.zeros(most)
    w = np.ones(len(x)) if weights is None else weights
    yield labels
    for k in range(1, most):
        checkpoint()
        sums = np.bincount(labels, w * residuals(x, labels, centres)).astype(float)
        if sums.max() <= tolerance:
            return
        widest = _largest(sums)[0]
        rows, labels = np.flatnonzero(labels == widest), labels.copy()
        labels[rows[_upper_part(x if k == 1 else x[rows] - centres[widest], w[rows])]] = k
        centroids(x, w, labels, centres[: k + 1], sizes[: k + 1])
        sweeps = _FEW_SWEEPS if len(x) > _LARGE and k + 1 < most else MOST_SWEEPS
        hartigan(x, w, labels, centres[: k + 1], sizes[: k + 1], sweeps, tolerance)
        yield labels


def _upper_part(deviations: Floats, weights: Floats) -> Ints:
    """The rows above the mean of the widest column. Standardized columns tie, and then the best split decides."""
    squares = np.einsum("i,ij,ij->j", weights, deviations, deviations)
    tied = _largest(squares)
    above = (deviations > 1e-9 * np.sqrt(squares.max() / len(deviations)))[:, tied] * weights[:, None]
    counts = above.sum(axis=0)
    gains = ((above.T @ deviations) ** 2).sum(axis=1) / (counts * (weights.sum() - counts))
    return np.flatnonzero(above[:, _largest(gains)[0]])


def _largest(values: Floats) -> Ints:
    return np.flatnonzero(values >= values.max() * (1 - 1e-9))
