"""Places for labels, such that none collide or mislead. All lengths are typographic points.

adjustText and textalloc need Matplotlib axes, place labels once and fall back on overlaps. This serves the page and
slides too, and is quick enough to run whenever a figure is drawn, so that labels stay apart after any resizing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from perceptmap.compute import Bools, Floats

from .marks import Scene

_GAPS = np.array([1, 9, 15, 23, 33, 46, 62, 82, 108, 140, 180, 230, 290])  # from marker to label
_ANGLES = np.radians(np.arange(0, 360, 15))
_DIRECTIONS = np.tile(np.exp(1j * _ANGLES), len(_GAPS))  # Places in the plane are complex numbers here.
_REACH = np.repeat(_GAPS, len(_ANGLES))
_SIDES = (_DIRECTIONS.real * 1.5).clip(-1, 1), (_DIRECTIONS.imag * 1.5).clip(-1, 1)
_EFFORT = _REACH + 2 * np.abs((_DIRECTIONS**2).imag) + (1 - _DIRECTIONS.real) / 4
_NEAR = 4 * len(_ANGLES)  # The spots that are tried first.
_JOINED = _GAPS[0] < _REACH  # A label in any ring but the first is joined to its marker.
_STEPS = np.linspace(0.1, 1, 8)
_CLEARLY = 3  # by how much a label must be nearer than another to be taken for a marker's own
_CROSSED = 40  # the cost of a line through a label
_FAR, _MOST_RECALLED = 30, 6
SHRINKING = (1.0, 0.88, 0.77, 0.67)


@dataclass(frozen=True, eq=False)
class Placement:
    """Where each label goes."""

    centres: Floats  # NaN for a label that found no room even in the smallest type
    leaders: Floats  # (labels, from and to, 2); NaN for a label that needs none
    shrink: float  # the factor on the size of all type
    crossed: Bools  # The labels that found no spot clear of every line. They get a white ground, which hides it.

    def omitted_labels_note(self) -> str:
        """A sentence on the labels that were left out, if any were."""
        count = np.isnan(self.centres[:, 0]).sum()
        return f"No room for {count} of the labels." if count else ""

    def drawn_leaders(self) -> Floats:
        """The leaders that there are."""
        return self.leaders[np.isfinite(self.leaders[:, 0, 0])]


def arrange(
    scene: Scene,
    to_points: Callable[[Floats], Floats],
    sizes: Floats,
    frame: Floats,
    shrinking: Sequence[float] = SHRINKING,
    farthest: float = np.inf,
) -> Placement:
    """Place a scene's labels, of given widths and heights, in the largest type that keeps them near their markers."""
    if not scene.labels:
        return Placement(np.empty((0, 2)), np.empty((0, 2, 2)), 1.0, np.empty(0, bool))
    cover = sizes.prod(axis=1).sum() / np.ptp(frame, axis=0).prod()
    for shrink in [shrink for shrink in shrinking if cover * shrink**2 < 0.3] or shrinking[-1:]:
        layout = _Layout(scene, to_points, shrink * sizes / 2 + 1, frame, farthest)
        layout.settle()
        layout.recall()
        if np.isfinite(layout.centres).all() and (_REACH[layout.spots].mean() < 10 or shrink < 0.8):
            break
    return Placement(_pairs(layout.centres), _pairs(layout.leaders()), shrink, layout.crossed())


