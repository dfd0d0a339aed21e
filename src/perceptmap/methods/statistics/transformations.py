"""Transformations of amounts, such as species' cover or the parts of a composition."""

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Place, quoted
from perceptmap.compute import Floats
from perceptmap.data import check_choice

from .decomposition import check_amounts

TRANSFORMS = ("sqrt", "log", "shares", "hellinger", "wisconsin", "sqrt-wisconsin", "clr")

_ZERO = 0.65  # of the smallest amount, in place of a zero (Martín-Fernández and others 2003)


def transformed(
    frame: pd.DataFrame, values: Floats, transform: str, extremes: Floats | None = None
) -> tuple[Floats, Floats, list[str]]:
    """A table's values transformed, the `extremes` that this took from each column, and notes.

    Given the extremes of an earlier table, new rows are transformed as that one's were.
    """
    check_choice("transform", transform, TRANSFORMS)
    check_amounts(frame, values, transform)
    if extremes is None:
        extremes = values.max(axis=0)
        if transform == "clr":
            extremes = np.where(extremes > 0, values.min(where=values > 0, initial=np.inf), 0)
    notes, used = [f"The values were given the {transform} transformation."], extremes > 0
    if transform in ("sqrt", "log"):
        return np.sqrt(values) if transform == "sqrt" else np.log1p(values), extremes, notes
    check_filled(frame.index, values, transform)
    if transform == "clr":
        if zeros := int((values[:, used] == 0).sum()):
            notes.append(
                Note(
                    f"Zeros have no logarithm, so {zeros:,} of them ({zeros / values[:, used].size:.0%} of the cells) "
                    f"became {_ZERO * extremes.max():.3g}: {_ZERO:.0%} of the smallest amount in the table."
                )
            )
        logs = np.log(np.where(values > 0, values, _ZERO * extremes.max()))
        return (logs - logs[:, used].mean(axis=1, keepdims=True)) * used, extremes, notes
    if transform.endswith("wisconsin"):
        values = values / np.where(used, extremes, 1)
        values = np.sqrt(values) if transform == "sqrt-wisconsin" else values
    shares = values / values.sum(axis=1, keepdims=True)
    return np.sqrt(shares) if transform == "hellinger" else shares, extremes, notes


def check_filled(labels: pd.Index, values: Floats, method: str) -> None:
    """Name the rows in which nothing was found."""
    if len(empty := np.flatnonzero(~values.any(axis=1))):
        raise InputError(
            f"Row {quoted(labels[empty])}: every value is 0, so {method} is undefined. Leave it out.",
            place=Place(object=str(labels[empty][0])),
        )


def is_community(frame: pd.DataFrame) -> bool:
    """Whether a table looks like one of species: five columns or more of amounts, a quarter of them 0."""
    if frame.shape[1] < 5 or not all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return False
    values = frame.to_numpy(dtype=float, na_value=np.nan)
    return bool(values.min() >= 0 and (values == 0).mean() >= 0.25)
