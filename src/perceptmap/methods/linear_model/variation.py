"""The variation between objects, as their centred scalar products G. A column z of a model holds z'Gz of it.

A matrix of dissimilarities gives G itself (McArdle and Anderson 2001). A table Y gives G = YY', which is never formed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, check_pairs, checkpoint, chunks, run
from perceptmap.data import Dissimilarities
from perceptmap.data.pairs import between

# From sets of columns, (sets, columns, objects), to their products Z'GZ, (sets, columns, columns).
Form: TypeAlias = Callable[[Floats], Floats]

_STRIP = 192  # rows


@dataclass(frozen=True, eq=False)
class MatrixVariation:
    """G, held as a square."""

    products: Floats
    roots: None = None

    @classmethod
    def of(cls, data: Dissimilarities, rows: Ints) -> Self:
        """Gower's centred matrix of some of the objects."""
        check_pairs(len(rows), 22, "The test")
        squares = np.empty((len(rows), len(rows)))
        values = data.values.astype(float, copy=False)

        def fill(part: slice) -> None:
            strip = between(values, rows[part], rows[part.start :])
            strip *= strip
            strip *= -0.5
            squares[part, part.start :], squares[part.start :, part] = strip, strip.T

        parts = chunks(len(rows), 64)
        run(fill, parts[::-1])  # The first strip touches every row, and so would wait for all the new memory at once.
        means = np.concatenate(run(lambda part: squares[part].mean(axis=1), parts))
        half = means - means.mean() / 2

        def centre(part: slice) -> None:
            squares[part] -= half
            squares[part] -= half[part, None]

        run(centre, parts)
        return cls(squares)

    @property
    def total(self) -> float:
        """The total sum of squares."""
        return float(np.trace(self.products))

    def times(self, columns: Floats) -> Floats:
        """G times some columns."""
        return self.products @ columns

    @property
    def squared(self) -> float:
        """The trace of G²."""
        return float(np.vdot(self.products, self.products))

    def among(self, sets: Ints) -> Floats:
        """The square of G for each row of objects."""
        return self.products[sets[:, :, None], sets[:, None]]

    def within(self, blocks: Ints) -> Self:
        """The variation about the means of some blocks."""
        means = _block_means(self.products, blocks)
        means -= _block_means(means.T, blocks).T[:, blocks] / 2
        products = self.products - (of_rows := means[blocks])
        products -= of_rows.T
        return type(self)(products)

    def combined(self, weights: Floats) -> Self:
        """The variation between combinations of the objects, such as their means: one for each row of weights."""
        return type(self)(weights @ self.products @ weights.T)

    def deflated(self, axes: Floats) -> Self:
        """Without the directions of the data in which some principal axes of a model run."""
        images = self.times(axes)
        return type(self)(self.products - images / np.vecdot(axes.T, images.T) @ images.T)

    def form_without(self, basis: Floats, unit: float) -> Form:
        """The products of what a model leaves, divided by `unit`, in single precision.

        G is symmetric, so strips of its upper triangle do, at half the work.
        """
        image = self.times(basis)
        image -= basis @ (basis.T @ image) / 2
        left, right, strips = np.hstack([basis, image]), np.hstack([image, basis]), []
        for part in chunks(len(basis), _STRIP):
            checkpoint()
            strip = left[part] @ right[part.start :].T
            np.subtract(self.products[part, part.start :], strip, out=strip)
            strip[:, : len(strip)] /= 2
            strips.append((part, np.divide(strip, unit, out=strip).astype(np.float32)))

        def form(sets: Floats) -> Floats:
            flat = sets.reshape(-1, sets.shape[2])
            images = np.empty_like(flat)
            for part, strip in strips:
                np.matmul(flat[:, part.start :], strip.T, out=images[:, part])
            half = (sets @ images.reshape(sets.shape).mT).astype(float)
            return half + half.mT

        return form


def _block_means(values: Floats, blocks: Ints) -> Floats:
    return scipy.sparse.csr_array((1 / np.bincount(blocks)[blocks], (blocks, np.arange(len(blocks))))) @ values


@dataclass(frozen=True, eq=False)
class TableVariation:
    """G = YY' of centred columns. If the objects are weighted, Y's rows were multiplied by `roots` of the weights."""

    values: Floats
    roots: Floats | None = None

    @property
    def total(self) -> float:
        """The total sum of squares."""
        return float(np.vdot(self.values, self.values))

    def times(self, columns: Floats) -> Floats:
        """G times some columns."""
        return self.values @ (self.values.T @ columns)

    @property
    def squared(self) -> float:
        """The trace of G²."""
        tall = self.values if len(self.values) > self.values.shape[1] else self.values.T
        return float(np.sum((tall.T @ tall) ** 2))

    def among(self, sets: Ints) -> Floats:
        """The square of G for each row of objects."""
        return self.values[sets] @ self.values[sets].mT

    def combined(self, weights: Floats) -> Self:
        """The variation between combinations of the objects, such as their means: one for each row of weights."""
        return type(self)(weights @ self.values)

    def deflated(self, axes: Floats) -> Self:
        """Without the directions of the data in which some principal axes of a model run."""
        directions = np.linalg.qr(self.values.T @ axes).Q
        return type(self)(self.values - self.values @ directions @ directions.T, self.roots)

    def form_without(self, basis: Floats, unit: float) -> Form:
        """The products of what a model leaves, divided by `unit`, in single precision."""
        left = (self.values - basis @ (basis.T @ self.values)) / np.sqrt(unit)
        left = (np.linalg.qr(left.T).R.T if left.shape[1] > len(left) else left).astype(np.float32)

        def form(sets: Floats) -> Floats:
            images = (sets.reshape(-1, len(left)) @ left).reshape(*sets.shape[:2], -1).astype(float)
            return images @ images.mT

        return form


Variation: TypeAlias = MatrixVariation | TableVariation


def held_by(variation: Variation, basis: Floats) -> float:
    """The sum of squares that orthonormal columns hold."""
    return float(np.vdot(basis, variation.times(basis)))
