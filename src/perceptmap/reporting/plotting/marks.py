"""What a map is made of, once it is styled. Places are in the map's units, and sizes in typographic points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from perceptmap.compute import Floats, Ints

from .style import FONT_SIZE, INK
from .text import extent

_LETTER = 0.54  # ems, on average
_GAP = "\u00a0" * 6  # A browser would collapse plain spaces.


@dataclass(frozen=True, eq=False)
class Dots:
    """Points of one colour and marker."""

    name: str  # for the legend; empty for none
    places: Floats
    sizes: Floats
    colour: str
    marker: str
    rows: Ints | None = None  # their positions among the map's objects, if they are objects
    hollow: bool = False
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    """A region's edge, an arrow, a link to a rival, a contour or an outline."""

    name: str
    places: Floats
    colour: str
    width: float
    opacity: float = 1.0
    dashes: str = "-"
    kind: Literal["region", "arrow", "link", "contour", "outline"] = "outline"
    row: int | None = None  # the object that it belongs to
    in_legend: bool = False


@dataclass(frozen=True, eq=False)
class Shade:
    """An area between two contours. A ring inside another is a hole."""

    rings: Sequence[Floats]
    colour: str


@dataclass(frozen=True, eq=False)
class Label:
    """The name of an object, or, without a `row`, of anything else."""

    text: str
    anchor: Floats
    radius: float  # of the marker at the anchor, or of a highlighted one's ring; 0 lets the label lie on the anchor
    row: int | None = None
    size: float = FONT_SIZE
    colour: str = INK
    bold: bool = False
    italic: bool = False
    is_arrow: bool = False  # It continues a line from the origin.


@dataclass(frozen=True, eq=False)
class Remark:
    """A sentence that the map needs under it."""

    text: str


Mark: TypeAlias = Dots | Line | Shade | Label | Remark


@dataclass(frozen=True, eq=False)
class Scene:
    """All that a map shows."""

    shades: list[Shade]
    lines: list[Line]
    dots: list[Dots]
    labels: list[Label]  # the most important first
    remarks: list[str]
    places: Floats  # of the objects
    bounds: Floats  # the lower left and upper right corners
    titles: list[str]  # of the two axes
    ends: list[tuple[str, str]]  # what is high at the low and at the high end of each
    accent: str

    @classmethod
    def of(
        cls,
        marks: Sequence[Mark],
        places: Floats,
        bounds: Floats,
        titles: list[str],
        ends: list[tuple[str, str]],
        accent: str,
    ) -> Self:
        """From marks of every kind."""
        return cls(
            [mark for mark in marks if isinstance(mark, Shade)],
            [mark for mark in marks if isinstance(mark, Line)],
            [mark for mark in marks if isinstance(mark, Dots)],
            [mark for mark in marks if isinstance(mark, Label)],
            [mark.text for mark in marks if isinstance(mark, Remark) and mark.text],
            places,
            bounds,
            titles,
            ends,
            accent,
        )

    def sampled(self, most: int) -> Self:
        """With no more than about so many points, among them all that have a label."""
        counts = [len(dots.places) for dots in self.dots]
        if sum(counts) <= most:
            return self
        lots, dots = np.split(np.random.default_rng(0).permutation(sum(counts)), np.cumsum(counts)), []
        for one, lot in zip(self.dots, lots):
            kept = (lot < most) | (len(lot) <= 50 if one.rows is None else np.isin(one.rows, self.named_rows()))
            rows = None if one.rows is None else one.rows[kept]
            if kept.any():
                dots.append(replace(one, places=one.places[kept], sizes=one.sizes[kept], rows=rows))
        told = f"A sample of {sum(len(one.places) for one in dots):,} of the {sum(counts):,} points is shown."
        return replace(self, dots=dots, remarks=[*self.remarks, told])

    def named_rows(self) -> list[int]:
        """The objects that have a label."""
        return [label.row for label in self.labels if label.row is not None]

    def captions(self, room: Sequence[float]) -> list[str]:
        """Each axis's title between the meanings of its ends, as far as a number of letters has room for them."""
        captions = []
        for title, (low, high), letters in zip(self.titles, self.ends, room):
            parts = [(f"← {low}" if low else ""), title, (f"{high} →" if high else "")]
            whole, ends = (_GAP.join(filter(None, some)) for some in (parts, parts[::2]))
            stacked = "\n".join(filter(None, [parts[0], parts[2], title]))
            forms = [whole, f"{ends}\n{title}".strip(), stacked]
            captions.append(next((text for text in forms if _length(text) <= letters), title))
        return captions


def _length(text: str) -> float:
    """Of its longest line, in letters. Wide ones count for more."""
    return max(extent(text, 1)[0] / _LETTER, *map(len, text.split("\n")))
