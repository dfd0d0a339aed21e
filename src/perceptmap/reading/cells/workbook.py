"""Workbooks, and the choice among their sheets."""

import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from ...base import InputError, quoted
from ..vocabulary import key
from .grid import Grid, check_bytes, check_cells

T = TypeVar("T")


def read_workbook(path: Path, sheet: str | int | None) -> list[Grid]:
    """Every visible sheet, or the one chosen by name or by its number from 1."""
    import python_calamine as calamine

    try:
        _check_unpacked_size(path)
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            visible = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
            grids = []
            for name in visible if sheet is None else [_chosen(book.sheet_names, str(sheet))]:
                rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                grids.append(Grid.of(np.array(rows or [[""]], dtype=object), name=name))
            return grids
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The workbook cannot be opened ({error}). Save it again, with no password.") from None


def read_one(grids: list[Grid], read: Callable[[Grid, list[str]], T]) -> T:
    """Read the one sheet that holds the data. `read` takes a sheet and the notes so far."""
    if len(grids) == 1:
        return read(grids[0], [])
    found: dict[Grid, T] = {}
    for grid in sorted(grids, key=lambda grid: -np.count_nonzero(grid.codes)):
        if found and not _has_numbers(grid) and grid.codes.size < max(g.codes.size for g in found) / 2:
            continue  # notes about the data
        others = quoted(other.name for other in grids if other is not grid)
        try:
            found[grid] = read(grid, [f"Read the sheet '{grid.name}', and not {others}."])
        except InputError as error:
            if not found and (_has_numbers(grid) or not any(map(_has_numbers, grids))):
                raise type(error)(f"Sheet '{grid.name}': {error} To read another sheet, use --sheet.") from None
    if len(found) != 1:
        names = quoted(grid.name for grid in grids if grid in found or not found)
        raise InputError(f"The data could be on the sheets {names}. Choose one with --sheet.")
    return next(iter(found.values()))


def _has_numbers(grid: Grid) -> bool:
    cells = grid.texts[grid.codes[:50].ravel()]
    return min(grid.codes.shape) > 1 and sum(bool(re.fullmatch(r"[-+.,\d]+%?", cell)) for cell in cells) > 2


def _chosen(names: list[str], sheet: str) -> str:
    by_name = {str(k): name for k, name in enumerate(names, 1)} | {key(name): name for name in names}
    if sheet not in names and key(sheet) not in by_name:
        raise InputError(f"There is no sheet '{sheet}'. The workbook has {quoted(names, 20)}.")
    return sheet if sheet in names else by_name[key(sheet)]


def _check_unpacked_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as member:
                    corner = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', member.read(4096))
                if corner:
                    check_cells(int(corner[2]), sum(26**k * (c - 64) for k, c in enumerate(corner[1][::-1])))
