"""Objects by variables."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base import InputError, Record
from ..compute import Floats
from .checks import cell_place, numbers, place
from .labels import check_labels, with_flat_labels


@dataclass(frozen=True, eq=False)
class Table(Record):
    """Profiles, counts or preferences. Columns may be of any type; `notes` tell how they were read."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.frame.empty:
            raise InputError("The table has no data. It needs a row per object and a column per variable.")
        object.__setattr__(self, "frame", with_flat_labels(self.frame))
        check_labels(self.frame.index, "row")
        check_labels(self.frame.columns, "column")

    def numbers(self, *, allow_missing: bool = False) -> Floats:
        """All cells as floats, or an error that names the first that is not a number."""
        values = numbers(self.frame)
        if not allow_missing and np.isnan(values).any():
            row, column = np.argwhere(np.isnan(values))[0]
            raise InputError(
                f"A cell is empty ({place(self.frame.index, row)}, column '{self.frame.columns[column]}'). "
                "This method needs every cell: fill it in, or leave out the row or the column.",
                place=cell_place(self.frame, row, column),
            )
        return values


TableLike: TypeAlias = Table | pd.DataFrame | ArrayLike


def as_table(data: TableLike) -> Table:
    """A Table from a Table, a DataFrame indexed by object, or a two-dimensional array."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return Table(data.copy(deep=False))
    if np.ndim(data) != 2:
        raise InputError("Expected a table of objects by variables. To read a file, use read_table.")
    return Table(pd.DataFrame(np.asarray(data), copy=False))
