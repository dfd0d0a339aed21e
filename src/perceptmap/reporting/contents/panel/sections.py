"""The sections of a panel study's report."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ....base import counted, listed
from ....inference import LEVEL
from ....panel import ConsensusMap, GroupComparison, PanelStudy
from ....panel.regions import FEWEST_JUDGES
from ....plotting import Chart, Curve, Heatmap, Map
from ...model import Block, Coordinates, Figure, Listing, Section
from ...parts import coordinates_table, map_figures, p_value, points_table
from ..alignment import judge_maps, residuals_by_object
from . import findings

_MOST_ARROWS = 10


def the_map(consensus: ConsensusMap, with_regions: bool) -> Section:
    """The map, and the tables behind it."""
    drawing = _drawing(consensus, with_regions, _MOST_ARROWS)
    note = "Objects that lie close together are seen as alike."
    if drawing.arrows is not None:
        note += " An arrow points towards the objects rated high on that attribute."
    if drawing.regions is not None:
        note += " Each ellipse is a 95% confidence region for one object's place in the average map."
    blocks: list[Block] = [*map_figures("map", findings.headline(consensus), drawing, note)]
    blocks += _small_bases([consensus])
    blocks.append(coordinates_table(consensus.coordinates))
    uneven = bool(consensus.bases.min() < consensus.n_judges)
    blocks.append(Listing("bases", "Judges who assessed each object", consensus.bases.to_frame(), shown=uneven))
    if not consensus.profiles.empty:
        blocks.append(
            Coordinates(
                "attributes",
                "Attribute directions",
                consensus.arrows,
                shown=False,
                axes=list(consensus.coordinates),
                rows="attributes",
            )
        )
        blocks.append(Listing("profiles", "Mean ratings", consensus.profiles, shown=False))
    return Section("The map", blocks)


def segments(study: PanelStudy) -> Section:
    """The segments side by side, and the evidence on their number."""
    blocks: list[Block] = [findings.segments(study)]
    if len(study.segments) > 1:
        blocks += _side_by_side("segment", study.segments)
    note = "Lower connectivity is better; so are higher Dunn and silhouette."
    note += " These indices rank partitions, but cannot show that segments exist."
    if not np.isnan(study.split_p):
        note += f" Test of shared against independent disagreement: {p_value(study.split_p)}."
    if not study.indices.empty:
        blocks.append(Listing("segment_indices", "Indices for each number of segments", study.indices, note))
    blocks.append(Listing("membership", "Membership", study.membership.to_frame(), shown=False))
    return Section("Segments", blocks)


def groups(comparison: GroupComparison, number: int) -> Section:
    """Named groups side by side."""
    maps = _side_by_side(f"group_{number}", comparison.maps) if len(comparison.maps) > 1 else []
    return Section(f"By {comparison.variable}", [findings.groups(comparison), *maps])


def differences(study: PanelStudy) -> Section:
    """Which objects differ."""
    overall, published = study.overall, study.settings["preset"] == "paper"
    rule = (
        "A dot marks a pair whose regions do not overlap."
        if published
        else "A dot marks a real difference: the chance of any false one, here or in the segments, is at most 5%. "
        "A pair without a dot may still differ."
    )
    tests = overall.pair_tests.assign(differs=overall.pair_tests["p_adjusted"] <= LEVEL)
    order = overall.coordinates.iloc[:, 0].sort_values(kind="stable").index
    grid = Heatmap(_square(tests, "distance", order), "Distance on the map", _square(tests, "differs", order) == 1)
    title = f"{tests['differs'].sum():,} of {len(tests):,} pairs differ"
    blocks: list[Block] = [findings.pairs(overall), Figure("pairs", title, grid, rule)]
    blocks.append(Listing("pair_tests", "Every pair, nearest first", overall.pair_tests.sort_values("distance")))
    maps = [overall]
    if len(study.segments) > 1:
        maps += study.segments
        for number, segment in enumerate(study.segments, 1):
            blocks.append(f"{segment.name}. {findings.pairs(segment)}")
            blocks.append(
                Listing(f"pair_tests_segment_{number}", f"Pairs, {segment.name}", segment.pair_tests, shown=False)
            )
    if overall.regions is not None:
        blocks.append(_regions("regions", maps))
    return Section("Which objects differ", blocks)


def judges(study: PanelStudy) -> Section:
    """Agreement, and who was set aside."""
    table, aside = study.judges, study.membership.isna()
    text = f"The overall map holds {study.overall.agreement:.0%} of the variation in the judges' own maps"
    text += "." if np.isnan(study.agreement_p) else f" (against chance agreement, {p_value(study.agreement_p)})."
    text += f" The typical judge's agreement with it is an RV of {table['rv'].median():.2f}, on a scale from 0 to 1."
    blocks: list[Block] = [text]
    if aside.any():
        blocks.append(Listing("set_aside", "Set aside", table.loc[aside, ["set_aside"]].set_axis(["reason"], axis=1)))
    columns = table.columns.drop(["set_aside", *["weight"] * (study.panel.weights is None)])
    ranked = table.loc[~aside, columns].sort_values("rv", kind="stable").dropna(axis=1, how="all")
    blocks += [Listing("judges", "Judges, least typical first", ranked), judge_maps(study.alignment)]
    return Section("Judges", blocks)


def fit(study: PanelStudy) -> Section:
    """Stress against dimensions, and residuals."""
    blocks: list[Block] = []
    if (scree := study.judge_scree) is not None:
        stress, n_dims = study.judges["stress"].mean(), study.settings["n_dims"]
        names = {"stress": "Mean", "lower_quartile": "Lower quartile", "upper_quartile": "Upper quartile"}
        curves = [
            Curve(name, scree.index, scree[key], "marked" if key == "stress" else "dashed")
            for key, name in names.items()
        ]
        title = f"In {n_dims} dimensions a judge's stress averages {stress:.3f}"
        note = "Stress-1 is a map's misfit: 0 is perfect. Look for the point after which more dimensions gain little."
        blocks += [
            Listing("scree", "Scree", scree, shown=False),
            Figure("scree", title, Chart(curves, "Dimensions", "Stress-1"), note, slide=False),
        ]
    return Section("Fit", [*blocks, *residuals_by_object(study.alignment)])


def _drawing(consensus: ConsensusMap, with_regions: bool, most_arrows: int) -> Map:
    placed = consensus.coordinates.notna().all(axis=1).to_numpy()
    arrows = _telling_arrows(consensus).head(most_arrows)
    shapes = consensus.regions.shapes[placed] if consensus.regions is not None and with_regions else None
    return Map(consensus.coordinates[placed], shapes, None if arrows.empty else arrows)


def _telling_arrows(consensus: ConsensusMap) -> pd.DataFrame:
    """Attributes that the map shows well, as long as their correlation with it. Each direction gets its turn."""
    fitting = consensus.arrows[consensus.arrows["r2"] >= 0.4].sort_values("r2", ascending=False, kind="stable")
    arrows = fitting[consensus.coordinates.columns].mul(np.sqrt(fitting["r2"]), axis=0)
    directions = np.hstack([arrows, -arrows]).argmax(axis=1)
    return arrows.iloc[arrows.groupby(directions).cumcount().argsort(kind="stable")]


def _side_by_side(prefix: str, maps: Sequence[ConsensusMap]) -> list[Block]:
    drawings = [_drawing(m, True, 5) for m in maps]
    everything = np.vstack([drawing.points for drawing in drawings])
    blocks: list[Block] = []
    for number, (m, drawing) in enumerate(zip(maps, drawings), 1):
        title = f"{m.name}: {counted(m.n_judges, 'judge')} ({m.share:.0%})"
        blocks += map_figures(
            f"{prefix}_{number}", title, replace(drawing, include=everything), findings.main_contrast(m)
        )
    disputed = findings.relative_distances(tuple(maps)).head(8)
    note = "Distances, as multiples of each map's typical distance."
    blocks += [*_small_bases(maps), Listing(f"{prefix}_differences", "The pairs seen most differently", disputed, note)]
    blocks.append(points_table(f"{prefix}_coordinates", "Coordinates", _stacked(maps, "coordinates")))
    if not maps[0].profiles.empty:
        blocks.append(Listing(f"{prefix}_profiles", "Mean ratings", _stacked(maps, "profiles"), shown=False))
    return blocks


def _small_bases(maps: Sequence[ConsensusMap]) -> list[str]:
    lines = []
    for m in maps:
        absent = m.bases.index[np.isnan(m.regions.limits)] if m.regions is not None else m.bases.index[:0]
        if len(absent):
            which = "No regions are" if len(absent) == len(m.bases) else f"For {listed(absent)} no region is"
            lines.append(
                f"{m.name}: {which} drawn, because too few judges stand behind the map; it takes {FEWEST_JUDGES}."
            )
        elif m.bases.min() < 10:
            lines.append(f"{m.name}: with fewer than 10 judges for an object, only large differences can be detected.")
    return lines


def _stacked(maps: Sequence[ConsensusMap], field: str) -> pd.DataFrame:
    return pd.concat({m.name: getattr(m, field) for m in maps}, names=["map"])


def _regions(name: str, maps: Sequence[ConsensusMap]) -> Listing:
    shapes = np.concatenate([m.regions.shapes for m in maps if m.regions is not None])
    entries = {f"s{a + 1}{b + 1}": shapes[:, a, b] for a, b in zip(*np.triu_indices(shapes.shape[1]))}
    note = "A region is the points x with (x - c)' inv(S) (x - c) <= 1, where c is the object's place."
    table, axes = _stacked(maps, "coordinates").assign(**entries), list(maps[0].coordinates)
    return Coordinates(name, "Confidence regions", table, note, shown=False, axes=axes, shapes=list(entries))


def _square(tests: pd.DataFrame, column: str, order: pd.Index) -> pd.DataFrame:
    square = np.full((len(order), len(order)), np.nan)
    rows, columns = (order.get_indexer(pd.Index(tests[side])) for side in ("object_a", "object_b"))
    square[rows, columns] = square[columns, rows] = tests[column]
    return pd.DataFrame(square, order, order)
