"""A report as the user asked to see it. Every rendering starts here, so that all of them agree."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ..base import Result
from ..plotting import Map
from .contents import describe
from .highlight import highlighted
from .model import Figure, Report, Section
from .rotation import mirrored, turned


def view(
    result: Result, *, highlight: Hashable | None = None, along: Hashable | None = None, mirror: str | None = None
) -> Report:
    """The result's report: turned, then mirrored, with one object highlighted."""
    report = replace(describe(result), notes=getattr(result, "notes", ()))
    if along is not None:
        report = turned(report, along)
    if mirror:
        report = mirrored(report, mirror)
    if highlight is not None:
        report = highlighted(report, highlight)
    return replace(report, sections=map(with_shared_extent, report.sections))


def with_shared_extent(section: Section) -> Section:
    """Have maps that stand side by side keep one another's regions in view too."""
    maps = {
        k: (block, block.drawing)
        for k, block in enumerate(section.blocks)
        if isinstance(block, Figure) and isinstance(block.drawing, Map) and block.drawing.include is not None
    }
    corners = [
        drawing.points.to_numpy() + sign * np.sqrt(np.nan_to_num(np.diagonal(drawing.regions, 0, 1, 2)).clip(0))
        for _, drawing in maps.values()
        if drawing.regions is not None
        for sign in (-1, 1)
    ]
    blocks = list(section.blocks)
    for k, (figure, drawing) in maps.items():
        include = np.vstack([np.asarray(drawing.include), *corners])
        blocks[k] = replace(figure, drawing=replace(drawing, include=include))
    return replace(section, blocks=blocks)
