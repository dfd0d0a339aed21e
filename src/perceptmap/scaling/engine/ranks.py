"""Dissimilarities in order, and which of them are tied."""

import numpy as np

from ...compute import Bools, Floats, Ints, checkpoint

_ROUNDING = 1e-12  # Values closer than this, relative to their size, are tied.


def ranks(values: Floats) -> tuple[Ints, Ints]:
    """By row: each value's rank, equal for ties, and the positions by rising rank. NaN comes last, untied."""
    order = np.argsort(values, axis=1)
    cells = np.empty(values.shape, np.uint32)
    np.put_along_axis(cells, order, np.cumsum(rises(np.take_along_axis(values, order, axis=1)), axis=1) - 1, axis=1)
    return cells, order.astype(np.uint32)


def rises(rising: Floats) -> Bools:
    """Whether each of sorted values begins a new rank."""
    return ~(np.diff(rising, prepend=-np.inf) <= _ROUNDING * np.abs(rising))


def rising_order(values: Floats) -> Ints:
    """The order of non-negative floats, by sorting their leading bits with the position in the trailing ones.

    Plain sorts use vector instructions and are several times faster. Values that agree in those bits may be left
    out of order, so any that are get sorted again in full.
    """
    low = np.uint64((1 << len(values).bit_length()) - 1)
    keys = np.abs(values).view(np.uint64) & ~low
    keys |= np.arange(len(values), dtype=np.uint64)
    checkpoint()
    keys.sort()
    checkpoint()
    order = (keys & low).view(np.int64)
    alike = (keys[1:] ^ keys[:-1]) <= low
    unsure = np.flatnonzero(np.r_[alike, False] | np.r_[False, alike])
    close = values[order[unsure]]
    if (close[1:] < close[:-1]).any():
        order[unsure] = order[unsure][np.argsort(close)]
    return order
