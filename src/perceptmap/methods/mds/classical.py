"""Classical scaling (Torgerson 1952; Gower 1966)."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Remedy, Result, of_people, quoted
from perceptmap.base.choices import Constant
from perceptmap.compute import Floats, Ints, check_pairs, run_cancellable, threads
from perceptmap.data import DissimilaritiesLike, TableLike, canonical_order, check_choice, check_count, coordinate_frame
from perceptmap.data.pairs import count_objects, pair_of
from perceptmap.methods.statistics.decomposition import cancellable_operator, labelled_signs

from .inputs import check_mappable, checked_input, new_objects
from .principal import ImplicitProducts, scalar_products, square_form

Spectrum = Literal["auto", "all", "leading"]

_ALL_UP_TO = 400
_EXACT_TOTAL_UP_TO = 1000

Total = Callable[[], float]
_LEADING = Remedy("For the leading axes alone", eigenvalues="leading")


@dataclass(frozen=True, eq=False, repr=False)
class ClassicalFit(Result):
    """Principal coordinates.

    Attributes
    ----------
    eigenvalues
        Falling, negative ones included: all of them, or only those of the map's axes.
    lowest_eigenvalue
        Negative unless the dissimilarities are Euclidean. From leading eigenpairs it is exact to about 1% of the first.
    constant
        What was added to the dissimilarities (Cailliez), or half of what was added to their squares (Lingoes).
    mean_squares
        Each object's mean squared dissimilarity, which `place` needs.
    """

    coordinates: pd.DataFrame
    eigenvalues: pd.Series
    lowest_eigenvalue: float
    constant: float
    mean_squares: Floats
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    _find_total: Callable[[], float] = field(default=float, repr=False)

    @cached_property
    def total(self) -> float:
        """The denominator of `explained`, whatever the number of axes: the sum of all eigenvalues' absolute values.

        From leading eigenpairs it is exact for Euclidean data, and for others up to 1,000 objects; past that, to about
        2%. For those others it costs more than the map, so it is found when first needed.
        """
        return self._find_total()

    @property
    def explained(self) -> pd.Series:
        """Each axis's share of `total`."""
        shares = self.eigenvalues.to_numpy()[: self.coordinates.shape[1]].clip(0) / self.total
        return pd.Series(shares, self.coordinates.columns, name="explained")

    def place(self, dissimilarities: TableLike) -> pd.DataFrame:
        """Coordinates for new objects, from their dissimilarities (rows) to all of the map's (Gower 1968)."""
        given, points = new_objects(dissimilarities, self.coordinates), self.coordinates.to_numpy()
        if given.isna().any(axis=None):
            raise InputError(
                f"Classical scaling needs the dissimilarities to {quoted(given.columns[given.isna().any()])} too."
            )
        values = given.to_numpy()
        squares = np.where(values > 0, _corrected(values, self.settings["constant"], self.constant), 0) ** 2
        return coordinate_frame((self.mean_squares - squares) / 2 @ np.linalg.pinv(points).T, given.index)


def classical_mds(
    dissimilarities: DissimilaritiesLike,
    n_dims: int = 2,
    *,
    constant: Constant | None = None,
    eigenvalues: Spectrum = "auto",
    similarity: bool = False,
    symmetrize: bool = False,
    n_jobs: int | None = None,
) -> ClassicalFit:
    """The map whose scalar products best match those that the dissimilarities imply.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,)
        A square matrix, one triangle of it, or a condensed vector.
    n_dims : int, default=2
        Dimensions of the map.
    constant : {"cailliez", "lingoes"}, default=None
        Make the dissimilarities Euclidean first, by the least constant of Cailliez (1983) or Lingoes (1971).
    eigenvalues : {"auto", "all", "leading"}, default="auto"
        "leading" computes only what the map needs, which is far quicker and just as exact. "auto" does so past
        400 objects.
    similarity : bool, default=False
        The matrix holds similarities, which are converted as by `from_similarities`.
    symmetrize : bool, default=False
        Average the two triangles where they differ.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    ClassicalFit
        `coordinates` (n_objects, n_dims), `eigenvalues`, and each axis's share, `explained`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> profiles = pm.read_table("examples/simulated_drink_profiles.csv")
    >>> fit = pm.classical_mds(pm.dissimilarities(profiles))
    >>> fit.explained.round(2).tolist()
    [0.57, 0.37]
    """
    check_choice("constant", constant, (None, *get_args(Constant)))
    check_choice("eigenvalues", eigenvalues, get_args(Spectrum))
    with threads(n_jobs):
        data = checked_input(dissimilarities, similarity, symmetrize)
        n, values = len(data), data.values
        check_count("n_dims", n_dims, 1, n - 1)
        if check_mappable(values, data.labels, n_dims):
            pair = quoted(data.labels[np.array(pair_of(int(np.isnan(values).argmax()), n))])
            raise InputError(f"Classical scaling needs every pair, but that of {pair} is missing. mds allows gaps.")
    whole = eigenvalues == "all" or n <= (_ALL_UP_TO if eigenvalues == "auto" else 2 * n_dims + 20)
    if whole or constant:
        simpler = Remedy("For the leading axes alone", constant=None) if constant else _LEADING
        check_pairs(n, 160 if constant == "cailliez" else 80 if whole else 56, "Classical scaling in full", simpler)
    least = _cailliez if constant == "cailliez" else _lingoes
    added = 0.0 if constant is None else run_cancellable(least, values, size=n**3 / 20)
    values = _corrected(values, constant, added)
    with nullcontext() if whole else threads(n_jobs):
        find = partial(_all_pairs, values) if whole else partial(_leading_pairs, values, canonical_order(data.labels))
        spectrum, vectors, lowest, total, means = run_cancellable(find, n_dims, size=whole * n**3 / 20)
    spectrum[np.abs(spectrum) < 1e-12 * spectrum[0]] = 0
    points = vectors * np.sqrt(spectrum[:n_dims].clip(0))
    notes = data.notes
    if flat := n_dims - int(np.count_nonzero(spectrum[:n_dims] > 0)):
        notes += (f"The last {flat} of the axes have no positive eigenvalue, and are all 0.",)
    return ClassicalFit(
        coordinates=coordinate_frame(points * labelled_signs(points, data.labels), data.labels),
        eigenvalues=pd.Series(spectrum, pd.RangeIndex(1, len(spectrum) + 1, name="axis"), name="eigenvalue"),
        lowest_eigenvalue=lowest if lowest < -1e-9 * spectrum[0] else 0.0,
        _find_total=total,
        constant=added,
        mean_squares=means,
        settings={"n_dims": n_dims, "constant": constant, "eigenvalues": "all" if whole else "leading"}
        | of_people(data.people),
        notes=notes,
    )


