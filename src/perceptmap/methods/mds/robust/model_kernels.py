"""The mixture of sound and wrong judgements: its likelihood, and the steps that raise it.

A model is a vector with the entries named below. Points are (dimensions, columns).
"""

import math

import numpy as np

from perceptmap.compute import Floats, loop

from .cells import Cells

NOISE = 0  # standard deviation of a sound judgement at a distance of 1
WRONG = 1  # share of wrong judgements
RELATED = 2  # share of those that are the distance times a wild factor, rather than unrelated to it
SHAPE = 3  # variance at distance d is shape + (1 - shape) d², times the noise squared
CONSTANT = 4  # added to every distance
FREE = 5  # 1 if the constant is estimated

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
NEAR = np.float32(0.02)  # Keeps ratios to a distance finite.
_TINY = np.float32(1e-18)
_PRIOR_CELLS = 20  # Sound judgements assumed beforehand, which protects small matrices.
_EXTRA = 3.5  # What an unequal variance or a constant must earn.
_SQUARES, _PULL, _SOUND, _DENSITY = range(4)  # Rows of the scratch space.


@loop
def gaussian_kernel(square: np.float32) -> np.float32:
    """exp(-square / 2) by repeated squaring, which unlike the library call runs on vector registers."""
    u = min(square, np.float32(80)) * np.float32(1 / 128)
    y = ONE - u * (ONE - u * (HALF - u * np.float32(1 / 6)))
    for _ in range(6):
        y *= y
    return y


@loop
def squared_distances(points: Floats, others: Floats, i: int, out: Floats) -> None:
    """From each of `points` to the i-th of `others`."""
    for j in range(len(out)):
        out[j] = _TINY
    for axis in range(len(points)):
        along, here = points[axis], others[axis, i]
        for j in range(len(out)):
            out[j] += (along[j] - here) * (along[j] - here)


@loop
def weigh(cells: Cells, x: Floats, model: Floats, i: int, scratch: Floats) -> tuple[np.float32, ...]:
    """Weigh the judgements of object i, into the scratch rows.

    Returns sums of: least-squares weights, weighted residuals, probabilities of being sound, squared standardised
    residuals times those, and probabilities of being related.
    """
    values, roots, background = cells.values[i], cells.roots[i], cells.background[i]
    squares, pull, sound, density = scratch[_SQUARES], scratch[_PULL], scratch[_SOUND], scratch[_DENSITY]
    shape, constant, sharp = np.float32(model[SHAPE]), np.float32(model[CONSTANT]), np.float32(1 / model[NOISE])
    p_sound = np.float32((1 - model[WRONG]) / math.sqrt(2 * math.pi))
    p_related, p_unrelated = np.float32(model[WRONG] * model[RELATED]), np.float32(model[WRONG] * (1 - model[RELATED]))
    squared_distances(x, x, i, squares)
    total = shift = n_sound = misfit = n_related = ZERO
    for j in range(len(values)):
        d = math.sqrt(squares[j])
        error, size = values[j] - constant - d, d + constant + NEAR
        precision = roots[j] * sharp / math.sqrt(shape + (ONE - shape) * squares[j])
        z2, per_sum = (error * precision) * (error * precision), ONE / (size + values[j])
        f, h = p_sound * precision * gaussian_kernel(z2), p_related * size * per_sum * per_sum
        mixed = f + h + p_unrelated * background[j]
        share = (ONE if roots[j] > ZERO else ZERO) / mixed
        w = f * share if z2 < np.float32(80) else ZERO
        weight = w * precision * precision + h * share * per_sum / size
        # A value below the constant pulls its pair together with a force that does not vanish as they meet.
        tension = weight * error / (d + (NEAR if values[j] < constant else ZERO))
        pull[j], sound[j], density[j] = tension, w, mixed
        total += max(weight, -tension)
        shift += weight * error
        n_sound += w
        misfit += w * z2
        n_related += h * share
    return total, shift, n_sound, misfit, n_related


