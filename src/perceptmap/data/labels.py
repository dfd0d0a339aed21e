"""Labels of objects, judges and axes."""

from functools import cache

import numpy as np
import pandas as pd

from ..base import InputError, quoted
from ..compute import Floats, Ints


def dimension_names(n_dims: int) -> list[str]:
    """The columns of every table of coordinates: dim1, dim2, ..."""
    return [f"dim{axis + 1}" for axis in range(n_dims)]


def coordinate_frame(points: Floats, labels: pd.Index) -> pd.DataFrame:
    """Points as a table of labels by dimensions."""
    return pd.DataFrame(points, index=labels, columns=_dimension_index(points.shape[1]).copy())


@cache
def _dimension_index(n_dims: int) -> pd.Index:
    """Making an index of text takes a twentieth of a small fit."""
    return pd.Index(dimension_names(n_dims))


def canonical_order(labels: pd.Index) -> Ints:
    """An order that depends on the labels alone. Seeded methods work in it, so that row order cannot matter."""
    if isinstance(labels, pd.RangeIndex) or pd.api.types.is_integer_dtype(labels):
        return np.argsort(labels.to_numpy())
    texts = [str(label) for label in labels.tolist()]
    return np.array(sorted(range(len(texts)), key=lambda i: (len(texts[i]), texts[i])), dtype=np.intp)


def with_flat_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """Labels of several levels become tuples."""
    if frame.index.nlevels == frame.columns.nlevels == 1 and not isinstance(frame.index, pd.MultiIndex):
        return frame
    return frame.set_axis(frame.index.to_flat_index()).set_axis(frame.columns.to_flat_index(), axis=1)


def check_labels(labels: pd.Index, what: str) -> None:
    """Refuse labels that are missing or repeated."""
    if labels.hasnans:
        raise InputError(f"The {what} at position {np.argmax(labels.isna()) + 1} has no name. Give it one.")
    if not labels.is_unique:
        repeated = labels[labels.duplicated()].unique()
        raise InputError(f"More than one {what} is called {quoted(repeated)}. Give each its own name.")


def axis_signs(points: Floats) -> Floats:
    """The sign rule of every map: on each axis the point farthest from the origin lies on the positive side.

    Of points equally far, to rounding error, the first decides.
    """
    reach = np.abs(points)
    farthest = (reach >= reach.max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return np.where(points[farthest, np.arange(points.shape[1])] < 0, -1.0, 1.0)
