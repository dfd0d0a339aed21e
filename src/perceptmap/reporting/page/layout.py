"""The page: the main map with its switches and answers, the findings, the sections, and the technical part."""

import base64
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib import resources
from typing import Any, cast

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from perceptmap.reporting.model import Block, Caveat, Figure, Listing, Report, Section
from perceptmap.reporting.nouns import OBJECT, Nouns
from perceptmap.reporting.plotting import Bars, Chart, Lines, Map
from perceptmap.reporting.plotting.sizes import HALF, size
from perceptmap.reporting.plotting.style import FONT_SIZE
from perceptmap.reporting.rivalry import Rivalry, objects_of

from .maps import Symbols, map_html
from .tables import bars_of, download_of, table_of

SMALLEST_TYPE = 11.1  # pixels

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def to_html(report: Report, svgs: Mapping[str, bytes], files: Mapping[str, bytes]) -> bytes:
    """The page, given the SVG of each figure that it does not draw itself, and the CSV files, both by name."""
    maps = [f for f in report.blocks(Figure) if isinstance(f.drawing, Map) and not f.drawing.fixed]
    main = maps[0] if maps and maps[0] is next(report.blocks(Figure)) else None
    tracked = next((figure for figure in maps if cast(Map, figure.drawing).paths), None)
    everyone = "All" if not tracked or tracked is main else [*cast(Map, tracked.drawing).paths][-1]
    page = _Page(report, svgs, files, main, objects_of(report), everyone)
    opening = main and page.figure(main, next(iter(report.sections)))
    waves = [page.figure(figure, Section("", [])) for figure in (_waves(tracked, main) if main and tracked else ())]
    sections = [page.section(section) for section in _technical_last(report.sections)]
    names: Any = main.drawing.points.index[main.drawing.labelled()] if main and isinstance(main.drawing, Map) else []
    return (
        _templates.get_template("report.html")
        .render(
            report=report,
            findings=[(text, isinstance(text, Caveat)) for text in (*report.warnings, *report.findings)],
            main=opening,
            waves=waves,
            names=sorted(map(str, names), key=str.casefold),
            noun=Nouns(report.nouns).fill(OBJECT),
            sections=[section for section in sections if section["runs"]],
            downloads=[download_of(table, files) for table in report.blocks(Listing) if not table.shown],
            symbols=page.symbols.html(),
            style=_verbatim("report.css"),
            script=_verbatim("report.js"),
        )
        .encode()
    )


def to_card(report: Report, figure: Figure | None, svg: bytes) -> str:
    """A fragment for a notebook. The figure is an image, so that its ids and styles stay its own."""
    image = base64.b64encode(svg).decode()
    return _templates.get_template("card.html").render(report=report, figure=figure, image=image)


@dataclass(frozen=True)
class _Page:
    report: Report
    svgs: Mapping[str, bytes]
    files: Mapping[str, bytes]
    main: Figure | None
    objects: pd.Index | None
    everyone: str  # what the switch calls the main map
    symbols: Symbols = field(default_factory=Symbols)

    def section(self, section: Section) -> dict[str, Any]:
        blocks = [b for b in section.blocks if b is not self.main and (not isinstance(b, Listing) or b.shown)]
        shown = [self._block(block, section) for block in blocks]
        runs = [(kind, list(run)) for (kind, _), run in itertools.groupby(shown, lambda b: (b["kind"], b.get("row")))]
        return {"title": section.title, "technical": section.technical, "runs": runs}

    def _block(self, block: Block, section: Section) -> dict[str, Any]:
        if isinstance(block, str):
            return {"kind": "text", "text": block}
        if isinstance(block, Figure):
            return self.figure(block, section)
        table = table_of(block, self.report.highlight, section.technical)
        return {"kind": "table", "base": self._base(block, section), **table, **download_of(block, self.files)}

    def figure(self, figure: Figure, section: Section) -> dict[str, Any]:
        drawing = figure.drawing
        shown: dict[str, Any] = {"kind": "figure", "figure": figure, "base": self._base(figure, section)}
        width = size(drawing)[0]
        if isinstance(drawing, Bars):
            return shown | {"bars": bars_of(drawing)}
        if not isinstance(drawing, Map):
            least = 72 * width * SMALLEST_TYPE / (FONT_SIZE - (not isinstance(drawing, Chart | Lines)))
            svg = _inline(self.svgs[figure.name], figure.name)
            return shown | {"svg": svg, "least": round(least), "wide": least > 520}
        shown |= {"map": map_html(drawing, self.symbols), "wide": width > HALF and drawing.include is None}
        if (
            self.main
            and not drawing.fixed
            and (figure.whose or re.fullmatch(rf"{self.main.name}(_\d\d)?", figure.name))
        ):
            plane = "Dimensions {} and {}".format(*np.add(drawing.axes, 1))
            shown |= {"whose": figure.whose or self.everyone, "plane": plane, "answers": self._answers(drawing, figure)}
        return shown | {"row": drawing.axes if drawing.include is not None else None}

    def _base(self, block: Figure | Listing, section: Section) -> str:
        """What the head of the page does not say already."""
        return (block.footnote or section.footnote).removeprefix(self.report.footnote)

    def _answers(self, drawing: Map, figure: Figure) -> list[list[Any]]:
        rivalry = Rivalry(drawing, figure.evidence, self.objects)
        nouns, answers = Nouns(self.report.nouns), []
        for row in drawing.labelled():
            said = [(nouns.fill(topic), nouns.fill(text)) for topic, text in rivalry.answer(row).items()]
            answers.append([str(rivalry.labels[row]), [*map(str, rivalry.rivals(rivalry.gaps(row)))], said])
        return answers


def _technical_last(sections: Iterable[Section]) -> list[Section]:
    """A technical table leaves its section for the technical part."""
    parts = []
    for section in sections:
        folded = [block for block in section.blocks if isinstance(block, Listing) and block.technical]
        if folded and not section.technical:
            parts.append(replace(section, title=f"{section.title}: details", blocks=folded, technical=True))
            section = replace(section, blocks=[block for block in section.blocks if block not in folded])
        parts.append(section)
    return sorted(parts, key=lambda section: section.technical)


def _waves(tracked: Figure, main: Figure) -> Iterator[Figure]:
    """Each wave by itself, in the view of them all. If the main map is the last wave's, the paths take its turn."""
    drawing = cast(Map, tracked.drawing)
    everything, waves = np.vstack([drawing.points, *drawing.paths.values()]), [*drawing.paths.items()]
    for k, (wave, places) in enumerate(waves if tracked is main else waves[-2::-1], 1):
        alone = replace(drawing, points=places.dropna(), paths={}, regions=None, groups=None, include=everything)
        note = "This wave alone, turned and resized to match the other waves."
        yield Figure(f"{main.name}-wave-{k}", str(wave), alone, note, whose=str(wave))
    if tracked is not main:
        yield replace(tracked, name=f"{main.name}-waves", whose="Change")


def _verbatim(name: str) -> Markup:
    return Markup((resources.files(__package__) / "templates" / name).read_text("utf-8"))


def _inline(svg: bytes, name: str) -> Markup:
    """The svg element alone, its ids made unique in the page. Matplotlib has escaped the text in it."""
    element = re.sub(r"<(metadata|style).*?</\1>", "", svg[svg.index(b"<svg") :].decode(), flags=re.S)
    return Markup(re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", tag[0]), element))
