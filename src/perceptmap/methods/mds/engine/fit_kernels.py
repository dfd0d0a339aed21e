"""Whole fits inside one kernel, many to a call: Python would cost more than a small fit does."""

import math
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Bools, Floats, Ints, loop
from perceptmap.data.matrix_kernels import row_start

from .descent import CONVERGED, STEPS, Descent, Stopping, advance, restart
from .disparity_kernels import band_within_ties, look_up, rank_within_ties, regress, tally
from .pair_kernels import distances, stress_pass
from .problem import Problems

_PAUSED = -2


class Workspace(NamedTuple):
    """What one evaluation of stress writes to. Threads that share an evaluation each have a `part` of their own."""

    x: Floats
    gradients: Floats  # by part
    scratch: Floats  # by part
    tallies: Floats  # by part
    d: Floats
    disparities: Floats
    slots: Ints
    order: Ints
    ends: Ints
    stack: Floats
    values: Floats


def new_workspace(problems: Problems, n_dims: int, parts: int = 1) -> Workspace:
    """Space for evaluating any of the problems."""
    dtype, slots = problems.targets.dtype, problems.n_slots
    n, pairs = problems.steps.shape[1], problems.cells.shape[1]
    return Workspace(
        x=np.empty((n_dims, n), dtype),
        gradients=np.empty((parts, n_dims, n), dtype),
        scratch=np.zeros((parts, 3, n), dtype),
        tallies=np.empty((parts, 2, slots)),
        d=np.empty(pairs, dtype),
        disparities=np.empty(pairs, dtype),
        slots=np.empty(pairs, np.uint32),
        order=problems.order[0].copy(),
        ends=np.zeros(slots, np.int64),
        stack=np.empty((3, slots + 8)),
        values=np.empty(slots),
    )


@loop
def tally_rows(problems: Problems, b: int, work: Workspace, part: int, first: int, last: int) -> None:
    """Before the regression: measure and tally the pairs of some rows. Ties are sorted only over all rows at once."""
    begin, end = row_start(work.x.shape[1], first), row_start(work.x.shape[1], last)
    d, cells, slots = work.d[begin:end], problems.cells[b, begin:end], work.slots[begin:end]
    distances(work.x, first, last, problems.squared, d)
    if len(work.order) > 0:
        rank_within_ties(d, cells, work.order, slots)
    elif len(problems.widths) > 0:
        band_within_ties(d, cells, problems.widths, slots)
    else:
        slots = cells
    tally(d, problems.weights[b, begin:end], slots, work.tallies[part])


@loop
def pull_rows(problems: Problems, b: int, work: Workspace, part: int, first: int, last: int) -> tuple[float, float]:
    """After the regression: some rows' share of the mean squared error, the mean squared distance and the gradient."""
    begin, end = row_start(work.x.shape[1], first), row_start(work.x.shape[1], last)
    targets, weights = problems.targets[b, begin:end], problems.weights[b, begin:end]
    if problems.n_slots > 0:
        targets, split = work.disparities[begin:end], len(work.order) + len(problems.widths) > 0
        look_up(work.values, work.slots[begin:end] if split else problems.cells[b, begin:end], targets)
    scratch, gradient = work.scratch[part], work.gradients[part]
    loss, size = stress_pass(work.x, first, last, targets, weights, problems.squared, scratch, gradient)
    return loss / problems.targets.shape[1], size / problems.targets.shape[1]


@loop
def evaluate(problems: Problems, b: int, work: Workspace) -> tuple[float, float]:
    """Mean squared error and mean squared distance of problem b at `work.x`; fills `work.gradients[0]`."""
    n = work.x.shape[1]
    if problems.n_slots > 0:
        tally_rows(problems, b, work, 0, 0, n)
        regress(work.tallies[0], problems.basis[b], problems.solvers[b], work.ends, work.stack, work.values)
    return pull_rows(problems, b, work, 0, 0, n)


@loop
def stress_one(loss: float, size: float) -> float:
    """Kruskal's stress-1 from the two means of `evaluate`. It does not depend on the size of the map."""
    return math.sqrt(max(2 * loss * (1 + size) - loss * loss - (size - 1) * (size - 1), 0.0) / (4 * size))


@loop
def fit_many(
    problems: Problems,
    which: Ints,
    stopping: Stopping,
    work: Workspace,
    descent: Descent,
    step: Floats,
    points: Floats,
    stress: Floats,
    steps: Ints,
    converged: Bools,
    count: int,
) -> bool:
    """Move each `points[s]`, flattened from (dimensions, objects), down the stress of problem `which[s]`.

    `steps[s]` is negative until that is done. After `count` trials the work pauses, and True is returned.
    """
    q, n = work.x.shape
    per_pair = 2 / problems.targets.shape[1]
    for s in range(len(which)):
        b = which[s]
        if steps[s] >= 0:
            continue
        if steps[s] != _PAUSED:
            for k in range(len(work.order)):
                work.order[k] = problems.order[b, k]
            for k in range(q * n):
                descent.trial[k], step[k] = points[s, k], problems.steps[b, k % n]
            restart(descent)
        going = True
        while going:
            if count == 0:
                steps[s] = _PAUSED
                return True
            count -= 1
            for axis in range(q):
                for i in range(n):
                    work.x[axis, i] = descent.trial[axis * n + i]
            loss, size = evaluate(problems, b, work)
            for axis in range(q):
                for i in range(n):
                    descent.gradient[axis * n + i] = per_pair * work.gradients[0, axis, i]
            taken = descent.state[STEPS]
            going = advance(descent, loss, step, stopping)
            if descent.state[STEPS] > taken:
                stress[s] = stress_one(loss, size)
        for k in range(q * n):
            points[s, k] = descent.best[k]
        steps[s], converged[s] = int(descent.state[STEPS]), descent.state[CONVERGED] > 0
    return False
