"""Many tests, with a bound on the chance of any false finding among them."""

import numpy as np

from perceptmap.compute import Floats

from .permutation import permutation_p

LEVEL = 0.05  # of every family of tests, and 1 minus that of every region


def holm(p: Floats) -> Floats:
    """Holm's adjustment over all values that are not NaN."""
    flat = p.ravel()
    order = np.argsort(flat)[: np.count_nonzero(~np.isnan(flat))]
    adjusted = np.full(flat.shape, np.nan)
    adjusted[order] = np.maximum.accumulate(flat[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted.reshape(p.shape)


def max_statistic_p(observed: Floats, null: Floats) -> Floats:
    """Each statistic against the largest of each draw, a row of `null` (Westfall and Young's single step)."""
    return permutation_p(observed, np.fmax.reduce(null, axis=1, keepdims=True))
