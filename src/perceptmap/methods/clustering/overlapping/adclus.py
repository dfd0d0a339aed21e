"""ADCLUS: the similarity of two objects is the summed weight of the clusters that hold both."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Remedy, Result, quoted
from perceptmap.compute import DEFAULT_SEED, Bools, Floats, threads
from perceptmap.data import Dissimilarities, as_dissimilarities, canonical_order, check_count
from perceptmap.data.dissimilarities import check_symmetry, condensed, labelled_square
from perceptmap.methods.mds.analysis import mds
from perceptmap.methods.mds.principal import scalar_products, square_form

from .search import TIED, fit_weights, search

MAX_OBJECTS = 300
MAX_CLUSTERS = 40

Sets: TypeAlias = Iterable[Iterable[Hashable]]


@dataclass(frozen=True, eq=False, repr=False)
class AdclusFit(Result):
    """Overlapping clusters, numbered from 1: the fixed ones as given, then the others by falling weight.

    Attributes
    ----------
    membership
        Objects x clusters, True for a member.
    vaf
        The share of the similarities' variance that the clusters account for.
    unique_vaf
        How much `vaf` falls when a cluster is removed and the other weights are refitted.
    pairs
        Each observed pair's similarity, fitted value and residual.
    coordinates
        A map of the objects, on which the clusters are drawn.
    starts_at_best
        How many starts reached this fit; 0 if there was nothing to search for.
    """

    membership: pd.DataFrame
    weights: pd.Series
    constant: float
    vaf: float
    unique_vaf: pd.Series
    pairs: pd.DataFrame
    coordinates: pd.DataFrame
    starts_at_best: int
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    @property
    def clusters(self) -> list[list[Hashable]]:
        """The members of each cluster, in the form that `fixed` and `start` take."""
        return [column.index[column].tolist() for _, column in self.membership.items()]


def adclus(
    similarities: pd.DataFrame | ArrayLike | Dissimilarities,
    n_clusters: int | None = None,
    *,
    fixed: Sets = (),
    start: Sets = (),
    n_starts: int = 24,
    dissimilarity: bool = False,
    symmetrize: bool = False,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> AdclusFit:
    """Find overlapping clusters, or weigh given ones.

    Parameters
    ----------
    similarities : DataFrame or array of shape (n_objects, n_objects) or (n_pairs,), or Dissimilarities
        A square matrix, one triangle of it, or a condensed vector. The diagonal is ignored and NaN is missing.
        `Dissimilarities` are subtracted from their largest value.
    n_clusters : int, default=None
        How many in all. By default as many as are given, or else a third of the objects, up to 8.
    fixed : sequence of sequences of labels, default=()
        Clusters that are kept as they are. If there are no others, only weights are fitted.
    start : sequence of sequences of labels, default=()
        Clusters that the search begins from and may change.
    n_starts : int, default=24
        Independent searches, of which the best is kept.
    dissimilarity : bool, default=False
        The matrix holds dissimilarities, which are subtracted from their largest value.
    symmetrize : bool, default=False
        Average the two triangles where they differ.
    seed : int, default=1
        Of the searches.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    AdclusFit
        `membership` (n_objects, n_clusters), the clusters' `weights`, the `constant`, and the share explained, `vaf`.

    References
    ----------
    Shepard and Arabie (1979), Psychological Review. Arabie and Carroll (1980), Psychometrika.

    Examples
    --------
    >>> import perceptmap as pm
    >>> similarities = pm.read_similarities("examples/simulated_drink_similarities.csv")
    >>> fit = pm.adclus(similarities, 4)
    >>> fit.membership.shape
    (12, 4)
    >>> round(fit.vaf, 2)
    0.85
    """
    if dissimilarity:
        similarities = as_dissimilarities(similarities, symmetrize=symmetrize)
    square, labels, notes = _read(similarities, symmetrize)
    order = canonical_order(labels)
    kept = _indicators(fixed, labels)
    given = np.vstack([kept, _indicators(start, labels)])
    if n_clusters is None:
        n_clusters = len(given) or min(len(labels) // 3, 8)
    most = min(MAX_CLUSTERS, int(np.isfinite(square).sum()) // 2 - 1)
    check_count("n_clusters", n_clusters, max(len(given), 1), most)
    check_count("n_starts", n_starts, 1)
    member, starts_at_best = np.pad(given, ((0, n_clusters - len(given)), (0, 0))), 0
    if n_clusters > len(kept):
        with threads(n_jobs):
            found, losses = search(square[np.ix_(order, order)], member[:, order], len(kept), n_starts, seed)
        member[:, order], starts_at_best = found, int((losses <= losses.min() + TIED).sum())
        member = member[member.any(axis=1)]
    if len(member) < n_clusters:
        notes += (f"Only {len(member)} of the {n_clusters} clusters asked for are kept: no other improved the fit.",)

    a, b = np.nonzero(np.triu(np.isfinite(square)))
    values, pairs = square[a, b], (member[:, a] & member[:, b]).T
    weights, constant, vaf = fit_weights(values, pairs)
    fitted = constant + pairs @ weights
    unique = np.array([vaf - fit_weights(values, np.delete(pairs, k, axis=1))[2] for k in range(len(member))])
    ranked = np.r_[: len(kept), len(kept) + np.argsort(-(weights[len(kept) :] / np.ptp(values)).round(9), stable=True)]
    numbers = pd.Index(np.arange(1, len(member) + 1), name="cluster")
    return AdclusFit(
        membership=pd.DataFrame(member[ranked].T, labels, numbers),
        weights=pd.Series(weights[ranked], numbers, name="weight"),
        constant=constant,
        vaf=vaf,
        unique_vaf=pd.Series(unique[ranked].clip(0), numbers, name="unique_vaf"),
        pairs=pd.DataFrame(
            {"object_a": labels[a], "object_b": labels[b], "similarity": values, "fitted": fitted}
        ).assign(residual=values - fitted),
        coordinates=_map(square, labels, seed),
        starts_at_best=starts_at_best,
        settings={"n_clusters": n_clusters, "n_fixed": len(kept), "n_starts": n_starts, "seed": seed},
        notes=notes,
    )


def _read(
    data: pd.DataFrame | ArrayLike | Dissimilarities, symmetrize: bool
) -> tuple[Floats, pd.Index, tuple[str, ...]]:
    """The similarities as a symmetric matrix with NaN on the diagonal, their labels, and what was done to them."""
    if isinstance(data, Dissimilarities):
        _check_objects(len(data))
        top = np.fmax.reduce(data.values)
        values, labels = top - data.values, data.labels
        notes, hollow = (*data.notes, f"Each dissimilarity d was converted to {top:g} - d."), False
    else:
        if np.ndim(data) == 1:
            n = len(as_dissimilarities(np.zeros(np.size(data))))
            data = square_form(np.asarray(data, dtype=float)) + np.diag(np.full(n, np.nan))
        raw, labels = labelled_square(data)
        _check_objects(len(labels))
        values, asymmetry = condensed(raw)
        notes = tuple(getattr(data, "attrs", {}).get("notes", ()))
        notes += check_symmetry(raw, labels, asymmetry, np.fmax.reduce(np.abs(values)), symmetrize)
        hollow = not np.diagonal(raw).any()
    if np.isinf(values).any():
        raise InputError("A similarity is infinite. Correct the cell, or leave it empty if it is missing.")
    square = square_form(values) + np.diag(np.full(len(labels), np.nan))
    if len(unseen := np.flatnonzero(np.isnan(square).all(axis=0))):
        raise InputError(f"There is no similarity for {quoted(labels[unseen])}. Leave such objects out.")
    if np.nanmax(values) - np.nanmin(values) <= 1e-12 * np.nanmax(np.abs(values)):
        raise InputError("All the similarities are equal, so there are no clusters to find.")
    if hollow and _like_distances(square):
        raise InputError(
            "The diagonal is 0 and the cells behave like distances. If they are similarities, leave it empty.",
            Remedy("If they are distances", dissimilarity=True),
        )
    if missing := int(np.isnan(values).sum()):
        notes += (f"{missing:,} of the {len(values):,} pairs are missing, and were left out of the fit.",)
    return square, labels, notes


def _check_objects(n: int) -> None:
    if not 3 <= n <= MAX_OBJECTS:
        raise InputError(f"Overlapping clusters need from 3 to {MAX_OBJECTS} objects; there are {n:,}.")


def _like_distances(square: Floats) -> bool:
    """Structure in similarities shows as large eigenvalues of one sign, and in distances of the other."""
    roots = np.linalg.eigvalsh(scalar_products(np.nan_to_num(square - np.nanmean(square))))
    return bool(np.nanmin(square) >= 0 and roots[-1] > -1.5 * roots[0])


def _indicators(clusters: Sets, labels: pd.Index) -> Bools:
    rows, names = list[Bools](), labels.astype(str)
    for cluster in clusters:
        if isinstance(cluster, str) or not isinstance(cluster, Iterable):
            raise InputError(f"Each cluster is a list of objects, as in [['a', 'b'], ['b', 'c']]; got {cluster!r}.")
        members = [str(name) for name in cluster]
        if unknown := [name for name in members if name not in names]:
            raise InputError(f"The matrix has no object {quoted(unknown)}. It has {quoted(labels)}.")
        if not 2 <= len(set(members)) < len(labels):
            raise InputError(f"A cluster needs two objects or more, but not all of them; got {quoted(members) or 0}.")
        if any((row == names.isin(members)).all() for row in rows):
            raise InputError(f"The cluster of {quoted(members)} is given twice. Give it once.")
        rows.append(names.isin(members))
    return np.array(rows, dtype=bool).reshape(-1, len(labels))


def _map(square: Floats, labels: pd.Index, seed: int) -> pd.DataFrame:
    """Ranks keep tight clusters from collapsing to points, and a few large similarities from ruling the map."""
    values = condensed(square)[0]
    values = np.round((np.nanmax(values) - values) / (np.nanmax(values) - np.nanmin(values)), 9)
    values[np.isnan(values)] = np.nanmedian(values)
    ranks = pd.Series(values).rank(pct=True).to_numpy()
    return mds(Dissimilarities(0.25 + ranks, labels), 2, level="ratio", seed=seed).coordinates
