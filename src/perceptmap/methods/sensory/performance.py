"""Panel performance: discrimination, agreement, repeatability and the mixed assessor model (MAM)."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import Record
from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics import LEVEL, holm

from .anova import TwoWayAnova
from .assessor_model import Interaction, split_interaction
from .replicates import OneWayAnova, f_test, independent_share, one_way
from .scores import Scores, about_own_mean, crossed, dot, filled, ratio

MOST_DETAILED = 200  # judges, for the table by judge and attribute
_BORROWED = 8  # degrees of freedom
MEASURES = ["agreement", "repeatability"]  # by which a judge is the weakest

REVERSED = "reverses the scales"
DISAGREES = "disagrees with the panel"
UNDISCERNING = "does not tell the objects apart"
ERRATIC = "repeats poorly"


@dataclass(frozen=True, eq=False)
class Performance(Record):
    """How well each judge did, those set aside included. What needs replicates is NaN without them.

    Attributes
    ----------
    judges : DataFrame
        Best first. `rank` follows `agreement`, the correlation with the other judges' means. `discrimination` is the
        share of attributes on which the judge tells the objects apart (p <= 0.05), and `repeatability` the intraclass
        correlation of their replicates. For all three, higher is better. `level` (points above the panel) and
        `scaling` (1 is the panel's range) are use of the scale; `disagreement` is what is left after them, and `error`
        the standard deviation of replicates, both in points. `verdict` names a fault, or is "".
    attributes : DataFrame
        By attribute: the judges' median `agreement`; the share of them with `discrimination`; `repeatability` and
        `error`; and F and p of the judge-by-object `interaction`, and of its two parts, `scaling` and `disagreement`.
    details : DataFrame or None
        The measures of `judges` by judge and attribute, with `p_discrimination`, `p_disagreement` and whether that one
        scale is `reversed`. None past 200 judges.
    """

    judges: pd.DataFrame
    attributes: pd.DataFrame
    details: pd.DataFrame | None

    @property
    def replicated(self) -> bool:
        """Whether there were replicates to judge by."""
        return bool(self.judges["repeatability"].notna().any())

    @property
    def weakest(self) -> Hashable:
        """The judge who falls furthest below the median in agreement and repeatability together.

        If any judge has a fault, it is one of those.
        """
        measures = self.judges[MEASURES]
        standing = (measures - measures.median()).sum(axis=1)
        faulted = self.judges["verdict"] != ""
        return (standing[faulted] if faulted.any() else standing[measures["agreement"].notna()]).idxmin()

    def worst_attribute(self, judge: Hashable) -> Hashable | None:
        """Where a judge falls furthest below the median judge, in the same way. None without `details`.

        Each gap is multiplied by that median, so that an attribute which nobody can score is nobody's worst.
        """
        if self.details is None:
            return None
        measures = self.details[MEASURES]
        typical = measures.groupby(level="attribute", sort=False).transform("median")
        gaps = (measures - typical) * typical.clip(0)
        standing = pd.DataFrame(gaps.xs(judge, level="judge")).sum(axis=1, min_count=1).dropna()
        return None if standing.empty else standing.idxmin()


class _Products(NamedTuple):
    """Sums of squares and products of a judge's centred scores and the panel's."""

    own: Floats
    cross: Floats
    panel: Floats
    rank: Floats  # the objects compared, less one

    @property
    def agreement(self) -> Floats:
        """A judge who scored all objects alike has 0."""
        correlation = filled(ratio(self.cross, np.sqrt(self.own * self.panel))).clip(-1, 1)
        return np.where((self.rank > 0) & (self.panel > 0), correlation, np.nan)

    @property
    def unexplained(self) -> Floats:
        """What no stretching of the panel's scores accounts for. Turning them round is no use of the scale."""
        return (self.own - filled(ratio(self.cross.clip(0) ** 2, self.panel))).clip(0)

    def pooled(self, scales: Floats | float) -> "_Products":
        """Added over attributes."""
        return _Products._make([*((part * scales).sum(axis=0) for part in self[:3]), self.rank.sum(axis=0)])


def panel_performance(fit: TwoWayAnova, kept: Bools, replicates: pd.DataFrame | None) -> Performance | None:
    """From the fit of all judges, of whom those `kept` set the standard. None if no judge can be held against it."""
    scores, rank = fit.scores, np.broadcast_to((fit.counts - 1).clip(0), fit.centred.shape[:2])
    own = dot(fit.centred, fit.centred)
    scales = filled(ratio(rank.sum(axis=1), own.sum(axis=1) * fit.varies))[:, None]  # so that units do not matter
    leaning = (scales * (own - dot(fit.centred, fit.residuals))).sum(axis=0)
    # Judges who oppose the panel would blur the standard, and in a small panel cancel it.
    standard = fit.weights * kept * (leaning >= 0)
    others, cross = _others(fit, standard if (standard > 0).sum() > 1 else fit.weights)
    cells = _Products(own, cross, others, rank)
    overall = cells.pooled(scales)
    if np.isnan(overall.agreement).all():
        return None
    levels = ratio(dot(fit.values, fit.seen) - (fit.seen @ filled(fit.means)[..., None])[..., 0], fit.counts)
    absent = np.full(own.shape, np.nan)
    repeated = None if replicates is None else one_way(scores, replicates)
    each = repeated or OneWayAnova(absent, absent, absent, absent, absent)
    p, tested = each.p, each.dof > 0
    units = filled(ratio(1, (each.between + each.within).sum(axis=1, keepdims=True)))
    whole = each.pooled(0, units)
    independent = 1.0 if replicates is None else independent_share(replicates.reindex(columns=scores.attributes), units)

    judges = {
        "discrimination": ratio((p <= LEVEL).sum(axis=0), (tested & fit.varies[:, None]).sum(axis=0)),
        "agreement": overall.agreement,
        "repeatability": whole.repeatability,
        "level": ratio(filled(levels).sum(axis=0), (~np.isnan(levels)).sum(axis=0)),
        "scaling": ratio(overall.cross, overall.panel),
        "disagreement": np.sqrt(ratio(cells.unexplained.sum(axis=0), (rank - 1).clip(0).sum(axis=0))),
        "error": np.sqrt(each.pooled(0).error),
        "verdict": _verdicts(overall, whole, p, independent),
    }
    order = np.argsort(-judges["agreement"].round(10), kind="stable")
    ranks = pd.arrays.IntegerArray(order.argsort() + 1, np.isnan(judges["agreement"]))
    details = _details(scores, cells, each, levels) if len(scores.judges) <= MOST_DETAILED else None
    columns: dict[str, Any] = {"rank": ranks} | judges
    table = pd.DataFrame({name: column[order] for name, column in columns.items()}, scores.judges[order])
    return Performance(table, _attributes(fit, cells, each), details)


def _others(fit: TwoWayAnova, weights: Floats) -> tuple[Floats, Floats]:
    """The squares of the other judges' means over each judge's objects, and their products with that judge's scores."""
    totals = weights @ fit.seen
    left = (totals[:, None] - weights[:, None]) * fit.seen
    shares = np.divide(1, left, out=np.zeros(left.shape), where=left > 1e-9 * weights.max())
    # Each judge's view of the objects, on one footing even if they saw different ones.
    views = fit.centred if fit.complete else (fit.residuals + filled(fit.means)[:, None]) * fit.seen
    means: Floats = (weights @ views)[:, None] - views * weights[:, None]
    means *= shares
    means = about_own_mean(means, 1.0 * (shares > 0))
    squares = dot(means, means)
    return squares * (squares > 1e-20 * np.einsum("ajk,ajk->a", views, views)[:, None]), dot(means, fit.centred)


def _verdicts(overall: _Products, whole: OneWayAnova, p: Floats, independent: float) -> np.ndarray:
    """A fault is a score far below those of this panel's other judges, allowing for their number."""
    z, typical, far, very_far = _low_outliers(overall.agreement, overall.rank)
    repeats_badly = _low_outliers(whole.repeatability, whole.dof)[3]
    repeats_badly |= _under_half(whole.repeatability, whole.dof * independent)
    tests = (~np.isnan(p)).sum(axis=0)
    blind = (whole.dof > 0) & ~(np.fmin.reduce(p, axis=0) * tests <= LEVEL) & ~(whole.p <= LEVEL)
    # Clearly below 0, or nearer to the mirror of a typical judge than to 0.
    reverses = far & ((z * np.sqrt(overall.rank) < -2) | (z < -abs(typical) / 2))
    # Few judges say little of their spread. Even so, many scores can show that one has next to no agreement.
    unrelated = far & (z < typical / 3) & ((typical - z) * np.sqrt(overall.rank) > 5)
    faults = [reverses, blind, unrelated | (very_far & (z < typical / 2)), repeats_badly]
    return np.select(faults, [REVERSED, UNDISCERNING, DISAGREES, ERRATIC], "").astype(object)


def _low_outliers(correlations: Floats, dof: Floats) -> tuple[Floats, float, Bools, Bools]:
    """Fisher's z, its median, and which are far below it: if the panel's spread were known, and since it is not."""
    z = np.arctanh(correlations.clip(-0.999, 0.999))
    if (count := int((known := ~np.isnan(z)).sum())) < 3:
        return z, np.nan, np.zeros(len(z), bool), np.zeros(len(z), bool)
    typical = float(np.median(z[known]))
    gaps = (z - typical) * np.sqrt(dof)
    spread = max(1.4826 * np.median(np.abs(gaps[known])), 1.0)  # Sampling error alone would give 1.
    very_far = gaps < spread * scipy.special.stdtrit(max(0.37 * count, 2), LEVEL / 2 / count)  # 37% is the MAD's worth.
    agreeing = typical * np.sqrt(dof) > 2 * spread
    return z, typical, very_far | (agreeing & (gaps < spread * scipy.special.ndtri(LEVEL / count))), very_far


def _under_half(correlations: Floats, dof: Floats) -> Bools:
    """Those under half of the median, and below it by more than sampling error, however much the others differ."""
    if (count := int((~np.isnan(correlations)).sum())) < 3:
        return np.zeros(len(correlations), bool)
    z = np.arctanh(correlations.clip(-0.999, 0.999))
    error = np.sqrt(ratio(1 + np.pi / 2 / count, dof))  # The median has an error too.
    below = z - np.nanmedian(z) < error * scipy.special.ndtri(LEVEL / count)
    return below & (correlations < np.nanmedian(correlations) / 2)


def _details(scores: Scores, cells: _Products, each: OneWayAnova, levels: Floats) -> pd.DataFrame:
    agreement, dof = cells.agreement, cells.rank - 1
    f, p = f_test(each.between, each.rank, each.within, each.dof)
    columns = {
        "discrimination": f,
        "p_discrimination": p,
        "agreement": agreement,
        "repeatability": each.repeatability,
        "level": levels,
        "scaling": ratio(cells.cross, cells.panel),
        "disagreement": np.sqrt(ratio(cells.unexplained, dof)),
        "p_disagreement": f_test(cells.unexplained * each.repeats, dof, each.within, each.dof)[1],
        "error": np.sqrt(each.error),
        "reversed": _reversed(cells) & (not scores.ticks),
    }
    index = crossed(scores.judges, scores.attributes)
    return pd.DataFrame({name: column.T.ravel() for name, column in columns.items()}, index)


def _reversed(cells: _Products) -> Bools:
    """Slopes that are clearly negative, nearer to the panel's mirror than to 0, and below the panel's beyond doubt.

    A few objects say little of a judge's error on one attribute, so it is drawn towards that of all judges.
    """
    slopes, dof = ratio(cells.cross, cells.panel), (cells.rank - 1).clip(0)
    left = (cells.own - filled(slopes) * cells.cross).clip(0)
    usual = ratio(cells.cross.sum(axis=1), cells.panel.sum(axis=1)).clip(0)[:, None]
    pooled = ratio(left.sum(axis=1), dof.sum(axis=1))[:, None]
    errors = np.sqrt(ratio((left + _BORROWED * pooled) / (dof + _BORROWED), cells.panel * (dof > 0)))
    negative, below = (scipy.special.stdtr(dof + _BORROWED, ratio(slopes - b, errors)) for b in (0, usual))
    return (negative <= LEVEL / 5) & (slopes < -usual / 2) & (holm(below) <= LEVEL)


def _attributes(fit: TwoWayAnova, cells: _Products, each: OneWayAnova) -> pd.DataFrame:
    """The mixed assessor model parts the interaction in two. A slope that is negative by chance is still scaling."""
    panel, ordered = each.pooled(1), np.sort(cells.agreement, axis=1)
    middle = (~np.isnan(ordered)).sum(axis=1, keepdims=True) - np.array([1, 0])
    columns = {
        "discrimination": ratio((each.p <= LEVEL).sum(axis=1), (each.dof > 0).sum(axis=1)),
        "agreement": np.take_along_axis(ordered, middle.clip(0) // 2, axis=1).mean(axis=1),
        "repeatability": panel.repeatability,
        "error": np.sqrt(panel.error),
    }
    parts = Interaction._make(np.full((4, len(ordered)), np.nan))
    if panel.dof.any():
        parts = split_interaction(fit, _reversed(cells))
    for name, test in {
        "interaction": f_test(parts.total * panel.repeats, parts.df, panel.within, panel.dof),
        "scaling": f_test(parts.scaling, parts.df_scaling, parts.disagreement, parts.df_disagreement),
        "disagreement": f_test(parts.disagreement * panel.repeats, parts.df_disagreement, panel.within, panel.dof),
    }.items():
        columns[f"f_{name}"], columns[f"p_{name}"] = test
    return pd.DataFrame(columns, fit.scores.attributes)
