"""A report as one page that needs nothing else."""

import base64
import itertools
import re
from collections.abc import Mapping
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from ..plotting import Map
from ..plotting.sizes import HALF, size
from .model import Block, Figure, Listing, Report
from .tables import flat, readable

_MOST_ROWS = 200

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("perceptmap.reporting"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def to_html(report: Report, svgs: Mapping[str, bytes]) -> bytes:
    """The page, given each figure's SVG by name."""
    sections = []
    for section in report.sections:
        blocks = [_block(block, svgs) for block in section.blocks if not isinstance(block, Listing) or block.shown]
        runs = [(kind, list(run)) for kind, run in itertools.groupby(blocks, lambda block: block["kind"])]
        if runs:
            sections.append({"title": section.title, "runs": runs})
    return _templates.get_template("report.html").render(report=report, sections=sections).encode()


def to_card(report: Report, figure: Figure | None, svg: bytes) -> str:
    """A fragment for a notebook. The figure is an image, so that its ids and styles stay its own."""
    image = base64.b64encode(svg).decode()
    return _templates.get_template("card.html").render(report=report, figure=figure, image=image)


def _block(block: Block, svgs: Mapping[str, bytes]) -> dict[str, Any]:
    if isinstance(block, str):
        return {"kind": "text", "text": block}
    if isinstance(block, Figure):
        drawing = block.drawing
        objects = {k: str(drawing.points.index[k]) for k in drawing.labelled()} if isinstance(drawing, Map) else {}
        svg, wide = _inline(svgs[block.name], block.name), size(drawing)[0] > 1.2 * HALF
        return {"kind": "figure", "figure": block, "svg": svg, "objects": objects, "wide": wide}
    head = flat(block.frame.head(_MOST_ROWS))
    return {
        "kind": "table",
        "table": block,
        "columns": [(str(name), pd.api.types.is_numeric_dtype(dtype)) for name, dtype in head.dtypes.items()],
        "rows": list(zip(*(readable(column) for _, column in head.items()))),
        "hidden": len(block.frame) - len(head),
    }


def _inline(svg: bytes, name: str) -> Markup:
    """The svg element alone, its ids made unique in the page. Matplotlib has escaped the text in it."""
    element = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index(b"<svg") :].decode(), flags=re.S)
    return Markup(re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", tag[0]), element))
