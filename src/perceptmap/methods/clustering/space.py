"""The objects to be clustered, as distances and as points."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import Remedy
from perceptmap.compute import Floats, Ints, check_pairs, chunks, sampled
from perceptmap.methods.mds.principal import scalar_products, square_form
from perceptmap.methods.proximity import Measure
from perceptmap.methods.statistics.decomposition import labelled_signs, principal_axes

LANDMARKS = 300
_MOST_AXES = 50


@dataclass(frozen=True, eq=False)
class Space:
    """Objects in canonical order. `pairs` are their condensed distances, where those are at hand.

    `survey_weights` are None if all objects count alike. `by_variable` says that the measure's values, though not
    Euclidean, are variables that are compared one by one, as by Gower's distance.
    """

    measure: Measure
    seed: int
    pairs: Floats | None = None
    survey_weights: Floats | None = None
    by_variable: bool = False

    def __len__(self) -> int:
        return len(self.measure)

    @classmethod
    def of_points(cls, points: Floats, labels: pd.Index, seed: int, notes: tuple[str, ...] = ()) -> Self:
        """Points at straight-line distances."""
        return cls(Measure(np.ascontiguousarray(points), scipy.spatial.distance.cdist, labels, notes, True), seed)

    def sample(self, size: int) -> Ints:
        """A seeded choice of at most `size` objects, in order."""
        return sampled(len(self), size, self.seed)

    def take(self, rows: Ints) -> "Space":
        """Some of the objects, in order."""
        if len(rows) == len(self):
            return self
        some = replace(self.measure, values=self.measure.values[rows], labels=self.measure.labels[rows])
        weights = None if self.survey_weights is None else self.survey_weights[rows]
        return replace(self, measure=some, pairs=None, survey_weights=weights)

    @cached_property
    def weights(self) -> Floats:
        """How much each object counts, with mean 1."""
        return np.ones(len(self)) if self.survey_weights is None else self.survey_weights / self.survey_weights.mean()

    def weighted(self, rows: Floats) -> Floats:
        """A row for each object, scaled so that their sums of squares and products are the weighted ones."""
        return rows if self.survey_weights is None else rows * np.sqrt(self.weights)[:, None]

    def condensed(self) -> Floats:
        """The distances of all pairs."""
        return self.measure.within() if self.pairs is None else self.pairs

    @cached_property
    def square(self) -> Floats:
        """The matrix of distances. For samples only."""
        check_pairs(len(self), 40, "Judging clusters", Remedy("To judge a sample", sample_size=...))
        return square_form(self.condensed())

    @cached_property
    def points(self) -> Floats:
        """Centred coordinates: the values themselves if distances are Euclidean, and else principal coordinates."""
        points = self.measure.values if self.measure.euclidean else self._principal_coordinates()
        return points - self.weights @ points / len(points)

    def plane(self, n_dims: int) -> tuple[Floats, Floats]:
        """The points on their leading principal axes, and the share of their variance on each."""
        squares, axes = principal_axes(weighted := self.weighted(self.points), n_dims)
        scores = self.points @ axes
        return scores * labelled_signs(scores, self.measure.labels), squares[:n_dims] / np.vdot(weighted, weighted)

    def _principal_coordinates(self) -> Floats:
        """Those of the landmarks, to which Gower's (1968) formula adds every object."""
        marks = self.sample(LANDMARKS)
        squares = self.take(marks).square ** 2
        roots, vectors = np.linalg.eigh(scalar_products(squares))
        kept = np.flatnonzero(roots > 1e-9 * roots[-1])[::-1][:_MOST_AXES]
        means, axes = squares.mean(axis=0), vectors[:, kept] / (2 * np.sqrt(roots[kept]))
        return np.vstack([(means - self.measure.between(rows, marks) ** 2) @ axes for rows in chunks(len(self), 4000)])
