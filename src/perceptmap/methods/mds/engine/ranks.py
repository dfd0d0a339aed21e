"""Dissimilarities in order, and which of them are tied."""

import numpy as np

from perceptmap.compute import Bools, Floats, Ints, checkpoint

_ROUNDING = 1e-12  # Values closer than this, relative to their size, are tied.


def ranks(values: Floats) -> tuple[Ints, Ints]:
    """By row: each value's rank, equal for ties, and the positions by rising rank. NaN comes last, untied."""
    order = np.argsort(values, axis=1)
    cells = np.empty(values.shape, np.uint32)
    np.put_along_axis(cells, order, np.cumsum(rises(np.take_along_axis(values, order, axis=1)), axis=1) - 1, axis=1)
    return cells, order.astype(np.uint32)


def rises(rising: Floats) -> Bools:
    """Whether each of sorted values begins a new rank."""
    begins = np.ones(rising.shape, np.bool_)
    begins[..., 1:] = ~(rising[..., 1:] * (1 - _ROUNDING) <= rising[..., :-1])
    return begins


def sorted_with_order(values: Floats) -> tuple[Floats, Ints]:
    """Non-negative floats in rising order, to within rounding error, and where each came from.

    Plain sorts use vector instructions and are several times faster than `argsort`, so this sorts the leading bits
    with the position in the trailing ones. Values that agree in those bits and are left out of order are sorted again.
    """
    low = (1 << len(values).bit_length()) - 1
    keys = values.view(np.int64) & (np.iinfo(np.int64).max - low)
    keys |= np.arange(len(values), dtype=np.uint32)
    checkpoint()
    keys.sort()
    checkpoint()
    order = keys & low
    rising = values.take(order)
    falls = np.flatnonzero(rising[1:] < rising[:-1])
    groups = np.unique(keys[falls[rising[falls + 1] < rising[falls] * (1 - _ROUNDING)]] & ~low)
    begins, ends = keys.searchsorted(groups), keys.searchsorted(groups | low, "right")
    unsure = np.repeat(ends - np.cumsum(ends - begins), ends - begins) + np.arange((ends - begins).sum())
    better = unsure[np.argsort(rising[unsure])]
    rising[unsure], order[unsure] = rising[better], order[better]
    return rising, order
