"""Judges' scores as arrays, and the fit of a level for each judge and an effect for each object."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import Panel
from perceptmap.methods.statistics import LEVEL


class Scores(NamedTuple):
    """What judges said of objects on shared attributes."""

    values: Floats  # (attributes, judges, objects), NaN where missing
    weights: Floats
    attributes: pd.Index
    judges: pd.Index
    objects: pd.Index
    ticks: bool = False

    def of(self, judges: Bools | Ints) -> "Scores":
        """The scores of some judges."""
        return self._replace(values=self.values[:, judges], weights=self.weights[judges], judges=self.judges[judges])

    def among(self, names: Iterable[object]) -> Bools:
        """Which attributes have one of these names."""
        wanted = set(names)
        return np.array([name in wanted for name in self.attributes.tolist()], bool)

    def holding(self, answers: pd.DataFrame | pd.Series) -> "Scores":
        """Other answers, indexed by judge and object, from the same judges on the same objects."""
        rows, columns = positions(self.judges, answers.index, 0), positions(self.objects, answers.index, 1)
        attributes = answers.columns.rename("attribute") if isinstance(answers, pd.DataFrame) else pd.RangeIndex(1)
        values = np.full((len(attributes), len(self.judges) + 1, len(self.objects) + 1), np.nan)
        values[:, rows, columns] = answers.to_numpy(float, na_value=np.nan).T  # Strangers land in the last places.
        return self._replace(values=np.ascontiguousarray(values[:, :-1, :-1]), attributes=attributes, ticks=False)


def scores_of(panel: Panel) -> Scores:
    """The answers of a panel, in its own order, with weights whose mean is 1."""
    weights = np.ones(len(panel.judges)) if panel.weights is None else panel.weights.to_numpy() / panel.weights.mean()
    empty = Scores(np.empty(0), weights, panel.data.columns, panel.judges, panel.objects)
    return empty.holding(panel.data)._replace(ticks=panel.answer_kind.binary)


def positions(labels: pd.Index, index: pd.Index, level: int) -> Ints:
    """Where among some labels each entry of one level of an index stands; -1 if nowhere."""
    assert isinstance(index, pd.MultiIndex)
    own, codes = index.levels[level], index.codes[level]
    return codes.astype(np.intp) if labels.equals(own) else labels.get_indexer(own)[codes]


def shared_design(present: Bools) -> Floats:
    """1 for a score and 0 for none. If all attributes lack the same cells, one table stands for all."""
    return (present[:1] if (present == present[0]).all() else present).astype(float)


def ratio(above: Floats | float, below: Floats | float) -> Floats:
    """A quotient, which is NaN where the divisor is not positive."""
    return above / np.where(np.greater(below, 0), below, np.nan)


def filled(values: Floats) -> Floats:
    """With 0 for NaN."""
    return np.where(np.isnan(values), 0.0, values)


def dot(a: Floats, b: Floats) -> Floats:
    """Sums of products along the last axis."""
    return np.einsum("...k,...k->...", a, b)


def about_own_mean(values: Floats, seen: Floats) -> Floats:
    """Rows less their means where `seen` is 1, and 0 elsewhere. The values hold no NaN."""
    counts = np.einsum("...k->...", seen).clip(1)
    centred = values - (dot(values, seen) / counts)[..., None]
    centred *= seen
    return centred


def passing(values: pd.DataFrame, p: pd.DataFrame) -> pd.DataFrame:
    """With 0 for the values that fail their test."""
    return pd.DataFrame(np.where(p.to_numpy() <= LEVEL, values.to_numpy(), 0.0), values.index, values.columns)


def crossed(*levels: pd.Index) -> pd.MultiIndex:
    """Every combination of some sets of labels, which keep their order and names."""
    codes: Any = np.indices([len(level) for level in levels]).reshape(len(levels), -1)
    return pd.MultiIndex(levels, codes, names=[level.name for level in levels], verify_integrity=False)  # type: ignore[arg-type]
