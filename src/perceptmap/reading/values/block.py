"""Cells that are decoded together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base import InputError
from ...compute import Ints
from ..cells import Grid, Sheet


@dataclass(frozen=True, eq=False)
class Block:
    """Codes of a grid's texts, with a name for each column and a way to say where a cell came from."""

    grid: Grid
    codes: Ints
    names: list[str]
    place: Callable[[int, int], str]

    @classmethod
    def of(cls, sheet: Sheet, columns: Sequence[int]) -> Self:
        """Whole columns of a sheet."""
        names = [sheet.title(k) for k in columns]
        return cls(sheet.body, sheet.body.codes[:, list(columns)], names, lambda i, k: sheet.place(i, columns[k]))

    def select(self, columns: Sequence[int]) -> Self:
        """Some of the columns."""
        if list(columns) == list(range(len(self.names))):
            return self
        names = [self.names[k] for k in columns]
        return type(self)(self.grid, self.codes[:, list(columns)], names, lambda i, k: self.place(i, columns[k]))

    def error(self, codes: Ints | Sequence[int], problem: str) -> InputError:
        """An error about the first cell that holds one of the codes."""
        row, column = np.argwhere(np.isin(self.codes, codes))[0]
        text = self.grid.texts[self.codes[row, column]]
        return InputError(f"{repr(text) if quotable(text) else 'The text'} in {self.place(row, column)} {problem}")


def quotable(text: str) -> bool:
    """Whether a cell may be repeated in a message: not a sentence, an address or a telephone number."""
    return len(text) <= 40 and text.count(" ") < 6 and not re.search(r"@|\d[\d .-]{7,}\d", text)
