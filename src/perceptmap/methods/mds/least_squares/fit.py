"""From a model to its best map."""

import numpy as np

from perceptmap.compute import Floats, Ints
from perceptmap.methods.mds.engine import Stopping, solve

from .growth import grow
from .model import Model
from .search import SearchResult, search

SMALL = 160  # Up to this many objects, all are searched at once.


def best_map(
    model: Model, order: Ints, start: Floats | None, n_starts: int | None, max_steps: int, seed: int
) -> SearchResult:
    """Search, or with a `start` only descend. `order` is the canonical order of the objects."""
    small = len(model) <= SMALL
    finish = Stopping(1e-9 if small else 1e-5, 1e-16 if small else 1e-12, max_steps)
    if start is not None:
        fit = solve(model.exact_up_to(SMALL), start[None], finish, "Scaling")
        return SearchResult(fit.points[0], bool(fit.converged[0]), 1, 1)
    if not small:
        return grow(model, order, n_starts, finish, seed)
    found = search(model.among(order), n_starts, finish, seed)
    return found._replace(points=found.points[np.argsort(order)])
