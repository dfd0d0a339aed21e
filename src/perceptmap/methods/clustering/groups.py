"""A table whose rows are in groups, with its variables as numbers."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats, Ints
from perceptmap.data import Table, coordinate_frame, numbers
from perceptmap.data.labels import check_labels, spelled_like
from perceptmap.methods.proximity import Scales
from perceptmap.methods.statistics.kmeans.hartigan import cluster_means

from .geometry import survey_weights
from .privacy import large_clusters, reportable

Labels: TypeAlias = pd.Series | Mapping[Any, Any] | ArrayLike
Levels: TypeAlias = Mapping[Hashable, tuple[str, ...] | None]  # by variable; None for a quantity

MOST_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Groups:
    """The rows that have a group. A feature is a quantity, or the 0 or 1 of one category."""

    frame: pd.DataFrame
    codes: Ints
    levels: Levels
    features: pd.Index
    sizes: pd.Series
    weights: Floats  # by row, with mean 1
    totals: Floats  # each group's weight
    counts: Floats  # groups x features: the weight of the cells that are filled
    means: Floats  # groups x features; NaN without a filled cell
    residuals: Floats  # rows x features, about the group's mean; 0 where empty, or only rounding error
    people: bool

    @classmethod
    def of(cls, table: Table, codes: Ints, names: pd.Index, scales: Scales | None) -> Self:
        """From codes that count from 0, with -1 for no group. Of people, answers that too few share are left out."""
        frame, weights = table.frame, survey_weights(table)
        weights = (np.ones(len(codes)) if weights is None else weights)[codes >= 0]
        weights /= weights.mean()
        if codes.min() < 0:
            frame, codes = frame[codes >= 0], codes[codes >= 0]
        if table.people:
            frame = frame.apply(lambda c: reportable(c, codes, not is_quantity(c, (scales or {}).get(c.name))))
        levels = {name: levels_of(column, (scales or {}).get(name)) for name, column in frame.items()}
        values, features = coded(frame, levels)
        means, totals = cluster_means(values, codes, weights)
        counts = np.repeat(totals[:, None], len(features), axis=1)
        if gaps := np.isnan(means).any():
            shares = cluster_means(~np.isnan(values), codes, weights)[0]
            counts = counts * shares
            means = cluster_means(np.nan_to_num(values), codes, weights)[0] / np.where(shares > 0, shares, np.nan)
        values -= means.take(codes, axis=0)
        values[:, np.einsum("ij,ij->j", values, values) <= 1e-22 * np.nansum(counts * means**2, axis=0)] = 0
        residuals = np.nan_to_num(values) if gaps else values
        sizes = pd.Series(np.bincount(codes), names, name="size")
        return cls(frame, codes, levels, features, sizes, weights, totals, counts, means, residuals, table.people)

    @classmethod
    def labelled(cls, table: Table, labels: Labels, scales: Scales | None) -> Self:
        """From a user's labels. A group of too few people is left out."""
        codes, names = matched(labels, table.frame.index, survey_weights(table))
        if table.people:
            large = large_clusters(codes)
            codes, names = large, names[np.unique(codes[large >= 0])]
        return cls.of(table, codes, names, scales)

    def overall(self) -> Floats:
        """The mean of each feature."""
        return np.nansum(self.counts * self.means, axis=0) / self.counts.sum(axis=0).clip(1e-300)

    def offsets(self) -> Floats:
        """How far each group's mean is from the overall one; 0 if unknown or within rounding error."""
        offsets = self.means - self.overall()
        return np.where(np.abs(offsets) > 1e-11 * np.abs(self.means), offsets, 0.0)

    def correlations(self, rows: Ints, points: Floats) -> pd.DataFrame:
        """Features x axes, from some rows and their points."""
        weights, values = self.weights[rows], self.residuals[rows] + self.offsets()[self.codes[rows]]
        sides = [(side - np.average(side, 0, weights)) * np.sqrt(weights)[:, None] for side in (values, points)]
        a, b = (side / np.linalg.norm(side, axis=0).clip(1e-300) for side in sides)
        return coordinate_frame(a.T @ b, self.features)


