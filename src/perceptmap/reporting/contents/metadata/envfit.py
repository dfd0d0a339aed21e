"""The report of a map with metadata: the map's own report, with the metadata drawn on it and tested."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import listed
from perceptmap.methods.ordination.envfit import MetadataFit
from perceptmap.methods.statistics import LEVEL, Regions
from perceptmap.reporting.model import Block, Coordinates, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECTS
from perceptmap.reporting.parts import notes_frame, p_value, points_table
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.drawings import Supplement

from .shared import grouped

_MOST_SPECIES = 30


@describe.register
def _(fit: MetadataFit) -> Report:
    report = describe(fit.map)
    return replace(report, findings=[*report.findings, *_findings(fit)], sections=_sections(fit, report))


def _findings(fit: MetadataFit) -> Iterator[str]:
    tests = pd.concat([fit.vectors, fit.factors]).dropna(subset="p").sort_values("r2", ascending=False, kind="stable")
    real = tests["p_adjusted"] <= LEVEL
    if real.any():
        figures = (
            f"{name} (R² = {row['r2']:.2f}, {p_value(row['p_adjusted'])})" for name, row in tests[real].iterrows()
        )
        yield f"Of the metadata, these follow the map, after correction for their number: {listed(figures)}."
    if len(doubtful := tests.index[~real & (tests["p"] <= LEVEL)]):
        yield f"Significant only before that correction: {listed(doubtful, 10)}."
    if len(rest := tests.index[tests["p"] > LEVEL]):
        yield f"Not shown to follow the map: {listed(rest)}."
    if len(fit.factors):
        yield "These tests see the map's dimensions only. PERMANOVA tests the groups on all of the data."


def _sections(fit: MetadataFit, report: Report) -> Iterator[Section]:
    first, *rest = report.sections
    maps = (figure.drawing for figure in report.blocks(Figure) if isinstance(figure.drawing, Map))
    of_objects = (own for own in maps if fit.coordinates.index.isin(own.points.index).all())  # and not of categories
    main = next(of_objects, report.main_map("show metadata on"))

    def drawn(block: Block) -> Block:
        if not (isinstance(block, Figure) and isinstance(block.drawing, Map) and block.drawing.points is main.points):
            return block
        drawing, note = _with_groups(fit, block.drawing, 0)
        if len(vectors := fit.vectors.dropna(subset="r2")):
            arrows = vectors[fit.coordinates.columns].mul(np.sqrt(vectors["r2"]), axis=0)
            weak = [*vectors.index[vectors["p_adjusted"] > LEVEL]]
            drawing = replace(drawing, arrows=arrows, weak_arrows=weak, most_arrows=12, correlations=True)
            note += " An arrow points to where its variable is high. A long one follows the map closely."
        if fit.species is not None and not len(vectors) and fit.groups.columns.empty:
            drawing = _with_species(fit, drawing)
        said = (
            f"{OBJECTS.title()} that lie close together are alike.{note}"
            if main.arrows is not None and len(vectors)
            else block.note + note
        )
        return replace(block, drawing=drawing, note=(said if block.note else ""))

    yield replace(first, blocks=[*map(drawn, first.blocks)])
    if len(fit.vectors) or len(fit.factors):
        yield Section("Metadata", [*_tests(fit, main)])
    own: list[Block] = []
    if main.arrows is not None and len(fit.vectors):
        title = "The table's own variables"
        own.append(Figure("own_variables", title, replace(_with_groups(fit, main, 0)[0], supplements=(), outlines={})))
    if fit.species is not None:
        if len(fit.vectors) or len(fit.groups.columns):
            note = f"Each lies at the mean of the {OBJECTS}, weighted by its amounts. The most abundant are named."
            drawing = replace(_with_groups(fit, main, 0)[0], supplements=(), outlines={}, arrows=None, named=())
            own.append(Figure("species", "Where each species is found", _with_species(fit, drawing), note))
        own.append(points_table("species", "Species scores", fit.species, "attributes"))
    if any(isinstance(block, Figure) for block in own):
        yield Section("What the map is made of", own)
        own = []
    yield from rest[:-1]
    yield replace(
        rest[-1], blocks=[*rest[-1].blocks[:1], *_method(fit), *(_account(fit, b) for b in rest[-1].blocks[1:]), *own]
    )


def _with_species(fit: MetadataFit, drawing: Map) -> Map:
    assert fit.species is not None
    return replace(
        drawing, supplements=[*drawing.supplements, Supplement("Species", fit.species, "word", most=_MOST_SPECIES)]
    )


def _with_groups(fit: MetadataFit, drawing: Map, k: int) -> tuple[Map, str]:
    """The map by the k-th factor, and how to read that."""
    if k >= len(fit.regions):
        return drawing, ""
    groups, regions, outline = fit.groups.iloc[:, k], fit.regions[k], fit.settings["outline"]
    if len(others := drawing.points.index.difference(groups.index, sort=False)):  # the columns of a crosstab
        words = Supplement("Columns", drawing.points.loc[others], "word", most=_MOST_SPECIES)
        drawing = replace(drawing, points=drawing.points.loc[groups.index], supplements=[words], named=None)
    drawing = grouped(drawing, groups, fit.groups, hulls=outline == "spread")
    centres = replace(
        drawing.supplements[0], points=regions.centres, regions=regions.shapes if outline == "confidence" else None
    )
    note = f" Colour shows {groups.name}."
    if outline == "spread":
        note += " Outlines show each group's spread, and are not confidence regions."
    elif outline == "confidence":
        small = regions.centres.index[np.isnan(regions.limits)]
        if len(small) < len(regions.centres):
            note += " Ellipses are 95% confidence regions of the groups' centroids."
        if len(small):
            note += f" Too small for a confidence region: {listed(small)}."
    return replace(drawing, supplements=[centres, *drawing.supplements[1:]]), note


def _tests(fit: MetadataFit, main: Map) -> Iterator[Block]:
    verdicts = "Follows the map", "Not shown"
    for k in range(1, min(len(fit.regions), 4)):
        drawing, note = _with_groups(fit, replace(main, arrows=None), k)
        yield Figure(f"groups_{k + 1}", f"The same map by {fit.groups.columns[k]}", drawing, note.strip())
    if len(fit.vectors):
        note = (
            "R² is the share of the variable that its direction accounts for. Adjusted p allows for all the metadata."
        )
        name = "metadata_vectors" if getattr(fit.map, "vectors", None) is not None else "vectors"
        yield Coordinates(
            name, "Quantities", fit.vectors, note, axes=[*fit.coordinates], rows="attributes", verdicts=verdicts
        )
    if len(fit.factors):
        note = "R² is the share of the map's variance that lies between the groups."
        yield Listing("factors", "Groups", fit.factors, note, verdicts=verdicts)
    if fit.regions:
        table = pd.concat([*map(_centroids, fit.regions)], keys=[*map(str, fit.groups.columns)], names=["variable"])
        axes = [*fit.coordinates]
        yield Coordinates("centroids", "Centroids", table, shown=False, axes=axes, shapes=[*table.columns[len(axes) :]])


def _centroids(regions: Regions) -> pd.DataFrame:
    """Each centroid, and the upper triangle of its region's matrix."""
    pairs = zip(*np.triu_indices(regions.centres.shape[1]))
    return regions.centres.assign(**{f"s{a + 1}{b + 1}": regions.shapes[:, a, b] for a, b in pairs})


def _method(fit: MetadataFit) -> Iterator[str]:
    if len(fit.vectors) or len(fit.factors):
        yield (
            "Each quantity of the metadata was regressed on the map's axes, and each factor judged by the variance "
            f"between its groups, with {fit.settings['n_permutations']:,} permutations and Holm's correction. "
            "Confidence regions are Hotelling's, and take the map as given."
        )


def _account(fit: MetadataFit, block: Block) -> Block:
    """The map's own account of the data and its settings, with those of the metadata."""
    if isinstance(block, Listing) and block.name == "data_notes":
        return replace(block, frame=notes_frame(fit.notes))
    if isinstance(block, Listing) and block.name == "settings":
        return replace(
            block, frame=pd.Series(fit.settings, dtype=object).map(str).rename_axis("setting").to_frame("value")
        )
    return block
