"""Bars and curves as native charts, and what these share with maps."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import xlsxwriter
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.enum.chart import XL_MARKER_STYLE as MARKER
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from perceptmap.compute import Floats
from perceptmap.reporting.columns import bar_columns
from perceptmap.reporting.plotting import Bars, Chart
from perceptmap.reporting.plotting.style import FAINT, MUTED, PALE, bar_colours, colour, dashes, marker
from perceptmap.reporting.plotting.text import extent, printable, shortened
from perceptmap.reporting.workbook import write_text

from .lettering import Box, fill, paint, set_font, write

MOST_POINTS = 2000  # A chart of more is too slow to open.
_MOST_BARS = 32
_MARKERS = {"o": MARKER.CIRCLE, "s": MARKER.SQUARE, "^": MARKER.TRIANGLE, "D": MARKER.DIAMOND, "": MARKER.NONE}
_MARKERS |= {"v": MARKER.STAR, "P": MARKER.PLUS, "X": MARKER.X, "*": MARKER.STAR}
_DASHES = {"-": MSO_LINE.SOLID, "--": MSO_LINE.DASH, "-.": MSO_LINE.DASH_DOT, ":": MSO_LINE.SQUARE_DOT}


def add_bars(slide: Any, drawing: Bars, box: Box, scale: float) -> list[str]:
    """Add horizontal bars with their values. Returns what the reader must be told about them."""
    count, drawing = len(drawing.values), _ends_of(drawing)
    values, columns = drawing.values, bar_columns(drawing)
    size = scale * float(np.clip(0.55 * box.height / scale / (len(values) + 3), 8, 14))
    names_at_one = max(extent(shortened(name, 70), 1)[0] for name in values.index)
    if len(values) > 8:  # Rows this close have no room for a second line, and every other name would be dropped.
        size = min(size, max(8 * scale, 0.45 * box.width / names_at_one))
    small = size if len(columns) == 1 else min(size, max(7 * scale, 0.6 * box.height / (values.size + 4)))
    data = CategoryData()
    data.categories = [shortened(name, 70) for name in values.index]
    for column in columns:
        numbers = column.values.to_numpy(dtype=float, na_value=np.nan).tolist()
        data.add_series(shortened(column.heading, 100), [x if np.isfinite(x) else None for x in numbers], column.code())
    box = box._replace(height=min(box.height, scale * (70 + len(values) * (34 + 14 * len(columns)))))
    chart = slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *box.lengths(), data).chart
    chart.has_title, chart.plots[0].gap_width, chart.plots[0].vary_by_categories = False, 45, False
    for k, series in enumerate(chart.series):
        series.invert_if_negative, labels = False, series.data_labels
        fill(series.format, colour(k))
        for row, tone in enumerate(bar_colours(drawing, k)):
            if tone != colour(k):
                fill(series.points[row].format, tone)
        labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        labels.number_format, labels.number_format_is_linked = columns[k].code(), False
        set_font(labels.font, small)
    for point in chart._chartSpace.xpath(".//c:dPt"):
        point.insert(1, parse_xml(f'<c:invertIfNegative {nsdecls("c")} val="0"/>'))
    names, numbers_axis = chart.category_axis, chart.value_axis
    set_axis(names, "", size)
    set_axis(numbers_axis, drawing.title, size, numbered=False)
    names.reverse_order = True
    numbers_axis.format.line.fill.background()
    low, high = np.nanmin(values.to_numpy(dtype=float), initial=0), np.nanmax(values.to_numpy(dtype=float), initial=0)
    longest = max((extent(text, small)[0] for column in columns for text in column.texts()), default=0) + 8
    across = box.width - min(0.6 * box.width, max(extent(name.label, size)[0] for name in data.categories)) - 30
    if spare := float(high - low) * longest / max(across - 2 * longest, longest):  # for the values at the bars' ends
        numbers_axis.minimum_scale, numbers_axis.maximum_scale = float(low - spare * (low < 0)), float(high + spare)
    set_legend(chart, range(len(columns)) if len(columns) > 1 else (), scale)
    return [f"These are {len(values)} of {count:,} rows, from both ends of the list."] if len(values) < count else []


def _ends_of(drawing: Bars) -> Bars:
    """As many rows as a slide holds. A title speaks of the first and the last, and the highlighted one is wanted."""
    places = np.arange(len(drawing.values))
    kept = np.lexsort((np.minimum(places, places[::-1]), ~drawing.values.index.isin([drawing.highlight])))
    return replace(drawing, values=drawing.values.iloc[np.sort(kept[:_MOST_BARS])])


def add_curves(slide: Any, drawing: Chart, box: Box, scale: float) -> None:
    """Add lines and scatters."""
    places = [np.column_stack([curve.x, curve.y]).astype(float) for curve in drawing.curves]
    places = [own[np.isfinite(own).all(axis=1)][:: 1 + len(own) // MOST_POINTS] for own in places]
    data = XyData([(curve.name or drawing.y_title, own, ()) for curve, own in zip(drawing.curves, places)])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER_LINES, *box.lengths(), data).chart
    for k, (series, curve) in enumerate(zip(chart.series, drawing.curves)):
        set_marker(series.marker, marker(k) if curve.style in ("marked", "points") else "", colour(k), 6 * scale)
        if curve.style == "points":
            series.format.line.fill.background()
        else:
            set_line(series, colour(k), 2 * scale, {"dashed": "--", "marked": "-"}.get(curve.style, dashes(k)))
    chart.has_title = False
    set_axis(chart.category_axis, drawing.x_title, 12 * scale)
    set_axis(chart.value_axis, drawing.y_title, 12 * scale)
    if np.asarray(x := drawing.curves[0].x).dtype.kind in "iu" and np.ptp(x) <= 20:
        chart.category_axis.major_unit = 1
    set_legend(chart, [k for k, curve in enumerate(drawing.curves) if curve.name and len(places) > 1], scale)


def set_line(series: Any, tone: str, width: float, dash: str, opacity: float = 1.0) -> None:
    """Style the line of a series."""
    line = series.format.line
    paint(line.color, tone, opacity)
    line.width, line.dash_style = Pt(width), _DASHES[dash]


def set_marker(native: Any, shape: str, tone: str, size: float, hollow: bool = False) -> None:
    """Style the marker of a series or of a point."""
    native.style = _MARKERS.get(shape, MARKER.DASH)
    if shape:
        native.size = min(72, max(2, round(size)))
        if shape not in "vPX*":  # These are strokes, which a fill would hide.
            fill(native.format, PALE if hollow else tone)  # LibreOffice draws no edge.
        paint(native.format.line.color, tone)


def set_axis(axis: Any, title: str, size: float, numbered: bool = True) -> None:
    """A quiet axis, with its title."""
    axis.has_major_gridlines, axis.major_tick_mark = False, XL_TICK_MARK.NONE
    axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW if numbered else XL_TICK_LABEL_POSITION.NONE
    paint(axis.format.line.color, FAINT)
    set_font(axis.tick_labels.font, size)
    if title:
        write(axis.axis_title.text_frame, title, size, MUTED)


def set_legend(chart: Any, listed: Sequence[int], scale: float) -> None:
    """A legend of some of the series, above the chart."""
    chart.has_legend = bool(listed)
    if listed:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
        set_font(chart.legend.font, 11 * scale)
        for k in sorted(set(range(len(chart._chartSpace.xpath(".//c:ser")))) - set(listed), reverse=True):
            entry = f'<c:legendEntry {nsdecls("c")}><c:idx val="{k}"/><c:delete val="1"/></c:legendEntry>'
            chart.legend._element.insert(1, parse_xml(entry))


def _sheet(cells: Sequence[tuple[int, int, Sequence[object]]]) -> bytes:
    """A chart's sheet, from runs of cells down a column. The library's own would take some names for formulas."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet1")
        for top, column, values in cells:
            for row, value in enumerate(values, top):
                if isinstance(value, str):
                    write_text(sheet, row, column, printable(value))
                elif value is not None:
                    sheet.write_number(row, column, value)
    return file.getvalue()


