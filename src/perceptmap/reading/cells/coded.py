"""Cells as codes into a list of distinct texts, so that work on text is done once for each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from ...base import InputError
from ...compute import Bools, Ints
from .texts import Texts, cleaned

MAX_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000

Selection: TypeAlias = slice | Ints | Bools | list[int]
Column: TypeAlias = tuple[Ints, Any]  # each cell's place among the column's distinct values (-1 is empty), and those

_PLAIN = re.compile(r"0|-?[1-9]\d{0,14}")


@dataclass(frozen=True, eq=False)
class Cells:
    """One sheet. `texts[codes]` are its cells; `rows` and `columns` number them as the file does."""

    codes: Ints
    texts: Texts
    rows: Ints
    columns: Ints
    name: str = ""  # of the sheet
    separator: str = ""  # of a text file
    encoding: str = ""
    origin: str = ""  # "SPSS" or "DataFrame", whose first row is known to be the header
    wording: dict[int, str] = field(default_factory=dict)  # SPSS variable labels, by column number
    weight: int | None = None  # the number of the column that SPSS weights by
    integers: frozenset[int] = frozenset()  # a DataFrame's integer columns, which make integer labels
    categories: dict[int, pd.CategoricalDtype] = field(default_factory=dict)  # a DataFrame's, by column number
    index: pd.Index | None = None  # a DataFrame's, of which `rows` are positions
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: Iterable[Column], header: list[str] | None = None, first_row: int = 1, **known: Any) -> Self:
        """From columns of any type, without empty rows and columns."""
        found = list(columns)
        lists = [np.array([1.0]), np.array(header or [], dtype=object), *(own for _, own in found)]
        parts = [_numbers_and_words(own) for own in lists]
        numbers = np.concatenate([values for values, _ in parts])
        worded = np.isnan(numbers)
        coded, values = pd.factorize(numbers)
        word_codes, words = pd.factorize(np.array(["", *cleaned([w for _, own in parts for w in own])], dtype=object))
        coded += 1
        coded[worded] = np.where(word_codes[1:] > 0, word_codes[1:] + len(values), 0)
        _, names, *lookups = np.split(coded, np.cumsum([len(own) for own in lists[:-1]]))
        top = int(header is not None)
        codes = np.empty((len(found[0][0]) + top if found else 0, len(found)), np.int32, order="F")
        codes[:top] = names if top else 0
        for k, ((places, _), lookup) in enumerate(zip(found, lookups)):
            codes[top:, k] = np.append(lookup, 0)[places]
        point = np.concatenate([[np.nan], values, np.full(len(words) - 1, np.nan)])
        spelled = np.concatenate([words[:1], np.full(len(values), None), words[1:]])
        texts = Texts(
            spelled,
            point,
            np.full(len(point), np.nan),
            lambda codes: [str(value).removesuffix(".0") for value in point[codes].tolist()],
        )
        return cls(codes, texts, np.arange(len(codes)) + first_row, np.arange(len(found)) + 1, **known).trimmed()

    def part(self, rows: Selection = slice(None), columns: Selection = slice(None)) -> Self:
        """Some rows and columns."""
        codes = self.codes[rows] if isinstance(rows, slice) else self.codes.T[:, rows].copy().T  # Columns stay whole.
        return replace(self, codes=codes[:, columns], rows=self.rows[rows], columns=self.columns[columns])

    def trimmed(self) -> Self:
        """Without empty rows and columns."""
        rows, columns = (self.codes.max(axis=axis, initial=0) > 0 for axis in (1, 0))
        return self.part(slice(None) if rows.all() else rows, slice(None) if columns.all() else columns)

    def line(self, row: int) -> list[str]:
        """The texts of a row; past the last, empty ones."""
        return self.texts[self.codes[row]].tolist() if row < len(self.codes) else [""] * len(self.columns)

    def counts(self, codes: Ints) -> tuple[Ints, Ints]:
        """The distinct codes of filled cells, and how often each occurs."""
        if codes.size * 10 < len(self.texts):
            return np.unique(codes[codes > 0], return_counts=True)
        counts = np.bincount(codes.ravel("K"), minlength=1)
        used = np.flatnonzero(counts[1:]) + 1
        return used, counts[used]

    def counts_in(self, column: int) -> tuple[Ints, Ints]:
        """The same for one column, counted once."""
        if column not in self._counted:
            self._counted[column] = self.counts(self.codes[:, column])
        return self._counted[column]

    @cached_property
    def _counted(self) -> dict[int, tuple[Ints, Ints]]:
        return {}


def column_of(values: Any) -> Column:
    """A Series or array of any type as a column."""
    places, own = pd.factorize(values, size_hint=16)  # A small table stays in the processor's cache.
    own = np.asarray(own) if own.dtype.kind in "fiu" else np.asarray(own.astype(object))
    return places, own


def check_cells(rows: int, columns: int) -> None:
    """Refuse a sheet past the limit, before it is parsed."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The data span {rows:,} rows and {columns:,} columns, past the limit of {MAX_CELLS:,} cells. "
            "Delete the rows and columns that are not needed, or pass the numbers from Python as an array."
        )


def check_bytes(size: int) -> None:
    """Refuse a file past the limit, before it is read or unpacked."""
    if size > MAX_BYTES:
        raise InputError(f"The file holds {size:,} bytes, past the limit of {MAX_BYTES:,}. Save a part of it.")


def _numbers_and_words(values: Any) -> tuple[Any, list[str]]:
    """Each value as a number, or NaN; and the texts of those that are NaN."""
    if values.dtype != object and (np.abs(values) < (np.inf if values.dtype.kind == "f" else 2**53)).all():
        return values.astype(float), []
    cells = values.tolist()
    numbers = [
        cell
        if isinstance(cell, float) and abs(cell) < np.inf
        else float(cell)
        if _PLAIN.fullmatch(str(cell))
        else np.nan
        for cell in cells
    ]
    return np.array(numbers, dtype=float), [str(cell) for cell, value in zip(cells, numbers) if value != value]
