"""Cells as numbers into a list of distinct texts, so that work on text is done once for each."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...base import InputError
from ...compute import Bools, Ints

MAX_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000

Texts: TypeAlias = NDArray[np.object_]
Selection: TypeAlias = slice | Ints | Bools | list[int]

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


@dataclass(frozen=True, eq=False)
class Grid:
    """`texts[codes]` are the cells, and code 0 is an empty one. `rows` and `columns` number them as the file does."""

    codes: Ints
    texts: Texts
    rows: Ints
    columns: Ints
    name: str = ""  # of the sheet
    separator: str = ""  # of a text file
    origin: str = ""  # "SPSS" or "DataFrame", whose first row is known to be the header
    wording: dict[int, str] = field(default_factory=dict)  # SPSS variable labels, by column number
    integers: frozenset[int] = frozenset()  # a DataFrame's integer columns, which make integer labels

    @classmethod
    def of(cls, cells: Texts, *, first_row: int = 1, **known: Any) -> Self:
        """From cells of any type, without empty rows and columns."""
        # Column by column, the hash tables stay small enough for the processor's cache.
        columns = [pd.factorize(column, size_hint=16) for column in cells.T]
        merged, texts = pd.factorize(
            np.array(["", *(t for _, own in columns for t in _texts(own.tolist()))], dtype=object)
        )
        codes, at = np.empty(cells.shape, np.int32, order="F"), 1
        for k, (found, own) in enumerate(columns):
            codes[:, k] = np.append(merged[at : (at := at + len(own))], 0)[found]  # -1 is an empty cell.
        return cls(codes, texts, np.arange(len(codes)) + first_row, np.arange(len(columns)) + 1, **known).trimmed()

    def part(self, rows: Selection = slice(None), columns: Selection = slice(None)) -> Self:
        """Some rows and columns."""
        return replace(self, codes=self.codes[rows][:, columns], rows=self.rows[rows], columns=self.columns[columns])

    def trimmed(self) -> Self:
        """Without empty rows and columns."""
        rows, columns = np.asarray(self.codes.any(axis=1)), np.asarray(self.codes.any(axis=0))
        return self.part(slice(None) if rows.all() else rows, slice(None) if columns.all() else columns)

    def line(self, row: int) -> list[str]:
        """The texts of a row; past the last, empty ones."""
        return self.texts[self.codes[row]].tolist() if row < len(self.codes) else [""] * len(self.columns)

    def counts(self, codes: Ints) -> tuple[Ints, Ints]:
        """The distinct codes of filled cells, and how often each occurs."""
        counts = np.bincount(codes.ravel("K"), minlength=1)
        used = np.flatnonzero(counts[1:]) + 1
        return used, counts[used]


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


def _texts(cells: list[Any]) -> Iterable[str]:
    """Each cell's `_text`. Most columns are clean already, which one look at them all shows."""
    if set(map(type, cells)) == {str}:
        joined = " ".join(filter(None, cells))
        if joined.isascii() and joined.isprintable() and "  " not in f" {joined} ":
            return cells
    return map(_text, cells)


def _text(cell: object) -> str:
    if not isinstance(cell, str):
        return str(cell).removesuffix(".0")
    if cell.isascii() and cell.isprintable() and "  " not in cell:
        return cell.strip()
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