class _Layout:
    """Labels take the cheapest free spot in turn. Covering anything adds to the cost of a spot's distance."""

    def __init__(
        self, scene: Scene, to_points: Callable[[Floats], Floats], halves: Floats, frame: Floats, farthest: float
    ) -> None:
        labels, n = scene.labels, len(scene.labels)
        anchors = np.array([label.anchor for label in labels])
        self.anchors, self.radii = _complex(to_points(anchors)), np.array([label.radius for label in labels])
        self.wide, self.high = halves.T
        self.objects = np.array([label.row is not None for label in labels])
        self.soft, self.strokes = _unnamed_points(scene, to_points), _strokes(scene, to_points)
        self.centres, self.spots = np.full(n, np.nan * 1j), np.zeros(n, dtype=int)
        self.paths = np.full((n, len(_STEPS)), np.nan * 1j)  # along each leader

        offsets = (_REACH + self.radii[:, None]) * _DIRECTIONS
        offsets += self.wide[:, None] * _SIDES[0] + 1j * self.high[:, None] * _SIDES[1]
        offsets[self.radii == 0, 0] = 0
        self.options = self.anchors[:, None] + offsets
        # An arrow's label continues the arrow.
        headings = np.exp(1j * np.angle(_complex(anchors))) * [label.is_arrow for label in labels]
        self.efforts = _EFFORT - 5 * (headings[:, None] * _DIRECTIONS.conj()).real
        middle, (across, up) = _complex(frame.mean(axis=0)), np.ptp(frame, axis=0) / 2
        inside = _within(self.options - middle, across - self.wide[:, None], up - self.high[:, None])
        self.efforts[~inside | ((farthest < _REACH) & ~self.objects[:, None])] = np.inf
        # Objects go before the rest, and crowded ones first, while there is still room beside them.
        crowding = np.exp(-np.abs(self.anchors[:, None] - self.anchors) / 30).sum(axis=1).round(6)
        self.order = np.lexsort([-crowding, [2 * (label.row is None) - label.bold for label in labels]])

    def settle(self) -> None:
        """Place every label. Then each that could be taken for another's moves out on a leader."""
        for k in self.order:
            self._place(k)
        while len(doubtful := self._doubtful()):
            k = doubtful[0]
            self.efforts[k, ~_JOINED] = np.inf
            self._place(k)

    def recall(self) -> None:
        """A label that ended far away chooses again, ahead of its neighbours. That stands if all are nearer for it."""
        for k in np.flatnonzero(~self.objects & (self._reaches() > _FAR))[:_MOST_RECALLED]:
            before, kept = self._reaches(), (self.centres.copy(), self.spots.copy(), self.paths.copy())
            around = _within(
                self.centres - self.anchors[k], 2 * self.wide[k] + self.wide, _FAR + self.high[k] + self.high
            )
            others = [j for j in self.order if j != k and around[j] and not self.objects[j]]
            self.centres[others] = self.paths[others] = np.nan * 1j
            for j in [k, *others]:
                self._place(j)
            if not (self._reaches() ** 2).sum() < (before**2).sum():
                self.centres, self.spots, self.paths = kept

    def _reaches(self) -> Floats:
        """How far each label is from its marker. One without a place counts as very far."""
        return np.where(np.isfinite(self.centres), _REACH[self.spots], 2.0 * _GAPS[-1])

    def leaders(self) -> np.ndarray:
        """From the edge of each marker to its label."""
        ends = self.paths[:, -1]
        return np.column_stack([self.anchors + self.radii * np.exp(1j * np.angle(ends - self.anchors)), ends])

    def crossed(self) -> Bools:
        """The labels through which a line runs."""
        lines, count = np.vstack([self.leaders(), self.strokes]), len(self.centres)
        crossing = _crossing(lines, self.centres[:, None], self.wide[:, None] - 1, self.high[:, None] - 1)
        crossing[np.arange(count), np.arange(count)] = False
        return np.asarray(crossing.any(axis=1))

    def _place(self, k: int) -> None:
        self.centres[k] = self.paths[k] = np.nan * 1j
        cost, spot, path = self._cheapest(k, _NEAR)
        if cost > _GAPS[4] + 20:
            cost, spot, path = self._cheapest(k, len(_REACH))
        if np.isfinite(cost):
            self.centres[k], self.spots[k], self.paths[k] = self.options[k, spot], spot, path

    def _cheapest(self, k: int, count: int) -> tuple[float, int, np.ndarray]:
        wide, high, anchor = self.wide[k], self.high[k], self.anchors[k]
        options, cost = self.options[k, :count], self.efforts[k, :count].copy()
        cost[_within(options[:, None] - self.centres, wide + self.wide, high + self.high).any(axis=1)] = np.inf
        if not len(free := np.flatnonzero(cost < np.inf)[:_NEAR]):
            return np.inf, 0, self.paths[k]
        options, cost, joined = options[free], cost[free], _JOINED[free]
        gaps = _gaps(options[:, None] - self.anchors, wide, high) - self.radii
        gaps[:, k] = gaps[:, self.radii == 0] = np.inf
        cost += 300 * (gaps < 0).sum(axis=1) + (12 * self.objects + 2) @ (gaps < _GAPS[1] - 1).T
        cost += 1.5 * _within(options[:, None] - self.soft, wide + 1, high + 1).sum(axis=1)
        lines = np.vstack([self.leaders(), self.strokes])
        cost += _CROSSED * _crossing(lines, options[:, None], wide - 0.5, high - 0.5).any(axis=1)
        # Only the best few are worth the test of whether their leaders would cross a label or a marker.
        best = np.argsort(cost, kind="stable")[:12]
        away = anchor - options[best]
        ends = options[best] + away.real.clip(-wide, wide) + 1j * away.imag.clip(-high, high)
        paths = np.where(joined[best, None], anchor + (ends - anchor)[:, None] * _STEPS, np.nan * 1j)
        cost = cost[best]
        if joined[best].any():
            own = np.column_stack([np.full(len(best), anchor), paths[:, -1]])
            cost += _CROSSED * _crossing(own, self.centres[:, None], self.wide[:, None], self.high[:, None]).sum(axis=0)
            crossed = np.abs(paths[:, 2:, None] - self.anchors) < self.radii * (self.anchors != anchor)
            cost += 15 * crossed.any(axis=1).sum(axis=1)
        choice = cost.argmin()
        return cost[choice], free[best[choice]], paths[choice]

    def _doubtful(self) -> np.ndarray:
        """Objects without a leader whose marker has another object's label about as near, or the other way round."""
        rows = np.flatnonzero(self.objects)
        apart = self.anchors[rows, None] - self.centres[rows]  # markers by labels
        gaps, middles = _gaps(apart, self.wide[rows], self.high[rows]), np.abs(apart)
        own, others = gaps.diagonal(), ~np.eye(len(rows), dtype=bool)
        rivalled = (gaps < own[:, None] + _CLEARLY) | (own[:, None] + _CLEARLY > gaps.T)
        rivalled |= middles < middles.diagonal()[:, None]
        return rows[(rivalled & others).any(axis=1) & ~_JOINED[self.spots[rows]]]


