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

from . import contrasts, trends

_MOST_ARROWS = 5
_STATES = pd.CategoricalDtype(["Within sampling error", "Not tested", "Moved", "New", "Gone"])


@describe.register
def _(tracking: Tracking) -> Report:
    lines = [*trends.finding(tracking), *findings(tracking)]
    if tracking.disparity >= 0:
        lines.append(f"The first map and the last share {1 - tracking.disparity:.0%} of their shape.")
    title = "This wave against the last" if len(tracking.waves) == 2 else f"Change over {len(tracking.waves)} waves"
    sections, points = _sections(tracking), key_points(tracking)
    return Report(title, lines, _footnote(tracking), sections, tracking.notes, tracking.nouns, key_points=points)


def key_points(tracking: Tracking) -> list[str]:
    """The findings in brief."""
    shifts = contrasts.on_shifts(tracking.contrasts, "wave")[:1] if tracking.contrasts else []
    return [*trends.finding(tracking), f"{_headline(tracking)}.", *shifts, *_comings_and_goings(tracking)]


def findings(tracking: Tracking) -> list[str]:
    """Who moved and on what, what shifted for all, and who came or went."""
    lines, moves = [f"{_headline(tracking)}."], tracking.moves
    if found := tracking.contrasts:
        lines = [" ".join([*lines, *contrasts.on_attributes(found, "wave")]), *contrasts.on_shifts(found, "wave")]
    if len(untested := moves.index[moves["p"].isna()]) and not _asked_nothing_alike(tracking):
        which = "any move" if len(untested) == len(moves) else f"the move of {listed(untested)}"
        lines.append(f"Whether {which} is real cannot be said: that takes {JUDGES} in both waves.")
    return lines + _comings_and_goings(tracking)


def _comings_and_goings(tracking: Tracking) -> list[str]:
    cases = (tracking.came, "New since the first wave"), (tracking.went, "Off the map since the first wave")
    return [f"{opening}: {listed(objects, 12)}." for objects, opening in cases if len(objects)]


def remarks(tracking: Tracking) -> dict[Any, str]:
    """For each object, whether and how it moved."""
    said = {
        "Within sampling error": "It has not moved on the map by more than sampling error.",
        "Moved": "It moved on the map by more than sampling error.",
        "New": "It is new since the first wave.",
    }
    how = contrasts.remarks(tracking.contrasts, "wave") if tracking.contrasts else {}
    return {name: how.get(name, said.get(state, "")) for name, state in _states(tracking).items()}


def change(tracking: Tracking, latest: Map) -> list[Section]:
    """As sections of the last wave's study, whose map says what the axes mean."""
    drawing = replace(_drawing(tracking), arrows=latest.arrows, weak_arrows=latest.weak_arrows, shares=latest.shares)
    blocks = [" ".join(findings(tracking)), *_figures(tracking, "change", drawing), *_tables(tracking)]
    base = _footnote(tracking)
    return [*trends.section(tracking, base), Section("What changed", blocks, footnote=base)]


def method(tracking: Tracking) -> str:
    """For the Methods paragraph."""
    if not tracking.contrasts:
        return "The waves' maps were moved, turned and resized to match by Procrustes analysis."
    return (
        f"The waves were put on one map, and matched on the {OBJECTS} that did not move. Of the waves that hold "
        f"{AN_OBJECT} or attribute, each was compared with the one before, and the last with the first, by the tests "
        f"that compare {OBJECTS}, with respondents paired where they answered in both and Holm's correction over the "
        f"whole tracker. {'' if tracking.trends is None else trends.METHOD}".strip()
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
    yield from trends.section(tracking)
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
    return sentence(f"{movers} moved on the map by more than sampling error")


def _footnote(tracking: Tracking) -> str:
    waves = counted(len(tracking.waves), "wave")
    if (bases := tracking.bases) is None:
        return f"{waves}, matched on {OBJECT.counted(len(tracking.anchors))}."
    spans = {
        name: " to ".join(dict.fromkeys(f"{end:,.0f}" for end in own.agg(["min", "max"])))
        for name, own in bases.items()
    }
    weighting = f" Weighted; effective base {spans['effective']}." if "effective" in spans else ""
    return f"Base: {spans['judges']} {JUDGES} in each of {waves}.{weighting}"


def _places(tracking: Tracking) -> pd.DataFrame:
    return tracking.paths if tracking.smoothed_paths is None else tracking.smoothed_paths


def _latest(tracking: Tracking) -> pd.DataFrame:
    """Each object where it was last seen."""
    places = _places(tracking).droplevel("wave")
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
    """An object that was tested and did not move is drawn still, since its path would be noise."""
    points, arrows, paths = _latest(tracking), tracking.arrows, {}
    still = tracking.moves.index[tracking.moves["p"].notna()]
    if tracking.contrasts:
        still = pd.Index(tracking.contrasts.objects.dropna(subset="p")["object"]).unique()
    still = still.difference(_movers(tracking), sort=False)
    for wave, places in _places(tracking).groupby(level="wave", sort=False):
        own = places.droplevel("wave").copy()
        own.update(points.loc[still])
        paths[sentence(level_named(wave, "wave"))] = own
    if arrows is not None:
        arrows = None if arrows.empty else arrows[points.columns].mul(arrows.get("r2", 1) ** 0.5, axis=0)
    return Map(points, arrows=arrows, most_arrows=_MOST_ARROWS, groups=_states(tracking), paths=paths)


def _figures(tracking: Tracking, name: str, drawing: Map) -> list[Block]:
    note = f"A path runs through {AN_OBJECT}'s places, from the first wave to the last."
    if tracking.contrasts:
        note = f"{note} Only {AN_OBJECT} that really moved has one." if len(_movers(tracking)) else ""
    if tracking.smoothed_paths is not None:
        note = f"{note} Places follow the smoothed levels.".strip()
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
    if tracking.smoothed_paths is not None:
        blocks.append(points_table("smoothed_paths", "Smoothed places in each wave", tracking.smoothed_paths))
    if tracking.bases is not None:
        headings = {"paired": "Same code as in the wave before"}
        blocks.append(Listing("wave_bases", "Bases", tracking.bases, headings=headings, technical=True))
    return blocks
