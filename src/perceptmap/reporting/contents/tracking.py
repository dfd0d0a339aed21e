"""What changed from wave to wave."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.panel import Tracking
from perceptmap.reporting.model import Block, Coordinates, Evidence, Listing, Report, Section, describe
from perceptmap.reporting.nouns import AN_OBJECT, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, points_table
from perceptmap.reporting.phrases import level_named, objects_named, sentence
from perceptmap.reporting.plotting import Map

from . import contrasts

_MOST_ARROWS = 5
_STATES = pd.CategoricalDtype(["Within sampling error", "Not tested", "Moved", "New", "Gone"])


@describe.register
def _(tracking: Tracking) -> Report:
    lines = findings(tracking)
    if tracking.disparity >= 0:
        lines.append(f"The first map and the last share {1 - tracking.disparity:.0%} of their shape.")
    title = "This wave against the last" if len(tracking.waves) == 2 else f"Change over {len(tracking.waves)} waves"
    return Report(title, lines, _footnote(tracking), _sections(tracking), tracking.notes, tracking.nouns)


def findings(tracking: Tracking) -> list[str]:
    """Who moved and on what, what shifted for all, and who came or went."""
    lines, moves = [f"{_headline(tracking)}."], tracking.moves
    if found := tracking.contrasts:
        lines = [" ".join([*lines, *contrasts.on_attributes(found, "wave")]), *contrasts.on_shifts(found, "wave")]
    if len(untested := moves.index[moves["p"].isna()]) and not _asked_nothing_alike(tracking):
        which = "any move" if len(untested) == len(moves) else f"the move of {listed(untested)}"
        lines.append(f"Whether {which} is real cannot be said: that takes {JUDGES} in both waves.")
    for objects, opening in (
        (tracking.came, "New since the first wave"),
        (tracking.went, "Off the map since the first wave"),
    ):
        if len(objects):
            lines.append(f"{opening}: {listed(objects, 12)}.")
    return lines


def remarks(tracking: Tracking) -> dict[Any, str]:
    """For each object, whether and how it moved."""
    said = {
        "Within sampling error": "It has not moved by more than sampling error.",
        "Moved": "It moved by more than sampling error.",
        "New": "It is new since the first wave.",
    }
    how = contrasts.remarks(tracking.contrasts, "wave") if tracking.contrasts else {}
    return {name: how.get(name, said.get(state, "")) for name, state in _states(tracking).items()}


def change(tracking: Tracking, latest: Map) -> Section:
    """As a section of the last wave's study, whose map says what the axes mean."""
    drawing = replace(_drawing(tracking), arrows=latest.arrows, weak_arrows=latest.weak_arrows, shares=latest.shares)
    blocks = [" ".join(findings(tracking)), *_figures(tracking, "change", drawing), *_tables(tracking)]
    return Section("What changed", blocks, footnote=_footnote(tracking))


def method(tracking: Tracking) -> str:
    """For the Methods paragraph."""
    if not tracking.contrasts:
        return "The waves' maps were moved, turned and resized to match by Procrustes analysis."
    return (
        f"The waves were put on one map, and matched on the {OBJECTS} that did not move. Of the waves that hold "
        f"{AN_OBJECT} or attribute, each was compared with the one before, and the last with the first, by the tests "
        f"that compare {OBJECTS}, with respondents paired where they answered in both and Holm's correction over the "
        "whole tracker."
    )


def _sections(tracking: Tracking) -> Iterator[Section]:
    blocks, axes = (
        [*_figures(tracking, "map", _drawing(tracking)), coordinates_table(tracking.coordinates)],
        list(tracking.paths),
    )
    if (arrows := tracking.arrows) is not None and not arrows.empty:
        blocks.append(
            Coordinates("attributes", "Attribute directions", arrows, shown=False, axes=axes, rows="attributes")
        )
    yield Section("The map", blocks)
    yield Section("Moves", _tables(tracking))
    yield method_section(method(tracking), {"matched on": listed(tracking.anchors, 200)}, tracking.notes)