def _unnamed_points(scene: Scene, to_points: Callable[[Floats], Floats]) -> np.ndarray:
    """Labels would rather not cover them, if they are few."""
    few = [dots.places for dots in scene.dots if len(dots.places) <= 100]
    return _complex(to_points(np.vstack([np.empty((0, 2)), *few])))


def _strokes(scene: Scene, to_points: Callable[[Floats], Floats]) -> np.ndarray:
    """(segments, from and to): of arrows, paths and links."""
    paths = [_complex(to_points(line.places)) for line in scene.lines if line.kind in ("arrow", "link")][:60]
    return np.vstack([np.empty((0, 2)), *(np.column_stack([path[:-1], path[1:]]) for path in paths)])


def _crossing(segments: np.ndarray, centres: np.ndarray, wide: Floats | float, high: Floats | float) -> np.ndarray:
    """(boxes, segments): whether one runs through the other. It does unless an axis, or its own normal, parts them."""
    middles, halves = segments.mean(axis=1) - centres, (segments[:, 1] - segments[:, 0]) / 2
    across, up = np.abs(halves.real), np.abs(halves.imag)
    return _within(middles, wide + across, high + up) & (
        np.abs((middles * halves.conj()).imag) < wide * up + high * across
    )


def _within(apart: np.ndarray, across: Floats | float, up: Floats | float) -> np.ndarray:
    return (np.abs(apart.real) < across) & (np.abs(apart.imag) < up)


def _gaps(apart: np.ndarray, wide: Floats | float, high: Floats | float) -> Floats:
    """From a point to the edge of a box."""
    across, up = np.maximum(np.abs(apart.real) - wide, 0), np.maximum(np.abs(apart.imag) - high, 0)
    return np.sqrt(across * across + up * up)


def _complex(places: Floats) -> np.ndarray:
    return places[..., 0] + 1j * places[..., 1]


def _pairs(places: np.ndarray) -> Floats:
    return np.stack([places.real, places.imag], axis=-1)
