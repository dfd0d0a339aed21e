"""The objects to be clustered, as distances and as points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal, Self, TypeAlias, get_args

import numpy as np
import pandas as pd
import scipy

from ..base import InputError, Remedy, quoted
from ..base.choices import By, Reduction
from ..compute import Floats, Ints, check_pairs, chunks, sampled
from ..data import (
    Dissimilarities,
    Table,
    TableLike,
    as_dissimilarities,
    as_table,
    canonical_order,
    check_choice,
    check_count,
)
from ..data.dissimilarities import check_complete, check_size
from ..data.pairs import between
from ..factoring.decomposition import labelled_signs, principal_axes, varies
from ..proximity import Measure, Scales, Weights, default_metric, measure, metric_name
from ..scaling.mds import mds
from ..scaling.principal import scalar_products, square_form

Clusterable: TypeAlias = TableLike | Dissimilarities

LANDMARKS = 300
_MOST_AXES = 50
_NEED_UNITS = ("euclidean", "sqeuclidean", "manhattan", "minkowski", "chebyshev", "components")


@dataclass(frozen=True, eq=False)
class Space:
    """Objects in canonical order. `pairs` are their condensed distances, where those are at hand.

    `survey_weights` are None if all objects count alike.
    """

    measure: Measure
    seed: int
    pairs: Floats | None = None
    survey_weights: Floats | None = None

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
        return Space(some, self.seed, None, None if self.survey_weights is None else self.survey_weights[rows])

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


@dataclass(frozen=True, eq=False)
class Geometry:
    """How data become a space. A metric of None stands for a given matrix."""

    metric: str | None
    standardize: bool
    seed: int
    weights: Weights | None = None
    scales: Scales | None = None
    by: By = "rows"
    reduce: Reduction | None = None
    n_dims: int = 2

    def space(self, data: Table | Dissimilarities) -> tuple[Space, Ints]:
        """The space, and the position in the data of each of its objects."""
        space, order = _given(data, self.seed) if isinstance(data, Dissimilarities) else self._measured(data)
        if len(space) < 3:
            raise InputError(f"Clustering needs three objects or more; there are {len(space)}.")
        return (self._reduced(space) if self.reduce else space), order

    def without(self, table: Table, column: int) -> Space:
        """The space that is left when one variable is dropped."""
        frame = table.frame
        rest = frame.drop(columns=frame.columns[column])
        weights, scales = self.weights, {name: scale for name, scale in (self.scales or {}).items() if name in rest}
        if weights is not None:
            named = weights.items() if isinstance(weights, Mapping | pd.Series) else zip(frame.columns, weights)
            weights = {name: float(weight) for name, weight in named if name in rest}
        return replace(self, weights=weights, scales=scales).space(Table(rest, weights=table.weights))[0]

    def _measured(self, table: Table) -> tuple[Space, Ints]:
        standardize, frame, notes = self.standardize, table.frame, table.notes
        counts, weights = survey_weights(table), self.weights
        if self.by == "columns":
            if counts is not None and weights is not None:
                raise InputError("and survey weights would both weight the rows. Leave one out.", option="weights")
            if standardize:
                scaled = measure(table, standardize=True)
                varying = frame.columns[varies(table.numbers())]
                frame, notes, standardize = pd.DataFrame(scaled.values, frame.index, varying), scaled.notes, False
                frame = frame if counts is None else _standardized(frame, counts)
            frame, weights, counts = frame.T, weights if counts is None else counts, None
        order = canonical_order(frame.index)
        table = Table(frame if _unmoved(order) else frame.take(order), notes)
        measured = partial(measure, metric=str(self.metric), weights=weights, scales=self.scales)
        found, counts = measured(table, standardize=standardize), None if counts is None else counts[order]
        if standardize and counts is not None:
            found = replace(measured(_standardized(table.frame, counts)), notes=found.notes)
        return Space(found if found.euclidean else _complete(found, table.frame), self.seed, None, counts), order

    def _reduced(self, space: Space) -> Space:
        labels, notes = space.measure.labels, space.measure.notes
        if self.reduce == "components":
            points, shares = space.plane(self.n_dims)
            check_count("n_dims", self.n_dims, 1, len(shares), " for these data")
            note = f"Clustered on {self.n_dims} principal components ({shares.sum():.1%} of the variance)."
        else:
            check_size(len(space))
            level: Literal["ratio", "ordinal"] = "ratio" if self.reduce == "mds" else "ordinal"
            fit = mds(Dissimilarities(space.condensed(), labels), self.n_dims, level=level, seed=self.seed)
            points, notes = fit.coordinates.to_numpy(copy=True), notes + fit.notes
            note = f"Clustered on a {self.n_dims}-dimensional {level} MDS map (stress-1 {fit.stress:.3f})."
        return replace(Space.of_points(points, labels, self.seed, (*notes, note)), survey_weights=space.survey_weights)


def read(data: Clusterable) -> Table | Dissimilarities:
    """A table, unless the data are a condensed vector, or a matrix of objects against themselves."""
    if isinstance(data, Dissimilarities) or (not isinstance(data, Table) and np.ndim(data) == 1):
        return as_dissimilarities(data)
    table = as_table(data)
    frame = table.frame
    if frame.shape[0] != frame.shape[1]:
        return table
    if isinstance(frame.index, pd.RangeIndex):
        cells = frame.to_numpy()
        mirrored = (np.diagonal(cells) == 0).all() and np.allclose(cells[0], cells[:, 0], atol=0, equal_nan=True)
    else:
        mirrored = set(frame.index.astype(str)) == set(frame.columns.astype(str))
    return as_dissimilarities(frame) if mirrored else table


def settled(data: Table | Dissimilarities, asked: Geometry, standardize: bool | None) -> Geometry:
    """Check the options against the data, and fill in the metric and the standardization that were left open."""
    check_choice("by", asked.by, get_args(By))
    check_choice("reduce", asked.reduce, (None, *get_args(Reduction)))
    check_count("n_dims", asked.n_dims, 1)
    if isinstance(data, Dissimilarities):
        if asked.metric or standardize or asked.weights is not None or asked.scales or asked.by != "rows":
            raise InputError(
                "The data are dissimilarities already: metric, standardize, weights, scales and by do not apply."
            )
        return asked
    metric = metric_name(asked.metric or default_metric(data, asked.scales))
    standardize = metric in _NEED_UNITS if standardize is None else standardize
    if asked.by == "columns" and metric == "gower" and not asked.metric:
        data.numbers()
    return replace(asked, metric=metric, standardize=standardize and metric not in ("gower", "mixed"))


def survey_weights(data: Table | Dissimilarities) -> Floats | None:
    """The rows' weights, with mean 1 among those that count. None if all are alike."""
    if not isinstance(data, Table) or data.weights is None or not np.ptp(weights := data.weights.to_numpy()):
        return None
    return weights / weights[weights > 0].mean()


