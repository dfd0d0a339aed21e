"""Passes over the condensed triangle.

Coordinates are (dimensions, objects), so that every inner loop runs over contiguous memory and vectorises.
A pass covers the pairs (i, j > i) for i in [first, last); its arrays begin at the first of those pairs.
"""

import math

import numpy as np

from perceptmap.compute import Floats, loop
from perceptmap.compute.jit import inlined


@loop
def distances(x: Floats, first: int, last: int, squared: bool, out: Floats) -> None:
    """Distances between points, or their squares."""
    q, n = x.shape
    at = 0
    for i in range(first, last):
        row = out[at : at + n - i - 1]
        u, v = x[0, i + 1 :], x[min(1, q - 1), i + 1 :]
        ui, vi, second = x[0, i], x[min(1, q - 1), i], np.float32(q > 1)
        for j in range(len(row)):
            row[j] = (ui - u[j]) * (ui - u[j]) + second * (vi - v[j]) * (vi - v[j])
        for axis in range(2, q):
            u, ui = x[axis, i + 1 :], x[axis, i]
            for j in range(len(row)):
                row[j] += (ui - u[j]) * (ui - u[j])
        at += len(row)
    if not squared:
        for k in range(at):
            out[k] = math.sqrt(out[k])


@loop
def stress_pass(
    x: Floats, first: int, last: int, targets: Floats, weights: Floats, squared: bool, scratch: Floats, gradient: Floats
) -> tuple[float, float]:
    """The weighted sums of (d - target)² and of d², with half the gradient of the first written to `gradient`.

    One loop does all the work of a flat map. Further axes hand it their squares, and get back how hard each pair
    pulls, per unit of length. `scratch` is (3, objects).
    """
    q, n = x.shape
    for axis in range(q):
        for i in range(n):
            gradient[axis, i] = 0
    if q == 2 and len(weights) == 0 and not squared:  # The usual case is a third faster for being spelled out.
        return _pass(x, first, last, targets, weights, scratch, gradient, 2, False, False)
    return _pass(x, first, last, targets, weights, scratch, gradient, q, len(weights) > 0, squared)


@inlined
def _pass(
    x: Floats,
    first: int,
    last: int,
    targets: Floats,
    weights: Floats,
    scratch: Floats,
    gradient: Floats,
    q: int,
    weighted: bool,
    squared: bool,
) -> tuple[float, float]:
    n, zero, one = x.shape[1], x.dtype.type(0), np.float32(1)
    loss = size = 0.0
    at, other, second = 0, min(1, q - 1), np.float32(q > 1)
    # The loop uses vector instructions only if nothing that it might read or write overlaps what it writes.
    further, tensions, sideways = scratch[0], scratch[1], gradient[1] if q > 1 else scratch[2]
    weights = weights if weighted else targets
    for i in range(first, last):
        count = n - i - 1
        for axis in range(2, q):
            u, ui = x[axis, i + 1 :], x[axis, i]
            for j in range(count):
                further[j] = (further[j] if axis > 2 else zero) + (ui - u[j]) * (ui - u[j])
        u, g, ui = x[0, i + 1 :], gradient[0, i + 1 :], x[0, i]
        v, h, vi = x[other, i + 1 :], sideways[i + 1 :], x[other, i]
        wanted, shares = targets[at:], weights[at:]
        errors = squares = along = across = zero
        for j in range(count):
            a, b = ui - u[j], second * (vi - v[j])
            square = a * a + b * b + (further[j] if q > 2 else zero)
            d = square if squared else math.sqrt(square)
            weight, error = shares[j] if weighted else one, d - wanted[j]
            tension = weight * error / (np.float32(0.5) if squared else d + np.float32(1e-12))
            errors, squares = errors + weight * error * error, squares + weight * d * d
            along, across = along + tension * a, across + tension * b
            g[j] -= tension * a
            h[j] -= tension * b
            if q > 2:
                tensions[j] = tension
        gradient[0, i] += along
        sideways[i] += across
        for axis in range(2, q):
            u, g, ui, along = x[axis, i + 1 :], gradient[axis, i + 1 :], x[axis, i], zero
            for j in range(count):
                along += tensions[j] * (ui - u[j])
                g[j] -= tensions[j] * (ui - u[j])
            gradient[axis, i] += along
        loss, size, at = loss + float(errors), size + float(squares), at + count
    return loss, size
