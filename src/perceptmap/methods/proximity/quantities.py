"""Distance-type measures, for variables that are all numbers."""

from functools import partial

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data import Table, check_count
from perceptmap.methods.statistics.decomposition import ROUNDING, check_amounts, constant_note, principal_axes, varies
from perceptmap.methods.statistics.transformations import transformed

from .measures import Compare, Measure
from .sparse import skipping_zeros

_DIFFERENCES = ("euclidean", "sqeuclidean", "manhattan", "minkowski", "chebyshev", "components", "mahalanobis")
_SHAPES = ("covariance", "correlation", "cosine")
_AMOUNTS = ("bray-curtis", "jensen-shannon")
METRICS = (*_DIFFERENCES, *_SHAPES, *_AMOUNTS, "canberra", "aitchison")


def quantity_measure(
    frame: pd.DataFrame,
    metric: str,
    weights: Floats,
    *,
    standardize: bool,
    transform: str | None,
    n_components: int | None,
    p: float | None,
) -> Measure:
    """One of `METRICS`, after any transformation and standardizing."""
    values, notes = _numbers(frame), list[str]()
    if metric == "aitchison":
        if transform not in (None, "clr") or standardize:
            option = "standardize" if standardize else "transform"
            raise InputError("does not apply to Aitchison's distance. Leave it out.", option=option)
        metric, transform = "euclidean", "clr"
    if metric in _AMOUNTS:
        if transform == "clr":
            remedy = Remedy("For a composition", metric="aitchison", transform=None)
            raise InputError(f"{metric} needs amounts, which log-ratios are not.", remedy)
        check_amounts(frame, values, metric)
        refuse_rows(frame.index, ~values.any(axis=1), f"every value is 0, so {metric} is undefined")
    if transform:
        values, _, notes = transformed(frame, values, transform)
    if standardize and metric in _AMOUNTS:
        raise InputError(
            f"{metric} needs amounts, which standardizing makes negative.",
            Remedy("To give species equal say", transform="wisconsin", standardize=None),
        )
    if standardize or metric in _DIFFERENCES:
        kept = varies(values)
        notes += constant_note(frame.columns, kept)
        values, weights = values[:, kept], weights[kept]
    whole_space = metric == "mahalanobis" and n_components is None
    if whole_space and np.ptp(weights):
        raise InputError("Mahalanobis distance undoes any weights on variables. Leave them out, or use another metric.")
    if standardize or whole_space:
        values = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    if standardize:
        notes.append("Each variable was standardized to mean 0 and standard deviation 1.")

    return _measure(values, weights, metric, n_components, p, frame.index, notes)


def _measure(
    values: Floats,
    weights: Floats,
    metric: str,
    n_components: int | None,
    p: float | None,
    labels: pd.Index,
    notes: list[str],
) -> Measure:
    """The metric as one of SciPy's, on values changed to suit. Weights are folded into them wherever possible."""
    options: dict[str, object] = {}
    name = {"manhattan": "cityblock"}.get(metric, metric.replace("-", ""))
    if metric in ("components", "mahalanobis"):
        values, name = _components(values * np.sqrt(weights), n_components, metric == "mahalanobis", notes), "euclidean"
    elif metric in _SHAPES:
        values = _shapes(values, weights, metric, labels)
        name = "euclidean" if metric == "covariance" else "sqeuclidean"
    elif metric == "canberra":
        options["w"] = weights
    else:
        power = {"euclidean": 2, "sqeuclidean": 2, "minkowski": p or 2}.get(metric, 1)
        values = values * weights ** (1 / power)
        options = {"p": power} if metric == "minkowski" else {}
    compare: Compare = partial(scipy.spatial.distance.cdist, metric=name, **options)
    if metric == "jensen-shannon":
        values, compare = values / values.sum(axis=1, keepdims=True), _jensen_shannon
    compare = skipping_zeros(values, name, weights) or compare
    return Measure(np.ascontiguousarray(values), compare, labels, tuple(notes), euclidean=name == "euclidean")


def refuse_rows(labels: pd.Index, bad: Bools | np.bool_, fault: str) -> None:
    """Name the rows that a measure cannot compare."""
    if bad.any():
        raise InputError(f"Row {quoted(labels[np.flatnonzero(bad)])}: {fault}. Leave it out, or use another metric.")


def _numbers(frame: pd.DataFrame) -> Floats:
    try:
        return Table(frame).numbers()
    except InputError as error:
        raise InputError(f"{error} The metric 'gower' takes categories and empty cells.") from None


def _components(values: Floats, count: int | None, unit_variance: bool, notes: list[str]) -> Floats:
    """Scores on the leading principal components."""
    centred = values - values.mean(axis=0)
    check_count("n_components", 1 if count is None else count, 1)
    squares, axes = principal_axes(centred, count or min(values.shape))
    check_count("n_components", count or 1, 1, len(squares), " for this table")
    squares = squares[: axes.shape[1]]
    if unit_variance and len(squares) == len(values) - 1 > 1:
        raise InputError(
            f"With {len(values)} objects in {len(squares)} dimensions, all Mahalanobis distances are equal. "
            "Keep fewer with n_components."
        )
    if len(squares) < values.shape[1]:
        share = squares.sum() / np.sum(centred**2)
        notes.append(f"Distances are in the first {len(squares)} principal components ({share:.1%} of the variance).")
    return centred @ (axes * np.sqrt((len(values) - 1) / squares) if unit_variance else axes)


def _shapes(values: Floats, weights: Floats, metric: str, labels: pd.Index) -> Floats:
    """Profiles without their level, their spread or both. At length √½, squared distance is 1 - cosine."""
    level = 0 if metric == "cosine" else np.average(values, axis=1, weights=weights, keepdims=True)
    shapes = (values - level) * np.sqrt(weights)
    if metric == "covariance":
        return shapes
    lengths = np.linalg.norm(shapes, axis=1)
    flat = lengths <= ROUNDING * np.linalg.norm(values * np.sqrt(weights), axis=1)
    refuse_rows(labels, flat, f"every value is {'0' if metric == 'cosine' else 'the same'}, so it has no {metric}")
    return shapes / (np.sqrt(2) * lengths[:, None])


def _jensen_shannon(a: Floats, b: Floats) -> Floats:
    """For proportional rows SciPy may take the root of a rounding error below zero."""
    return np.nan_to_num(scipy.spatial.distance.cdist(a, b, "jensenshannon"), copy=False)
