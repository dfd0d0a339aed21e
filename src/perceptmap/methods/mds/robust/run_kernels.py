"""Whole runs inside one kernel, several to a call."""

from typing import NamedTuple

from perceptmap.compute import Floats, Seeds, checkpoint, loop

from .cells import Cells
from .model_kernels import NOISE, WRONG, score, sweep
from .relocation_kernels import Trials, relocate

_COOLING = 0.75
_MOVED = 500  # points relocated between checkpoints


class Schedule(NamedTuple):
    """What to do with each run."""

    sweeps: int  # of descent, at most
    tolerance: float
    heat: float = 1.0  # First anneal, from this many times the model's noise.
    polishes: int = 0  # Then relocate and descend again, at most this often.
    step: float = 1.6  # Below 2 a longer step than majorization's still descends. At 0 only the model is fitted.


@loop
def copy_run(source: Floats, source_model: Floats, x: Floats, model: Floats) -> None:
    """Copy points and their model."""
    for axis in range(x.shape[0]):
        for j in range(x.shape[1]):
            x[axis, j] = source[axis, j]
    for k in range(len(model)):
        model[k] = source_model[k]


@loop
def improve_runs(
    cells: Cells,
    schedule: Schedule,
    points: Floats,
    models: Floats,
    scores: Floats,
    seeds: Seeds,
    x: Floats,
    model: Floats,
    scratch: Floats,
    trials: Trials,
) -> None:
    """Carry out the schedule on each run's points and model, in place, working in `x` and `model`."""
    n = len(cells.values)
    for k in range(len(points)):
        state = seeds[k : k + 1]
        for attempt in range(schedule.polishes + 1):
            copy_run(points[k], models[k], x, model)
            if attempt > 0:
                model[NOISE], model[WRONG] = max(model[NOISE], 0.05), max(model[WRONG], 0.05)
                for _ in range(2):
                    for first in range(0, n, _MOVED):
                        checkpoint()
                        relocate(cells, x, model, state, trials, first, min(first + _MOVED, n))
            else:
                model[NOISE] *= schedule.heat
                while model[NOISE] > models[k, NOISE]:
                    model[NOISE] = max(model[NOISE] * _COOLING, models[k, NOISE])
                    for first in range(0, n, _MOVED):
                        checkpoint()
                        relocate(cells, x, model, state, trials, first, min(first + _MOVED, n))
                    for _ in range(3):
                        sweep(cells, x, model, schedule.step, False, scratch)
            for _ in range(schedule.sweeps):
                checkpoint()
                if sweep(cells, x, model, schedule.step, True, scratch) < schedule.tolerance:
                    break
            value = score(cells, x, model, scratch, scores[:0])
            if attempt > 0 and not value > scores[k] + 0.01:
                break
            scores[k] = value
            copy_run(x, model, points[k], models[k])
