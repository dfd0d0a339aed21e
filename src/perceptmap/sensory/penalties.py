"""Just-about-right (JAR) scales, and penalty analysis."""

import numpy as np
import pandas as pd

from ..base import FEWEST_PEOPLE
from ..compute import Floats
from ..inference import effective_size, holm, two_sided_p
from .association import lift
from .scores import Scores, crossed, filled, ratio
from .two_way import TwoWay

COMMON = 0.2  # By custom, a complaint is acted on if a fifth of the answers make it.
SIDES = pd.Index(["too little", "too much"], name="side")
_SHARES = pd.Index(["too_little", "just_right", "too_much"])
_MEASURES = pd.Index(["share", "mean_drop", "penalty", "p", "p_adjusted"])


def sided_scales(scores: Scores, names: tuple[str, ...], liking: Scores | None) -> Scores | None:
    """The `sides` of the named attributes, if there are any."""
    if not names or not (scales := scores.among(names)).any():
        return None
    found = sides(scores.values[scales], None if liking is None else liking.values[0])
    return scores._replace(values=found, attributes=scores.attributes if scales.all() else scores.attributes[scales])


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


def penalty_tables(scales: Scores, liking: TwoWay) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The penalties of all objects pooled, and of each object. The values of `scales` are `sides`."""
    off, right, seen, y = _arrays(scales.values, liking.scores)
    weights, index = scales.weights, crossed(scales.attributes, SIDES)
    flat = [array.reshape(len(array), -1, 1) for array in (off, right, seen, y)]
    overall = {name: column[:, 0] for name, column in _drops(np.repeat(weights, y.shape[2]), *flat).items()}
    people = np.minimum(off.any(axis=2).sum(axis=1), right.any(axis=2).sum(axis=1))
    for name in ("mean_drop", "penalty", "p"):
        overall[name] = np.where(people >= FEWEST_PEOPLE, overall[name], np.nan)
    overall["p_adjusted"] = _adjusted(overall, lift(off, y, off + right, weights, liking.monadic)[1])

    each = _drops(weights, off, right, seen, y)
    own = each if liking.monadic else _drops(weights, off, right, seen, liking.residuals)
    each["p_adjusted"] = _adjusted(each, np.where(own["mean_drop"] > 0, own["p"], 1.0))
    cells = crossed(scales.objects, scales.attributes, SIDES)
    pooled, by_object = (np.transpose([columns[name] for name in _MEASURES]) for columns in (overall, each))
    return pd.DataFrame(pooled, index, _MEASURES), pd.DataFrame(np.vstack([*by_object]), cells, _MEASURES)


def _adjusted(drops: dict[str, Floats], within_judges: Floats) -> Floats:
    """The one-sided test that a common complaint costs liking, also once each judge's own level is taken out."""
    p = np.maximum(drops["p"], within_judges)
    p = np.where(drops["mean_drop"] > 0, p / 2, 1 - p / 2)
    return np.maximum(holm(np.where(drops["share"] >= COMMON, p, np.nan)), drops["p"])


def _arrays(sided: Floats, liking: Scores) -> tuple[Floats, Floats, Floats, Floats]:
    """For each attribute and side: answers on that side, those just right, all that come with a liking; the liking."""
    sided = np.repeat(np.where(np.isnan(liking.values), np.nan, sided), 2, axis=0)
    side = np.tile([-1, 1], len(sided) // 2)[:, None, None]
    return 1.0 * (sided == side), 1.0 * (sided == 0), 1.0 * ~np.isnan(sided), filled(liking.values)


def _drops(weights: Floats, off: Floats, right: Floats, seen: Floats, y: Floats) -> dict[str, Floats]:
    """Mean drops over the middle axis, with the t test of pooled variance at the effective sizes."""
    both = np.stack([off, right])
    totals, sizes = weights @ both, effective_size(weights, both)
    means = ratio(weights @ (both * y), totals)
    variances = (ratio(weights @ (both * y**2), totals) - means**2).clip(0)
    freedom = sizes.sum(axis=0) - 2
    error = np.sqrt(ratio((sizes * variances).sum(axis=0), freedom) * ratio(1, sizes).sum(axis=0))
    enough = np.einsum("sajk->sak", both).min(axis=0) >= FEWEST_PEOPLE
    drop = np.where(enough, means[1] - means[0], np.nan)
    share = ratio(totals[0], (weights @ seen) * (np.einsum("ajk->ak", seen) >= FEWEST_PEOPLE))
    return {"share": share, "mean_drop": drop, "penalty": share * drop, "p": two_sided_p(ratio(drop, error), freedom)}
