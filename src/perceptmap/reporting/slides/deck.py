"""The slides: a cover, the findings, then the figures and tables that matter, each titled with its finding."""

import io
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Pt

from perceptmap.reporting.model import Caveat, Figure, Listing, NamesJudges, Report, Section
from perceptmap.reporting.plotting import Bars, Chart, Lines, Map
from perceptmap.reporting.plotting.render import to_files
from perceptmap.reporting.plotting.scene import bounds_of
from perceptmap.reporting.plotting.sizes import size
from perceptmap.reporting.plotting.style import INK, MUTED
from perceptmap.reporting.plotting.text import letters, printable

from .charts import add_bars, add_curves
from .lettering import Box, fitting, height_of, write
from .lines import add_lines
from .maps import add_map, caption_lines
from .master import Master
from .tables import add_table, as_listing, sheets_of

_FINDINGS, _GISTS, _NOTES, _FOOTNOTES = 22, 15, 11, 10  # sizes of type
_BETWEEN, _MOST_POINTS = 14, 4  # findings
_MOST_LETTERS = 90  # in the names on a map that takes a third of a slide
_SLIGHT = 0.05  # A third dimension with less of the variation is worth no slide.


def to_pptx(report: Report, template: Path | None = None) -> bytes:
    """The deck."""
    deck = _Deck(Master(template), report)
    deck.cover()
    deck.findings()
    for section in sorted(report.sections, key=lambda section: not section.leads):
        for kind, run in itertools.groupby(_chosen(section), _company):
            blocks = list(run)
            if kind is Lines:
                deck.trends(cast(list[Figure], blocks), section)
            elif kind is Map and len(blocks) > 1:
                deck.side_by_side(cast(list[Figure], blocks), section)
            else:
                for block in blocks:
                    deck.alone(block, report.in_full(block.footnote or section.footnote))
    return deck.master.saved(report.title)


def _company(block: Figure | Listing) -> type | None:
    """The kind of figure with which it shares a slide: trend lines do, and so do the maps of segments or groups."""
    if isinstance(block, Listing):
        return None
    if isinstance(block.drawing, Lines):
        return Lines
    return Map if block.whose and getattr(block.drawing, "include", None) is not None else None


def _chosen(section: Section) -> Iterator[Figure | Listing]:
    """What asks for a slide; else the maps, but one view only of those side by side, and an opening figure."""
    figures = [block for block in section.blocks if isinstance(block, Figure)]
    for block in section.blocks:
        if isinstance(block, str) or block.slide is False or (section.technical and not block.slide):
            continue
        if isinstance(block, Listing):
            if not block.frame.empty:
                yield block
        elif block.slide:
            yield block
        elif isinstance(block.drawing, Map):
            if block.drawing.axes == (0, 1) or (block.drawing.include is None and _has_depth(block.drawing)):
                yield block
        elif block is figures[0]:
            yield block


def _has_depth(drawing: Map) -> bool:
    return drawing.shares is None or not np.ravel(drawing.shares)[2] < _SLIGHT


