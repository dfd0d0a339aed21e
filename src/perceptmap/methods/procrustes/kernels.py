"""Procrustes for many maps at once.

Judges are the last axis, so that inner loops vectorise over them. `maps` is (objects, own dimensions, judges);
each map is centred on the objects that its judge saw and is zero elsewhere. `seen` is (objects, judges), 1 or
0, and has no rows when every judge saw everything. `rotations` is (own dimensions, dimensions, judges): a map
with more dimensions than the target is projected on the subspace that matches best.
"""

import math

import numpy as np

from perceptmap.compute import Floats, kernel, loop


@loop
def turn(maps: Floats, target: Floats, rotations: Floats, fits: Floats, work: Floats) -> None:
    """Each map's best rotation or reflection onto the target, and its inner product with the target then.

    `work` is (dimensions, own dimensions + dimensions).
    """
    p, r, n = maps.shape
    for a in range(r):
        for b in range(len(work)):
            product = rotations[a, b]
            for j in range(n):
                product[j] = 0.0
            for i in range(p):
                x, t = maps[i, a], target[i, b]
                for j in range(n):
                    product[j] += x[j] * t
    if r == 2 and len(work) == 2:
        _polar_in_the_plane(rotations[0, 0], rotations[0, 1], rotations[1, 0], rotations[1, 1], fits)
    else:
        for j in range(n):
            fits[j] = _polar(rotations, j, work)


@loop
def _polar_in_the_plane(m00: Floats, m01: Floats, m10: Floats, m11: Floats, fits: Floats) -> None:
    for j in range(len(fits)):
        sign = 1.0 if m00[j] * m11[j] >= m01[j] * m10[j] else -1.0
        cosine, sine = m00[j] + sign * m11[j] + 1e-150, m01[j] - sign * m10[j]
        fits[j] = math.sqrt(cosine * cosine + sine * sine)
        cosine, sine = cosine / fits[j], sine / fits[j]
        m00[j], m01[j], m10[j], m11[j] = cosine, sine, -sign * sine, sign * cosine


@loop
def _polar(products: Floats, j: int, work: Floats) -> float:
    """Replace judge j's matrix by its orthogonal factor, by one-sided Jacobi; return its singular values' sum."""
    r, q, _ = products.shape
    ridge = 1e-70  # It settles the axes that a flat map leaves free.
    for a in range(r):
        for b in range(q):
            ridge += 1e-11 * abs(products[a, b, j])
    for b in range(q):
        for a in range(r):
            work[b, a] = products[a, b, j] + ridge * (a == b)
            products[a, b, j] = 0.0
        for k in range(q):
            work[b, r + k] = k == b
    for _ in range(30):
        settled = True
        for a in range(q):
            for b in range(a):
                aa = bb = ab = 0.0
                for k in range(r):
                    aa += work[a, k] * work[a, k]
                    bb += work[b, k] * work[b, k]
                    ab += work[a, k] * work[b, k]
                if ab * ab > 1e-22 * aa * bb:
                    settled, half = False, (bb - aa) / 2
                    tangent = ab / (half + math.copysign(math.sqrt(half * half + ab * ab), half))
                    cosine = 1 / math.sqrt(1 + tangent * tangent)
                    for k in range(r + q):
                        u, v = work[a, k], work[b, k]
                        work[a, k], work[b, k] = cosine * (u - tangent * v), cosine * (v + tangent * u)
        if settled:
            break
    total = 0.0
    for k in range(q):
        value = 1e-300
        for a in range(r):
            value += work[k, a] * work[k, a]
        value = math.sqrt(value)
        total += value
        for a in range(r):
            for b in range(q):
                products[a, b, j] += work[k, a] * work[k, r + b] / value
    return total


@loop
def seen_centres(seen: Floats, target: Floats, axis: int, out: Floats) -> None:
    """For each judge, the target's mean on one axis over the objects that the judge saw. `out` is (2, judges)."""
    centres, counts = out[0], out[1]
    for j in range(len(centres)):
        centres[j] = counts[j] = 0.0
    for i in range(len(seen)):
        saw, t = seen[i], target[i, axis]
        for j in range(len(centres)):
            centres[j] += saw[j] * t
            counts[j] += saw[j]
    for j in range(len(centres)):
        centres[j] /= counts[j]


