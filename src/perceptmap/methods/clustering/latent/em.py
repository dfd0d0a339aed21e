"""The EM algorithm, for many starts at once. Each E step is two matrix products."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, checkpoint, chunks

from .items import ClosedForm, Quantities, Ratings, Sums, Tilts

_PRIOR = 1e-3  # average respondents, shared among the classes, so that no answer is impossible
_CELLS = 40_000  # of rows by classes at a time, which the processor's cache holds


class Fits(NamedTuple):
    """Several starts with the same number of classes. Columns are those of `Mixture.design`."""

    log_likelihood: Floats  # (starts,)
    coefficients: Floats  # (starts, classes, columns): times a row of the design, the log of its joint probability
    sums: Floats  # (starts, classes, columns): of the design's rows, shared out by those coefficients
    baseline: Floats
    slopes: Floats

    def take(self, starts: Ints | slice) -> "Fits":
        """Some of them."""
        return Fits(*(part[starts] for part in self))

    def best(self, count: int) -> "Fits":
        """The most likely, first."""
        return self.take(np.argsort(-self.log_likelihood, stable=True)[:count])

    @staticmethod
    def joined(parts: Sequence["Fits"]) -> "Fits":
        """All of them together."""
        return Fits(*map(np.concatenate, zip(*parts)))


class Solution(NamedTuple):
    """The model that a fit ends in."""

    log_likelihood: float
    log_shares: Floats
    terms: Floats  # (3, features, classes): constant, linear and squared
    means: Floats  # (features, classes)
    probabilities: Floats  # (rows, classes)


class Mixture:
    """Rows of answers, and the distributions to fit to them.

    The design has a column of ones, one for each pattern of who answered, the features, and the quantities' squares.
    """

    def __init__(self, values: Floats, weights: Floats, items: Sequence[ClosedForm], ratings: Ratings) -> None:
        self.weights, self.ratings = weights, ratings
        self.items = [kind for kind in items if len(kind.features)]
        given = np.vstack([np.ones(len(values), bool), ~np.isnan(values.T)])
        seen: dict[bytes, int] = {}
        pattern = np.array([seen.setdefault(np.packbits(column).tobytes(), len(seen)) for column in given])
        [self._quantities] = [kind.features for kind in items if isinstance(kind, Quantities)]
        self._answered, self._n_patterns = pattern[1:], len(seen)
        self._to_patterns = np.eye(len(seen))[self._answered]
        self._squares = len(seen) + values.shape[1]
        filled, patterns = np.where(given[1:], values.T, 0), given[np.unique(pattern, return_index=True)[1]]
        self.design = np.ascontiguousarray(np.vstack([patterns, filled, filled[self._quantities] ** 2]).T)
        self.average = weights @ self.design / weights.sum()

    @cached_property
    def rough(self) -> "Mixture":
        """The same in single precision, which is twice as fast, and enough to rank starts."""
        rough = copy.copy(self)
        rough.design = self.design.astype(np.float32)
        return rough

    def n_parameters(self, n_classes: int) -> int:
        """Those that are free."""
        return n_classes - 1 + sum(kind.n_parameters(n_classes) for kind in (*self.items, self.ratings))

    def started(self, sums: Floats) -> Fits:
        """After one step from some sums."""
        return self._step(sums, self.ratings.level(*sums.shape[:2]))

    def stepped(self, fits: Fits) -> Fits:
        """After one more step."""
        return self._step(fits.sums, Tilts(fits.baseline, fits.slopes))

    def improved(self, fits: Fits, most_cycles: int, tolerance: float) -> Fits:
        """After cycles of two steps and a leap along them (SQUAREM), until a start gains less than the tolerance."""
        reach, done, order = np.full(len(fits.sums), 4.0), [], []
        active = np.arange(len(fits.sums))
        for _ in range(most_cycles):
            first = self.stepped(fits)
            second = self.stepped(first)
            change, bend = first.sums - fits.sums, second.sums - 2 * first.sums + fits.sums
            length = np.sqrt((change**2).sum(axis=(1, 2)) / ((bend**2).sum(axis=(1, 2)) + 1e-300)).clip(1, reach)
            leap = fits.sums + 2 * length[:, None, None] * change + length[:, None, None] ** 2 * bend
            third = self._step(leap, Tilts(second.baseline, second.slopes))
            gained = third.log_likelihood >= second.log_likelihood
            reach = np.where(gained, np.maximum(reach, 2 * length), np.maximum(length / 2, 2))
            better = Fits.joined([second, third]).take(np.arange(len(active)) + len(active) * gained)
            going = better.log_likelihood - fits.log_likelihood > tolerance
            done.append(better.take(np.flatnonzero(~going)))
            order.append(active[~going])
            fits, active, reach = better.take(np.flatnonzero(going)), active[going], reach[going]
            if not len(active):
                break
        return Fits.joined([*done, fits]).take(np.concatenate([*order, active]).argsort())

    def solution(self, fit: Fits, fewest: int) -> Solution:
        """Of one start. Where fewer than `fewest` of a class answered, everyone's answers stand in for theirs."""
        sums, tilts = fit.sums, Tilts(fit.baseline, fit.slopes)
        if fewest and self._n_patterns > 1:
            counts = scipy.special.softmax(fit.coefficients[0] @ self.design.T, axis=0) @ self.design
            pattern = np.concatenate([np.arange(self._n_patterns), self._answered, self._answered[self._quantities]])
            sums = np.where((counts[:, pattern] < fewest) & (pattern > 0), self.average, sums)
            for _ in range(10):  # The ratings' estimates take some steps to follow.
                tilts = self._terms(sums, tilts)[2]
        log_shares, terms, _ = self._terms(sums, tilts)
        odds = self._coefficients(log_shares, terms)[0] @ self.design.T
        top, sums = odds.max(axis=0), self._with_prior(sums)[0]
        totals = (odds := np.exp(odds - top)).sum(axis=0)
        means = sums[:, self._n_patterns : self._squares] / sums[:, self._answered]
        log_likelihood = float(self.weights @ (np.log(totals) + top))
        return Solution(log_likelihood, log_shares[0], terms[:, 0].transpose(0, 2, 1), means.T, (odds / totals).T)

    def _with_prior(self, sums: Floats) -> Floats:
        return sums + _PRIOR / sums.shape[1] * self.average

    def _terms(self, sums: Floats, tilts: Tilts) -> tuple[Floats, Floats, Tilts]:
        """The M step: the log of each class's share, the three terms of each feature, and the ratings' estimates."""
        sums = self._with_prior(sums)
        squares = np.zeros((*sums.shape[:2], len(self._answered)))
        squares[..., self._quantities] = sums[..., self._squares :]
        by_feature = sums[..., self._answered], sums[..., self._n_patterns : self._squares], squares
        terms = np.zeros((3, *squares.shape))
        for kind in (*self.items, *([self.ratings] if len(self.ratings.features) else [])):
            own = Sums(*(part[..., kind.features] for part in by_feature))
            if isinstance(kind, Ratings):
                estimated, tilts = kind.improved(own, tilts)
            else:
                estimated = kind.estimated(own)
            for whole, part in zip(terms, estimated):
                whole[..., kind.features] = part
        sizes = np.abs(sums[..., 0]) + 1e-300
        return np.log(sizes / sizes.sum(axis=1, keepdims=True)), terms, tilts

    def _step(self, sums: Floats, tilts: Tilts) -> Fits:
        log_shares, terms, tilts = self._terms(sums, tilts)
        coefficients = self._coefficients(log_shares, terms)
        log_likelihood, sums = self._expected(coefficients)
        return Fits(log_likelihood, coefficients, sums, *tilts)

    def _coefficients(self, log_shares: Floats, terms: Floats) -> Floats:
        constant, linear, squared = terms
        coefficients = np.concatenate([constant @ self._to_patterns, linear, squared[..., self._quantities]], axis=-1)
        coefficients[..., 0] += log_shares
        return coefficients

    def _expected(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The E step: each start's log-likelihood, and the rows shared among its classes."""
        n_starts, n_classes, n_columns = coefficients.shape
        flat = coefficients.reshape(-1, n_columns).astype(self.design.dtype)
        log_likelihood, sums = np.zeros(n_starts), np.zeros(flat.shape)
        for rows in chunks(len(self.design), max(_CELLS // len(flat), 256)):
            checkpoint()
            design, weights = self.design[rows], self.weights[rows]
            odds = (flat @ design.T).reshape(n_starts, n_classes, -1)
            top = odds.max(axis=1)
            odds -= top[:, None]
            np.exp(np.maximum(odds, -50, out=odds), out=odds)  # Smaller numbers are slow, and count for nothing.
            totals = odds.sum(axis=1)
            log_likelihood += (np.log(totals) + top) @ weights
            odds *= (weights / totals).astype(odds.dtype)[:, None]
            sums += odds.reshape(len(flat), -1) @ design
        return log_likelihood, sums.reshape(coefficients.shape)
