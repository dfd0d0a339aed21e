"""Connectivity, Dunn's index and the silhouette, as Brock and others (2008) define them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints

NEIGHBOURS = 10


class Indices(NamedTuple):
    """Internal validation of one partition."""

    connectivity: float  # lower is better
    dunn: float
    silhouette: float


def internal_indices(
    blocks: Iterable[Floats], partitions: Sequence[Ints], weights: Floats | None = None
) -> list[Indices]:
    """The indices of each partition (labels from 0, none unused, two clusters or more).

    `blocks` are consecutive rows of the square distance matrix, which therefore need not be held whole. Positive
    `weights`, with mean 1, count in the silhouette.
    """
    totals = np.tile([0.0, np.inf, 0.0, 0.0], (len(partitions), 1))
    first = 0
    for block in blocks:
        rows = np.arange(first, first + len(block))
        nearest = _nearest(block, rows)
        for total, labels in zip(totals, partitions):
            strangers = labels[nearest] != labels[rows, None]
            gap, diameter, widths = _separation(block, rows, labels, weights)
            total[0] += (strangers / np.arange(1, nearest.shape[1] + 1)).sum()
            total[1:] = min(total[1], gap), max(total[2], diameter), total[3] + widths.sum()
        first += len(block)
    return [
        Indices(float(links), float(gap / diameter) if diameter else np.inf, float(widths / first))
        for links, gap, diameter, widths in totals
    ]


def _nearest(block: Floats, rows: Ints) -> Ints:
    """Each row's nearest others, nearest first; of equally near ones, the earlier."""
    count = min(NEIGHBOURS, block.shape[1] - 1)
    near = block <= np.partition(block, count, axis=1)[:, count, None]
    near[np.arange(len(rows)), rows] = False
    row, column = np.nonzero(near)
    ranked = column[np.lexsort((block[row, column], row))]
    return ranked[np.searchsorted(row, np.arange(len(rows)))[:, None] + np.arange(count)]


def _separation(block: Floats, objects: Ints, labels: Ints, weights: Floats | None) -> tuple[float, float, Floats]:
    """The least distance between clusters, the greatest within one, and each row's weighted silhouette width."""
    sizes, order, own, rows = np.bincount(labels), labels.argsort(kind="stable"), labels[objects], np.arange(len(block))
    grouped, starts = block.take(order, axis=1), sizes.cumsum() - sizes
    least, most = (fold.reduceat(grouped, starts, axis=1) for fold in (np.minimum, np.maximum))
    sums = np.add.reduceat(grouped if weights is None else grouped * weights[order], starts, axis=1)
    totals, weight = np.bincount(labels, weights), 1 if weights is None else weights[objects]
    within = sums[rows, own] / np.maximum(totals[own] - weight, 1e-12)
    sums[rows, own] = least[rows, own] = np.inf
    between = (sums / totals).min(axis=1)
    larger = np.maximum(within, between)
    widths = np.divide(between - within, larger, out=np.zeros(len(own)), where=(sizes[own] > 1) & (larger > 0))
    return float(least.min()), float(most[rows, own].max()), weight * widths
