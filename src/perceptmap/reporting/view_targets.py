"""The objects, attributes and axes that viewing options may name."""

from typing import NamedTuple

from perceptmap.base import InputError

from .model import Coordinates, Figure, Listing, Report
from .rivalry import objects_of
from .vocabulary import SEGMENT


class ViewTargets(NamedTuple):
    """The objects and attributes of the main map and its dimensions, of which there are none without a map."""

    objects: list[str]
    attributes: list[str]
    n_dims: int
    n_segments: int
    arrows: tuple[str, ...] = ()
    factors: tuple[str, ...] = ()  # of the metadata, which shapes could show


def view_targets_of(report: Report) -> ViewTargets:
    """Of a report that is still in our own words."""
    try:
        main = report.main_map("")
    except InputError:
        return ViewTargets([], [], 0, n_segments(report))
    points, own = main.points.index.astype(str), objects_of(report)
    objects = points if own is None else points[points.isin(own)]
    tables = [table.frame for table in report.blocks(Coordinates) if table.rows == "attributes"]
    frames = [*([] if main.arrows is None else [main.arrows]), *tables, main.points.iloc[main.labelled()]]
    attributes = dict.fromkeys(str(label) for frame in frames for label in frame.index if str(label) not in objects)
    arrows = () if main.arrows is None else tuple(map(str, main.arrows.index))
    factors = () if main.factors is None else tuple(map(str, main.factors.columns))
    return ViewTargets(
        [] if report.people else objects.tolist(),
        list(attributes),
        main.points.shape[1],
        n_segments(report),
        arrows,
        factors,
    )


def n_segments(report: Report) -> int:
    """How many segments or clusters the report speaks of."""
    texts = [*report.findings, *(figure.whose or figure.title for figure in report.blocks(Figure))]
    texts += [str(name) for table in report.blocks(Listing) for name in table.frame.columns]
    return max(map(int, SEGMENT.findall(" ".join(texts))), default=0)
