"""A labelled dissimilarity (distance) matrix, in condensed form."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Place, Record, Remedy, quoted
from perceptmap.compute import Floats, check_pairs, chunks, read_only, run

from .checks import numbers
from .labels import check_labels, labelled_sides, with_flat_labels
from .matrix_kernels import condense
from .pairs import count_objects, pair_of

MAX_OBJECTS = 30_000
IF_SIMILARITIES = Remedy("If these are similarities", similarity=True)
_IF_DIRECTED = " To map how the two directions differ, use perceptmap asymmetric."
_ROUNDING = 1e-6  # Relative to the largest cell. It allows for single precision.


@dataclass(frozen=True, eq=False)
class Dissimilarities(Record):
    """Non-negative values for each pair, in the order of `scipy.spatial.distance.pdist`. NaN is missing.

    `people` says that the objects are known to be respondents, as on a `Table`.
    """

    values: Floats
    labels: pd.Index
    notes: tuple[str, ...] = ()
    people: bool = False

    def __post_init__(self) -> None:
        check_labels(self.labels, "object")
        n = len(self.labels)
        if n < 2 or self.values.shape != (n * (n - 1) // 2,):
            raise InputError(f"{self.values.size} values are not the pairs of {n} objects (2 at least).")
        low, high = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        if low < 0 or high == np.inf:
            k = int(np.argmax((self.values < 0) | np.isinf(self.values)))
            raise InputError(
                f"The dissimilarity of {quoted(self.labels[np.array(pair_of(k, n))])} is {self.values[k]:g}, but it "
                "must be finite and not negative.",
                Remedy("If these are similarities or correlations", similarity=True),
            )
        object.__setattr__(self, "values", read_only(self.values))

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def from_square(
        cls, square: Floats, labels: pd.Index, *, symmetrize: bool = False, notes: tuple[str, ...] = ()
    ) -> Self:
        """From a square matrix or one triangle of it. `symmetrize` averages cells with their mirror images."""
        values, asymmetry = condensed(square)
        size = float(np.fmax.reduce(values, initial=0.0))
        diagonal = np.nan_to_num(np.diagonal(square))
        if np.abs(diagonal).max() > _ROUNDING * size:
            if not symmetrize or diagonal.mean() > np.nanmean(values):
                k = int(np.abs(diagonal).argmax())
                raise InputError(
                    f"'{labels[k]}' differs from itself by {diagonal[k]:g}, but a diagonal of dissimilarities is 0."
                    + (_IF_DIRECTED if asymmetry > _ROUNDING * size else ""),
                    IF_SIMILARITIES,
                    Remedy("To ignore a small diagonal and average the two triangles", symmetrize=True),
                    place=Place(object=str(labels[k])),
                )
            notes += ("The diagonal was not zero, and was ignored.",)
        return cls(values, labels, notes + check_symmetry(square, labels, asymmetry, size, symmetrize))

    def to_frame(self) -> pd.DataFrame:
        """The square matrix, labelled."""
        check_pairs(len(self), 32, "A square table")
        square = scipy.spatial.distance.squareform(self.values, checks=False)
        return pd.DataFrame(square, index=self.labels, columns=self.labels.rename(None))


DissimilaritiesLike: TypeAlias = Dissimilarities | pd.DataFrame | ArrayLike


def as_dissimilarities(data: DissimilaritiesLike, *, symmetrize: bool = False) -> Dissimilarities:
    """Dissimilarities from themselves, a square array or DataFrame, or a condensed vector."""
    if isinstance(data, Dissimilarities):
        return data
    if np.ndim(data) == 1:
        values = numbers(pd.DataFrame(data)).ravel() if isinstance(data, pd.Series) else _floats(data)
        n = count_objects(values)
        check_size(n)
        return Dissimilarities(values.astype(float, copy=False), pd.RangeIndex(n, name="object"))
    return Dissimilarities.from_square(*labelled_square(data), symmetrize=symmetrize)


def labelled_square(data: pd.DataFrame | ArrayLike) -> tuple[Floats, pd.Index]:
    """A square matrix as floats, with its columns put in the order of its rows."""
    shape = np.shape(data)
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 2:
        raise InputError(
            f"Expected a square matrix of two or more objects; got shape {shape}. To read a file use "
            "read_dissimilarities; for objects by variables use dissimilarities or mds_from_profiles."
        )
    check_size(shape[0])
    if not isinstance(data, pd.DataFrame):
        return _floats(data), pd.RangeIndex(shape[0], name="object")
    data = with_flat_labels(data)
    if len(sides := labelled_sides(data)) == 1:
        data = data.set_axis(sides[0], axis=0).set_axis(sides[0], axis=1)
    rows, columns = data.index.astype(str), data.columns.astype(str)
    check_labels(rows, "row")
    check_labels(columns, "column")
    if len(unmatched := rows.symmetric_difference(columns)):
        raise InputError(f"Rows and columns must name the same objects, but only one has {quoted(unmatched)}.")
    return numbers(data if rows.equals(columns) else data.iloc[:, columns.get_indexer(rows)]), data.index.rename(
        "object"
    )


def condensed(square: Floats) -> tuple[Floats, float]:
    """The mean of the two triangles (or the one given), and the largest difference between them."""
    n = len(square)
    check_pairs(n, 8, "A matrix of dissimilarities")
    rows = square.T if square.flags.f_contiguous else np.ascontiguousarray(square)
    values = np.empty(n * (n - 1) // 2)
    return values, max(run(lambda part: condense(rows, part.start, part.stop, values), chunks(n, 256)))


def check_symmetry(
    square: Floats, labels: pd.Index, asymmetry: float, size: float, symmetrize: bool
) -> tuple[str, ...]:
    """Refuse asymmetry beyond rounding error, or, if it is to be averaged, return a note that says so."""
    if asymmetry <= _ROUNDING * size:
        return ()
    if symmetrize:
        return (f"The two triangles differed by up to {asymmetry:.3g}, and were averaged.",)
    i, j = divmod(int(np.nanargmax(np.abs(square - square.T))), len(square))
    raise InputError(
        f"The matrix is not symmetric: '{labels[i]}' to '{labels[j]}' is {square[i, j]:g}, but the reverse is "
        f"{square[j, i]:g}. Correct it if it is mistyped.{_IF_DIRECTED}",
        Remedy("To average the two triangles", symmetrize=True),
        place=Place(column=str(labels[j]), object=str(labels[i])),
    )


def check_complete(data: Dissimilarities, remedy: str = "Supply it, or leave one out.") -> None:
    """Refuse a matrix with a gap, or with nothing in it."""
    if np.isnan(size := data.values @ data.values):
        pair = quoted(data.labels[np.array(pair_of(int(np.isnan(data.values).argmax()), len(data)))])
        raise InputError(f"This method needs every pair, but that of {pair} is missing. {remedy}")
    if size == 0:
        raise InputError("Every dissimilarity is 0, so the objects do not differ.")


def check_size(n: int) -> None:
    """Refuse more objects than a matrix of all pairs should hold."""
    if n > MAX_OBJECTS:
        raise InputError(
            f"{n:,} objects are past the limit of {MAX_OBJECTS:,} for a matrix of all pairs. "
            "mds_from_profiles maps a table of any length without one."
        )


def _floats(data: object) -> Floats:
    try:
        values = np.asarray(data)
        return values if values.dtype == np.float32 else values.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"Dissimilarities must be numbers: {error}.") from None
