"""A report from one brand's point of view: it stands out in every map, with its nearest competitors."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base import listed
from ..inference import LEVEL
from ..plotting import Map
from .model import Block, Coordinates, Figure, Listing, Report, Section
from .tables import find_label

_RIVALS = 3
_MOST_LISTED = 100


def highlighted(report: Report, brand: Hashable) -> Report:
    """Mark the brand in every map, and add a finding and a section on its competitors."""
    main = report.main_map("highlight")
    tables = {table.name: table.frame for table in report.blocks(Listing)}
    # Where a map holds two kinds of point, as in correspondence analysis, a competitor is one of the same kind.
    listed_objects = (table.frame for table in report.blocks(Coordinates) if table.rows == "objects")
    objects = next(listed_objects, main.points).index.astype(str)
    offered = main.points.index.astype(str).isin(objects)
    offered[main.labelled()] = True
    brand = main.points.index[offered][find_label(brand, main.points.index[offered], "object")]
    gaps = _tested(tables["pair_tests"], brand) if "pair_tests" in tables else _distances(main, brand, objects)

    def mark(block: Block) -> Block:
        if not (isinstance(block, Figure) and isinstance(drawing := block.drawing, Map)) or drawing.fixed:
            return block
        if brand not in drawing.points.index:
            return block
        rivals = _distances(drawing, brand, objects).index[:_RIVALS].tolist()
        note = f"{block.note} Dotted lines join {brand} to its nearest competitors.".strip()
        return replace(block, drawing=replace(drawing, highlight=brand, rivals=rivals), note=note)

    how = "Distances are those of the map, in all of its dimensions. " + (
        "A gap is real if it exceeds sampling error; one that is not shown to be may still exist."
        if "real_gap" in gaps
        else "This analysis does not test whether a gap exceeds sampling error."
    )
    blocks: list[Block] = [Listing("competitors", _nearest(brand, gaps), gaps, how, slide=True)]
    for name, tests in tables.items():
        if name.startswith("pair_tests_segment_"):
            number, within = name.rpartition("_")[2], _tested(tests, brand)
            blocks.append(f"Segment {number}. {_finding(brand, within)}")
            blocks.append(
                Listing(f"competitors_segment_{number}", f"Competitors, segment {number}", within, shown=False)
            )
    first, *rest = report.changed(mark).sections
    sections = [first, Section("Competitors", blocks), *rest]
    return replace(report, findings=[*report.findings, _finding(brand, gaps)], sections=sections)


def _distances(drawing: Map, brand: Hashable, objects: pd.Index) -> pd.DataFrame:
    points, labels = drawing.points.to_numpy(dtype=float), drawing.points.index
    own, kind = labels.isin([brand]), labels.astype(str).isin(objects)
    others = ~own & (kind == kind[own.argmax()])
    distances = np.linalg.norm(points[others] - points[own.argmax()], axis=1)
    return pd.DataFrame({"distance": distances}, labels[others].rename("competitor")).nsmallest(
        _MOST_LISTED, "distance"
    )


def _tested(tests: pd.DataFrame, brand: Hashable) -> pd.DataFrame:
    tests = tests[(tests["object_a"] == brand) | (tests["object_b"] == brand)].dropna(subset="distance")
    others = pd.Index(tests["object_a"].where(tests["object_a"] != brand, tests["object_b"]), name="competitor")
    gaps = tests[["distance", "p", "p_adjusted"]].set_axis(others).sort_values("distance", kind="stable")
    if gaps["p_adjusted"].isna().all():
        return gaps[["distance"]]
    return gaps.assign(real_gap=(gaps["p_adjusted"] <= LEVEL).astype("boolean").mask(gaps["p_adjusted"].isna()))


def _nearest(brand: Hashable, gaps: pd.DataFrame) -> str:
    if gaps.empty:
        return f"{brand} has no competitor in this map"
    return f"Nearest to {brand} {'is' if len(gaps) == 1 else 'are'} {listed(gaps.index[:_RIVALS])}"


def _finding(brand: Hashable, gaps: pd.DataFrame) -> str:
    sentences = [f"{_nearest(brand, gaps)}."]
    if "real_gap" in gaps:
        real = gaps["real_gap"].dropna().astype(bool)
        if real.all():
            sentences.append(f"Its gap to every other object{' tested' * (len(real) < len(gaps))} is real.")
        elif real.any():
            sentences.append(f"It is not told apart from {listed(real.index[~real])}.")
            sentences.append(f"Its gap to {listed(real.index[real], 4)} is real: larger than sampling error.")
        else:
            sentences.append("None of its gaps is larger than sampling error.")
        if len(untested := gaps.index[gaps["real_gap"].isna()]):
            sentences.append(f"Its gap to {listed(untested)} could not be tested.")
    return " ".join(sentences)
