"""A report as data.

A user may turn or mirror a finished report (see `viewing`). So findings, titles and notes must not depend on
orientation: they never say left, right, top or bottom, nor what lies at the positive end of an axis.

Contents have slots for judges and objects (see `nouns`), and say "Segment 1" and "Cluster 1". `viewing` puts the
user's own words in their place.
"""

import copy
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import singledispatch
from typing import Any, Literal, Self, TypeAlias, TypeVar, cast

import pandas as pd

from perceptmap.base import InputError, as_note

from .plotting import Drawing, Map

# percent: a share, from 0 to 1. points: a difference of shares. signed: with its sign. count: no decimals.
Format: TypeAlias = Literal["number", "signed", "count", "percent", "points", "p"]


@dataclass(frozen=True, eq=False)
class Listing:
    """A table, saved as `<name>.csv`. The index is a column if it has a name."""

    name: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    shown: bool = True  # False keeps a long or technical table to the data files.
    slide: bool = False  # It is worth a slide.
    _: KW_ONLY
    # The rest says how it reads in the page, deck and workbook. `columns` has defaults for the usual names.
    headings: Mapping[Any, str] = field(default_factory=dict)  # by column or level of the index
    formats: Mapping[Any, Format] | Format = field(default_factory=dict)  # by column, or one for all but p-values
    marks: pd.DataFrame | None = None  # by label, for some cells: 1 is significantly high, -1 low; or letters
    verdicts: tuple[str, str] | None = ("Significant", "Not significant")  # beside p_adjusted, or else p
    shades: pd.DataFrame | None = None  # in place, for a slide's cells of figures as text: from -1, very low, to 1
    labelled: bool = False  # The columns are the user's labels, and stay as typed. So they do if they have a name.
    technical: bool = False  # It is folded away, not printed, and if very long not in the workbook.
    footnote: str = ""  # its own base, if that is not its section's


@dataclass(frozen=True, eq=False, kw_only=True)
class Coordinates(Listing):
    """A table in the space of the maps, which turns and mirrors with them."""

    axes: Sequence[Any]  # the columns that hold a place or a direction
    shapes: Sequence[str] = ()  # the columns that hold the upper triangle of a region's matrix, row by row
    rows: Literal["objects", "attributes", "other"] = "other"  # A map can be turned by an object or an attribute.


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known of a map's objects besides their places. It answers a reader who picks or highlights one."""

    pairs: pd.DataFrame | None = None  # object_a, object_b, distance, p, p_adjusted
    traits: pd.DataFrame | None = None  # objects by attributes: how far above or below the rest; 0 if not clearly
    remarks: Mapping[Any, str] = field(default_factory=dict)  # by object: more sentences, as on liking or change
    unit: str = "Difference from the average"  # of the traits
    departures: pd.DataFrame | None = None  # as the traits, with those that are not clear
    percent: bool = False  # Both are differences of shares.
    bases: pd.Series | None = None  # by object, if they are not all the same


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure, saved as `<name>.svg`. Its title states the finding, and its note how to read it."""

    name: str
    title: str
    drawing: Drawing
    note: str = ""
    slide: bool | None = None  # By default the deck has the maps, and the figure with which a section opens.
    _: KW_ONLY
    footnote: str = ""  # its own base, if that is not its section's
    gist: Sequence[str] = ()  # what it shows, to stand beside it on a slide; the page has this among its findings
    whose: str = ""  # The segment or group that a map is of. The page's main map can be switched to it.
    evidence: Evidence | None = None
    retitle: Callable[[Map], str] | None = None  # gives the title again once the map has been turned


Block: TypeAlias = str | Listing | Figure  # A string is a paragraph of plain text.
B = TypeVar("B", bound=Listing | Figure)


@dataclass(frozen=True, eq=False)
class Section:
    """A heading and what stands under it. Figures that follow one another stand side by side."""

    title: str
    blocks: Sequence[Block]
    technical: bool = False  # It comes last in the page, folded away, and has no slides.
    footnote: str = ""  # its own base, if that is not the report's
    headline: str = ""  # its finding in a line, for the slide on which its segments' maps stand side by side
    leads: bool = False  # Its slides come first. With a highlight, so does its headline among the findings.
    for_brand: "Callable[[Hashable, Sequence[Hashable]], Section] | None" = None  # from a highlight and its rivals


class Caveat(str):
    """A finding that warns against relying on the others. It stays first, whatever is highlighted."""


class NamesJudges(str):
    """A finding that gives a judge's code. It is printed, and in the page and workbook, but on no slide."""