class CategoryData(CategoryChartData):
    """Series of values, by category."""

    @property
    def xlsx_blob(self) -> bytes:
        """The sheet, laid out as the chart's references expect."""
        series = [(0, k, [one.name, *one.values]) for k, one in enumerate(self, 1)]
        return _sheet([(1, 0, [category.label for category in self.categories]), *series])


class XyData(XyChartData):
    """Series of points, each given as its name, places and the points' names."""

    def __init__(self, series: Sequence[tuple[str, Floats, Sequence[object]]]) -> None:
        super().__init__()
        self._cells: list[tuple[int, int, Sequence[object]]] = []
        top, longest = 0, max(len(places) for _, places, _ in series)
        for name, places, names in series:
            native = self.add_series(name := shortened(name, 100))
            # LibreOffice loses every series that comes before a longer one, so blank cells make the first the longest.
            for x, y in places.tolist() + [(None, None)] * (0 if top else longest - len(places)):
                native.add_data_point(x, y)
            x, y = places.T.tolist()
            self._cells += [(top + 1, 0, x), (top, 1, [name, *y]), (top + 1, 2, [*map(str, names)])]
            top += len(native) + 2

    @property
    def xlsx_blob(self) -> bytes:
        """The sheet, laid out as the chart's references expect."""
        return _sheet(self._cells)