def _movers(tracking: Tracking) -> pd.Index:
    if tracking.contrasts:
        return pd.Index(contrasts.differing(tracking.contrasts)["object"])
    return tracking.moves.index[tracking.moves["moved"].fillna(False).to_numpy(dtype=bool)]


def _asked_nothing_alike(tracking: Tracking) -> bool:
    return tracking.contrasts is None and tracking.bases is not None


def _headline(tracking: Tracking) -> str:
    if _asked_nothing_alike(tracking):
        return f"The waves asked different things, so their maps cannot show that any {OBJECT} moved"
    if tracking.moves["p"].isna().all():
        return f"The largest moves are those of {listed(tracking.moves['distance'].nlargest(3).index)}"
    movers = objects_named(_movers(tracking)) or f"No {OBJECT}"
    return sentence(f"{movers} moved by more than sampling error")


def _footnote(tracking: Tracking) -> str:
    matched = f"{counted(len(tracking.waves), 'wave')}, matched on {OBJECT.counted(len(tracking.anchors))}."
    if (bases := tracking.bases) is None:
        return matched
    spans = {
        name: " to ".join(dict.fromkeys(f"{end:,.0f}" for end in own.agg(["min", "max"])))
        for name, own in bases.items()
    }
    weighting = f" Weighted; effective base {spans['effective']}." if "effective" in spans else ""
    return f"Base: {spans['judges']} {JUDGES} in each of {matched}{weighting}"


def _latest(tracking: Tracking) -> pd.DataFrame:
    """Each object where it was last seen."""
    places = tracking.paths.droplevel("wave")
    return places[~places.index.duplicated(keep="last")]


def _states(tracking: Tracking) -> pd.Series:
    points = _latest(tracking)
    status = pd.Series("Not tested", points.index)
    status[points.index.isin(tracking.moves.index[tracking.moves["p"].notna()])] = "Within sampling error"
    status[tracking.came] = "New"
    status[points.index.isin(_movers(tracking))] = "Moved"
    status[~points.index.isin(tracking.coordinates.index)] = "Gone"
    return status.astype(_STATES)


def _drawing(tracking: Tracking) -> Map:
    paths = {sentence(level_named(wave, "wave")): tracking.wave(wave) for wave in tracking.waves}
    points, arrows = _latest(tracking), tracking.arrows
    if arrows is not None:
        arrows = None if arrows.empty else arrows[points.columns].mul(arrows.get("r2", 1) ** 0.5, axis=0)
    return Map(points, arrows=arrows, most_arrows=_MOST_ARROWS, groups=_states(tracking), paths=paths)


def _figures(tracking: Tracking, name: str, drawing: Map) -> list[Block]:
    note = f"Each path runs through {AN_OBJECT}'s places, from the first wave to the last."
    gist = []
    if found := tracking.contrasts:
        gist = contrasts.on_attributes(found, "wave", spec=contrasts.format_of_means(found, tracking.ticks))
        gist += contrasts.on_shifts(found, "wave")
    evidence = Evidence(remarks=remarks(tracking))
    return [*map_figures(name, _headline(tracking), drawing, note, gist=gist, evidence=evidence)]


def _tables(tracking: Tracking) -> list[Block]:
    ranked = tracking.moves.sort_values("distance", ascending=False, kind="stable").dropna(axis=1, how="all")
    note = (
        f"From the first wave to the last. {AN_OBJECT.title()} also counts as moved if it did so between two waves "
        "on the way."
    )
    blocks: list[Block] = [
        *(contrasts.tables(tracking.contrasts, "wave", "wave", tracking.ticks) if tracking.contrasts else ()),
        Coordinates(
            "moves",
            "Moves, largest first",
            ranked,
            note if len(tracking.waves) > 2 else "",
            axes=list(tracking.paths),
            technical=tracking.contrasts is not None,
        ),
        points_table("paths", "Places in each wave", tracking.paths),
    ]
    if tracking.bases is not None:
        headings = {"paired": "Same code as in the wave before"}
        blocks.append(Listing("wave_bases", "Bases", tracking.bases, headings=headings, technical=True))
    return blocks
