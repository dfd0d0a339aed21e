"""Each judge's liking as a function of place: Carroll's (1972) models, fitted to all judges at once.

Every model is the full quadratic with some coefficients tied or zero, so one table of coefficients holds them all.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats

CANDIDATES = {"auto": ("vector", "circular")}  # More curved ones predicted new objects worse in every study tried.
_RIDGE = 1e-11


class Fits(NamedTuple):
    """Arrays are (..., judges) or (..., judges, more), with any leading axes of the points."""

    coefficients: Floats  # of `terms`, for liking less the judge's own mean
    fitted: Floats  # by object
    errors: Floats  # the sum of squared residuals
    press: Floats  # the same, with each object predicted from the others


def terms(points: Floats) -> Floats:
    """1, the coordinates, their squares and their products."""
    a, b = np.triu_indices(points.shape[-1], 1)
    return np.concatenate([np.ones_like(points[..., :1]), points, points**2, points[..., a] * points[..., b]], axis=-1)


def term_names(n_dims: int) -> list[str]:
    """In the order of `terms`."""
    axes = [f"dim{axis + 1}" for axis in range(n_dims)]
    products = [f"{axes[a]}_{axes[b]}" for a, b in zip(*np.triu_indices(n_dims, 1))]
    return ["constant", *axes, *(f"{axis}_squared" for axis in axes), *products]


def free_terms(model: str, n_dims: int) -> Floats:
    """Terms x the model's own parameters."""
    every = np.eye(len(term_names(n_dims)))
    linear, squares = every[:, : 1 + n_dims], every[:, 1 + n_dims : 1 + 2 * n_dims]
    more = {"circular": squares.sum(axis=1), "elliptical": squares, "quadratic": every[:, 1 + n_dims :]}
    return np.column_stack([linear, more[model]]) if model in more else linear


def fit_models(points: Floats, liking: Floats, seen: Floats, models: Sequence[str]) -> Fits:
    """For each judge, the model that best predicts an object that is left out. Of equals, the first.

    `points` are (..., objects, dimensions), of a size near 1. `liking` is less each judge's mean, and 0 if unseen.
    """
    full, counts, complete = terms(points), seen.sum(axis=1), bool(seen.all())
    by_mean = liking * (counts / (counts - 1))[:, None]
    best = None
    for model in models:
        free = free_terms(model, points.shape[-1])
        x, size = full @ free, free.shape[1]
        products = (x[..., :, None] * x[..., None, :]).reshape(*x.shape[:-1], -1)
        gram = (seen[:1] if complete else seen) @ products
        inverse = np.linalg.inv(gram.reshape(*gram.shape[:-1], size, size) + _RIDGE * np.eye(size))
        sums = liking @ x
        own = sums @ inverse[..., 0, :, :] if complete else np.einsum("...ij,...j->...i", inverse, sums)
        fitted, slack = own @ x.mT, 1 - inverse.reshape(gram.shape) @ products.mT
        residuals = (liking - fitted) * seen
        # Where the other objects cannot predict one at all, the judge's mean must.
        left_out = np.where(slack > 1e-6, residuals / slack.clip(1e-6), by_mean)
        press = np.where(counts > size, _squares(left_out), np.inf)
        fits = Fits(own @ free.T, fitted, _squares(residuals), press)
        best = fits if best is None else _better(best, fits, 1e-9 * _squares(liking))
    assert best is not None
    return best


def stationary_points(coefficients: Floats, n_dims: int) -> tuple[Floats, list[str]]:
    """Where each judge's liking is level, and what kind of point that is. NaN for a vector."""
    curvature, (a, b) = np.zeros((len(coefficients), n_dims, n_dims)), np.triu_indices(n_dims, 1)
    curvature += 2 * coefficients[:, None, 1 + n_dims : 1 + 2 * n_dims] * np.eye(n_dims)
    curvature[:, a, b] = curvature[:, b, a] = coefficients[:, 1 + 2 * n_dims :]
    roots, axes = np.linalg.eigh(curvature)
    roots[(np.abs(roots) <= 1e-7 * np.abs(coefficients).max(axis=1, keepdims=True)).any(axis=1)] = np.nan
    points = -np.einsum("iab,ib->ia", axes, np.einsum("iab,ia->ib", axes, coefficients[:, 1 : 1 + n_dims]) / roots)
    cases = [np.isnan(roots[:, 0]), roots[:, -1] < 0, roots[:, 0] > 0]
    return points, np.select(cases, ["vector", "ideal point", "anti-ideal point"], "saddle").tolist()


def _better(first: Fits, second: Fits, tolerance: Floats) -> Fits:
    wins = second.press < first.press - tolerance
    picked = [np.where(wins if a.ndim == wins.ndim else wins[..., None], b, a) for a, b in zip(first, second)]
    return Fits(*picked)


def _squares(values: Floats) -> Floats:
    return np.einsum("...k,...k->...", values, values)