def _standardized(frame: pd.DataFrame, weights: Floats) -> pd.DataFrame:
    """With weighted mean 0 and standard deviation 1 in each column of numbers that varies."""
    numeric = frame.apply(pd.to_numeric, errors="coerce").astype(float)
    values = numeric.to_numpy()
    centred = values - np.average(values, axis=0, weights=weights)
    spread = np.sqrt(np.average(centred**2, axis=0, weights=weights) * len(frame) / (len(frame) - 1))
    return pd.DataFrame(centred / np.where(varies(values[weights > 0]), spread, np.inf), frame.index, frame.columns)


def _given(data: Dissimilarities, seed: int) -> tuple[Space, Ints]:
    check_complete(data, "Fill it in, or cluster the coordinates of an MDS map, which allows gaps.")
    order = canonical_order(data.labels)

    def look_up(a: Floats, b: Floats) -> Floats:
        return between(data.values, a[:, 0].astype(np.intp), b[:, 0].astype(np.intp))

    found = Measure(order[:, None].astype(float), look_up, data.labels[order], data.notes)
    return Space(found, seed, data.values if _unmoved(order) else None), order


def _complete(found: Measure, frame: pd.DataFrame) -> Measure:
    """The measure, refusing pairs that it cannot compare."""

    def compare(a: Floats, b: Floats) -> Floats:
        distances = found.compare(a, b)
        if np.isnan(distances.sum()):
            raise InputError(
                "Some rows have no variable in common, so they cannot be compared. Fill in or leave out the "
                f"emptiest: {quoted(frame.count(axis=1).nsmallest(3).index)}."
            )
        return distances

    return replace(found, compare=compare)


def _unmoved(order: Ints) -> bool:
    return bool((order[1:] > order[:-1]).all())
