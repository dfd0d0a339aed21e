"""The algorithm of García López et al. (2003), after Spence and Lewandowsky (1989)."""

import math
from typing import Literal, get_args

import numpy as np

from perceptmap.compute import Floats, checkpoint, run_cancellable
from perceptmap.methods.mds.principal import square_form

from .cells import rank_start
from .newton_kernels import combine, corrections

Estimator = Literal["median", "trim30", "trim40", "huber", "tukey"]  # In the order of the kernels' codes.
ESTIMATORS: tuple[Estimator, ...] = get_args(Estimator)


def newton_points(values: Floats, n_dims: int, estimator: Estimator) -> tuple[Floats, bool]:
    """The map of condensed values (NaN is missing), and whether the steps died away within 500 iterations."""
    unit = np.median(values[values > 0])
    square, code = square_form(values.astype(float) / unit), ESTIMATORS.index(estimator)
    x = np.ascontiguousarray(run_cancellable(rank_start, values / unit, n_dims, size=20 * len(values)))
    moves, combined = np.empty((*x.shape, len(x))), np.empty(x.shape)
    alpha, previous = 0.1, None
    for _ in range(500):
        checkpoint()
        corrections(square, x, moves)
        moves.sort()
        combine(moves, code, combined)
        size, length = _norm(x), _norm(combined)
        if alpha < 1e-6 or length < 1e-9 * size:
            return x * unit, True
        step = alpha * size / length * combined
        x += step - step.sum(axis=0) / len(x)
        if previous is not None:
            alpha = min(0.5, alpha / max(0.5, _norm(step - previous) / _norm(previous)))  # Aitken's ratio, capped.
        previous = step
    return x * unit, False


def _norm(a: Floats) -> float:
    return math.sqrt(np.vdot(a, a))
