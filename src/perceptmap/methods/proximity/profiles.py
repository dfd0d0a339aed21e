"""Dissimilarities between the rows of a table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Remedy, quoted
from perceptmap.compute import Floats
from perceptmap.data import Dissimilarities, TableLike, as_table, check_choice
from perceptmap.data.dissimilarities import check_size
from perceptmap.methods.statistics.transformations import TRANSFORMS

from . import matching, quantities
from .counts import uneven_totals
from .measures import Measure
from .scales import Scales

Weights: TypeAlias = Mapping[Any, float] | pd.Series | Sequence[float] | Floats

METRICS = (*quantities.METRICS, *matching.METRICS)
_SPELLINGS = {name.replace("-", ""): name for name in METRICS} | {
    "bray": "bray-curtis",
    "cityblock": "manhattan",
    "hamming": "matching",
    "seuclidean": "euclidean",
    "simplematching": "matching",
}
_ONLY_FOR = {
    "scales": matching.METRICS,
    "transform": quantities.METRICS,
    "n_components": ("components", "mahalanobis"),
    "p": ("minkowski",),
}


def dissimilarities(
    table: TableLike,
    metric: str = "euclidean",
    *,
    standardize: bool = False,
    weights: Weights | None = None,
    scales: Scales | None = None,
    transform: str | None = None,
    n_components: int | None = None,
    p: float | None = None,
) -> Dissimilarities:
    """How different each pair of rows is.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        Only the metrics for categories and mixed scales allow words and empty cells.
    metric : str, default="euclidean"
        For numbers: "euclidean", "sqeuclidean", "manhattan", "minkowski", "chebyshev", "canberra"; in component
        space, "components" and "mahalanobis"; for the shape of a profile, "covariance", "correlation" and "cosine".
        For amounts: "bray-curtis", "jensen-shannon", and for compositions "aitchison".
        For categories: "matching", "jaccard", "dice", "ochiai",
        "sokal-sneath", "russell-rao", "rogers-tanimoto", "yule". For mixed scales: "gower", "mixed".
    standardize : bool, default=False
        Give every variable mean 0 and standard deviation 1 first. Measures of mixed scales never depend on units.
    weights : mapping or sequence of shape (n_variables,), default=None
        The weight of each variable. One that a mapping leaves out has weight 1.
    scales : mapping, default=None
        "interval", "ordinal", "nominal" or "asymmetric" for variables whose type does not tell. Numbers are
        interval, ordered categoricals ordinal, and the rest nominal.
    transform : {"sqrt", "log", "shares", "hellinger", "wisconsin", "sqrt-wisconsin", "clr", "none"}, default=None
        Applied to amounts before anything else. "none" says that counts are meant raw, however their totals differ.
    n_components : int, default=None
        The leading components that "components" and "mahalanobis" keep; by default all.
    p : float, default=None
        The power of "minkowski"; by default 2.

    Returns
    -------
    Dissimilarities
        `labels`, and the condensed `values` of shape (n_pairs,).

    References
    ----------
    Gower, J. C. (1971). A general coefficient of similarity and some of its properties. Biometrics.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> shirts = pd.DataFrame({"colour": ["red", "red", "blue"], "size": ["S", "L", "L"]})
    >>> pm.dissimilarities(shirts, "gower").values.tolist()
    [0.5, 1.0, 0.5]
    """
    data = as_table(table)
    check_size(len(data.frame))
    options = {"scales": scales, "transform": transform, "n_components": n_components, "p": p}
    prepared = measure(data, metric, standardize=standardize, weights=weights, **options)
    values, notes = prepared.within(), prepared.notes
    if metric_name(metric) in matching.METRICS and (unknown := int(np.isnan(values).sum())):
        notes += (f"Pairs with no variable in common are missing ({unknown:,} of {len(values):,}).",)
    said = f"Objects were compared by the {metric_name(metric)} metric{f' with p = {p:g}' if p else ''}."
    return Dissimilarities(values, prepared.labels.rename("object"), (*notes, said), data.people)


def measure(
    table: TableLike,
    metric: str = "euclidean",
    *,
    standardize: bool = False,
    weights: Weights | None = None,
    **own: Any,
) -> Measure:
    """Check and prepare a table of any length, so that any of its rows can be compared.

    The options are those of `dissimilarities`; `own` holds the ones that only some metrics take.
    """
    data, name = as_table(table), metric_name(metric)
    if len(data.frame) < 2:
        raise InputError("The table has one row, but it takes two objects to compare.")
    own["scales"] = own.get("scales") or None
    if as_they_stand := own.get("transform") == "none":
        own["transform"] = None
    for option, value in own.items():
        if name not in _ONLY_FOR[option] and value is not None:
            raise InputError(
                f"does not apply to the metric '{name}', only to {quoted(_ONLY_FOR[option])}.", option=option
            )
    scales, transform, n_components, p = map(own.get, _ONLY_FOR)
    check_choice("transform", transform, (None, *TRANSFORMS))
    if p is not None and not p > 0:
        raise InputError(f"p must be above 0; got {p!r}.")
    _check_named(data.frame.columns, scales or (), "scales")
    factors = _weights(data.frame.columns, weights)
    frame, factors = data.frame if factors.all() else data.frame.loc[:, factors > 0], factors[factors > 0]
    if name in matching.METRICS:
        prepared = matching.matching_measure(frame, name, factors, scales or {})
    else:
        standardize = standardize or metric.lower() == "seuclidean"
        prepared = quantities.quantity_measure(
            frame, name, factors, standardize=standardize, transform=transform, n_components=n_components, p=p
        )
    weighted = () if weights is None else ("The variables were weighted.",)
    if name == "bray-curtis" and not transform and not as_they_stand and (totals := uneven_totals(frame)):
        said = f"The totals of the counts differ widely, {totals}, and Bray-Curtis takes that for a difference."
        advice = Remedy("If they only reflect effort, or the depth of sequencing", transform="shares")
        prepared = replace(prepared, notes=(*prepared.notes, Note(said, advice, severity="warning")))
    return replace(prepared, notes=data.notes + prepared.notes + weighted)


def default_metric(table: TableLike, scales: Scales | None = None, transform: str | None = None) -> str:
    """Gower's distance for a table with categories or empty cells, which no transformation takes; else Euclidean."""
    frame = as_table(table).frame.infer_objects()
    plain = all(map(pd.api.types.is_numeric_dtype, frame.dtypes)) and not scales and not frame.isna().any(axis=None)
    return "euclidean" if plain or transform else "gower"


def metric_name(metric: str) -> str:
    """A metric's name in `METRICS`, whatever its case and hyphens, and from SciPy's name for it."""
    name = _SPELLINGS.get(re.sub(r"[-_ ]", "", str(metric).lower()), metric)
    check_choice("metric", name, METRICS)
    return name


def _check_named(columns: pd.Index, names: Iterable[object], option: str) -> None:
    if unknown := [name for name in names if name not in columns]:
        raise InputError(f"{option} names {quoted(unknown)}, but the columns are {quoted(columns, 12)}.")


def _weights(columns: pd.Index, weights: Weights | None) -> Floats:
    if weights is None:
        return np.ones(len(columns))
    if isinstance(weights, Mapping | pd.Series):
        _check_named(columns, weights.keys(), "weights")
        weights = [weights.get(name, 1.0) for name in columns]
    factors = pd.to_numeric(pd.Series(np.ravel(weights)), errors="coerce").to_numpy(dtype=float)
    if len(factors) != len(columns) or not (np.isfinite(factors).all() and factors.min() >= 0 and factors.any()):
        raise InputError(f"weights needs a number for each of the {len(columns)} variables: none negative, not all 0.")
    return factors
