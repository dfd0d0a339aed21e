"""The methods of forming clusters, behind one call."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Ints, check_pairs
from perceptmap.data.dissimilarities import MAX_OBJECTS
from perceptmap.methods.statistics.decomposition import labelled_signs, principal_axes
from perceptmap.methods.statistics.kmeans.hartigan import kmeans, renumbered

from .howard_harris import howard_harris
from .q_factor import q_factor
from .space import Space
from .thresholds import assign, choose_centres, choose_threshold
from .trees import Hierarchy

LINKAGES = ("ward", "average", "complete", "single")
THRESHOLDS = ("sequential-threshold", "parallel-threshold", "parallel-partitioning")
ON_POINTS = ("howard-harris", "howard-harris-components", "kmeans", "parallel-partitioning")


@dataclass(frozen=True)
class Algorithm:
    """A method that can be repeated on samples, on fewer variables and on simulated data."""

    method: str
    n_starts: int | None = None

    def partitions(self, space: Space, counts: Sequence[int]) -> list[Ints]:
        """Labels from 0, none unused, for each count of clusters; with fewer clusters if no more can be formed."""
        if self.method in LINKAGES:
            tree = hierarchy(space, self.method)
            return [tree.cut(k) for k in counts]
        if self.method in THRESHOLDS:
            chosen = (choose_threshold(space, self.method, k) for k in counts)
            return [renumbered(assign(space, self.method, centres, reach, True)) for centres, reach in chosen]
        if self.method == "q-factor":
            return [renumbered(labels) for labels in q_factor(space, counts)]
        x = space.points
        if self.method == "kmeans":
            return [kmeans(x, k, self.starts(len(x)) if k > 1 else 1, space.seed, space.weights) for k in counts]
        if self.method == "howard-harris-components":
            x = x @ principal_axes(space.weighted(x), min(x.shape))[1]
            x *= labelled_signs(x, space.measure.labels)
        path = dict(enumerate(howard_harris(x, max(counts), space.weights), 1))
        return [path[min(k, len(path))] for k in counts]

    def starts(self, n_objects: int) -> int:
        """The starts of k-means: as asked, or from 200 for a small table down to 10 for a large one."""
        return self.n_starts or int(np.clip(20_000 // n_objects, 10, 200))


def around_centres(
    space: Space, method: str, n_clusters: int | None, threshold: float | None, named: Sequence[Hashable] | None
) -> Ints:
    """A threshold method with a given threshold or given centres. A label of -1 is no cluster."""
    if method not in THRESHOLDS:
        raise InputError(f"threshold and centres apply only to the methods {quoted(THRESHOLDS)}.")
    if threshold is not None and not threshold > 0:
        raise InputError(f"threshold must be a distance above 0; got {threshold!r}.")
    reach = threshold or 0.0
    if named is None:
        return assign(space, method, choose_centres(space, n_clusters, reach), reach, False)
    centres = space.measure.labels.astype(str).get_indexer(pd.Index([str(name) for name in named]))
    if unknown := [name for name, row in zip(named, centres) if row < 0]:
        raise InputError(f"No object is called {quoted(unknown)}. The objects are {quoted(space.measure.labels)}.")
    if not 0 < len(set(centres)) == len(centres) == (n_clusters or len(centres)):
        raise InputError("centres must name one object for each cluster, and none twice.")
    return assign(space, method, centres, reach, threshold is None)


def hierarchy(space: Space, method: str) -> Hierarchy:
    """The tree of all objects."""
    if len(space) > MAX_OBJECTS:
        raise InputError(
            f"{len(space):,} objects are past the limit of {MAX_OBJECTS:,} for {method} linkage, which holds the "
            "distances of all pairs. Use the method howard-harris or kmeans."
        )
    check_pairs(len(space), 8, f"{method.capitalize()} linkage", Remedy("To cluster any number", method="kmeans"))
    return Hierarchy(space.condensed(), method, space.weights)
