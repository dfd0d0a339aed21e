"""What one reading of a sheet has found so far, even if it then stops. A `Plan` shows it."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from perceptmap.base import Note, Place, Remedy

from .options import Named, Options
from .recipe import Recipe

if TYPE_CHECKING:
    from .questions import Question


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
    """The sheet's headings and questions, the recipe that was chosen for it, and what following that did."""

    def __init__(self, options: Options) -> None:
        self.options, self.recipe, self.export = options, Recipe(), ""
        self.headings: list[Heading] = []
        self.questions: list[Question] = []
        self.typed_judges = pd.Series(dtype=object)  # their labels in the file, to match a second one
        self.rows: dict[int, str] = {}  # those left out, by their number in the file
        self.dropped_judges: list[str] = []  # on request
        self.hidden: set[int] = set()  # columns that a stored plan does not know, and that are not read
        self.first_row = 0  # of data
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

    def scope(self, text: str) -> None:
        """Say whom or what the data describe. This stands on every output."""
        self.notes.append(Note(text, severity="scope"))

    def detail(self, text: str, *remedies: Remedy) -> None:
        """Say, in the report alone, what was recognised."""
        self.notes.append(Note(text, *remedies, severity="detail") if remedies else text)

    def all_notes(self) -> tuple[str, ...]:
        """What was decided, and then what was done."""
        return tuple(dict.fromkeys([*(remark.note() for remark in self.recipe.remarks), *self.notes]))

    def finished(self, labels: Iterable[object]) -> tuple[str, ...]:
        """The notes, once every name that the user gave has been met. `labels` are those of the data."""
        if waiting := [named for named in (self.drop, self.keep, self.rename) if named.unmet()]:
            labels = list(labels)
            columns = [name for use in self.recipe.uses for name in (use.column, use.attribute, use.wording) if name]
            for named in waiting:
                named.among(labels if named is self.rename else [*labels, *columns, "NA"])
                named.check(labels)
        return self.all_notes()
