"""A source to grids. A file's format is told by its first bytes, not by its name."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ...base import InputError
from ..options import Options
from .delimited import read_delimited
from .grid import Grid, check_bytes, check_cells
from .sheet import BLOCK_MARK
from .spss import read_spss
from .workbook import read_workbook

Source: TypeAlias = str | PathLike[str] | pd.DataFrame


def load(source: Source, options: Options) -> list[Grid]:
    """One grid for each sheet that has anything on it."""
    if isinstance(source, pd.DataFrame):
        grids = [_from_frame(source)]
    elif isinstance(source, str | PathLike):
        try:
            grids = _from_file(Path(source).expanduser(), options)
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror or error}.") from None
    else:
        raise InputError(f"Expected the path of a file or a DataFrame; got {type(source).__name__}.")
    if not (filled := [grid for grid in grids if grid.codes.size]):
        raise InputError("There are no data: every cell is empty.")
    return filled


def _from_file(path: Path, options: Options) -> list[Grid]:
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(4)
        if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            return read_workbook(path, options.sheet)
        if options.sheet is not None:
            raise InputError(f"{path.name} is not a workbook, so it has no sheets. Leave out --sheet.")
        if start in (b"$FL2", b"$FL3"):
            return [read_spss(path)]
        return [read_delimited(start + file.read(), options.encoding)] if start else []


def _from_frame(frame: pd.DataFrame) -> Grid:
    check_cells(*frame.shape)
    names = [BLOCK_MARK.join(filter(None, map(str, c))) if isinstance(c, tuple) else str(c) for c in frame.columns]
    columns = [frame.iloc[:, k] for k in range(frame.shape[1])]
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        unnamed = ["judge", "object"] if frame.index.nlevels == 2 else [""] * frame.index.nlevels
        levels = [(k, str(name or unnamed[k])) for k, name in enumerate(frame.index.names) if name not in names]
        names = [name for _, name in levels] + names
        columns = [frame.index.get_level_values(k).to_series() for k, _ in levels] + columns
    cells = np.empty((len(frame) + 1, len(names)), dtype=object, order="F")
    cells[0] = names
    for k, column in enumerate(columns):  # True would be taken for the number 1.
        cells[1:, k] = column.map({True: "True", False: "False"}) if column.dtype == bool else column.astype(object)
    integers = frozenset(k for k, column in enumerate(columns, 1) if column.dtype.kind in "iu")
    return Grid.of(cells, first_row=-1, origin="DataFrame", integers=integers)
