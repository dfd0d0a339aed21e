"""A square matrix or one triangle of it, with labels on either side, both or neither."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import InputError, counted, quoted
from ...compute import Floats
from ...data.dissimilarities import check_size
from ...data.labels import check_labels
from .. import vocabulary as usual
from ..cells import Grid
from ..cells.header import is_number, without_footnotes
from ..options import Options, UnrecognisedError
from ..values import Block, measurements
from ..values.words import is_blank
from .people import numbered


class Square(NamedTuple):
    """Values for ordered pairs, NaN where there is none, and whether a heading calls them similarities."""

    values: Floats
    labels: pd.Index
    similarity: bool | None = None


def read_square(grid: Grid, options: Options, notes: list[str]) -> Square:
    """The matrix in a grid. A grid that is nothing like one raises `UnrecognisedError`, and a damaged one its fault."""
    footnotes: list[str] = []
    grid = without_footnotes(grid, footnotes)
    for top in range(min(len(grid.codes) - 1, 20) if len(grid.codes) < 3 * len(grid.columns) + 20 else 0):
        line = grid.line(top)
        below = grid.part(slice(top, None)).trimmed() if top else grid
        if square := _labelled(_labels_first(below), options, notes) or _half_labelled(below, options, notes):
            if top:
                notes.append(f"Left out {counted(top, 'line')} above the matrix.")
            notes += footnotes
            return square
        cells, apart = sum(map(bool, line)), grid.rows[top + 1] > grid.rows[top] + 1
        if sum(map(is_number, line)) > 2 or not (cells == 1 or apart or (line[0] and cells <= max(2, len(line) / 2))):
            break  # It is no title.
    raise UnrecognisedError(
        f"The data ({len(grid.codes):,} rows by {len(grid.columns):,} columns) are not a square matrix, a triangle or "
        "a list of pairs. For a table of objects by variables use read_table, and for several judges read_panel."
    )


def is_matrix(grid: Grid, options: Options) -> bool:
    """Whether a grid is one matrix, sound or damaged."""
    try:
        read_square(grid, options, [])
    except InputError as error:
        return not isinstance(error, UnrecognisedError)
    return True


def _labels_first(grid: Grid) -> Grid:
    """With the column that repeats the headings, if one does, at the left, and without columns of remarks."""
    if not 3 < len(grid.codes) <= len(grid.columns) + 1:
        return grid
    header = grid.codes[0]
    worded = [k for k, text in enumerate(grid.line(1)) if text and not is_number(text) and not is_blank(text)]
    repeats = [k for k in worded if np.isin(grid.codes[1:, k], header[header > 0]).all()]
    if len(repeats) != 1:
        return grid
    side = grid.codes[1:, repeats[0]]
    others = [k for k in range(len(header)) if k != repeats[0] and (k not in worded or header[k] in side)]
    return grid.part(columns=repeats + others)


def _is_labelled(grid: Grid) -> bool:
    """Whether the first row and the first column name mostly the same things."""
    if min(grid.codes.shape) < 3 or len(grid.codes) > 3 * len(grid.columns):
        return False
    header = [text for text in grid.line(0) if text]
    across, down = {usual.key(t) for t in header}, {usual.key(t) for t in grid.texts[grid.codes[1:, 0]] if t}
    corner = grid.line(0)[0]
    if len(down) <= np.count_nonzero(grid.codes[1:, 0]) / 2 or not _numeric(
        grid.part(slice(1, 20), slice(1, None)), 0.6
    ):
        return False
    if usual.matches(usual.JUDGE[0], corner) and across - down - {usual.key(corner)}:
        return False  # judges numbered as the objects are
    if is_number(corner) or (corner and is_blank(corner) and is_number(header[-1])):
        return False  # the first row and column of a symmetric matrix with no labels
    if all(map(is_number, header)) and len(header) > 1 and not corner:  # Are they labels, or is the diagonal empty?
        if not np.diagonal(grid.codes).any() and not all(text.isdigit() for text in header):
            return False
        if not np.diagonal(grid.codes).any() and (len(across) < len(header) or header != sorted(header, key=int)):
            return False
    return len(across & down) >= max(1 if len(down) < 3 else 2, min(len(across) - 1, len(down)) / 2)


def _labelled(grid: Grid, options: Options, notes: list[str]) -> Square | None:
    two = grid.codes.shape == (3, 3) and sorted(grid.line(0)[1:]) == sorted(grid.texts[grid.codes[1:, 0]])
    if not (_is_labelled(grid) or (two and not is_number(grid.line(0)[0]))):
        return None
    header, rows = grid.line(0), grid.texts[grid.codes[1:, 0]].tolist()
    columns = header[:-1] if header[0] in rows and header[0] not in header[1:] and not header[-1] else header[1:]
    body = grid.part(slice(1, None), slice(1, None))
    # Labels are matched as typed where that settles it, and otherwise whatever their case and spacing.
    spelling = {usual.key(name): name for name in rows}
    if len(spelling) == len(set(rows)):
        columns = [spelling.get(usual.key(name), name) for name in columns]
    kept = [
        [k for k, name in enumerate(own) if name in other or not usual.matches(usual.TOTAL, name)]
        for own, other in ((rows, set(columns)), (columns, set(rows)))
    ]
    kept[1] = [k for k in kept[1] if columns[k] in rows or body.codes[:, k].any() or len(columns) <= len(rows) + 1]
    if len(kept[0]) < len(rows) or len(kept[1]) < len(columns):
        notes.append("Left out the totals or empty columns beside the matrix.")
        rows, columns, body = [rows[k] for k in kept[0]], [columns[k] for k in kept[1]], body.part(*kept)
    for labels, what, numbers in ((rows, "Row", body.rows), (columns, "Column", body.columns)):
        if "" in labels:
            raise InputError(
                f"{what} {numbers[labels.index('')]} of the matrix has no label. Give it one, or delete it."
            )
        check_labels(pd.Index(labels), what.lower())
    values = _values(body, rows, columns, options)
    labels = rows
    if unmatched := [name for name in dict.fromkeys(rows + columns) if (name in rows) != (name in columns)]:
        lower = rows[:-1] == columns[1:] and np.isnan(values[np.triu_indices(len(rows), 1)]).all()
        upper = rows[1:] == columns[:-1] and np.isnan(values[np.tril_indices(len(rows), -1)]).all()
        idle = [np.isnan(values[rows.index(n)] if n in rows else values[:, columns.index(n)]).all() for n in unmatched]
        if lower or (
            len(unmatched) == 1
            and unmatched[0] == columns[0]
            and np.isnan(values[np.triu_indices(len(rows), 1, len(columns))]).all()
        ):
            labels = columns[:1] + rows
        elif upper or (
            len(unmatched) == 1
            and columns[:-1] == rows
            and np.isnan(values[np.tril_indices(len(rows), 0, len(columns))]).all()
        ):
            labels = rows + columns[-1:]
        elif len(unmatched) > 1 or unmatched[0] not in rows or not (idle[0] or _is_triangle(values)):
            raise InputError(
                f"Rows and columns of the matrix must name the same objects, but only one has {quoted(unmatched)}. "
                "Correct the labels, or add what is missing."
            )
    square = np.full((len(labels), len(labels)), np.nan)
    index = pd.Index(labels)
    square[np.ix_(index.get_indexer(pd.Index(rows)), index.get_indexer(pd.Index(columns)))] = values
    notes.append(f"{'One triangle of a' if _is_triangle(square) else 'A square'} matrix of {len(labels):,} objects.")
    return Square(square, index)


def _half_labelled(grid: Grid, options: Options, notes: list[str]) -> Square | None:
    """With labels on one side or none, only the shape and the diagonal or symmetry show a matrix."""
    if abs(len(grid.codes) - len(grid.columns)) > 2:
        return None

    def named(texts: list[str]) -> bool:
        return any(texts) and not any(is_number(text) or is_blank(text) for text in texts)

    first, side = grid.line(0), grid.texts[grid.codes[:, 0]].tolist()
    readings: list[tuple[list[str], Grid]] = []
    if named(side) and not named(first[1:]):
        readings.append((side, grid.part(columns=slice(1, None))))
    elif named(first) and not named(side[1:]):
        readings.append(([name for name in first if name], grid.part(slice(1, None))))
    elif not named(first) and not named(side[1:]):
        readings.append(([], grid))
    for labels, body in readings:
        if square := _by_shape(labels, body.trimmed(), options, notes):
            return square
    if len(first) == len(side) > 3 and all(side[1:]) and not is_number(first[0]):  # Headings such as V1, V2, ...
        return _by_shape(side[1:], grid.part(slice(1, None), slice(1, None)), options, notes, strict=True)
    return None


def _by_shape(labels: list[str], body: Grid, options: Options, notes: list[str], strict: bool = False) -> Square | None:
    size = len(body.codes)
    if body.codes.shape != (size, size) or size < 2 or (labels and len(labels) - size not in (0, 1)):
        return None
    if not _numeric(body.part(slice(20)), 0.8) or (strict and len(set(np.diagonal(body.codes))) > 1):
        return None
    values = _values(body, [], [], options)
    diagonal, triangle = np.nan_to_num(np.diagonal(values)), _is_triangle(values)
    level = bool((diagonal == diagonal[0]).all()) and (diagonal[0] == 0 or diagonal[0] >= np.nanmax(values))
    mirrored = np.mean(np.isclose(values, values.T, equal_nan=True)) > 0.5 + 0.5 / size
    if not (triangle or mirrored or (level and not strict)):
        return None
    if triangle and (len(labels) > size if labels else not level):  # It has no diagonal.
        lower = np.isnan(values[np.triu_indices(size, 1)]).all()
        values = np.pad(values, ((1, 0), (0, 1)) if lower else ((0, 1), (1, 0)), constant_values=np.nan)
    if labels and len(labels) != len(values):
        return None
    numbering = "" if labels else ", numbered from 1 as they have no labels"
    notes.append(f"{'One triangle of a' if triangle else 'A square'} matrix of {len(values):,} objects{numbering}.")
    return Square(values, pd.Index(labels) if labels else numbered(len(values)))


def _values(body: Grid, rows: list[str], columns: list[str], options: Options) -> Floats:
    check_size(max(body.codes.shape))

    def place(i: int, k: int) -> str:
        return f"row {body.rows[i]}, column {body.columns[k]}" + (f" ('{rows[i]}' and '{columns[k]}')" if rows else "")

    codes = body.codes.copy()
    crosses = [k for k in set(np.diagonal(codes).tolist()) if body.texts[k] in ("x", "X", "*")]
    np.fill_diagonal(codes, np.where(np.isin(np.diagonal(codes), crosses), 0, np.diagonal(codes)))
    values = measurements(Block(body, codes, columns, place), options)
    # An upper triangle typed from the left margin has rows that grow shorter.
    lengths = (body.codes > 0).sum(axis=1)
    if (
        len(codes) > 2
        and (np.diff(lengths) == -1).all()
        and lengths[-1] <= 1
        and (body.codes[lengths > 0, 0] > 0).all()
    ):
        values = np.array([np.roll(row, len(row) - length) for row, length in zip(values, lengths)])
    return values


def _numeric(body: Grid, share: float) -> bool:
    cells = body.texts[body.codes[body.codes > 0]]
    return sum(is_number(text) or is_blank(text) for text in cells) > share * len(cells)


def _is_triangle(values: Floats) -> bool:
    given = ~np.isnan(values)
    return not np.triu(given, 1).any() or not np.tril(given, -1).any()
