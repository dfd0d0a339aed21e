"""The interface of panel models."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from perceptmap.base.choices import JudgeLevel, MapRotation, Ties
from perceptmap.compute import Bools, Floats, Ints, sampled
from perceptmap.methods.panel.answers import Answers
from perceptmap.methods.procrustes.stack import centred
from perceptmap.methods.statistics.means import ObjectMeans

_LANDMARKS = 32  # Objects are compared on their distances to at most this many, so that tests grow only with pairs.


class Options(NamedTuple):
    """What a model is told besides the answers."""

    n_dims: int
    seed: int
    level: JudgeLevel = "auto"
    ties: Ties = "primary"
    standardize: bool | None = None
    rotation: MapRotation | None = None
    orientation: tuple[float, ...] = ()  # the matrix, row by row, that turns a tracker's last wave to lie as its first


class Spectrum(NamedTuple):
    """A map with what it leaves out. Rows are NaN for an object that no weighted judge saw."""

    points: Floats  # (objects, dimensions or more), the map's own axes first
    distances: Floats  # (objects, objects) in all of the data's dimensions, in the map's units
    products: Floats  # (objects, objects): scalar products, of which any axis holds a share


class Estimate(NamedTuple):
    """What objects are compared on, with each judge's part in its error."""

    values: Floats  # (objects, features)
    influence: Floats  # (judges, objects, features); see `ObjectMeans`
    sizes: Floats  # by object, its effective number of judges
    landmarks: np.ndarray | None = None  # If the features are distances: the object that each is a distance to.


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """A map of weighted judges. One of weight 0 has no part in it, but has a departure from it all the same."""

    answers: Answers
    weights: Floats
    options: Options
    held: bool = False  # Replicates keep the map's own axes, if the model can.
    origin: Any = None  # The model that this is a refit of. What weights do not change is taken from it.
    needs_attributes: ClassVar[bool] = False
    jumps: ClassVar[bool] = False  # Its fit has local optima.

    def refit(self, weights: Floats) -> Self:
        """The model of the same judges under other weights."""
        return replace(self, weights=weights, origin=self.origin or self)

    @cached_property
    def compact(self) -> tuple[Self, Ints]:
        """The same fit without the judges of weight 0, where that saves work; and which judges it holds."""
        members = np.flatnonzero(self.weights > 0)
        if not self.needs_attributes or len(members) == len(self.weights):
            return self, np.arange(len(self.weights))
        return replace(self, answers=self.answers.of(members), weights=self.weights[members], origin=None), members

    @property
    @abstractmethod
    def spectrum(self) -> Spectrum:
        """The fit."""

    @property
    def points(self) -> Floats:
        """The map: (objects, dimensions)."""
        return self._turned(self.spectrum.points[:, : self.options.n_dims])

    def _turned(self, principal: Floats) -> Floats:
        """From the model's own axes to those of the map."""
        turn = self.options.orientation
        return principal @ np.reshape(turn, (self.options.n_dims, -1)) if turn else principal

    def explained(self, points: Floats) -> Floats:
        """The share of all the variation between objects on each axis of the map, however that has been turned."""
        products, axes = self.spectrum.products, np.nan_to_num(points - np.nanmean(points, axis=0))
        held = np.einsum("ia,ia->a", axes, products @ axes) / np.maximum((axes**2).sum(axis=0), 1e-300)
        return held / np.trace(products)

    @abstractmethod
    def replicates(self, draws: Floats) -> Floats:
        """The map under each row of weights near the model's own: (rows, objects, dimensions), in any orientation."""

    @property
    @abstractmethod
    def views(self) -> Floats:
        """(judges, objects, features): how each judge sees the objects, in a frame that all share, and centred."""

    @cached_property
    def means(self) -> ObjectMeans:
        """Of the shared attributes. Tick rates are left as they are, so that they stay rates."""
        return ObjectMeans(self.answers.cube, self.weights, adjust=not self.answers.kind.binary)

    @cached_property
    def counted(self) -> Bools:
        """(judges, objects): whose answers each object's estimate rests on."""
        return self.answers.seen

    @cached_property
    def estimate(self) -> Estimate:
        """Mean ratings where judges share attributes, and otherwise mean distances."""
        if self.answers.kind.shared_attributes:
            return Estimate(self.means.values, self.means.influence, self.means.sizes)
        landmarks = sampled(self.answers.cube.shape[1], _LANDMARKS, self.options.seed)
        means = ObjectMeans(self.answers.distances[..., landmarks], self.weights, adjust=False)
        return Estimate(means.values, means.influence, means.sizes, landmarks)

    def agreement(self) -> float:
        """The share of the variation in the judges' answers that the panel's mean holds."""
        answers, members = self.answers, self.weights > 0
        given = (
            answers.cube
            if answers.kind.shared_attributes
            else answers.distances + np.diag(np.full(answers.seen.shape[1], np.nan))
        )
        given, weights = given[members], self.weights[members]
        means = (
            self.means.values if answers.kind.shared_attributes else ObjectMeans(given, weights, adjust=False).values
        )
        shape = given.shape if answers.kind.shared_attributes else (len(given), -1, 1)
        rest, whole = (np.nansum(centred(part.reshape(shape)) ** 2, axis=(1, 2)) for part in (given - means, given))
        return float(1 - weights @ rest / (weights @ whole)) if whole.any() else np.nan

    def place(self, profiles: Floats) -> Floats:
        """Where further profiles, (rows, attributes), would lie on the map, which they do not shape."""
        known = ~np.isnan(self.points[:, 0])
        means, points = self.means.values[known], self.points[known]
        centre = np.nan_to_num(means).sum(axis=0) / np.maximum((~np.isnan(means)).sum(axis=0), 1)
        slopes = np.linalg.lstsq(np.nan_to_num(means - centre), points - points.mean(axis=0), rcond=0.05)[0]
        return np.nan_to_num(profiles / self.answers.units - centre) @ slopes + points.mean(axis=0)

    @abstractmethod
    def method(self) -> str:
        """What was done, for a methods section."""
