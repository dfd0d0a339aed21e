"""How much a partition changes when a variable is dropped (Datta and Datta 2003; Yeung and others 2001)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from perceptmap.base import InputError
from perceptmap.compute import Floats, Ints, run
from perceptmap.data import Dissimilarities, Table
from perceptmap.methods.statistics.kmeans.hartigan import cluster_means, residuals

from .geometry import Geometry
from .methods import Algorithm
from .space import Space

MEASURES = ("apn", "ad", "adm", "fom")


def stability_measures(
    data: Table | Dissimilarities, sample: Space, geometry: Geometry, algorithm: Algorithm, partitions: Sequence[Ints]
) -> Floats:
    """Partitions of the sample x `MEASURES`, each averaged over the dropped variables. Lower is better."""
    if isinstance(data, Dissimilarities) or geometry.by != "rows" or data.frame.shape[1] < 2:
        raise InputError("Stability drops each variable in turn: it needs the rows of a table with two or more.")
    frame, counts = data.frame.loc[sample.measure.labels], [int(labels.max()) + 1 for labels in partitions]
    distances, squares, weights = sample.square, sample.square**2, sample.weights
    table = Table(frame, weights=pd.Series(weights, frame.index))

    def without(column: int) -> list[list[float]]:
        values = _figure_values(frame.iloc[:, column], geometry.standardize)
        others = algorithm.partitions(geometry.without(table, column), counts)
        return [
            [*_shifts(distances, squares, weights, a, b), _merit(values, weights, b)]
            for a, b in zip(partitions, others)
        ]

    found = np.array(run(without, np.flatnonzero(frame.nunique() > 1).tolist(), "Dropping each variable"))
    with np.errstate(invalid="ignore"):
        return np.nansum(found, axis=0) / np.isfinite(found).sum(axis=0)


def _shifts(distances: Floats, squares: Floats, weights: Floats, whole: Ints, part: Ints) -> list[float]:
    """APN, AD and ADM. The distance between two centroids follows from the squared distances of the members."""
    a, b = np.eye(whole.max() + 1)[whole], np.eye(part.max() + 1)[part]
    shared = a.T * weights @ b / len(a)
    overlap = shared / shared.sum(axis=1, keepdims=True)
    a, b = (members * weights[:, None] / (weights @ members) for members in (a, b))
    from_a = a.T @ squares
    apart = from_a @ b - np.diag(from_a @ a)[:, None] / 2 - np.diag(b.T @ squares @ b) / 2
    apart = np.sqrt(np.where(apart > 1e-12 * from_a.max(), apart, 0))
    return [float(np.vdot(shared, each)) for each in (1 - overlap, a.T @ distances @ b, apart)]


def _figure_values(column: pd.Series, standardize: bool) -> Floats | None:
    """A dropped variable as the clustering saw it, if it is a complete column of numbers."""
    if not pd.api.types.is_numeric_dtype(column) or column.hasnans:
        return None
    values = column.to_numpy(dtype=float)[:, None]
    return values / values.std(ddof=1) if standardize else values


def _merit(values: Floats | None, weights: Floats, labels: Ints) -> float:
    if values is None:
        return np.nan
    centres = cluster_means(values, labels, weights)[0]
    return float(np.sqrt(weights @ residuals(values, labels, centres) / max(len(labels) - len(centres), 1)))
