"""Our marks on a client's background.

Slides are drawn in the theme's text colour and its first accents. Those suit most templates, but not one whose dark
ground is a picture or another of its colours, or is one of those accents.
"""

from typing import Any

import numpy as np
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml

from perceptmap.compute import Floats

_ACCENTS = [f"accent{k}" for k in range(1, 7)]
_LUMA = np.array([0.3, 0.59, 0.11])
_ALIKE = 0.25  # the distance between two colours, with red, green and blue from 0 to 1
_GROUND = "p:cSld/p:bg/p:bgPr/a:solidFill/* | p:cSld/p:bg/p:bgRef[@idx='1001']/*"
_TEXT = "a:lvl1pPr/a:defRPr/a:solidFill/*"
_BODY = f".//p:sp[p:nvSpPr//p:ph[not(@type) or @type='body']]//{_TEXT}"


def recolour(slide: Any) -> None:
    """Give whatever was added to a slide colours that show on it."""
    swaps = _swaps(slide.slide_layout)
    for shape in (shape for shape in slide.shapes if swaps and not shape.is_placeholder):
        drawn = shape.chart._chartSpace if shape.has_chart else shape.element
        for colour in drawn.iterfind(".//{*}schemeClr"):
            colour.set("val", swaps.get(colour.get("val"), colour.get("val")))


def _swaps(layout: Any) -> dict[str, str]:
    master = layout.slide_master.element
    theme = parse_xml(layout.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
    slots = {
        slot.tag.partition("}")[2]: slot[0].get("lastClr", slot[0].get("val"))
        for slot in theme.iterfind(".//{*}clrScheme/*")
        if len(slot)
    }
    mapping = [*layout.element.xpath(".//a:overrideClrMapping"), *master.xpath("p:clrMap")][0]
    named = slots | {name: slots.get(slot, "") for name, slot in mapping.items()}

    def first(colours: list[Any]) -> Floats:
        if not colours:
            return _rgb("")
        value = colours[0].get("lastClr", colours[0].get("val", ""))
        times, plus = (colours[0].find(f"{{*}}{name}") for name in ("lumMod", "lumOff"))
        return _rgb(named.get(value, value)) * _share(times, 1) + _share(plus, 0)

    ink, paper = (_rgb(named.get(name, "")) @ _LUMA for name in ("tx1", "bg1"))
    own_ground = layout.element.xpath("p:cSld/p:bg")
    ground = first((layout.element if own_ground else master).xpath(_GROUND))
    # A picture or a shape may lie over the ground, so the colour that the designer gave to text says more.
    text = first(layout.element.xpath(_BODY) + master.xpath(_BODY) + master.xpath(f".//p:bodyStyle/{_TEXT}")) @ _LUMA
    if own_ground and np.isfinite(ground).all():
        text = float(ground @ _LUMA < 0.5)
    swaps = {"tx1": "bg1", "bg1": "tx1"} if abs(text - paper) + 0.2 < abs(text - ink) else {}
    showing = sorted(_ACCENTS, key=lambda name: bool(np.linalg.norm(_rgb(named.get(name, "")) - ground) < _ALIKE))
    return swaps | {ours: theirs for ours, theirs in zip(_ACCENTS, showing) if ours != theirs}


def _share(change: Any, otherwise: float) -> float:
    given = "" if change is None else change.get("val", "")
    return int(given) / 1e5 if given.isdigit() else otherwise


def _rgb(digits: str) -> Floats:
    """NaN for a colour that is given in another way."""
    try:
        return np.array([*bytes.fromhex(digits)]).reshape(3) / 255
    except ValueError:
        return np.full(3, np.nan)
