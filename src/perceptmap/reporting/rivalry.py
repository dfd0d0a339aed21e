"""What a map says of one object: its nearest rivals, which gaps are real, and its strengths and weaknesses.

A highlight and a pick in the page both get their sentences here.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.compute import Floats, Ints
from perceptmap.methods.statistics import LEVEL

from .model import Coordinates, Evidence, Report
from .phrases import are_statements, attributes_named, objects_named
from .plotting import Map

N_RIVALS = 3
_MOST_GAPS = 100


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
        self._names = self.labels.to_numpy(dtype=object)
        self._points = drawing.points.to_numpy(dtype=float)
        self._kinds = np.ones(len(self.labels), bool) if objects is None else self.labels.astype(str).isin(objects)
        self._pairs = None
        if (pairs := self.evidence.pairs) is not None:
            a, b = (self.labels.get_indexer(pd.Index(pairs[side])) for side in ("object_a", "object_b"))
            values = pairs[["distance", "p", "p_adjusted"]].to_numpy(dtype=float, na_value=np.nan)
            known = (a >= 0) & (b >= 0) & np.isfinite(values[:, 0])
            self._pairs = a[known], b[known], values[known]
        traits = self.evidence.traits
        self._traits = None if traits is None else traits.reindex(self.labels).to_numpy(dtype=float, na_value=0.0)
        self._attributes = np.empty(0) if traits is None else traits.columns.to_numpy(dtype=object)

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

    def rivals(self, gaps: Gaps) -> list[object]:
        """The nearest few."""
        return self._names[gaps.rows[:N_RIVALS]].tolist()

    def alike(self, gaps: Gaps) -> list[object]:
        """Those whose gap was tested, and is within sampling error."""
        return self._names[gaps.rows[gaps.p_adjusted > LEVEL]].tolist()

    def traits(self, row: int) -> tuple[list[object], list[object]]:
        """The attributes on which the object is clearly high, and clearly low; the most marked first."""
        if self._traits is None:
            return [], []
        order = np.argsort(-np.abs(values := self._traits[row]), kind="stable")
        return self._attributes[order[values[order] > 0]].tolist(), self._attributes[order[values[order] < 0]].tolist()

    def nearest(self, row: int, gaps: Gaps) -> str:
        """The rivals, as a title."""
        own = objects_named(self._names[[row]])
        if not len(gaps.rows):
            return f"There is no competitor of {own} in this map"
        return f"Nearest to {own} {'is' if len(gaps.rows) == 1 else 'are'} {objects_named(self.rivals(gaps))}"

    def answer(self, row: int) -> dict[str, str]:
        """Sentences, by what they are about."""
        gaps = self.gaps(row)
        answer = {"Nearest rivals": f"{self.nearest(row, gaps)}.", "Real gaps": self._real(gaps)}
        if self._traits is not None:
            high, low = self.traits(row)
            answer["Strengths"] = f"It stands out for {some(high)}." if high else "It stands out for no attribute."
            answer["Weaknesses"] = f"It is low on {some(low)}." if low else "It has no clear weakness."
        answer["Also"] = self.evidence.remarks.get(self._names[row], "")
        return {topic: text for topic, text in answer.items() if text}

    def _real(self, gaps: Gaps) -> str:
        kinds = gaps.p_adjusted <= LEVEL, np.isnan(gaps.p_adjusted)
        alike, (real, untested) = self.alike(gaps), (self._names[gaps.rows[kind]].tolist() for kind in kinds)
        if not (real or alike):
            return ""
        if not alike:
            said = f"Its gap to each of the others{' tested' if untested else ''} is real: larger than sampling error."
        elif real:
            which = objects_named(real) if len(real) <= 4 or untested else f"each of the other {len(real)}"
            said = f"It is not told apart from {objects_named(alike)}."
            said += f" Its gap to {which} is real: larger than sampling error."
        else:
            said = "None of its gaps is larger than sampling error."
        return said + (f" Its gap to {objects_named(untested)} could not be tested." if untested else "")


def some(attributes: list[object]) -> str:
    """As many as a sentence can carry, and a count of the rest."""
    return attributes_named(attributes, 4 if are_statements(attributes) else 5)
