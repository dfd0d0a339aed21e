"""Penalty analysis: the liking that is lost where a just-about-right scale is off."""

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
_MEASURES = pd.Index(["share", "mean_drop", "penalty", "p", "p_adjusted"])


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
