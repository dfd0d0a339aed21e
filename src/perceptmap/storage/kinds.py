"""The stored format: every kind of record, with the name and type of each field.

These names outlive any class or attribute. If an attribute is renamed, give its `Field` the new name; if what is
stored changes, raise the format's version and add a migration.
"""

from collections.abc import Mapping

from pandas import DataFrame, Index, Series

from ..alignment import GpaFit, ProcrustesFit
from ..base import Result
from ..clustering import (
    AdclusFit,
    ArnoldTest,
    ClusterBackground,
    Clustering,
    ClusterProfiles,
    ClusterValidation,
    Discriminant,
)
from ..data import Panel
from ..explaining import ConstrainedFit, ConstrainedMdsFit, DispersionTest, MantelTest, MetadataFit, Permanova
from ..factoring import CorrespondenceFit, PcaFit, PolynomialFit
from ..inference import Regions
from ..panel import ConsensusMap, Contrasts, GroupComparison, PanelStudy, Tracking
from ..preference import PreferenceMap
from ..scaling.asymmetric import AsymmetricFit
from ..scaling.classical import ClassicalFit
from ..scaling.indscal import IndscalFit
from ..scaling.least_squares.result import MdsDiagnostics, MdsFit
from ..scaling.robust import RobustFit
from ..scaling.unfolding import UnfoldingFit, VectorFit
from ..sensory import AttributeTable, Ideal, Liking, Performance, Readings, Tastes, Words
from ..simulation.robust_study import RobustStudy
from . import arrays
from .schema import Field, Kind

_RUN = {"settings": Mapping, "notes": tuple[str, ...]}
_PREFERENCES = {"preferences": DataFrame | None, "shuffled": Field(DataFrame | None, cached=True)}
_SEARCH = {"stress": float, "converged": bool, "n_starts": int, "n_repeats": int}


def _each(kind: object, names: str) -> dict[str, object]:
    return dict.fromkeys(names.split(), kind)


_PANELS = {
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
        | _each(DataFrame | None, "groups replicates ideal waves")
        | _each(Series | None, "liking words"),
    ),
    "panel_study": Kind(
        PanelStudy,
        {
            "overall": ConsensusMap,
            "segments": tuple[ConsensusMap, ...],
            "groups": tuple[GroupComparison, ...],
            "roster": DataFrame,
            "contrasts": Contrasts | None,
            "continuum": DataFrame | None,
            "tracking": Tracking | None,
            "panel": Panel,
            "readings": Field(Readings, cached=True),
            "alignment": Field(GpaFit, cached=True, eager=False),
            "scree": Field(DataFrame | None, "judge_scree", cached=True),
        }
        | _each(Field(DataFrame, cached=True, eager=False), "judges indices")
        | _each(str, "verdict method")
        | _each(float, "agreement_p split_p")
        | _RUN,
        _each(str, "model preset level ties")
        | _each(int, "n_dims n_boot seed")
        | {"segments": int | str, "screen": bool},
    ),
    "consensus_map": Kind(
        ConsensusMap,
        {"name": str, "n_judges": int, "share": float, "agreement": float}
        | _each(Regions | None, "regions regions_on_axes")
        | _each(Series, "explained bases")
        | _each(DataFrame, "coordinates pair_tests arrows profiles"),
    ),
    "regions": Kind(
        Regions,
        {"centres": DataFrame, "covariances": arrays.covariances(), "limits": arrays.by_object("limit", "", "centres")},
    ),
    "group_comparison": Kind(
        GroupComparison, {"variable": str, "p": float, "maps": tuple[ConsensusMap, ...], "contrasts": Contrasts | None}
    ),
    "contrasts": Kind(Contrasts, _each(DataFrame, "objects attributes shifts")),
    "tracking": Kind(
        Tracking,
        _each(DataFrame, "paths moves")
        | _each(DataFrame | None, "arrows bases")
        | {"contrasts": Contrasts | None, "anchors": Index, "disparity": float}
        | {"ticks": bool, "nouns": Mapping, "notes": tuple[str, ...]},
    ),
}

_SENSORY = {
    "readings": Kind(
        Readings,
        {
            "attributes": AttributeTable | None,
            "attributes_by": tuple[AttributeTable, ...],
            "performance": Performance | None,
            "liking": Liking | None,
            "ideal": Ideal | None,
            "words": Words | None,
        }
        | _each(DataFrame | None, "backgrounds just_about_right"),
    ),
    "attribute_table": Kind(
        AttributeTable,
        {"variable": str, "name": str, "n_judges": int, "ticks": bool}
        | _each(DataFrame, "tests means bases letters departures p_adjusted"),
    ),
    "performance": Kind(Performance, _each(DataFrame, "judges attributes") | {"details": DataFrame | None}),
    "liking": Kind(
        Liking,
        {"n_judges": int, "means": DataFrame, "statistic": float, "p": float, "tastes": Tastes | None}
        | _each(DataFrame | None, "means_by drivers penalties penalties_by_object backgrounds"),
    ),
    "tastes": Kind(
        Tastes,
        {"membership": Series, "segments": DataFrame, "means": DataFrame}
        | _each(float, "explained explained_shuffled p_shuffled p_continuum"),
    ),
    "ideal": Kind(
        Ideal,
        {"n_judges": int, "profile": Series, "coordinates": DataFrame | None} | _each(DataFrame, "gaps p_adjusted"),
    ),
    "words": Kind(Words, _each(DataFrame, "coordinates shares tests")),
}

