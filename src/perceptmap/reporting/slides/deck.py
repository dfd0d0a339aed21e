"""The slides: findings, then the figures and tables that matter, each titled with its finding."""

import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt

from ...plotting import Map
from ...plotting.render import to_files
from ...plotting.sizes import size
from ...plotting.style import INK, MUTED
from ...plotting.text import printable, shortened
from ..model import Figure, Listing, Report, Section
from ..tables import flat, readable
from .chart import add_map
from .lettering import rgb, write

# Left, top, width and height in points, on a slide of 960 by 540.
_TITLE, _TEXT, _FOOTNOTE = (36, 14, 888, 62), (36, 86, 888, 410), (36, 502, 888, 30)
_BODY, _NOTE = (36, 78, 696, 424), (744, 96, 180, 400)
_MOST_ROWS = 12
_WITH_TEXT, _TITLE_ONLY = 1, 5  # layouts of the template


def to_pptx(report: Report) -> bytes:
    """The deck."""
    deck = _blank_deck(report.title)
    for page, findings in enumerate(_pages(report.findings)):
        slide = _slide(deck, _WITH_TEXT, report.title + " (continued)" * bool(page), report.footnote)
        write(frame := slide.placeholders[1].text_frame, "\n".join(findings), 18)
        for paragraph in frame.paragraphs:
            paragraph.space_before = Pt(12)
    for block in (block for section in report.sections for block in _chosen(section)):
        slide, notes = _slide(deck, _TITLE_ONLY, block.title, report.footnote), [block.note]
        if isinstance(block, Listing):
            notes.append(_table(slide, block))
        elif isinstance(block.drawing, Map):
            notes += add_map(slide, block.drawing, _BODY)
        else:
            _picture(slide, block)
        _text_box(slide, _NOTE, "\n\n".join(filter(None, notes)), 13)
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _chosen(section: Section) -> Iterator[Figure | Listing]:
    """What asks for a slide; else the maps, but one view only of those side by side, and an opening figure."""
    figures = [block for block in section.blocks if isinstance(block, Figure)]
    for block in section.blocks:
        if isinstance(block, str) or block.slide is False:
            continue
        if isinstance(block, Listing) or block.slide:
            yield block
        elif isinstance(block.drawing, Map):
            if block.drawing.include is None or block.drawing.axes == (0, 1):
                yield block
        elif block is figures[0]:
            yield block


def _pages(findings: Sequence[str]) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    for finding in findings:
        if pages[-1] and sum(34 + 23 * (len(text) // 90) for text in [*pages[-1], finding]) > _TEXT[3]:
            pages.append([])
        pages[-1].append(" ".join(finding.split()))
    return pages


def _blank_deck(title: str) -> Any:
    """The library's template, widened to 16:9. Slides take their places from its master, as hand-made ones do."""
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Pt(960), Pt(540)
    for layout in (deck.slide_master, *deck.slide_layouts):
        for shape in layout.placeholders:
            if shape.element.xpath("p:spPr/a:xfrm"):
                shape.left, shape.width = shape.left * 4 // 3, shape.width * 4 // 3
    for shape, box in zip(deck.slide_master.placeholders, (_TITLE, _TEXT)):
        shape.left, shape.top, shape.width, shape.height = map(Pt, box)
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = printable(title)[:255], "", "", ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _slide(deck: Any, layout: int, title: str, footnote: str) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    frame = slide.shapes.title.text_frame
    write(frame, shortened(title, 260), 24 if len(title) <= 60 else 20 if len(title) <= 150 else 14, bold=True)
    frame.paragraphs[0].alignment, frame.auto_size = PP_ALIGN.LEFT, MSO_AUTO_SIZE.NONE
    _text_box(slide, _FOOTNOTE, footnote, 10)
    return slide


def _text_box(slide: Any, box: Sequence[float], text: str, points: float) -> None:
    if text:
        frame = slide.shapes.add_textbox(*map(Pt, box)).text_frame
        frame.word_wrap = True
        write(frame, text, points, MUTED)


def _picture(slide: Any, figure: Figure) -> None:
    left, top, room, headroom = _BODY
    width, height = size(figure.drawing)
    scale = min(room / width, headroom / height, 1.6 * 72)
    image = io.BytesIO(to_files(figure.drawing, ["png"])["png"])
    picture = slide.shapes.add_picture(image, Pt(left + (room - scale * width) / 2), Pt(top), Pt(scale * width))
    picture.element.xpath(".//p:cNvPr")[0].set("descr", printable(figure.title))


def _table(slide: Any, table: Listing) -> str:
    """Add the first rows of a table. Returns a sentence on the rest."""
    frame = flat(table.frame.head(_MOST_ROWS))
    columns = [[str(name), *(shortened(cell, 60) for cell in readable(column))] for name, column in frame.items()]
    letters = [max(map(len, cells)) + 4 for cells in columns]
    left, top, width = _BODY[0], _BODY[1], min(_BODY[2] - 14, 12 * sum(letters))
    box = map(Pt, (left + 7, top + 16, width, 29 * (len(frame) + 1)))
    grid = slide.shapes.add_table(len(frame) + 1, len(columns), *box).table
    for k, cells in enumerate(columns):
        grid.columns[k].width = Pt(width * letters[k] / sum(letters))
        numeric = pd.api.types.is_numeric_dtype(frame.dtypes.iloc[k])
        for row, text in enumerate(cells):
            cell = grid.cell(row, k)
            write(cell.text_frame, text or " ", 13, INK if row else "#FFFFFF", bold=not row)
            cell.text_frame.paragraphs[0].alignment = PP_ALIGN.RIGHT if numeric else PP_ALIGN.LEFT
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.fill.solid()
            cell.fill.fore_color.rgb = rgb(("#F3F6F9", "#FFFFFF")[row % 2] if row else INK)
    rest = len(table.frame) - len(frame)
    return f"{table.name}.csv has {rest:,} more." if rest else ""
