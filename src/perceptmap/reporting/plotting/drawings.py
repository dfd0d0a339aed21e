"""What a figure shows, apart from how it is drawn."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.compute import Floats

MOST_LABELS = 100


@dataclass(frozen=True, eq=False)
class Surface:
    """Values over the plane of the first two dimensions, drawn as shaded contours."""

    x: ArrayLike  # (columns,), or (rows, columns) as `np.meshgrid` gives it
    y: ArrayLike  # (rows,), or likewise
    values: Floats  # (rows, columns); NaN is left blank
    title: str  # what the values are
    percent: bool = False  # they are shares, from 0 to 1

    def mesh(self) -> Floats:
        """The place of each value: (rows, columns, 2)."""
        x, y = np.asarray(self.x, dtype=float), np.asarray(self.y, dtype=float)
        return np.stack(np.meshgrid(x, y) if x.ndim == 1 else (x, y), axis=-1)


@dataclass(frozen=True, eq=False)
class Supplement:
    """Points that are placed on a map without being its objects. They are never picked, nor anyone's rivals."""

    name: str  # for the legend
    points: pd.DataFrame  # the most important first
    # word: the label alone. centroid: in the colour of the group of the same name. cloud: small marks, no labels.
    style: Literal["point", "word", "ideal", "centroid", "cloud"] = "point"
    regions: Floats | None = None  # as in Map
    most: int = 30  # to label; the rest are counted


@dataclass(frozen=True, eq=False)
class Map:
    """Points on two axes of equal scale. Frames have one column per dimension, of which `axes` are shown."""

    points: pd.DataFrame
    regions: Floats | None = None  # (points, dims, dims): S in (x - c)' inv(S) (x - c) <= 1; NaN for none
    arrows: pd.DataFrame | None = None  # from the origin, scaled together to the edge of the points
    groups: pd.Series | None = None  # by point: each group has its own colour and marker
    origins: pd.DataFrame | None = None  # earlier places of some points, joined to the present ones
    outlines: Mapping[str, Sequence[Hashable]] = field(default_factory=dict)  # named sets of points
    named: Sequence[Hashable] | None = None  # the points to label; by default all, up to MOST_LABELS
    unwritten: bool = False  # Those labels are left off, but for a highlight's and its rivals'. A page can still pick.
    factors: pd.DataFrame | None = None  # by point: the groupings that are known
    shapes: pd.Series | None = None  # by point: a second grouping, which sets the marker
    axis_titles: Sequence[str] | None = None  # by dimension
    axes: tuple[int, int] = (0, 1)
    include: Floats | None = None  # more points to keep in view, so that maps side by side share a scale
    fixed: bool = False  # not the space of the objects (a map of weights, say): never turned, mirrored or highlighted
    numbered: bool = True  # False where the places along a fixed map's axes have no unit
    highlight: Hashable | None = None  # the point that stands out
    rivals: Sequence[Hashable] = ()  # points joined to it
    shares: ArrayLike | None = None  # of the variation, by dimension: added to the axes' titles
    most_arrows: int | None = None  # each view draws its most telling arrows, and counts the rest
    weak_arrows: Sequence[Hashable] = ()  # those that failed their test: dashed and pale
    correlations: bool = False  # The arrows are such: only 1 reaches the edge, and a short one names no axis.
    drift: pd.DataFrame | None = None  # by point: an arrow from it, in the map's units
    paths: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # by wave, oldest first: the places in it
    supplements: Sequence[Supplement] = ()
    surface: Surface | None = None
    axis_names: Sequence[str] = ()  # the user's own, by dimension; "" keeps the title

    def titles(self) -> list[str]:
        """The titles of the two axes shown."""
        n_dims = self.points.shape[1]
        titles = list(self.axis_titles or [f"Dimension {a + 1}" for a in range(n_dims)])
        for a, name in enumerate(self.axis_names[:n_dims]):
            titles[a] = name + "".join(re.findall(r" \([\d.]+%\)", titles[a])) if name else titles[a]
        for a, share in enumerate(() if self.shares is None else np.ravel(self.shares)[:n_dims]):
            if np.isfinite(share):
                titles[a] += f" ({share:.0%})"
        return [titles[a] if a < n_dims else "" for a in self.axes]

    def plane(self, points: pd.DataFrame | Floats) -> Floats:
        """The two coordinates shown. A one-dimensional map lies along the first axis."""
        return np.pad(np.asarray(points, dtype=float), ((0, 0), (0, 1)))[:, self.axes]

    def names(self) -> list[Hashable]:
        """About what its labels will say, to judge how much room it needs."""
        names = [*self.points.index[self.written()]]
        names += [] if self.arrows is None else [*self.arrows.index[: self.most_arrows]]
        return names + [name for s in self.supplements if s.style != "cloud" for name in s.points.index[: s.most]]

    def written(self) -> list[int]:
        """Positions of the points whose label is drawn."""
        if self.unwritten:
            return np.flatnonzero(self.points.index.isin([self.highlight, *self.rivals])).tolist()
        return self.labelled()

    def labelled(self) -> list[int]:
        """Positions of the points that are known by name."""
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
class Lines:
    """Trends, waves by objects. The first object stands out, and has a band."""

    smoothed: pd.DataFrame
    observed: pd.DataFrame
    band: pd.DataFrame  # its low and high edge
    title: str  # of the values
    percent: bool = False  # They are shares, from 0 to 1.

    def scale(self) -> tuple[float, float, float]:
        """The ends of the axis, and its step. Shares span ten points at least, so that noise does not look large."""
        values = np.concatenate([self.observed.to_numpy(dtype=float).ravel(), self.band.to_numpy(dtype=float).ravel()])
        low, high = np.nanmin(values), np.nanmax(values)
        span = max(high - low, 0.1 if self.percent else 1e-9)
        power = 10 ** np.floor(np.log10(span / 6))
        step = next(power * own for own in (1, 2, 5, 10) if span / (power * own) <= 6)
        ends = np.array([np.floor((low + high - span) / 2 / step), np.floor((low + high + 1.1 * span) / 2 / step) + 1])
        bottom, top = (ends * step).clip(*((0, 1) if self.percent else (-np.inf, np.inf))).round(12).tolist()
        return bottom, top, float(step)


@dataclass(frozen=True, eq=False)
class Bars:
    """A horizontal bar for each row and column."""

    values: pd.DataFrame
    title: str
    percent: bool = False  # the values are shares, from 0 to 1
    weak: Sequence[Hashable] = ()  # rows that failed their test: pale
    highlight: Hashable | None = None  # the row that stands out


@dataclass(frozen=True, eq=False)
class Heatmap:
    """Shaded cells, of which some carry a mark."""

    values: pd.DataFrame
    title: str
    marks: pd.DataFrame | None = None  # bool
    centred: bool = False  # shade signed values outwards from zero
    texts: pd.DataFrame | None = None  # to write in the cells, in place of the values that shade them


@dataclass(frozen=True, eq=False)
class Tree:
    """A dendrogram of a SciPy linkage matrix, with a line where it was cut."""

    linkage: Floats
    labels: Sequence[str]
    title: str
    cut: float | None = None


Drawing: TypeAlias = Map | Chart | Lines | Bars | Heatmap | Tree
