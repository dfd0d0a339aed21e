"""Rows of data under named columns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Place, Remedy, counted, quoted
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.reading.cells import Cells
from perceptmap.reading.findings import Findings, Heading
from perceptmap.reading.options import Names, Options, called, items
from perceptmap.reading.vocabulary import key

from .platforms import Header


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells below a header, what the header declares of each column, and what has been found so far."""

    body: Cells
    header: Header
    titles: list[str]  # each column's name in messages and in the plan, which no other has
    findings: Findings
    keys: str  # a line for each name and wording, to search them all at once
    unfiltered: Cells  # the body before the user's filter

    @classmethod
    def of(cls, body: Cells, header: Header, findings: Findings) -> Self:
        """With the headings entered in the findings."""
        uses = Counter(header.names)
        titles = [name if uses[name] == 1 else text for name, text in zip(header.names, header.wording)]
        titles = distinct(title or f"column {number}" for title, number in zip(titles, body.columns))
        findings.headings = [*map(Heading, titles, header.wording, body.columns.tolist())]
        findings.first_row, findings.export = int(body.rows[0]), header.platform
        rows = header.names if header.wording == header.names else header.names + header.wording
        return cls(body, header, titles, findings, "\n".join(map(key, rows)), body)

    def __len__(self) -> int:
        return len(self.body.codes)

    @property
    def options(self) -> Options:
        """What the user has said of the file."""
        return self.findings.options

    def find(self, *patterns: str, among: Iterable[int] | None = None) -> list[int]:
        """The columns that have one of the usual names; those of the first pattern first."""
        found = dict.fromkeys(k for pattern in patterns for k in _search(pattern, self.keys, len(self.titles)))
        allowed = found if among is None or not found else set(among)
        return [k for k in found if k in allowed]

    def called(self, name: object) -> int | None:
        """The column that the user means by a name, if there is one."""
        header = self.header
        for row in (self.titles, header.names, header.wording, header.ids):
            if (hits := called(str(name), row)).any():
                return int(hits.argmax())
        words = re.compile(rf"(?i)(?<!\w){re.escape(str(name))}(?!\w)")
        within = [k for k, text in enumerate(header.wording) if words.search(text)]
        return within[0] if len(within) == 1 and header.wording != header.names else None

    def named(self, name: object, option: str) -> int:
        """The column that the user named."""
        if (column := self.called(name)) is None:
            raise InputError(f"names no column: '{name}'. The columns are {quoted(self.titles, 30)}.", option=option)
        return column

    def all_named(self, names: Names, option: str) -> list[int]:
        """The columns that the user listed."""
        return [self.named(name, option) for name in items(names, self.header.names + self.header.wording)]

    def at(self, titles: Iterable[str]) -> list[int]:
        """The columns of a recipe."""
        place = {title: k for k, title in enumerate(self.titles)}
        return [place[title] for title in titles]

    def texts(self, column: int, most: int | None = None) -> list[str]:
        """The distinct texts of a column's filled cells."""
        return self.body.texts[self.body.counts_in(column)[0][:most]].tolist()

    def numbers(self, columns: int | list[int]) -> Floats:
        """The cells as numbers, good enough to tell what a column is."""
        return self.body.texts.numbers(self.body.codes[:, columns])

    def levels(self, column: int) -> int:
        """How many distinct texts a column holds."""
        return len(self.body.counts_in(column)[0])

    def holds(self, column: int, pattern: str) -> Bools:
        """The rows whose cell in a column matches a pattern, in any case. Plain numbers match none."""
        used = self.body.counts_in(column)[0]
        used = used[~self.body.texts.plain[used]]
        texts, whole = self.body.texts[used].tolist(), re.compile(f"^(?:{pattern})$", re.IGNORECASE | re.MULTILINE)
        hits = set(whole.findall("\n".join(texts)))
        if not hits:
            return np.zeros(len(self), dtype=bool)
        return np.isin(self.body.codes[:, column], used[[text in hits for text in texts]])

    def label(self, column: int) -> str:
        """A column that is named by a code, such as S2, goes by a short label that the file gives it, less the code."""
        title, wording, _ = self.findings.headings[column]
        label = re.sub(rf"(?i)^{re.escape(title)}\b[\s.:)-]*", "", wording).strip()
        return label if re.fullmatch(r"[A-Za-z]{1,3}_?\d[\w.]*", title) and 0 < len(label) <= 60 else title

    def labels(self, column: int) -> tuple[Ints, pd.Index]:
        """A number for each row (-1 if its cell is empty), and the labels in order of first appearance."""
        codes = self.body.codes[:, column]
        numbers = np.full(len(codes), -1)
        numbers[codes > 0], used = pd.factorize(codes[codes > 0])
        texts = self.body.texts[used].tolist()
        if self.header.labelled:
            plain = [text.split(" = ", 1)[-1] for text in texts]
            texts = plain if len(set(plain)) == len(plain) else texts
        return numbers, pd.Index([*map(int, texts)] if self.body.columns[column] in self.body.integers else texts)

    def without(self, rows: Bools, reason: str, *remedies: Remedy) -> Self:
        """Leave rows out, and say so."""
        if not rows.any():
            return self
        if rows.all():
            raise InputError(f"Every row was left out: {reason}.", *remedies)
        self.findings.rows |= dict.fromkeys(self.body.rows[rows].tolist(), reason)
        self.findings.change(f"Left out {counted(int(rows.sum()), 'row')}: {reason}.", *remedies)
        return replace(self, body=self.body.part(~rows))

    def place(self, row: int, column: int) -> Place:
        """Where a cell is in the file."""
        return Place(self.body.name or None, int(self.body.rows[row]), self.titles[column])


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
