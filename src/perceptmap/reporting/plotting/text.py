"""Users' text in figures: never read as a formula, broken into short lines, and set in a font that has its script."""

import re
import textwrap
import unicodedata
from functools import cache
from typing import Any

from .style import FONT_SIZE, INK

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Beyond Latin, Greek and Cyrillic.
_OTHER_SCRIPTS = re.compile("[^\x00-\u052f\u1e00-\u2027\u20ac\u2122\u2190-\u2193\u2212▲▼]")
_BOX = 1.15  # ems: the width of what stands for a letter that no font has


def printable(text: object) -> str:
    """Text without the control characters that SVG and Office files cannot hold."""
    return _NOT_XML.sub(" ", str(text))


def shortened(label: object, width: int = 36) -> str:
    """A label on one line. A long one loses its middle, since names often differ only at the end."""
    text = " ".join(printable(label).split())
    if len(text) <= width:
        return text
    start, end = text[: width // 2], text[1 - width // 2 :]
    return re.sub(r"(?<=.{6}) \S{0,8}$", " ", start) + "…" + re.sub(r"^\S{0,8} (?=.{6})", " ", end)  # between words


def wrapped(label: object, width: int = 22) -> str:
    """A label in about three lines at most, of even length."""
    text = shortened(label, 3 * width)
    lines = len(textwrap.wrap(text, width))
    widths = range(min(width, max(map(len, text.split()), default=1)), width + 1) if lines > 1 else [width]
    return next("\n".join(parts) for narrow in widths if len(parts := textwrap.wrap(text, narrow)) <= lines)


def paragraph(text: str, width: int) -> str:
    """Text in lines of some width. Lines that fit stay as they are."""
    return "\n".join(textwrap.fill(line, width) for line in printable(text).splitlines())


def extent(text: str, size: float, bold: bool = False) -> tuple[float, float]:
    """The width and height of a text in Matplotlib's font, which is wider than those of browsers and slides."""
    lines = text.split("\n")
    return size * (1.14 if bold else 1) * max(sum(map(_advance, line)) for line in lines), 1.2 * size * len(lines)


@cache
def _advance(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    if _OTHER_SCRIPTS.match(character):
        return _BOX if _family_with(character) is None else 1.0 if letters(character) == 2 else 0.8
    font = _ruler()
    return font.load_glyph(font.get_char_index(ord(character))).linearHoriAdvance / 65536 / 100


@cache
def _ruler() -> Any:
    import matplotlib
    from matplotlib.ft2font import FT2Font

    font = FT2Font(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf")
    font.set_size(100, 72)
    return font


def letters(label: object) -> int:
    """A label's width in Latin letters, of which an East Asian one takes two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in str(label))


def lettering(text: str, **style: Any) -> dict[str, Any]:
    """Matplotlib's properties for a text, or for several texts joined."""
    style = {"parse_math": False, "usetex": False, "fontsize": FONT_SIZE, "color": INK} | style
    if others := sorted(set(_OTHER_SCRIPTS.findall(text))):
        families = dict.fromkeys(["DejaVu Sans", *filter(None, map(_family_with, others)), "sans-serif"])
        style |= {"fontfamily": list(families), "fontweight": "normal", "fontstyle": "normal"}
    return style


@cache
def _family_with(character: str) -> str | None:
    return next((name for name, path in _installed() if ord(character) in _characters(path)), None)


@cache
def _installed() -> list[tuple[str, str]]:
    """The name and file of each upright font of normal weight, sans-serif first."""
    from matplotlib.font_manager import fontManager

    fonts = {
        (font.name, font.fname)
        for font in fontManager.ttflist
        if (font.style, font.weight, font.stretch) == ("normal", 400, "normal")
        and not re.search("last ?resort|blank|emoji", font.name, re.IGNORECASE)
    }
    return sorted(fonts, key=lambda font: (font[0] != "DejaVu Sans", "Sans" not in font[0], font))


@cache
def _characters(path: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(path).get_charmap())
    except (OSError, RuntimeError):  # Matplotlib's list outlives fonts that were removed.
        return frozenset()
