"""Panels, their maps, and the answers beside the map."""

from collections.abc import Mapping

from pandas import DataFrame, Index, Series

from perceptmap.data import Panel
from perceptmap.methods.liking.analysis import Liking
from perceptmap.methods.liking.ideal import Ideal
from perceptmap.methods.liking.tastes import Tastes
from perceptmap.methods.panel import ConsensusMap, Contrasts, GroupComparison, PanelStudy, Tracking
from perceptmap.methods.panel.sensory_results import SensoryResults
from perceptmap.methods.procrustes import GpaFit
from perceptmap.methods.sensory.attributes import AttributeTable
from perceptmap.methods.sensory.factors import FactorTests
from perceptmap.methods.sensory.performance import Performance
from perceptmap.methods.sensory.subgroups import SubgroupTable
from perceptmap.methods.sensory.words import Words
from perceptmap.methods.statistics import Regions
from perceptmap.storage import arrays
from perceptmap.storage.schema import RUN, Field, Kind, each


def _rests_on_own_maps(study: PanelStudy) -> bool:
    return bool(study.settings["model"] == "procrustes")


KINDS = {
    "panel": Kind(
        Panel,
        {
            "answers_are": Field(str, "kind"),
            "answers": Field(DataFrame, "data"),
            "weights": Series | None,
            "notes": tuple[str, ...],
            "just_about_right": tuple,
            "nouns": Mapping,
        }
        | each(DataFrame | None, "groups replicates ideal waves about_right factors servings")
        | each(Series | None, "liking words"),
    ),
    "panel_study": Kind(
        PanelStudy,
        {
            "overall": ConsensusMap,
            "segments": tuple[ConsensusMap, ...],
            "ends": tuple[ConsensusMap, ...],
            "groups": tuple[GroupComparison, ...],
            "roster": DataFrame,
            "contrasts": Contrasts | None,
            "continuum": DataFrame | None,
            "supplementary": DataFrame | None,
            "tracking": Tracking | None,
            "panel": Panel,
            "readings": Field(SensoryResults, cached=True),
            "alignment": Field(GpaFit, cached=True, eager=_rests_on_own_maps),
            "scree": Field(DataFrame | None, "judge_scree", cached=True),
        }
        | each(Field(DataFrame, cached=True, eager=_rests_on_own_maps), "judges indices")
        | each(str, "verdict method")
        | each(float, "agreement_p split_p gap_p")
        | RUN,
        each(str, "model preset level ties")
        | each(int, "n_dims n_boot seed")
        | {"segments": int | str, "screen": bool},
    ),
    "consensus_map": Kind(
        ConsensusMap,
        {"name": str, "n_judges": int, "share": float, "agreement": float}
        | each(Regions | None, "regions regions_on_axes")
        | each(Series, "explained bases")
        | each(DataFrame, "coordinates pair_tests arrows profiles"),
    ),
    "regions": Kind(
        Regions,
        {"centres": DataFrame, "covariances": arrays.covariances(), "limits": arrays.by_object("limit", "", "centres")},
    ),
    "group_comparison": Kind(
        GroupComparison, {"variable": str, "p": float, "maps": tuple[ConsensusMap, ...], "contrasts": Contrasts | None}
    ),
    "contrasts": Kind(Contrasts, each(DataFrame, "objects attributes shifts")),
    "tracking": Kind(
        Tracking,
        each(DataFrame, "paths moves")
        | each(DataFrame | None, "arrows bases trends changes measures smoothed_paths")
        | {"contrasts": Contrasts | None, "anchors": Index, "disparity": float}
        | {"ticks": bool, "nouns": Mapping, "notes": tuple[str, ...]},
    ),
    "readings": Kind(
        SensoryResults,
        {
            "attributes": AttributeTable | None,
            "attributes_by": tuple[AttributeTable, ...],
            "subgroups": tuple[SubgroupTable, ...],
            "performance": Performance | None,
            "liking": Liking | None,
            "ideal": Ideal | None,
            "words": Words | None,
            "factors": FactorTests | None,
        }
        | each(DataFrame | None, "backgrounds just_about_right mixed_assessor"),
    ),
    "attribute_table": Kind(
        AttributeTable,
        {"variable": str, "name": str, "n_judges": int, "ticks": bool, "adjusted_means": DataFrame | None}
        | each(DataFrame, "tests means bases letters departures p_adjusted"),
    ),
    "subgroup_table": Kind(SubgroupTable, {"variable": str, "top_points": Series} | each(DataFrame, "groups levels")),
    "factor_tests": Kind(
        FactorTests,
        each(DataFrame, "tests means carry_over")
        | {"first": Series, "liking": str, "confounded": tuple[str, ...], "too_large": bool},
    ),
    "performance": Kind(Performance, each(DataFrame, "judges attributes") | {"details": DataFrame | None}),
    "liking": Kind(
        Liking,
        {"n_judges": int, "means": DataFrame, "tastes": Tastes | None}
        | each(float, "statistic p explained")
        | each(DataFrame | None, "means_by drivers penalties penalties_by_object backgrounds"),
    ),
    "tastes": Kind(
        Tastes,
        {"membership": Series, "segments": DataFrame, "means": DataFrame}
        | each(float, "explained explained_shuffled p_shuffled p_continuum"),
    ),
    "ideal": Kind(
        Ideal,
        {"n_judges": int, "profile": Series, "coordinates": DataFrame | None} | each(DataFrame, "gaps p_adjusted"),
    ),
    "words": Kind(Words, each(DataFrame, "coordinates shares tests")),
}
