"""The singular value decomposition behind every reduced space, and the preparation of its columns."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, quoted
from perceptmap.compute import Bools, Floats, checkpoint, run_cancellable
from perceptmap.data import axis_signs, canonical_order, numbers

ROUNDING = 1e-12
_DENSE = 500  # Past this many rows and columns, only leading axes are found.
_SCREE = 10


def principal_axes(matrix: Floats, n_dims: int) -> tuple[Floats, Floats]:
    """Squared singular values, largest first, and at most `n_dims` right singular vectors as columns.

    Axes that hold only rounding error are left out. The work is done on the cross-products of the shorter side.
    """
    return run_cancellable(_principal_axes, matrix, n_dims, size=matrix.size * min(matrix.shape) / 100)


def cancellable_operator(matrix: Floats) -> Any:
    """A matrix for SciPy's iterative solvers, with a checkpoint at each product."""

    def times(vector: Floats) -> Floats:
        checkpoint()
        return matrix @ vector

    return scipy.sparse.linalg.LinearOperator(matrix.shape, times, dtype=float)


def _principal_axes(matrix: Floats, n_dims: int) -> tuple[Floats, Floats]:
    tall = matrix.shape[0] >= matrix.shape[1]
    products = matrix.T @ matrix if tall else matrix @ matrix.T
    size, count = len(products), max(n_dims, _SCREE)
    if size > max(_DENSE, 10 * count) and products.any():
        start = np.cos(np.arange(size))
        values, vectors = scipy.sparse.linalg.eigsh(
            cancellable_operator(products), count, which="LA", v0=start, tol=1e-8
        )
    else:
        values, vectors = np.linalg.eigh(products)
    rank = int((values > 2e-15 * size * values[-1]).sum())
    values, vectors = values[::-1][:rank], vectors[:, ::-1][:, : min(n_dims, rank)]
    return values, vectors if tall else matrix.T @ (vectors / np.sqrt(values[:n_dims]))


def varies(values: Floats) -> Bools:
    """Which columns differ by more than rounding error. NaN is missing."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return high - low > ROUNDING * np.maximum(np.abs(low), np.abs(high))


def constant_note(columns: pd.Index, kept: Bools) -> tuple[str, ...]:
    """The note on variables skipped for being constant, or an error if none is left."""
    if not kept.any():
        raise InputError("No variable differs between the objects, so there is nothing to compare them on.")
    return () if kept.all() else (f"Skipped, because the same for every object: {quoted(columns[~kept])}.",)


def check_amounts(frame: pd.DataFrame, values: Floats, method: str) -> None:
    """Refuse a negative count."""
    if values.min() < 0:
        row, column = np.argwhere(values < 0)[0]
        raise InputError(
            f"Row '{frame.index[row]}', column '{frame.columns[column]}' is {values[row, column]:g}, but {method} "
            "needs counts or amounts, which are not negative. Correct the cell, or use another method."
        )


def is_association(frame: pd.DataFrame) -> bool:
    """Whether a table is a symmetric matrix between its own columns, or one triangle of one."""
    if frame.shape[0] != frame.shape[1] or len(frame) < 2:
        return False
    order = frame.columns.astype(str).get_indexer(frame.index.astype(str))
    if (order < 0).any() and not isinstance(frame.index, pd.RangeIndex):
        return False
    square = numbers(frame if (order < 0).any() else frame.iloc[:, order])
    return not (np.abs(square - square.T) > 1e-6 * np.fmax.reduce(np.abs(square), axis=None)).any()


def labelled_signs(points: Floats, labels: pd.Index) -> Floats:
    """`axis_signs`, with ties decided by label and so not by row order."""
    reach = np.abs(points.T, order="C")
    rows = np.flatnonzero((reach >= reach.max(axis=1, keepdims=True) * (1 - 1e-6)).any(axis=0))
    return axis_signs(points[rows[canonical_order(labels[rows])]])
