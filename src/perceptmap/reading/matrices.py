"""Read one matrix of dissimilarities or similarities."""

import contextlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from ..base import InputError
from ..data import Dissimilarities
from ..data.dissimilarities import check_symmetry, condensed, labelled_square
from ..proximity import from_similarities
from . import vocabulary as usual
from .cells import Grid, Source, find_header, load, read_one
from .cells.header import is_number
from .layouts.pairs import pair_columns, read_pair_matrix
from .layouts.square import Square, read_square
from .layouts.stacks import read_stack
from .options import Names, Options, UnrecognisedError


def read_dissimilarities(
    source: Source,
    *,
    similarity: bool | None = None,
    symmetrize: bool = False,
    missing: Names = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Dissimilarities:
    """Read a square matrix, one triangle of it, or a list of pairs.

    Parameters
    ----------
    source
        A CSV, TSV, Excel or SPSS file, or a DataFrame.
    similarity
        True converts each value s to the largest value minus s. By default the values are dissimilarities, unless
        a list of pairs heads them as similarities; a matrix that looks like similarities is refused.
    symmetrize
        Average the two triangles where they differ.
    missing, sheet, encoding, decimal
        As for `read_panel`.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    return dissimilarities_of(*_read(source, options), source, options)


def read_similarities(
    source: Source,
    *,
    symmetrize: bool = False,
    missing: Names = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read similarities as they stand, from any layout that `read_dissimilarities` takes.

    Returns a labelled, symmetric DataFrame. Its `attrs["notes"]` tell how it was read.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    (square, labels, similarity), notes = _read(source, options)
    values, asymmetry = condensed(square)
    if similarity is False:
        raise InputError("The values are headed as dissimilarities, but similarities are needed. Convert them first.")
    notes += check_symmetry(square, labels, asymmetry, float(np.fmax.reduce(np.abs(values), initial=0)), symmetrize)
    full = scipy.spatial.distance.squareform(values, checks=False)
    np.fill_diagonal(full, np.diagonal(square))
    frame = pd.DataFrame(full, labels.rename("object"), labels.rename(None))
    frame.attrs["notes"] = tuple(notes)
    return frame


def square_of(grids: list[Grid], options: Options) -> tuple[Square, list[str]]:
    """The one matrix in a source's sheets, and the notes of its reading."""
    if len(grids) == 1 and (stack := read_stack(grids, replace(options, similarity=True))):
        raise InputError(f"The file holds {len(stack.judges)} matrices. Use perceptmap panel or indscal (read_panel).")
    return read_one(grids, lambda grid, notes: (_from_grid(grid, options, notes), notes))


def dissimilarities_of(square: Square, notes: list[str], source: Source, options: Options) -> Dissimilarities:
    """Dissimilarities, converted if they are similarities."""
    labels = square.labels.rename("object")
    if square.similarity if options.similarity is None else options.similarity:
        converted = from_similarities(pd.DataFrame(square.values, labels, labels), symmetrize=options.symmetrize)
        return replace(converted, notes=(*notes, *converted.notes))
    if options.similarity is None and square.similarity is None and np.isnan(np.diagonal(square.values)).all():
        if named_similarities(source):
            raise InputError(
                "The file's name speaks of similarities, and it has no diagonal to tell. Say which it holds: "
                "similarity=True (--similarity) or similarity=False (--dissimilarity)."
            )
        notes.append("Took larger values to mean more different. For similarities, add --similarity.")
    return Dissimilarities.from_square(square.values, labels, symmetrize=options.symmetrize, notes=tuple(notes))


def named_similarities(source: Source) -> bool:
    """Whether a file's name says that it holds similarities."""
    name = "" if isinstance(source, pd.DataFrame) else Path(source).stem
    return usual.matches(usual.SIMILARITY, name) and not usual.matches(usual.DISSIMILARITY, name)


def _read(source: Source, options: Options) -> tuple[Square, list[str]]:
    if isinstance(source, pd.DataFrame) and source.shape[0] == source.shape[1] and options.missing is None:
        with contextlib.suppress(InputError):  # What is not a plain square of numbers is read as a file is.
            if not set(source.columns) & {"dissimilarity", "similarity", "distance"}:
                return Square(*labelled_square(source)), []
    return square_of(load(source, options), options)


def _from_grid(grid: Grid, options: Options, notes: list[str]) -> Square:
    try:
        return read_square(grid, options, notes)
    except UnrecognisedError:
        first = grid.line(0)
        if len(first) == 3 and is_number(first[2]) and not is_number(first[0]):  # pairs with no header
            texts = np.append(grid.texts, ["first", "second", "value"])
            codes = np.vstack([np.arange(3) + len(grid.texts), grid.codes])
            grid = replace(grid, codes=codes, texts=texts, rows=np.append(0, grid.rows))
        sheet = find_header(grid, notes)
        if columns := pair_columns(sheet, options):
            return read_pair_matrix(sheet, columns, options)
        raise
