"""The template that slides are made from: the client's, or our own."""

import copy
import io
import re
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER as KIND
from pptx.exc import PythonPptxError
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import XmlPart
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from perceptmap.base import InputError
from perceptmap.reporting.plotting.style import COLOURS, INK
from perceptmap.reporting.plotting.text import printable, shortened

from .lettering import Box, fill, fitting, write
from .palette import recolour

_TITLES, _BODIES = (KIND.TITLE, KIND.CENTER_TITLE), (KIND.BODY, KIND.OBJECT, KIND.SUBTITLE)
_MARGINAL = (KIND.DATE, KIND.FOOTER, KIND.SLIDE_NUMBER, KIND.HEADER)
# The slides, and the kinds of part that tell of them: a picture, their titles, the outline, who worked on them.
_OF_OLD_SLIDES = ("slide", "thumbnail", "extended-properties", "viewProps", "commentAuthors", "authors", "changesInfo")
_LARGEST = 200e6  # bytes of a template, unpacked
# Our own master, on a slide of 960 by 540: title, body, date, footer and number.
_PLACES = [(36, 11, 888, 66), (36, 80, 888, 440), (36, 520, 200, 16), (380, 520, 200, 16), (844, 520, 80, 16)]


class Master:
    """A deck without slides, its layouts for a cover, for text and for a figure, and the room under a title."""

    def __init__(self, template: Path | None = None) -> None:
        self.deck: Any = _opened(template) if template else _our_own()
        layouts = [
            layout for master in self.deck.slide_masters for layout in master.slide_layouts if _of(layout, _TITLES)
        ]
        if not layouts:
            raise InputError(f"has no layout with a title: {template}. Add one in the slide master.", option="template")
        self.cover = next((layout for layout in layouts if _of(layout, (KIND.CENTER_TITLE,))), layouts[0])
        page = Box(0, 0, self.deck.slide_width.pt, self.deck.slide_height.pt)
        self.scale = min(page.width / 720, page.height / 540)  # on the sizes of type

        def unsuited(layout: Any, kind: str, count: int) -> tuple[int, ...]:
            """The worst first. A title that is centred or low is a cover's or a divider's."""
            return (
                bool(_of(layout, (KIND.CENTER_TITLE,)) or layout.element.xpath(".//p:ph[@orient='vert']")),
                _title_box(layout).top > page.height / 4,
                layout.element.get("type") != kind,
                count > 1 and not _of(layout, _BODIES),
                layout is self.cover,
                abs(_count(layout) - count),
            )

        self.text = min(layouts, key=lambda layout: unsuited(layout, "obj", 2))
        self.figure = min(layouts, key=lambda layout: unsuited(layout, "titleOnly", 1))
        bodies = [_box(shape) for layout in (self.text, self.figure.slide_master) for shape in _of(layout, _BODIES)]
        usual = Box(0.05 * page.width, 0.2 * page.height, 0.9 * page.width, 0.72 * page.height)
        room = next((box for box in bodies if box.width > page.width / 2 and box.height > page.height / 2), usual)
        title = _title_box(self.figure)
        above = title.left + title.width > room.left + 1 and title.left < room.left + room.width - 1  # and not beside
        top = max(room.top, above * min(title.top + title.height, 0.35 * page.height))
        self.room = Box(room.left, top, room.width, room.top + room.height - top)

    def slide(self, layout: Any, title: str, with_text: bool = False) -> tuple[Any, Any]:
        """A new slide with its title, number and footer, and its placeholder for text if that is wanted and there."""
        is_cover, slide = not len(self.deck.slides), self.deck.slides.add_slide(layout)
        heading, body = _of(slide, _TITLES)[0], next(iter(_of(slide, _BODIES)), None) if with_text else None
        for shape in list(slide.placeholders):
            if shape.element not in (heading.element, body and body.element):
                shape.element.getparent().remove(shape.element)
        title, usual = shortened(title, 260), int(_title_style(layout, "sz") or 2800) / 100
        as_seen = title.upper() if _title_style(layout, "cap") == "all" else title
        heading.text_frame.text, box = title, _title_box(layout)
        # Most findings need two lines, and titles that change size from slide to slide look careless.
        even = usual if is_cover else min(usual, max(20 * self.scale, min(box.height - 7, box.width / 5) // 2.4))
        if (size := fitting(as_seen, box, even, bold=True)) < usual:
            write(heading.text_frame, title, size, None)
        footers = [shape for shape in _of(layout, (KIND.FOOTER,)) if shape.text_frame.text.strip()]
        for k, shape in enumerate([*_of(layout, (KIND.SLIDE_NUMBER,))[:1], *footers] if not is_cover else []):
            slide.shapes._spTree.append(own := copy.deepcopy(shape.element))
            own.xpath(".//p:cNvPr")[0].set("id", str(1000 + k))
        return slide, body

    def saved(self, title: str) -> bytes:
        """The file, which names nobody as its author."""
        for slide in self.deck.slides:
            recolour(slide)
        about, file = self.deck.core_properties, io.BytesIO()
        about.title, about.author, about.last_modified_by, about.comments = printable(title)[:255], "", "", ""
        about.subject = about.keywords = about.category = ""
        about.created = about.modified = datetime.now(UTC)
        self.deck.save(file)
        return file.getvalue()


def _of(holder: Any, kinds: tuple[Any, ...]) -> list[Any]:
    return [shape for shape in holder.placeholders if shape.placeholder_format.type in kinds]


def _count(layout: Any) -> int:
    return len(layout.placeholders) - len(_of(layout, _MARGINAL))


def _box(shape: Any) -> Box:
    return Box(*((length or 0) / Pt(1) for length in (shape.left, shape.top, shape.width, shape.height)))


def _title_box(layout: Any) -> Box:
    box = _box(_of(layout, _TITLES)[0])
    return box if box.width else Box(*_PLACES[0])


def _title_style(layout: Any, name: str) -> str:
    """As the layout gives it, or else its master's title, or else the master."""
    titles = [shape.element for holder in (layout, layout.slide_master) for shape in _of(holder, _TITLES)]
    holders = titles + layout.slide_master.element.xpath(".//p:titleStyle")
    styles = (style for holder in holders for style in holder.iterfind(".//{*}lvl1pPr/{*}defRPr"))
    return next((style.get(name) for style in styles if style.get(name)), "")


def _opened(template: Path) -> Any:
    """Without its own slides. A .potx differs from a .pptx only in the type that it declares."""
    try:
        with zipfile.ZipFile(template) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
            if sum(entry.file_size for entry in source.infolist()) > _LARGEST:
                raise InputError(
                    f"holds more than {_LARGEST / 1e6:.0f} MB. Delete its slides first.", option="template"
                )
            for name in source.namelist():
                part = source.read(name)
                declares = name == "[Content_Types].xml"
                target.writestr(name, part.replace(b".template.main+", b".presentation.main+") if declares else part)
        deck: Any = Presentation(file)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be opened: {template}: {error.strerror}.", option="template") from None
    except (zipfile.BadZipFile, PythonPptxError, KeyError, ValueError, SyntaxError):
        raise InputError(f"must be a PowerPoint file, .pptx or .potx; {template} is not.", option="template") from None
    _remove_slides(deck)
    return deck


def _remove_slides(deck: Any) -> None:
    """A slide stays in the file for as long as any part links to it, such as a button on a master."""
    for stale in deck.element.xpath("p:sldIdLst/* | p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"):
        stale.getparent().remove(stale)
    package = deck.part.package
    for links, holder in [(package._rels, None), *((part.rels, part) for part in package.iter_parts())]:
        for key, link in list(links.items()):
            if link.reltype.rsplit("/", 1)[-1] in _OF_OLD_SLIDES:
                links.pop(key)
                if isinstance(holder, XmlPart):
                    for button in holder._element.xpath(f".//*[@r:id='{key}']"):
                        button.getparent().remove(button)


def _our_own() -> Any:
    """The library's template, widened to 16:9, with our palette as its theme."""
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height, master = Pt(960), Pt(540), deck.slide_master
    for layout in list(deck.slide_layouts):
        if layout.name not in ("Title Slide", "Title and Content", "Title Only", "Blank"):
            deck.slide_layouts.remove(layout)
    places = [*_PLACES, (72, 150, 816, 120), (72, 275, 816, 130)]
    for shape, box in zip([*master.placeholders, *deck.slide_layouts[0].placeholders], places):
        shape.left, shape.top, shape.width, shape.height = map(Pt, box)
    for style in [
        *master.element.xpath(".//p:titleStyle/a:lvl1pPr"),
        *deck.slide_layouts[0].element.xpath(".//a:lvl1pPr"),
    ]:
        style.set("algn", "l")
    master.element.xpath(".//p:titleStyle/a:lvl1pPr/a:defRPr")[0].attrib.update({"sz": "2200", "b": "1"})
    cover = deck.slide_layouts[0].placeholders[0].element.xpath(".//a:lstStyle")[0]
    cover.append(parse_xml(f'<a:lvl1pPr {nsdecls("a")}><a:defRPr sz="4000"/></a:lvl1pPr>'))
    fill(deck.slide_layouts[0].background, COLOURS[0])
    for shape in list(deck.slide_layouts[0].placeholders)[:2]:
        style = shape.element.xpath(".//a:lvl1pPr/a:defRPr")[0]
        style[:] = [parse_xml(f'<a:solidFill {nsdecls("a")}><a:schemeClr val="bg1"/></a:solidFill>')]
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    for slot, tone in {"dk1": INK, **{f"accent{k}": tone for k, tone in enumerate(COLOURS[:6], 1)}}.items():
        colour = f'<a:{slot}><a:srgbClr val="{tone[1:]}"/></a:{slot}>'
        theme._blob = re.sub(f"<a:{slot}>.*?</a:{slot}>".encode(), colour.encode(), theme.blob, flags=re.S)
    return deck
