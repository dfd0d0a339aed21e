"""The reports of cluster profiles and of discriminant rules."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted
from perceptmap.methods.clustering import ClusterProfiles, Discriminant
from perceptmap.reporting.model import Block, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import method_section, points_table
from perceptmap.reporting.phrases import attributes_named
from perceptmap.reporting.plotting import Heatmap, Map
from perceptmap.reporting.tables import readable
from perceptmap.reporting.typing_rule import SHEET, TypingRule, fits_a_sheet

from .background import background_blocks, finding

MOST_DESCRIBED = 12
_MOST_VARIABLES = 30
_DISTINCT = 0.5  # standard deviations from the other clusters


@describe.register
def _(cluster_profiles: ClusterProfiles) -> Report:
    findings = [f"{separating(cluster_profiles)}."]
    findings += [
        f"Cluster {name} ({OBJECT.counted(size)}) is {traits(cluster_profiles, name)}."
        for name, size in cluster_profiles.sizes.head(MOST_DESCRIBED).items()
    ]
    method = "Clusters are described by their means, standard deviations and commonest categories."
    sections = [
        Section("Profiles", profile_blocks(cluster_profiles)),
        method_section(method, {"n_clusters": len(cluster_profiles.sizes)}),
    ]
    if cluster_profiles.background:
        findings += finding(cluster_profiles.background)
        sections.insert(1, Section("Who they are", background_blocks(cluster_profiles.background)))
    return Report("Cluster profiles", findings, f"Base: {OBJECT.counted(int(cluster_profiles.sizes.sum()))}.", sections)


def separating(cluster_profiles: ClusterProfiles) -> str:
    """The variables that tell the clusters apart."""
    names = cluster_profiles.separation.index[cluster_profiles.separation > 0][:3]
    return (
        f"The clusters differ most in {attributes_named(names)}" if len(names) else "The clusters have the same means"
    )


def traits(cluster_profiles: ClusterProfiles, cluster: Hashable) -> str:
    """What sets one cluster apart: high on a and b; low on c."""
    others = (
        1 - cluster_profiles.sizes.to_dict()[cluster] / cluster_profiles.sizes.sum()
    )  # A large cluster is most of the overall mean.
    row = (cluster_profiles.contrasts.T[cluster] / max(others, 1e-9)).round(9)
    high = row[row >= _DISTINCT]
    # More of one category is less of the rest, which need not be said.
    named = tuple(f"{str(name).partition(': ')[0]}: " for name in high.index)
    rest = row[[not str(name).startswith(named) for name in row.index]]
    sides = {"high": high.nlargest(3), "low": rest[rest <= -_DISTINCT].nsmallest(3)}
    told = [f"{side} on {attributes_named(values.index)}" for side, values in sides.items() if len(values)]
    return "; ".join(told) or "near the average on every variable"


def profile_blocks(cluster_profiles: ClusterProfiles) -> list[Block]:
    """The picture of contrasts, and the tables behind it, with a row for each variable."""
    contrasts = (
        _by_variable(cluster_profiles.contrasts)
        .loc[cluster_profiles.separation.index[:_MOST_VARIABLES]]
        .iloc[:, :_MOST_VARIABLES]
    )
    grid = Heatmap(contrasts, "Standard deviations from the overall mean", contrasts.abs() >= 1, centred=True)
    note = "Variables that separate the clusters best come first. A dot marks a standard deviation or more."
    profiles = _by_variable(cluster_profiles.profiles)
    overall = {"All": cluster_profiles.overall, "separation": cluster_profiles.separation}
    return [
        Figure("profiles", separating(cluster_profiles), grid, note),
        Listing("profiles_rounded", "Profiles", profiles.apply(_rounded, axis=1), "Means, and commonest categories."),
        Listing("profiles", "Profiles in full", cluster_profiles.profiles, shown=False),
        Listing("means", "Means and shares", _by_variable(cluster_profiles.means).assign(**overall), shown=False),
        Listing("spread", "Standard deviations", _by_variable(cluster_profiles.spread), shown=False),
    ]


def _by_variable(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.T.rename_axis(index="variable", columns=None).rename(columns="Cluster {}".format)


def _rounded(row: pd.Series) -> pd.Series:
    """Each variable has its own units, and so its own decimals."""
    if any(isinstance(cell, str) for cell in row):
        return row.fillna("")
    return pd.Series(readable(row.astype(float).rename(None)), row.index)


@describe.register
def _(rule: Discriminant) -> Report:
    base = f"Base: {counted(len(rule.priors), 'group')}, {counted(len(rule.levels), 'variable')}."
    return Report("Discriminant analysis", [accuracy(rule), *rule.notes], base, _rule_sections(rule))


def accuracy(rule: Discriminant) -> str:
    """How far the rule can be relied on."""
    return (
        f"A linear rule puts {rule.accuracy:.0%} of {OBJECTS} back in their own cluster when each is left out in turn; "
        f"always guessing the largest would get {rule.priors.max():.0%}."
    )


def rule_blocks(rule: Discriminant) -> list[Block]:
    """The rule's record, and what is needed to apply it in a spreadsheet."""
    constants, weights = rule.linear_terms()
    terms = pd.DataFrame(np.vstack([constants, weights]).T, rule.priors.index, ["(constant)", *rule.centre.index])
    how = "Multiply each variable by its weight and add the constant: the cluster with the highest total is assigned."
    sheet = f"To assign new members in a spreadsheet, paste their answers into {SHEET}, which is beside this report."
    return [
        *([sheet] if fits_a_sheet(rule) else []),
        Listing(
            "confusion",
            "Where the rule puts each cluster's members",
            rule.confusion.rename(columns="to {}".format),
            technical=True,
        ),
        TypingRule("assignment_rule", "Assignment rule", _by_variable(terms), how, shown=False, rule=rule),
    ]


def _rule_sections(rule: Discriminant) -> Iterator[Section]:
    drawing = Map(rule.centroids, axis_titles=["Function 1", "Function 2"])
    note = "One unit is a standard deviation within groups: centres more than four apart are seldom confused."
    coefficients = points_table("coefficients", "Discriminant functions", rule.coefficients, "attributes")
    yield Section("Rule", [Figure("centroids", "The groups' centres", drawing, note), *rule_blocks(rule), coefficients])
    method = "Fisher's (1936) linear discriminant analysis was used, with the groups' shares as priors."
    yield method_section(method, {"wilks_lambda": rule.wilks_lambda}, rule.notes)
