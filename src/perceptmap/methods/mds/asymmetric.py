"""Asymmetric proximities: a map of their symmetric part, with the rest as drift (Borg and Groenen 2005)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Note, Remedy, Result, quoted
from perceptmap.base.choices import Level, Ties
from perceptmap.compute import DEFAULT_SEED, Floats
from perceptmap.data import Dissimilarities, canonical_order, coordinate_frame
from perceptmap.data.dissimilarities import condensed, labelled_square
from perceptmap.data.pairs import pair_of
from perceptmap.methods.proximity.direction import are_distances

from .analysis import MdsFit, mds

_LISTED = 20


@dataclass(frozen=True, eq=False, repr=False)
class AsymmetricFit(Result):
    """A map of what the two directions share, and what they do not.

    An object *leans* to another if its row has that one as closer than the reverse: more of its buyers switch to it,
    or it is more often mistaken for it. A lean is half the difference between the two cells.

    Attributes
    ----------
    symmetric : MdsFit
        The map of the mean of the two triangles.
    drift : DataFrame, objects by dimensions
        The mean of each object's leans, each taken along the line to the other object.
    asymmetric_share : float
        The leans' share of the variance of the cells off the diagonal.
    gains : Series
        How far the others lean to each object, on average.
    ranked_share : float
        The share of the leans' sum of squares that differences in `gains` account for.
    pairs : DataFrame
        The twenty largest leans: `from`, `to`, and the cells as given, `forward` and `back`.
    """

    symmetric: MdsFit
    drift: pd.DataFrame
    asymmetric_share: float
    gains: pd.Series
    ranked_share: float
    pairs: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    @property
    def coordinates(self) -> pd.DataFrame:
        """Of the symmetric map."""
        return self.symmetric.coordinates

    @property
    def stress(self) -> float:
        """Stress-1 of the symmetric map."""
        return self.symmetric.stress


def asymmetric_mds(
    matrix: pd.DataFrame | ArrayLike,
    n_dims: int = 2,
    *,
    similarity: bool | None = None,
    counts: bool | None = None,
    level: Level | None = None,
    ties: Ties = "primary",
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> AsymmetricFit:
    """Map a matrix whose two triangles differ, such as brand switching or confusions.

    Parameters
    ----------
    matrix : DataFrame or array of shape (n_objects, n_objects)
        From the row's object to the column's. NaN is missing.
    n_dims : int, default=2
        Dimensions of the map.
    similarity : bool, default=None
        Whether large values mean close. By default they do if the diagonal is large, and do not if the cells
        show that they are distances. Otherwise it must be given.
    counts : bool, default=None
        The cells count moves between objects of different sizes, so divide each by what the two sizes lead one to
        expect. By default if they are whole-number similarities, and the largest row total is 1.5 times the least.
    level : {"ratio", "interval", "spline", "ordinal"}, default=None
        As for `mds`. By default ordinal, but interval for few objects or if the ordinal map collapses.
    ties : {"primary", "secondary"}, default="primary"
        As for `mds`.
    seed : int, default=1
        Seed of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    AsymmetricFit
        `coordinates` and `drift` (n_objects, n_dims), the `asymmetric_share`, and each object's `gains`.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> fit = pm.asymmetric_mds(pd.read_csv("examples/simulated_switching.csv", index_col=0))
    >>> fit.gains.idxmax()
    'Fizz Zero'
    """
    given, labels = labelled_square(matrix)
    notes = list(matrix.attrs.get("notes", ())) if isinstance(matrix, pd.DataFrame) else []
    if similarity is None and isinstance(matrix, pd.DataFrame):
        similarity = matrix.attrs.get("similarity")
    n = len(given)
    if n < 3 or np.isnan(given + given.T)[~np.eye(n, dtype=bool)].all():
        raise InputError("Asymmetry needs three objects or more, and both triangles. For one triangle, use mds.")
    if counts and similarity is False:
        raise InputError("are similarities, not dissimilarities. Leave one of the two out.", option="counts")
    similarity = bool(counts) or _is_similarity(given, similarity, notes)
    values = given.astype(float)
    if counts or (counts is None and similarity and _are_counts(values)):
        values, counts = _relative(values, labels, notes), True
    np.fill_diagonal(values, np.nan)
    closeness = values if similarity else -values
    means, _ = condensed(values)
    if similarity:
        top = np.nanmax(values) if counts else np.nanmax(given)
        means = top - means
        notes.append(f"Each mean similarity s was converted to {top:g} - s.")
    options = {"ties": ties, "seed": seed, "n_jobs": n_jobs}
    fit = _symmetric_map(Dissimilarities(means, labels), n_dims, level, options, notes)
    leans = (closeness - closeness.T) / 2
    both = ~np.isnan(leans)
    leans[~both], partners = 0, both.sum(axis=1).clip(1)
    drift = _pulls(leans, fit.coordinates.to_numpy()) / partners[:, None]
    gains, squares = leans.sum(axis=0) / (partners + 1), float((leans**2).sum())
    unranked = float(((leans - (gains - gains[:, None]))[both] ** 2).sum())
    return AsymmetricFit(
        symmetric=fit,
        drift=coordinate_frame(drift, fit.coordinates.index),
        asymmetric_share=squares and squares / float(values[both].var() * both.sum()),
        gains=pd.Series(gains, fit.coordinates.index, name="gain"),
        ranked_share=squares and max(1 - unranked / squares, 0.0),
        pairs=_largest(leans, given, labels),
        settings={**fit.settings, "similarity": similarity, "counts": bool(counts)},
        notes=(*notes, *fit.notes),
    )


def _symmetric_map(
    data: Dissimilarities, n_dims: int, level: Level | None, options: dict[str, Any], notes: list[str]
) -> MdsFit:
    """Unless a level is given, the ordinal map if the objects are enough to hold it."""
    if level is None and len(data) > 4 * n_dims:
        if not (fit := mds(data, n_dims, level="ordinal", **options)).collapsed:
            return fit
        notes.append(Note("The ordinal map collapsed, so the interval level was used."))
    return mds(data, n_dims, level=level or "interval", **options)


def _pulls(leans: Floats, points: Floats) -> Floats:
    """The sum of each object's leans, each along the line to the other object."""
    distances = scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(points))
    per_length = leans / np.where(distances > 1e-9 * distances.max(), distances, np.inf)
    return per_length @ points - per_length.sum(axis=1)[:, None] * points


