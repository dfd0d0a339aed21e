"""The reports of constrained maps."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import counted
from perceptmap.methods.ordination.constrained import ConstrainedFit
from perceptmap.methods.ordination.constrained_stress import ConstrainedMdsFit
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Coordinates, Listing, Report, Section, describe
from perceptmap.reporting.nouns import AN_OBJECT, OBJECT, OBJECTS
from perceptmap.reporting.parts import (
    coordinates_table,
    map_figures,
    method_section,
    p_value,
    points_table,
    search_findings,
)
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.drawings import Supplement

from .shared import (
    ERROR_COLUMNS,
    MOST_NAMED,
    errors_of,
    factors_of,
    grouped,
    model_of,
    order_of,
    shuffled,
    term_findings,
    terms_table,
    tested_terms,
)

_METHODS = {
    "dbrda": ("Distance-based redundancy analysis", "McArdle and Anderson 2001"),
    "rda": ("Redundancy analysis", "Rao 1964"),
    "cca": ("Canonical correspondence analysis", "ter Braak 1986"),
}
_MOST_SPECIES = 15


@describe.register
def _ordination(fit: ConstrainedFit) -> Report:
    first = f"The variables account for {fit.r2:.1%} of the variation"
    if np.isfinite(fit.r2_adjusted):
        first += f", or {max(fit.r2_adjusted, 0):.1%} adjusted for their number"
    findings = [first + ("." if np.isnan(fit.p) else f" (F = {fit.f:.2f}, {p_value(fit.p)}).")]
    if fit.p > LEVEL:
        findings.append("That could be chance. A constrained map shows a pattern even then, so do not read this one.")
    elif fit.p <= LEVEL and len(fit.eigenvalues) > 1:
        real = int((fit.axis_tests["p"] <= LEVEL).sum())
        findings.append(
            f"Of the first {len(fit.axis_tests)} axes, {real} hold{'s' if real == 1 else ''} more than chance gives."
        )
    findings += term_findings(fit)
    if fit.settings["by"] == "terms" and len(tested_terms(fit.table)) > 1:
        findings.append(f"{order_of(fit.settings)} A test by margin does not depend on the order.")
    if (n_dims := fit.coordinates.shape[1]) > len(fit.eigenvalues):
        findings.append(
            f"Only {len(fit.eigenvalues)} of the {n_dims} axes can follow the variables. The rest show what they leave."
        )
    footnote = f"Base: {OBJECT.counted(len(fit.coordinates))}; {shuffled(fit.settings)}."
    return Report(_METHODS[fit.settings["method"]][0], findings, footnote, _sections(fit))


def _sections(fit: ConstrainedFit) -> Iterator[Section]:
    rank, n_dims = len(fit.eigenvalues), fit.coordinates.shape[1]
    titles = [f"{'Constrained' if a < rank else 'Unconstrained'} axis {a + 1}" for a in range(n_dims)]
    terms = ":".join(["", *tested_terms(fit.table).index, ""])
    tested = fit.variables[[name for name in fit.variables if f":{name}:" in terms]]  # not the conditions
    drawing = replace(_map(fit.coordinates, fit.arrows, tested), axis_titles=titles, shares=fit.explained)
    note = f"{OBJECTS.title()} lie where their own data place them."
    if len(fit.arrows):
        note += " An arrow points to where its variable is high. A long one follows the map closely."
    tables = [coordinates_table(fit.coordinates), points_table("fitted", "Fitted coordinates", fit.fitted)]
    if len(fit.arrows):
        tables.append(points_table("arrows", "Correlations with the axes", fit.arrows, "attributes"))
    if fit.species is not None:
        tables.append(points_table("species", "Species scores", fit.species, "attributes"))
        places = fit.species
        if fit.settings["method"] == "rda":
            places = places * (np.linalg.norm(fit.coordinates, axis=1).max() / np.linalg.norm(places, axis=1).max())
        words = Supplement("Species", places.head(_MOST_SPECIES), "word")
        drawing = replace(drawing, supplements=[*drawing.supplements, words])
        note += f" The {len(words.points)} leading species lie toward the {OBJECTS} that have most of them."
    title = f"The variables account for {fit.r2:.0%} of the variation"
    if fit.p > LEVEL:
        title += ", which could be chance"
    yield Section("The map", [*map_figures("map", title, drawing, note), *tables])
    values = fit.eigenvalues.rename_axis("axis").to_frame().assign(share=fit.eigenvalues / fit.eigenvalues.sum())
    blocks: list[Block] = [
        terms_table(fit.table, fit.settings),
        Listing("axis_tests", "Tests of the axes", fit.axis_tests, "Each axis after those before it.", **ERROR_COLUMNS),
        Listing("eigenvalues", "Eigenvalues", values, "Shares are of what the variables account for.", technical=True),
    ]
    yield Section("Tests", blocks)
    name, source = _METHODS[fit.settings["method"]]
    method = (
        f"{name} ({source}) was fitted with the model {model_of(fit)}. {OBJECTS.title()} are shown by their weighted "
        f"scores, in the scaling that keeps their distances. {order_of(fit.settings)} Tests used "
        f"{shuffled(fit.settings, briefly=True)} of the reduced model's residuals (seed {fit.settings['seed']})."
        f"{errors_of(fit.settings)}"
    )
    yield method_section(method, fit.settings, fit.notes)


@describe.register
def _by_stress(fit: ConstrainedMdsFit) -> Report:
    n, n_dims = fit.coordinates.shape
    findings = [
        f"Placed by the variables alone, the {OBJECTS} fit with a stress-1 of {fit.stress:.3f}. Placed freely, they "
        f"fit with {fit.free_stress:.3f}.",
        "The variables account for nearly all that a map can show."
        if fit.stress < 1.15 * fit.free_stress + 0.02
        else f"So the {OBJECTS} also differ in ways that these variables do not tell.",
        *search_findings(fit.converged, fit.n_starts, fit.n_repeats),
    ]
    title = f"The map that the variables allow has a stress of {fit.stress:.3f}"
    note = f"Each {OBJECT}'s place follows from its variables, so {OBJECTS} that share them coincide."
    effects = f"How far {AN_OBJECT} moves for one unit of a quantity, or for being in a group rather than the first."
    blocks: list[Block] = [
        *map_figures("map", title, _map(fit.coordinates, fit.arrows, fit.variables), note),
        coordinates_table(fit.coordinates),
        Coordinates("coefficients", "Coefficients", fit.coefficients, effects, axes=[*fit.coordinates]),
    ]
    method = (
        f"Dissimilarities of {OBJECT.counted(n)} were scaled in {counted(n_dims, 'dimension')} at the "
        f"{fit.settings['level']} level by minimizing stress, with coordinates constrained to be linear in the model "
        f"{model_of(fit)} (de Leeuw and Heiser 1980), from {counted(fit.n_starts, 'start')}."
    )
    sections = [Section("The map", blocks), method_section(method, fit.settings, fit.notes)]
    footnote = f"{OBJECT.counted(n)}, {fit.settings['level']} level. Stress-1 = {fit.stress:.3f}."
    return Report("Constrained multidimensional scaling", findings, footnote, sections)


def _map(points: pd.DataFrame, arrows: pd.DataFrame, variables: pd.DataFrame) -> Map:
    crowded = len(points) > MOST_NAMED
    drawing = Map(points, arrows=arrows if len(arrows) else None, most_arrows=12, unwritten=crowded, correlations=True)
    if not (factors := factors_of(variables)):
        return drawing
    # The colours go to the groups that lie farthest apart, so never to a condition, whose centroids coincide.
    first, *others = sorted(factors, key=lambda column: -_between(points, column))
    centres = [
        points.groupby(column, observed=True).mean().rename(index=str).add_prefix(f"{column.name}: ", axis=0)
        for column in others
        if _between(points, column) > 1e-3
    ]
    more = [Supplement("Other centroids", pd.concat(centres))] if centres else []
    return grouped(replace(drawing, supplements=more), first, pd.concat(factors, axis=1), hulls=False)


def _between(points: pd.DataFrame, groups: pd.Series) -> float:
    """The share of the map's variance that lies between the groups."""
    return round(points.groupby(groups, observed=True).transform("mean").var().sum() / points.var().sum(), 9)
