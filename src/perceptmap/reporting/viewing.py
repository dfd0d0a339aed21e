"""A report as the user asked to see it. Every rendering starts here, so that all of them agree."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptmap.base import InputError, Result, counted
from perceptmap.methods.panel import PanelStudy, Tracking

from .anonymity import anonymous
from .contents import describe
from .highlight import highlighted
from .map_style import styled
from .model import Block, Figure, Report, Section
from .nouns import noun_in
from .plotting import Map
from .plotting.scene import region_reach
from .relabelling import Relabelling
from .rotation import mirrored, turned
from .view_targets import n_segments
from .vocabulary import Vocabulary


def view(
    result: Result,
    *,
    title: str | None = None,
    highlight: Hashable | None = None,
    along: Hashable | None = None,
    mirror: str | None = None,
    judge_noun: str | None = None,
    object_noun: str | None = None,
    axis_names: Sequence[str] = (),
    segment_names: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    point_labels: bool = True,
    arrows: Sequence[str] = (),
    shape_by: str | None = None,
    memo: dict[Any, Any] | None = None,
) -> Report:
    """The result's report: turned, then mirrored, with one object highlighted, and in the user's words.

    A `memo` keeps the plain report from one view of a result to the next.
    """
    if labels:
        relabelled = Relabelling(result, labels)
        result, highlight, along = relabelled(result), relabelled.label(highlight), relabelled.label(along)
    known, key = {} if memo is None else memo, ("described", *(labels or {}).items())
    known[key] = known.get(key) or describe(result)
    report = replace(known[key], notes=getattr(result, "notes", ()))
    if getattr(result, "settings", {}).get("people"):
        if highlight is not None:
            raise InputError("would single out a respondent. Leave it out.", option="highlight")
        report = anonymous(report)
    if along is not None:
        report = turned(report, along)
    if mirror:
        report = mirrored(report, mirror)
    if axis_names:
        report = _with_axis_names(report, axis_names)
    if highlight is not None:
        report = highlighted(report, highlight)
    if arrows or shape_by or not point_labels:
        report = styled(report, point_labels, arrows, shape_by)
    if segment_names:
        _check_segments(report, segment_names)
    named = noun_in(title) if title and isinstance(result, PanelStudy | Tracking) else {}
    nouns = {
        **named,
        **report.nouns,
        **{ours: own for ours, own in (("judge", judge_noun), ("object", object_noun)) if own},
    }
    report = Vocabulary(nouns, segment_names).report(report)
    if title:
        report = replace(report, title=title, subtitle=report.title)
    return replace(report, nouns=nouns, sections=map(with_shared_extent, report.sections))


def _with_axis_names(report: Report, names: Sequence[str]) -> Report:
    """Only in the views of the main map: a segment's own axes may mean something else."""
    main = report.main_map("name the axes of")
    if len(names) > (n_dims := main.points.shape[1]):
        raise InputError(f"has {len(names)} names, and the map {counted(n_dims, 'dimension')}.", option="axis_names")

    def name(block: Block) -> Block:
        if isinstance(block, Figure) and isinstance(drawing := block.drawing, Map):
            points = drawing.points
            if points.shape == main.points.shape and np.allclose(points, main.points, atol=0, equal_nan=True):
                return replace(block, drawing=replace(drawing, axis_names=names))
        return block

    return report.changed(name)


def _check_segments(report: Report, names: Sequence[str]) -> None:
    if len(names) > (count := n_segments(report)):
        found = counted(count, "segment") if count else "no segments"
        raise InputError(f"has {counted(len(names), 'name')}, but there are {found}.", option="segment_names")


def with_shared_extent(section: Section) -> Section:
    """Have maps that stand side by side keep one another's regions in view too, and come view by view."""
    maps = {
        k: (block, block.drawing, np.asarray(block.drawing.include))
        for k, block in enumerate(section.blocks)
        if isinstance(block, Figure) and isinstance(block.drawing, Map) and block.drawing.include is not None
    }
    corners = [
        drawing.points.to_numpy()
        + sign
        * region_reach(np.diagonal(drawing.regions, 0, 1, 2), (np.nanmax(include, 0) - np.nanmin(include, 0)).max())
        for _, drawing, include in maps.values()
        if drawing.regions is not None
        for sign in (-1, 1)
    ]
    blocks = list(section.blocks)
    for k, (figure, drawing, include) in zip(maps, sorted(maps.values(), key=lambda entry: entry[1].axes)):
        blocks[k] = replace(figure, drawing=replace(drawing, include=np.vstack([include, *corners])))
    return replace(section, blocks=blocks)
