"""Choosing the number of clusters, by the scree and the silhouette.

The plain silhouette misleads in two ways. It is highest when a few far objects are set against all the others, and
among ticks or categories it climbs until each pattern of answers is a cluster. So it is taken among the bulk of the
objects, and compared with that of data without groups.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.compute import Ints, generator
from perceptmap.methods.statistics.kmeans.hartigan import renumbered

from .methods import Algorithm
from .null_models import independent
from .space import Space
from .trees import Hierarchy
from .validation import indices_of

FIRST_SEARCH, LONGEST_SEARCH = 10, 100
_LONGEST_SCREE = 30
_BULK = 0.9  # A partition with such a share in one cluster only sets a few objects apart.
_NEGLIGIBLE, _CLEAR = 0.005, 0.02  # differences in silhouette
_CLIMB = 1.25  # Ticks with groups repeat their patterns more than independent ones, so their silhouette climbs faster.


class Search(NamedTuple):
    """The sample's partitions by number of clusters, their scree, and the number to take."""

    partitions: dict[int, Ints]
    scree: pd.DataFrame
    n_clusters: int


def search(
    sample: Space, rows: Ints, algorithm: Algorithm, tree: Hierarchy | None, n_clusters: int | None, most: int | None
) -> Search:
    """Without `n_clusters` or `most`, the search doubles for as long as its last number does as well as any."""
    last = max(most or FIRST_SEARCH, min((n_clusters or 0) + 3, _LONGEST_SCREE))
    limit = 0 if most else min(LONGEST_SEARCH, len(sample) // 2)
    while True:
        counts = range(1, min(last, len(sample) - 1) + 1)
        found = [renumbered(tree.cut(k)[rows]) for k in counts] if tree else algorithm.partitions(sample, counts)
        partitions = {k: labels for k, labels in zip(counts, found) if labels.max() + 1 == k}
        scree = scree_of(sample, list(partitions.values()))
        if n_clusters:
            return Search(partitions, scree, n_clusters)
        scree = scree.join(_within_bulk(sample, partitions, algorithm))
        if last not in (best := _best_counts(scree)) or last >= limit:
            return Search(partitions, scree, best[0])
        last = min(2 * last, limit)


def scree_of(space: Space, partitions: list[Ints]) -> pd.DataFrame:
    """By number of clusters: the sum of squares within, the share explained and the indices.

    A cluster's sum of squares is that of its pairs' distances over its size, which needs no centroid.
    """
    squares, counts = space.square**2, pd.Index([labels.max() + 1 for labels in partitions], name="n_clusters")
    members = (np.eye(k)[labels] * space.weights[:, None] for k, labels in zip(counts, partitions))
    within = np.array([np.vdot(squares @ inside, inside / inside.sum(axis=0)) / 2 for inside in members])
    total = space.weights @ squares @ space.weights / (2 * len(space))
    sums = pd.DataFrame({"within_ss": within, "explained": (1 - within / total).round(14)}, counts)
    return pd.concat([sums, pd.DataFrame(indices_of(space, partitions), counts)], axis=1)


def _best_counts(scree: pd.DataFrame) -> list[int]:
    """The numbers that divide the bulk about equally well. One that has no groups is left whole, if it can be."""
    widths, chance = scree["bulk_silhouette"].dropna().round(9), scree["chance_silhouette"].dropna()
    if not (widths - chance > _CLEAR).any():
        sparing = scree["silhouette"].drop(widths.index).dropna().round(9)
        return [int(sparing.index[int(sparing.argmax())]) if len(sparing) else 2]
    merits = (widths - _CLIMB * chance).iloc[: widths.argmax() + 1]  # Chance may lower the number, and never raises it.
    return merits.index[merits >= merits.max() - _NEGLIGIBLE].tolist()


def _within_bulk(sample: Space, partitions: dict[int, Ints], algorithm: Algorithm) -> pd.DataFrame:
    """For each partition that divides the bulk: its silhouette there, and that of as many clusters in noise."""
    shares = {k: np.bincount(labels, sample.weights) / len(sample) for k, labels in partitions.items()}
    whole = max(k for k in partitions if shares[k].max() >= _BULK)
    members = np.flatnonzero(partitions[whole] == shares[whole].argmax())
    dividing = {k: renumbered(labels[members]) for k, labels in partitions.items() if k > whole}
    columns = ["bulk_silhouette", "chance_silhouette"]
    if not dividing or len(members) < 3:
        return pd.DataFrame(columns=columns, dtype=float)
    bulk, counts = sample.take(members), [labels.max() + 1 for labels in dividing.values()]
    rng, quick = generator(sample.seed, "number of clusters"), replace(algorithm, n_starts=3)
    nulls = (_without_groups(bulk, rng) for _ in range(int(np.clip(2000 // len(bulk), 2, 10))))
    chance = np.mean([_silhouettes(null, quick.partitions(null, counts)) for null in nulls], axis=0)
    return pd.DataFrame(dict(zip(columns, (_silhouettes(bulk, [*dividing.values()]), chance))), [*dividing])


def _without_groups(space: Space, rng: np.random.Generator) -> Space:
    if not (space.measure.euclidean or space.by_variable):
        space = Space.of_points(space.points, space.measure.labels, space.seed)
    return Space(replace(space.measure, values=independent(space.measure.values, rng)), space.seed)


def _silhouettes(space: Space, partitions: list[Ints]) -> list[float]:
    return [np.nan_to_num(found.silhouette) for found in indices_of(space, partitions)]
