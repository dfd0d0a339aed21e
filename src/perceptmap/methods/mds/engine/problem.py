"""Dissimilarities made ready for the kernels."""

import itertools
from typing import NamedTuple, get_args

import numpy as np
import scipy
from numpy.typing import DTypeLike

from perceptmap.base.choices import Level, Ties
from perceptmap.compute import Floats, Ints
from perceptmap.data.pairs import count_objects

from .bins import binned
from .ranks import ranks

LEVELS: tuple[Level, ...] = get_args(Level)
TIES: tuple[Ties, ...] = get_args(Ties)


class Problems(NamedTuple):
    """Scaling problems of one size, stacked on the first axis. What a level does not need is empty."""

    targets: Floats  # (problems, pairs): dissimilarities with a weighted mean square of 1
    weights: Floats  # (problems, pairs), with a mean of 1
    steps: Floats  # (problems, objects): the plain step length of each point
    cells: Ints  # (problems, pairs): the rank of a pair's dissimilarity, equal for ties
    order: Ints  # (problems, pairs): pairs by rising rank, where ties are to be sorted by distance
    widths: Floats  # (slots,): where ties fall into bands of distance instead, how many each cell has
    basis: Floats  # (problems, functions, slots)
    solvers: Floats  # (problems, subsets of the functions, functions, functions)
    n_slots: int
    squared: bool  # S-stress: fit squared distances


def prepare(
    dissimilarities: Floats,
    level: Level = "ratio",
    ties: Ties = "primary",
    weights: Floats | None = None,
    *,
    squared: bool = False,
    dtype: DTypeLike = np.float64,
    bins: int = 0,
) -> Problems:
    """Prepare condensed dissimilarities, (pairs,) or (problems, pairs). NaN is a pair with weight 0.

    With `bins`, a single problem's transformation is fitted on about that many groups of near dissimilarities. That
    needs no sorting, makes each step several times cheaper, and has almost the same minimum.
    """
    values = np.atleast_2d(dissimilarities**2 if squared else dissimilarities)
    count, pairs = values.shape
    n = count_objects(values)
    squares = np.vecdot(values, values)
    w = np.empty((count, 0))
    if np.isnan(squares).any() or (weights is not None and np.ptp(weights) > 0):
        w = np.where(np.isnan(values), 0.0, 1.0 if weights is None else weights)
        w /= w.mean(axis=1, keepdims=True)
        values = np.where(w > 0, values, 0.0)
        squares = np.vecdot(w * values, values)
    none = np.empty((count, 0), np.uint32)
    ratio = Problems(
        targets=np.multiply(values, np.sqrt(pairs / squares)[:, None], out=np.empty(values.shape, dtype)),
        weights=w.astype(dtype, copy=False),
        steps=_steps(w, n),
        cells=none,
        order=none,
        widths=np.empty(0, np.float32),
        basis=np.empty((count, 0, 0)),
        solvers=np.empty((count, 0, 0, 0)),
        n_slots=0,
        squared=squared,
    )
    if level == "ratio":
        return ratio
    if bins:
        cells, widths = binned(ratio.targets[0], w[0], bins, level == "ordinal" and ties == "primary")
        ratio = ratio._replace(cells=cells[None], n_slots=len(widths))
        if level == "ordinal":
            return ratio._replace(widths=widths) if widths.max() > 1 else ratio
        totals = np.bincount(cells, w[0] if w.size else None)
        means = np.bincount(cells, w[0] * values[0] if w.size else values[0]) / np.where(totals > 0, totals, np.nan)
        least = values[w > 0].min() if w.size else values.min()  # An empty slot keeps the curve non-negative there.
        return _with_basis(ratio, level, np.r_[means, least][None], np.r_[totals, 0.0][None])
    observed = np.where(w > 0, values, np.nan) if w.size else values
    if level == "ordinal":
        cells, order = ranks(observed)
        to_sort = ties == "primary" and cells.max(axis=1).min() < pairs - 1
        return ratio._replace(cells=cells, order=order if to_sort else none, n_slots=pairs)
    cells = np.tile(np.arange(pairs, dtype=np.uint32), (count, 1))
    return _with_basis(ratio._replace(cells=cells), level, observed, w)


def _with_basis(problems: Problems, level: Level, values: Floats, weights: Floats) -> Problems:
    basis = np.nan_to_num(_lines(values) if level == "interval" else np.stack([*map(_splines, values)]), copy=False)
    return problems._replace(basis=basis, solvers=subset_solvers(basis, weights), n_slots=values.shape[1])


def _steps(weights: Floats, n: int) -> Floats:
    """Step lengths for the mean squared error. Without weights they give the Guttman transform."""
    if not weights.size:
        return np.full((len(weights), n), (n - 1) / 4)
    totals, at = np.zeros((len(weights), n)), 0
    for i in range(n - 1):
        row = weights[:, at : (at := at + n - i - 1)]
        totals[:, i] += row.sum(axis=1)
        totals[:, i + 1 :] += row
    return np.divide((n - 1) ** 2 / 4, totals, out=np.zeros(totals.shape), where=totals > 0)


def _lines(values: Floats) -> Floats:
    """A constant and a line from the smallest value, so that no non-negative mix of them is negative."""
    above = values - np.nanmin(values, axis=1, keepdims=True)
    return np.stack([np.ones_like(above), above / np.nanmax(values, axis=1, keepdims=True)], axis=1)


def _splines(values: Floats) -> Floats:
    """A constant and four rising quadratic splines, with knots at the tertiles of the distinct values."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 3:
        return np.vstack([_lines(values[None])[0], np.zeros((3, len(values)))])
    knots = np.r_[[distinct[0]] * 3, np.quantile(distinct, [1 / 3, 2 / 3], method="weibull"), [distinct[-1]] * 3]
    return np.ascontiguousarray(scipy.interpolate.BSpline(knots, np.tri(5), 2)(values).T)


def subset_solvers(basis: Floats, weights: Floats) -> Floats:
    """What `basis_regression` needs: the inverse cross-products of each subset of the functions."""
    products = (basis * weights[:, None] if weights.size else basis) @ basis.transpose(0, 2, 1)
    subsets = np.array(list(itertools.product([0.0, 1.0], repeat=basis.shape[1])))
    masks = subsets[:, :, None] * subsets[:, None, :]
    return np.linalg.pinv(products[:, None] * masks, rcond=1e-13, hermitian=True) * masks
