"""Partitions that make the sum of squares about the centroids small."""

import math

from perceptmap.compute import Floats, Ints, Seeds, loop
from perceptmap.compute.seeds import random_uniform

_DRIFT, _REACH, _SWEEPS = range(3)


@loop
def _square(a: Floats, b: Floats) -> float:
    total = 0.0
    for v in range(len(a)):
        total += (a[v] - b[v]) ** 2
    return total


@loop
def centroids(x: Floats, weights: Floats, labels: Ints, centres: Floats, sizes: Floats) -> None:
    """Fill in each cluster's total weight and centroid. An empty cluster keeps its centre."""
    for c in range(len(sizes)):
        sizes[c] = 0.0
    for i in range(len(x)):
        centre, row, weight = centres[labels[i]], x[i], weights[i]
        kept = 1.0 if sizes[labels[i]] > 0.0 else 0.0
        sizes[labels[i]] += weight
        for v in range(len(row)):
            centre[v] = kept * centre[v] + weight * row[v]
    for c in range(len(sizes)):
        for v in range(x.shape[1]):
            centres[c, v] /= sizes[c] if sizes[c] > 0.0 else 1.0


@loop
def allocate(x: Floats, centres: Floats, labels: Ints, tolerance: float) -> int:
    """Give each row to its nearest centre (Lloyd's step), and count those that moved."""
    moved = 0
    for i in range(len(x)):
        least, nearest = math.inf, labels[i]
        for c in range(len(centres)):
            square = _square(x[i], centres[c])
            if square < least - tolerance:
                least, nearest = square, c
        moved += nearest != labels[i]
        labels[i] = nearest
    return moved


@loop
def transfer(
    x: Floats,
    weights: Floats,
    labels: Ints,
    centres: Floats,
    sizes: Floats,
    tolerance: float,
    due: Floats,
    before: Floats,
    state: Floats,
    count: int,
) -> bool:
    """Move single rows while that lowers the sum of squares (Hartigan 1975), keeping centroids and sizes current.

    A row is passed over until the centroids have drifted as far as it was from moving, which is `due`. That only
    saves work: the search ends with a sweep that looks at every row and moves none. `state` holds the drift, how far
    the next sweep reaches, and the sweeps still allowed. Returns whether to go on after `count` sweeps.
    """
    for _ in range(count):
        for c in range(len(centres)):
            for v in range(x.shape[1]):
                before[c, v] = centres[c, v]
        moved = _sweep(x, weights, labels, centres, sizes, due, state[_DRIFT], state[_REACH], tolerance)
        state[_SWEEPS] -= 1
        if state[_SWEEPS] == 0 or (state[_REACH] == math.inf and not moved):
            return False
        step = 0.0
        for c in range(len(centres)):
            step = max(step, _square(before[c], centres[c]))
        state[_DRIFT] += math.sqrt(step)
        state[_REACH] = state[_DRIFT] if moved else math.inf
    return True


@loop
def _sweep(
    x: Floats,
    weights: Floats,
    labels: Ints,
    centres: Floats,
    sizes: Floats,
    due: Floats,
    drift: float,
    reach: float,
    tolerance: float,
) -> bool:
    moved = False
    for i in range(len(x)):
        if reach < due[i]:
            continue
        row, own, weight = x[i], labels[i], weights[i]
        rest = sizes[own] - weight
        saving = _square(row, centres[own]) * sizes[own] / rest if rest > 1e-8 * weight else 0.0
        least, best = math.inf, own
        for c in range(len(centres)):
            if c != own:
                cost = _square(row, centres[c]) * sizes[c] / (sizes[c] + weight)
                if cost < least - tolerance:
                    least, best = cost, c
        due[i] = drift + abs(math.sqrt(least) - math.sqrt(saving))
        if least < saving - tolerance:
            labels[i], moved = best, True
            sizes[own] = rest
            sizes[best] += weight
            for v in range(len(row)):
                centres[own, v] -= (row[v] - centres[own, v]) * weight / rest
                centres[best, v] += (row[v] - centres[best, v]) * weight / sizes[best]
    return moved


@loop
def spread_centres(x: Floats, weights: Floats, state: Seeds, centres: Floats, gaps: Floats) -> None:
    """Draw rows as centres, each with odds of its squared distance from those before it (k-means++)."""
    total = 0.0
    for i in range(len(x)):
        gaps[i] = weights[i]
        total += weights[i]
    for c in range(len(centres)):
        left, drawn = random_uniform(state) * total - gaps[0], 0
        while left >= 0.0 and drawn < len(x) - 1:
            drawn += 1
            left -= gaps[drawn]
        for v in range(x.shape[1]):
            centres[c, v] = x[drawn, v]
        total = 0.0
        for i in range(len(x)):
            square = weights[i] * _square(x[i], centres[c])
            gaps[i] = square if c == 0 or square < gaps[i] else gaps[i]
            total += gaps[i]


@loop
def squared_residuals(x: Floats, labels: Ints, centres: Floats, squares: Floats) -> None:
    """Fill in each row's squared distance from its centre."""
    for i in range(len(x)):
        squares[i] = _square(x[i], centres[labels[i]])
