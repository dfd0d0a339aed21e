"""The allowance for repeated measures that are not exchangeable, as when neighbouring times are the more alike.

A term's sum of squares then varies more than shuffling within subjects shows. Box's (1954) epsilon says by how much.
"""

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints
from perceptmap.methods.statistics import LEVEL
from perceptmap.methods.statistics.strata import permuted, share_as_large

from .design import added_columns
from .variation import Variation

_SCREENING = 199  # shuffles


def epsilon(variation: Variation, whole: Floats, tested: Floats, blocks: Ints, seed: int) -> float:
    """From the residuals' covariance along the tested contrasts, pooled over the blocks.

    It is 1 unless that is more uneven than shuffles make it, and what they make is taken off as noise.
    """
    sizes = np.bincount(blocks)
    members = np.split(np.argsort(blocks, kind="stable"), np.cumsum(sizes)[:-1])
    contrasts = tested.copy()
    for rows in members:
        contrasts[rows] -= tested[rows].mean(axis=0)
    contrasts = added_columns(tested[:, :0], contrasts)
    if (df := contrasts.shape[1]) < 2:
        return 1.0
    image = variation.times(whole)
    image -= whole @ (whole.T @ image) / 2
    alike = [np.array([rows for rows in members if len(rows) == size]) for size in np.unique(sizes)]
    residuals = [variation.among(rows) - whole[rows] @ image[rows].mT - image[rows] @ whole[rows].mT for rows in alike]

    def unevenness(orders: Ints) -> Floats:
        pooled = np.zeros((len(orders), df, df))
        for rows, products in zip(alike, residuals):
            own = contrasts[orders[:, rows]]
            pooled += own.reshape(len(orders), -1, df).mT @ (products @ own).reshape(len(orders), -1, df)
        return df * (pooled**2).sum(axis=(1, 2)) / np.maximum(np.trace(pooled, axis1=1, axis2=2) ** 2, 1e-300)

    drawn = permuted(unevenness, blocks, _SCREENING, seed, max(500_000 // contrasts.size, 1))
    if share_as_large(drawn, 1e-9) > LEVEL:
        return 1.0
    # The shuffles leave each block its own unevenness, so they take off one block's share too much.
    return 1 / min(1 + max(drawn[0] - drawn[1:].mean(), 0) * len(sizes) / (len(sizes) - 1), df)


def discounted(share: float, shuffled: Floats, epsilon: float) -> float:
    """The share that is as rare among the shuffles as this one would be with their degrees of freedom times epsilon."""
    mean = shuffled.mean()
    size = mean * (1 - mean) / max(shuffled.var(), 1e-30) - 1
    if not (size > 0 and share < 1):
        return share
    a, b = mean * size, (1 - mean) * size
    return min(share, float(scipy.special.betainccinv(a, b, scipy.special.betaincc(a * epsilon, b * epsilon, share))))
