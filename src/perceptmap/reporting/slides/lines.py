"""Trend lines as a native line chart."""

from typing import Any

import numpy as np
import pandas as pd
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from perceptmap.reporting.plotting import Lines
from perceptmap.reporting.plotting.style import FAINT, line_colour, marker
from perceptmap.reporting.plotting.text import shortened

from .charts import CategoryData, set_axis, set_legend, set_line, set_marker
from .lettering import Box, paint, set_font

_MOST_NAMED = 6  # waves along the axis


def add_lines(slide: Any, drawing: Lines, box: Box, scale: float) -> None:
    """Add the smoothed lines, the observed figures as markers, and the ends of the first line's interval."""
    names = [shortened(name, 60) for name in drawing.smoothed.columns]
    series = [*zip(names, _columns(drawing.smoothed))]
    series += zip((f"{name}, observed" for name in names), _columns(drawing.observed))
    series += zip((f"{names[0]}, interval {end}" for end in ("from", "to")), _columns(drawing.band))
    code, data = "0%" if drawing.percent else "0.00", CategoryData()
    data.categories = [shortened(wave, 30) for wave in drawing.smoothed.index]
    for name, values in series:
        data.add_series(name, values, code)
    chart = slide.shapes.add_chart(XL_CHART_TYPE.LINE_MARKERS, *box.lengths(), data).chart
    chart.has_title, natives = False, list(chart.series)
    for k, (line, dots) in enumerate(zip(natives, natives[len(names) : 2 * len(names)])):
        set_line(line, line_colour(k), (1.5 if k else 3) * scale, "-")
        set_marker(line.marker, "", line_colour(k), 0)
        dots.format.line.fill.background()
        set_marker(dots.marker, marker(k), line_colour(k), (4 if k else 7) * scale)
    for edge in natives[-2:]:
        set_line(edge, line_colour(0), 0.75 * scale, ":")
        set_marker(edge.marker, "", line_colour(0), 0)
    for native in natives:
        native.smooth = False
    _label_the_ends(natives[len(names)].data_labels, drawing, code, 13 * scale)
    set_axis(chart.category_axis, "", 11 * scale)
    skip = -(-len(drawing.smoothed) // _MOST_NAMED)
    chart.category_axis._element.xpath("c:noMultiLvlLbl")[0].addprevious(
        parse_xml(f'<c:tickLblSkip {nsdecls("c")} val="{skip}"/>')
    )
    set_axis(axis := chart.value_axis, drawing.title, 11 * scale)
    axis.minimum_scale, axis.maximum_scale, axis.major_unit = drawing.scale()
    axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = (
        "0%" if drawing.percent else "General",
        False,
    )
    axis.has_major_gridlines = True
    paint(axis.major_gridlines.format.line.color, FAINT)
    set_legend(chart, range(len(names)), scale)


def _label_the_ends(labels: Any, drawing: Lines, code: str, size: float) -> None:
    """The first object's first and last observed figures. Over many waves, more would hide the lines."""
    labels.show_value, labels.position = True, XL_LABEL_POSITION.ABOVE
    labels.number_format, labels.number_format_is_linked = code, False
    set_font(labels.font, size)
    between = np.flatnonzero(drawing.observed.iloc[:, 0].notna())[1:-1].tolist()
    for wave in reversed(between) if len(between) > 2 else ():
        labels._element.insert(
            0, parse_xml(f'<c:dLbl {nsdecls("c")}><c:idx val="{wave}"/><c:delete val="1"/></c:dLbl>')
        )


def _columns(frame: pd.DataFrame) -> list[list[float | None]]:
    return [[x if np.isfinite(x) else None for x in own] for own in frame.to_numpy(dtype=float).T.tolist()]
