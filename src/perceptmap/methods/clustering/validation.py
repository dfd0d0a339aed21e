"""Cluster validation: internal indices, stability and a test against no clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from perceptmap.base import Note, Remedy, Result
from perceptmap.base.choices import ClusterMethod
from perceptmap.compute import DEFAULT_SEED, Floats, Ints, chunks
from perceptmap.compute.progress import tracked
from perceptmap.data import check_choice, check_count
from perceptmap.methods.proximity import Scales, Weights
from perceptmap.methods.statistics.kmeans.hartigan import cluster_means, renumbered, residuals

from .arnold import friedman_rubin
from .geometry import Clusterable, Geometry, read, settled, survey_weights
from .groups import Labels, matched
from .indices import Indices, internal_indices
from .methods import Algorithm
from .space import Space
from .stability import MEASURES, stability_measures

_HELD = 1000  # Up to this many objects, the matrix of distances is kept whole.


@dataclass(frozen=True, eq=False, repr=False)
class ClusterValidation(Result):
    """Indices of one partition. One that does not apply, or was not asked for, is NaN.

    Attributes
    ----------
    connectivity, dunn, silhouette
        Lower connectivity is better; the others are better higher.
    within_ss, explained, calinski_harabasz, friedman_rubin
        For Euclidean distances: the sum of squares about the centroids, the share of the total that the clusters
        remove, the ratio of mean squares, and log(|T| / |W|).
    apn, ad, adm, fom
        Stability when each variable is dropped in turn. Lower is better.
    """

    connectivity: float
    dunn: float
    silhouette: float
    within_ss: float
    explained: float
    calinski_harabasz: float
    friedman_rubin: float
    apn: float
    ad: float
    adm: float
    fom: float
    settings: Mapping[str, object]
    notes: tuple[str, ...]


def validate_clusters(
    table: Clusterable,
    labels: Labels,
    *,
    metric: str | None = None,
    standardize: bool = False,
    weights: Weights | None = None,
    scales: Scales | None = None,
    method: ClusterMethod | None = None,
    sample_size: int | None = 5000,
    seed: int = DEFAULT_SEED,
) -> ClusterValidation:
    """Judge any partition, on the table as given.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables), or Dissimilarities
        A symmetric matrix or a condensed vector is taken as dissimilarities. A Table's survey weights are used.
    labels : Series or array of shape (n_objects,)
        Each object's cluster; missing for none. A Series is matched by label.
    metric : str, default=None
        One of those of `dissimilarities`: by default "euclidean", or "gower" with categories or empty cells.
    standardize : bool, default=False
        Give each variable standard deviation 1 first.
    weights : mapping or sequence of shape (n_variables,), default=None
        The weight of each variable, as in `dissimilarities`.
    scales : mapping, default=None
        The scale of variables whose type does not tell, as in `dissimilarities`.
    method : str, default=None
        The method of `cluster` that made the labels. With it, the stability measures are computed too.
        Not "latent-class".
    sample_size : int or None, default=5000
        With more objects than this, what needs all pairs is taken from a random sample of this size. None uses all.
    seed : int, default=1
        Of the sample.

    Returns
    -------
    ClusterValidation
        `connectivity`, `dunn`, `silhouette`, `friedman_rubin`, and with a method `apn`, `ad`, `adm` and `fom`.

    References
    ----------
    Brock, Pihur, Datta and Datta (2008). clValid. Journal of Statistical Software, 25(4).

    Examples
    --------
    >>> import perceptmap as pm
    >>> pm.validate_clusters([[0], [1], [5], [6]], [1, 1, 2, 2]).dunn
    4.0
    """
    data = read(table)
    check_choice("method", method, (None, *(name for name in get_args(ClusterMethod) if name != "latent-class")))
    geometry = settled(data, Geometry(metric, False, seed, weights, scales), standardize)
    space, order = geometry.space(data)
    check_count("sample_size", len(space) if sample_size is None else sample_size, 3)
    codes = matched(labels, space.measure.labels[order.argsort()], survey_weights(data))[0][order]
    rows = space.sample(sample_size or len(space))
    rows = rows[codes[rows] >= 0]
    stable = np.full(len(MEASURES), np.nan)
    if method:
        stable = stability_measures(data, space.take(rows), geometry, Algorithm(method), [renumbered(codes[rows])])[0]
    judged = indices_of(space.take(rows), [codes[rows]])[0]
    settings = {"metric": geometry.metric, "standardize": geometry.standardize, "method": method, "seed": seed}
    found = validation_of(space, codes, judged, stable, settings | {"n_judged": len(rows)})
    if len(space) <= (sample_size or len(space)):
        return found
    text = f"The silhouette, Dunn index, connectivity and stability are those of a random {len(rows):,} objects."
    return replace(found, notes=(*found.notes, Note(text, Remedy("To use more", sample_size=...))))


def validation_of(
    space: Space, codes: Ints, indices: Indices, stable: Floats, settings: Mapping[str, object]
) -> ClusterValidation:
    """The given indices, with the sums of squares of all objects that have a cluster."""
    within = explained = ratio = statistic = np.nan
    if space.measure.euclidean:
        placed, labels = space.take(np.flatnonzero(codes >= 0)), codes[codes >= 0]
        x, weights = placed.points, placed.weights
        centres, total = cluster_means(x, labels, weights)[0], weights @ np.einsum("ij,ij->i", x, x)
        within, dof = float(weights @ residuals(x, labels, centres)), len(x) - len(centres)
        with np.errstate(divide="ignore", invalid="ignore"):
            explained = 1 - within / total
            ratio = (total / np.float64(within) - 1) * dof / np.float64(len(centres) - 1)
        if x.shape[1] <= dof and total:
            statistic = friedman_rubin(placed, [labels], x.shape[1])[0]
    return ClusterValidation(
        **indices._asdict(),
        within_ss=float(within),
        explained=float(explained),
        calinski_harabasz=float(ratio),
        friedman_rubin=float(statistic),
        **dict(zip(MEASURES, stable.tolist())),
        settings=settings,
        notes=space.measure.notes,
    )


def indices_of(space: Space, partitions: Sequence[Ints]) -> list[Indices]:
    """The internal indices of each partition; NaN where there is only one cluster."""
    labels = {k: renumbered(codes) for k, codes in enumerate(partitions) if len(codes) and np.ptp(codes)}
    parts = chunks(len(space), max(100_000 // max(len(space), 1), 16))
    blocks = (
        space.square[rows] if len(space) <= _HELD else space.measure.between(rows, slice(None))
        for rows in tracked(parts, "Judging clusters", len(parts))
    )
    weights = None if space.survey_weights is None else space.weights
    found = dict(zip(labels, internal_indices(blocks, list(labels.values()), weights))) if labels else {}
    return [found.get(k, Indices(np.nan, np.nan, np.nan)) for k in range(len(partitions))]
