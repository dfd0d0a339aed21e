"""Rows of data under named columns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from ...base import InputError, Place, Remedy, counted, quoted
from ...compute import Bools, Ints
from ..findings import Findings, Heading, Role
from ..options import Names, called, items
from ..vocabulary import key
from .coded import Cells

BLOCK_MARK = " › "  # Joins a heading that stands over a block of columns to each column's own.


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells below a header, what the header says of each column, and what has been found so far."""

    body: Cells
    names: list[str]  # what a user calls the column
    wording: list[str]  # the question in full
    ids: list[str]  # the survey platform's own name
    found: Findings
    keys: str  # a line for each name, wording and id, to search them all at once

    @classmethod
    def of(cls, body: Cells, names: list[str], wording: list[str], ids: list[str], found: Findings) -> Self:
        """With the headings entered in the findings."""
        uses = Counter(names)
        titles = [name if uses[name] == 1 else text for name, text in zip(names, wording)]
        titles = distinct(title or f"column {number}" for title, number in zip(titles, body.columns))
        found.headings = [*map(Heading, titles, wording, body.columns.tolist())]
        found.first_row = int(body.rows[0])
        rows = [names, *(row for row in (wording, ids) if row != names)]
        return cls(body, names, wording, ids, found, "\n".join(key(text) for row in rows for text in row))

    def __len__(self) -> int:
        return len(self.body.codes)

    @property
    def export(self) -> str:
        """The survey platform, if it is known."""
        return self.found.export

    def free(self) -> list[int]:
        """The columns that have no role yet."""
        return [k for k in range(len(self.names)) if k not in self.found.roles]

    def find(self, *patterns: str, among: Iterable[int] | None = None) -> list[int]:
        """The columns, by default free ones, that have one of the usual names; those of the first pattern first."""
        found = [k for pattern in patterns for k in _search(pattern, self.keys, len(self.names))]
        allowed = set(found) - self.found.roles.keys() if among is None else set(among)
        return [k for k in dict.fromkeys(found) if k in allowed]

    def named(self, name: object, option: str) -> int:
        """The column that the user named."""
        titles = [heading.title for heading in self.found.headings]
        for row in (titles, self.names, self.wording, self.ids):
            if (hits := called(str(name), row)).any():
                return int(hits.argmax())
        within = [
            k for k, text in enumerate(self.wording) if re.search(rf"(?i)(?<!\w){re.escape(str(name))}(?!\w)", text)
        ]
        if len(within) == 1 and self.wording != self.names:
            return within[0]
        raise InputError(f"names no column: '{name}'. The columns are {quoted(titles, 30)}.", option=option)

    def all_named(self, names: Names, option: str) -> list[int]:
        """The columns that the user listed."""
        return [self.named(name, option) for name in items(names, self.names + self.wording)]

    def texts(self, column: int, most: int | None = None) -> list[str]:
        """The distinct texts of a column's filled cells."""
        return self.body.texts[self.body.counts_in(column)[0][:most]].tolist()

    def levels(self, column: int) -> int:
        """How many distinct texts a column holds."""
        return len(self.body.counts_in(column)[0])

    def holds(self, column: int, pattern: str) -> Bools:
        """The rows whose cell in a column matches a pattern, in any case. Plain numbers match none."""
        codes = self.body.codes[:, column]
        used = self.body.counts_in(column)[0]
        used = used[~self.body.texts.plain[used]]
        texts, whole = self.body.texts[used].tolist(), re.compile(f"^(?:{pattern})$", re.IGNORECASE | re.MULTILINE)
        hits = set(whole.findall("\n".join(texts)))
        return np.isin(codes, used[[text in hits for text in texts]]) if hits else np.zeros(len(codes), dtype=bool)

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

    def assign(self, columns: Iterable[int], role: Role, reason: str) -> None:
        """Give columns their role."""
        self.found.roles |= dict.fromkeys(map(int, columns), (role, reason))

    def leave_out(
        self, columns: Iterable[int], reason: str, *remedies: Remedy, role: Role = "unused", quietly: bool = False
    ) -> None:
        """Leave columns out, and say so: in the summary, or `quietly` in the report if nobody would look for them."""
        if columns := list(columns):
            self.assign(columns, role, reason)
            tell = self.found.detail if quietly else self.found.change
            tell(f"Left out {quoted(map(self.title, columns), 12 if quietly else 6)}: {reason}.", *remedies)

    def without(self, rows: Bools, reason: str, *remedies: Remedy) -> Self:
        """Leave rows out, and say so."""
        if not rows.any():
            return self
        if rows.all():
            raise InputError(f"Every row was left out: {reason}.", *remedies)
        self.found.rows |= dict.fromkeys(self.body.rows[rows].tolist(), reason)
        self.found.change(f"Left out {counted(int(rows.sum()), 'row')}: {reason}.", *remedies)
        return replace(self, body=self.body.part(~rows))

    def title(self, column: int) -> str:
        """A column's name in messages and in the plan."""
        return self.found.headings[column].title

    def place(self, row: int, column: int) -> Place:
        """Where a cell is in the file."""
        return Place(self.body.name or None, int(self.body.rows[row]), self.title(column))


def worded(place: Place) -> str:
    """A cell for a message."""
    column = place.column if re.fullmatch(r"column \d+", str(place.column)) else f"column '{place.column}'"
    cell = f"row {place.row}, {column}"
    if place.judge is not None:
        return f"the answers of judge '{place.judge}', object '{place.object}' ({cell})"
    return cell if place.object is None else f"{cell} (the row of '{place.object}')"


def distinct(names: Iterable[str]) -> list[str]:
    """Names with each repeat numbered, so that no column is lost."""
    taken: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            taken[name] += 1
            unique = f"{name} ({taken[name]})"
        taken[unique] = 1
    return list(taken)


@lru_cache(maxsize=64)
def _search(pattern: str, keys: str, width: int) -> list[int]:
    line, at, found = 0, 0, set()
    for match in re.finditer(f"^(?:{pattern})$", keys, re.MULTILINE):
        line, at = line + keys.count("\n", at, match.start()), match.start()
        found.add(line % width)
    return sorted(found)
