"""Data without groups that are otherwise like the given rows. The `NULL_MODELS` keep their correlations."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats
from perceptmap.methods.statistics.decomposition import principal_axes

Draw: TypeAlias = Callable[[np.random.Generator], Floats]

_FREEDOM = 3


def uniform(x: Floats) -> Draw:
    """An evenly filled box on the principal axes: the flattest that one mode can be."""
    squares, axes = principal_axes(x, min(x.shape))
    sides = (axes * np.sqrt(12 * squares / (len(x) - 1))).T
    return lambda rng: (rng.random((len(x), len(sides))) - 0.5) @ sides


def skewed(x: Floats) -> Draw:
    """Each variable's own distribution with any dips filled in, joined by a normal copula."""
    n = len(x)
    scores = scipy.special.ndtri((pd.DataFrame(x).rank().to_numpy() - 0.5) / n)
    scores = (scores - scores.mean(axis=0)) / scores.std(axis=0).clip(1e-12)
    squares, axes = principal_axes(scores, min(x.shape))
    mixing, quantiles = (axes * np.sqrt(squares / n)).T, np.column_stack([_one_mode(column) for column in x.T])

    def draw(rng: np.random.Generator) -> Floats:
        ranks = (rng.normal(size=(n, len(mixing))) @ mixing).argsort(axis=0).argsort(axis=0)
        return np.take_along_axis(quantiles, ranks, axis=0)

    return draw


def heavy_tailed(x: Floats) -> Draw:
    """A normal cloud whose outer rows are pushed out as far as the data's are, in random directions."""
    weights = np.ones(len(x))
    for _ in range(20):  # The scatter of a t distribution, in which outliers do not hide themselves.
        centred = x - np.average(x, axis=0, weights=weights)
        squares, axes = principal_axes(centred * np.sqrt(weights / weights.sum())[:, None], min(x.shape))
        observed = np.linalg.norm(centred @ axes / np.sqrt(squares), axis=1)
        weights = 1 / (_FREEDOM + observed**2)
    normal = np.sqrt(scipy.special.chdtri(len(squares), 1 - (np.arange(len(x)) + 0.5) / len(x)))
    radii = normal * scipy.optimize.isotonic_regression(np.sort(observed) / normal, weights=normal**2).x

    def draw(rng: np.random.Generator) -> Floats:
        rows = rng.normal(size=(len(x), len(squares)))
        return rows * (radii / np.linalg.norm(rows, axis=1))[:, None] @ (axes * np.sqrt(squares)).T

    return draw


def independent(x: Floats, rng: np.random.Generator) -> Floats:
    """Unrelated variables. Ticks, categories and scale points keep their shares; a quantity becomes normal."""

    def redrawn(known: Floats) -> Floats:
        if len(np.unique(known)) ** 2 <= len(known):
            return rng.permutation(np.resize(rng.permutation(known), len(x)))
        low, high = np.quantile(known, [0.05, 0.95])  # Outliers do not widen it.
        return rng.normal((low + high) / 2, (high - low) / (2 * scipy.special.ndtri(0.95)), len(x))

    return np.column_stack([redrawn(np.sort(column[~np.isnan(column)])) for column in x.T])


def _one_mode(values: Floats) -> Floats:
    """The sorted values, with their gaps made to widen away from the densest half, at the same variance."""
    ordered, half = np.sort(values), len(values) // 2
    mode = int((ordered[half:] - ordered[:-half]).argmin()) + max(half // 2, 1)
    gaps, monotone = np.diff(ordered), scipy.optimize.isotonic_regression
    filled = np.r_[0, monotone(gaps[:mode], increasing=False).x, monotone(gaps[mode:]).x].cumsum()
    return (filled - filled.mean()) * values.std() / (filled.std() or 1.0)


NULL_MODELS = {"uniform": uniform, "skewed": skewed, "heavy-tailed": heavy_tailed}
