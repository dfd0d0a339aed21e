"""The map of some judges, and the tables behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, listed
from perceptmap.methods.panel import ConsensusMap
from perceptmap.methods.sensory.attributes import FEWEST_FOR_SIZE, AttributeTable
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Coordinates, Evidence, Format, Listing, Section
from perceptmap.reporting.nouns import AN_OBJECT, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures
from perceptmap.reporting.phrases import are_statements
from perceptmap.reporting.plotting import Map

from . import findings

_MOST_ARROWS, _MOST_STATEMENTS = 10, 8
_WELL_SHOWN = 0.4  # the least r2 of an attribute that is drawn


def the_map(consensus: ConsensusMap, drawn: Map, known: Evidence, gist: Sequence[str]) -> Section:
    """The report's opening section. Without a `gist`, the judges share no map and nothing is read into it."""
    note = f"{OBJECTS.title()} that lie close together are seen as alike."
    if drawn.arrows is not None:
        note += f" An arrow points towards the {OBJECTS} that are high on that attribute."
    if drawn.regions is not None:
        note += (
            f" Each ellipse is a 95% confidence region for one {OBJECT}'s place. Two can overlap while the {OBJECTS} "
            "differ."
        )
        if consensus.regions_on_axes:
            note += " A further dimension holds nearly as much as the last, and another sample could show it instead."
    note = " ".join([note, *small_bases([consensus], named=False)])
    if gist:
        gist = [*gist, *findings.false_neighbours(consensus)]
        figures = map_figures("map", findings.headline, drawn, note, evidence=known, gist=gist)
    else:
        figures = map_figures("map", "The overall map, which should not be interpreted", drawn, note, evidence=known)
    blocks: list[Block] = [*figures, coordinates_table(consensus.coordinates)]
    if not consensus.profiles.empty:
        kind: Format = "percent" if known.percent else "number"
        axes, directions = list(consensus.coordinates), consensus.arrows
        blocks += [
            Coordinates("attributes", "Attribute directions", directions, shown=False, axes=axes, rows="attributes"),
            Listing("profiles", "Means", consensus.profiles, shown=False, labelled=True, formats=kind),
        ]
    return Section("The map", blocks)


def drawing(
    consensus: ConsensusMap, with_regions: bool, attributes: AttributeTable | None = None, most: int = _MOST_ARROWS
) -> Map:
    """An arrow is long if its attribute both follows the map and tells the objects apart, and weak if it does not."""
    placed = consensus.coordinates.notna().all(axis=1).to_numpy()
    fitting = consensus.arrows[consensus.arrows["r2"] > 0]
    lengths, weak = np.sqrt(fitting["r2"].to_numpy()), []
    if attributes is not None:
        statistics = attributes.tests["statistic"].reindex(fitting.index).to_numpy()
        if (largest := statistics[np.isfinite(statistics)].max(initial=0)) > 0:
            # The root of F or Q is in standard errors. Its root again keeps lesser attributes long enough to see.
            lengths = lengths * np.nan_to_num(statistics / largest, nan=0).clip(0.01, 1) ** 0.25
        weak = attributes.tests.index[attributes.tests["p_adjusted"] > LEVEL].tolist()
    arrows = (fitting[consensus.coordinates.columns] * lengths[:, None]).iloc[np.argsort(-lengths, kind="stable")]
    if are_statements(arrows.index[:most]):
        most = min(most, _MOST_STATEMENTS)
    regions = consensus.regions_on_axes or consensus.regions
    return Map(
        consensus.coordinates[placed],
        regions.shapes[placed] if regions and with_regions else None,
        None if arrows.empty else arrows,
        shares=consensus.explained.to_numpy(),
        most_arrows=min(most, int((fitting["r2"] >= _WELL_SHOWN).sum())),
        weak_arrows=weak,
    )


def evidence(
    consensus: ConsensusMap, attributes: AttributeTable | None = None, remarks: Mapping[Any, str] | None = None
) -> Evidence:
    """What answers a reader who picks an object."""
    tests, bases = consensus.pair_tests, consensus.bases
    pairs = tests.assign(distance=tests.get("full_distance", tests["distance"]))
    known: dict[str, Any] = {"remarks": remarks or {}, "bases": bases if bases.min() < consensus.n_judges else None}
    if attributes is None:
        return Evidence(pairs, **known)
    if attributes.ticks and attributes.means.shape[1] >= FEWEST_FOR_SIZE:
        known["unit"] = f"Points above or below {AN_OBJECT} with as many ticks overall"
    return Evidence(pairs, attributes.traits, departures=attributes.departures, percent=attributes.ticks, **known)


def small_bases(maps: Sequence[ConsensusMap], named: bool = True) -> list[str]:
    """A sentence for each map that rests on few judges."""
    lines, small = [], []
    for m in maps:
        absent = m.bases.index[np.isnan(m.regions.limits)] if m.regions is not None else m.bases.index[:0]
        if len(absent):
            which = "No regions are" if len(absent) == len(m.bases) else f"For {listed(absent)} no region is"
            why = f"because too few {JUDGES} stand behind the map; it takes {FEWEST_PEOPLE}."
            lines.append((f"{m.name}: " if named else "") + f"{which} drawn, {why}")
        elif m.bases.min() < 10:
            small.append(m.name)
    where = f", as in {listed(small)}" if named else ""
    return lines + ([f"With under 10 {JUDGES} for {AN_OBJECT}{where}, only large differences show."] if small else [])


def described(maps: Sequence[ConsensusMap]) -> list[ConsensusMap]:
    """The maps of the parts of a panel that are large enough to report, without any mean of a few judges."""
    return [
        replace(m, profiles=m.profiles.mul(np.where(m.bases >= FEWEST_PEOPLE, 1, np.nan), axis=0))
        for m in maps
        if m.n_judges >= FEWEST_PEOPLE
    ]


def stacked(maps: Sequence[ConsensusMap], field: str) -> pd.DataFrame:
    """One table of several maps."""
    return pd.concat({m.name: getattr(m, field) for m in maps}, names=["map"])
