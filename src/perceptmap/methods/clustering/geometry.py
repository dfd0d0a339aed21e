"""From a table or a matrix, and the options that say how to compare its objects, to a space."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, counted, quoted
from perceptmap.base.choices import By, Reduction
from perceptmap.compute import Bools, Floats, Ints, chunks
from perceptmap.data import (
    Dissimilarities,
    Table,
    TableLike,
    as_dissimilarities,
    as_table,
    canonical_order,
    check_choice,
    check_count,
)
from perceptmap.data.dissimilarities import check_complete, check_size
from perceptmap.data.pairs import between
from perceptmap.methods.mds.analysis import mds
from perceptmap.methods.pca.gaps import answered, completed
from perceptmap.methods.proximity import Measure, Scales, Weights, default_metric, measure, metric_name
from perceptmap.methods.statistics.decomposition import varies

from .space import Space

Clusterable: TypeAlias = TableLike | Dissimilarities

MOST_POINTS = 11  # of a rating scale
_MOST_OF_A_SLIDER = 80  # of its 100 points, which ages and the like do not span
_NEED_UNITS = ("euclidean", "sqeuclidean", "manhattan", "minkowski", "chebyshev", "components")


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
        found = found if found.euclidean else _complete(found, table.frame)
        return Space(found, self.seed, None, counts, self.metric == "gower"), order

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


def taking_part(data: Table | Dissimilarities) -> Table | Dissimilarities:
    """Without the rows whose survey weight is 0, or that are empty, as of people who were not asked."""
    if not isinstance(data, Table):
        return data
    data = answered(data)
    if data.weights is None or not (weightless := data.weights.to_numpy() == 0).any():
        return data
    note = Note(f"Left out, with a survey weight of 0: {counted(int(weightless.sum()), 'row')}.")
    return replace(data, frame=data.frame[~weightless], notes=(*data.notes, note))


def comparable(data: Table | Dissimilarities, asked: Geometry) -> Table | Dissimilarities:
    """With the gaps among its quantities estimated, unless Gower's distance can compare every pair of rows."""
    if not isinstance(data, Table) or (given := data.frame.notna()).all(axis=None):
        return data
    frame, metric = data.frame.infer_objects(), asked.metric and metric_name(asked.metric)
    quantities = [name for name in frame.select_dtypes("number") if name not in (asked.scales or {})]
    if metric not in (None, "gower", "euclidean") or given[quantities].all(axis=None):
        return data
    if metric != "euclidean" and asked.by == "rows" and _overlap(given.loc[:, frame.nunique() > 1].to_numpy()):
        return data
    filled = completed(answered(replace(data, frame=frame[quantities]))).table
    whole = filled.frame.join(frame.drop(columns=quantities))
    return replace(filled, frame=whole[frame.columns.intersection(whole.columns)])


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
    if standardize is None:
        standardize = metric in _NEED_UNITS and not (asked.by == "rows" and share_a_scale(data.frame))
    if asked.by == "columns" and metric == "gower" and not asked.metric:
        data.numbers()
    return replace(asked, metric=metric, standardize=standardize and metric not in ("gower", "mixed"))


def survey_weights(data: Table | Dissimilarities) -> Floats | None:
    """The rows' weights, with mean 1 among those that count. None if all are alike."""
    if not isinstance(data, Table) or data.weights is None or not np.ptp(weights := data.weights.to_numpy()):
        return None
    return weights / weights[weights > 0].mean()


def _overlap(given: Bools) -> bool:
    """Whether every two rows have a variable in common. Two that each have more than half do."""
    sparse = np.unique(given[2 * given.sum(axis=1) <= given.shape[1]], axis=0).astype(np.float32)
    return all((given[rows] @ sparse.T).all() for rows in chunks(len(given), 1000))


def share_a_scale(frame: pd.DataFrame) -> bool:
    """Whether all are ticks, or ratings on one scale. Standardized, those on which people agree would count most."""
    if not all(map(pd.api.types.is_numeric_dtype, (frame := frame.infer_objects()).dtypes)):
        return False
    if (frame.head().astype(float) % 1).any(axis=None):  # Most tables of quantities show it at once.
        return False
    values = frame.to_numpy(dtype=float, na_value=np.nan)
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    if not (varying := highs > lows).any() or (np.rint(values) != values)[~np.isnan(values)].any():
        return False
    lows, highs = lows[varying], highs[varying]
    low, high = lows.min(), highs.max()
    if high - low < MOST_POINTS and max(-low, high) <= MOST_POINTS:
        return bool(highs.min() > (low + high) / 2)  # An item that never passes the middle may be on a shorter scale.
    return bool(low >= 0 and high <= 100 and (highs - lows).min() >= _MOST_OF_A_SLIDER)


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


def _complete(measure: Measure, frame: pd.DataFrame) -> Measure:
    """The measure, refusing pairs that it cannot compare."""

    def compare(a: Floats, b: Floats) -> Floats:
        distances = measure.compare(a, b)
        if np.isnan(distances.sum()):
            raise InputError(
                "Some rows have no variable in common, so they cannot be compared. Fill in or leave out the "
                f"emptiest: {quoted(frame.count(axis=1).nsmallest(3).index)}."
            )
        return distances

    return replace(measure, compare=compare)


def _unmoved(order: Ints) -> bool:
    return bool((order[1:] > order[:-1]).all())
