"""The results of a panel study: consensus maps, group comparisons and tracking."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from perceptmap.base import Record, Result
from perceptmap.compute import threads
from perceptmap.data import Panel, coordinate_frame
from perceptmap.methods.liking.analysis import Liking
from perceptmap.methods.procrustes import GpaFit
from perceptmap.methods.statistics import Regions

from . import mdsvarext
from .contrasts import Contrasts
from .preparation import Prepared, without_blank_attributes
from .segments.indices import model_indices
from .sensory_results import SensoryResults, analyze_attributes
from .supplementary import observed_means


@dataclass(frozen=True, eq=False, repr=False)
class ConsensusMap(Result):
    """The map of some judges, turned to match the whole panel's.

    Attributes
    ----------
    share : float
        Of the panel's weight.
    agreement : float
        The share of the variation in these judges' answers, or under MDSvarext their maps, that they have in common.
    coordinates : DataFrame of objects by dimensions
    explained : Series by dimension
        Each axis's share of all the variation between objects.
    bases : Series by object
        How many judges saw each object.
    regions : Regions or None
        None without replicates.
    regions_on_axes : Regions or None
        Where a further axis is nearly tied with the last, `regions` mostly show that the two could swap. These are then
        for the objects' places on the axes as they are, and the report draws them.
    pair_tests : DataFrame
        object_a, object_b, `distance` on the map, `full_distance` in all dimensions, p, p_adjusted. A pair that too few
        judges saw has NaN for the last two.
    arrows : DataFrame by attribute
        The unit direction in which each rises, and its `r2` with the map.
    profiles : DataFrame of objects by attributes
        Plain weighted mean ratings, or tick rates. Like `arrows`, empty unless judges share attributes.
    """

    name: str
    n_judges: int
    share: float
    agreement: float
    coordinates: pd.DataFrame
    explained: pd.Series
    bases: pd.Series
    regions: Regions | None
    pair_tests: pd.DataFrame
    arrows: pd.DataFrame
    profiles: pd.DataFrame
    regions_on_axes: Regions | None = None


@dataclass(frozen=True, eq=False)
class GroupComparison(Record):
    """The maps of groups that the user named, a permutation test of whether they differ, and where they do."""

    variable: str
    p: float
    maps: tuple[ConsensusMap, ...]
    contrasts: Contrasts | None


@dataclass(frozen=True, eq=False, repr=False)
class Tracking(Result):
    """Waves on one map.

    Attributes
    ----------
    paths : DataFrame by wave and object
        Each wave's places on one map, matched on the objects that did not move.
    moves : DataFrame by object
        For each object in both the first wave and the last: its move along each dimension, and its `distance`. Then the
        least `p` and `p_adjusted` of its changes, from one wave to the next or from the first to the last, and whether
        it `moved` by more than sampling error. Those three are missing unless the waves have judges.
    contrasts : Contrasts or None
        Each of those changes, the attributes on which objects moved, and shifts of the whole category.
    anchors : Index
        The objects that never moved.
    arrows : DataFrame or None
        The directions of the attributes, if there are any.
    disparity : float
        Procrustes m² between the first map and the last.
    bases : DataFrame by wave, or None
        `judges`, and how many of them were `paired` with themselves in the wave before; with survey weights,
        their `effective` number too.
    ticks : bool
        Whether means are shares of judges who ticked.
    trends : DataFrame by wave, object and attribute, or None
        The weighted mean or share as `observed`, with its `base`; and as `smoothed`, with a 95% interval from `low` to
        `high`. None unless judges share attributes.
    changes : DataFrame or None
        Tests of the observed levels. By object and attribute, the last wave is compared with the one before, and with
        the first, by themselves or by the slope through all:
        `since`, `before`, `now`, `difference`, `p`, and `p_adjusted` over the whole table.
    measures : DataFrame by attribute, or None
        Whether it is a `percent` of people, and whether it is `mapped`, as awareness and liking are not.
    smoothed_paths : DataFrame by wave and object, or None
        Where the smoothed levels lie on the map.
    """

    paths: pd.DataFrame
    moves: pd.DataFrame
    contrasts: Contrasts | None
    anchors: pd.Index
    arrows: pd.DataFrame | None
    disparity: float
    bases: pd.DataFrame | None
    ticks: bool
    nouns: Mapping[str, str]
    notes: tuple[str, ...]
    trends: pd.DataFrame | None = None
    changes: pd.DataFrame | None = None
    measures: pd.DataFrame | None = None
    smoothed_paths: pd.DataFrame | None = None

    @property
    def waves(self) -> pd.Index:
        """Their names, in order."""
        return self.paths.index.unique("wave")

    def wave(self, name: object) -> pd.DataFrame:
        """One wave's map."""
        return self.paths[self.paths.index.get_level_values("wave") == name].droplevel("wave")

    @property
    def coordinates(self) -> pd.DataFrame:
        """The last wave's map."""
        return self.wave(self.waves[-1])

    @property
    def previous(self) -> pd.DataFrame:
        """The first wave's map."""
        return self.wave(self.waves[0])

    @property
    def came(self) -> pd.Index:
        """Objects in the last wave but not in the first."""
        return self.coordinates.index.difference(self.previous.index, sort=False)

    @property
    def went(self) -> pd.Index:
        """Objects in the first wave but not in the last."""
        return self.previous.index.difference(self.coordinates.index, sort=False)