def _is_similarity(square: Floats, said: bool | None, notes: list[str]) -> bool:
    if said is not None:
        return said
    diagonal, rest = np.diagonal(square), square[~np.eye(len(square), dtype=bool)]
    remedies = (
        Remedy("If these count moves, as in brand switching", counts=True),
        Remedy("For other similarities", similarity=True),
    )
    blank = np.isnan(diagonal).all()
    if not blank and np.nanmean(diagonal) > np.nanmean(rest):
        notes.append(Note("The diagonal is large, so large values were taken to mean close."))
        return True
    if blank or not are_distances(square):
        raise InputError(
            "The matrix does not show whether large values mean close or far.",
            *remedies,
            Remedy("For dissimilarities", similarity=False),
        )
    notes.append(Note("The cells behave as distances, so large values were taken to mean far apart.", *remedies))
    return False


def _are_counts(square: Floats) -> bool:
    """Ratings are whole numbers too, but they have one value all along their diagonal, or none, and a low top."""
    totals, diagonal = np.nansum(square, axis=1), np.nan_to_num(np.diagonal(square))
    whole = np.nanmin(square) >= 0 and not np.nansum(square % 1)
    return bool(
        whole
        and totals.max() > 1.5 * totals.min()
        and (np.ptp(diagonal) > diagonal.min() / 2 or np.nanmax(square) > 100)
    )


def _relative(square: Floats, labels: pd.Index, notes: list[str]) -> Floats:
    """Counts over their expectation. One size serves an object's row and column, so net flows keep their sign."""
    if np.nanmin(square) < 0:
        raise InputError("cannot be negative, but some cells are. Leave it out.", option="counts")
    sizes = (np.nansum(square, axis=0) + np.nansum(square, axis=1)) / 2
    if not sizes.all():
        raise InputError(f"Nothing moved to or from {quoted(labels[sizes == 0])}, so it has no place. Leave it out.")
    said = "The cells were taken as counts, and each divided by what the sizes of its two objects lead one to expect."
    notes.append(Note(said, Remedy("To map them as they stand", counts=False)))
    return square * sizes.sum() / np.outer(sizes, sizes)


def _largest(leans: Floats, given: Floats, labels: pd.Index) -> pd.DataFrame:
    order = canonical_order(labels)
    sizes = np.abs(scipy.spatial.distance.squareform(leans[np.ix_(order, order)], checks=False))
    top = np.argsort(-sizes, kind="stable")[: min(_LISTED, np.count_nonzero(sizes))]
    a, b = (order[side] for side in pair_of(top, len(labels)))
    a, b = np.where(leans[a, b] > 0, [a, b], [b, a])
    return pd.DataFrame({"from": labels[a], "to": labels[b], "forward": given[a, b], "back": given[b, a]})
