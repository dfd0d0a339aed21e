"""A report from one brand's point of view: it comes first, and stands out in every map, bar chart and table."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import listed
from perceptmap.methods.statistics import LEVEL

from .model import Block, Caveat, Figure, Listing, Report, Section
from .phrases import are_statements, attributes_named, objects_named, sentence
from .plotting import Bars, Map
from .rivalry import Gaps, Rivalry, objects_of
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
    called, answer = objects_named([brand]), rivalry.answer(row)
    lead = [" ".join(answer.pop(topic, "") for topic in ("Nearest rivals", "Real gaps")).strip()]
    if "Also" in answer:  # Less what a finding says of it anyway.
        told, remarks = " ".join(report.findings).lower(), re.split(r"(?<=\.) (?=[A-Z])", answer.pop("Also"))
        if more := [text for text in remarks if re.sub(r"\bit\b", lambda _: called.lower(), text.lower()) not in told]:
            answer["Also"] = " ".join(more)
    lead += [sentence(f"{called}: {' '.join(answer.values())}".replace(": It ", " ", 1))] if answer else []
    others: list[tuple[Figure, Rivalry, int]] = []

    def mark(block: Block) -> Block:
        if isinstance(block, Listing):
            return _with_first(block, brand)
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
        note = f"{block.note} Dotted lines join {called} to its nearest competitors.".strip()
        drawing = replace(drawing, highlight=brand, rivals=own.rivals(own.gaps(place)))
        return replace(block, drawing=drawing, note=note, gist=[*lead[:1] * (block is figure), *block.gist[:1]])

    rivals = rivalry.rivals(rivalry.gaps(row))
    sections = [own.for_brand(brand, rivals) if own.for_brand else own for own in report.sections]
    first, *rest = replace(report, sections=sections).changed(mark).sections
    news = [section.headline for section in sections if section.leads]
    points = [*news, f"{rivalry.nearest(row, rivalry.gaps(row))}.", *_trait_points(rivalry, row)]
    bases = rivalry.evidence.bases
    base = "" if bases is None else f"{report.footnote} Base of {called}: {bases[brand]:,}."
    blocks = [*_competitors(rivalry, row), *_profile(rivalry, row), *_elsewhere(called, others, report.footnote)]
    section = Section(sentence(f"{called} and its competitors"), blocks, footnote=base)
    general = {own.headline for own in report.sections if own.leads}  # The news is the same from the brand's side.
    kept = [finding for finding in report.findings if finding not in general]
    findings = sorted([*news, *lead, *kept], key=lambda finding: not isinstance(finding, Caveat))
    points += [point for point in report.key_points or report.findings if point not in general]
    leading = [own for own in rest if own.leads]
    sections = [first, *leading, section, *(own for own in rest if not own.leads)]
    return replace(report, findings=findings, key_points=points, sections=sections, highlight=brand)


def _with_first(table: Listing, brand: Hashable) -> Listing:
    """A table in words, with a row for each object. One of numbers may be a ranking, and keeps its order."""
    frame = table.frame
    if frame.index.name != "object" or any(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
        return table
    return replace(table, frame=frame.iloc[np.argsort(~frame.index.isin([brand]), kind="stable")])


def _competitors(rivalry: Rivalry, row: int) -> Iterator[Block]:
    gaps = rivalry.gaps(row)
    table, title = _table(rivalry, gaps), rivalry.nearest(row, gaps)
    how = "Distances are those on the map."
    if rivalry.evidence.pairs is not None:
        how = "Distances count every dimension, also those that a flat map cannot show."
    if "real_gap" not in table:
        tested = "This analysis does not test whether a gap exceeds sampling error."
    elif (gaps.p_adjusted <= LEVEL).all():
        tested = "Every gap is real: larger than sampling error."
    else:
        tested = "A pale bar is a gap that is not shown to exceed sampling error, though it may still exist."
    if drawn := len(table) > 1:
        weak = table.index[~(gaps.p_adjusted <= LEVEL)].tolist() if "real_gap" in table else []
        bars = Bars(table[["distance"]].head(_MOST_BARS), "Distance: the shorter, the more alike", weak=weak)
        note = f"{tested} {how}"
        if len(table) > _MOST_BARS:
            note += f" These are the nearest {_MOST_BARS}."
        yield Figure("competitors", title, bars, note, slide=True)
    yield Listing("competitors", "The gap to each competitor", table, how, technical=drawn)


def _profile(rivalry: Rivalry, row: int) -> Iterator[Block]:
    """Where it is above and below the rest."""
    (high, low), evidence, brand = rivalry.traits(row), rivalry.evidence, rivalry.labels[row]
    if evidence.traits is None or not (high or low):
        return
    values = (evidence.traits if evidence.departures is None else evidence.departures).loc[[brand]].iloc[0].dropna()
    clear = values.index.isin([*high, *low])
    shown = values.iloc[np.lexsort((-values.abs().to_numpy(), ~clear))[:_MOST_BARS]].sort_values(ascending=False)
    weak = shown.index.difference([*high, *low], sort=False).tolist()
    note = "Pale bars are within sampling error." if weak else "Every difference is larger than sampling error."
    if len(shown) < len(values):
        note += f" These are the clearest {len(shown)} of {len(values)} attributes."
    bars = Bars(shown.to_frame(str(brand)), evidence.unit, evidence.percent, weak)
    yield Figure("highlight_traits", _traits_in_brief(brand, high, low), bars, note, slide=True)


def _trait_points(rivalry: Rivalry, row: int) -> list[str]:
    high, low = rivalry.traits(row)
    return [f"{_traits_in_brief(rivalry.labels[row], high, low)}."] if high or low else []


def _traits_in_brief(brand: Hashable, high: list[object], low: list[object]) -> str:
    most = 1 if (high and low) or are_statements([*high, *low]) else 3
    ends = [
        f"{verb} {attributes_named(end[:most])}" for verb, end in (("stands out for", high), ("is low on", low)) if end
    ]
    return sentence(f"{objects_named([brand])} {', and '.join(ends)}")


def _elsewhere(brand: str, others: list[tuple[Figure, Rivalry, int]], base: str) -> Iterator[Block]:
    """Its rivals in the eyes of each segment and group."""
    rows, firsts = {}, set()
    for figure, rivalry, row in others:
        gaps = rivalry.gaps(row)
        rows[figure.whose] = {"nearest": listed(rivalry.rivals(gaps))}
        firsts |= set() if figure.slide is False else {*rivalry.rivals(gaps)[:1]}
        if np.isfinite(gaps.p_adjusted).any():
            rows[figure.whose]["not_told_apart_from"] = listed(rivalry.alike(gaps), 4)
            title = f"Competitors, {figure.whose}"
            yield Listing(f"competitors_{figure.name}", title, _table(rivalry, gaps), shown=False)
    if rows:
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("map")
        title = f"The nearest competitors of {brand}, by segment or group"
        table, headings = table.loc[:, (table.fillna("") != "").any()], {"map": "Among"}
        yield Listing("competitors_by_map", title, table, slide=len(firsts) > 1, headings=headings, footnote=base)


def _table(rivalry: Rivalry, gaps: Gaps) -> pd.DataFrame:
    table = pd.DataFrame({"distance": gaps.distance}, rivalry.labels[gaps.rows].rename("competitor"))
    if np.isnan(gaps.p_adjusted).all():
        return table
    real = pd.arrays.BooleanArray(gaps.p_adjusted <= LEVEL, np.isnan(gaps.p_adjusted))
    return table.assign(p=gaps.p, p_adjusted=gaps.p_adjusted, real_gap=real)