@dataclass(frozen=True)
class _Deck:
    master: Master
    report: Report

    def cover(self) -> None:
        _, body = self.master.slide(self.master.cover, self.report.title, with_text=True)
        if body is not None:
            text = "\n".join(filter(None, [self.report.subtitle, self.report.scope, self.report.footnote])) or " "
            box = Box(0, 0, body.width / Pt(1), body.height / Pt(1))
            write(body.text_frame, text, fitting(f"{text}\n", box, 18 * self.master.scale), None)

    def findings(self) -> None:
        """Every warning, and a few key points. All the findings are in the slide's notes."""
        report = self.report
        findings = [text for text in report.findings if not isinstance(text, NamesJudges)]
        warnings = [*report.warnings, *(text for text in findings if isinstance(text, Caveat))]
        points = [text for text in report.key_points or findings if not isinstance(text, Caveat | NamesJudges)]
        lines = [" ".join(text.split()) for text in [*warnings, *points[: max(2, _MOST_POINTS - len(warnings))]]]
        if not lines:
            return
        room, text = self._above(report.in_full()), "\n".join(lines)
        slide, body = self.master.slide(self.master.text, "What we found", with_text=True)
        body = body or slide.shapes.add_textbox(*room.lengths())
        body.left, body.top, body.width, body.height = room.lengths()
        body.text_frame.word_wrap = True
        spaced = room._replace(width=room.width - 30, height=room.height - _BETWEEN * len(lines))
        write(body.text_frame, text, fitting(text, spaced, _FINDINGS * self.master.scale), None)
        for paragraph in body.text_frame.paragraphs:
            paragraph.space_before, paragraph.space_after, paragraph.line_spacing = Pt(_BETWEEN), Pt(0), 1.0
        self._footnote(slide, report.in_full())
        if notes := slide.notes_slide.notes_text_frame:
            notes.text = "\n".join(printable(" ".join(text.split())) for text in findings)

    def alone(self, block: Figure | Listing, footnote: str) -> None:
        if isinstance(shown := as_listing(block), Listing):
            self.table(shown, footnote, shaded=shown is not block)
        else:
            self.figure(shown, footnote)

    def trends(self, figures: Sequence[Figure], section: Section) -> None:
        """Two charts to a slide, each under its finding."""
        footnote, scale = f"{figures[0].note}\n{self.report.in_full(section.footnote)}", self.master.scale
        room, pages = self._above(footnote), [figures[k : k + 2] for k in range(0, len(figures), 2)]
        for number, page in enumerate(pages, 1):
            slide, _ = self.master.slide(self.master.figure, _numbered(section.title, number, len(pages)))
            for k, figure in enumerate(page):
                width = room.width / len(page)
                head = Box(room.left + k * width, room.top, width - 12, 44 * scale)
                _text_box(slide, head, figure.title, 14 * scale, tone=INK, bold=True)
                plot = head._replace(top=head.top + head.height, height=room.height - head.height)
                add_lines(slide, cast(Lines, figure.drawing), plot, scale)
                _describe(slide, figure.title)
            self._footnote(slide, footnote)

    def figure(self, figure: Figure, footnote: str) -> None:
        slide, _ = self.master.slide(self.master.figure, figure.title)
        room, notes, drawing = self._above(footnote), [figure.note], figure.drawing
        box = room._replace(width=room.width * _share_of_the_width(figure, room))
        if isinstance(drawing, Map):
            notes += add_map(slide, drawing, box, self.master.scale, anonymous=self.report.people)
        elif isinstance(drawing, Bars):
            notes += add_bars(slide, drawing, box, self.master.scale)
        elif isinstance(drawing, Chart):
            add_curves(slide, drawing, box, self.master.scale)
        else:
            _picture(slide, figure, box)
        _describe(slide, figure.title)
        beside = Box(box.left + box.width + 6, box.top + 2, room.width - box.width - 6, box.height - 2)
        _beside(slide, beside, figure.gist, " ".join(filter(None, notes)), self.master.scale)
        self._footnote(slide, footnote)

    def side_by_side(self, figures: Sequence[Figure], section: Section) -> None:
        """Two maps to a slide, to one scale; or three, if that leaves none alone and their labels have room."""
        scale, maps = self.master.scale, [cast(Map, figure.drawing) for figure in figures]
        lettered = max(sum(map(letters, own.points.index[own.labelled()])) for own in maps)
        roomy = self.master.room.width > 800 * scale and lettered <= _MOST_LETTERS
        across = 3 if roomy and len(figures) % 2 and len(figures) % 3 != 1 else 2
        pages, width = (
            [figures[k : k + across] for k in range(0, len(figures), across)],
            self.master.room.width / across,
        )
        bases = [
            self.report.in_full(
                " ".join(own.footnote.replace("Base:", f"Base of {own.whose}:") for own in page if own.footnote)
                or section.footnote
            )
            for page in pages
        ]
        room = min((self._above(f"{base}\n.\n.") for base in bases), key=lambda box: box.height)
        head = Box(room.left, room.top, width - 6, (26 if across == 2 else 36) * scale)
        plot = head._replace(top=head.top + head.height, height=min(room.height - head.height, 1.1 * width))
        lines = np.max([caption_lines(own, plot, 0.85 * scale) for own in maps], axis=0)
        for number, (page, footnote) in enumerate(zip(pages, bases), 1):
            title = _numbered(section.headline or section.title, number, len(pages))
            slide, _ = self.master.slide(self.master.figure, title)
            told = []
            for k, figure in enumerate(page):
                left = room.left + k * width
                _text_box(slide, head._replace(left=left), figure.title, 14 * scale, tone=INK, bold=True)
                told += add_map(slide, cast(Map, figure.drawing), plot._replace(left=left), 0.85 * scale, lines)
                _describe(slide, f"{figure.title}. {figure.note}")
            self._footnote(slide, f"{' '.join(dict.fromkeys(told))}\n{footnote}".strip())

    def table(self, table: Listing, footnote: str, shaded: bool) -> None:
        room = self._above(f"{table.note} {'mark ' * 30}\n{footnote}")
        sheets, told = sheets_of(table, self.report.highlight, room, self.master.scale, shaded)
        for number, sheet in enumerate(sheets, 1):
            slide, _ = self.master.slide(self.master.figure, _numbered(table.title, number, len(sheets)))
            add_table(slide, sheet, room)
            self._footnote(slide, f"{table.note} {told}\n{footnote}".strip())

    def _above(self, footnote: str) -> Box:
        """The room that a footnote leaves."""
        room = self.master.room
        needed = height_of(footnote, _FOOTNOTES * self.master.scale, room.width - 15) + 8
        return room._replace(height=room.height - min(needed, 0.25 * room.height))

    def _footnote(self, slide: Any, footnote: str) -> None:
        room, taken = self.master.room, self._above(footnote).height
        box = Box(room.left, room.top + taken, room.width, room.height - taken)
        _text_box(slide, box, footnote, _FOOTNOTES * self.master.scale, MSO_ANCHOR.BOTTOM)


