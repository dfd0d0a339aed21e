"""Run the engine from given starts."""

from functools import partial
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Bools, Floats, Ints, chunks, in_slices, run

from .descent import Stopping, new_descent
from .disparity_kernels import regress, tally
from .fit_kernels import evaluate, fit_many, new_workspace
from .problem import Problems
from .threaded import fit_on_threads, row_parts

__all__ = ["Solutions", "Stopping", "disparities", "solve"]

_PAIRS_PER_CHUNK = 6000


class Solutions(NamedTuple):
    """Where each start ended. Maps are centred, and on the scale of disparities with a mean square of 1."""

    points: Floats  # (starts, objects, dimensions)
    stress: Floats
    steps: Ints
    converged: Bools


def solve(problems: Problems, starts: Floats, stopping: Stopping | None = None, label: str = "") -> Solutions:
    """Descend from `starts`, (starts, objects, dimensions): any number for one problem, or one for each."""
    count, n, q = starts.shape
    rule = stopping or Stopping()
    which = np.arange(count) if len(problems.targets) > 1 else np.zeros(count, np.int64)
    points = _unit_sized(problems, which, starts).reshape(count, q * n)
    stress, steps, converged = np.empty(count), np.full(count, -1), np.empty(count, np.bool_)

    if len(problems.targets) == 1 and len(parts := row_parts(problems, count)) > 1:
        for s in range(count):
            stress[s], steps[s], converged[s] = fit_on_threads(problems, parts, points[s], rule, label)
        return Solutions(_as_maps(points, q), stress, steps, converged)

    def fit(part: slice) -> None:
        space = new_workspace(problems, q), new_descent(q * n), np.empty(q * n)
        state = problems, which[part], rule, *space, points[part], stress[part], steps[part], converged[part]
        in_slices(partial(fit_many, *state), problems.targets.shape[1])

    run(fit, chunks(count, min(_PAIRS_PER_CHUNK // problems.targets.shape[1], (count + 1) // 2)), label)
    return Solutions(_as_maps(points, q), stress, steps, converged)


def disparities(problems: Problems, points: Floats) -> Floats:
    """The best disparities of a single problem for a map, with a weighted mean square of 1."""
    if problems.n_slots == 0:
        return problems.targets[0]
    work = new_workspace(problems, points.shape[1])
    work.x[:] = _unit_sized(problems, np.zeros(1, np.int64), points[None])[0]
    evaluate(problems, 0, work)
    return work.disparities


def ordinal_values(d: Floats, weights: Floats, slots: Ints) -> Floats:
    """Each slot's disparity, from distances and their rising slots. Weights may be empty."""
    count = int(slots[-1]) + 1
    tallies = np.empty((2, count))
    tally(d, weights, slots, tallies)
    values = tallies[0]  # The regression has read the sums before it writes.
    regress(tallies, np.empty((0, 0)), np.empty((0, 0, 0)), np.zeros(count, np.int64), np.empty((3, count)), values)
    return values


def _as_maps(points: Floats, n_dims: int) -> Floats:
    x = points.reshape(len(points), n_dims, -1)
    return (x - x.mean(axis=2, keepdims=True)).transpose(0, 2, 1)


def _unit_sized(problems: Problems, which: Ints, maps: Floats) -> Floats:
    """Maps as (maps, dimensions, objects), centred, with a weighted mean squared distance of 1."""
    x = np.array(maps.transpose(0, 2, 1), dtype=float, order="C")
    x -= x.mean(axis=2, keepdims=True)
    x *= np.sqrt((x.shape[2] - 1) / 2 / np.einsum("sai,sai->s", x, x))[:, None, None]
    if problems.weights.size:  # The pairs that count may be the near ones, and a map that must grow much folds.
        work = new_workspace(problems, x.shape[1])
        for b, points in zip(which, x):
            work.x[:], work.order[:] = points, problems.order[b]
            points /= (evaluate(problems, b, work)[1] or 1.0) ** (0.25 if problems.squared else 0.5)
    return x
