"""Unfolding: the ideal-point model of preference."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result
from perceptmap.base.choices import Conditionality, Prefer, Ties, UnfoldingLevel
from perceptmap.compute import DEFAULT_SEED, Floats, threads
from perceptmap.data import TableLike, check_choice, check_count
from perceptmap.methods.mds.engine import TIES
from perceptmap.methods.procrustes import principal_rotation
from perceptmap.methods.statistics.decomposition import check_amounts

from .chance import against_shuffled_answers
from .preferences import as_preferences
from .search import SAMPLE, Model, disparities, search

_LEAST_VARIATION = 0.15  # The typical judge's coefficient of variation of distances; ranks have about 0.5.
_FEW_STARTS = 2  # for each shuffle


@dataclass(frozen=True, eq=False, repr=False)
class UnfoldingFit(Result):
    """Objects and judges on one map, each judge nearest to what they like best.

    Attributes
    ----------
    coordinates, ideal_points : DataFrame
        Of the objects and of the judges.
    stress : float
        Kruskal's stress-1 over all answers, without the penalty.
    degenerate : bool
        Whether the typical judge is about equally far from every object, so that the map says little.
    judges : DataFrame
        Each judge's `answers`, rank correlation with the map (`spearman`), `favourite_recovered` and `stress`.
    objects : DataFrame
        Each object's `mean_rank`, and its share of `first_choices` in the data and on the map.
    preferences : DataFrame or None
        The answers of the judges who were placed. None in a result saved by release 0.1.0.
    """

    coordinates: pd.DataFrame
    ideal_points: pd.DataFrame
    stress: float
    converged: bool
    degenerate: bool
    judges: pd.DataFrame
    objects: pd.DataFrame
    preferences: pd.DataFrame | None
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    @cached_property
    def shuffled(self) -> pd.DataFrame | None:
        """By measure of fit: `observed`, its mean when each judge's answers are `shuffled`, and `p`.

        It is computed when first needed, and saved with the result. None without `preferences`.
        """
        if self.preferences is None:
            return None
        settings, n_dims = self.settings, self.coordinates.shape[1]
        model = _model(*(settings[name] for name in ("level", "conditionality", "ties", "penalty")))
        # With few objects for each dimension, a thorough search finds much more in noise than a short one.
        rough = len(self.coordinates) > 4 * n_dims
        n_starts = min(_FEW_STARTS, settings["n_starts"]) if rough else settings["n_starts"]

        def refit(values: Floats) -> tuple[float, Floats]:
            points = search(values, model, n_dims, n_starts, settings["seed"], rough=rough).points
            d, fitted = disparities(values, model, points)
            return float(np.sqrt(np.nansum((d - fitted) ** 2) / np.nansum(d**2))), d

        values = as_preferences(self.preferences, settings["prefer"], n_dims).values
        return against_shuffled_answers(values, refit, self.judges, ("stress", self.stress), SAMPLE, settings["seed"])


def unfold(
    preferences: TableLike,
    n_dims: int = 2,
    *,
    prefer: Prefer | None = None,
    level: UnfoldingLevel = "ordinal",
    conditionality: Conditionality = "row",
    ties: Ties = "primary",
    penalty: float = 0.75,
    n_starts: int = 20,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> UnfoldingFit:
    """Map objects together with each judge's ideal.

    Parameters
    ----------
    preferences : Table, DataFrame or array of shape (n_judges, n_objects)
        Ranks or scores. Cells may be empty.
    n_dims : int, default=2
        Dimensions of the map.
    prefer : {"high", "low"}, default=None
        Which values mean liking. It may be left out for ranks, where 1 is the favourite.
    level : {"ordinal", "interval", "ratio"}, default="ordinal"
        What of the answers the distances must keep.
    conditionality : {"row", "unconditional"}, default="row"
        Whether answers are compared only within a judge, or between judges too.
    ties : {"primary", "secondary"}, default="primary"
        At the ordinal level, "primary" lets equal values get different distances; "secondary" does not.
    penalty : float, default=0.75
        From 0 to 1: the share of the loss that asks for distances proportional to the ranks. Without it, the best
        fit is usually a useless map with all distances equal.
    n_starts : int, default=20
        Independent fits, of which the best is kept.
    seed : int, default=1
        Of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    UnfoldingFit
        `coordinates` (n_objects, n_dims), `ideal_points` (n_judges, n_dims), `stress`, and the fit of `judges`.
        `shuffled` gives the fit of shuffled answers.

    References
    ----------
    Borg, I. and Groenen, P. J. F. (2005). Modern Multidimensional Scaling, 2nd edition, chapters 14 and 15. Springer.

    Examples
    --------
    >>> import perceptmap as pm
    >>> ranks = pm.read_table("examples/simulated_drink_ranks.csv")
    >>> fit = pm.unfold(ranks)
    >>> fit.coordinates.shape, fit.ideal_points.shape
    ((10, 2), (120, 2))
    """
    check_choice("level", level, get_args(UnfoldingLevel))
    check_choice("conditionality", conditionality, get_args(Conditionality))
    check_choice("ties", ties, TIES)
    check_count("n_starts", n_starts, 1)
    if not 0 <= penalty <= 1:
        raise InputError(f"penalty must be from 0 to 1; got {penalty!r}.")
    data = as_preferences(preferences, prefer, n_dims)
    if level == "ratio":
        if data.prefer == "high":
            raise InputError("Ratings of liking do not say where distance is zero. Use the interval or ordinal level.")
        check_amounts(
            pd.DataFrame(index=data.judges, columns=data.objects), np.nan_to_num(data.values), "the ratio level"
        )
    n, model = len(data.values), _model(level, conditionality, ties, penalty)
    with threads(n_jobs):
        best = search(data.values, model, n_dims, n_starts, seed)
    d, fitted = disparities(data.values, model, best.points)
    errors, sizes = np.nansum((d - fitted) ** 2, axis=1), np.nansum(d**2, axis=1)
    unit = np.nanmean(data.values**2) if level == "ratio" else 1.0
    points = (best.points - best.points[n:].mean(axis=0)) * np.sqrt(unit / np.nanmean(d**2))
    points = points @ principal_rotation(points[n:])
    judges, objects = data.fit_tables(d)
    return UnfoldingFit(
        coordinates=data.object_frame(points[n:]),
        ideal_points=data.judge_frame(points[:n]),
        stress=float(np.sqrt(errors.sum() / sizes.sum())),
        converged=best.converged,
        degenerate=bool(np.median(np.nanstd(d, axis=1) / np.nanmean(d, axis=1)) < _LEAST_VARIATION),
        judges=judges.assign(stress=np.sqrt(errors / sizes)[data.judge_order]),
        objects=objects,
        preferences=data.as_given(),
        settings={
            "n_dims": n_dims,
            "prefer": data.prefer,
            "level": level,
            "conditionality": conditionality,
            "ties": ties,
            "penalty": penalty,
            "n_starts": n_starts,
            "seed": seed,
        },
        notes=data.notes,
    )


def _model(level: str, conditionality: str, ties: str, penalty: float) -> Model:
    return Model(level, conditionality == "row", ties == "primary", penalty)
