"""Permutation and Monte Carlo tests."""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import ArrayLike

from perceptmap.compute import Floats, Ints, checkpoint, chunks


def permutation_p(observed: ArrayLike, null: ArrayLike) -> Floats:
    """How often a statistic is at least as large under the null, whose draws are the first axis of `null`.

    Draws within rounding error are ties, and count against the data. NaN stays NaN.
    """
    observed, null = np.asarray(observed, float), np.asarray(null, float)
    as_large = (null >= observed * (1 - 1e-9 * np.sign(observed))).sum(axis=0)
    return np.where(np.isnan(observed), np.nan, count_p_value(as_large, len(null)))


def count_p_value(as_large: ArrayLike, n_draws: int) -> Floats:
    """From the number of draws that matched the data. The data count as one more draw, so p is never 0."""
    return (1 + np.asarray(as_large)) / (1 + n_draws)


def shuffles(n: int, count: int, rng: np.random.Generator, cells: int = 1_000_000) -> Iterator[Ints]:
    """`count` permutations of `range(n)` as rows, in blocks of about `cells` numbers."""
    for part in chunks(count, cells // n):
        checkpoint()
        yield rng.permuted(np.tile(np.arange(n), (part.stop - part.start, 1)), axis=1)


def fitted_p(observed: float, null: Floats) -> float:
    """The p-value of a sum of squares, under the gamma distribution that has the mean and variance of some draws."""
    mean, variance = null.mean(), null.var(ddof=1) * (1 + 3 / len(null))
    if variance <= 1e-18 * mean**2:
        return float(observed <= mean * (1 + 1e-9))
    return float(scipy.special.gammaincc(mean**2 / variance, observed * mean / variance))
