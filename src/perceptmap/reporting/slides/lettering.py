"""Text and colour on slides. Colours are the theme's and no font is named, so that a template's own apply."""

from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR as THEME
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from perceptmap.reporting.plotting.style import COLOURS, FAINT, INK, MUTED, PALE
from perceptmap.reporting.plotting.text import extent, letters, printable

PAPER = "#FFFFFF"
_THEME = {tone: (getattr(THEME, f"ACCENT_{k}"), 1.0) for k, tone in enumerate(COLOURS[:6], 1)}
_THEME |= {INK: (THEME.TEXT_1, 1.0), MUTED: (THEME.TEXT_1, 0.72), PALE: (THEME.TEXT_1, 0.35)}
_THEME |= {FAINT: (THEME.TEXT_1, 0.17), PAPER: (THEME.BACKGROUND_1, 1.0), COLOURS[6]: (THEME.TEXT_1, 1.0)}


class Box(NamedTuple):
    """A place on a slide, in points."""

    left: float
    top: float
    width: float
    height: float

    def lengths(self) -> list[Any]:
        """As the library takes them."""
        return [Pt(length) for length in self]


def paint(target: Any, tone: str, opacity: float = 1.0) -> None:
    """Set a colour to the theme's counterpart of one of ours."""
    if tone in _THEME:
        target.theme_color, opacity = _THEME[tone][0], opacity * _THEME[tone][1]
    else:
        target.rgb = RGBColor.from_string(tone[1:])
    if opacity < 1:
        target._color._xClr.append(parse_xml(f'<a:alpha {nsdecls("a")} val="{round(opacity * 100_000)}"/>'))


def fill(target: Any, tone: str, opacity: float = 1.0) -> None:
    """Give a shape, cell or marker a plain fill."""
    target.fill.solid()
    paint(target.fill.fore_color, tone, opacity)


def set_font(font: Any, size: float, tone: str | None = INK, bold: bool = False, italic: bool = False) -> None:
    """Style a run of text, or the text of part of a chart. Without a colour, the master's holds."""
    font.size = Pt(size)
    if tone:
        font.bold, font.italic = bold, italic
        paint(font.color, tone)


def write(frame: Any, text: str, size: float, tone: str | None = INK, bold: bool = False, italic: bool = False) -> None:
    """Fill a text frame, one paragraph a line."""
    frame.text = printable(text)
    for paragraph in frame.paragraphs:
        if not paragraph.runs:  # Or an empty line would be of the master's size.
            paragraph._p.append(parse_xml(f'<a:endParaRPr {nsdecls("a")} sz="{round(100 * size)}"/>'))
        for run in paragraph.runs:
            set_font(run.font, size, tone, bold, italic)


def height_of(text: str, size: float, width: float, bold: bool = False) -> float:
    """Of text that wraps in a width. The estimate is generous, since the reader's font is not known."""
    lines, space = 0, extent(" ", size, bold)[0]
    for paragraph in text.split("\n"):
        lines, used = lines + 1, 0.0
        for word in paragraph.split():
            length = extent(word, size, bold)[0]
            if used and used + length > width:
                lines, used = lines + 1, 0.0
            more, used = divmod(used + length, max(width, size))
            lines, used = lines + int(more), used + space
    return 1.2 * size * lines


def fitting(text: str, box: Box, largest: float, bold: bool = False) -> float:
    """The largest type, up to some size, in which a text fits a box, with no ordinary word broken."""
    longest = max((extent(word, 1, bold)[0] for word in text.split() if letters(word) <= 20), default=0)
    size = min(largest, max(7, (box.width - 15) // (longest or 1)))
    while size > 7 and height_of(text, size, box.width - 15, bold) > box.height - 7:
        size -= 1
    return size
