"""A report from one brand's point of view: it comes first, and stands out in every map, bar chart and table."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base import listed
from ..inference import LEVEL
from ..plotting import Bars, Map
from .model import Block, Caveat, Figure, Listing, Report, Section
from .rivalry import N_RIVALS, Gaps, Rivalry, objects_of
from .tables import find_label

_MOST_BARS = 14


def highlighted(report: Report, brand: Hashable) -> Report:
    """Mark the brand throughout, and add findings and a section on it."""
    figure, main = report.main_figure("highlight"), report.main_map("highlight")
    objects, labels = objects_of(report), main.points.index
    offered = np.ones(len(labels), bool) if objects is None else labels.astype(str).isin(objects)
    offered[main.labelled()] = True
    row = int(np.flatnonzero(offered)[find_label(brand, labels[offered], "object")])
    brand, rivalry = labels[row], Rivalry(main, figure.evidence, objects)
    others: list[tuple[Figure, Rivalry, int]] = []

    def mark(block: Block) -> Block:
        if not isinstance(block, Figure):
            return block
        if isinstance(drawing := block.drawing, Bars):
            return replace(block, drawing=replace(drawing, highlight=brand))
        if not isinstance(drawing, Map) or drawing.fixed or brand not in drawing.points.index:
            return block
        own, place = Rivalry(drawing, block.evidence, objects), int(drawing.points.index.isin([brand]).argmax())
        if block.whose and block.name != figure.name and drawing.axes == (0, 1):
            others.append((block, own, place))
        if drawing.paths:  # More lines would be taken for moves.
            return replace(block, drawing=replace(drawing, highlight=brand))
        rivals = own.labels[own.gaps(place).rows[:N_RIVALS]].tolist()
        note = f"{block.note} Dotted lines join {brand} to its nearest competitors.".strip()
        return replace(block, drawing=replace(drawing, highlight=brand, rivals=rivals), note=note)

    first, *rest = report.changed(mark).sections
    answer = rivalry.answer(row)
    lead = [" ".join(answer.pop(topic, "") for topic in ("Nearest rivals", "Real gaps")).strip()]
    lead += [f"{brand}: {' '.join(answer.values())}".replace(": It ", " ", 1)] if answer else []
    section = Section(f"{brand} and its competitors", [*_own(rivalry, row), *_elsewhere(brand, others)])
    findings = sorted([*lead, *report.findings], key=lambda finding: not isinstance(finding, Caveat))
    return replace(report, findings=findings, sections=[first, section, *rest], highlight=brand)


def _own(rivalry: Rivalry, row: int) -> Iterator[Block]:
    gaps, brand = rivalry.gaps(row), rivalry.labels[row]
    table = _table(rivalry, gaps)
    how = "Distances count every dimension, also those that a flat map cannot show. " + (
        "A gap is real if it exceeds sampling error; one that is not shown to be may still exist."
        if "real_gap" in table
        else "This analysis does not test whether a gap exceeds sampling error."
    )
    yield Listing("competitors", rivalry.nearest(row, gaps), table, how, slide=True)
    if len(traits := rivalry.traits(row)):
        shown = traits[traits.index.isin(traits.abs().nlargest(_MOST_BARS).index)]
        ends = [f"highest on {traits.index[0]}"] * bool(traits.iloc[0] > 0)
        ends += [f"lowest on {traits.index[-1]}"] * bool(traits.iloc[-1] < 0)
        note = "Only differences that are larger than sampling error are shown."
        note += f" These are the largest {len(shown)} of {len(traits)}." * (len(shown) < len(traits))
        bars = Bars(shown.to_frame(str(brand)), rivalry.evidence.unit)
        yield Figure("highlight_traits", f"Against the others, {brand} is {listed(ends)}", bars, note, slide=True)


def _elsewhere(brand: Hashable, others: list[tuple[Figure, Rivalry, int]]) -> Iterator[Block]:
    """Its rivals in the eyes of each segment and group."""
    rows = {}
    for figure, rivalry, row in others:
        gaps = rivalry.gaps(row)
        rows[figure.whose] = {"nearest": listed(rivalry.labels[gaps.rows[:N_RIVALS]])}
        if np.isfinite(gaps.p_adjusted).any():
            rows[figure.whose]["not_told_apart_from"] = listed(rivalry.labels[gaps.rows[gaps.p_adjusted > LEVEL]], 4)
            title = f"Competitors, {figure.whose}"
            yield Listing(f"competitors_{figure.name}", title, _table(rivalry, gaps), shown=False)
    if rows:
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("map")
        title = f"The nearest competitors of {brand}, in each map"
        yield Listing("competitors_by_map", title, table, slide=table["nearest"].nunique() > 1)


def _table(rivalry: Rivalry, gaps: Gaps) -> pd.DataFrame:
    table = pd.DataFrame({"distance": gaps.distance}, rivalry.labels[gaps.rows].rename("competitor"))
    if np.isnan(gaps.p_adjusted).all():
        return table
    real = pd.arrays.BooleanArray(gaps.p_adjusted <= LEVEL, np.isnan(gaps.p_adjusted))
    return table.assign(p=gaps.p, p_adjusted=gaps.p_adjusted, real_gap=real)
