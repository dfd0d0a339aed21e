"""The one error that bad input raises, and checks that many methods share."""

from collections.abc import Collection
from numbers import Integral

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Place
from perceptmap.compute import Floats

from .labels import check_labels, spelled_like


def check_choice(option: str, value: object, choices: Collection[object]) -> None:
    """Refuse an option that is not one of its choices."""
    if value not in choices:
        raise InputError(f"must be one of {', '.join(map(str, choices))}; got {value!r}.", option=option)


def check_count(option: str, value: object, least: int, most: int | None = None, aside: str = "") -> None:
    """Refuse an option that is not a whole number in its range. `aside` follows the range in the message."""
    if isinstance(value, Integral) and least <= int(value) <= (int(value) if most is None else most):
        return
    span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise InputError(f"must be a whole number {span}{aside}; got {value!r}.", option=option)


def numbers(frame: pd.DataFrame) -> Floats:
    """A frame's cells as floats, NaN where empty. Text and infinities are refused by row and column."""
    try:
        values = frame.to_numpy(dtype=float, na_value=np.nan)
        bad = np.isinf(values)
    except (TypeError, ValueError):
        values = frame.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
        bad = ~np.isfinite(values) & frame.notna().to_numpy()
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise InputError(
            f"'{frame.iat[row, column]!s}' is not a finite number ({place(frame.index, row)}, column "
            f"'{frame.columns[column]}'). Correct the cell, or leave it empty if it is missing.",
            place=cell_place(frame, row, column),
        )
    return values


def checked_weights(weights: pd.Series, labels: pd.Index, what: str) -> pd.Series:
    """A survey weight for each judge or row, in the order of `labels`."""
    check_labels(weights.index, f"weighted {what}")
    values = numbers(by_label(weights.to_frame("weight"), labels))[:, 0]
    if not (values >= 0).all() or not values.any():
        label = labels[int(np.argmin(values >= 0))]
        raise InputError(f"{what.capitalize()} '{label}' needs a weight of 0 or more, and not all weights may be 0.")
    return pd.Series(values, labels, name="weight")


def by_label(frame: pd.DataFrame, labels: pd.Index) -> pd.DataFrame:
    """A frame's row for each label, empty where it has none."""
    return frame.set_axis(spelled_like(frame.index, labels)).reindex(labels)


def place(index: pd.Index, row: int) -> str:
    """A row by its labels: judge 'J1', object 'Acme'."""
    labels = index[row] if index.nlevels > 1 else (index[row],)
    return ", ".join(f"{name or 'row'} '{label}'" for name, label in zip(index.names, labels))


def cell_place(frame: pd.DataFrame, row: int, column: int) -> Place:
    """A cell of objects, or of judges and objects, by variables."""
    *judge, object = map(str, frame.index[row] if frame.index.nlevels > 1 else (frame.index[row],))
    return Place(column=str(frame.columns[column]), judge=next(iter(judge), None), object=object)
