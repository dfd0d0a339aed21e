"""Jumps that descent cannot make: try each point where a few of its judgements alone would put it.

Arrays are (dimensions, candidates), so that every inner loop runs over the candidates.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints, Seeds, loop
from perceptmap.compute.seeds import random_below

from .cells import Cells
from .model_kernels import CONSTANT, HALF, NEAR, NOISE, ONE, RELATED, SHAPE, WRONG, ZERO, squared_distances

_SETS = 32


class Trials(NamedTuple):
    """Scratch space for relocating one point."""

    known: Ints  # the objects with which it was compared
    centres: Floats  # (dimensions, sets)
    axes: Floats  # (dimensions, dimensions, sets): an orthonormal frame for each set
    numbers: Floats  # (3, sets)
    places: Floats  # (dimensions, 2 x sets)
    costs: Floats  # (2, 2 x sets)


def new_trials(n_dims: int, n: int) -> Trials:
    """Space for maps of n objects."""
    shapes = (n_dims, _SETS), (n_dims, n_dims, _SETS), (3, _SETS), (n_dims, 2 * _SETS), (2, 2 * _SETS)
    return Trials(np.empty(n, np.int64), *(np.empty(shape, np.float32) for shape in shapes))


@loop
def _dots(a: Floats, b: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = ZERO
    for axis in range(len(a)):
        for k in range(len(out)):
            out[k] += a[axis, k] * b[axis, k]


@loop
def _subtract(a: Floats, factors: Floats, b: Floats) -> None:
    for axis in range(len(a)):
        for k in range(len(factors)):
            a[axis, k] -= factors[k] * b[axis, k]


@loop
def _intersect(values: Floats, constant: float, x: Floats, count: int, state: Seeds, trials: Trials) -> None:
    """Fill `trials.places` with both intersections of spheres around random sets of as many points as dimensions.

    Each further sphere cuts the present one in a sphere of one dimension less, until two points are left.
    """
    q, centres, places = len(x), trials.centres, trials.places
    radii, along, lengths = trials.numbers[0], trials.numbers[1], trials.numbers[2]  # Radii and lengths are squared.
    reach = trials.costs[0]
    for k in range(_SETS):
        j = trials.known[random_below(state, count)]
        radii[k] = max(values[j] - constant, 0.0) ** 2
        for axis in range(q):
            centres[axis, k] = x[axis, j]
    for cut in range(q):
        towards, last = trials.axes[cut], cut == q - 1
        if last:
            for axis in range(q):
                for k in range(_SETS):
                    towards[axis, k] = math.sqrt(axis + 2)  # Any direction outside the frame will do.
        else:
            for k in range(_SETS):
                j = trials.known[random_below(state, count)]
                reach[k] = radii[k] - max(values[j] - constant, 0.0) ** 2
                for axis in range(q):
                    towards[axis, k] = centres[axis, k] - x[axis, j]
                    reach[k] += towards[axis, k] * towards[axis, k]
        for earlier in range(cut):
            _dots(towards, trials.axes[earlier], along)
            _subtract(towards, along, trials.axes[earlier])
        _dots(towards, towards, lengths)
        for k in range(len(lengths)):
            lengths[k] = ONE / math.sqrt(lengths[k] + np.float32(1e-6))
            along[k] = math.sqrt(max(radii[k], ZERO)) if last else HALF * reach[k] * lengths[k]
            radii[k] -= along[k] * along[k]
        for axis in range(q):
            for k in range(len(lengths)):
                towards[axis, k] *= lengths[k]
        _subtract(centres, along, towards)
    for axis in range(q):
        for k in range(len(along)):
            places[axis, k] = centres[axis, k]
            places[axis, _SETS + k] = centres[axis, k] + (along[k] + along[k]) * trials.axes[q - 1, axis, k]


@loop
def relocate(cells: Cells, x: Floats, model: Floats, state: Seeds, trials: Trials, first: int, last: int) -> None:
    """Move some points to the best of their trial places, judged against the points that the cells have columns for."""
    shape, noise, constant = model[SHAPE], model[NOISE], np.float32(model[CONSTANT])
    odds = (1 - model[WRONG]) / (model[WRONG] * math.sqrt(2 * math.pi))
    pull = np.float32(0.7 + 1.3 * model[RELATED])  # Even a wrong judgement is taken as a weak hint.
    places, squares, costs = trials.places, trials.costs[0], trials.costs[1]
    for i in range(first, last):
        values, count = cells.values[i], 0
        for j in range(len(values)):
            trials.known[count] = j
            count += cells.roots[i, j] > 0
        if count == 0:
            continue
        _intersect(values, model[CONSTANT], x, count, state, trials)
        for axis in range(len(x)):
            places[axis, 0] = x[axis, i]
        for k in range(len(costs)):
            costs[k] = ZERO
        for c in range(count):
            j = trials.known[c]
            target, size = values[j] - constant, values[j] + constant + NEAR
            precision = cells.roots[i, j] / (noise * math.sqrt(shape + (1 - shape) * target * target))
            half = np.float32(precision * precision / 2)
            cap = math.log(np.float32(1 + odds * precision / cells.background[i, j]))
            squared_distances(places, x, j, squares)
            for k in range(len(costs)):
                d = math.sqrt(squares[k])
                error = (target - d) * (target - d)
                costs[k] += min(error * half, cap) + pull * error / ((size + d) * (size + d))
        best = 0
        for k in range(len(costs)):
            if costs[k] < costs[best]:
                best = k
        for axis in range(len(x)):
            x[axis, i] = places[axis, best]