_ALIGNMENT = {
    "procrustes": Kind(
        ProcrustesFit,
        _each(DataFrame, "coordinates target")
        | _each(float, "scale sum_of_squares disparity p")
        | {
            "rotation": arrays.matrix(),
            "translation": arrays.vector("shift"),
            "residuals": Series,
            "settings": Mapping,
        },
        {"scale": bool},
    ),
    "gpa": Kind(
        GpaFit,
        _each(DataFrame, "coordinates aligned judges") | {"residual_share": float, "residual_by_object": Series} | _RUN,
        {"scale": bool},
    ),
}

_SCALING = {
    "mds": Kind(
        MdsFit,
        {
            "coordinates": DataFrame,
            "object_errors": arrays.by_object("mean_squared_residual"),
            "sample": arrays.objects(),
            "pairs": arrays.fitted_pairs("sampled"),
            "worst_pairs": arrays.fitted_pairs("worst"),
            "vectors": DataFrame | None,
            "suspects": Field(DataFrame, cached=True),
            "diagnostics": Field(MdsDiagnostics, cached=True),
        }
        | _SEARCH
        | _RUN,
        _each(str, "level ties weights loss") | _each(int, "n_dims seed"),
    ),
    "mds_diagnostics": Kind(
        MdsDiagnostics,
        _each(float, "sstress chance_p stability") | _each(Series | None, "scree shuffled_stress shifts"),
    ),
    "classical_mds": Kind(
        ClassicalFit,
        {"coordinates": DataFrame, "eigenvalues": Series, "mean_squares": arrays.by_object("mean_square")}
        | _each(float, "lowest_eigenvalue total constant")
        | _RUN,
        {"constant": str | None, "eigenvalues": str},
    ),
    "asymmetric_mds": Kind(
        AsymmetricFit,
        {"symmetric": MdsFit, "drift": DataFrame, "gains": Series, "pairs": DataFrame}
        | _each(float, "asymmetric_share ranked_share")
        | _RUN,
        {"level": str, "seed": int},
    ),
    "indscal": Kind(
        IndscalFit,
        _each(DataFrame, "coordinates weights") | {"stress_per_judge": Series} | _SEARCH | _RUN,
        {"level": str, "seed": int},
    ),
    "robust_mds": Kind(
        RobustFit,
        _each(DataFrame, "coordinates outliers objects least_squares")
        | _each(float, "constant noise stress gain")
        | _each(bool, "trusted lacks_dimension converged")
        | {"n_outliers": int}
        | _RUN,
        {"method": str, "weighted": bool, "seed": int},
    ),
    "robust_study": Kind(
        RobustStudy, _each(DataFrame, "scores means layout_tests") | {"settings": Mapping}, {"replicates": int}
    ),
    "unfolding": Kind(
        UnfoldingFit,
        _each(DataFrame, "coordinates ideal_points judges objects")
        | {"stress": float, "converged": bool, "degenerate": bool}
        | _PREFERENCES
        | _RUN,
        _each(str, "prefer level conditionality ties") | {"penalty": float, "n_starts": int, "seed": int},
    ),
    "vector_model": Kind(
        VectorFit,
        _each(DataFrame, "coordinates vectors judges objects")
        | {"explained": Series, "converged": bool}
        | _PREFERENCES
        | _RUN,
        {"prefer": str, "standardize": bool},
    ),
    "preference_map": Kind(
        PreferenceMap,
        _each(DataFrame, "coordinates arrows projection judges coefficients ideal_points objects")
        | _each(DataFrame, "best best_profile shuffled")
        | _each(DataFrame | None, "surface moves")
        | {"explained": Series, "tastes": Tastes | None}
        | _RUN,
        _each(str, "map model") | {"weighted": bool, "n_shuffles": int},
    ),
}

