"""Cells that are decoded together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...base import InputError, Place, Remedy
from ...compute import Ints
from ..cells import Cells, Sheet
from ..cells.sheet import worded


@dataclass(frozen=True, eq=False)
class Block:
    """Codes of a sheet's texts, with a name for each column and a way to say where a cell came from."""

    cells: Cells
    codes: Ints
    names: list[str]
    place: Callable[[int, int], Place]

    @classmethod
    def of(cls, sheet: Sheet, columns: Sequence[int]) -> Self:
        """Whole columns of a sheet."""
        names = [sheet.title(k) for k in columns]
        return cls(sheet.body, sheet.body.codes[:, list(columns)], names, lambda i, k: sheet.place(i, columns[k]))

    @cached_property
    def counts(self) -> tuple[Ints, Ints]:
        """The distinct codes of the filled cells, and how often each occurs."""
        if "by_column" not in vars(self):
            return self.cells.counts(self.codes)
        codes, counts = map(np.concatenate, zip(*self.by_column))
        used, where = np.unique(codes, return_inverse=True)
        return used, np.bincount(where, counts, len(used)).astype(np.intp)

    @cached_property
    def by_column(self) -> list[tuple[Ints, Ints]]:
        """The same for each column."""
        return [self.cells.counts(column) for column in self.codes.T]

    def select(self, columns: Sequence[int]) -> Self:
        """Some of the columns."""
        if list(columns) == list(range(len(self.names))):
            return self
        names = [self.names[k] for k in columns]
        return type(self)(self.cells, self.codes[:, list(columns)], names, lambda i, k: self.place(i, columns[k]))

    def take(self, rows: Ints) -> Self:
        """Some of the rows."""
        return replace(self, codes=self.codes.T[:, rows].copy().T, place=lambda i, k: self.place(rows[i], k))

    def error(self, codes: Ints | Sequence[int], problem: str, *remedies: Remedy) -> InputError:
        """An error about the first cell that holds one of the codes."""
        row, column = np.argwhere(np.isin(self.codes, codes))[0]
        text, place = self.cells.texts[self.codes[row, column]], self.place(row, column)
        what = repr(text) if quotable(text) else "The text"
        return InputError(f"{what} in {worded(place)} {problem}", *remedies, place=place)


def quotable(text: str) -> bool:
    """Whether a cell may be repeated in a message: not a sentence, an address or a telephone number."""
    return len(text) <= 40 and text.count(" ") < 6 and not re.search(r"@|\d[\d .-]{7,}\d", text)
