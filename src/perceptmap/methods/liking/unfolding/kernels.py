"""The loss of unfolding, its gradient, and one whole descent.

The judges-by-objects cells are cut into groups whose values can be compared: one per judge, or one in all. A
group's loss is its squared stress-1 at the chosen level, mixed with that against a fixed anchor. Both are
residuals of projections, so the disparities drop out of the gradient.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints, loop
from perceptmap.methods.mds.engine.descent import Descent, Stopping, advance
from perceptmap.methods.mds.engine.disparity_kernels import (
    basis_regression,
    look_up,
    monotone_regression,
    rank_within_ties,
    tally,
)


class Problem(NamedTuple):
    """Arrays are by group and cell."""

    known: Floats  # 1, or 0 for an empty cell
    anchor: Floats  # of length 1
    penalty: float  # the anchor's share of the loss; at 1 nothing else is fitted
    tether: float  # a group's loss is multiplied by 1 + tether * (root mean square distance - 1)²
    shares: Floats  # of the loss, by group
    slots: Ints  # ordinal: the rank of a cell's value; interval: its own position
    order: Ints  # the cells by slot; no columns unless ties may be broken
    basis: Floats  # (groups, 2, cells) for the interval level, otherwise (groups, 0, cells)
    solvers: Floats


class Workspace(NamedTuple):
    """What one evaluation writes to."""

    d: Floats
    slopes: Floats  # of the loss in each distance, over that distance
    fitted: Floats
    order: Ints
    slots: Ints
    ends: Ints
    tallies: Floats
    stack: Floats
    values: Floats


def new_workspace(problem: Problem) -> Workspace:
    """Space for one descent."""
    size, width = problem.known.size, problem.known.shape[1]
    return Workspace(
        d=np.empty(size),
        slopes=np.empty(size),
        fitted=np.zeros(size),
        order=problem.order.copy(),
        slots=np.empty(width, np.uint32),
        ends=np.zeros(problem.known.shape, np.int64),
        tallies=np.empty((2, width)),
        stack=np.empty((3, width)),
        values=np.empty(width),
    )


@loop
def evaluate(problem: Problem, work: Workspace, n: int, points: Floats, gradient: Floats) -> float:
    """The loss of `points`, flattened from (dimensions, n judges and then the objects)."""
    m, width = len(work.d) // n, problem.known.shape[1]
    for i in range(n):
        d = work.d[i * m : (i + 1) * m]
        for j in range(m):
            d[j] = 1e-30
        for first in range(0, len(points), n + m):
            x, objects = points[first + i], points[first + n : first + n + m]
            for j in range(m):
                d[j] += (x - objects[j]) * (x - objects[j])
    for k in range(len(work.d)):
        work.d[k] = math.sqrt(work.d[k])
    loss = 0.0
    for group in range(len(problem.known)):
        loss += _group_loss(problem, work, group, group * width, (group + 1) * width)
    for first in range(0, len(points), n + m):
        objects, pulls = points[first + n : first + n + m], gradient[first + n : first + n + m]
        for j in range(m):
            pulls[j] = 0.0
        for i in range(n):
            x, slopes, total = points[first + i], work.slopes[i * m : (i + 1) * m], 0.0
            for j in range(m):
                pull = slopes[j] * (x - objects[j])
                total += pull
                pulls[j] -= pull
            gradient[first + i] = total
    return loss


@loop
def _group_loss(problem: Problem, work: Workspace, group: int, begin: int, end: int) -> float:
    d, fitted, slopes = work.d[begin:end], work.fitted[begin:end], work.slopes[begin:end]
    known, anchor, slots, penalty = problem.known[group], problem.anchor[group], problem.slots[group], problem.penalty
    if penalty < 1:
        if work.order.shape[1] > 0:
            rank_within_ties(d, slots, work.order[group], work.slots)
            slots = work.slots
        tally(d, known, slots, work.tallies)
        if problem.basis.shape[1] > 0:
            basis_regression(work.tallies, problem.basis[group], problem.solvers[group], work.stack, work.values)
        else:
            monotone_regression(work.tallies, work.ends[group], work.stack, work.values)
        look_up(work.values, slots, fitted)
    count = size = along = errors = 0.0
    for k in range(len(d)):
        count += known[k]
        size += known[k] * d[k] * d[k]
        along += anchor[k] * d[k]
    for k in range(len(d)):
        free, anchored = known[k] * (d[k] - fitted[k]), known[k] * d[k] - along * anchor[k]
        errors += (1 - penalty) * free * free + penalty * anchored * anchored
        slopes[k] = (1 - penalty) * free + penalty * anchored
    loss, radius = errors / size, math.sqrt(size / count)
    strain = 1 + problem.tether * (radius - 1) * (radius - 1)
    factor = 2 * problem.shares[group] * strain / size
    outwards = loss * (1 - problem.tether * (radius - 1) * radius / strain)
    for k in range(len(d)):
        slopes[k] = factor * (slopes[k] / d[k] - outwards * known[k])
    return problem.shares[group] * loss * strain


@loop
def descend(
    problem: Problem, work: Workspace, n: int, descent: Descent, step: Floats, stopping: Stopping, count: int
) -> bool:
    """Go on down the loss for `count` trials. Returns whether the descent is unfinished."""
    for _ in range(count):
        if not advance(descent, evaluate(problem, work, n, descent.trial, descent.gradient), step, stopping):
            return False
    return True
