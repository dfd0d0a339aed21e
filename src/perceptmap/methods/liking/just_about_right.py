"""Just-about-right (JAR) scales: which answers are too little or too much, and how many give them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats
from perceptmap.methods.sensory.scores import Scores, crossed, ratio

_SHARES = pd.Index(["too_little", "just_right", "too_much"])


def sided_scales(scores: Scores, names: Iterable[object], liking: Scores | None) -> Scores | None:
    """The `sides` of the named attributes, if anyone answered any."""
    if not (scales := scores.among(names) & ~np.isnan(scores.values).all(axis=(1, 2))).any():
        return None
    found = sides(scores.values[scales], None if liking is None else liking.values[0])
    return scores._replace(values=found, attributes=scores.attributes if scales.all() else scores.attributes[scales])


def joined(first: Scores | None, second: Scores | None) -> Scores | None:
    """Two sets of scales that the same judges answered, as one."""
    if first is None or second is None:
        return second if first is None else first
    attributes = first.attributes.append(second.attributes).rename("attribute")
    return first._replace(values=np.concatenate([first.values, second.values]), attributes=attributes)


def sides(values: Floats, liking: Floats | None = None) -> Floats:
    """-1 for too little, 0 for just right and 1 for too much, of scales along the first axis.

    Just right is the middle category, or the middle fifth of a line. An end of one scale may have gone unused, so the
    scales are taken to share their range, unless the answers show that one has its own.
    """
    flat = values.reshape(len(values), -1)
    lows, highs = np.fmin.reduce(flat, axis=1), np.fmax.reduce(flat, axis=1)
    signed, found = (lows <= 0) & (lows < 0).any(), np.empty(values.shape)
    for peers in filter(np.any, (signed, ~signed)):
        ends = _ends(np.fmin.reduce(lows[peers]), np.fmax.reduce(highs[peers]))
        found[peers] = _sided(values[peers], *ends)
        for k in np.flatnonzero(peers):
            own = _ends(lows[k], highs[k])
            if sum(own) != sum(ends) and _has_own_middle(other := _sided(values[k], *own), found[k], liking):
                found[k] = other
    return found


def _ends(low: float, high: float) -> tuple[float, float]:
    """Of the scale whose least and greatest answers are these."""
    if low < 0:
        return min(low, -high), max(high, -low)
    if high > 11 or (high > 10 and low < 1):
        return 0.0, 100.0 if high > 15 else 15.0
    low = float(low >= 1 and not 9 < high <= 10)
    return low, low + 2 * np.ceil((high - low) / 2)


def _sided(values: Floats, low: float, high: float) -> Floats:
    gaps = values - (low + high) / 2
    return np.sign(gaps) * (np.abs(gaps) >= (high - low) / 10)


def _has_own_middle(own: Floats, shared: Floats, liking: Floats | None) -> bool:
    """If no answer is at the shared middle, or liking is higher at its own: clearly so, if both sides were used."""
    if not ((own < 0).any() and (own > 0).any()):
        return False
    if liking is None or not (shared == 0).any():
        return not (shared == 0).any()
    here, there = (liking[(side == 0) & ~np.isnan(liking)] for side in (own, shared))
    if min(len(here), len(there)) < FEWEST_PEOPLE:
        return False
    margin = 2 * np.nanstd(liking) * np.sqrt(1 / len(here) + 1 / len(there))
    return bool(here.mean() - there.mean() > margin * ((shared < 0).any() and (shared > 0).any()))


def scale_shares(scales: Scores) -> pd.DataFrame:
    """By object and attribute, the shares who found too little, just right and too much. The values are `sides`."""
    totals = np.stack([scales.weights @ (scales.values == side) for side in (-1, 0, 1)], axis=2)
    enough = (~np.isnan(scales.values)).sum(axis=1) >= min(FEWEST_PEOPLE, len(scales.judges))
    shares = ratio(totals, totals.sum(axis=2, keepdims=True) * enough[..., None]).transpose(1, 0, 2)
    index = crossed(scales.objects, scales.attributes)
    return pd.DataFrame(shares.reshape(-1, 3), index, _SHARES)