def _corrected(values: Floats, kind: Constant | None, constant: float) -> Floats:
    if kind == "lingoes":
        return np.sqrt(values**2 + 2 * constant)
    return values + constant if kind == "cailliez" else values


def _all_pairs(values: Floats, n_dims: int) -> tuple[Floats, Floats, float, Total, Floats]:
    """Falling eigenvalues, the leading eigenvectors, the lowest eigenvalue, the total, and mean squares by object."""
    squares = square_form(values**2)
    spectrum, vectors = np.linalg.eigh(scalar_products(squares))
    total = partial(float, np.abs(spectrum).sum())
    return spectrum[::-1].copy(), vectors[:, ::-1][:, :n_dims], float(spectrum[0]), total, squares.mean(axis=1)


def _leading_pairs(values: Floats, order: Ints, n_dims: int) -> tuple[Floats, Floats, float, Total, Floats]:
    """The same by Lanczos iteration, with no square matrix."""
    products = ImplicitProducts(values)
    spectrum, vectors = products.leading(n_dims, 1e-12)
    lowest = products.lowest(spectrum[0])
    if lowest < -1e-6 * spectrum[0]:  # The caller may yet change the array that the values are a view of.
        kept = np.empty(len(values), float if len(order) <= _EXACT_TOTAL_UP_TO else np.float32)
        np.divide(values, unit := float(np.sqrt(spectrum[0])), out=kept)
        total: Total = partial(_total_with_negatives, kept, unit, order)
    else:
        total = partial(float, products.mean_squares.sum() / 2)
    return spectrum, vectors, lowest, total, products.mean_squares


def _total_with_negatives(values: Floats, unit: float, order: Ints) -> float:
    with threads(None):
        if len(order) <= _EXACT_TOTAL_UP_TO:
            return unit**2 * float(np.abs(np.linalg.eigvalsh(scalar_products(square_form(values**2)))).sum())
        products = ImplicitProducts(values, values.dtype)
        return unit**2 * float(products.mean_squares.sum() / 2 + 2 * products.negative_sum(order))


def _lingoes(values: Floats) -> float:
    products = scalar_products(square_form(values**2))
    return max(-float(np.linalg.eigvalsh(products)[0]), 0.0)


def _cailliez(values: Floats) -> float:
    """The largest eigenvalue of Cailliez's matrix of order 2n."""
    unit, n = values.mean(), count_objects(values)
    if _lingoes(values) <= 1e-12 * n * unit**2:
        return 0.0
    second, first = (scalar_products(square_form((values / unit) ** power)) for power in (2, 1))
    matrix = np.block([[np.zeros((n, n)), 2 * second], [-np.eye(n), -4 * first]])
    if n <= _ALL_UP_TO:
        return float(np.linalg.eigvals(matrix).real.max() * unit)
    start = np.random.default_rng(0).normal(size=2 * n)
    return float(
        scipy.sparse.linalg.eigs(cancellable_operator(matrix), 1, which="LR", v0=start, ncv=60)[0].real[0] * unit
    )
