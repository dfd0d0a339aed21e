"""What every layout is reshaped to: a row of cells for each judge and object. From here on they are read alike."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from ...compute import Ints
from ...data.panel import check_size
from ..cells import Sheet
from ..values import Block
from .people import People


@dataclass(frozen=True, eq=False)
class Entries:
    """Row i of `block` is what judge `judge[i]` said of `objects[object[i]]`. Replicates are further rows."""

    sheet: Sheet
    people: People
    objects: pd.Index
    judge: Ints
    object: Ints
    block: Block
    listed: bool  # The file has a row only for what a judge saw, so a row with no tick is an answer.
    turn: Ints | None = None  # the replicate of each row, if a column tells
    nouns: dict[str, str] = field(default_factory=dict)

    @classmethod
    def gather(
        cls,
        sheet: Sheet,
        people: People,
        objects: pd.Index,
        judge: Ints,
        object: Ints,
        names: list[str],
        cells: tuple[Ints, Ints],
        *,
        listed: bool = False,
    ) -> Self:
        """From the sheet's row and column of each cell, as arrays that broadcast. -1 is a cell that it lacks."""
        check_size(len(people.labels), len(objects), len(names))
        rows, columns = np.broadcast_arrays(*cells)
        codes = np.asfortranarray(sheet.body.codes[rows, columns])
        if min(cells[0].min(), cells[1].min()) < 0:
            codes[(rows < 0) | (columns < 0)] = 0

        def place(i: int, k: int) -> str:
            whose = f"judge '{people.labels[judge[i]]}', object '{objects[object[i]]}'"
            return f"the answers of {whose} ({sheet.place(rows[i, k], columns[i, k])})"

        return cls(sheet, people, objects, judge, object, Block(sheet.body, codes, names, place), listed)

    @property
    def pair(self) -> Ints:
        """One number for each judge and object."""
        return self.judge * len(self.objects) + self.object

    def select(self, columns: list[int]) -> Self:
        """With some of the columns."""
        return replace(self, block=self.block.select(columns))
