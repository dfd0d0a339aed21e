"""Predicted acceptance and share of preference at any place on a preference map."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from perceptmap.compute import Floats, chunks, run

from .models import terms

_CELLS = 500_000  # judges x places in one task
_GUMBEL = np.sqrt(6) / np.pi  # The scale at which a logit's noise has a standard deviation of 1.


@dataclass(frozen=True, eq=False)
class Market:
    """The judges' models. Places are (places, dimensions), in the units of the coefficients."""

    coefficients: Floats  # judges x terms, for liking less the judge's own mean
    scatter: Floats  # each judge's root mean square error for an object that is left out
    weights: Floats  # (judges,), or (weightings, judges) for a row of results from each

    def liked(self, places: Floats) -> Floats:
        """The expected share who would score an object there above their own mean."""
        return self._mean(lambda rows: scipy.special.ndtr(self._scaled(rows, places)), len(places))

    def fitted_above_mean(self, places: Floats) -> Floats:
        """The share whose fitted liking is above their own mean, as if every model were exact (Danzart 1998)."""
        return self._mean(lambda rows: 1.0 * (self._scaled(rows, places) > 1e-7), len(places))

    def mean_liking(self, places: Floats, own_means: ArrayLike) -> Floats:
        """The mean score there, given each judge's own mean."""
        gains = self.weights @ self.coefficients @ terms(places).T / self.weights.sum()
        return gains + np.average(np.asarray(own_means), weights=self.weights)

    def shares(self, places: Floats, appeal: Floats) -> Floats:
        """The share who would choose each of these objects. `appeal` is the liking that its place does not explain."""
        return self._mean(lambda rows: scipy.special.softmax(self._utility(rows, places, appeal), axis=1), len(places))

    def shares_at(self, target: Floats, places: Floats, appeal: Floats) -> Floats:
        """The share of each object if it alone moved to the target, and last that of a new object there."""

        def chances(rows: slice) -> Floats:
            now = self._utility(rows, places, appeal)
            moved = self._utility(rows, np.tile(target, (len(places) + 1, 1)), np.r_[appeal, 0])
            # Each object's rivals are those before it and those after it: running sums from both ends.
            before = np.logaddexp.accumulate(np.pad(now, ((0, 0), (1, 0)), constant_values=-np.inf), axis=1)
            after = np.logaddexp.accumulate(np.pad(now, ((0, 0), (0, 2)), constant_values=-np.inf)[:, :0:-1], axis=1)
            return scipy.special.expit(moved - np.logaddexp(before, after[:, ::-1]))

        return self._mean(chances, len(places) + 1)

    def _scaled(self, rows: slice, places: Floats) -> Floats:
        return self.coefficients[rows] / self.scatter[rows, None] @ terms(places).T

    def _utility(self, rows: slice, places: Floats, appeal: Floats) -> Floats:
        return (self._scaled(rows, places) + appeal / self.scatter[rows, None]) / _GUMBEL

    def _mean(self, of: Callable[[slice], Floats], width: int) -> Floats:
        parts = run(lambda rows: self.weights[..., rows] @ of(rows), chunks(len(self.scatter), _CELLS // width))
        return np.sum(parts, axis=0) / self.weights.sum(axis=-1, keepdims=True)
