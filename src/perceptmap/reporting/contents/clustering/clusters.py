"""The report of a cluster analysis."""

import re
from collections.abc import Iterator
from typing import cast

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, counted, listed
from perceptmap.methods.clustering import ArnoldTest, Clustering
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Caveat, Figure, Listing, NamesObjects, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS, with_slots
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, p_value
from perceptmap.reporting.plotting import Chart, Curve, Map, Tree

from . import classes
from .background import background_blocks, finding, who
from .profiles import MOST_DESCRIBED, RESPONDENTS, accuracy, profile_blocks, rule_blocks, traits
from .validation import compared_on, distances, indices_table, separation, stability

_ARROWS = 6
_MOST_NAMED = 60  # Clustered points crowd together, so fewer can be named than on other maps.
_MOST_LISTED = 10_000  # members. The page would have to carry a longer list.
_METHODS = {
    "howard-harris": "the Howard-Harris method, splitting on variables and transferring single cases",
    "howard-harris-components": "the Howard-Harris method, splitting on components and transferring single cases",
    "kmeans": "k-means with single-case transfers",
    "ward": "Ward's method",
    "average": "average linkage",
    "complete": "complete linkage",
    "single": "single linkage",
    "sequential-threshold": "the sequential threshold method",
    "parallel-threshold": "the parallel threshold method",
    "parallel-partitioning": "parallel partitioning",
    "q-factor": "Q-type factor analysis with varimax rotation",
}


@describe.register
def _(fit: Clustering) -> Report:
    findings = [_headline(fit), *_portraits(fit), *(finding(fit.background) if fit.background else ())]
    if fit.latent:
        findings = [*classes.caveats(fit, _formed(fit)), *findings, *_gaps(fit), *classes.findings(fit, _formed(fit))]
    else:
        findings += [*(_gaps(fit) or separation(fit.validation)), *stability(fit.validation)]
    if fit.settings["chosen_by"] == "silhouette" and fit.scree is not None:
        findings.append(_choice(fit.scree, _formed(fit)))
        if _formed(fit) == fit.scree.index[-1] > 2:
            findings.insert(
                0, Caveat("The best number of clusters is the most that were tried, so it may be no natural one.")
            )
    if left := int(fit.labels.isna().sum()):
        findings.append(_left_over(fit, left))
    if fit.test:
        findings.append(_tested(fit.test))
    if fit.new_members is not None:
        doubtful = int((fit.new_members["probability"] < classes.SURE).sum())
        assigned = counted(len(fit.new_members), "new row")
        findings.append(f"Assigned: {assigned}, {doubtful:,} with a probability below {classes.SURE:.0%}.")
    sampled = f" Indices are of a random {n:,}." if (n := fit.settings["sample_size"]) != len(fit.labels) else ""
    base = f"Base: {_counted(fit, len(fit.labels))}"
    if fit.latent:
        base += f"; {classes.items(fit.latent)}"
    else:
        base += f", compared on {compared_on(fit.validation)}"
    weighted = " Shares and means are weighted; counts are not." if fit.settings.get("weighted") else ""
    points = [_headline(fit), *_gaps(fit), *_portraits(fit)]
    nouns = RESPONDENTS if _are_respondents(fit) else {}
    return Report(
        "Cluster analysis", findings, f"{base}.{weighted}{sampled}", _sections(fit), nouns=nouns, key_points=points
    )


def _are_respondents(fit: Clustering) -> bool:
    """Rows that have survey weights and no names are, even if the file did not say so."""
    return bool(fit.settings.get("people") or (fit.settings.get("weighted") and not _have_names(fit)))


def _formed(fit: Clustering) -> int:
    """The number of clusters, with any that were too few people to describe."""
    return len(fit.clusters) + cast(int, fit.settings.get("small_clusters", 0))


def _left_over(fit: Clustering, left: int) -> str:
    if _formed(fit) == len(fit.clusters):
        return f"No centre is within the threshold of {_counted(fit, left)}, which got no cluster."
    return (
        f"Of {_formed(fit)} clusters, {_formed(fit) - len(fit.clusters)} had fewer than {FEWEST_PEOPLE} people and so "
        f"no description. That leaves {_counted(fit, left)} without a cluster."
    )


def _space(fit: Clustering) -> str:
    reduced = f", reduced to {counted(fit.coordinates.shape[1], 'dimension')}" if fit.settings["reduce"] else ""
    return distances(fit.validation) + reduced


def _counted(fit: Clustering, count: int) -> str:
    return counted(count, "variable") if fit.settings["by"] == "columns" else OBJECT.counted(count)


def _noun(fit: Clustering) -> str:
    return "variable" if fit.settings["by"] == "columns" else "object"


