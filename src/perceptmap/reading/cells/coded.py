"""Cells as codes into a list of distinct texts, so that work on text is done once for each."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError
from perceptmap.compute import Bools, Floats, Ints

from .texts import Texts, cleaned

MAX_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000
BLOCK_MARK = " › "  # Joins a heading that stands over a block of columns to each column's own.

Selection: TypeAlias = slice | Ints | Bools | list[int]
Column: TypeAlias = tuple[Ints, Any]  # each cell's place among the column's distinct values (-1 is empty), and those

_WHOLE = re.compile(r"0|-?[1-9]\d{0,14}")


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
    sets: dict[int, str] = field(default_factory=dict)  # the label of the SPSS set that a column is in
    weight: int | None = None  # the number of the column that SPSS weights by
    integers: frozenset[int] = frozenset()  # a DataFrame's integer columns, which make integer labels
    categories: dict[int, pd.CategoricalDtype] = field(default_factory=dict)  # a DataFrame's, by column number
    index: pd.Index | None = None  # a DataFrame's, of which `rows` are positions
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        columns: Iterable[Column | None],
        head: Sequence[list[Any]] = (),
        first_row: int = 1,
        numbers: Floats | None = None,
        **known: Any,
    ) -> Self:
        """From columns of any type, below some rows of text; without empty rows and columns.

        The columns that are None come together, as the rows of `numbers`.
        """
        body, numbers = list(columns), np.zeros((0, 0)) if numbers is None else numbers
        coded = {k: column for k, column in enumerate(body) if column is not None}
        width, height = max([len(body), *map(len, head)]), max([numbers.shape[1], *(len(c[0]) for c in coded.values())])
        top = np.full((len(head), width), "", dtype=object)
        for row, line in zip(top, head):
            row[: len(line)] = line
        texts, (of_head, *lookups), of_numbers = _pooled([top.ravel(), *(own for _, own in coded.values())], numbers)
        codes = np.zeros((len(head) + height, width), np.int32, order="F")
        codes[: len(head)] = of_head.reshape(top.shape)
        if numbers.size:
            codes.T[[k for k, column in enumerate(body) if column is None], len(head) :] = of_numbers
        for (k, (places, _)), lookup in zip(coded.items(), lookups):
            np.append(lookup, 0).astype(np.int32).take(places, out=codes[len(head) :, k], mode="wrap")
        return cls(codes, texts, np.arange(len(codes)) + first_row, np.arange(width) + 1, **known).trimmed()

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


def _pooled(parts: list[Any], matrix: Floats) -> tuple[Texts, list[Ints], Ints]:
    """One list of texts for arrays of any type and a matrix of numbers, and the codes of each. "7" is the number 7."""
    own = [_numbers(values) for values in parts]
    others = [str(cell) for values, numbers in zip(parts, own) for cell in values[np.isnan(numbers)].tolist()]
    places, typed = pd.factorize(np.array(others, dtype=object))
    words = cleaned(typed.tolist())
    whole = np.array([float(word) if _WHOLE.fullmatch(word) else np.nan for word in words])
    of_word, distinct = pd.factorize(np.array(["", *itertools.compress(words, np.isnan(whole))], dtype=object))
    numbers = np.concatenate([*own, matrix.ravel()])
    worded = np.flatnonzero(np.isnan(numbers[: len(numbers) - matrix.size]))
    numbers[worded] = whole[places]
    codes: Any
    if len(matrix) > 200:  # Finding the twin of each of a large matrix's decimals would take longer than all the rest.
        codes, pooled = np.arange(len(numbers)), ~(numbers > np.floor(numbers))
        codes[pooled], values = pd.factorize(numbers[pooled])
        codes[~pooled], values = len(values) + np.arange((~pooled).sum()), np.append(values, numbers[~pooled])
    else:
        codes, values = pd.factorize(numbers, size_hint=64)
    word_codes = np.zeros(len(words), dtype=np.intp)
    word_codes[np.isnan(whole)] = np.where(of_word[1:] > 0, of_word[1:] + len(values), 0)
    codes += 1
    codes[worded] += word_codes[places]
    *lookups, of_matrix = np.split(codes, np.cumsum([*map(len, parts)]))
    return Texts(values, distinct[1:].tolist()), lookups, of_matrix.reshape(matrix.shape)


def _numbers(values: Any) -> Floats:
    """Each value that a float holds exactly; NaN for the others."""
    if values.dtype == object:
        values = np.array([cell if isinstance(cell, float) else np.nan for cell in values.tolist()], dtype=float)
    return np.where(np.abs(values) < (np.inf if values.dtype.kind == "f" else 2**53), values, np.nan)
