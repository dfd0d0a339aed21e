"""How each kind of item is distributed within a class, and its estimates: the M step of the EM algorithm.

A feature is a tick, a rating, a quantity, or the 0 or 1 of one category. In every kind, the log-likelihood of its value
x is `constant + linear * x + squared * x**2`, so the estimates need only a class's sums of 1, x and x**2.
Arrays are (starts, classes, features).
"""

from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from perceptmap.compute import Floats, Ints

_TINY = 1e-12


class Sums(NamedTuple):
    """Each class's weighted sums over those who answered. Extrapolated ones may be a little out of bounds."""

    answered: Floats
    values: Floats
    squares: Floats


class Terms(NamedTuple):
    """The log-likelihood of an answer in each class."""

    constant: Floats | float
    linear: Floats
    squared: Floats | float = 0.0


@dataclass(frozen=True, eq=False)
class Ticks:
    """Each class has its own chance of a tick."""

    features: Ints

    def n_parameters(self, n_classes: int) -> int:
        """Those that are free."""
        return n_classes * len(self.features)

    def estimated(self, sums: Sums) -> Terms:
        """By maximum likelihood."""
        yes, no = np.abs(sums.values) + _TINY, np.abs(sums.answered - sums.values) + _TINY
        return Terms(np.log(no / (yes + no)), np.log(yes / no))


@dataclass(frozen=True, eq=False)
class Categories:
    """Each class has its own chance of each category."""

    features: Ints
    n_levels: Ints  # of each variable, whose features stand together

    def n_parameters(self, n_classes: int) -> int:
        """Those that are free."""
        return n_classes * (len(self.features) - len(self.n_levels))

    def estimated(self, sums: Sums) -> Terms:
        """By maximum likelihood."""
        counts = np.abs(sums.values) + _TINY
        totals = np.add.reduceat(counts, self.n_levels.cumsum() - self.n_levels, axis=-1)
        return Terms(0.0, np.log(counts / totals.repeat(self.n_levels, axis=-1)))


@dataclass(frozen=True, eq=False)
class Quantities:
    """Each class has its own mean and variance, of a normal distribution."""

    features: Ints
    floors: Floats

    def n_parameters(self, n_classes: int) -> int:
        """Those that are free."""
        return 2 * n_classes * len(self.features)

    def estimated(self, sums: Sums) -> Terms:
        """By maximum likelihood, with no variance below its floor."""
        answered = np.abs(sums.answered) + _TINY
        means = sums.values / answered
        variances = np.maximum(sums.squares / answered - means**2, self.floors)
        return Terms(-(np.log(2 * np.pi * variances) + means**2 / variances) / 2, means / variances, -0.5 / variances)


def variance_floor(values: Floats) -> float:
    """The least variance of a class. Without one, a class on a single value has a likelihood without bound.

    It is the variance of an even spread over the wider of two stretches: the usual one that holds a twentieth of the
    values, and the one from the commonest value that holds as many others as share it, or half of those others.
    """
    ordered = np.sort(values)
    step = min(max(len(values) // 20, 5), len(values) - 1)
    usual = np.median(ordered[step:] - ordered[:-step])
    distinct, counts = np.unique(ordered, return_counts=True)
    if counts.max() == 1:
        return float(usual**2 / 12)
    distances = np.sort(np.abs(ordered - distinct[counts.argmax()]))
    heap = distances[counts.max() + min(counts.max() - 1, (len(values) - counts.max()) // 2)]
    return float(max(usual, heap) ** 2 / 12)


class Tilts(NamedTuple):
    """The ratings' estimates, from which the next ones start."""

    baseline: Floats  # (starts, points, 1, items): the log of each point's odds, in all classes alike
    slopes: Floats  # (starts, 1, classes, items)


@dataclass(frozen=True, eq=False)
class Ratings:
    """Adjacent-category logits: the classes share each item's pattern of answers, and tilt it up or down the scale."""

    features: Ints
    points: Floats  # (points, 1, items), from 0 to 1
    shares: Floats  # of those who answered; 0 for a point that only pads a short scale

    @classmethod
    def of(cls, features: Ints, values: Floats, weights: Floats) -> Self:
        """From rows x features, NaN where empty."""
        scales = [np.unique(column[~np.isnan(column)]) for column in values.T]
        points, shares = np.zeros((2, max(map(len, scales), default=1), 1, len(scales)))
        for item, (scale, column) in enumerate(zip(scales, values.T)):
            counts = (column == scale[:, None]) @ weights
            points[: len(scale), 0, item], shares[: len(scale), 0, item] = scale, counts / counts.sum()
        return cls(features, points, shares)

    def n_parameters(self, n_classes: int) -> int:
        """Those that are free."""
        return int(np.count_nonzero(self.shares)) + (n_classes - 2) * len(self.features)

    def level(self, n_starts: int, n_classes: int) -> Tilts:
        """Classes that do not differ yet."""
        baseline = np.log(self.shares.clip(1e-300))
        return Tilts(baseline[None].repeat(n_starts, axis=0), np.zeros((n_starts, 1, n_classes, len(self.features))))

    def improved(self, sums: Sums, tilts: Tilts) -> tuple[Terms, Tilts]:
        """A damped Newton step for the slopes, and then proportional fitting of the baseline."""
        answered = np.abs(sums.answered[:, None]) + _TINY
        targets, sizes = (sums.values[:, None] / answered).clip(0, 1), answered / answered.sum(axis=2, keepdims=True)
        baseline, slopes = tilts
        chances, _ = self._chances(baseline, slopes)
        moments = chances * self.points
        means = moments.sum(axis=1, keepdims=True)
        variances = np.abs((moments * self.points).sum(axis=1, keepdims=True) - means**2)
        newton = (targets - means) / (variances + _TINY)
        slopes = slopes + np.copysign(np.log1p(np.abs(newton)), newton)
        chances, log_totals = self._chances(baseline, slopes)
        correction = (self.shares + _TINY) / ((chances * sizes).sum(axis=2, keepdims=True) + _TINY)
        baseline, log_totals = baseline + np.log(correction), log_totals + np.log((chances * correction).sum(axis=1))
        shared = (baseline * self.shares).sum(axis=1)  # Its mean serves, since it is the same in every class.
        return Terms(shared - log_totals, slopes[:, 0]), Tilts(baseline, slopes)

    def _chances(self, baseline: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        logits = baseline + slopes * self.points
        top = logits.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(logits - top, -100))
        totals = odds.sum(axis=1, keepdims=True)
        return odds / totals, (np.log(totals) + top)[:, 0]


ClosedForm: TypeAlias = Ticks | Categories | Quantities
