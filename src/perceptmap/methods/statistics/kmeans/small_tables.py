"""Weighted k-means of many small tables at once, so that a null or a bootstrap costs about as much as one fit.

Where `seen` is 0 a row holds 0, and the cell does not count. In the kernels a table is columns by rows.
"""

import numpy as np

from perceptmap.compute import Floats, Ints, checkpoint, loop


def kmeans(tables: Floats, weights: Floats, seen: Floats | None, starts: Floats, steps: int) -> tuple[Floats, Floats]:
    """The centres from each start, (tables, starts, count, columns), and the weighted squares that they explain.

    Tables are (tables or 1, rows, columns) and weights (tables or 1, rows). `starts` are centres or, with one axis
    less, uniform random numbers from which k-means++ picks them.
    """
    checkpoint()
    columns, given = np.ascontiguousarray(np.swapaxes(tables, 1, 2)), starts.ndim == 4
    known = np.ones(columns.shape[1:]) if seen is None else np.ascontiguousarray(seen.T)
    centres = np.array(starts, order="C") if given else np.empty((*starts.shape, tables.shape[2]))
    draws, explained = np.empty((0, 0, 0)) if given else starts, np.empty(starts.shape[:2])
    fit_all(
        columns, np.array(weights, order="C"), known, draws, steps, centres, explained, np.empty((4, tables.shape[1]))
    )
    return centres, explained


def nearest(rows: Floats, centres: Floats, seen: Floats | None) -> Ints:
    """Each row's nearest centre. Centres are (..., count, columns)."""
    squares = (centres**2).sum(axis=-1, keepdims=True) if seen is None else centres**2 @ seen.T
    return (2 * centres @ rows.mT - squares).argmax(axis=-2)


@loop
def fit_all(
    tables: Floats,
    weights: Floats,
    seen: Floats,
    draws: Floats,
    steps: int,
    centres: Floats,
    explained: Floats,
    work: Floats,
) -> None:
    for t in range(len(centres)):
        table, own = tables[t % len(tables)], weights[t % len(weights)]
        for start in range(centres.shape[1]):
            if len(draws):
                _spread(table, draws[t, start], centres[t, start], work[0], work[1])
            explained[t, start] = _lloyd(table, own, seen, centres[t, start], steps, work)


@loop
def _spread(table: Floats, draws: Floats, centres: Floats, least: Floats, gaps: Floats) -> None:
    """k-means++: a row is picked in proportion to its squared distance from the centres so far."""
    n = len(least)
    for k in range(len(draws)):
        chosen = int(draws[k] * n)
        if k:
            left = 0.0
            for i in range(n):
                gaps[i] = 0.0
            for c in range(len(table)):
                centre = centres[k - 1, c]
                for i in range(n):
                    gaps[i] += (table[c, i] - centre) ** 2
            for i in range(n):
                least[i] = gaps[i] if k == 1 or gaps[i] < least[i] else least[i]
                left += least[i]
            chosen, left = 0, left * draws[k] - least[0]
            while left > 0 and chosen < n - 1:
                chosen += 1
                left -= least[chosen]
        for c in range(len(table)):
            centres[k, c] = table[c, chosen]


@loop
def _lloyd(table: Floats, weights: Floats, seen: Floats, centres: Floats, steps: int, work: Floats) -> float:
    gains, best, labels, members, n = work[0], work[1], work[2], work[3], len(weights)
    for step in range(steps + 1):
        for k in range(len(centres)):
            for i in range(n):
                gains[i] = 0.0
            for c in range(len(table)):
                centre = centres[k, c]
                for i in range(n):
                    gains[i] += centre * (2 * table[c, i] - centre * seen[c, i])
            for i in range(n):
                better = (k == 0) | (gains[i] > best[i])
                best[i], labels[i] = gains[i] if better else best[i], 1.0 * k if better else labels[i]
        if step == steps:
            break
        moved = False
        for k in range(len(centres)):
            for i in range(n):
                members[i] = weights[i] * (labels[i] == k)
            for c in range(len(table)):
                total, size = 0.0, 1e-300
                for i in range(n):
                    total += members[i] * table[c, i]
                    size += members[i] * seen[c, i]
                moved |= total / size != centres[k, c]
                centres[k, c] = total / size
        if not moved:
            break
    explained = 0.0
    for i in range(n):
        explained += weights[i] * best[i]
    return explained
