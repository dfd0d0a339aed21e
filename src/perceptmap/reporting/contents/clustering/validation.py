"""The report of a partition's indices."""

import numpy as np
import pandas as pd

from perceptmap.methods.clustering import ClusterValidation
from perceptmap.reporting.model import Listing, Report, Section, describe
from perceptmap.reporting.nouns import AN_OBJECT, OBJECTS
from perceptmap.reporting.parts import method_section

_INDICES = {
    "silhouette": ("Silhouette", "Higher is better; at most 1."),
    "dunn": ("Dunn", "Higher is better: the least gap between clusters over the widest cluster."),
    "connectivity": ("Connectivity", "Lower is better: near neighbours that are kept apart."),
    "explained": ("Share of variance", "The part of the sum of squares that lies between clusters."),
    "calinski_harabasz": ("Calinski-Harabasz", "Higher is better."),
    "friedman_rubin": ("Friedman-Rubin", "log(|T| / |W|); it rises with the number of clusters."),
    "apn": ("APN", "Lower is better: the share of companions lost when a variable is dropped."),
    "ad": ("AD", "Lower is better: the distance between companions with and without a variable."),
    "adm": ("ADM", "Lower is better: how far centroids move when a variable is dropped."),
    "fom": ("FOM", "Lower is better: the spread of a dropped variable within clusters."),
}
# Kaufman and Rousseeuw's (1990) bands.
_VERDICTS = (
    (0.7, "The clusters are clearly separate"),
    (0.5, "The clusters are fairly well separated"),
    (0.25, "The clusters are loosely separated"),
    (-1.1, "Members are only a little nearer their own cluster than the next, so these may not be natural groups"),
)


@describe.register
def _(cluster_validation: ClusterValidation) -> Report:
    table = indices_table(cluster_validation)
    values = ", ".join(f"{name} {value:.4g}" for name, value in table.frame["value"].items())
    method = "Connectivity (10 neighbours), Dunn's index, the silhouette and stability follow Brock and others (2008)."
    sections = (
        Section("Indices", [table]),
        method_section(method, cluster_validation.settings, cluster_validation.notes),
    )
    base = f"Base: {cluster_validation.settings['n_judged']:,} {OBJECTS}; {distances(cluster_validation)}."
    findings = [*separation(cluster_validation), *stability(cluster_validation), f"{values}."]
    return Report("Cluster validation", findings, base, sections)


def separation(cluster_validation: ClusterValidation) -> list[str]:
    """What the silhouette says, if it is known."""
    width = cluster_validation.silhouette
    return [f"{text} (silhouette {width:.2f})." for least, text in _VERDICTS if width > least][:1]


def stability(cluster_validation: ClusterValidation) -> list[str]:
    """What dropping a variable does, if that was tried."""
    if np.isnan(share := cluster_validation.apn):
        return []
    return [f"Dropping one variable parts {AN_OBJECT} from {share:.0%} of its cluster, on average."]


def distances(cluster_validation: ClusterValidation) -> str:
    """What was measured, and on which scale."""
    metric, what = cluster_validation.settings["metric"], compared_on(cluster_validation)
    return what if metric is None else f"{str(metric).title()} distances on {what}"


def compared_on(cluster_validation: ClusterValidation) -> str:
    """The scale alone, for a reader who needs no name of a distance."""
    if (metric := cluster_validation.settings["metric"]) is None:
        return "dissimilarities as given"
    if metric in ("gower", "mixed"):
        return "range-scaled variables"
    return "standardized variables" if cluster_validation.settings["standardize"] else "the variables as given"


def indices_table(cluster_validation: ClusterValidation) -> Listing:
    """Each index that applies, and how to read it."""
    rows = [(name, getattr(cluster_validation, field), reading) for field, (name, reading) in _INDICES.items()]
    frame = pd.DataFrame(rows, columns=["index", "value", "reading"]).set_index("index").dropna()
    digits = pd.Series([float(f"{value:.4g}") for value in frame["value"]], frame.index, object)  # Each its own.
    return Listing("indices", "Indices", frame.assign(value=digits))
