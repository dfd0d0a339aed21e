"""Whether the variables of a table are in plainly different units."""

import numpy as np

from perceptmap.compute import Bools, Floats

_PLAINLY = 8  # Scales of 1 to 7 and 1 to 10 are alike. Those of 0 to 10 and 0 to 100 are not.


def odd_units(values: Floats) -> Bools:
    """The columns whose range, and whose largest value, set them plainly apart from most. NaN is missing.

    A small range is no sign of another unit in a rare attribute or species, which lies mostly at its floor. Where most
    columns are so, the table holds amounts of one kind, and only a column far beyond all others is odd.
    """
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    spans, tops = np.nan_to_num(high - low), np.nan_to_num(np.fmax(np.abs(low), np.abs(high)))
    if (varies := spans > 0).sum() < 2 or spans.max() < _PLAINLY * spans[varies].min():
        return np.zeros(len(spans), bool)
    rare = (values == low).sum(axis=0) >= 0.5 * (~np.isnan(values)).sum(axis=0)
    if (values == 0).sum() >= 0.25 * (~np.isnan(values)).sum():
        upper = np.sort(spans[varies])[(varies.sum() - 1) // 2 :]
        return spans > upper[:-1][upper[1:] >= _PLAINLY * upper[:-1]].min(initial=np.inf)
    apart = (spans[:, None] >= _PLAINLY * spans) & (tops[:, None] >= _PLAINLY * tops) & varies & ~rare
    wide, narrow = apart.any(axis=1), apart.any(axis=0)
    return wide if wide.sum() <= narrow.sum() else narrow
