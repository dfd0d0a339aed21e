"""What a panel study returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ..alignment import GpaFit
from ..base import Record, Result
from ..data import Panel
from ..inference import Regions
from .judge_maps import scree


@dataclass(frozen=True, eq=False, repr=False)
class ConsensusMap(Result):
    """The average map of some judges, turned to match the whole panel's.

    Attributes
    ----------
    share
        Of the panel's weight.
    agreement
        The share of the variation in these judges' maps that their consensus holds.
    bases
        How many judges saw each object.
    regions
        None without replicates.
    pair_tests
        object_a, object_b, distance, p, p_adjusted. A pair that too few judges saw has NaN for both.
    arrows
        For each attribute, the unit direction in which it rises, and its `r2` with the map.
    profiles
        Mean ratings, objects by attributes. Like `arrows`, empty unless judges share attributes.
    """

    name: str
    n_judges: int
    share: float
    agreement: float
    coordinates: pd.DataFrame
    bases: pd.Series
    regions: Regions | None
    pair_tests: pd.DataFrame
    arrows: pd.DataFrame
    profiles: pd.DataFrame


@dataclass(frozen=True, eq=False)
class GroupComparison(Record):
    """The maps of groups that the user named, and a permutation test of whether they differ."""

    variable: str
    p: float
    maps: tuple[ConsensusMap, ...]


@dataclass(frozen=True, eq=False, repr=False)
class PanelStudy(Result):
    """The maps of a panel.

    Attributes
    ----------
    overall, segments
        The whole panel's map, and one map for each segment, largest first. An undivided panel is one segment.
    judges
        By judge: segment, why they were set aside, weight, objects seen, kind of fit, stress, agreement with the
        overall map (`rv`) and share of the residual.
    alignment
        The generalized Procrustes analysis of the judges' maps.
    indices
        Connectivity, Dunn and silhouette by method and number of segments.
    agreement_p, split_p
        Tests of "judges share no map" and "judges disagree independently". NaN where not run.
    groups
        One comparison for each grouping variable of the panel.
    """

    overall: ConsensusMap
    segments: tuple[ConsensusMap, ...]
    judges: pd.DataFrame
    alignment: GpaFit
    indices: pd.DataFrame
    agreement_p: float
    split_p: float
    groups: tuple[GroupComparison, ...]
    panel: Panel
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    @property
    def membership(self) -> pd.Series:
        """Each judge's segment, from 1; missing for a judge who was set aside."""
        return self.judges["segment"]

    @cached_property
    def judge_scree(self) -> pd.DataFrame | None:
        """The `scree` of the report, saved with the study. None if no judge's map has a stress."""
        return None if self.judges["stress"].isna().all() else self.scree()

    def scree(self, max_dims: int = 5) -> pd.DataFrame:
        """The mean and quartiles of the judges' stress by number of dimensions. Computed on each call."""
        kept = self.membership.dropna().index
        return scree(self.panel, kept, max_dims, self.settings)
