"""Places among the objects. Nothing is sought or drawn beyond them, where no one has tasted anything."""

from collections.abc import Callable

import numpy as np
import scipy

from perceptmap.compute import Floats

_STEPS = np.array([0.5, 0.25, 0.1, 0.03, 0.01])
_MOST_ROUNDS = 50
_RINGS, _SPOKES = 20, 72


def convex_mixtures(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """The objects, and then `count` mixtures of two or three of them."""
    mixed, parts = rng.integers(len(points), size=(count, 3)), rng.dirichlet(np.ones(3), count)
    parts[::2, 2] = 0
    return np.vstack([points, np.einsum("ij,ijk->ik", parts / parts.sum(axis=1, keepdims=True), points[mixed])])


def around(place: Floats, points: Floats) -> Floats:
    """A place, and steps from it towards each object."""
    return np.vstack([place, *(place + _STEPS[:, None, None] * (points - place))])


def best_place(merit: Callable[[Floats], Floats], points: Floats, starts: Floats) -> Floats:
    """The mixture of objects with the highest merit: the best of the starts, improved by steps towards the corners."""
    corners = points[_corners(points)]
    place = starts[merit(starts).round(9).argmax()]
    for _ in range(_MOST_ROUNDS):
        near = around(place, corners)
        merits = merit(near).round(9)
        if merits.max() < merits[0] + 1e-6:
            break
        place = near[merits.argmax()]
    return place


def sides(places: Floats, points: Floats) -> Floats:
    """For each place: -1 inside the objects' outline, 1 beyond it, and 0 on it to a fiftieth of the map."""
    if points.shape[1] == 1:
        beyond = np.maximum(points.min() - places[:, 0], places[:, 0] - points.max())
    else:
        faces = scipy.spatial.ConvexHull(points).equations
        beyond = (places @ faces[:, :-1].T + faces[:, -1]).max(axis=1)
    return np.sign(beyond) * (np.abs(beyond) > 0.02 * np.ptp(points, axis=0).max())


def mesh(points: Floats, through: Floats) -> Floats:
    """(rings, spokes, dimensions): the objects' outline on the first two axes, filled in. On others it is `through`."""
    outline = points[_corners(points[:, :2]), :2]
    closed = np.vstack([outline, outline[0]])
    along = np.r_[0, np.linalg.norm(np.diff(closed, axis=0), axis=1).cumsum()]
    stops = np.unique(np.r_[along, np.linspace(0, along[-1], _SPOKES)])
    rim, centre = np.column_stack([np.interp(stops, along, axis) for axis in closed.T]), outline.mean(axis=0)
    plane = centre + np.linspace(0, 1, _RINGS)[:, None, None] * (rim - centre)
    return np.concatenate([plane, np.broadcast_to(through[2:], (*plane.shape[:2], len(through) - 2))], axis=2)


def _corners(points: Floats) -> list[int]:
    if points.shape[1] == 1:
        return [int(points.argmin()), int(points.argmax())]
    return scipy.spatial.ConvexHull(points).vertices.tolist()
