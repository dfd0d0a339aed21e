"""The report of overlapping clusters."""

from collections.abc import Iterator

import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.clustering import AdclusFit
from perceptmap.reporting.model import Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import AN_OBJECT, OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, method_section
from perceptmap.reporting.plotting import Chart, Curve, Heatmap, Map
from perceptmap.reporting.plotting.drawings import MOST_LABELS

_MOST_DRAWN = 10


@describe.register
def _(fit: AdclusFit) -> Report:
    counts = fit.membership.sum(axis=1)
    findings = [
        f"{fit.vaf:.1%} of the variation in similarity is accounted for by {counted(len(fit.weights), 'cluster')}."
    ]
    findings += [
        f"Cluster {k} adds {weight:.3g} to the similarity of {listed(members, 10)}."
        for (k, weight), members in list(zip(fit.weights.items(), fit.clusters))[:_MOST_DRAWN]
    ]
    if (counts > 1).any():
        findings.append(
            f"In more than one cluster: {listed(counts[counts > 1].sort_values(ascending=False, kind='stable').index)}."
        )
    if (counts == 0).any():
        findings.append(f"In no cluster: {listed(counts.index[counts == 0])}.")
    if fit.starts_at_best == 1:
        findings.append(
            "Only one start reached this fit, so a better one may exist: try more starts or fewer clusters."
        )
    base = f"Base: {OBJECT.counted(len(counts))}, {counted(len(fit.pairs), 'pair')}."
    return Report("Overlapping clusters", findings, base, _sections(fit))


def _sections(fit: AdclusFit) -> Iterator[Section]:
    members = dict(zip(fit.weights.index, fit.clusters))
    drawn = fit.unique_vaf.nlargest(_MOST_DRAWN).index.sort_values()
    drawing = Map(fit.coordinates, outlines={f"{k}: weight {fit.weights[k]:.2g}": members[k] for k in drawn})
    note = (
        f"Similar {OBJECTS} lie together. An outline can pass round {AN_OBJECT} that is no member: the table decides."
    )
    if len(drawn) < len(members):
        note += f" The {_MOST_DRAWN} clusters that matter most are drawn."
    clusters = pd.concat([fit.weights, fit.unique_vaf, fit.membership.sum().rename("size")], axis=1)
    clusters["members"] = [", ".join(map(str, names)) for names in fit.clusters]
    how = f"Every pair starts from {fit.constant:.3g}. unique_vaf is the share of variation lost without the cluster."
    yield Section(
        "Clusters",
        [
            Figure("map", f"Shared clusters explain {fit.vaf:.0%} of the similarities' variation", drawing, note),
            Listing("clusters", "Clusters", clusters, how),
            Listing("membership", "Membership", fit.membership.astype(int), shown=False),
            coordinates_table(fit.coordinates),
        ],
    )
    figures = [_agreement(fit.pairs)]
    if len(fit.membership) <= MOST_LABELS and len(members):
        ordered = fit.membership.sort_values(list(members), ascending=False)
        grid = Heatmap(ordered * fit.weights, "Weight", ordered)
        figures.insert(0, Figure("membership", "Who belongs where", grid, "A dot marks a member of a cluster."))
    worst = fit.pairs.loc[fit.pairs["residual"].abs().nlargest(10).index]
    tables = (
        Listing("worst_pairs", "The pairs that fit worst", worst),
        Listing("pairs", "Pairs", fit.pairs, shown=False),
    )
    yield Section("Fit", [*figures, *tables])
    search = (
        f"Clusters were fitted by alternating least squares with an iterated local search; {fit.starts_at_best} of "
        f"{fit.settings['n_starts']} starts reached the best fit."
        if fit.starts_at_best
        else "The clusters were given."
    )
    method = (
        "The ADCLUS model (Shepard and Arabie 1979) takes a similarity as a constant plus the non-negative weights of "
        f"the clusters that hold both {OBJECTS}. {search} The map is a least-squares scaling of the similarities' "
        "ranks."
    )
    yield method_section(method, fit.settings, fit.notes)


def _agreement(pairs: pd.DataFrame) -> Figure:
    ends = [pairs["fitted"].min(), pairs["fitted"].max()]
    curves = [
        Curve("Pairs", pairs["fitted"], pairs["similarity"], "points"),
        Curve("Perfect fit", ends, ends, "dashed"),
    ]
    a, b = pairs[["object_a", "object_b"]].iloc[int(pairs["residual"].abs().argmax())]
    return Figure("fit", f"The pair that fits worst is {a} and {b}", Chart(curves, "Fitted similarity", "Similarity"))
