"""Numbers that are not on the scale: missing codes, and slips of the hand."""

import numpy as np

from ...base import InputError, Remedy
from ...compute import Bools, Floats, Ints
from ..options import Options
from .block import Block

MISSING_CODES = [-9999, -999, -99, -98, -97, -88, -77, -66, -9, -8, -1, 77, 88, 97, 98, 99, 997, 998, 999, 9998, 9999]
SHORT = 15  # the top of the longest category or line scale that is not a percentage


def missing_codes(block: Block, values: Floats, points: Floats, span: tuple[float, float] | None) -> Bools | None:
    """The cells, if any, that hold a usual missing code off the scale. `points` are the distinct values, rising.

    Any other value outside a given `span` is refused.
    """
    coded = np.isin(points, MISSING_CODES)
    if span:
        outside = (points < span[0]) | (points > span[1])
        if (outside & ~coded).any():
            raise block.error(
                block.codes[np.isin(values, points[outside & ~coded])],
                "is not on the scale given. Correct it.",
                Remedy("If it means no answer", missing=...),
            )
        return np.isin(values, points[outside]) if outside.any() else None
    if coded.all() or not coded.any():
        return None
    low, high = points[~coded][[0, -1]]
    reach, whole = max(high - low, 10), not (points % 1).any()
    # A scale that runs below 0 runs about as far above it: -1 is an answer beside 1, and a code beside 10.
    below = (points < 0) & (
        (low >= 0 and high >= 2 + (low == 0)) | ((points < -1) & (points < 2 * low - 1) & (whole or low >= 0))
    )
    absent = np.isin(values, points[coded & (below | (points < low - reach) | (points > high + 2 * reach))])
    if high > SHORT:  # Columns may be on different scales.
        for k, column in enumerate(values.T):
            odd = np.isin(column, points[coded])
            own = column[~odd & ~np.isnan(column)]
            if len(own) >= 10 and np.abs(own).max() <= SHORT and not (own % 1).any() and np.mean(own == 0) < 0.5:
                absent[:, k] |= odd & (np.abs(column) > SHORT)
    return absent if absent.any() else None


def check_gaps(
    block: Block, values: Floats, points: Floats, counts: Ints, options: Options, codes_may_skip: bool
) -> None:
    """Refuse whole numbers that stand apart from a well-used run of them."""
    if not 2 < len(points) <= 25 or (points % 1).any():
        return
    runs = np.concatenate([[0], np.cumsum(np.diff(points) > 1)])
    main = runs == np.bincount(runs, counts).argmax()
    core, apart = counts[main], counts[~main]
    if not len(apart):
        return
    if codes_may_skip and points[-1] - points[0] < 30 and counts.min() >= 10:
        listed = [f"{point:g}" for point in points]
        raise InputError(
            f"The answers are coded {', '.join(listed)}, with gaps. Qualtrics numbers choices as they were created, so "
            "the codes may not follow the scale. The safest is to export the choices as text.",
            Remedy("If the codes do rise with the scale", scale=listed),
            Remedy("If one means no answer", missing=...),
        )
    low, high = points[main][[0, -1]]
    distance = np.maximum(points[~main] - high, low - points[~main])
    well_used = np.where(points[~main] > high, core[-1], core[0]) >= 5
    wrong = (distance > 3 * len(core)) | (well_used & ((distance > 2) | ((points[~main] == 9) & (apart >= 5))))
    ticks = len(points) == 3 and points[1] <= 2 and points[2] in (7, 8, 9) and core.min() >= 10  # yes, no and a code
    if (ticks or 3 <= len(core) <= 11) and wrong.any() and (len(apart) <= 2 or apart.sum() < 0.02 * core.sum()):
        raise block.error(
            block.codes[np.isin(values, points[~main][wrong])],
            f"stands apart from the other answers, which run from {low:g} to {high:g}. Correct it if it is mistyped.",
            Remedy("If it means no answer", missing=options.plus("missing", *(f"{p:g}" for p in points[~main][wrong]))),
            Remedy("If it is an answer", scale=f"{points[0]:g} to {points[-1]:g}"),
        )
