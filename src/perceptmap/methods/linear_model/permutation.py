"""The permutation test of one part of a linear model: the core of PERMANOVA, dbRDA, RDA and CCA.

What the reduced model leaves is shuffled against the whole design (Freedman and Lane 1983). Shuffles are compared by
the share that the part holds of itself and the residual, which rises with F and stays accurate where F is huge.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, generator
from perceptmap.methods.statistics.strata import permuted, share_as_large

from .kernels import between_groups
from .sphericity import discounted, epsilon
from .variation import MatrixVariation, Variation, held_by

RESIDUAL = "Residual"

_CELLS = 500_000  # of shuffled columns, at a time
_FEW_GROUPS, _FEW_OBJECTS = 3, 300  # Up to these, a matrix product is as quick as the kernel and needs no compiling.
_FEW_BLOCKS = 30
_ALL_SEEN = 10  # With so many shuffles for each distinct one, none was missed.
_COARSE = 0.01  # a least p that leaves no room for any correction


class Shuffles(NamedTuple):
    """How many permutations, and their seed."""

    number: int
    seed: int


class Test(NamedTuple):
    """One row of a table of tests."""

    df: int
    ss: float
    f: float = np.nan
    p: float = np.nan
    error: str | None = None
    error_df: float = np.nan
    chance: float = np.nan  # the mean, over the shuffles, of the share that is compared
    least_p: float = np.nan  # the share of the shuffles that tie with the data, below which no p can fall
    normal_p: float = np.nan  # from normal theory, where that share is large
    epsilon: float = 1.0  # Box's


@dataclass(frozen=True, eq=False)
class Comparison:
    """A part of a model beside its error, among rows that are exchangeable: objects, or units such as sites.

    The three bases are orthonormal together. The first `n_still` columns of `before` are the blocks, or the constant.
    """

    variation: Variation
    before: Floats
    tested: Floats
    rest: Floats
    blocks: Ints | None  # Rows are shuffled within these. None if they are slopes, whose signs are flipped instead.
    n_still: int
    error: str = RESIDUAL
    whitener: Floats | None = None  # The rows are units, and this made them equally precise and uncorrelated.
    weights: Floats | None = None  # They give those rows from the objects.
    groups: Ints | None = None  # The model is only these.
    repeated: bool = False  # The blocks are subjects or the like, within which some rows may be more alike than others.
    found: bool = False  # The data called for this error, and not the design, which may give it too few shuffles.
    n_absorbed: int = 0  # blocks that were taken out of the variation, and so have no columns

    def absorbed(self) -> Self:
        """The same comparison without a column for each of many blocks, which would take most of the time."""
        if self.n_still <= _FEW_BLOCKS or self.whitener is not None or not isinstance(self.variation, MatrixVariation):
            return self
        assert self.blocks is not None
        variation, before = self.variation.within(self.blocks), self.before[:, self.n_still :]
        return replace(self, variation=variation, before=before, n_still=0, n_absorbed=self.n_still)


def permutation_test(comparison: Comparison, shuffles: Shuffles, *, first_axis: bool = False) -> Test:
    """Test the part, or only its best axis."""
    total, comparison = comparison.variation.total, comparison.absorbed()
    variation, whole = comparison.variation, np.hstack([comparison.before, comparison.tested, comparison.rest])
    start, df, dof = comparison.before.shape[1], comparison.tested.shape[1], len(whole) - whole.shape[1]
    own, dof = slice(start, start + df), dof - comparison.n_absorbed
    products = whole.T @ variation.times(whole)
    left = variation.total - np.trace(products[:start, :start])
    if not df or not left > 1e-12 * total:
        return Test(df, 0.0, error=comparison.error, error_df=dof)

    def size(blocks: Floats) -> Floats:
        return np.linalg.eigvalsh(blocks)[..., -1] if first_axis else np.trace(blocks, axis1=-2, axis2=-1)

    ss, residual = float(size(products[own, own])), variation.total - np.trace(products)
    test = Test(1 if first_axis else df, ss, error=comparison.error, error_df=dof)
    if dof < 1:
        return test
    test = test._replace(f=ss / test.df / (residual / dof) if residual > 1e-13 * total else np.inf)
    if not shuffles.number:
        return test

    many = df >= _FEW_GROUPS and len(whole) > _FEW_OBJECTS
    if many and comparison.groups is not None and isinstance(variation, MatrixVariation):
        shares = _one_way(variation, comparison, shuffles)
    else:
        form = variation.form_without(comparison.before, left)

        def share(sets: Floats) -> Floats:
            held, still = form(sets), whole.shape[1] - sets.shape[1]
            tested = size(held[:, start - still : own.stop - still, start - still : own.stop - still])
            return tested / np.maximum(tested + 1 - np.trace(held, axis1=1, axis2=2), 1e-6)

        shares = (_by_objects if comparison.whitener is None else _by_units)(comparison, whole, share, shuffles)
    rounding = 1e-5 * (abs(shares[0]) + df / len(whole))
    ties = float(np.mean(abs(shares - shares[0]) <= rounding))
    chance = float(shares[1:].mean()) if len(shares) > 1 else np.nan
    test = test._replace(p=share_as_large(shares, rounding), chance=chance, least_p=ties)
    if comparison.whitener is not None and ties > _COARSE and shuffles.number >= 1 / _COARSE - 1:
        test = test._replace(normal_p=normal_p(comparison))
        if comparison.found and not first_axis:
            return test._replace(p=max(test.normal_p, 1 / (shuffles.number + 1)), least_p=np.nan)
    if comparison.repeated and comparison.blocks is not None and len(shares) > 2:
        test = test._replace(epsilon=epsilon(variation, whole, comparison.tested, comparison.blocks, shuffles.seed))
        if test.epsilon < 1:
            shares[0] = discounted(shares[0], shares[1:], test.epsilon)
            test = test._replace(p=share_as_large(shares, rounding))
    return test


def normal_p(comparison: Comparison, part: Test | None = None) -> float:
    """The p-value if the rows are normal, with no shuffles: from the share's mean and variance over all rotations.

    For one variable this is the p of the F table. The `part` is given if the comparison has no columns for it.
    """
    total, comparison = comparison.variation.total, comparison.absorbed()
    variation, others = comparison.variation, np.hstack([comparison.before, comparison.rest])
    part = part or Test(comparison.tested.shape[1], held_by(variation, comparison.tested))
    df, n = part.df, len(others) - others.shape[1] - comparison.n_absorbed
    image = variation.times(others)
    inner = others.T @ image
    left, squared = variation.total - np.trace(inner), variation.squared - 2 * np.sum(image**2) + np.sum(inner**2)
    if not (0 < df < n and left > 1e-9 * total):
        return np.nan
    mean = df / n
    variance = 2 * mean * (1 - mean) * (n * squared / left**2 - 1) / ((n - 1) * (n + 2))
    size = max(mean * (1 - mean) / max(variance, 1e-12) - 1, n / 2)
    share = np.clip(part.ss / left, 0, 1)
    return float(scipy.special.betaincc(mean * size, (1 - mean) * size, share))


def _by_objects(comparison: Comparison, whole: Floats, share: Callable[[Floats], Floats], shuffles: Shuffles) -> Floats:
    """The share for each shuffle of the design's rows. The blocks' columns hold nothing in any order."""
    assert comparison.blocks is not None
    still, moving = np.hsplit(whole, [comparison.n_still])
    roots, columns = comparison.variation.roots, np.ascontiguousarray(moving.T, np.float32)

    def shuffled(orders: Ints) -> Floats:
        if roots is not None:  # Each object keeps its weight, so the shuffled design has to be made orthonormal again.
            return share(_orthonormal((moving / roots[:, None])[orders] * roots[:, None], still))
        sets = np.empty((len(orders), *columns.shape), np.float32)
        for k, column in enumerate(columns):
            sets[:, k] = column[orders]
        return share(sets)

    return permuted(shuffled, comparison.blocks, *shuffles, max(_CELLS // (moving.size + len(whole)), 1))


def _by_units(comparison: Comparison, whole: Floats, share: Callable[[Floats], Floats], shuffles: Shuffles) -> Floats:
    """The same for units, which keep their precision. If they are few, each design counts once: p is exact."""
    assert comparison.whitener is not None
    blocks, whitener, n = comparison.blocks, comparison.whitener, len(whole)
    still, moving = np.hsplit(whole, [comparison.n_still])
    plain = np.linalg.solve(whitener, moving)
    rng = generator(0, "marks of designs")
    by_row, by_column = rng.normal(size=n), rng.normal(size=plain.shape[1]) / np.linalg.norm(plain)

    def shuffled(orders: Ints) -> Floats:
        designs = plain * (1 - 2 * (orders[:, ::2, None] % 2)) if blocks is None else plain[orders]
        marks = (designs @ by_column @ by_row).round(10)
        return np.c_[share(_orthonormal(whitener @ designs, still)), marks]

    strata = np.arange(2 * n) // 2 if blocks is None else blocks  # A sign is the order of a pair.
    shares, marks = permuted(shuffled, strata, *shuffles, max(_CELLS // whole.size, 1)).T
    distinct = np.sort(np.unique(marks, return_index=True)[1])
    return shares[distinct] if 1 < len(distinct) <= len(shares) / _ALL_SEEN else shares


def _orthonormal(designs: Floats, still: Floats) -> Floats:
    return np.ascontiguousarray(np.linalg.qr(designs - still @ (still.T @ designs)).Q.mT, np.float32)


def _one_way(variation: MatrixVariation, comparison: Comparison, shuffles: Shuffles) -> Floats:
    groups, blocks = comparison.groups, comparison.blocks
    assert groups is not None and blocks is not None
    shares, narrow = 1 / np.bincount(groups) / variation.total, groups.astype(np.int32)

    def share(orders: Ints) -> Floats:
        out = np.zeros(len(orders))
        between_groups(variation.products, narrow[orders], shares, np.empty(len(groups), np.float32), out)
        return out

    return permuted(share, blocks, *shuffles, max(100_000 // len(groups), 16))
