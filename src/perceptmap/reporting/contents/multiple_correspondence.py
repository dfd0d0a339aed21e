"""The report of a multiple correspondence analysis, or of its mixed form."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.correspondence import MultipleCorrespondenceFit
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Caveat, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import JUDGE, JUDGES
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, p_value, points_table
from perceptmap.reporting.phrases import are_statements, attributes_named, quoted_if_wordy
from perceptmap.reporting.plotting import Chart, Curve, Heatmap, Map

_MOST_NAMED, _MOST_ROWS, _MOST_COLOURS, _MOST_ARROWS = 40, 40, 8, 12
_MOST_LETTERS = 600  # in all the labels of a map
_RARE = 0.05  # of the rows
_LITTLE = 0.1  # of a dimension's variance


@describe.register
def _(fit: MultipleCorrespondenceFit) -> Report:
    active, extra = (fit.variables.index[fit.variables["supplementary"] == kind] for kind in (False, True))
    findings = [
        *_caveats(fit),
        f"The map shows {fit.explained.sum():.1%} of the {_total(fit)} the {len(active)} variables.",
        *(_contrast(fit, axis) for axis in range(min(len(fit.explained), 3))),
    ]
    if weak := _little_shown(fit):
        findings.append(f"The map says little about {attributes_named(weak)}.")
    base = JUDGE.counted(int((fit.rows["mass"] > 0).sum()))
    if "effective_base" in fit.settings:
        base += f", weighted (effective base {fit.settings['effective_base']:,})"
    footnote = f"Base: {base}; {counted(len(active), 'variable')}."
    if len(extra):
        footnote += f" Supplementary: {listed(extra)}."
    title = "Factor analysis of mixed data" if fit.mixed else "Multiple correspondence analysis"
    nouns = {"object": "category", "judge": "respondent" if fit.settings.get("people") else "row"}
    return Report(title, [*findings, *_supplementary(fit)], footnote, _sections(fit), nouns=nouns)


def _total(fit: MultipleCorrespondenceFit) -> str:
    return "variation in" if fit.mixed else "association between"


def _caveats(fit: MultipleCorrespondenceFit) -> Iterator[Caveat]:
    if fit.independence_p > LEVEL:
        yield Caveat(
            f"The variables go together no more than they could by chance ({p_value(fit.independence_p)}), so the map "
            "may show only noise."
        )
    rare = fit.contributions.reindex(fit.categories.index[fit.categories["share"] < _RARE]).dropna()
    for axis, (_, parts) in enumerate(rare.items()):
        if parts.sum() > 0.5:
            examples = attributes_named(parts.nlargest(2).index)
            yield Caveat(
                f"Dimension {axis + 1} rests mostly on rare answers, such as {examples}. Merge them with others, or "
                "take them as missing, to see the broader pattern."
            )


def _ends(fit: MultipleCorrespondenceFit, axis: int) -> list[pd.Index]:
    """What contributes most at each end of a dimension. A quantity is at the end where it is high."""
    places = pd.concat([fit.category_coordinates, fit.correlations.rename(index=str)]).iloc[:, axis]
    pull = fit.contributions.iloc[:, axis] * np.sign(places[fit.contributions.index])
    ends = [end[end >= max(end.max() / 3, pull.abs().max() / 10)].nlargest(3).index for end in (-pull, pull)]
    return [end[:2] if are_statements(end) else end for end in ends if len(end)]


def _contrast(fit: MultipleCorrespondenceFit, axis: int) -> str:
    def worded(end: pd.Index) -> str:
        names = quoted_if_wordy(end)
        return listed(name if own in fit.categories.index else f"high {own}" for name, own in zip(names, end))

    one, other, *_ = *map(worded, _ends(fit, axis)), "the rest"
    return f"Dimension {axis + 1} ({fit.explained.iloc[axis]:.0%}) sets {one} against {other}."


def _little_shown(fit: MultipleCorrespondenceFit) -> list[str]:
    """The variables that no dimension follows, unless one of them helps to name a dimension."""
    links = fit.squared_correlations[~fit.variables["supplementary"]].max(axis=1).rename(index=str)
    labels = (label for axis in range(len(fit.explained)) for end in _ends(fit, axis) for label in end)
    naming = {fit.categories["variable"].get(label, label) for label in labels}
    return [name for name in links.index[links < _LITTLE] if name not in naming]


def _supplementary(fit: MultipleCorrespondenceFit) -> Iterator[str]:
    tests = fit.variables["p_adjusted"].dropna().sort_values(kind="stable")
    for name, p in tests[tests <= LEVEL].iloc[:4].items():
        axis = int(fit.squared_correlations.loc[[name]].to_numpy().argmax())
        share = fit.squared_correlations.loc[[name]].to_numpy().max()
        yield (
            f"{attributes_named([name])} did not shape the map, but follows it ({p_value(p)}), and accounts for "
            f"{share:.0%} of dimension {axis + 1}."
        )
    if len(more := tests.index[tests <= LEVEL][4:]):
        yield f"Also shown to follow the map: {attributes_named(more)}."
    if len(rest := tests.index[tests > LEVEL]):
        yield f"Not shown to follow the map: {attributes_named(rest)}."


def _sections(fit: MultipleCorrespondenceFit) -> Iterator[Section]:
    yield Section("Map", _maps(fit))
    yield Section("Variables", _variables(fit))
    yield Section("Fit", [*_scree(fit), _categories(fit)])
    yield method_section(_method(fit), fit.settings, fit.notes)


def _maps(fit: MultipleCorrespondenceFit) -> list[Block]:
    drawing = _category_map(fit)
    note = f"Each category lies among the {JUDGES} that are in it, so those in one direction tend to go together."
    note += " Rare ones lie far out."
    if len(fit.correlations):
        note += " An arrow points to where its quantity is high."
    if len(drawing.labelled()) < len(drawing.points):
        note += f" The {len(drawing.labelled())} categories that stand out most are named."
    title = f"The map shows {fit.explained.sum():.1%} of the {_total(fit)} the variables"
    kinds = fit.rows["supplementary"].map({False: "Shaping the map", True: "Supplementary"})
    named = fit.rows.index if len(fit.rows) <= _MOST_NAMED else fit.rows.index[fit.rows["supplementary"]][:_MOST_NAMED]
    rows = Map(
        fit.coordinates, groups=kinds if kinds.nunique() > 1 else None, named=[*named], axis_titles=drawing.axis_titles
    )
    alike = f"{JUDGES.title()} that lie close together have many answers in common."
    return [
        *map_figures("map", title, drawing, note),
        Figure("rows", f"The {JUDGES} on the same dimensions", rows, alike, slide=False),
        replace(coordinates_table(fit.coordinates), headings={"object": JUDGE.title()}),
        points_table("category_coordinates", "Category coordinates", _labelled(drawing.points), "attributes"),
    ]


def _labelled(by_category: pd.DataFrame) -> pd.DataFrame:
    return by_category.rename_axis("label")


def _category_map(fit: MultipleCorrespondenceFit) -> Map:
    extra = fit.categories["supplementary"]
    standing_out = fit.categories["quality"] * (fit.category_coordinates**2).sum(axis=1)
    return Map(
        fit.category_coordinates,
        arrows=fit.correlations if len(fit.correlations) else None,
        groups=_colours(fit.categories),
        named=[*_with_room(standing_out[~extra], _MOST_LETTERS), *_with_room(standing_out[extra], _MOST_LETTERS // 4)],
        axis_titles=[f"Dimension {axis + 1} ({share:.0%})" for axis, share in enumerate(fit.explained)],
        most_arrows=_MOST_ARROWS,
        weak_arrows=[*fit.variables.index[fit.variables["p_adjusted"] > LEVEL]],
    )


def _colours(categories: pd.DataFrame) -> pd.Series | None:
    """By variable; or, in a battery of many that share their answers, by answer."""
    ways = categories["variable"], categories["category"], pd.Series("Shaping the map", categories.index)
    groups = (way.mask(categories["supplementary"], "Supplementary") for way in ways)
    few = next(own for own in groups if own.nunique() <= _MOST_COLOURS)
    return few.astype(pd.CategoricalDtype([*few.unique()])) if few.nunique() > 1 else None


def _with_room(standing_out: pd.Series, letters: int) -> pd.Index:
    ranked = standing_out.sort_values(ascending=False, kind="stable").index
    return ranked[np.cumsum([len(label) for label in ranked]) <= letters][:_MOST_NAMED]


def _variables(fit: MultipleCorrespondenceFit) -> list[Block]:
    links, extra = fit.squared_correlations, fit.variables["supplementary"]
    strongest = links.loc[links.sum(axis=1).nlargest(_MOST_ROWS).index]
    grid = Heatmap(strongest.set_axis(range(1, links.shape[1] + 1), axis=1).add_prefix("Dim. "), "Squared correlation")
    note = "The share of each dimension's variance that the variable accounts for, before any turning."
    title = f"The first dimension follows {attributes_named([links[~extra].iloc[:, 0].idxmax()])} most closely"
    headings = {axis: f"Dimension {k + 1}" for k, axis in enumerate(links)}
    table = pd.concat([fit.variables[["kind", "base"]], links], axis=1)
    shaping = Listing("variables", "Variables that shape the map", table[~extra], note, headings=headings)
    blocks: list[Block] = [Figure("variables", title, grid, note), shaping]
    if extra.any():
        tested = pd.concat([table, fit.variables[["p", "p_adjusted"]]], axis=1)[extra]
        verdicts = "Follows the map", "Not shown"
        blocks.append(Listing("supplementary", "Supplementary variables", tested, headings=headings, verdicts=verdicts))
    if len(fit.correlations):
        blocks.append(points_table("correlations", "Correlations of the quantities", fit.correlations, "attributes"))
    return blocks


def _scree(fit: MultipleCorrespondenceFit) -> list[Block]:
    table = pd.concat([fit.inertias, fit.shares, fit.adjusted_shares], axis=1).rename_axis("dimension")
    shares = table.iloc[:20, -1]
    curve = Curve("Share", np.arange(1, len(shares) + 1), 100 * shares)
    chart = Chart([curve], "Dimension", "Share of the inertia (%)" if fit.mixed else "Adjusted share (%)")
    note = "Plain shares look small, as they count each variable's own inertia. Adjusted ones leave that out."
    table = table.assign(cumulative=table.iloc[:, -1].cumsum())
    listing = Listing("inertias", "Inertias", table, shown=len(table) <= _MOST_ROWS)
    return [
        Figure("scree", f"The first dimension holds {shares.iloc[0]:.0%}", chart),
        listing if fit.mixed else replace(listing, note=note, formats={"adjusted_share": "percent"}),
    ]


def _categories(fit: MultipleCorrespondenceFit) -> Listing:
    frame = pd.concat([fit.categories, fit.contributions.add_prefix("contribution_")], axis=1)
    note = "Quality is the share of what sets a category apart that the map shows."
    return Listing("categories", "Categories", _labelled(frame), note, shown=len(frame) <= 200)


def _method(fit: MultipleCorrespondenceFit) -> str:
    dimensions = counted(len(fit.explained), "dimension")
    if fit.mixed:
        text = (
            f"Categories and standardized quantities were mapped on {dimensions} by factor analysis of mixed data "
            f"(Pagès 2014). Each category lies at the mean of its {JUDGES}."
        )
    else:
        text = (
            f"The indicator matrix was mapped by multiple correspondence analysis, in principal coordinates on "
            f"{dimensions}, which hold {fit.shares[fit.explained.index].sum():.1%} of its inertia. Shares are adjusted "
            "as by Greenacre (2017), to leave out the table of each variable with itself."
        )
    if fit.variables["supplementary"].any():
        text += " Each supplementary variable was tested against the map by a score test, with Holm's correction."
    return text
