"""The report of one wave against the last."""

from collections.abc import Iterator

import pandas as pd

from ...base import counted, listed
from ...panel import Comparison
from ...panel.moves import N_PERMUTATIONS
from ...plotting import Map
from ..model import Coordinates, Listing, Report, Section, describe
from ..parts import coordinates_table, map_figures, method_section


@describe.register
def _(comparison: Comparison) -> Report:
    findings = [f"{_headline(comparison)}.", f"The two maps share {1 - comparison.disparity:.0%} of their shape."]
    if len(untested := comparison.moves.index[comparison.moves["p"].isna()]):
        which = "any move" if len(untested) == len(comparison.moves) else f"the move of {listed(untested)}"
        findings.append(f"Whether {which} is real cannot be said: that takes judges in both waves.")
    for objects, opening in ((comparison.came, "New in this wave"), (comparison.went, "Gone since the last")):
        if len(objects):
            findings.append(f"{opening}: {listed(objects, 12)}.")
    footnote = f"{counted(len(comparison.moves), 'object')} in both waves; matched on {len(comparison.anchors):,}."
    return Report("This wave against the last", findings, footnote, _sections(comparison))


def _headline(comparison: Comparison) -> str:
    moves = comparison.moves.sort_values("distance", ascending=False, kind="stable")
    if moves["p"].isna().all():
        return f"The largest moves are those of {listed(moves.index[:3])}"
    movers = moves.index[moves["moved"].fillna(False).to_numpy(dtype=bool)]
    return f"{listed(movers) or 'No object'} moved by more than sampling error"


def _sections(comparison: Comparison) -> Iterator[Section]:
    moves, now = comparison.moves, comparison.coordinates
    points = pd.concat([now, comparison.previous.loc[comparison.went]])
    status = pd.Series("Within sampling error", points.index)
    status[moves.index[moves["p"].isna()]] = "In both waves"
    status[moves.index[moves["moved"].fillna(False).to_numpy(dtype=bool)]] = "Moved"
    status[comparison.came], status[comparison.went] = "New", "Gone"
    order = pd.CategoricalDtype(["Within sampling error", "In both waves", "Moved", "New", "Gone"])
    drawing = Map(points, groups=status.astype(order), origins=comparison.previous.loc[moves.index])
    note = "Each arrow runs from an object's place in the last wave to its place now."
    tables: list[Listing] = [coordinates_table(now)]
    if comparison.arrows is not None and not comparison.arrows.empty:
        tables.append(
            Coordinates(
                "attributes",
                "Attribute directions in the last wave",
                comparison.arrows,
                shown=False,
                axes=list(now),
                rows="attributes",
            )
        )
    yield Section("The map", [*map_figures("map", _headline(comparison), drawing, note), *tables])
    ranked = moves.sort_values("distance", ascending=False, kind="stable").dropna(axis=1, how="all")
    yield Section("Moves", [Coordinates("moves", "Moves, largest first", ranked, axes=list(now))])
    method = "The new map was moved, turned and resized to match the old by Procrustes analysis."
    if moves["p"].notna().any():
        method += (
            f" Moves were tested by shuffling judges between the waves {N_PERMUTATIONS} times, each object against the "
            "largest move of any. Objects that moved were left out of the match."
        )
    yield method_section(method, {"matched on": listed(comparison.anchors, 200)})