class NamesObjects(str):
    """A finding or title that names objects. Where those are people, what is said `instead` stands in its place.

    With nothing to say instead, the finding or figure is left out, and a table is on no slide.
    """

    instead: str

    def __new__(cls, text: str, instead: str = "") -> Self:
        naming = super().__new__(cls, text)
        naming.instead = instead
        return naming


@dataclass(frozen=True, eq=False)
class Report:
    """Findings in plain sentences, then sections, the first of which opens with the main figure.

    `sections` may be a generator, so that a summary or one figure does not pay for the rest. What it has given is
    kept, so a report can be walked any number of times.
    """

    title: str
    findings: Sequence[str]
    footnote: str  # base, weighting and exclusions, in one line
    sections: Iterable[Section]
    notes: Sequence[str] = ()  # what was done to the data; the summary prints those that changed them
    nouns: Mapping[str, str] = field(default_factory=dict)  # what the data call a "judge" and an "object"
    subtitle: str = ""  # Once the user has given a title, ours stands under it.
    highlight: Hashable | None = None  # Its rows stand out in tables.
    people: bool = False  # Its objects are respondents, and no slide holds their labels.
    key_points: Sequence[str] = ()  # The findings in brief, best first, for a slide. By default the first of them.

    def __post_init__(self) -> None:
        if isinstance(self.sections, Iterator):
            object.__setattr__(self, "sections", _Replayed(self.sections))

    @property
    def scope(self) -> str:
        """Whom and what the data describe: the question, the filter and the weight."""
        return " ".join(dict.fromkeys(note.text for note in map(as_note, self.notes) if note.severity == "scope"))

    @property
    def warnings(self) -> list[str]:
        """What should be known of the data before the findings are relied on."""
        notes = map(as_note, self.notes)
        return [Caveat(note.text) for note in notes if note.severity == "warning" and not note.option]

    def in_full(self, footnote: str = "") -> str:
        """The scope and a base: by default the report's own."""
        return " ".join(filter(None, [self.scope, footnote or self.footnote]))

    def blocks(self, kind: type[B]) -> Iterator[B]:
        """Every block of one kind, in order."""
        return (block for section in self.sections for block in section.blocks if isinstance(block, kind))

    def changed(self, change: Callable[[Block], Block]) -> "Report":
        """The report with every block passed through a function."""
        return replace(self, sections=[replace(s, blocks=[*map(change, s.blocks)]) for s in self.sections])

    def main_figure(self, purpose: str) -> Figure:
        """The first map of the objects, which is needed for a purpose."""
        for figure in self.blocks(Figure):
            if isinstance(figure.drawing, Map) and not figure.drawing.fixed:
                return figure
        raise InputError(f"This result has no map to {purpose}. Leave that option out.")

    def main_map(self, purpose: str) -> Map:
        """The drawing of the main figure."""
        return cast(Map, self.main_figure(purpose).drawing)


class _Replayed:
    def __init__(self, sections: Iterator[Section]) -> None:
        (self._start,) = itertools.tee(sections, 1)

    def __iter__(self) -> Iterator[Section]:
        return copy.copy(self._start)


@singledispatch
def describe(result: object) -> Report:
    """The report of a result. Each module of `contents` registers one kind."""
    raise TypeError(f"{type(result).__name__} has no report.")
