"""Attributes that are bare arrays or positions in memory, as the labelled tables that are stored."""

from typing import Any

import numpy as np
import pandas as pd

from perceptmap.compute import Floats
from perceptmap.methods.mds.least_squares.result import FittedPairs

from .schema import Attributes, Field


def by_object(name: str, attribute: str = "", labels: str = "coordinates") -> Field:
    """A number for each row of another table."""
    return Field(
        pd.Series, attribute, lambda values, record: pd.Series(values, record[labels].index, name=name), _values
    )


def matrix(*columns: str, optional: bool = False) -> Field:
    """A two-dimensional array."""
    kind = pd.DataFrame | None if optional else pd.DataFrame
    return Field(kind, "", lambda values, _: pd.DataFrame(values, columns=list(columns) or None), _values)


def vector(name: str, into: Any = np.array) -> Field:
    """A one-dimensional array, or a tuple of numbers."""
    return Field(pd.Series, "", lambda values, _: pd.Series(values, name=name, dtype=float), lambda s, _: into(s))


def objects() -> Field:
    """Some rows of the coordinates."""
    return Field(pd.Index, "", lambda rows, record: record["coordinates"].index[rows], _positions)


def fitted_pairs(attribute: str) -> Field:
    """Pairs of objects, with what was asked of the map for each."""

    def store(pairs: FittedPairs, record: Attributes) -> pd.DataFrame:
        labels = record["coordinates"].index
        columns = {"object_a": labels[pairs.first], "object_b": labels[pairs.second]}
        values = {"dissimilarity": pairs.dissimilarities, "disparity": pairs.disparities, "weight": pairs.weights}
        return pd.DataFrame(columns | {name: column for name, column in values.items() if column is not None})

    def restore(table: pd.DataFrame, stored: Attributes) -> FittedPairs:
        first, second = (_positions(table[side], stored) for side in ("object_a", "object_b"))
        weights = _values(table["weight"]) if "weight" in table else None
        return FittedPairs(first, second, _values(table["dissimilarity"]), _values(table["disparity"]), weights)

    return Field(pd.DataFrame, attribute, store, restore)


def covariances() -> Field:
    """A square matrix for each object, as a row of c11, c12, ..."""

    def store(matrices: Floats, record: Attributes) -> pd.DataFrame:
        names = [f"c{a + 1}{b + 1}" for a, b in np.ndindex(matrices.shape[1:])]
        return pd.DataFrame(matrices.reshape(len(matrices), -1), record["centres"].index, names)

    def restore(table: pd.DataFrame, stored: Attributes) -> Floats:
        n, n_dims = stored["centres"].shape
        return _values(table).reshape(n, n_dims, n_dims)

    return Field(pd.DataFrame, "", store, restore)


def by_variable(attribute: str, name: str) -> Field:
    """A mapping from variables."""

    def store(mapping: Attributes, _: Attributes) -> pd.Series:
        variables = pd.Index(list(mapping), dtype="object", name="variable", tupleize_cols=False)
        return pd.Series(list(mapping.values()), variables, object, name)

    return Field(pd.Series, attribute, store, lambda series, _: series.to_dict())


def _values(table: pd.DataFrame | pd.Series, _: object = None) -> Floats:
    return np.array(table, order="C")


def _positions(labels: pd.Index | pd.Series, stored: Attributes) -> Any:
    positions = stored["coordinates"].index.get_indexer(pd.Index(labels, tupleize_cols=False))
    if (positions < 0).any():
        raise ValueError("an object is not among the coordinates")
    return positions
