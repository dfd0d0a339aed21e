"""What every layout of a panel is reshaped to: a row of cells for each judge and object. From here all are alike."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ...base import Place, Remedy, quoted
from ...compute import Bools, Ints
from ...data.panel import check_size
from ..cells import Sheet
from ..findings import Role
from ..values import Block
from .people import People


@dataclass(frozen=True, eq=False)
class Entries:
    """Row i of `block` is what judge `judge[i]` said of `objects[object[i]]`. Replicates are further rows.

    `columns` are the sheet's columns behind each of the block's: one row of them, or one for each object or judge.
    """

    sheet: Sheet
    people: People
    objects: pd.Index
    judge: Ints
    object: Ints
    block: Block
    columns: Ints
    rows: Ints | None = None  # the sheet's row of each entry, if the sheet has a row only for what a judge saw
    turn: Ints | None = None  # the code of each entry's replicate, if a column tells
    looped: bool = False  # whether a survey repeated its questions for each object that a respondent knew
    by_judge: bool = False  # whether the sheet has columns for each judge
    nouns: dict[str, str] = field(default_factory=dict)

    @classmethod
    def gather(
        cls,
        sheet: Sheet,
        people: People,
        objects: pd.Index,
        where: tuple[Ints, Ints],
        names: list[str],
        rows: Ints,
        columns: Ints,
        by: Ints | None = None,
    ) -> Self:
        """From the judge and object of each entry, and the sheet's cells for them. -1 is a cell that it lacks.

        `rows` has a row for each entry, of one row number or one for each name. `columns` has one row, or one for
        each value of `by`.
        """
        check_size(len(people.labels), len(objects), len(names))
        (judge, object), source = where, sheet.body.codes
        flat, codes = source.ravel("F"), np.empty((len(judge), len(names)), np.int32, order="F")
        rows_of = np.broadcast_to(rows, codes.shape)
        columns = np.broadcast_to(columns, (len(columns), len(names)))
        for k in range(len(names)):
            column = columns[0, k] if by is None else columns[:, k][by]
            np.take(flat, column * len(source) + rows_of[:, k], out=codes[:, k], mode="clip")
            if columns[:, k].min() < 0 or rows.shape[1] > 1:
                codes[(column < 0) | (rows_of[:, k] < 0), k] = 0

        def place(i: int, k: int) -> Place:
            cell = sheet.place(rows_of[i, k], columns[0 if by is None else by[i], k])
            return cell._replace(judge=str(people.labels[judge[i]]), object=str(objects[object[i]]))

        return cls(sheet, people, objects, judge, object, Block(sheet.body, codes, names, place), columns)

    @cached_property
    def pair(self) -> Ints:
        """One number for each judge and object."""
        return self.judge * len(self.objects) + self.object

    @cached_property
    def most_rows(self) -> int:
        """Of any judge."""
        return int(np.bincount(self.judge).max())

    @property
    def repeated(self) -> bool:
        """Whether judges have several rows, within which a column can vary."""
        return self.most_rows > 1

    def select(self, columns: list[int]) -> Self:
        """With some of the columns."""
        return replace(self, block=self.block.select(columns), columns=self.columns[:, columns])

    def take(self, kept: Bools) -> Self:
        """With some of the entries."""
        if kept.all():
            return self
        rows, turn = (part if part is None else part[kept] for part in (self.rows, self.turn))
        block = self.block.take(np.flatnonzero(kept))
        return replace(self, judge=self.judge[kept], object=self.object[kept], block=block, rows=rows, turn=turn)

    def assign(self, columns: list[int], role: Role, reason: str) -> None:
        """Give a role to the sheet's columns behind some of the block's, unless they have a special one."""
        behind = np.unique(self.columns[:, columns]).tolist()
        roles = self.sheet.found.roles
        self.sheet.assign([k for k in behind if k >= 0 and roles.get(k, ("answer",))[0] == "answer"], role, reason)

    def assign_objects(self, objects: Bools, role: Role, reason: str) -> None:
        """The same for the columns of some objects; or, if those are in rows, enter the rows as left out."""
        if self.rows is None:
            self.sheet.assign([k for k in self.columns[objects].ravel().tolist() if k >= 0], role, reason)
        elif role != "ideal":
            self.sheet.found.rows |= dict.fromkeys(
                self.sheet.body.rows[self.rows[objects[self.object]]].tolist(), reason
            )

    def leave_out(
        self, columns: list[int], reason: str, *remedies: Remedy, role: Role = "unused", quietly: bool = False
    ) -> None:
        """Say that some of the block's columns are not used."""
        if columns:
            self.assign(columns, role, reason)
            tell = self.sheet.found.detail if quietly else self.sheet.found.change
            tell(
                f"Left out {quoted((self.block.names[k] for k in columns), 12 if quietly else 6)}: {reason}.", *remedies
            )
