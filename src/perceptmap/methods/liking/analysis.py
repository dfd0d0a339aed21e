"""The analysis of hedonic scores: mean liking, drivers of liking, penalty analysis and segments of taste."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, Record
from perceptmap.compute import Bools, Floats
from perceptmap.methods.sensory.anova import TwoWayAnova
from perceptmap.methods.sensory.attributes import letters
from perceptmap.methods.sensory.backgrounds import segment_backgrounds
from perceptmap.methods.sensory.scores import Scores, filled, ratio, shared_design
from perceptmap.methods.statistics import LEVEL, holm

from .drivers import lift, pooled, within_judges
from .importance import importance
from .penalties import penalty_tables
from .tastes import Tastes, tastes_of

Parts = Mapping[str, list[tuple[str, Bools]]]  # by variable: the name and members of each part of the panel


@dataclass(frozen=True, eq=False)
class Liking(Record):
    """How much the objects are liked, and why. What the data do not allow is None.

    Attributes
    ----------
    n_judges : int
        How many gave a liking.
    means : DataFrame
        By object: `mean`, `letters` (objects that share none differ) and `judges`. Where not every judge scored every
        object there is also the `adjusted_mean`, which allows for each judge's level, and which the letters compare.
    statistic, p : float
        F of the objects against judge by object.
    means_by : DataFrame or None
        `means` by variable, group and object, for the map's segments and the named groups.
    drivers : DataFrame or None
        By attribute: `effect`, `correlation`, `p`, `p_adjusted` and `measure`. A "slope" is the liking gained for each
        point of the scale, among a judge's own objects. A "lift" is the penalty-lift: mean liking when ticked less that
        when not; "just right" is the same for that answer. `share` is how often either was given. `importance` is
        the attribute's share of what all together explain (Johnson's relative weights), with a 95% interval from
        `importance_low` to `importance_high`.
    penalties, penalties_by_object : DataFrame or None
        By just-about-right attribute and side, all objects pooled or each alone: the `share` who said so, their
        `mean_drop` in liking from those who said just right, the product of the two (`penalty`), and the textbook t
        test `p`. `p_adjusted` tests only complaints with a share of 20% or more, and allows for their number and
        for each judge's own level of liking.
    tastes : Tastes or None
        The segments of taste.
    backgrounds : DataFrame or None
        Those segments by the named groups, as `PanelStudy.backgrounds`.
    explained : float
        The share of the variance in liking that the attributes explain together.
    """

    n_judges: int
    means: pd.DataFrame
    statistic: float
    p: float
    means_by: pd.DataFrame | None
    drivers: pd.DataFrame | None
    penalties: pd.DataFrame | None
    penalties_by_object: pd.DataFrame | None
    tastes: Tastes | None
    backgrounds: pd.DataFrame | None
    explained: float = np.nan


def analyze_liking(
    liking: Scores,
    scores: Scores | None,
    mapped_scales: Scores | None,
    scales: Scores | None,
    parts: Parts,
    groups: pd.DataFrame | None,
    seed: int,
) -> Liking:
    """From the liking and attributes of the same judges.

    `scales` are all their `sided_scales`, and `mapped_scales` those that are among the attributes.
    """
    fit = TwoWayAnova(liking)
    statistic, _, p = fit.test
    by = {
        (variable, name): _means(TwoWayAnova(liking.of(members)), LEVEL / len(own))
        for variable, own in parts.items()
        for name, members in own
    }
    drivers = penalties = by_object = backgrounds = None
    explained = np.nan
    if scores is not None:
        drivers, explained = _drivers(scores, liking, mapped_scales, fit.monadic, seed)
    if scales is not None:
        penalties, by_object = penalty_tables(scales, fit)
    if tastes := tastes_of(liking, "auto", seed):
        backgrounds = segment_backgrounds(tastes.membership, groups, liking.weights, "Taste ")
    return Liking(
        int((fit.counts > 0).sum()),
        _means(fit, LEVEL),
        float(statistic[0]),
        float(p[0]),
        pd.concat(by, names=["variable", "group"]) if by else None,
        drivers,
        penalties,
        by_object,
        tastes,
        backgrounds,
        explained,
    )


def _means(fit: TwoWayAnova, level: float) -> pd.DataFrame:
    marks = letters(fit, fit.test[2] <= level, level)[0]
    columns = {"mean": fit.observed[0]}
    if fit.adjusted:
        columns["adjusted_mean"] = fit.reported[0]
    columns |= {"letters": marks, "judges": fit.bases[0].astype(np.int64)}
    return pd.DataFrame(columns, fit.scores.objects, copy=False)


def _drivers(
    scores: Scores, liking: Scores, sided: Scores | None, monadic: bool, seed: int
) -> tuple[pd.DataFrame, float]:
    """The table, and the share of liking that is explained."""
    present = ~(np.isnan(scores.values) | np.isnan(liking.values))
    seen, x, y = shared_design(present), filled(scores.values), filled(liking.values)
    scales = scores.among([] if sided is None else sided.attributes.tolist())
    if sided is not None:
        x[scales] = sided.values == 0
    marked, found = scales | scores.ticks, np.full((4, len(x)), np.nan)

    def of(which: Bools) -> tuple[Floats, Floats, Floats, Floats]:
        return x if which.all() else x[which], y, seen if len(seen) == 1 else seen[which], scores.weights

    if marked.any():
        slopes, p = lift(*of(marked), monadic)
        ticks, _, known, weights = of(marked)
        given, counts = np.einsum("ajk,ajk->aj", ticks, np.broadcast_to(known, ticks.shape)), known.sum(axis=2)
        enough = np.minimum((given > 0).sum(axis=1), (given < counts).sum(axis=1)) >= FEWEST_PEOPLE
        found[:3, marked] = np.where(enough, [slopes.slope, slopes.correlation, p], np.nan)
        found[3, marked] = ratio(given @ weights, counts @ weights)
    if not marked.all():
        slopes = (pooled if monadic else within_judges)(*of(~marked))
        found[:3, ~marked] = slopes.slope, slopes.correlation, slopes.p
    effect, correlation, p, share = found
    measure = np.where(scales, "just right", "lift" if scores.ticks else "slope")
    columns = {"effect": effect, "correlation": correlation, "p": p, "p_adjusted": holm(p)}
    relative = importance(np.where(present, x, np.nan), liking, monadic, seed)
    shares = {"importance": relative.shares, "importance_low": relative.low, "importance_high": relative.high}
    table = pd.DataFrame(columns | {"measure": measure, "share": share} | shares, scores.attributes, copy=False)
    return table, relative.explained
