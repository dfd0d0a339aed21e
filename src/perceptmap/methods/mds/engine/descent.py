"""Monotone descent by limited-memory BFGS, as a state machine.

The caller evaluates the loss and its gradient at `trial` and calls `advance`, until that returns False. So
the same code serves a loop inside a kernel and a loop in Python whose evaluations run on threads.

With no memory each step is `-step * gradient`. For stress without weights that is the Guttman transform.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, loop

MEMORY = 7

# The entries of `Descent.state`.
LOSS, SLOPE, LENGTH, STEPS, STORED, QUIET, CONVERGED = range(7)


class Stopping(NamedTuple):
    """Descent has converged when a step lowers the loss by at most `relative * loss + absolute`."""

    relative: float = 1e-8
    absolute: float = 1e-15
    max_steps: int = 2000
    accelerate: bool = True


class Descent(NamedTuple):
    """The state of one descent. Its answer is `best`."""

    trial: Floats
    gradient: Floats
    best: Floats
    best_gradient: Floats
    direction: Floats
    moves: Floats
    changes: Floats
    factors: Floats
    state: Floats


def new_descent(size: int) -> Descent:
    """Space for descents over `size` parameters."""
    vectors, history = np.zeros((5, size)), np.zeros((2, MEMORY, size))
    trial, gradient, best, best_gradient, direction = vectors
    return Descent(
        trial, gradient, best, best_gradient, direction, history[0], history[1], np.zeros((2, MEMORY)), np.zeros(7)
    )


@loop
def restart(descent: Descent) -> None:
    """Begin anew from `trial`."""
    for k in range(len(descent.state)):
        descent.state[k] = 0.0
    descent.state[LOSS] = math.inf
    descent.state[STEPS] = -1


@loop
def advance(descent: Descent, loss: float, step: Floats, stopping: Stopping) -> bool:
    """Accept or reject `trial` and propose the next. `step` is each parameter's plain step length."""
    state, trial, best = descent.state, descent.trial, descent.best
    if state[STEPS] < 0 or loss <= state[LOSS] + 1e-4 * state[LENGTH] * state[SLOPE]:
        small = state[LOSS] - loss <= stopping.relative * loss + stopping.absolute
        _accept(descent, stopping.accelerate and state[STEPS] >= 0)
        state[LOSS], state[LENGTH] = loss, 1.0
        state[STEPS] += 1
        state[QUIET] = state[QUIET] + 1 if small else 0
        # One small quasi-Newton step can be bad luck, so wait for a second.
        state[CONVERGED] = state[QUIET] > stopping.accelerate or loss <= stopping.absolute
        if state[CONVERGED] or state[STEPS] >= stopping.max_steps:
            return False
        state[SLOPE] = _choose_direction(descent, step)
    elif state[LENGTH] > 0.01 or (state[STORED] == 0 and state[LENGTH] > 1e-5):
        state[LENGTH] *= 0.3
    elif state[STORED] > 0:
        state[STORED], state[LENGTH] = 0, 1.0
        state[SLOPE] = _choose_direction(descent, step)
    else:  # Not even a short plain step helps: this is a minimum, to rounding error.
        state[CONVERGED] = True
        return False
    for k in range(len(trial)):
        trial[k] = best[k] + state[LENGTH] * descent.direction[k]
    return True


@loop
def _accept(descent: Descent, remember: bool) -> None:
    trial, gradient, best, best_gradient = (descent.trial, descent.gradient, descent.best, descent.best_gradient)
    curvature = 0.0
    for k in range(len(trial)):
        curvature += (trial[k] - best[k]) * (gradient[k] - best_gradient[k])
    if remember and curvature > 1e-300:
        row = int(descent.state[STORED]) % MEMORY
        for k in range(len(trial)):
            descent.moves[row, k] = trial[k] - best[k]
            descent.changes[row, k] = gradient[k] - best_gradient[k]
        descent.factors[0, row] = 1 / curvature
        descent.state[STORED] += 1
    for k in range(len(trial)):
        best[k], best_gradient[k] = trial[k], gradient[k]


@loop
def _choose_direction(descent: Descent, step: Floats) -> float:
    """The two-loop recursion. Returns the slope of the loss along the direction."""
    direction, moves, changes, factors = descent.direction, descent.moves, descent.changes, descent.factors
    stored = int(descent.state[STORED])
    oldest = max(stored - MEMORY, 0)
    for k in range(len(direction)):
        direction[k] = -descent.best_gradient[k]
    for age in range(stored - 1, oldest - 1, -1):
        row = age % MEMORY
        factors[1, row] = factors[0, row] * _dot(moves[row], direction)
        _add(direction, -factors[1, row], changes[row])
    scale = 1.0
    if stored > 0:
        row, squares = (stored - 1) % MEMORY, 0.0
        for k in range(len(direction)):
            squares += step[k] * changes[row, k] * changes[row, k]
        scale = 1 / (factors[0, row] * squares)
    for k in range(len(direction)):
        direction[k] *= scale * step[k]
    for age in range(oldest, stored):
        row = age % MEMORY
        _add(direction, factors[1, row] - factors[0, row] * _dot(changes[row], direction), moves[row])
    return _dot(direction, descent.best_gradient)


@loop
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@loop
def _add(a: Floats, factor: float, b: Floats) -> None:
    for k in range(len(a)):
        a[k] += factor * b[k]
