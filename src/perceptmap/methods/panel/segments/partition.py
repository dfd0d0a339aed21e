"""Segments of judges, and the segments that other weights would give."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptmap.compute import Floats, Ints
from perceptmap.methods.statistics.kmeans.reweighted import lloyd


@dataclass(frozen=True, eq=False)
class Segments:
    """Judges in segments numbered from 0, with the features, (judges, objects, features), that put them there."""

    features: Floats
    weights: Floats
    labels: Ints

    @cached_property
    def flat(self) -> Floats:
        """A row for each judge."""
        return self.features.reshape(len(self.features), -1)

    def under(self, draws: Floats) -> Ints:
        """The segments that each row of weights would give. They keep their numbers."""
        return lloyd(self.flat, draws, np.broadcast_to(self.labels, draws.shape), self.labels.max() + 1, 3)

    def blind_to(self, first: Ints, second: Ints) -> Ints:
        """For each pair, the segments that would be found if every judge had put both at their midpoint."""
        gaps = (self.features[:, first] - self.features[:, second]).transpose(1, 0, 2) / np.sqrt(2)
        shape = len(first), len(self.labels)
        starts = np.broadcast_to(self.labels, shape)
        return lloyd(self.flat, np.broadcast_to(self.weights, shape), starts, self.labels.max() + 1, 6, gaps)