@dataclass(frozen=True, eq=False)
class Workings:
    """What a fit made on its way, and need not make again. A study that was loaded has none of it."""

    prepared: Prepared | None = None
    own_maps: mdsvarext.OwnMaps | None = None
    indices: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False, repr=False)
class PanelStudy(Result):
    """The maps of a panel.

    Attributes
    ----------
    overall : ConsensusMap
    segments : tuple of ConsensusMap
        Largest first. An undivided panel is one segment.
    roster : DataFrame by judge
        Segment, why they were set aside, weight, objects seen, and the correlation of their answers with the others'
        (`agreement`). If judges differ along a continuum, their place on it.
    agreement_p, split_p, gap_p : float
        Tests of "judges share no map", "judges disagree only by noise" and "no gap parts them". NaN where not run.
    verdict : str
        "distinct" or "opposed" where a gap parts segments; "continuum" where judges disagree with no gap; "none"; or
        "forced" by the settings. Where the design could show only a gap, or nothing, "limited" or "untested".
    contrasts : Contrasts or None
        The objects and attributes on which the segments differ.
    continuum : DataFrame or None
        The pairs of objects whose distance changes most along the continuum, at its `low` and `high` ends.
    ends : tuple of ConsensusMap
        The maps of the judges towards those two ends, without regions or tests. Empty unless there is a continuum.
    groups : tuple of GroupComparison
        One for each grouping variable of the panel.
    tracking : Tracking or None
        If the `panel` has several waves. All else is then of the last.
    method : str
        What was done. `settings["model"]` names the model.
    supplementary : DataFrame or None
        By object that shapes nothing: its place on the overall map, its `base`, and the `reason`.
    """

    overall: ConsensusMap
    segments: tuple[ConsensusMap, ...]
    roster: pd.DataFrame
    agreement_p: float
    split_p: float
    verdict: str
    contrasts: Contrasts | None
    continuum: pd.DataFrame | None
    groups: tuple[GroupComparison, ...]
    tracking: Tracking | None
    panel: Panel
    method: str
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    supplementary: pd.DataFrame | None = None
    gap_p: float = math.nan
    ends: tuple[ConsensusMap, ...] = ()
    _workings: Workings = field(default_factory=Workings)

    @property
    def membership(self) -> pd.Series:
        """Each judge's segment, from 1; missing for a judge who was set aside."""
        return self.roster["segment"]

    @cached_property
    def readings(self) -> SensoryResults:
        """What the answers say beside the map: `attributes`, by segment and group too, the `ideal`, judges' `words`,
        and the next three. Computed when first needed, and saved with the study.
        """

        def place(profiles: pd.DataFrame) -> pd.DataFrame:
            prepared = self._prepared
            points = prepared.model().place(profiles.reindex(columns=prepared.attributes).to_numpy())
            return coordinate_frame(points, profiles.index)

        with threads(None):
            panel = without_blank_attributes(self._mapped)[0]
            if len(self.overall.coordinates) < len(panel.objects):
                panel = panel.of_objects(self.overall.coordinates.index)
            return analyze_attributes(panel, self.membership, self.overall.coordinates, place, self.settings["seed"])

    @property
    def attribute_tests(self) -> pd.DataFrame | None:
        """By attribute: whether the objects differ on it. None unless judges share attributes."""
        return None if (table := self.readings.attributes) is None else table.tests

    @property
    def factor_tests(self) -> pd.DataFrame | None:
        """By attribute and term: tests of the objects' factors, session and serving order; or None."""
        return None if (found := self.readings.factors) is None else found.tests

    @property
    def performance(self) -> pd.DataFrame | None:
        """By judge: discrimination, agreement and repeatability. None unless judges share attributes and objects."""
        return None if (found := self.readings.performance) is None else found.judges

    @property
    def liking(self) -> Liking | None:
        """Mean liking, its `drivers`, `penalties` and segments of `tastes`. None if the panel holds no liking."""
        return self.readings.liking

    @property
    def supplementary_means(self) -> pd.DataFrame | None:
        """Plain weighted means of the supplementary objects that have five judges, on the attributes and liking."""
        panel = self._mapped
        if self.supplementary is None or not panel.answer_kind.shared_attributes:
            return None
        return observed_means(panel, self.supplementary.index, self.roster.index[self.membership.isna()])

    @cached_property
    def judges(self) -> pd.DataFrame:
        """By judge: segment, `set_aside`, weight and objects; and of their own map, its kind of `fit`, its stress, its
        `rv` with the consensus and its share of the residual. Under a model without such maps, they are made now.
        """
        return self._own_maps.judges

    @cached_property
    def alignment(self) -> GpaFit:
        """The generalized Procrustes analysis of the judges' own maps, turned to match the overall map."""
        return self._own_maps.alignment

    @cached_property
    def indices(self) -> pd.DataFrame:
        """Connectivity, Dunn and silhouette by method and number of segments."""
        if self._workings.indices is not None:
            return self._workings.indices
        wanted = self.settings["segments"]
        return model_indices(self._prepared.model(), None if wanted == "auto" else wanted)

    @cached_property
    def judge_scree(self) -> pd.DataFrame | None:
        """The `scree` of the report, saved with the study. None unless the map rests on judges' scaled maps."""
        scaled = self.settings["model"] == "procrustes" and self.judges["stress"].notna().any()
        return self.scree() if scaled else None

    def scree(self, max_dims: int = 5) -> pd.DataFrame:
        """The mean and quartiles of the judges' stress by number of dimensions. Computed on each call."""
        return mdsvarext.scree(self._prepared, max_dims)

    @property
    def _mapped(self) -> Panel:
        """The wave that the study is of, with its supplementary objects and those who judged only them."""
        if (waves := self.panel.waves) is None:
            return self.panel
        return self.panel.of_judges(waves.index[waves["wave"] == waves["wave"][self.roster.index[0]]])

    @cached_property
    def _prepared(self) -> Prepared:
        return self._workings.prepared or Prepared.of(self._mapped, self.settings).keeping(
            self.membership.dropna().index
        )

    @cached_property
    def _own_maps(self) -> mdsvarext.OwnMaps:
        return self._workings.own_maps or mdsvarext.own_maps(
            self._prepared, None, self.roster, self.overall.coordinates
        )
