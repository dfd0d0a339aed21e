"""Which objects differ."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from perceptmap.base import listed
from perceptmap.methods.panel import ConsensusMap, PanelStudy
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Coordinates, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.plotting import Heatmap
from perceptmap.reporting.rivalry import Rivalry

from . import findings
from .maps import described, stacked

_MOST_ON_A_SLIDE = 20
_HEADINGS = {"distance": "Distance on the map", "full_distance": "Distance in all dimensions"}


def differences(study: PanelStudy, rivalry: Rivalry) -> Section:
    """Each object's nearest, and those from which it is not told apart."""
    gaps = [rivalry.gaps(row) for row in range(len(rivalry.labels))]
    columns = {"nearest": [listed(rivalry.rivals(own)) for own in gaps]}
    note = "Nearness counts every dimension, also those that a flat map cannot show."
    if blurred := any(alike := [listed(rivalry.alike(own), 5) for own in gaps]):
        columns["not_told_apart_from"] = alike
        note += " A gap that is within sampling error may still exist."
    table = pd.DataFrame(columns, rivalry.labels.rename("object"))
    title = f"Which {OBJECTS} are not told apart" if blurred else f"The nearest to each {OBJECT}"
    differing = study.overall.pair_tests["p_adjusted"] <= LEVEL  # If few do not, or most, a finding has said it all.
    telling = (
        sum(map(bool, alike)) > 4
        and differing.mean() > 0.5
        and findings.is_shared(study)
        and len(table) <= _MOST_ON_A_SLIDE
    )
    blocks: list[Block] = [findings.reconciled_pairs(study), Listing("nearest", title, table, note, slide=telling)]
    return Section(f"Which {OBJECTS} are alike", blocks)


def every_pair(study: PanelStudy) -> Section:
    """Every pair's test, in the whole panel and in each segment, and the bases."""
    overall, published = study.overall, study.settings["preset"] == "paper"
    rule = (
        "A dot marks a pair whose regions do not overlap."
        if published
        else "A dot marks a real difference: the chance of any false one, here or in the segments, is at most 5%. "
        "A pair without a dot may still differ."
    )
    tests = overall.pair_tests.assign(differs=overall.pair_tests["p_adjusted"] <= LEVEL)
    order = overall.coordinates.iloc[:, 0].sort_values(kind="stable").index
    measure = "full_distance" if "full_distance" in tests and not published else "distance"
    grid = Heatmap(_square(tests, measure, order), _HEADINGS[measure], _square(tests, "differs", order) == 1)
    title = f"{tests['differs'].sum():,} of {len(tests):,} pairs differ"
    nearest = overall.pair_tests.sort_values(measure, kind="stable")
    uneven = bool(overall.bases.min() < overall.n_judges)
    blocks: list[Block] = [
        Figure("pairs", title, grid, rule),
        Listing("pair_tests", "Every pair, nearest first", nearest, headings=_HEADINGS, technical=True),
        Listing("bases", f"{JUDGES.title()} who assessed each {OBJECT}", overall.bases.to_frame(), shown=uneven),
    ]
    segments = described(study.segments) if len(study.segments) > 1 else []
    for number, m in enumerate(segments, 1):
        table = Listing(f"pair_tests_segment_{number}", f"Pairs, {m.name}", m.pair_tests, shown=False)
        blocks += [f"{m.name}. {findings.pairs(m)}", table]
    if overall.regions is not None:
        blocks.append(_regions([overall, *segments]))
    return Section("Tests of every pair", blocks, technical=True)


def _regions(maps: Sequence[ConsensusMap]) -> Listing:
    shapes = np.concatenate([m.regions.shapes for m in maps if m.regions is not None])
    entries = {f"s{a + 1}{b + 1}": shapes[:, a, b] for a, b in zip(*np.triu_indices(shapes.shape[1]))}
    note = f"A region is the points x with (x - c)' inv(S) (x - c) <= 1, where c is the {OBJECT}'s place."
    table, axes = stacked(maps, "coordinates").assign(**entries), list(maps[0].coordinates)
    return Coordinates("regions", "Confidence regions", table, note, shown=False, axes=axes, shapes=list(entries))


def _square(tests: pd.DataFrame, column: str, order: pd.Index) -> pd.DataFrame:
    square = np.full((len(order), len(order)), np.nan)
    rows, columns = (order.get_indexer(pd.Index(tests[side])) for side in ("object_a", "object_b"))
    square[rows, columns] = square[columns, rows] = tests[column]
    return pd.DataFrame(square, order, order)
