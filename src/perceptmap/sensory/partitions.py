"""Weighted k-means of many small tables at once, so that a null or a bootstrap costs about as much as one fit."""

import numpy as np

from ..compute import Floats, Ints
from .scores import dot


def spread_centres(rows: Floats, count: int, n_starts: int, rng: np.random.Generator) -> Floats:
    """k-means++ starts, (tables, starts, count, columns), for rows (tables, 1, rows, columns)."""
    tables, squares, columns = np.arange(len(rows))[:, None], dot(rows, rows), np.swapaxes(rows, -1, -2)
    nearest, centres = np.ones((len(rows), n_starts, rows.shape[2])), []
    for k in range(count):
        reach = nearest.cumsum(axis=2)
        chosen = (reach < rng.random((*reach.shape[:2], 1)) * reach[..., -1:]).sum(axis=2)
        centres.append(centre := rows[tables, 0, chosen])
        gaps = (squares + dot(centre, centre)[..., None] - 2 * centre @ columns[:, 0]).clip(0)
        nearest = np.minimum(nearest, gaps) if k else gaps
    return np.stack(centres, axis=2)


def lloyd(
    rows: Floats, weights: Floats, centres: Floats, most_steps: int, seen: Floats | None = None
) -> tuple[Floats, Floats]:
    """The centres, and the weighted sum of squares that they explain. Leading axes broadcast.

    Rows are (..., rows, columns), weights (..., 1, rows) and centres (..., count, columns). Where `seen` is 0 a row
    holds 0, and the cell does not count.
    """
    for _ in range(most_steps):
        closeness = _closeness(rows, centres, seen)
        members = (closeness == closeness.max(axis=-2, keepdims=True)) * weights
        sizes = members.sum(axis=-1, keepdims=True) if seen is None else members @ seen
        before, centres = centres, members @ rows / np.maximum(sizes, 1e-300)
        if np.array_equal(before, centres):
            break
    return centres, 2 * dot(_closeness(rows, centres, seen).max(axis=-2), weights[..., 0, :])


def nearest(rows: Floats, centres: Floats, seen: Floats | None) -> Ints:
    """Each row's nearest centre."""
    return _closeness(rows, centres, seen).argmax(axis=-2)


def _closeness(rows: Floats, centres: Floats, seen: Floats | None) -> Floats:
    """Half of what each centre takes from each row's sum of squares: (..., count, rows)."""
    closeness = centres @ np.swapaxes(rows, -1, -2)
    closeness -= (dot(centres, centres)[..., None] if seen is None else centres**2 @ np.swapaxes(seen, -1, -2)) / 2
    return closeness
