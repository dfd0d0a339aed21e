"""Numbers that are not on the scale: codes for no answer, and slips of the hand."""

import numpy as np
import pandas as pd

from ...base import InputError, counted
from ...compute import Bools, Floats
from .block import Block

CODES = [-9999, -999, -99, -98, -97, -88, -77, -66, -9, -8, -1, 77, 88, 97, 98, 99, 997, 998, 999, 9998, 9999]
_SHORT = 15  # the top of the longest category or line scale that is not a percentage


def without_strays(
    block: Block, values: Floats, span: tuple[float, float] | None, notes: list[str], *, codes_may_skip: bool = False
) -> Floats:
    """The values with the usual codes for no answer made missing. Any other value off the scale is refused."""
    points, frequencies = np.unique(values[~np.isnan(values)], return_counts=True)
    counts = pd.Series(frequencies, points)
    stray = np.zeros(values.shape, dtype=bool)
    if span:
        outside = (values < span[0]) | (values > span[1])
        stray = outside & np.isin(values, CODES)
        if (outside & ~stray).any():
            problem = "is not on the scale given. Correct it, or name it with --missing if it means no answer."
            raise block.error(block.codes[outside & ~stray], problem)
    elif counts.index.isin(CODES).any():
        stray = _coded(values, counts)
    if stray.any():
        codes = np.unique(values[stray])
        notes.append(
            f"Took {counted(int(stray.sum()), 'answer')} as missing: {', '.join(f'{code:g}' for code in codes)}, "
            "a code for no answer that lies far off the scale."
        )
        values, counts = np.where(stray, np.nan, values), counts.drop(codes)
    if not span:
        _check_gaps(block, values, counts, codes_may_skip)
    return values


def _coded(values: Floats, counts: pd.Series) -> Bools:
    rest = counts.index[~counts.index.isin(CODES)].to_numpy()
    if not len(rest):
        return np.zeros(values.shape, dtype=bool)
    low, high = rest[0], rest[-1]
    reach = max(high - low, 10)
    far = [
        c for c in CODES if not low - reach <= c <= high + 2 * reach or (c < -1 and low >= 0) or (c < 0 and low >= 1)
    ]
    stray = np.isin(values, far)
    if high > _SHORT:  # Columns may be on different scales.
        coded = np.isin(values, CODES)
        for k, column in enumerate(values.T):
            own = column[~coded[:, k] & ~np.isnan(column)]
            if len(own) >= 10 and np.abs(own).max() <= _SHORT and not (own % 1).any() and np.mean(own == 0) < 0.5:
                stray[:, k] |= coded[:, k] & (np.abs(column) > _SHORT)
    return stray


def _check_gaps(block: Block, values: Floats, counts: pd.Series, codes_may_skip: bool) -> None:
    """Refuse whole numbers that stand apart from a well-used run of them."""
    points = counts.index.to_numpy()
    if not 2 < len(points) <= 25 or (points % 1).any():
        return
    runs = np.concatenate([[0], np.cumsum(np.diff(points) > 1)])
    main = runs == np.bincount(runs, counts).argmax()
    core, apart = counts[main], counts[~main]
    if apart.empty:
        return
    if codes_may_skip and points[-1] - points[0] < 30 and counts.min() >= 10:
        listed = ",".join(f"{point:g}" for point in points)
        raise InputError(
            f"The answers are coded {listed}, with gaps. Qualtrics numbers choices as they were created, so the codes "
            f"may not follow the scale. Export the choices as text, give the codes from lowest to highest with "
            f"--scale {listed}, or name a code for no answer with --missing."
        )
    low, high = points[main][[0, -1]]
    distance = np.maximum(points[~main] - high, low - points[~main])
    well_used = np.where(points[~main] > high, core.iloc[-1], core.iloc[0]) >= 5
    wrong = (distance > 3 * len(core)) | (well_used & ((distance > 2) | ((points[~main] == 9) & (apart >= 5))))
    if 3 <= len(core) <= 11 and wrong.any() and (len(apart) <= 2 or apart.sum() < 0.02 * core.sum()):
        raise block.error(
            block.codes[np.isin(values, points[~main][wrong])],
            f"stands apart from the other answers, which run from {low:g} to {high:g}. Correct it, name it with "
            "--missing if it means no answer, or give the scale's range, as in --scale 0-100.",
        )
