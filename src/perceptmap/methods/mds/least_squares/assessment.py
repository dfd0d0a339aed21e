"""The exact fit of a finished map, in double precision."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, checkpoint, chunks, read_only, run, run_cancellable
from perceptmap.data.matrix_kernels import row_start
from perceptmap.data.pairs import pair_of
from perceptmap.methods.mds.engine import disparities, prepare
from perceptmap.methods.mds.engine.fit_kernels import stress_one
from perceptmap.methods.mds.engine.ranks import rises, sorted_with_order
from perceptmap.methods.mds.engine.solve import ordinal_values

from .assessment_kernels import object_errors
from .model import Model

_WORST = 20


class Assessment(NamedTuple):
    """A map in the units of the dissimilarities, and its fit. Disparities are `factor * targets`."""

    points: Floats
    stress: float
    targets: Floats
    factor: float
    errors: Floats  # each object's mean weighted squared residual
    worst: Ints  # condensed positions of the pairs with the largest weighted squared residuals, largest first


def assess(model: Model, points: Floats) -> Assessment:
    """Assess a map that is on the engine's scale. Disparities get the mean square of the dissimilarities."""
    n, values, weights = len(model), model.values, model.known_weights()
    total = weights.sum() if weights.size else len(values)
    unit = math.sqrt((weights @ np.nan_to_num(values) ** 2 if weights.size else values @ values) / total)
    targets, factor = values, 1.0
    if model.level != "ratio":
        targets, factor = run_cancellable(_disparities, model, points, size=10 * len(values)), unit
    x, targets = np.ascontiguousarray(points.T * unit), read_only(targets)

    def rows(part: slice) -> tuple[float, float, Floats]:
        out = np.zeros((2, n))
        return *object_errors(x, part.start, part.stop, targets, factor, weights, np.empty(n), out), out

    loss, size, errors = (np.sum(part, axis=0) for part in zip(*run(rows, chunks(n, 256))))
    # The worst pairs nearly always lie in the rows that hold the most error.
    heavy = np.sort(np.argsort(-errors[1])[: max(_WORST, 6000 // n)])
    if len(heavy) < n:
        pairs = np.concatenate([np.arange(row_start(n, i), row_start(n, i + 1)) for i in heavy])
    else:
        pairs = np.arange(len(values))
    first, second = pair_of(pairs, n)
    squares = np.nan_to_num(np.sqrt(((x[:, first] - x[:, second]) ** 2).sum(axis=0)) - factor * targets[pairs]) ** 2
    squares *= weights[pairs] if weights.size else 1.0
    top = np.argpartition(-squares, min(_WORST, len(pairs)) - 1)[:_WORST]
    top = top[np.argsort(-squares[top], kind="stable")]
    stress = stress_one(loss / total / unit**2, size / total / unit**2)
    return Assessment(x.T, stress, targets, factor, errors[0] / model.links(), pairs[top[squares[top] > 0]])


def _disparities(model: Model, points: Floats) -> Floats:
    if model.level != "ordinal":
        return disparities(prepare(model.values, model.level, model.ties, model.weights), points)
    # A single evaluation is quickest with the pairs laid out in rising order, which needs no workspace by pair.
    d, weights = scipy.spatial.distance.pdist(points), model.known_weights()
    rising, order = sorted_with_order(np.where(weights > 0, model.values, np.inf) if weights.size else model.values)
    order = order[: np.count_nonzero(weights)] if weights.size else order
    steps, lengths = rises(rising[: len(order)]), d.take(order, out=rising[: len(order)], mode="clip")
    if model.ties == "primary" and not steps.all():
        tied = np.flatnonzero(~(steps & np.r_[steps[1:], True]))
        keys = lengths[tied] * (0.99 / d.max())
        keys += np.cumsum(steps[tied], dtype=np.uint32)
        better = tied[sorted_with_order(keys)[1]]
        order[tied], lengths[tied] = order[better], lengths[better]
    slots = np.arange(len(order), dtype=np.uint32) if model.ties == "primary" else steps.cumsum(dtype=np.uint32) - 1
    checkpoint()
    fitted = ordinal_values(lengths, weights[order] if weights.size else weights, slots)
    d[:] = 0
    d[order] = fitted if model.ties == "primary" else fitted[slots]
    return d