def matched(labels: Labels, index: pd.Index, weights: Floats | None) -> tuple[Ints, pd.Index]:
    """Each object's group as a code (-1 for none, or no weight), and the groups' names. A Series goes by label."""
    if isinstance(labels, Mapping | pd.Series):
        series = pd.Series(labels)
        check_labels(series.index, "labelled object")
        series = series.set_axis(spelled_like(series.index, index))
        if len(absent := index.difference(series.index, sort=False)):
            raise InputError(f"The labels do not name {quoted(absent)}. To match by position, pass an array.")
        series = series.reindex(index)
    elif np.shape(labels) == (len(index),):
        series = pd.Series(labels)
    else:
        raise InputError(f"There are {len(index):,} objects, but the labels have shape {np.shape(labels)}.")
    codes, names = pd.factorize(series if weights is None else series[weights > 0], sort=True)
    if weights is not None:
        codes = np.where(weights > 0, codes[np.cumsum(weights > 0) - 1], -1)
    if len(names) < 2:
        raise InputError("The labels must put the objects into two groups or more.")
    return codes, pd.Index(names.tolist(), name="cluster")


def coded(frame: pd.DataFrame, levels: Levels) -> tuple[Floats, pd.Index]:
    """Rows x features in a new array, NaN where empty, and the features' names."""
    if all(found is None for found in levels.values()):
        return np.array(numbers(frame), order="C"), frame.columns.rename("variable")
    blocks = [numbers(frame[[name]]) if own is None else indicators(frame[name], own) for name, own in levels.items()]
    return np.ascontiguousarray(np.hstack(blocks)), feature_names(levels)


def indicators(column: pd.Series, levels: tuple[str, ...]) -> Floats:
    """Rows x categories: 1 for the one that was chosen, and NaN throughout where empty."""
    codes, typed = pd.factorize(column)
    keys = [*map(category_key, levels)]
    rows = [[float(cell == key) for key in keys] for cell in map(category_key, typed)]
    return np.array([*rows, [np.nan] * len(levels)]).take(codes, axis=0)


def feature_names(levels: Levels) -> pd.Index:
    """A quantity's own name, and "variable: category"."""
    names = ([name] if own is None else [f"{name}: {level}" for level in own] for name, own in levels.items())
    return pd.Index([name for own in names for name in own], name="variable")


def features_of(levels: Levels) -> dict[Hashable, Ints]:
    """The positions of each variable's features."""
    counts = [1 if found is None else len(found) for found in levels.values()]
    return dict(zip(levels, np.split(np.arange(sum(counts)), np.cumsum(counts))))


def columns_for(frame: pd.DataFrame, levels: Levels) -> pd.DataFrame:
    """Those of some new rows that a rule needs, in its order."""
    if absent := [name for name in levels if name not in frame.columns]:
        raise InputError(f"The new rows have no column {quoted(absent)}, which the clusters were made from.")
    return frame[list(levels)]


def is_quantity(column: pd.Series, scale: str | None) -> bool:
    """Whether it holds numbers that are not codes."""
    column = column.infer_objects() if column.dtype == object else column
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column) and scale != "nominal"


def levels_of(column: pd.Series, scale: str | None, fewest: int = 1) -> tuple[str, ...] | None:
    """The commonest categories of at least `fewest` rows, each in its commonest spelling."""
    if is_quantity(column, scale) or not column.count():
        return None
    spellings, totals = dict[str, str](), Counter[str]()
    for cell, count in sorted(column.value_counts().items(), key=lambda item: (-item[1], str(item[0]))):
        spellings.setdefault(category_key(cell), str(cell).strip())
        totals[category_key(cell)] += count
    return tuple(spelling for key, spelling in spellings.items() if totals[key] >= fewest)[:MOST_LEVELS]


def category_key(cell: object) -> str:
    """The same for every spelling of a category."""
    return str(cell).strip().casefold().removesuffix(".0")
