"""The same questions put to several samples, such as waves or subgroups: their means, and tests between two."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats, Ints

from .differences import two_sided_p
from .means import effective_size


class Sample(NamedTuple):
    """Some people's answers. A cell is one thing that was asked, such as an attribute of a brand."""

    values: Floats  # (people, cells), NaN where missing
    weights: Floats


class Levels(NamedTuple):
    """Each is (cells, samples). A mean of fewer than five people is NaN."""

    means: Floats
    variances: Floats  # between people
    sizes: Floats  # effective bases
    bases: Ints
    binary: Bools  # by cell: every answer is 0 or 1

    @property
    def pooled_variances(self) -> Floats:
        """By cell. One in which no one differs is taken to have half a person who does."""
        sizes = np.where(np.isnan(self.means), 0.0, self.sizes)
        total = sizes.sum(axis=1).clip(1)
        return np.maximum(np.nansum(sizes * self.variances, axis=1) / total, self.binary * 0.5 / total).clip(1e-24)


def levels_of(samples: Sequence[Sample]) -> Levels:
    """Plain weighted means, which a user can check by hand."""
    columns, binary = [], np.full(samples[0].values.shape[1], True)
    for values, weights in samples:
        known = ~np.isnan(values) & (weights > 0)[:, None]
        answers, bases = np.where(known, values, 0.0), known.sum(axis=0)
        totals, sizes = np.where(bases >= FEWEST_PEOPLE, weights @ known, np.nan), effective_size(weights, known)
        means = weights @ answers / totals
        squares = weights @ ((answers - np.nan_to_num(means)) * known) ** 2
        columns.append((means, squares / totals * sizes / (sizes - 1).clip(0.5), sizes, bases))
        binary &= ((answers == 0) | (answers == 1)).all(axis=0)
    means, variances, sizes, bases = (np.column_stack(part) for part in zip(*columns))
    return Levels(means, variances, sizes, bases, binary)


def difference_p(levels: Levels, a: int, b: int, correlation: float = 0.0) -> Floats:
    """By cell: the p-value of "the two samples have one mean". `correlation` is that of their errors.

    The variance is the larger of Student's and Welch's. Each alone fails where a small sample has skewed answers: the
    first if it holds a rare answer, and the second if it lacks one.
    """
    means, variances, sizes = (part[:, [a, b]] for part in (levels.means, levels.variances, levels.sizes.clip(1.5)))
    own = variances / sizes
    pooled = ((sizes * variances).sum(axis=1) / sizes.sum(axis=1))[:, None] / sizes
    variance = np.maximum(*(v.sum(axis=1) - 2 * correlation * np.sqrt(v.prod(axis=1)) for v in (own, pooled)))
    dof = (own.sum(axis=1) ** 2 / (own**2 / (sizes - 1)).sum(axis=1).clip(1e-300)).clip(sizes.min(axis=1) - 1)
    gaps = np.abs(means[:, 1] - means[:, 0])
    rounding = 1e-9 * np.abs(means).max(axis=1) + 1e-300
    return two_sided_p(gaps / np.maximum(np.sqrt(variance.clip(0)), 1e3 * rounding), dof)


def trend_t(levels: Levels, correlations: Floats) -> Floats:
    """By cell: the slope of a straight line through the samples in their order, in standard errors."""
    sizes = np.where(np.isnan(levels.means), 0.0, levels.sizes)
    times = np.arange(sizes.shape[1])
    contrasts = sizes * (times - (sizes @ times / sizes.sum(axis=1).clip(1))[:, None])
    spreads = levels.variances, levels.pooled_variances[:, None]
    errors = (contrasts * np.sqrt(np.nan_to_num(own) / sizes.clip(1)) for own in spreads)
    variance = np.maximum(*(((own @ correlations) * own).sum(axis=1) for own in errors))
    departures = np.nan_to_num(levels.means - np.fmax.reduce(levels.means, axis=1, keepdims=True)).round(12)
    return (contrasts * departures).sum(axis=1) / np.sqrt(variance).clip(1e-300)
