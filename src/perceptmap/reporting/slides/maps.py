"""A map as a native scatter chart.

The plot area and both axes are fixed by hand, since no chart option keeps two scales equal. Each label belongs to
its point, and is moved from it by an offset, as if it had been dragged there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from perceptmap.compute import Floats
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.labels import arrange
from perceptmap.reporting.plotting.marks import Dots, Label, Line, Scene
from perceptmap.reporting.plotting.scene import scene_of
from perceptmap.reporting.plotting.style import MOST_LEGEND_ENTRIES, MUTED
from perceptmap.reporting.plotting.text import extent

from .charts import MOST_POINTS, XyData, set_axis, set_legend, set_line, set_marker
from .lettering import Box, fill, write

_ZOOM = 1.3  # Type and markers are this much larger than in a figure.
_MOST_SERIES = 255
_MOST_LINES = 170


@dataclass(frozen=True, eq=False)
class _Series:
    name: str
    look: Dots | Line
    names: Sequence[object] = ()  # of its points, for the chart's sheet
    labels: Sequence[tuple[int, int]] = ()  # positions in the series, and in the scene's labels
    in_legend: bool = False


def caption_lines(drawing: Map, box: Box, scale: float) -> Floats:
    """How many lines the caption of each axis takes."""
    return np.array([caption.count("\n") + 1.0 for caption in _captions(scene_of(drawing), box, scale)])


def _captions(scene: Scene, box: Box, scale: float) -> list[str]:
    return scene.captions([0.77 * side / scale / 6 for side in box[2:]])  # A title wraps before it fills its axis.


def add_map(
    slide: Any, drawing: Map, box: Box, scale: float, lines: Floats | None = None, *, anonymous: bool = False
) -> list[str]:
    """Add the chart. Returns what the reader must be told about it.

    Maps that share a scale are given the same number of `lines` for their captions. The chart's sheet names every
    point, unless they are to be `anonymous`.
    """
    drawing, thinned = _rivals_regions(drawing)
    scene, outer, zoom = scene_of(drawing).sampled(MOST_POINTS), np.array(box[2:], dtype=float), _ZOOM * scale
    series = list(_series(drawing, scene, anonymous))
    legend = [k for k, one in enumerate(series) if one.in_legend]
    legend = legend if len(legend) <= MOST_LEGEND_ENTRIES else []
    captions, lines = _captions(scene, box, scale), caption_lines(drawing, box, scale) if lines is None else lines
    numbered = drawing.fixed and drawing.numbered
    below, beside = scale * (14 + 15 * (lines + numbered))
    rows = np.ceil(len(legend) * max((40 + 6.5 * len(series[k].name) for k in legend), default=0) * scale / outer[0])
    corner = np.array([beside, scale * (6 + 20 * rows)])  # of the plot area, from the top left
    inner = outer - corner - [6, below]
    low, unit, step = _window(scene.bounds, inner, numbered)
    zoom *= 1.0 if len(scene.labels) <= 35 else 0.8  # A slide cannot grow for a crowd, as a figure does.
    sizes = np.array([extent(label.text, label.size, label.bold) for label in scene.labels])
    placed = arrange(scene, lambda places: (places - low) / unit / zoom, sizes, np.array([[0, 0], inner / zoom]))
    leaders = placed.drawn_leaders()[: max(0, _MOST_SERIES - len(series))] * zoom * unit + low
    series += [_Series("Leader", Line("", leader, MUTED, 0.5)) for leader in leaders]
    data = XyData([(one.name, one.look.places, one.names) for one in series])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *box.lengths(), data).chart
    for native, one in zip(chart.series, series):
        _style(native, one.look, zoom)
        for position, k in one.labels:
            if np.isfinite(centre := placed.centres[k] * zoom).all():
                offset = (centre - (scene.labels[k].anchor - low) / unit) * [1, -1] / outer
                _label(label := native.points[position].data_label, scene.labels[k], placed.shrink * zoom, offset)
                if placed.crossed[k]:
                    _give_a_ground(label)
    for axis, caption, start, length in zip((chart.category_axis, chart.value_axis), captions, low, inner):
        set_axis(axis, caption, 11 * scale, numbered=bool(step))
        axis.minimum_scale, axis.maximum_scale, axis.major_unit = float(start), float(start + unit * length), step
    _frame(chart, corner / outer, inner / outer)
    set_legend(chart, legend, scale)
    lost = len(scene.lines) - _MOST_LINES
    return [
        " ".join(
            [thinned, *scene.remarks, (f"{lost} lines are left out." if lost > 0 else ""), placed.omitted_labels_note()]
        ).strip()
    ]


def _window(bounds: Floats, inner: Floats, numbered: bool) -> tuple[Floats, float, float | None]:
    """The lower left corner of the view, the map's units per point of the slide, and the step between numbers.

    Only axes whose numbers mean something, such as weights, show them. They are counted from the corner.
    """
    unit = 1.14 * (np.ptp(bounds, axis=0) / inner).max() or 1.0
    low = bounds.mean(axis=0) - unit * inner / 2
    if not numbered:
        return low, unit, None
    step = float(np.diff(MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(0, unit * inner[1]))[0])
    corner = np.floor(low / step) * step
    return corner, ((low + unit * inner - corner) / inner).max(), step


def _rivals_regions(drawing: Map) -> tuple[Map, str]:
    """A slide has no pointer to pick out a region, so with a highlight it shows only the few that matter."""
    kept = drawing.points.index.isin([drawing.highlight, *drawing.rivals])
    if drawing.regions is None or drawing.highlight is None or kept.all():
        return drawing, ""
    regions = np.where(kept[:, None, None], drawing.regions, np.nan)
    return replace(drawing, regions=regions), f"Only {drawing.highlight} and its nearest competitors have an ellipse."


def _series(drawing: Map, scene: Scene, anonymous: bool) -> Iterator[_Series]:
    """Lines first, so that points lie on top. Labels of anything but objects belong to a series without markers."""
    for line in sorted(scene.lines, key=lambda line: line.kind != "region")[-_MOST_LINES:]:
        yield _Series(line.name, line, in_legend=line.in_legend)
    rows = {label.row: k for k, label in enumerate(scene.labels) if label.row is not None}
    for dots in scene.dots:
        own = [] if dots.rows is None else dots.rows.tolist()
        labels = [(position, rows[row]) for position, row in enumerate(own) if row in rows]
        names = ["" if anonymous and row not in rows else label for row, label in zip(own, drawing.points.index[own])]
        yield _Series(dots.name or "Objects", dots, names, labels, bool(dots.name))
    if others := [k for k, label in enumerate(scene.labels) if label.row is None]:
        anchors, texts = np.array([scene.labels[k].anchor for k in others]), [scene.labels[k].text for k in others]
        yield _Series("Labels", Dots("", anchors, np.zeros(len(others)), MUTED, ""), texts, [*enumerate(others)])


def _style(native: Any, look: Dots | Line, zoom: float) -> None:
    if isinstance(look, Line):
        set_marker(native.marker, "", look.colour, 0)
        strength = 2 if look.kind == "contour" else 1  # A chart cannot shade the bands between contours.
        set_line(native, look.colour, strength * look.width * zoom, look.dashes, look.opacity)
        if look.kind == "arrow":
            native._element.xpath("c:spPr/a:ln")[0].append(parse_xml(f'<a:tailEnd {nsdecls("a")} type="triangle"/>'))
        return
    usual = float(np.median(look.sizes))
    set_marker(native.marker, look.marker, look.colour, usual * zoom, look.hollow)
    for position in np.flatnonzero(look.sizes != usual).tolist():
        point = native.points[position]
        set_marker(point.marker, look.marker, look.colour, look.sizes[position] * zoom)
        fill(point.format, look.colour)
        point.format.line.fill.background()


def _label(native: Any, label: Label, zoom: float, offset: Floats) -> None:
    frame = native.text_frame
    write(frame, label.text, round(label.size * zoom, 1), label.colour, label.bold, label.italic)
    frame.word_wrap, native.position = False, XL_LABEL_POSITION.CENTER
    native._dLbl.insert(1, _layout(x=offset[0], y=offset[1]))
    shared = native._dLbl.getparent()
    for flag in shared.xpath("c:showVal | c:dLbl/c:showSerName"):
        flag.set("val", "0")
    for flag in shared.xpath("c:showLeaderLines"):  # It is meant for pie charts.
        shared.remove(flag)
    if not shared.xpath("c:extLst"):  # Without this LibreOffice joins every moved label to its point.
        shared.append(
            parse_xml(
                f'<c:extLst {nsdecls("c")}><c:ext uri="{{CE6537A1-D6FC-4f65-9D91-7224C49458BB}}" '
                'xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart">'
                '<c15:showLeaderLines val="0"/></c:ext></c:extLst>'
            )
        )


def _give_a_ground(label: Any) -> None:
    """Of the slide's own colour, to hide a line that passes behind."""
    ground = f'<c:spPr {nsdecls("c", "a")}><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></c:spPr>'
    label._dLbl.xpath("c:tx")[0].addnext(parse_xml(ground))


def _frame(chart: Any, corner: Floats, extent: Floats) -> None:
    chart.has_title = False
    area = chart._chartSpace.chart.plotArea
    for automatic in area.xpath("c:layout"):
        area.remove(automatic)
    (x, y), (w, h) = corner, extent
    area.insert(0, _layout(layoutTarget="inner", xMode="edge", yMode="edge", x=x, y=y, w=w, h=h))
    edge = '<a:ln><a:solidFill><a:schemeClr val="tx1"><a:alpha val="17000"/></a:schemeClr></a:solidFill></a:ln>'
    area.append(parse_xml(f"<c:spPr {nsdecls('c', 'a')}><a:noFill/>{edge}</c:spPr>"))


def _layout(**values: object) -> Any:
    entries = "".join(f'<c:{name} val="{value}"/>' for name, value in values.items())
    return parse_xml(f"<c:layout {nsdecls('c')}><c:manualLayout>{entries}</c:manualLayout></c:layout>")
