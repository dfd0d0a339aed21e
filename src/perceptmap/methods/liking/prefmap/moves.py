"""What-if moves of a product: the option `move` as places on the map."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats
from perceptmap.data import match_labels

Target: TypeAlias = Hashable | Mapping[Any, float] | Sequence[float] | Floats
Moves: TypeAlias = Mapping[Any, Target]

_CHANGE = re.compile(r"\s*(.+?)\s*([+-])\s*(\d*\.?\d+)\s*(?:[,;]|$)")


def destinations(moves: Moves, coordinates: pd.DataFrame, best: Floats, projection: pd.DataFrame) -> pd.DataFrame:
    """The new place of each object that moves."""
    rows = _found(list(moves), coordinates.index, "object")
    places = [_place(target, row, coordinates, best, projection) for row, target in zip(rows, moves.values())]
    return pd.DataFrame(places, coordinates.index[rows], coordinates.columns)


def _place(target: Any, row: int, coordinates: pd.DataFrame, best: Floats, projection: pd.DataFrame) -> Floats:
    points = coordinates.to_numpy()
    if np.ndim(target) == 0 and not isinstance(target, Mapping):
        if (other := match_labels([target], coordinates.index)[0]) >= 0:
            return points[other]
        if str(target).strip().casefold() == "best":
            return best
        if _CHANGE.sub("", str(target)) or not str(target):
            raise InputError(
                f"cannot take '{coordinates.index[row]}' to '{target}'. Give best, changes of attributes such as "
                f"'sweet+1, sour-0.5', or one of the objects: {quoted(coordinates.index, 20)}.",
                option="move",
            )
        target = {name: float(sign + size) for name, sign, size in _CHANGE.findall(str(target))}
    if isinstance(target, Mapping | pd.Series) and list(target.keys()) != list(coordinates.columns):
        changes = dict(target)
        steps = projection.to_numpy()[_found(list(changes), projection.index, "attribute")]
        return points[row] + _numbers(list(changes.values()), len(steps)) @ steps
    return _numbers(list(target.values()) if isinstance(target, Mapping) else target, points.shape[1])


def _numbers(values: Any, count: int) -> Floats:
    found = pd.to_numeric(pd.Series(np.ravel(values)), errors="coerce").to_numpy(float)
    if len(found) != count or not np.isfinite(found).all():
        raise InputError(f"needs a number for each dimension, or for each attribute; got {values!r}.", option="move")
    return found


def _found(names: Sequence[object], labels: pd.Index, what: str) -> list[int]:
    rows = match_labels(names, labels).tolist()
    if unknown := [name for name, row in zip(names, rows) if row < 0]:
        known = f"The {what}s are {quoted(labels, 50)}." if len(labels) else f"The map has no {what}s."
        raise InputError(f"names {quoted(unknown)}, which is no {what}. {known}", option="move")
    return rows
