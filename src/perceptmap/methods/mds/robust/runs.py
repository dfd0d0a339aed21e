"""Sets of candidate fits, and the calls that improve them."""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints, Seeds, chunks, run
from perceptmap.compute.jit import interpreted

from .cells import Cells
from .relocation_kernels import new_trials
from .run_kernels import Schedule, improve_runs

SHAPES = (1.0, 0.25, 0.02)  # From noise of one size to noise nearly in proportion to distance.
_CELLS_PER_CHUNK = 2000
_WHOLE_RUNS = 500  # objects; a run of more could outlast a Ctrl-C


class Runs(NamedTuple):
    """Candidate fits, stacked on the first axis, as the kernels hold them."""

    points: Floats
    models: Floats
    scores: Floats

    def take(self, which: Ints | list[int]) -> "Runs":
        """Copies of some runs."""
        return Runs(self.points[which], self.models[which], self.scores[which])

    def best(self, count: int = 1) -> "Runs":
        """The best runs, leaving out repeats."""
        order = np.argsort(-self.scores, kind="stable")
        return self.take(order[np.diff(self.scores[order], prepend=np.inf) < -0.5][:count])


def new_runs(
    points: Floats,
    noise: Floats | float,
    wrong: Floats | float,
    shape: Floats | float = 1.0,
    constant: Floats | float | None = None,
) -> Runs:
    """Runs from laid-out points and first guesses of the model. A constant, if given, is estimated."""
    models = np.empty((len(points), 6))
    for k, value in enumerate((noise, wrong, 0.5, shape, 0.0 if constant is None else constant, constant is not None)):
        models[:, k] = value
    return Runs(np.array(points, np.float32, order="C"), models, np.zeros(len(points)))


def joined(*parts: Runs) -> Runs:
    """Several sets of runs as one."""
    return Runs(*map(np.concatenate, zip(*parts)))


def improve(cells: Cells, runs: Runs, schedule: Schedule, rng: np.random.Generator) -> Runs:
    """Carry out a schedule on the runs, in place."""
    count, q, width = runs.points.shape
    seeds = new_seeds(rng, count)
    carry_out = improve_runs if len(cells.values) <= _WHOLE_RUNS else interpreted(improve_runs)

    def task(part: slice) -> None:
        space = np.empty((q, width), np.float32), np.empty(6), new_scratch(cells), new_trials(q, width)
        carry_out(cells, schedule, runs.points[part], runs.models[part], runs.scores[part], seeds[part], *space)

    run(task, chunks(count, _CELLS_PER_CHUNK // len(cells.values) ** 2))
    return runs


def new_seeds(rng: np.random.Generator, count: int) -> Seeds:
    """States of the kernels' random numbers."""
    return np.asarray(rng.bit_generator.random_raw(count))


def new_scratch(cells: Cells) -> Floats:
    """Space for weighing one object's judgements."""
    return np.empty((4, cells.values.shape[1]), np.float32)