@loop
def average(maps: Floats, seen: Floats, weights: Floats, rotations: Floats, mean: Floats, work: Floats) -> float:
    """Move `mean` to the weighted mean of the turned maps, each placed over its own part of the old mean.

    Returns the squared change. An object that no weighted judge saw stays put. `work` is (2, judges).
    """
    p, r, n = maps.shape
    everyone = change = 0.0
    for j in range(n):
        everyone += weights[j]
    for b in range(mean.shape[1]):
        if len(seen) > 0:
            seen_centres(seen, mean, b, work)
        for i in range(p):
            total, base = 0.0, everyone
            for a in range(r):
                x, turned = maps[i, a], rotations[a, b]
                for j in range(n):
                    total += weights[j] * x[j] * turned[j]
            if len(seen) > 0:
                saw, centres, base = seen[i], work[0], 0.0
                for j in range(n):
                    total += weights[j] * saw[j] * centres[j]
                    base += weights[j] * saw[j]
            if base > 0:
                change += (total / base - mean[i, b]) * (total / base - mean[i, b])
                mean[i, b] = total / base
    return change


@kernel
def own_start(maps: Floats, seen: Floats, weights: Floats, start: Floats) -> None:
    """Principal coordinates of the mean squared distances: a start that favours no judge and no earlier answer."""
    p, r, n = maps.shape
    squares = np.empty((p, p))
    known = total = 0.0
    for i in range(p):
        squares[i, i] = 0.0
        for k in range(i):
            value = base = 0.0
            for a in range(r):
                u, v = maps[i, a], maps[k, a]
                for j in range(n):
                    weight = weights[j] * seen[i, j] * seen[k, j] if len(seen) > 0 else weights[j]
                    value += weight * (u[j] - v[j]) * (u[j] - v[j])
                    base += weight
            squares[i, k] = squares[k, i] = r * value / base if base > 0 else -1.0
            known += base > 0
            total += max(squares[i, k], 0.0)
    for i in range(p):
        for k in range(p):
            if squares[i, k] < 0:  # No judge saw both.
                squares[i, k] = total / known
    _leading_axes(squares, start, np.empty((2, start.shape[1], p)))


@loop
def _leading_axes(squares: Floats, out: Floats, work: Floats) -> None:
    """Classical scaling by a fixed number of subspace iterations, which is near enough for a start."""
    p, q = out.shape
    axes, images = work[0], work[1]
    for a in range(q):
        for i in range(p):
            axes[a, i] = ((i + 1) * (i + a + 2) * 0.7548776662466927 * (a + 1)) % 1.0
    for _ in range(16):
        for a in range(q):
            centre = 0.0
            for i in range(p):
                value = 0.0
                for k in range(p):
                    value += squares[i, k] * axes[a, k]
                images[a, i] = -0.5 * value
                centre += images[a, i] / p
            for i in range(p):
                images[a, i] -= centre
            length = orthogonalize(images[a], axes, a) + 1e-150
            for i in range(p):
                axes[a, i] = images[a, i] / length
                out[i, a] = axes[a, i] * math.sqrt(length)


@loop
def orthogonalize(vector: Floats, basis: Floats, count: int) -> float:
    """Take from a vector its part along the first `count` rows of an orthonormal basis, and return its length."""
    for b in range(count):
        product = 0.0
        for i in range(len(vector)):
            product += vector[i] * basis[b, i]
        for i in range(len(vector)):
            vector[i] -= product * basis[b, i]
    squares = 0.0
    for i in range(len(vector)):
        squares += vector[i] * vector[i]
    return math.sqrt(squares)


@kernel
def converge(
    maps: Floats, seen: Floats, weights: Floats, sizes: Floats, tolerance: float, mean: Floats, rotations: Floats
) -> None:
    """Generalized Procrustes analysis from the start in `mean`, until its squared change is within tolerance.

    Given each map's sum of squares as `sizes`, maps are also scaled, under a fixed total; their factors are
    multiplied into `rotations`. With `sizes` empty they are not.
    """
    r, q, n = rotations.shape
    fits, small, wide = np.empty(n), np.empty((q, r + q)), np.empty((2, n))
    for _ in range(int(-40 * math.log10(tolerance))):
        turn(maps, mean, rotations, fits, small)
        before = after = 0.0
        for j in range(len(sizes)):
            before += weights[j] * sizes[j]
            after += weights[j] * fits[j] * fits[j] / sizes[j]
        for j in range(len(sizes)):
            for a in range(r):
                for b in range(q):
                    rotations[a, b, j] *= fits[j] / sizes[j] * math.sqrt(before / after)
        if average(maps, seen, weights, rotations, mean, wide) <= tolerance:
            break
