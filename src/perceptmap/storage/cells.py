"""Single values and labels as JSON. Those that JSON lacks become an object with one key, which names their type."""

import datetime
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

_NOT_FINITE = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}  # As R writes them.

# In order, since a timestamp is also a date.
_TYPES: dict[str, tuple[Any, Callable[[Any], object], Callable[[Any], object]]] = {
    "number": (float, lambda x: _NOT_FINITE[str(x)], float),
    "missing": (type(pd.NA) | type(pd.NaT), str, {"<NA>": pd.NA, "NaT": pd.NaT}.__getitem__),
    "interval": (pd.Interval, lambda x: (x.left, x.right, x.closed), lambda x: pd.Interval(*x)),
    "timestamp": (datetime.datetime, lambda x: x.isoformat(), pd.Timestamp),
    "date": (datetime.date, str, datetime.date.fromisoformat),
    "time": (datetime.time, str, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, lambda x: pd.Timedelta(x).isoformat(), pd.Timedelta),
    "period": (pd.Period, lambda x: (str(x), x.freqstr), lambda x: pd.Period(*x)),
    "decimal": (Decimal, str, Decimal),
    "fraction": (Fraction, str, Fraction),
    "complex": (complex, str, complex),
    "uuid": (UUID, str, UUID),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "set": (frozenset, lambda x: sorted(x, key=repr), frozenset),
    "mapping": (Mapping, lambda x: list(x.items()), dict),
}


def encode_cell(value: Any) -> Any:
    """A value that `json` can write. One of a class that is not known here is stored as its text."""
    if isinstance(value, np.generic):
        value = pd.Index([value])[0] if value.dtype.kind in "mM" else value.item()
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, tuple | list):
        return [encode_cell(item) for item in value]
    for name, (kind, plain, _) in _TYPES.items():
        if isinstance(value, kind):
            return {name: encode_cell(plain(value))}
    return str(value)


def decode_cell(value: Any) -> Any:
    """The inverse of `encode_cell`."""
    if isinstance(value, list):
        return tuple(map(decode_cell, value))
    if isinstance(value, dict):
        [(name, plain)] = value.items()
        return _TYPES[name][2](decode_cell(plain))
    return value
