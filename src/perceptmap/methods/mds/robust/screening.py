"""Whether a few gross errors have taken over a least-squares fit."""

import numpy as np

from perceptmap.compute import DEFAULT_SEED, Bools, Floats, Ints
from perceptmap.data.pairs import between, pair_of

from .cells import MAX_OBJECTS, distances
from .mixture import fit_mixture

_FEW = 0.1  # of the judgements
_INSPECTED = 100  # largest residuals


def gross_errors(
    values: Floats, weights: Floats | None, points: Floats, seed: int = DEFAULT_SEED
) -> tuple[Ints, Floats]:
    """Condensed positions, worst first, and robustly fitted values of the errors that dominate the fit of `points`.

    Both are empty unless a few judgements, each far beyond the noise of the rest and impossible in any number of
    dimensions, make most of the squared error of a robust map. That map is fitted only if the residuals of
    `points`, which may be at any scale, call for it.
    """
    nothing = np.empty(0, np.intp), np.empty(0)
    n, n_dims = points.shape
    if n > MAX_OBJECTS:
        return nothing
    if weights is not None:
        values = np.where(weights > 0, values, np.nan)
    seen = np.flatnonzero(~np.isnan(values))
    given, shares = values[seen], np.ones(len(seen)) if weights is None else weights[seen]
    spare = len(seen) - n * n_dims + n_dims * (n_dims + 1) // 2
    if spare < 3:
        return nothing
    squares = _squared_residuals(given, shares, distances(points)[seen])
    largest = np.argpartition(-squares, min(_INSPECTED, len(seen) - 1))[:_INSPECTED]
    if squares[largest[_impossible(values, seen[largest], n)]].sum() <= 0.1 * squares.sum():
        return nothing

    fit = fit_mixture(values, weights, n_dims, seed, rounds=3)
    fitted = distances(fit.points)[seen] + fit.constant
    squares, wrong = shares * (given - fitted) ** 2, fit.doubt[seen] > 0.5
    gross = np.flatnonzero(wrong & (squares > 36 * squares[~wrong].sum() / max(spare - wrong.sum(), 1)))
    if len(gross) > max(_FEW * len(seen), 3):
        return nothing
    gross = gross[np.argsort(-squares[gross], kind="stable")][: 10 * _INSPECTED]
    gross = gross[_impossible(values, seen[gross], n)]
    return (seen[gross], fitted[gross]) if squares[gross].sum() > 0.6 * squares.sum() else nothing


def _squared_residuals(given: Floats, shares: Floats, d: Floats) -> Floats:
    centred, along = (a - np.average(a, weights=shares) for a in (given, d))
    slope = np.dot(shares * along, centred) / (np.dot(shares * along, along) or 1.0)
    return shares * (centred - slope * along) ** 2


def _impossible(values: Floats, pairs: Ints, n: int) -> Bools:
    """Whether each pair breaks the triangle inequality, by a wide margin, with a fifth of the other objects."""
    others = np.arange(n)
    a, b = (np.where(own[:, None] == others, np.nan, between(values, own, others)) for own in pair_of(pairs, n))
    given, known = values[pairs, None], ~np.isnan(a + b)
    margin = 0.2 * np.where(known, a + b, 0).sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1)
    broken = np.maximum(given - a - b, np.abs(a - b) - given) > margin
    return broken.sum(axis=1) > 0.2 * known.sum(axis=1)
