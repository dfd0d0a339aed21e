"""A report on respondents names none of them in a finding, a title or a figure, and so on no slide."""

from dataclasses import replace

import pandas as pd

from .model import Block, Figure, Listing, NamesObjects, Report, Section
from .plotting import Map, Tree
from .rivalry import objects_of


def anonymous(report: Report) -> Report:
    """The report with its objects' labels left to the tables that are on no slide."""
    people = objects_of(report)

    def unnamed(section: Section) -> Section:
        blocks = [block for block in section.blocks if not isinstance(block, Figure) or _plain(block.title)]
        return replace(section, blocks=[_unnamed(block, people) for block in blocks])

    findings, points = ([*filter(None, map(_plain, own))] for own in (report.findings, report.key_points))
    return replace(report, findings=findings, key_points=points, sections=map(unnamed, report.sections), people=True)


def _unnamed(block: Block, people: pd.Index | None) -> Block:
    if isinstance(block, Listing) and isinstance(block.title, NamesObjects):
        return replace(block, slide=False)
    if not isinstance(block, Figure):
        return block
    title, drawing = _plain(block.title), block.drawing
    if isinstance(drawing, Map) and people is not None:
        labelled = drawing.points.index[drawing.labelled()]
        drawing = replace(drawing, named=labelled[~labelled.astype(str).isin(people)].tolist())
        title = block.retitle(drawing) if block.retitle else title
    elif isinstance(drawing, Tree):
        drawing = replace(drawing, labels=[""] * len(drawing.labels))
    return replace(block, title=title, drawing=drawing, gist=[*map(_plain, block.gist)])


def _plain(text: str) -> str:
    return text.instead if isinstance(text, NamesObjects) else text
