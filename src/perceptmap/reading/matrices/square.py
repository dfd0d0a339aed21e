"""A square matrix or one triangle of it, with labels on either side, both or neither."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Place, counted, quoted
from perceptmap.compute import Floats
from perceptmap.data.dissimilarities import check_size
from perceptmap.data.labels import check_labels
from perceptmap.data.pairs import count_objects
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import Cells, is_number, number
from perceptmap.reading.findings import Findings, Heading
from perceptmap.reading.options import Options, UnrecognisedError
from perceptmap.reading.sheets import Block
from perceptmap.reading.sheets.header import without_footnotes
from perceptmap.reading.sheets.numerals import measurements
from perceptmap.reading.values.privacy import numbered
from perceptmap.reading.values.words import is_blank


class Square(NamedTuple):
    """Values for ordered pairs, NaN where there is none, and whether a heading calls them similarities."""

    values: Floats
    labels: pd.Index
    similarity: bool | None = None


def read_square(cells: Cells, options: Options, findings: Findings) -> Square:
    """The matrix in a sheet. What is nothing like one raises `UnrecognisedError`, and a damaged one its fault."""
    footnotes = Findings(options)
    cells = without_footnotes(cells, footnotes)
    if square := _condensed(cells, options, findings):
        return square
    for top in range(min(len(cells.codes) - 1, 20) if len(cells.codes) < 3 * len(cells.columns) + 20 else 0):
        line = cells.line(top)
        below = cells.part(slice(top, None)).trimmed() if top else cells
        if square := _labelled(_labels_first(below), options, findings) or _half_labelled(below, options, findings):
            if top:
                findings.rows |= dict.fromkeys(cells.rows[:top].tolist(), "above the matrix")
                findings.detail(f"Left out {counted(top, 'line')} above the matrix.")
            findings.rows |= footnotes.rows
            findings.notes += footnotes.notes
            return square
        filled, apart = sum(map(bool, line)), cells.rows[top + 1] > cells.rows[top] + 1
        if sum(map(is_number, line)) > 2 or not (filled == 1 or apart or (line[0] and filled <= max(2, len(line) / 2))):
            break  # It is no title.
    raise UnrecognisedError(
        f"The data ({len(cells.codes):,} rows by {len(cells.columns):,} columns) are not a square matrix, a triangle "
        "or a list of pairs. For a table of objects by variables use read_table, and for several judges read_panel."
    )


def is_matrix(cells: Cells, options: Options) -> bool:
    """Whether a sheet is one matrix, sound or damaged."""
    try:
        read_square(cells, options, Findings(options))
    except InputError as error:
        return not isinstance(error, UnrecognisedError)
    return True


def _condensed(cells: Cells, options: Options, findings: Findings) -> Square | None:
    """One row or column of numbers, as many as there are pairs: the upper triangle by rows, as SciPy and R keep it."""
    *corner, heading = cells.line(0)
    if len(corner) <= 1 and not any(corner) and len(cells.codes) > 3:  # As pandas and R write it, with row numbers.
        counted_rows = not corner or (np.diff(cells.texts.numbers(cells.codes[1:, 0])) == 1).all()
        if counted_rows and usual.matches(f"x|{usual.SIMILARITY}|{usual.DISSIMILARITY}" + "|0" * len(corner), heading):
            cells = cells.part(slice(1, None), [-1])
    codes = cells.codes.ravel()
    n = count_objects(np.empty(len(codes)))
    if (
        min(cells.codes.shape) > 1
        or n < 3
        or n * (n - 1) // 2 != len(codes)
        or not cells.texts.plain[codes[0]]
        or not _numeric(cells, 0.8)
    ):
        return None
    check_size(n)
    values = measurements(Block(cells, cells.codes, lambda i, k: _place(cells, i, k, [], [])), options).ravel()
    square = scipy.spatial.distance.squareform(values, checks=False)
    np.fill_diagonal(square, np.nan)
    findings.recipe.layout = "matrix"
    findings.change(f"Read a condensed vector as the pairs of {n:,} objects, in the order 1-2, 1-3, ..., 2-3, ...")
    return Square(square, numbered(n), usual.is_similarity(heading))


def _labels_first(cells: Cells) -> Cells:
    """With the column that repeats the headings, if one does, at the left, and without columns of remarks."""
    if not 3 < len(cells.codes) <= len(cells.columns) + 1:
        return cells
    header = cells.codes[0]
    odd = np.flatnonzero(~cells.texts.plain[cells.codes[1]]).tolist()
    worded = [
        k
        for k, text in zip(odd, cells.texts[cells.codes[1, odd]])
        if text and not is_number(text) and not is_blank(text)
    ]
    repeats = [k for k in worded if np.isin(cells.codes[1:, k], header[header > 0]).all()]
    if len(repeats) != 1 or worded == [0]:
        return cells
    side = cells.codes[1:, repeats[0]]
    others = [k for k in range(len(header)) if k != repeats[0] and (k not in worded or header[k] in side)]
    return cells.part(columns=repeats + others)


def _is_labelled(cells: Cells) -> bool:
    """Whether the first row and the first column name mostly the same things."""
    if min(cells.codes.shape) < 3 or len(cells.codes) > 3 * len(cells.columns):
        return False
    header = [text for text in cells.line(0) if text]
    across, down = {usual.key(t) for t in header}, {usual.key(t) for t in cells.texts[cells.codes[1:, 0]] if t}
    corner = cells.line(0)[0]
    if len(down) <= np.count_nonzero(cells.codes[1:, 0]) / 2 or not _numeric(
        cells.part(slice(1, 20), slice(1, None)), 0.6
    ):
        return False
    if all(map(str.isdigit, down)) and not 2 / 3 <= len(down) / len(across) <= 3 / 2 and len(across | down) > 6:
        return False  # a table whose rows and columns are both numbered
    if usual.matches(usual.JUDGE[0], corner) and across - down - {usual.key(corner)}:
        return False  # judges numbered as the objects are
    if is_number(corner) or (corner and is_blank(corner) and is_number(header[-1])):
        return False  # the first row and column of a symmetric matrix with no labels
    if all(map(is_number, header)) and len(header) > 1 and not corner:  # Are they labels, or is the diagonal empty?
        if not np.diagonal(cells.codes).any() and not all(text.isdigit() for text in header):
            return False
        if not np.diagonal(cells.codes).any() and (len(across) < len(header) or header != sorted(header, key=int)):
            return False
    shared, sides = len(across & down), (len(across - ({usual.key(corner)} - down)), len(down))
    if len(down) < 3 or shared > max(sides) / 2:
        return shared >= (1 if len(down) < 3 else 2)
    # A crosstab's two sides may share a few labels; a matrix that was cut short still has its diagonal.
    rows, columns = np.nonzero((cells.codes[1:, :1] == cells.codes[0, 1:]) & (cells.codes[0, 1:] > 0))
    return shared >= max(2, min(sides) / 2) and len(set(cells.codes[1:, 1:][rows, columns].tolist())) == 1


def _labelled(cells: Cells, options: Options, findings: Findings) -> Square | None:
    two = cells.codes.shape == (3, 3) and sorted(cells.line(0)[1:]) == sorted(cells.texts[cells.codes[1:, 0]])
    if not (_is_labelled(cells) or (two and not is_number(cells.line(0)[0]))):
        return None
    header, rows = cells.line(0), cells.texts[cells.codes[1:, 0]].tolist()
    columns = header[:-1] if header[0] in rows and header[0] not in header[1:] and not header[-1] else header[1:]
    body = cells.part(slice(1, None), slice(1, None))
    if header[1:] == [*rows[:-1], ""] and not body.codes[0, 1:].any() and number(body.line(0)[0]) > 0:
        columns = header[:-1]  # as R prints a dist
    # Labels are matched as typed where that settles it, and otherwise whatever their case and spacing.
    spelling = {usual.key(name): name for name in rows}
    if len(spelling) == len(set(rows)):
        columns = [spelling.get(usual.key(name), name) for name in columns]
    kept = [
        [k for k, name in enumerate(own) if name in other or not usual.matches(usual.TOTAL, name)]
        for own, other in ((rows, set(columns)), (columns, set(rows)))
    ]
    if len(columns) > len(rows) + 1:
        kept[1] = [k for k in kept[1] if body.codes[:, k].any() or columns[k] in rows]
    if len(kept[0]) < len(rows) or len(kept[1]) < len(columns):
        findings.change("Left out the totals or empty columns beside the matrix.")
        rows, columns, body = [rows[k] for k in kept[0]], [columns[k] for k in kept[1]], body.part(*kept)
    for labels, what, numbers in ((rows, "Row", body.rows), (columns, "Column", body.columns)):
        if "" in labels:
            raise InputError(
                f"{what} {numbers[labels.index('')]} of the matrix has no label. Give it one, or delete it."
            )
        check_labels(pd.Index(labels), what.lower())
    values = _values(body, rows, columns, options, findings)
    labels = rows
    one_sided = set(rows) ^ set(columns)
    if unmatched := [name for name in dict.fromkeys(rows + columns) if name in one_sided]:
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
    square, index = values, pd.Index(labels)
    if not rows == columns == labels:
        square = np.full((len(labels), len(labels)), np.nan)
        square[np.ix_(index.get_indexer(pd.Index(rows)), index.get_indexer(pd.Index(columns)))] = values
    if cells.index is not None and cells.index.astype(str).equals(index):
        index = cells.index  # with its own type
    findings.recipe.layout = "matrix"
    findings.headings.append(Heading("(labels)", header[0], int(cells.columns[0])))
    findings.detail(f"{'One triangle of a' if _is_triangle(square) else 'A square'} matrix of {len(labels):,} objects.")
    return Square(square, index)


def _half_labelled(cells: Cells, options: Options, findings: Findings) -> Square | None:
    """With labels on one side or none, only the shape and the diagonal or symmetry show a matrix."""
    if abs(len(cells.codes) - len(cells.columns)) > 2:
        return None

    def named(texts: list[str]) -> bool:
        return any(texts) and not any(is_number(text) or is_blank(text) for text in texts)

    first, side = cells.line(0), cells.texts[cells.codes[:, 0]].tolist()
    readings: list[tuple[list[str], Cells]] = []
    if named(side) and not named(first[1:]):
        readings.append((side, cells.part(columns=slice(1, None))))
    elif named(first) and not named(side[1:]):
        readings.append(([name for name in first if name], cells.part(slice(1, None))))
    elif len(side) == len(first) + 1 and first in ([str(k + start) for k in range(len(first))] for start in (0, 1)):
        readings.append((first, cells.part(slice(1, None))))  # as pandas heads an array
    elif not named(first) and not named(side[1:]):
        readings.append(([], cells))
    for labels, body in readings:
        if square := _by_shape(labels, body.trimmed(), options, findings):
            return square
    if len(first) == len(side) > 3 and all(side[1:]) and not is_number(first[0]):  # Headings such as V1, V2, ...
        return _by_shape(side[1:], cells.part(slice(1, None), slice(1, None)), options, findings, strict=True)
    return None


def _by_shape(
    labels: list[str], body: Cells, options: Options, findings: Findings, strict: bool = False
) -> Square | None:
    size = len(body.codes)
    if body.codes.shape != (size, size) or size < 2 or (labels and len(labels) - size not in (0, 1)):
        return None
    if not _numeric(body.part(slice(20)), 0.8) or (strict and len(set(np.diagonal(body.codes))) > 1):
        return None
    values = _values(body, [], [], options, told := Findings(options))
    diagonal, triangle = np.nan_to_num(np.diagonal(values)), _is_triangle(values)
    level = bool((diagonal == diagonal[0]).all()) and (diagonal[0] == 0 or diagonal[0] >= np.nanmax(values))
    # As many respondents as columns make a square too, whose ticks often agree by chance.
    alike, luck = (np.mean(np.isclose(values, np.roll(values.T, k, 0), equal_nan=True)) for k in (0, 1))
    mirrored = alike == 1 or alike > 0.5 + 0.5 / size + luck / 2
    if not (triangle or mirrored or (level and not strict)):
        return None
    if triangle and (len(labels) > size if labels else not level):  # It has no diagonal.
        lower = np.isnan(values[np.triu_indices(size, 1)]).all()
        values = np.pad(values, ((1, 0), (0, 1)) if lower else ((0, 1), (1, 0)), constant_values=np.nan)
    if labels and len(labels) != len(values):
        return None
    findings.recipe.layout, findings.headings, findings.first_row = "matrix", told.headings, told.first_row
    findings.notes += told.notes
    numbering = "" if labels else ", numbered from 1 as they have no labels"
    findings.detail(f"{'One triangle of a' if triangle else 'A square'} matrix of {len(values):,} objects{numbering}.")
    return Square(values, pd.Index(labels) if labels else numbered(len(values)))


def _place(body: Cells, i: int, k: int, rows: list[str], columns: list[str]) -> Place:
    column = columns[k] if columns else f"column {body.columns[k]}"
    return Place(body.name or None, int(body.rows[i]), column, object=rows[i] if rows else None)


def _values(body: Cells, rows: list[str], columns: list[str], options: Options, findings: Findings) -> Floats:
    check_size(max(body.codes.shape))
    titles = columns or [f"column {number}" for number in body.columns]
    findings.headings, findings.first_row = [*map(Heading, titles, titles, body.columns.tolist())], int(body.rows[0])
    codes = body.codes
    crosses = [k for k in set(np.diagonal(codes).tolist()) if body.texts[k] in ("x", "X", "*")]
    if crosses:
        np.fill_diagonal(codes := codes.copy(), np.where(np.isin(np.diagonal(codes), crosses), 0, np.diagonal(codes)))
    values = measurements(Block(body, codes, lambda i, k: _place(body, i, k, rows, columns)), options)
    # An upper triangle typed from the left margin has rows that grow shorter.
    lengths = np.count_nonzero(codes if not codes[-1, -1] else codes[:, :1], axis=1)
    if (
        len(codes) > 2
        and (np.diff(lengths) == -1).all()
        and lengths[-1] <= 1
        and (body.codes[lengths > 0, 0] > 0).all()
    ):
        values = np.array([np.roll(row, len(row) - length) for row, length in zip(values, lengths)])
    if len(values) == values.shape[1] > 2 and 0 in (values[0, -1], values[-1, 0]):  # as MATLAB's tril and triu leave it
        above = np.triu(np.ones(values.shape, dtype=bool), 1)
        for unused, used in ((above, above.T), (above.T, above)):
            if not values[unused].any() and np.mean(values[used] != 0) > 0.5:
                values[unused] = np.nan
                findings.change("One triangle holds only zeros, and was taken as unused.")
    return values


def _numeric(body: Cells, share: float) -> bool:
    codes = body.codes[body.codes > 0]
    odd = body.texts[codes[~body.texts.plain[codes]]]
    return sum(not (is_number(text) or is_blank(text)) for text in odd) < (1 - share) * len(codes)


def _is_triangle(values: Floats) -> bool:
    if not (np.isnan(values[0, -1]) or np.isnan(values[-1, 0])):
        return False
    given = ~np.isnan(values)
    return not np.triu(given, 1).any() or not np.tril(given, -1).any()
