"""Principal axes: of one matrix in full, and the leading ones of a thousand that lie near it."""

import numpy as np

from perceptmap.compute import Floats, loop
from perceptmap.data import axis_signs
from perceptmap.methods.procrustes.kernels import orthogonalize


def principal_axes(products: Floats, at_least: int) -> tuple[Floats, Floats]:
    """Falling eigenvalues, 0 where negative or lost in rounding, and their vectors, padded with zeros."""
    values, vectors = np.linalg.eigh(products)
    values, short = np.where(values > 1e-12 * values[-1], values, 0.0)[::-1], max(at_least - len(values), 0)
    return np.pad(values, (0, short)), np.pad(vectors[:, ::-1], ((0, 0), (0, short)))


def signed(points: Floats, axes: Floats) -> Floats:
    """The axes that gave some points, under the sign rule of every map."""
    return axes * axis_signs(np.nan_to_num(points))


def leading_planes(products: Floats, axes: Floats, n_dims: int) -> Floats:
    """For each replicate of a matrix with these principal `axes`, an orthonormal basis of its leading eigenvectors."""
    bases = np.tile(np.ascontiguousarray(axes[:, :n_dims].T), (len(products), 1, 1))
    products = products - _false_gap(products, axes[:, n_dims - 1 : n_dims + 1])
    subspace_iteration(np.ascontiguousarray(products), bases, np.empty_like(bases[0]))
    return bases.transpose(0, 2, 1)


def _false_gap(products: Floats, pair: Floats) -> Floats:
    """What sampling error has added to the gap between a map's last axis and the next.

    A sample sets nearly tied axes farther apart than they are, so that its replicates would seldom confuse them. The
    squared gap is lowered by twice its bias, since the replicates' own gaps are widened as much again.
    """
    if pair.shape[1] < 2:
        return np.zeros(1)
    blocks = pair.T @ products @ pair
    gaps = blocks[:, 0, 0] - blocks[:, 1, 1]
    gap, noise = max(gaps.mean(), 0), gaps.var() + 4 * blocks[:, 0, 1].var()
    return (gap - np.sqrt(max(gap**2 - 2 * noise, 0))) / 2 * (pair * [1, -1]) @ pair.T


@loop
def subspace_iteration(products: Floats, bases: Floats, images: Floats) -> None:
    """Move each basis, (vectors, length), until its plane settles. A vector past the matrix's rank becomes 0."""
    q, m = images.shape
    for b in range(len(products)):
        matrix, basis, trace, last = products[b], bases[b], 0.0, 0.0
        for i in range(m):
            trace += matrix[i, i]
        for _ in range(150):
            volume = 1.0
            for a in range(q):
                for i in range(m):
                    value = 0.0
                    for k in range(m):
                        value += matrix[i, k] * basis[a, k]
                    images[a, i] = value
                length = orthogonalize(images[a], basis, a)
                factor = 1 / length if length > 1e-11 * trace else 0.0
                volume *= length if factor > 0 else 1.0
                for i in range(m):
                    basis[a, i] = images[a, i] * factor
            if abs(volume - last) <= 1e-6 * volume:  # The volume rises to the product of the eigenvalues.
                break
            last = volume
