"""The reports of cluster profiles and of discriminant rules."""

from collections.abc import Hashable, Iterable, Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.compute import Bools
from perceptmap.methods.clustering import ClusterProfiles, Discriminant
from perceptmap.reporting.model import Block, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import method_section, points_table
from perceptmap.reporting.phrases import are_statements, attributes_named, quoted_if_wordy
from perceptmap.reporting.plotting import Heatmap, Map
from perceptmap.reporting.tables import readable
from perceptmap.reporting.typing_rule import TypingRule, sheet_pointer

from .background import background_blocks, finding

MOST_DESCRIBED = 12
RESPONDENTS = {"object": "respondent"}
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
    base = f"Base: {OBJECT.counted(int(cluster_profiles.sizes.sum()))}."
    return Report("Cluster profiles", findings, base, sections, nouns=RESPONDENTS if cluster_profiles.people else {})


def separating(cluster_profiles: ClusterProfiles) -> str:
    """The variables that tell the clusters apart."""
    features = cluster_profiles.separation.index[cluster_profiles.separation > 0][:_MOST_VARIABLES]
    names = [*dict.fromkeys(_variables_of(cluster_profiles, features))][:3]
    return (
        f"The clusters differ most in {attributes_named(names)}" if len(names) else "The clusters have the same means"
    )


def _variables_of(cluster_profiles: ClusterProfiles, features: pd.Index) -> list[Hashable]:
    """The variable of each feature, which for a category is the start of its name."""
    names = cluster_profiles.profiles.columns
    return [
        feature
        if feature in names
        else max(
            (name for name in names if feature.startswith(f"{name}: ")), key=lambda n: len(str(n)), default=feature
        )
        for feature in features
    ]


def traits(cluster_profiles: ClusterProfiles, cluster: Hashable) -> str:
    """What sets one cluster apart: high on a and b, and low on c, each with its figure and the overall one."""
    others = (
        1 - cluster_profiles.sizes.to_dict()[cluster] / cluster_profiles.sizes.sum()
    )  # A large cluster is most of the overall mean.
    row = (cluster_profiles.contrasts.T[cluster] / max(others, 1e-9)).round(9)
    high = row[row >= _DISTINCT]
    # More of one category is less of the rest, which need not be said.
    named = tuple(f"{str(name).partition(': ')[0]}: " for name in high.index)
    rest = row[[not str(name).startswith(named) for name in row.index]]
    most = 2 if are_statements(row.index) else 3
    sides = {"high": high.nlargest(most), "low": rest[rest <= -_DISTINCT].nsmallest(most)}
    figures = in_own_units(cluster_profiles, [name for values in sides.values() for name in values.index])
    told, overall = [], " overall"
    for side, values in sides.items():
        phrases = []
        for name, label in zip(values.index, quoted_if_wordy(values.index)):
            phrases.append(f"{label} ({figures[f'Cluster {cluster}'][name]} against {figures['All'][name]}{overall})")
            overall = ""
        if phrases:
            told.append(f"{side} on {listed(phrases)}")
    return "; ".join(told) or "near the average on every variable"


def in_own_units(cluster_profiles: ClusterProfiles, features: Iterable[Hashable]) -> pd.DataFrame:
    """Features by clusters and All, as text: ticks and categories in percent, and means with their own decimals."""
    means = by_variable(cluster_profiles.means).assign(All=cluster_profiles.overall).loc[list(features)]
    rows = [
        ["" if np.isnan(share) else f"{share:.0%}" for share in row] if is_share else readable(pd.Series(row))
        for row, is_share in zip(means.to_numpy(), _are_shares(cluster_profiles, means.index))
    ]
    return pd.DataFrame(rows, means.index, means.columns)


def _are_shares(cluster_profiles: ClusterProfiles, features: pd.Index) -> Bools:
    return features.isin(cluster_profiles.ticks) | ~features.isin(cluster_profiles.profiles.columns)


def profile_blocks(cluster_profiles: ClusterProfiles) -> list[Block]:
    """Percentages and means, shaded by how far they stand out, and the tables behind them."""
    figures, telling = in_own_units(cluster_profiles, cluster_profiles.means.columns), cluster_profiles.separation.index
    shown = telling[:_MOST_VARIABLES]
    together = pd.factorize(pd.Series(_variables_of(cluster_profiles, shown), dtype=object))[0].argsort(stable=True)
    contrasts = by_variable(cluster_profiles.contrasts).loc[shown[together]].iloc[:, :_MOST_VARIABLES].assign(All=0.0)
    texts = figures.loc[contrasts.index, contrasts.columns] if contrasts.shape[1] <= MOST_DESCRIBED + 1 else None
    grid = Heatmap(contrasts, "Standard deviations from the overall mean", centred=True, texts=texts)
    kinds = {False: "Means are in each variable's own units.", True: "Percentages are of those who answered."}
    units = " ".join(kinds[is_share] for is_share in np.unique(_are_shares(cluster_profiles, figures.index)))
    note = "Variables that separate the clusters best come first."
    if len(telling) > _MOST_VARIABLES:
        note = f"These {_MOST_VARIABLES} of {len(telling):,} rows separate the clusters best."
    if texts is not None:
        note = f"{units} The deeper the shade, the farther from All. {note}"
    overall = {"All": cluster_profiles.overall, "separation": cluster_profiles.separation}
    return [
        Figure("profiles", separating(cluster_profiles), grid, note),
        Listing("profiles_rounded", "Profiles", figures, units),
        Listing("profiles", "Profiles in full", cluster_profiles.profiles, shown=False),
        Listing("means", "Means and shares", by_variable(cluster_profiles.means).assign(**overall), shown=False),
        Listing("spread", "Standard deviations", by_variable(cluster_profiles.spread), shown=False),
    ]


def by_variable(frame: pd.DataFrame) -> pd.DataFrame:
    """Clusters by variables, turned to have a row for each variable."""
    return frame.T.rename_axis(index="variable", columns=None).rename(columns="Cluster {}".format)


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
    return [
        *sheet_pointer(rule),
        Listing(
            "confusion",
            "Where the rule puts each cluster's members",
            rule.confusion.rename(columns="to {}".format),
            technical=True,
        ),
        TypingRule("assignment_rule", "Assignment rule", by_variable(terms), how, shown=False, rule=rule),
    ]


def _rule_sections(rule: Discriminant) -> Iterator[Section]:
    drawing = Map(rule.centroids, axis_titles=["Function 1", "Function 2"])
    note = "One unit is a standard deviation within groups: centres more than four apart are seldom confused."
    coefficients = points_table("coefficients", "Discriminant functions", rule.coefficients, "attributes")
    yield Section("Rule", [Figure("centroids", "The groups' centres", drawing, note), *rule_blocks(rule), coefficients])
    method = "Fisher's (1936) linear discriminant analysis was used, with the groups' shares as priors."
    yield method_section(method, {"wilks_lambda": rule.wilks_lambda}, rule.notes)