def _headline(fit: Clustering) -> str:
    if fit.latent and _formed(fit) == 1:
        return f"The {_counted(fit, len(fit.labels))} were left in one cluster."
    where = "variation on the map" if fit.settings["reduce"] else "variation"
    share = (
        ""
        if np.isnan(fit.validation.explained)
        else f", which account for {fit.validation.explained:.0%} of the {where}"
    )
    placed = len(fit.labels) if _formed(fit) == len(fit.clusters) else int(fit.labels.count())
    return f"The {_counted(fit, placed)} were put in {counted(len(fit.clusters), 'cluster')}{share}."


def _choice(scree: pd.DataFrame, chosen: int) -> str:
    told = f"No number of clusters was given: of 2 to {scree.index[-1]},"
    widths = scree["silhouette"].dropna().round(9)
    if not len(widths) or (highest := int(widths.index[int(widths.argmax())])) == chosen:
        return f"{told} this one separates best."
    if np.isnan(scree["bulk_silhouette"][highest]):
        return f"{told} {highest} have the highest silhouette, but only set a few apart. This number divides the rest."
    return (
        f"{told} {highest} have the highest silhouette, but do no better than this number once chance is allowed for."
    )


def _gaps(fit: Clustering) -> list[str]:
    """Whether the clusters are groups, or only a way to cut up one population."""
    if (test := fit.group_test) is None or _formed(fit) < 2:
        return []
    whom = "variables" if fit.settings["by"] == "columns" else OBJECTS
    if test.structure == "none":
        said = f"The {whom} differ in no shared way, beyond what shuffled values show ({p_value(test.p_shared)})"
        return [f"{said}, so these may not be natural groups."]
    if test.structure == "continuum":
        said = f"No gap between the clusters was shown ({p_value(test.p_gap)}): the {whom} differ by degree"
        return [f"{said}, or the sample cannot tell groups apart. The clusters may still be a useful way to cut them."]
    said = f"Gaps that one population would not leave ({p_value(test.p_gap)}) part the {whom} into"
    if test.n_groups < _formed(fit):
        return [f"{said} at least {test.n_groups} groups. Between some of the clusters, no gap was shown."]
    return [f"{said} {test.n_groups} groups."]


def _tested(test: ArnoldTest) -> str:
    if test.p <= LEVEL:
        return f"The clusters are tighter than those found in data without groups (Arnold's test, {p_value(test.p)})."
    return f"Data without any groups can give clusters as tight as these (Arnold's test, {p_value(test.p)})."


def _portraits(fit: Clustering) -> list[str]:
    return [_portrait(fit, k) for k in fit.clusters.index[:MOST_DESCRIBED] if not fit.latent or _formed(fit) > 1]


def _portrait(fit: Clustering, k: int) -> str:
    size, share, typical = (fit.clusters[column][k] for column in ("size", "share", "typical"))
    if fit.description is None:
        return NamesObjects(f"Cluster {k} ({size:,}): {listed(_members(fit, k), 8)}.", f"Cluster {k} has {share:.0%}.")
    example = f"; typical: {typical}" if _have_names(fit) else ""
    told = f"Cluster {k} ({OBJECT.counted(size)}, {share:.0%}{example}) is {traits(fit.description, k)}."
    return told + (who(fit.background, k) if fit.background else "")


def _have_names(fit: Clustering) -> bool:
    """A number tells a reader nothing, and a respondent is not named."""
    if fit.settings.get("people"):
        return False
    return not all(re.fullmatch(r"\D{0,4}\d+", str(label)) for label in fit.clusters["typical"])


def _members(fit: Clustering, k: int) -> pd.Index:
    return fit.labels.index[fit.labels.isin([k])]


def _sections(fit: Clustering) -> Iterator[Section]:
    clusters = fit.clusters.assign(members=[listed(_members(fit, k), 12) for k in fit.clusters.index])
    members = fit.labels.rename_axis(_noun(fit)).to_frame()
    if fit.probabilities is not None:
        members = members.assign(probability=fit.probabilities.max(axis=1))
    yield Section(
        "Clusters",
        [
            *_maps(fit),
            Listing("clusters", "Clusters", clusters, "The radius is the members' mean distance from their centroid."),
            Listing("membership", "Membership", members, shown=len(members) <= _MOST_LISTED, technical=True),
            *classes.probabilities_table(fit),
            coordinates_table(fit.coordinates),
        ],
    )
    if fit.description:
        yield Section("What sets the clusters apart", profile_blocks(fit.description))
    if fit.background:
        yield Section("Who they are", background_blocks(fit.background))
    if fit.linkage is not None:
        yield Section("Tree", [_tree(fit, fit.linkage)])
    if fit.scree is not None and len(fit.scree) > 1:
        yield Section("How many clusters", (classes.scree_blocks if fit.latent else _scree)(fit.scree), technical=True)
    tests: list[Block] = []
    if fit.test:
        note = f"The data give {fit.test.statistic:.2f}. Each null model was drawn {fit.test.n_draws:,} times."
        tests = [Listing("arnold_test", "log(|T| / |W|) in data without groups", fit.test.nulls, note)]
    yield Section("How good the clusters are", [indices_table(fit.validation), *tests], technical=True)
    assigned = fit.new_members
    new = [] if assigned is None else [Listing("new_members", "New members", assigned.rename_axis("object"))]
    if fit.latent:
        yield Section("Assigning new members", [*new, *classes.rule_blocks(fit.latent)])
        yield method_section(classes.method(fit, fit.latent, _space(fit)), fit.settings, fit.notes)
        return
    if rule := fit.discriminant:
        yield Section(
            "Assigning new members",
            [" ".join([accuracy(rule), *map(with_slots, rule.notes)]), *new, *rule_blocks(rule)],
        )
    starts = f", as the best of {fit.settings['n_starts']} starts" if fit.settings["n_starts"] else ""
    method = (
        f"Clusters were formed by {_METHODS[str(fit.settings['method'])]}{starts}, from {_space(fit)}. "
        "The indices follow Brock and others (2008)."
    )
    yield method_section(method, fit.settings, fit.notes)


