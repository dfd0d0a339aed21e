"""The permutation test of one part of a linear model: the core of PERMANOVA, dbRDA, RDA and CCA.

What the reduced model leaves is shuffled against the whole design (Freedman and Lane 1983). Shuffles are compared by
the share that the part holds of itself and the residual, which rises with F and stays accurate where F is huge.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints
from perceptmap.methods.statistics.strata import permuted, share_as_large

from .kernels import between_groups
from .variation import MatrixVariation, Variation

_CELLS = 500_000  # of shuffled columns, at a time
_FEW_GROUPS, _FEW_OBJECTS = 3, 300  # Up to these, a matrix product is as quick as the kernel and needs no compiling.


class Shuffles(NamedTuple):
    """How many permutations, and their seed."""

    number: int
    seed: int


class Test(NamedTuple):
    """One row of a table of tests. `chance` is the mean, over the shuffles, of the share that is compared."""

    df: int
    ss: float
    r2: float
    f: float
    p: float
    chance: float = np.nan


def part_test(
    variation: Variation,
    bases: Sequence[Floats],
    strata: Ints,
    shuffles: Shuffles,
    *,
    first_axis: bool = False,
    groups: Ints | None = None,
) -> Test:
    """Test the second of three bases, or only its best axis, given the first. The third is the rest of the model.

    `groups` may say that the model is only these.
    """
    whole, total = np.hstack(bases), variation.total
    start, df, dof = bases[0].shape[1], bases[1].shape[1], len(whole) - whole.shape[1]
    own = slice(start, start + df)
    products = whole.T @ variation.times(whole)
    left = total - np.trace(products[:start, :start])
    if not df or dof < 1 or not left > 1e-12 * total:
        return Test(df, 0.0, 0.0, np.nan, np.nan)

    def size(blocks: Floats) -> Floats:
        return np.linalg.eigvalsh(blocks)[..., -1] if first_axis else np.trace(blocks, axis1=-2, axis2=-1)

    ss, residual = float(size(products[own, own])), total - np.trace(products)
    tested_df = 1 if first_axis else df
    f = ss / tested_df / (residual / dof) if residual > 1e-13 * total else np.inf
    if not shuffles.number:
        return Test(tested_df, ss, ss / total, f, np.nan)

    many = df >= _FEW_GROUPS and len(whole) > _FEW_OBJECTS
    if many and groups is not None and isinstance(variation, MatrixVariation):
        shares = _one_way(variation, groups, strata, shuffles)
    else:
        form, roots = variation.form_without(bases[0], left), variation.roots
        columns = np.ascontiguousarray(whole[:, 1:].T, np.float32)  # The constant holds nothing in any order.

        def share(orders: Ints) -> Floats:
            if roots is None:
                sets = np.empty((len(orders), *columns.shape), np.float32)
                for k, column in enumerate(columns):
                    sets[:, k] = column[orders]
            else:  # Each object keeps its weight, so the shuffled design has to be made orthonormal again.
                shuffled = (whole / roots[:, None])[orders] * roots[:, None]
                sets = np.ascontiguousarray(np.linalg.qr(shuffled).Q[..., 1:].mT, np.float32)
            held = form(sets)
            tested = size(held[:, start - 1 : own.stop - 1, start - 1 : own.stop - 1])
            return tested / np.maximum(tested + 1 - np.trace(held, axis1=1, axis2=2), 1e-6)

        shares = permuted(share, strata, *shuffles, _CELLS // whole.size)
    p = share_as_large(shares, 1e-5 * (abs(shares[0]) + df / len(whole)))
    return Test(tested_df, ss, ss / total, f, p, float(shares[1:].mean()))


def _one_way(variation: MatrixVariation, groups: Ints, strata: Ints, shuffles: Shuffles) -> Floats:
    shares, narrow = 1 / np.bincount(groups) / variation.total, groups.astype(np.int32)

    def share(orders: Ints) -> Floats:
        out = np.zeros(len(orders))
        between_groups(variation.products, narrow[orders], shares, np.empty(len(groups), np.float32), out)
        return out

    return permuted(share, strata, *shuffles, max(100_000 // len(groups), 16))