def _share_of_the_width(figure: Figure, room: Box) -> float:
    """A map takes what its shape needs, so that its objects fill the frame, and leaves the rest to the words."""
    if not isinstance(figure.drawing, Map):
        return 0.75 if figure.note or figure.gist else 1.0
    across, up = np.ptp(bounds_of(figure.drawing), axis=0)
    return float(np.clip((across / up * (room.height - 40) + 110) / room.width, 0.66, 0.72 if figure.gist else 0.78))


def _describe(slide: Any, text: str) -> None:
    """Give the last shape its alternative text."""
    slide.shapes[-1].element.xpath(".//p:cNvPr")[0].set("descr", printable(text))


def _beside(slide: Any, box: Box, gist: Sequence[str], note: str, scale: float) -> None:
    """What a figure shows, and at the foot, smaller, how to read it. Findings that find no room are on their slide."""
    if not gist:
        _text_box(slide, box, note, (_NOTES + 2) * scale)
        return
    foot = min(height_of(note, (_NOTES - 1) * scale, box.width - 15) + 8, 0.55 * box.height)
    head, lines = box._replace(height=box.height - foot), list(gist)
    while len(lines) > 1 and fitting("\n\n".join(lines), head, _GISTS * scale) < (_NOTES + 1) * scale:
        lines.pop()
    _text_box(slide, head, "\n\n".join(lines), _GISTS * scale, tone=INK)
    _text_box(slide, box._replace(top=box.top + head.height, height=foot), note, _NOTES * scale, MSO_ANCHOR.BOTTOM)


def _numbered(title: str, number: int, count: int) -> str:
    return f"{title} ({number} of {count})" if count > 1 else title


def _text_box(
    slide: Any, box: Box, text: str, points: float, anchor: Any = MSO_ANCHOR.TOP, tone: str = MUTED, bold: bool = False
) -> None:
    if text:
        frame = slide.shapes.add_textbox(*box.lengths()).text_frame
        frame.word_wrap, frame.vertical_anchor = True, anchor
        write(frame, text, fitting(text, box, points, bold), tone, bold)


def _picture(slide: Any, figure: Figure, box: Box) -> None:
    width, height = size(figure.drawing)
    scale = min(box.width / width, box.height / height, 1.6 * 72)
    image = io.BytesIO(to_files(figure.drawing, ["png"])["png"])
    slide.shapes.add_picture(image, Pt(box.left + (box.width - scale * width) / 2), Pt(box.top), Pt(scale * width))