def _maps(fit: Clustering) -> list[Figure]:
    names = [*(f"Cluster {k}" for k in fit.clusters.index), "No cluster"]
    codes = fit.labels.fillna(len(names)).to_numpy(dtype=int) - 1
    groups = pd.Series(pd.Categorical.from_codes(codes, pd.Index(names)), fit.labels.index)
    many, shares = len(groups) > _MOST_NAMED, fit.map_shares
    drawing = Map(
        fit.coordinates,
        arrows=None if fit.correlations is None else _spread_out(fit.correlations),
        groups=groups if len(names) <= 21 else None,
        named=fit.clusters["typical"].head(_MOST_NAMED).tolist() if many else None,
        axis_titles=[*(f"Component {a} ({share:.0%})" for a, share in enumerate(shares, 1)), ""] if shares else None,
    )
    note = "Near points are alike."
    if many and not fit.settings.get("people"):
        note += " Each cluster's most typical member is named."
    if drawing.arrows is not None:
        note += " Arrows point where a variable is high."
    if shares and sum(shares[:2]) < 0.995:
        note += (
            f" The map shows {sum(shares[:2]):.0%} of the variation, so clusters that overlap here may still differ."
        )
    title = f"{counted(len(fit.clusters), 'cluster')}, of which the largest holds {fit.clusters['share'].max():.0%}"
    return map_figures("map", title, drawing, note, gist=_portraits(fit) if len(fit.clusters) <= 4 else ())


def _spread_out(correlations: pd.DataFrame) -> pd.DataFrame:
    """The variables that the map shows best, without those that point the way of a better one."""
    lengths, kept = np.linalg.norm(correlations, axis=1), list[int]()
    directions = correlations.to_numpy() / lengths.clip(1e-12)[:, None]
    for row in np.argsort(-lengths.round(9), stable=True):
        if lengths[row] > 0.5 and len(kept) < _ARROWS and (directions[kept] @ directions[row] < 0.95).all():
            kept.append(row)
    return correlations.iloc[kept]


def _tree(fit: Clustering, linkage: np.ndarray) -> Figure:
    k, heights = _formed(fit), linkage[:, 2]
    cut = float(heights[-k:][:2].mean()) if 1 < k <= len(heights) else None
    drawing = Tree(linkage, [str(label) for label in fit.labels.index], "Distance at which clusters join", cut)
    note = f"The heights correlate {fit.cophenetic_correlation:.2f} with the distances (cophenetic correlation)."
    return Figure("tree", f"The tree, cut into {counted(k, 'cluster')}", drawing, note)


def _scree(scree: pd.DataFrame) -> list[Block]:
    sums = Chart([Curve("", scree.index, scree["within_ss"])], "Clusters", "Sum of squares within clusters")
    names = {"silhouette": "These data", "chance_silhouette": "Data without groups"}
    curves = [Curve(name, scree.index, scree[column]) for column, name in names.items() if column in scree]
    highest = f"The silhouette is highest with {scree['silhouette'].idxmax()} clusters"
    return [
        Figure("scree", _bends(scree["within_ss"]), sums, "Past a bend, more clusters add little."),
        Figure("silhouette", highest, Chart(curves, "Clusters", "Silhouette"), "Higher is better."),
        Listing("scree", "By number of clusters", scree, headings={"n_clusters": "Clusters"}),
    ]


def _bends(within: pd.Series) -> str:
    """A bend is a cluster that takes off twice as much as the next, and more than any later one."""
    gains = -within.diff()
    later = gains[::-1].cummax()[::-1].shift(-1)
    bends = (gains / later).loc[lambda ratio: ratio >= 2].nlargest(3).index.sort_values()
    return f"The curve flattens after {listed(bends)} clusters" if len(bends) else "The curve has no clear bend"
