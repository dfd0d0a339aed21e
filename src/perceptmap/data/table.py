"""Objects by variables."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Note, Record
from perceptmap.compute import Floats

from .checks import by_label, cell_place, checked_weights, numbers, place
from .labels import check_labels, with_flat_labels


@dataclass(frozen=True, eq=False)
class Table(Record):
    """Profiles, counts or preferences.

    Attributes
    ----------
    frame : DataFrame of shape (n_rows, n_variables)
        Indexed by object or respondent. Columns may be of any type.
    notes : tuple of str
        What was recognised, recoded and left out when the data were read.
    weights : Series of shape (n_rows,), or None
        Each row's survey weight.
    background : DataFrame of shape (n_rows, n_groups), or None
        Variables that describe the rows and take no part in a fit: numbers, or the names of groups.
    percentages : bool
        Whether the cells are known to be percentages, and so not counts.
    people : bool
        Whether the rows are known to be respondents, of whom no small group may be described.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> frame = pd.DataFrame({"sweet": [1, 4], "sour": [5, 2]}, index=["R1", "R2"])
    >>> pm.Table(frame, weights=pd.Series({"R2": 1.5, "R1": 0.5})).weights.tolist()
    [0.5, 1.5]
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    weights: pd.Series | None = None
    background: pd.DataFrame | None = None
    percentages: bool = False
    people: bool = False

    def __post_init__(self) -> None:
        if self.frame.empty:
            raise InputError("The table has no data. It needs a row per object and a column per variable.")
        object.__setattr__(self, "frame", with_flat_labels(self.frame))
        check_labels(self.frame.index, "row")
        check_labels(self.frame.columns, "column")
        if self.weights is not None:
            object.__setattr__(self, "weights", checked_weights(self.weights, self.frame.index, "row"))
        if self.background is not None:
            check_labels(self.background.index, "row")
            object.__setattr__(self, "background", by_label(self.background, self.frame.index))

    @property
    def notes_unweighted(self) -> tuple[str, ...]:
        """The notes, for a method that gives every row the same say."""
        return self.notes if self.weights is None else (*self.notes, Note("The weights play no part in this map."))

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
