"""Clusters, and what judges and describes them."""

from pandas import DataFrame, Series

from perceptmap.methods.clustering import (
    AdclusFit,
    ArnoldTest,
    ClusterBackground,
    Clustering,
    ClusterProfiles,
    ClusterValidation,
    Discriminant,
    LatentClasses,
)
from perceptmap.methods.clustering.structure import GroupTest
from perceptmap.storage import arrays
from perceptmap.storage.schema import RUN, Kind, each

KINDS = {
    "clustering": Kind(
        Clustering,
        {
            "labels": Series,
            "map_shares": arrays.vector("share", tuple),
            "validation": ClusterValidation,
            "description": ClusterProfiles | None,
            "discriminant": Discriminant | None,
            "latent": LatentClasses | None,
            "linkage": arrays.matrix("first", "second", "height", "size", optional=True),
            "cophenetic_correlation": float,
            "test": ArnoldTest | None,
            "group_test": GroupTest | None,
        }
        | each(DataFrame, "clusters coordinates")
        | each(DataFrame | None, "correlations scree new_members probabilities")
        | RUN,
        each(str, "method chosen_by by") | {"reduce": str | None, "n_starts": int | None, "sample_size": int},
    ),
    "cluster_validation": Kind(
        ClusterValidation,
        each(float, "connectivity dunn silhouette within_ss explained calinski_harabasz friedman_rubin")
        | each(float, "apn ad adm fom")
        | RUN,
        {"metric": str | None, "standardize": bool, "n_judged": int},
    ),
    "cluster_profiles": Kind(
        ClusterProfiles,
        each(Series, "sizes overall separation")
        | each(DataFrame, "profiles means spread contrasts")
        | {"background": ClusterBackground | None, "ticks": tuple, "people": bool},
    ),
    "cluster_background": Kind(
        ClusterBackground,
        each(DataFrame, "shares means bases tests share_marks mean_marks") | {"notes": tuple[str, ...]},
    ),
    "group_test": Kind(GroupTest, {"p_shared": float, "p_gap": float, "n_groups": int}),
    "arnold_test": Kind(ArnoldTest, {"statistic": float, "p": float, "nulls": DataFrame, "n_draws": int}),
    "discriminant": Kind(
        Discriminant,
        each(DataFrame, "coefficients centroids confusion")
        | each(Series, "centre priors eigenvalues")
        | {"accuracy": float, "categories": arrays.by_variable("levels", "categories"), "optional": tuple}
        | {"notes": tuple[str, ...]},
    ),
    "latent_classes": Kind(
        LatentClasses,
        each(float, "log_likelihood bic entropy")
        | each(Series, "shares kinds origin")
        | each(DataFrame, "means constant linear squared")
        | {"n_parameters": int, "categories": arrays.by_variable("levels", "categories")},
    ),
    "adclus": Kind(
        AdclusFit,
        each(DataFrame, "membership pairs coordinates")
        | {"weights": Series, "unique_vaf": Series, "constant": float, "vaf": float, "starts_at_best": int}
        | RUN,
        {"n_starts": int},
    ),
}
