"""A least-squares MDS problem: dissimilarities, weights, level and loss."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import scipy

from perceptmap.base.choices import Level, Ties
from perceptmap.compute import Floats, Ints, run_cancellable
from perceptmap.data.pairs import among, count_objects
from perceptmap.methods.mds.engine import Problems, prepare
from perceptmap.methods.mds.principal import path_coordinates, principal_coordinates

TINY = 25  # Up to this many objects, the rough form of a problem saves nothing.
_BYTES = {"ratio": (8, 44), "interval": (104, 208), "spline": (128, 232), "ordinal": (100, 108)}


@dataclass(frozen=True, eq=False)
class Model:
    """Condensed dissimilarities and weights, and the kind of map wanted. A pair of weight 0 is NaN."""

    values: Floats
    weights: Floats | None
    n_dims: int
    level: Level
    ties: Ties
    squared: bool = False

    def __len__(self) -> int:
        return count_objects(self.values)

    def among(self, objects: Ints) -> Self:
        """The model of some of the objects, in the order given."""
        weights = None if self.weights is None else among(self.weights, objects)
        return replace(self, values=among(self.values, objects), weights=weights)

    def known_weights(self) -> Floats:
        """Weights that are 0 for missing pairs; empty if all pairs count alike."""
        if self.weights is None and not self.has_gaps:
            return np.empty(0)
        return np.where(np.isnan(self.values), 0.0, 1.0 if self.weights is None else self.weights)

    def links(self) -> Ints | int:
        """How many pairs count for each object."""
        if not self.has_gaps:
            return len(self) - 1
        return scipy.spatial.distance.squareform(self.known_weights() > 0).sum(axis=1)

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any pair is missing."""
        return bool(np.isnan(self.values @ self.values))

    def classical_starts(self) -> Floats:
        """The classical map. If many pairs are missing, also that of the shortest paths through the known ones.

        Where only near pairs are known, filling gaps with the mean folds the map, and paths unfold it.
        """
        starts = [principal_coordinates(self.values, self.n_dims)]
        if self.has_gaps and np.isnan(self.values).mean() > 0.25:
            starts.append(run_cancellable(path_coordinates, self.values, self.n_dims, size=10 * len(self.values)))
        return np.array(starts)

    def bytes_per_pair(self) -> int:
        """What a fit allocates at its peak."""
        complete, weighted = _BYTES[self.level]
        return (weighted if self.has_gaps or self.weights is not None else complete) + 8 * self.squared

    def exact(self) -> Problems:
        """The problem itself."""
        return prepare(self.values, self.level, self.ties, self.weights, squared=self.squared)

    def exact_up_to(self, n_objects: int) -> Problems:
        """The problem itself if it has at most so many objects, and otherwise its rough form."""
        return self.exact() if len(self) <= n_objects else self.rough()

    def rough(self, most_bins: int = 1024) -> Problems:
        """The problem in single precision, with its transformation fitted on bins."""
        bins = int(np.clip(len(self.values) // 24, 48, most_bins))
        rough = partial(prepare, squared=self.squared, dtype=np.float32, bins=bins)
        return run_cancellable(rough, self.values, self.level, self.ties, self.weights, size=len(self.values))
