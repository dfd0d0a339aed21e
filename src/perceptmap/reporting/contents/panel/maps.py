"""The map of some judges, and the tables behind it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ....base import listed
from ....inference import LEVEL
from ....panel import ConsensusMap
from ....panel.regions import FEWEST_JUDGES
from ....plotting import Map, Supplement
from ....sensory import AttributeTable
from ...model import Block, Coordinates, Evidence, Listing, Section
from ...parts import coordinates_table, map_figures
from . import findings

_MOST_ARROWS = 10
_WELL_SHOWN = 0.4  # the least r2 of an attribute that is drawn


def the_map(
    consensus: ConsensusMap,
    with_regions: bool,
    attributes: AttributeTable | None = None,
    supplements: Sequence[Supplement] = (),
) -> Section:
    """The report's opening section."""
    drawn = replace(drawing(consensus, with_regions, _MOST_ARROWS, attributes), supplements=supplements)
    note = "Objects that lie close together are seen as alike."
    if drawn.arrows is not None:
        note += " An arrow points towards the objects that are high on that attribute."
    if drawn.regions is not None:
        note += (
            " Each ellipse is a 95% confidence region for one object's place. Two can overlap while the objects differ."
        )
    title = partial(findings.headline, consensus)
    blocks: list[Block] = [*map_figures("map", title, drawn, note, evidence=evidence(consensus, attributes))]
    blocks += [*findings.false_neighbours(consensus), *small_bases([consensus])]
    blocks.append(coordinates_table(consensus.coordinates))
    uneven = bool(consensus.bases.min() < consensus.n_judges)
    blocks.append(Listing("bases", "Judges who assessed each object", consensus.bases.to_frame(), shown=uneven))
    if not consensus.profiles.empty:
        axes, directions = list(consensus.coordinates), consensus.arrows
        blocks += [
            Coordinates("attributes", "Attribute directions", directions, shown=False, axes=axes, rows="attributes"),
            Listing("profiles", "Means", consensus.profiles, shown=False, labelled=True),
        ]
    return Section("The map", blocks)


def drawing(consensus: ConsensusMap, with_regions: bool, most_arrows: int, attributes: AttributeTable | None) -> Map:
    """Arrows are as long as their correlation with the map, and weak if their attribute failed its test."""
    placed = consensus.coordinates.notna().all(axis=1).to_numpy()
    fitting = consensus.arrows[consensus.arrows["r2"] > 0].sort_values("r2", ascending=False, kind="stable")
    arrows = fitting[consensus.coordinates.columns].mul(np.sqrt(fitting["r2"]), axis=0)
    return Map(
        consensus.coordinates[placed],
        consensus.regions.shapes[placed] if consensus.regions is not None and with_regions else None,
        None if arrows.empty else arrows,
        shares=consensus.explained.to_numpy(),
        most_arrows=min(most_arrows, int((fitting["r2"] >= _WELL_SHOWN).sum())),
        weak_arrows=()
        if attributes is None
        else attributes.tests.index[attributes.tests["p_adjusted"] > LEVEL].tolist(),
    )


def evidence(consensus: ConsensusMap, attributes: AttributeTable | None) -> Evidence:
    """What answers a reader who picks an object."""
    tests = consensus.pair_tests
    pairs = tests.assign(distance=tests.get("full_distance", tests["distance"]))
    return Evidence(pairs, None if attributes is None else attributes.traits)


def small_bases(maps: Sequence[ConsensusMap]) -> list[str]:
    """A sentence for each map that rests on few judges."""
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


def stacked(maps: Sequence[ConsensusMap], field: str) -> pd.DataFrame:
    """One table of several maps."""
    return pd.concat({m.name: getattr(m, field) for m in maps}, names=["map"])
