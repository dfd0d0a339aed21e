"""Matching-type measures, for categories and for mixed scales."""

from functools import partial

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats, generator
from perceptmap.data import Table, canonical_order
from perceptmap.methods.statistics.decomposition import constant_note, varies

from .gower_kernels import mean_mismatch
from .measures import Compare, Measure
from .quantities import refuse_rows
from .scales import Scales, Variable, encode

_NEED_PRESENCE = ("dice", "ochiai", "sokal-sneath")
_BINARY = (*_NEED_PRESENCE, "russell-rao", "rogers-tanimoto", "yule")
METRICS = ("gower", "mixed", "matching", "jaccard", *_BINARY)

_SAMPLE = 2000  # Objects whose pairs give the spread of each scale type's distances.


def matching_measure(frame: pd.DataFrame, metric: str, weights: Floats, scales: Scales) -> Measure:
    """One of `METRICS`."""
    notes: list[str] = []
    variables = encode(frame, scales, notes)
    if metric == "matching":
        variables = [_as_category(variable, name) for variable, name in zip(variables, frame.columns)]
    elif metric not in ("gower", "mixed"):
        variables = _as_presence(variables, frame.columns, notes)
    values = np.column_stack([variable.values for variable in variables])
    kinds, kept = np.array([variable.scale for variable in variables]), varies(values)
    skipped = constant_note(frame.columns, kept)
    if metric in _BINARY:
        values, compare = _binary(pd.DataFrame(values, frame.index, frame.columns), kinds, weights, metric)
        return Measure(values, compare, frame.index, tuple(notes))

    if metric in ("gower", "mixed"):
        values, kinds, weights = np.ascontiguousarray(values[:, kept]), kinds[kept], weights[kept]
        refuse_rows(frame.index, np.isnan(values).all(axis=1), "it has no value on any variable that varies")
        notes += [*skipped, *(f"Taken as {k}: {quoted(frame.columns[kept][kinds == k])}." for k in np.unique(kinds))]
        low = np.fmin.reduce(values)
        values = (values - low) / np.where(kinds == "nominal", 1, np.fmax.reduce(values) - low)
    if missing := int(np.isnan(values).sum()):
        notes.append(f"Each pair was compared on the variables that both have (empty cells: {missing:,}).")
    gower = _gower(weights, kinds)
    return Measure(
        values, _mixed(values, kinds, weights, frame.index) if metric == "mixed" else gower, frame.index, tuple(notes)
    )


def _gower(weights: Floats, kinds: np.ndarray) -> Compare:
    return partial(mean_mismatch, weights=weights / weights.max(), asymmetric=kinds == "asymmetric")


def _as_category(variable: Variable, name: object) -> Variable:
    if variable.scale == "interval" and (variable.values % 1 > 0).any():
        raise InputError(
            f"Column '{name}' holds measurements, but matching compares categories. Use the metric 'gower', "
            "or recode the column."
        )
    return variable


def _as_presence(variables: list[Variable], names: pd.Index, notes: list[str]) -> list[Variable]:
    """Quantities and yes or no as present or absent. Other categories stay as they are."""
    result, reduced = [], []
    for variable, name in zip(variables, names):
        if variable.scale == "interval" or variable.yes_no:
            if (variable.values < 0).any():
                raise InputError(f"Column '{name}' has negative values, which are neither present nor absent.")
            present = np.sign(variable.values)
            reduced += [] if np.array_equal(present, variable.values, equal_nan=True) else [name]
            variable = Variable(present, "asymmetric")
        result.append(variable)
    notes += [f"Any value above 0 was counted as present in {quoted(reduced)}."] if reduced else []
    return result


def _binary(codes: pd.DataFrame, kinds: np.ndarray, weights: Floats, metric: str) -> tuple[Floats, Compare]:
    """SciPy's coefficients, with one dummy variable for each level of a multichotomy."""
    blocks = [
        column[:, None] == (1 if kind == "asymmetric" else np.unique(column))
        for column, kind in zip(Table(codes).numbers().T, kinds)
    ]
    present, weights = np.hstack(blocks), np.repeat(weights, [block.shape[1] for block in blocks])
    if metric in _NEED_PRESENCE:
        refuse_rows(codes.index, ~present.any(axis=1), f"nothing is present, for which {metric} is not defined")
    name = "cosine" if metric == "ochiai" else metric.replace("-", "")
    return present, partial(scipy.spatial.distance.cdist, metric=name, **({"w": weights} if np.ptp(weights) else {}))


def _mixed(values: Floats, kinds: np.ndarray, weights: Floats, labels: pd.Index) -> Compare:
    """The weighted mean of one Gower distance for each scale type, each divided by its standard deviation."""
    rows = canonical_order(labels)[generator(0, "mixed scales").permutation(len(values))[:_SAMPLE]]
    types, parts = np.where(kinds == "asymmetric", "nominal", kinds), []
    for kind in np.unique(types):
        columns = np.flatnonzero(types == kind)
        gower = _gower(weights[columns], kinds[columns])
        distances = Measure(values[rows][:, columns], gower, labels[rows]).within()
        known = distances[~np.isnan(distances)]
        spread = float(known.std(ddof=1)) if len(known) > 1 else 0.0
        parts.append((columns, gower, spread if spread > 1e-12 else 1.0, weights[columns].sum()))

    def compare(a: Floats, b: Floats) -> Floats:
        total, counted = np.zeros((2, len(a), len(b)))
        for columns, gower, spread, weight in parts:
            distances = gower(a.take(columns, axis=1), b.take(columns, axis=1))
            counted += weight * ~np.isnan(distances)
            total += weight / spread * np.fmax(distances, 0)
        return total / np.where(counted > 0, counted, np.nan)

    return compare
