"""What `perceptmap inspect` prints."""

import textwrap

import numpy as np
import pandas as pd

from ..base import as_note, quoted
from ..data import Dissimilarities, Panel, Table
from .flags import spell


def inspection(data: Panel | Dissimilarities | Table) -> str:
    """The size and range of the data, and how they were read."""
    (headline, *facts), notes = _facts(data), [as_note(note).worded(spell) for note in data.notes]
    return "\n".join([headline, *map(_bullet, facts), "\nHow the file was read", *map(_bullet, notes)])


def _facts(data: Panel | Dissimilarities | Table) -> list[str]:
    if isinstance(data, Dissimilarities):
        return [
            f"Dissimilarities of {len(data):,} objects",
            f"Objects: {quoted(data.labels, 30)}.",
            _range(data.values),
        ]
    if isinstance(data, Table):
        frame = data.frame
        numeric = frame.select_dtypes("number").columns
        parts = {"Rows": frame.index, "Numeric": numeric, "Categorical": frame.columns.drop(numeric)}
        return [
            f"Table: {len(frame):,} rows, {frame.shape[1]:,} variables",
            *(f"{what}: {quoted(labels, 30)}." for what, labels in parts.items() if len(labels)),
            f"Missing cells: {frame.isna().to_numpy().sum():,}.",
        ]
    bases = pd.Series(data.data.index.get_level_values("object")).value_counts(sort=False)
    facts = [repr(data), f"Judges of each object: {', '.join(f'{name} {n:,}' for name, n in bases.items())}."]
    facts.append(_range(data.data.to_numpy()))
    if data.weights is not None:
        facts.append(f"Weights run from {data.weights.min():g} to {data.weights.max():g}.")
    if data.groups is not None:
        facts += [f"Groups by {name}: {quoted(values.dropna().unique(), 12)}." for name, values in data.groups.items()]
    return facts


def _range(values: np.ndarray) -> str:
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return f"Values run from {low:g} to {high:g}; {np.isnan(values).sum():,} of {values.size:,} are missing."


def _bullet(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
