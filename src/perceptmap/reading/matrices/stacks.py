"""A matrix for each judge: on sheets of their own, or stacked on one."""

import numpy as np
import pandas as pd

from perceptmap.base import InputError, counted
from perceptmap.data import Panel
from perceptmap.data.panel import check_size
from perceptmap.reading.applying.people import people_named
from perceptmap.reading.cells import Cells, is_number
from perceptmap.reading.findings import Findings
from perceptmap.reading.options import Options, UnrecognisedError
from perceptmap.reading.values.privacy import numbered

from .judged import proximity_panel
from .square import Square, is_matrix, read_square


def read_stack(sheets: list[Cells], options: Options, findings: Findings) -> Panel | None:
    """The panel, if there are two matrices or more."""
    blocks = [(cells.name, cells) for cells in sheets] if len(sheets) > 1 else _blocks(sheets[0])
    if len(sheets) > 1 and not is_matrix(max(sheets, key=lambda cells: cells.codes.size), options):
        return None
    squares: list[tuple[str, Square]] = []
    others = []
    for name, block in blocks if len(blocks) > 1 else []:
        try:
            squares.append((name, read_square(block, options, Findings(options))))
        except UnrecognisedError:
            if len(sheets) == 1 and not squares:
                return None
            if len(sheets) == 1:
                raise InputError(
                    f"The block that starts in row {block.rows[0]} is not a matrix like the first."
                ) from None
            others.append(name)
        except InputError as error:
            raise InputError(
                f"In matrix {len(squares) + 1}: {error.text}", *error.remedies, place=error.place
            ) from None
    if len(squares) < 2:
        return None
    findings.recipe.layout = "matrices"
    findings.detail(
        f"A matrix for each judge, {'each on its own sheet' if len(sheets) > 1 else 'one below the other'}."
    )
    if others:
        findings.change(f"Left out {counted(len(others), 'sheet')} with no matrix.")
    judges = pd.Index([name for name, _ in squares])
    if not judges.is_unique or "" in judges:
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
    people = people_named(of_row, judges, findings)
    return proximity_panel(people, objects, (of_row, a, b), values, options.similarity, findings)


def _blocks(cells: Cells) -> list[tuple[str, Cells]]:
    """A sheet cut at repeats of its header, or else at gaps, with the name that stands above or in each corner."""
    filled = cells.codes > 0
    if not 3 <= filled.shape[1] <= 202:
        return []
    alone = filled[:, 0] & ~filled[:, 1:].any(axis=1)
    first = int(np.argmax(filled.sum(axis=1) >= filled.shape[1] - 1))
    header = cells.codes[first, 1:]
    if np.isin(cells.codes[first + 1 : first + 3, 0], header).all() and not is_number(cells.line(first)[0]):
        starts = np.flatnonzero(np.isin(cells.codes[:, 1:], header).all(axis=1) & (filled[:, 1:].sum(axis=1) > 1))
        starts = starts[[len(set(cells.codes[row, 1:].tolist())) >= len(header) for row in starts]]
    elif all(is_number(text) or not text for text in cells.line(first)):
        alone[alone] = [not is_number(text) for text in cells.texts[cells.codes[alone, 0]]]
        starts = np.flatnonzero(~alone & np.concatenate([[True], (np.diff(cells.rows) > 1) | alone[:-1]]))
        if len(starts) == 1 and len(filled) % filled.shape[1] == 0:
            starts = np.arange(0, len(filled), filled.shape[1])
    else:
        return []
    if not len(starts):
        return []
    titled = (starts > 0) & alone[starts - 1] & ~np.isin(cells.codes[starts - 1, 0], header)
    names = cells.texts[cells.codes[starts - (titled & titled[-1]), 0]]
    ends = [*(starts - titled)[1:], len(filled)]
    return [
        (name if title or name != "0" else "", cells.part(slice(start, end)).trimmed())
        for name, title, start, end in zip(names, titled, starts, ends)
    ]
