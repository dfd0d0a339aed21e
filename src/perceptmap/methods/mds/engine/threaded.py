"""One large fit, with each evaluation shared between threads."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from perceptmap.compute import Floats, run
from perceptmap.compute.progress import tracked
from perceptmap.data.pairs import row_blocks

from .descent import CONVERGED, STEPS, Stopping, advance, new_descent, restart
from .disparity_kernels import regress
from .fit_kernels import new_workspace, pull_rows, stress_one, tally_rows
from .problem import Problems

_WORK_PER_PART = 200_000  # in pairs at the ratio level; others cost about four times as much


def row_parts(problems: Problems, n_starts: int) -> list[tuple[int, int, int]]:
    """(part, first row, last row), with about equally many pairs in each. One part if threads would not pay."""
    n, work = problems.steps.shape[1], problems.targets.size * (4 if problems.n_slots else 1)
    exact = problems.n_slots >= problems.targets.size or problems.order.size
    by_start = n_starts > 1 and work < 40 * _WORK_PER_PART  # Threads then take whole fits instead.
    count = 1 if exact or by_start or work < 2 * _WORK_PER_PART else 2 if work < 40 * _WORK_PER_PART else 8
    return [(part, first, last) for part, (first, last) in enumerate(row_blocks(n, count))]


def fit_on_threads(
    problems: Problems, parts: list[tuple[int, int, int]], point: Floats, stopping: Stopping, label: str
) -> tuple[float, int, bool]:
    """Move `point`, flattened from (dimensions, objects), downhill. Returns stress, steps and convergence."""
    n_dims = len(point) // problems.steps.shape[1]
    work, descent = new_workspace(problems, n_dims, len(parts)), new_descent(len(point))
    step = np.tile(problems.steps[0], n_dims)
    before, after = partial(tally_rows, problems, 0, work), partial(pull_rows, problems, 0, work)

    def accepted() -> Iterator[float]:
        going = True
        while going:
            work.x[:] = descent.trial.reshape(n_dims, -1)
            if problems.n_slots:
                run(lambda part: before(*part), parts)
                tallies = work.tallies.sum(axis=0)
                regress(tallies, problems.basis[0], problems.solvers[0], work.ends, work.stack, work.values)
            loss, size = map(sum, zip(*run(lambda part: after(*part), parts)))
            descent.gradient[:] = work.gradients.sum(axis=0).ravel() * (2 / problems.targets.size)
            taken = descent.state[STEPS]
            going = advance(descent, loss, step, stopping)
            if descent.state[STEPS] > taken:
                yield stress_one(loss, size)

    descent.trial[:] = point
    restart(descent)
    *_, stress = tracked(accepted(), label)
    point[:] = descent.best
    return stress, int(descent.state[STEPS]), bool(descent.state[CONVERGED])
