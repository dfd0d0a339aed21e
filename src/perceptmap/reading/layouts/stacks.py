"""A matrix for each judge: on sheets of their own, or stacked on one."""

import numpy as np
import pandas as pd

from ...base import InputError, quoted
from ...data import Panel
from ...data.panel import check_size
from ..cells import Grid
from ..cells.header import is_number
from ..options import Options, UnrecognisedError
from .people import People, numbered
from .proximities import proximity_panel
from .square import Square, read_square


def read_stack(grids: list[Grid], options: Options) -> Panel | None:
    """The panel, if there are two matrices or more."""
    blocks = [(grid.name, grid) for grid in grids] if len(grids) > 1 else _blocks(grids[0])
    squares: list[tuple[str, Square]] = []
    others = []
    for name, block in blocks if len(blocks) > 1 else []:
        try:
            squares.append((name, read_square(block, options, [])))
        except UnrecognisedError:
            if len(grids) == 1 and not squares:
                return None
            if len(grids) == 1:
                raise InputError(
                    f"The block that starts in row {block.rows[0]} is not a matrix like the first."
                ) from None
            others.append(name)
        except InputError as error:
            raise InputError(f"In the matrix of judge '{name or len(squares) + 1}': {error}") from None
    if len(squares) < 2:
        return None
    notes = [f"A matrix for each judge, {'each on its own sheet' if len(grids) > 1 else 'one below the other'}."]
    if others:
        notes.append(f"Left out the sheets that hold no matrix: {quoted(others, 20)}.")
    judges = pd.Index([name for name, _ in squares])
    if not judges.is_unique or "" in judges or any("@" in name for name in judges):
        judges = numbered(len(squares))
    objects = pd.Index([label for _, square in squares for label in square.labels]).unique()
    check_size(len(judges), len(objects), len(objects))
    cells = []
    for judge, (_, square) in enumerate(squares):
        at = objects.get_indexer(square.labels)
        cells.append(
            (np.full(len(at) ** 2, judge), np.repeat(at, len(at)), np.tile(at, len(at)), square.values.ravel())
        )
    of_row, a, b, values = map(np.concatenate, zip(*cells))
    return proximity_panel(People(of_row, judges), objects, (of_row, a, b), values, bool(options.similarity), notes)


def _blocks(grid: Grid) -> list[tuple[str, Grid]]:
    """A grid cut at repeats of its header, or else at gaps, with the name that stands above or in each corner."""
    filled = grid.codes > 0
    if not 3 <= filled.shape[1] <= 202:
        return []
    alone = filled[:, 0] & ~filled[:, 1:].any(axis=1)
    first = int(np.argmax(filled.sum(axis=1) >= filled.shape[1] - 1))
    header = grid.codes[first, 1:]
    if np.isin(grid.codes[first + 1 : first + 3, 0], header).all() and not is_number(grid.line(first)[0]):
        starts = np.flatnonzero(np.isin(grid.codes[:, 1:], header).all(axis=1) & (filled[:, 1:].sum(axis=1) > 1))
        starts = starts[[len(set(grid.codes[row, 1:].tolist())) >= len(header) for row in starts]]
    elif all(is_number(text) or not text for text in grid.line(first)):
        alone[alone] = [not is_number(text) for text in grid.texts[grid.codes[alone, 0]]]
        starts = np.flatnonzero(~alone & np.concatenate([[True], (np.diff(grid.rows) > 1) | alone[:-1]]))
        if len(starts) == 1 and len(filled) % filled.shape[1] == 0:
            starts = np.arange(0, len(filled), filled.shape[1])
    else:
        return []
    if not len(starts):
        return []
    titled = (starts > 0) & alone[starts - 1] & ~np.isin(grid.codes[starts - 1, 0], header)
    names = grid.texts[grid.codes[starts - (titled & titled[-1]), 0]]
    ends = [*(starts - titled)[1:], len(filled)]
    return [
        (name if title or name != "0" else "", grid.part(slice(start, end)).trimmed())
        for name, title, start, end in zip(names, titled, starts, ends)
    ]