@loop
def free_parameters(cells: Cells, x: Floats, model: Floats) -> float:
    """The number of judgements that any map can match exactly."""
    return len(cells.values) * len(x) - len(x) * (len(x) + 1) / 2 + model[FREE]


@loop
def sweep(cells: Cells, x: Floats, model: Floats, step: float, learn: bool, scratch: Floats) -> float:
    """Move each point in turn by `step` times its majorization step; with `learn`, then update the model.

    Returns the size of the change.
    """
    n, pull = len(cells.values), scratch[_PULL]
    total = shift = n_sound = misfit = n_related = moved = 0.0
    for i in range(n):
        sums = weigh(cells, x, model, i, scratch)
        for axis in range(len(x)):
            along, here, force = x[axis], x[axis, i], ZERO
            for j in range(len(pull)):
                force += pull[j] * (here - along[j])
            move = step * float(force) / (float(sums[0]) + 1e-12)
            along[i] += move
            moved += move * move
        total, shift, n_sound = total + float(sums[0]), shift + float(sums[1]), n_sound + float(sums[2]) / 2
        misfit, n_related = misfit + float(sums[3]) / 2, n_related + float(sums[4]) / 2
    if not learn:
        return math.sqrt(moved / n)
    noise, n_wrong = model[NOISE], max(cells.n_judged - n_sound, 0.0)
    spare = max(n_sound - free_parameters(cells, x, model), 1.0)
    model[NOISE] = min(max(noise * math.sqrt(misfit / spare), cells.least_noise), 1.0)
    model[WRONG] = min(max(n_wrong / (cells.n_judged + _PRIOR_CELLS), 1e-4), 0.8)
    model[RELATED] = min((n_related + 1) / (n_wrong + 2), 0.95)
    model[CONSTANT] = max(model[CONSTANT] + model[FREE] * shift / (2 * total + 1e-12), 0.0)
    return max(math.sqrt(moved / n), abs(model[NOISE] / noise - 1) / 10)


@loop
def score(cells: Cells, x: Floats, model: Floats, scratch: Floats, doubt: Floats) -> float:
    """The penalised log likelihood, above that of the histogram alone. Fills `doubt` by pair, unless it is empty."""
    n, shape = len(cells.values), np.float32(model[SHAPE])
    gain, log_variance, n_sound, pair = 0.0, 0.0, 1e-12, 0
    for i in range(n):
        weigh(cells, x, model, i, scratch)
        for j in range(i + 1, n):
            if cells.roots[i, j] > 0:
                ratio = scratch[_DENSITY, j] / cells.background[i, j]
                gain += math.log(ratio if cells.values[i, j] > 0 else min(ratio, ONE))  # A collapse fits all zeros.
                variance = (shape + (ONE - shape) * scratch[_SQUARES, j]) / (cells.roots[i, j] * cells.roots[i, j])
                log_variance += scratch[_SOUND, j] * math.log(variance)
                n_sound += scratch[_SOUND, j]
            if len(doubt) > 0:
                doubt[pair] = 1 - scratch[_SOUND, j] if cells.roots[i, j] > 0 else 0.0
            pair += 1
    exact = free_parameters(cells, x, model) * (math.log(model[NOISE]) + log_variance / n_sound / 2)
    prior = _PRIOR_CELLS * math.log(1 - model[WRONG]) - _EXTRA * ((shape < 1) + model[FREE])
    return gain + exact + prior - _remoteness(x, n, scratch)


@loop
def _remoteness(x: Floats, n: int, scratch: Floats) -> float:
    """The cost of points far from all others, where a few huge errors of like size would pass for sound."""
    squares, totals, least, cost = scratch[_SQUARES, :n], scratch[_PULL], math.inf, 0.0
    for i in range(n):
        squared_distances(x, x, i, squares)
        total = 0.0
        for j in range(n):
            total += math.sqrt(squares[j])
        totals[i], least = total, min(least, total)
    for i in range(n):
        cost += 15 * math.log(max(totals[i] / (2.5 * least), 1.0))
    return cost
