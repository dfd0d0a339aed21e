"""What one reading of a sheet has decided so far. A `Plan` shows it."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

import pandas as pd

from ..base import Note, Place, Remedy
from .options import Named, Options

Role = Literal[
    "judge",
    "object",
    "answer",
    "attribute",
    "liking",
    "ideal",
    "none",
    "words",
    "replicate",
    "wave",
    "weight",
    "group",
    "filter",
    "personal",
    "unused",
]


class Question(NamedTuple):
    """A grid of objects by attributes in a survey. `name` is what the option `question` takes."""

    name: str
    wording: str
    objects: list[str]
    attributes: list[str]
    columns: list[str]
    chosen: bool = False


class Scale(NamedTuple):
    """The range of the answers to some attributes, and the number that each label became."""

    attributes: list[str]
    low: float
    high: float
    labels: dict[str, float]


class Heading(NamedTuple):
    """A column's name, which no other has; its wording in full; and its number in the file, from 1."""

    title: str
    wording: str
    number: int


class Findings:
    """Each step of a reading records here what it decided, and why."""

    def __init__(self, options: Options) -> None:
        self.layout = self.export = ""
        self.headings: list[Heading] = []
        self.roles: dict[int, tuple[Role, str]] = {}  # by position among the headings
        self.meanings: dict[int, tuple[str, str]] = {}  # the object and attribute of a survey's column
        self.categorical: set[int] = set()  # columns that the file declares to be so
        self.named_people: set[int] = set()  # columns that are headed by a person's name
        self.typed_judges = pd.Series(dtype=object)  # their labels in the file, to match a second one
        self.rows: dict[int, str] = {}  # those left out, by their number in the file
        self.first_row = 0  # of data
        self.questions: list[Question] = []
        self.scales: list[Scale] = []
        self.missing: Counter[str] = Counter()
        self.notes: list[str] = []
        self.drop, self.keep = Named("drop", options.drop), Named("keep", options.keep)
        self.rename = Named("rename", list(options.rename or ()), lists=False)

    def change(self, text: str, *remedies: Remedy, place: Place | None = None) -> None:
        """Say that data were dropped, recoded or weighted. This is printed with every summary."""
        self.notes.append(Note(text, *remedies, place=place))

    def warn(self, text: str, *remedies: Remedy, place: Place | None = None) -> None:
        """Say what the user should check."""
        self.notes.append(Note(text, *remedies, severity="warning", place=place))

    def detail(self, text: str, *remedies: Remedy) -> None:
        """Say, in the report alone, what was recognised."""
        self.notes.append(Note(text, *remedies, severity="detail") if remedies else text)

    def finished(self, labels: Iterable[object]) -> tuple[str, ...]:
        """The notes, once every name that the user gave has been met. `labels` are those of the data."""
        for named in (self.drop, self.keep, self.rename):
            if named.unmet():
                named.among(labels := list(labels))
                named.check(labels)
        return tuple(dict.fromkeys(self.notes))
