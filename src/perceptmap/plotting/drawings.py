"""What a figure shows, apart from how it is drawn."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..compute import Floats

MOST_LABELS = 100


@dataclass(frozen=True, eq=False)
class Map:
    """Points on two axes of equal scale. Frames have one column per dimension, of which `axes` are shown."""

    points: pd.DataFrame
    regions: Floats | None = None  # (points, dims, dims): S in (x - c)' inv(S) (x - c) <= 1; NaN for none
    arrows: pd.DataFrame | None = None  # scaled together so that the longest reaches the edge of the points
    groups: pd.Series | None = None  # by point: each group has its own colour and marker
    origins: pd.DataFrame | None = None  # earlier places of some points, joined to the present ones
    outlines: Mapping[str, Sequence[Hashable]] = field(default_factory=dict)  # named sets of points
    named: Sequence[Hashable] | None = None  # the points to label; by default all, up to MOST_LABELS
    axis_titles: Sequence[str] | None = None  # by dimension
    axes: tuple[int, int] = (0, 1)
    include: Floats | None = None  # more points to keep in view, so that maps side by side share a scale
    fixed: bool = False  # not the space of the objects (a map of weights, say): never turned, mirrored or highlighted
    highlight: Hashable | None = None  # the point that stands out
    rivals: Sequence[Hashable] = ()  # points joined to it

    def titles(self) -> list[str]:
        """The titles of the two axes shown."""
        titles = self.axis_titles or [f"Dimension {a + 1}" for a in range(self.points.shape[1])]
        return [titles[a] if a < self.points.shape[1] else "" for a in self.axes]

    def plane(self, points: pd.DataFrame | Floats) -> Floats:
        """The two coordinates shown. A one-dimensional map lies along the first axis."""
        return np.pad(np.asarray(points, dtype=float), ((0, 0), (0, 1)))[:, self.axes]

    def labelled(self) -> list[int]:
        """Positions of the points that get a label."""
        if self.named is None and len(self.points) <= MOST_LABELS:
            return list(range(len(self.points)))
        names = [*(() if self.named is None else self.named), self.highlight, *self.rivals]
        return np.flatnonzero(self.points.index.isin(names)).tolist()


@dataclass(frozen=True, eq=False)
class Curve:
    """One series of a chart."""

    name: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["marked", "line", "dashed", "steps", "points"] = "marked"


@dataclass(frozen=True, eq=False)
class Chart:
    """Series against two numeric axes: a scree, a Shepard diagram."""

    curves: Sequence[Curve]
    x_title: str
    y_title: str


@dataclass(frozen=True, eq=False)
class Bars:
    """A horizontal bar for each row and column."""

    values: pd.DataFrame
    title: str


@dataclass(frozen=True, eq=False)
class Heatmap:
    """Shaded cells, of which some carry a mark."""

    values: pd.DataFrame
    title: str
    marks: pd.DataFrame | None = None  # bool
    centred: bool = False  # shade signed values outwards from zero


@dataclass(frozen=True, eq=False)
class Tree:
    """A dendrogram of a SciPy linkage matrix, with a line where it was cut."""

    linkage: Floats
    labels: Sequence[str]
    title: str
    cut: float | None = None


Drawing: TypeAlias = Map | Chart | Bars | Heatmap | Tree
