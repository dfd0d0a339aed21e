"""Rows of data under named columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ...base import InputError, counted, quoted
from ...compute import Bools, Ints
from ..vocabulary import key
from .grid import Grid

BLOCK_MARK = " › "  # Joins a heading that stands over a block of columns to each column's own.


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid's body, what its header says of each column, and the account of the reading so far."""

    body: Grid
    names: list[str]  # what a user calls the column
    wording: list[str]  # the question in full
    ids: list[str]  # the survey platform's own name
    export: str  # the platform, if it is known
    notes: list[str]

    def __len__(self) -> int:
        return len(self.body.codes)

    def find(self, *patterns: str, among: Iterable[int] | None = None) -> list[int]:
        """The columns that have one of the usual names, those of the first pattern first."""
        columns = range(len(self.names)) if among is None else list(among)
        keys = {k: {key(self.names[k]), key(self.wording[k]), key(self.ids[k])} for k in columns}
        found = (k for p in map(re.compile, patterns) for k in columns if any(map(p.fullmatch, keys[k])))
        return list(dict.fromkeys(found))

    def named(self, name: str, option: str) -> int:
        """The column that the user named."""
        found = [k for k, own in enumerate(self.names) if own == str(name)] or self.find(re.escape(key(str(name))))
        if not found:
            raise InputError(f"There is no column '{name}' ({option}). The columns are {quoted(self.names, 30)}.")
        return found[0]

    def column(self, name: str | None, option: str, *patterns: str) -> int | None:
        """The column that the user named, or else the one with the most usual name."""
        return self.named(name, option) if name is not None else next(iter(self.find(*patterns)), None)

    def texts(self, column: int) -> list[str]:
        """The distinct texts of a column's filled cells."""
        return self.body.texts[self.body.counts(self.body.codes[:, column])[0]].tolist()

    def labels(self, column: int) -> tuple[Ints, pd.Index]:
        """A number for each row (-1 if its cell is empty), and the labels in order of first appearance."""
        codes = self.body.codes[:, column]
        numbers = np.full(len(codes), -1)
        numbers[codes > 0], used = pd.factorize(codes[codes > 0])
        texts = self.body.texts[used].tolist()
        if self.body.origin == "SPSS":
            plain = [text.split(" = ", 1)[-1] for text in texts]
            texts = plain if len(set(plain)) == len(plain) else texts
        return numbers, pd.Index([*map(int, texts)] if self.body.columns[column] in self.body.integers else texts)

    def without(self, rows: Bools, why: str) -> Self:
        """Leave rows out, and say so."""
        if not rows.any():
            return self
        if rows.all():
            raise InputError(f"No rows are left without the {why}.")
        self.notes.append(f"Left out {counted(int(rows.sum()), 'row')}: {why}.")
        return replace(self, body=self.body.part(~rows))

    def leave_out(self, columns: Iterable[int], why: str) -> None:
        """Say that columns were not used."""
        if names := [self.title(k) for k in columns]:
            self.notes.append(f"Left out {why}: {quoted(names, 20)}.")

    def title(self, column: int) -> str:
        """A column's name for a message."""
        return self.names[column] or f"column {self.body.columns[column]}"

    def place(self, row: int, column: int) -> str:
        """A cell for a message."""
        return f"row {self.body.rows[row]}, column '{self.title(column)}'"


def distinct(names: Iterable[str], notes: list[str]) -> list[str]:
    """Names with each repeat numbered, so that no column is lost."""
    taken: dict[str, None] = {}
    for name in names:
        unique, count = name, 1
        while unique in taken:
            unique = f"{name} ({(count := count + 1)})"
        if count > 1:
            notes.append(f"More than one column is called '{name}'; the later is now '{unique}'.")
        taken[unique] = None
    return list(taken)