_FACTORING = {
    "pca": Kind(
        PcaFit,
        _each(DataFrame, "coordinates loadings weights variables component_correlations")
        | {"eigenvalues": Series, "extremes": Series | None}
        | _RUN,
        {"n_dims": int, "matrix": str, "rotation": str | None, "kaiser": bool},
    ),
    "polynomial_factors": Kind(
        PolynomialFit,
        _each(DataFrame, "coordinates coefficients validation components curve")
        | {"communalities": Series, "r2": float, "linear_r2": float}
        | _RUN,
        {"degree": int, "validated": bool, "standardize": bool},
    ),
    "correspondence": Kind(
        CorrespondenceFit,
        _each(DataFrame, "coordinates column_coordinates rows columns")
        | _each(float, "total_inertia chi_square p")
        | {"inertias": Series, "residuals": DataFrame | None, "degrees_of_freedom": int}
        | _RUN,
    ),
}

_SHUFFLED = {"n_permutations": int, "seed": int}

_EXPLAINING = {
    "metadata_map": Kind(
        MetadataFit,
        {"map": Result, "regions": tuple[Regions, ...], "species": DataFrame | None}
        | _each(DataFrame, "vectors factors groups")
        | _RUN,
        {"outline": str, "n_permutations": int},
    ),
    "permanova": Kind(
        Permanova,
        {
            "table": DataFrame,
            "marginal_r2": Series,
            "variables": DataFrame,
            "pairwise": Field(DataFrame, cached=True),
            "dispersion": Field(tuple[DispersionTest, ...], cached=True),
            "coordinates": Field(DataFrame | None, cached=True),
        }
        | _RUN,
        _each(str, "formula by") | _SHUFFLED,
    ),
    "dispersion_test": Kind(
        DispersionTest,
        _each(float, "f f_adjusted p")
        | _each(Series, "distances membership")
        | _each(DataFrame, "groups pairwise")
        | _RUN,
        _each(str, "group_by centre") | _SHUFFLED,
    ),
    "mantel_test": Kind(
        MantelTest,
        _each(float, "r p plain_r chance") | {"n_objects": int, "pairs": DataFrame} | _RUN,
        _each(str, "method alternative") | {"partial": bool} | _SHUFFLED,
    ),
    "constrained_ordination": Kind(
        ConstrainedFit,
        _each(DataFrame, "coordinates fitted table axis_tests arrows variables")
        | _each(Series, "eigenvalues explained")
        | _each(float, "r2 r2_adjusted f p")
        | {"species": DataFrame | None}
        | _RUN,
        _each(str, "method formula by") | _SHUFFLED,
    ),
    "constrained_mds": Kind(
        ConstrainedMdsFit,
        _each(DataFrame, "coordinates coefficients arrows variables") | {"free_stress": float} | _SEARCH | _RUN,
        _each(str, "formula level"),
    ),
}

_CLUSTERING = {
    "clustering": Kind(
        Clustering,
        {
            "labels": Series,
            "map_shares": arrays.vector("share", tuple),
            "validation": ClusterValidation,
            "description": ClusterProfiles | None,
            "discriminant": Discriminant | None,
            "linkage": arrays.matrix("first", "second", "height", "size", optional=True),
            "cophenetic_correlation": float,
            "test": ArnoldTest | None,
        }
        | _each(DataFrame, "clusters coordinates")
        | _each(DataFrame | None, "correlations scree new_members")
        | _RUN,
        _each(str, "method chosen_by by") | {"reduce": str | None, "n_starts": int | None, "sample_size": int},
    ),
    "cluster_validation": Kind(
        ClusterValidation,
        _each(float, "connectivity dunn silhouette within_ss explained calinski_harabasz friedman_rubin")
        | _each(float, "apn ad adm fom")
        | _RUN,
        {"metric": str | None, "standardize": bool, "n_judged": int},
    ),
    "cluster_profiles": Kind(
        ClusterProfiles,
        _each(Series, "sizes overall separation")
        | _each(DataFrame, "profiles means spread contrasts")
        | {"background": ClusterBackground | None},
    ),
    "cluster_background": Kind(
        ClusterBackground,
        _each(DataFrame, "shares means bases tests share_marks mean_marks") | {"notes": tuple[str, ...]},
    ),
    "arnold_test": Kind(ArnoldTest, {"statistic": float, "p": float, "nulls": DataFrame, "n_draws": int}),
    "discriminant": Kind(
        Discriminant,
        _each(DataFrame, "coefficients centroids confusion")
        | _each(Series, "centre priors eigenvalues")
        | {"accuracy": float, "categories": arrays.by_variable("levels", "categories"), "optional": tuple}
        | {"notes": tuple[str, ...]},
    ),
    "adclus": Kind(
        AdclusFit,
        _each(DataFrame, "membership pairs coordinates")
        | {"weights": Series, "unique_vaf": Series, "constant": float, "vaf": float, "starts_at_best": int}
        | _RUN,
        {"n_starts": int},
    ),
}

KINDS = _PANELS | _SENSORY | _ALIGNMENT | _SCALING | _FACTORING | _EXPLAINING | _CLUSTERING
