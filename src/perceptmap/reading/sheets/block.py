"""Cells that are decoded together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from perceptmap.base import InputError, Place, Remedy
from perceptmap.compute import Ints
from perceptmap.reading.cells import Cells

from .sheet import Sheet, worded

_MOST_OTHERS = 200


@dataclass(frozen=True, eq=False)
class Block:
    """Codes of a sheet's texts, with a way to say where a cell came from."""

    cells: Cells
    codes: Ints
    place: Callable[[int, int], Place]

    @classmethod
    def of(cls, sheet: Sheet, columns: Sequence[int]) -> Self:
        """Whole columns of a sheet."""
        return cls(sheet.body, sheet.body.codes[:, list(columns)], lambda i, k: sheet.place(i, columns[k]))

    @cached_property
    def counts(self) -> tuple[Ints, Ints]:
        """The distinct codes of the filled cells, and how often each occurs."""
        return self.cells.counts(self.codes)

    def error(self, codes: Ints | Sequence[int], problem: str, *remedies: Remedy) -> InputError:
        """An error about the first cell that holds one of the codes."""
        (row, column), *rest = np.argwhere(np.isin(self.codes, codes))[: 1 + _MOST_OTHERS]
        text, place = self.cells.texts[self.codes[row, column]], self.place(row, column)
        what = repr(text) if quotable(text) else "The text"
        others = tuple(self.place(*cell) for cell in rest)
        return InputError(f"{what} in {worded(place)} {problem}", *remedies, place=place, others=others)


def quotable(text: str) -> bool:
    """Whether a cell may be repeated in a message: not a sentence, an address or a telephone number."""
    return len(text) <= 40 and text.count(" ") < 6 and not re.search(r"@|\d[\d .-]{7,}\d", text)
