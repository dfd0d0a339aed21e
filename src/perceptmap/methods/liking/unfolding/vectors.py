"""The vector model of preference (MDPREF)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import Result
from perceptmap.base.choices import Prefer
from perceptmap.compute import DEFAULT_SEED, Floats, checkpoint
from perceptmap.data import TableLike, axis_signs, check_count, dimension_names
from perceptmap.methods.statistics.decomposition import principal_axes

from .chance import against_shuffled_answers
from .preferences import as_preferences, centred_rows

_MOST_STEPS = 2000
_SAMPLE = 2000  # judges, for the shuffles


@dataclass(frozen=True, eq=False, repr=False)
class VectorFit(Result):
    """Objects as points, and judges as the directions in which their liking rises.

    Attributes
    ----------
    coordinates : DataFrame, objects by dimensions
    vectors : DataFrame, judges by dimensions
        Of length 1.
    explained : Series
        The share of the variance in preference that each dimension holds.
    judges, objects : DataFrame
        As for `UnfoldingFit`, with each judge's `r2` in place of stress.
    preferences : DataFrame or None
        The answers of the judges who were placed. None in a result saved by release 0.1.0.
    """

    coordinates: pd.DataFrame
    vectors: pd.DataFrame
    explained: pd.Series
    judges: pd.DataFrame
    objects: pd.DataFrame
    converged: bool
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
        n_dims = len(self.explained)

        def refit(values: Floats) -> tuple[float, Floats]:
            liking = _liking(values, self.settings["standardize"])
            filled = _completed(liking, n_dims, 1e-3)[0]
            axes = principal_axes(filled, n_dims)[1]
            modelled = filled @ axes @ axes.T
            return float(1 - np.nansum(centred_rows(liking - modelled) ** 2) / np.nansum(liking**2)), -modelled

        values, own = as_preferences(self.preferences, self.settings["prefer"], n_dims).values, self.explained.sum()
        return against_shuffled_answers(values, refit, self.judges, ("explained", own), _SAMPLE, DEFAULT_SEED)


def vector_model(
    preferences: TableLike, n_dims: int = 2, *, prefer: Prefer | None = None, standardize: bool = True
) -> VectorFit:
    """Map preferences of the kind where more of a quality is always better, or always worse.

    Parameters
    ----------
    preferences : Table, DataFrame or array of shape (n_judges, n_objects)
        Ranks or scores. Cells may be empty.
    n_dims : int, default=2
        Dimensions of the map.
    prefer : {"high", "low"}, default=None
        Which values mean liking. It may be left out for ranks, where 1 is the favourite.
    standardize : bool, default=True
        Give every judge the same say, however much of the scale they used.

    Returns
    -------
    VectorFit
        `coordinates` (n_objects, n_dims), `vectors` (n_judges, n_dims), and each axis's share, `explained`.
        `shuffled` gives the fit of shuffled answers.

    References
    ----------
    Carroll, J. D. (1972). Individual differences and multidimensional scaling. In Shepard, Romney and Nerlove
    (eds), Multidimensional Scaling. Seminar Press.

    Examples
    --------
    >>> import perceptmap as pm
    >>> ranks = pm.read_table("examples/simulated_drink_ranks.csv")
    >>> pm.vector_model(ranks).vectors.shape
    (120, 2)
    """
    data = as_preferences(preferences, prefer, n_dims)
    liking = _liking(data.values, standardize)
    filled, converged = _completed(liking, n_dims, 1e-6)
    squares, axes = principal_axes(filled, n_dims)
    check_count("n_dims", n_dims, 1, len(squares), " for this table")
    spread = np.sqrt(squares[:n_dims] / len(liking))
    axes = axes * axis_signs(axes)
    slopes, modelled = filled @ axes / spread, filled @ axes @ axes.T
    lengths = np.linalg.norm(slopes, axis=1, keepdims=True)
    errors = centred_rows(liking - modelled)
    held = 1 - np.nansum(errors**2) / np.nansum(liking**2)
    judges, objects = data.fit_tables(-modelled)
    r2 = 1 - np.nansum(errors**2, axis=1) / np.nansum(liking**2, axis=1)
    return VectorFit(
        coordinates=data.object_frame(axes * spread),
        vectors=data.judge_frame(slopes / np.where(lengths > 1e-9, lengths, np.inf)),
        explained=pd.Series(held * spread**2 / (spread**2).sum(), dimension_names(n_dims), name="share"),
        judges=judges.assign(r2=r2[data.judge_order]),
        objects=objects,
        converged=converged,
        preferences=data.as_given(),
        settings={"n_dims": n_dims, "prefer": data.prefer, "standardize": standardize},
        notes=data.notes,
    )


def _liking(values: Floats, standardize: bool) -> Floats:
    liking = -centred_rows(values)
    return liking / np.sqrt(np.nanmean(liking**2, axis=1 if standardize else None, keepdims=True))


def _completed(liking: Floats, n_dims: int, tolerance: float) -> tuple[Floats, bool]:
    """Centred rows, with empty cells filled from the model itself.

    Each axis is shrunk by the noise (Josse and Husson 2012), or a judge with few answers would be fitted wildly.
    """
    blank = np.isnan(liking)
    filled = np.where(blank, 0, liking)
    if not blank.any():
        return filled, True
    for _ in range(_MOST_STEPS):
        checkpoint()
        level = filled.mean(axis=1, keepdims=True)
        centred = filled - level
        squares, axes = principal_axes(centred, n_dims)
        noise = (np.sum(centred**2) - squares[:n_dims].sum()) / max(min(len(filled), filled.shape[1] - 1) - n_dims, 1)
        guesses = (level + centred @ axes * (1 - noise / (1 - blank.mean()) / squares[:n_dims]).clip(0) @ axes.T)[blank]
        if np.abs(guesses - filled[blank]).max() < tolerance:
            return centred, True
        filled[blank] = guesses
    return centred, False
