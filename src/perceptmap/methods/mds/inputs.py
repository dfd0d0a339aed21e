"""Checks that scaling methods share."""

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, quoted
from perceptmap.compute import Bools, Floats, Ints, checkpoint
from perceptmap.data import (
    Dissimilarities,
    DissimilaritiesLike,
    Table,
    TableLike,
    as_dissimilarities,
    as_table,
    match_labels,
    spelled_like,
)
from perceptmap.data.dissimilarities import check_symmetry, condensed, labelled_square
from perceptmap.data.labels import has_no_labels
from perceptmap.data.pairs import among
from perceptmap.methods.proximity import from_similarities


def checked_input(given: DissimilaritiesLike, similarity: bool, symmetrize: bool) -> Dissimilarities:
    """Dissimilarities from whatever a scaling method was given."""
    if not similarity:
        return as_dissimilarities(given, symmetrize=symmetrize)
    if isinstance(given, Dissimilarities):
        raise InputError("These are dissimilarities already. Give similarity=True when reading the file instead.")
    return from_similarities(given, symmetrize=symmetrize)


def rows_in(given: object, own: pd.Index, labels: pd.Index) -> Ints:
    """Where an input, whose labels are `own`, has each object, or -1. Only what has no labels goes by position."""
    if own.equals(labels):
        return np.arange(len(labels))
    rows, bare = match_labels(labels, own), not isinstance(given, pd.DataFrame | pd.Series | Table | Dissimilarities)
    unmatched = (rows < 0).any() and (has_no_labels(own) or has_no_labels(labels))
    return np.arange(len(labels)) if len(own) == len(labels) and (bare or unmatched) else rows


def pair_weights(weights: DissimilaritiesLike, labels: pd.Index) -> Floats:
    """Condensed weights in the order of `labels`. A diagonal is ignored, and an empty cell is 0."""
    if isinstance(weights, Dissimilarities):
        values, names = weights.values, weights.labels
    elif np.ndim(weights) == 1:
        values, names = np.asarray(weights, dtype=float), labels
    else:
        square, names = labelled_square(weights)
        values, asymmetry = condensed(square)
        check_symmetry(square, names, asymmetry, float(np.fmax.reduce(np.abs(values))), symmetrize=False)
    if len(values) != len(labels) * (len(labels) - 1) // 2:
        raise InputError(f"There are {len(values):,} weights, but {len(labels):,} objects. Give one for each pair.")
    if (values < 0).any() or np.isinf(values).any():
        raise InputError("Weights must be finite and not negative.")
    if ((places := rows_in(weights, names, labels)) < 0).any():
        raise InputError(f"The weights have no row for {quoted(labels[places < 0])}.")
    return np.nan_to_num(values if (np.diff(places) == 1).all() else among(values, places))


def check_mappable(values: Floats, labels: pd.Index, n_dims: int) -> tuple[str, ...]:
    """Refuse condensed values that leave the map arbitrary, and note what is missing or left loose."""
    notes: tuple[str, ...] = ()
    if np.isnan(values @ values):
        graph = scipy.spatial.distance.squareform(~np.isnan(values))
        if not (main := _largest_part(graph)).all():
            raise InputError(
                f"The data are disconnected: no known pair links {quoted(labels[~main])} with {quoted(labels[main])}, "
                "so they cannot share a map. Supply some of those pairs, or map the sets apart."
            )
        notes = (f"{np.isnan(values).sum():,} of {len(values):,} pairs are missing or have weight 0.",)
        if (loose := graph.sum(axis=1) <= min(n_dims, len(labels) - 2)).any():
            notes += (f"Too few pairs are known to fix the place of {quoted(labels[loose])}.",)
    if not (values[:50] > 0).any() and not (values > 0).any():
        raise InputError("Every dissimilarity is 0, so there is nothing to map. Leave missing cells empty.")
    return notes


def _largest_part(graph: Bools) -> Bools:
    """The most objects that are linked, directly or not. SciPy's search would first copy the matrix as numbers."""
    left, largest = np.ones(len(graph), bool), np.zeros(len(graph), bool)
    while left.sum() > largest.sum():
        part = reached = np.arange(len(graph)) == left.argmax()
        while reached.any():
            checkpoint()
            reached = graph[reached].any(axis=0) & ~part
            part = part | reached
        left, largest = left & ~part, max(largest, part, key=np.sum)
    return largest


def new_objects(dissimilarities: TableLike, coordinates: pd.DataFrame) -> pd.DataFrame:
    """New objects' dissimilarities, checked, with one column for each object of a map and in its order."""
    table, labels = as_table(dissimilarities), coordinates.index.astype(str)
    frame = pd.DataFrame(
        table.numbers(allow_missing=True), table.frame.index, spelled_like(table.frame.columns.astype(str), labels)
    )
    if has_no_labels(table.frame.columns) and frame.shape[1] == len(labels):
        frame.columns = labels
    if len(strangers := frame.columns.difference(labels, sort=False)):
        raise InputError(f"The map has no object {quoted(strangers)}. Columns must be objects of the map.")
    for wrong, problem in (
        ((frame < 0).any(axis=1), "has a negative dissimilarity"),
        (
            frame.count(axis=1) <= coordinates.shape[1],
            f"needs dissimilarities to {coordinates.shape[1] + 1} objects or more",
        ),
    ):
        if wrong.any():
            raise InputError(f"The new object {quoted(frame.index[wrong][:1])} {problem}.")
    return frame.reindex(columns=labels)


def sammon_weights(values: Floats) -> Floats:
    """1 / dissimilarity. Identical objects get the weight of the closest pair that is not."""
    return 1 / np.fmax(values, np.min(values, where=values > 0, initial=np.inf))
