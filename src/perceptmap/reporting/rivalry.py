"""What a map says of one object: its nearest rivals, which gaps are real, and its strengths and weaknesses.

A highlight and a pick in the page both get their sentences here.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base import listed
from ..compute import Floats, Ints
from ..inference import LEVEL
from ..plotting import Map
from .model import Coordinates, Evidence, Report

N_RIVALS = 3
_MOST_GAPS, _MOST_TRAITS = 100, 4


class Gaps(NamedTuple):
    """From one object to the others, nearest first."""

    rows: Ints  # in the map
    distance: Floats
    p: Floats
    p_adjusted: Floats


def objects_of(report: Report) -> pd.Index | None:
    """Where a map holds two kinds of point, as in correspondence analysis, a rival is one of the same kind."""
    return next((t.frame.index.astype(str) for t in report.blocks(Coordinates) if t.rows == "objects"), None)


class Rivalry:
    """The objects of one map, each by its row there."""

    def __init__(self, drawing: Map, evidence: Evidence | None, objects: pd.Index | None) -> None:
        self.labels, self.evidence = drawing.points.index, evidence or Evidence()
        self._points = drawing.points.to_numpy(dtype=float)
        self._kinds = np.ones(len(self.labels), bool) if objects is None else self.labels.astype(str).isin(objects)
        self._pairs = None
        if (pairs := self.evidence.pairs) is not None:
            a, b = (self.labels.get_indexer(pd.Index(pairs[side])) for side in ("object_a", "object_b"))
            values = pairs[["distance", "p", "p_adjusted"]].to_numpy(dtype=float, na_value=np.nan)
            known = (a >= 0) & (b >= 0) & np.isfinite(values[:, 0])
            self._pairs = a[known], b[known], values[known]
        self._traits = None if (traits := self.evidence.traits) is None else traits.reindex(self.labels).fillna(0.0)

    def gaps(self, row: int) -> Gaps:
        """As tested, if they were; and else as the map has them, in all of its dimensions."""
        if self._pairs is None:
            others = np.flatnonzero((self._kinds == self._kinds[row]) & (np.arange(len(self._kinds)) != row))
            distance = np.linalg.norm(self._points[others] - self._points[row], axis=1)
            order = np.argsort(distance, kind="stable")[: min(_MOST_GAPS, np.isfinite(distance).sum())]
            return Gaps(others[order], distance[order], *np.full((2, len(order)), np.nan))
        a, b, values = self._pairs
        own = np.flatnonzero((a == row) | (b == row))
        own = own[np.argsort(values[own, 0], kind="stable")]
        return Gaps(a[own] + b[own] - row, *values[own].T)

    def traits(self, row: int) -> pd.Series:
        """The attributes on which the object clearly stands out, the highest first."""
        if self._traits is None:
            return pd.Series(dtype=float)
        values = self._traits.iloc[row]
        return values[values != 0].sort_values(ascending=False, kind="stable")

    def nearest(self, row: int, gaps: Gaps) -> str:
        """The rivals, as a title."""
        if not len(gaps.rows):
            return f"{self.labels[row]} has no competitor in this map"
        verb = "is" if len(gaps.rows) == 1 else "are"
        return f"Nearest to {self.labels[row]} {verb} {listed(self.labels[gaps.rows[:N_RIVALS]])}"

    def answer(self, row: int) -> dict[str, str]:
        """Sentences, by what they are about."""
        gaps, label = self.gaps(row), self.labels[row]
        answer = {"Nearest rivals": f"{self.nearest(row, gaps)}.", "Real gaps": self._real(gaps)}
        if self._traits is not None:
            traits = self.traits(row)
            high, low = traits.index[traits > 0], traits.index[traits < 0][::-1]
            answer["Strengths"] = f"It stands out for {_some(high)}." if len(high) else "It is clearly high on nothing."
            answer["Weaknesses"] = f"It is low on {_some(low)}." if len(low) else "It is clearly low on nothing."
        answer["Also"] = self.evidence.remarks.get(label, "")
        return {topic: text for topic, text in answer.items() if text}

    def _real(self, gaps: Gaps) -> str:
        kinds = gaps.p_adjusted <= LEVEL, gaps.p_adjusted > LEVEL, np.isnan(gaps.p_adjusted)
        real, alike, untested = (self.labels[gaps.rows[kind]].tolist() for kind in kinds)
        if not (real or alike):
            return ""
        if not alike:
            said = f"Its gap to each of the others{' tested' * bool(untested)} is real: larger than sampling error."
        elif real:
            which = listed(real) if len(real) <= 4 or untested else f"each of the other {len(real)}"
            said = f"It is not told apart from {listed(alike)}. Its gap to {which} is real: larger than sampling error."
        else:
            said = "None of its gaps is larger than sampling error."
        return said + f" Its gap to {listed(untested)} could not be tested." * bool(untested)


def _some(attributes: pd.Index) -> str:
    """Statements are quoted, or a list of them could not be read."""
    names: list[Hashable] = attributes.tolist()
    wordy = any(len(str(name).split()) > 2 or "," in str(name) for name in names)
    return listed((f"“{name}”" if wordy else name for name in names), _MOST_TRAITS + 1)
