"""The judges' models of one study, how well they fit, and how well they would with the objects' places shuffled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Bools, Floats, Ints, chunks, generator, run, sampled
from perceptmap.methods.liking.unfolding.chance import beside_shuffled
from perceptmap.methods.statistics import shuffles

from .market import Market
from .models import Fits, fit_models, stationary_points, terms
from .places import convex_mixtures

MEASURES = ("r2", "predictable", "favourite_recovered", "best_liked")
_SAMPLE = 300  # judges, for the shuffles
_PLACES = 40  # beside the objects, among which a shuffle seeks its best
_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Judges:
    """Scores (judges x objects, NaN where missing) on the objects' points."""

    scores: Floats
    weights: Floats
    points: Floats
    models: Sequence[str]

    @cached_property
    def seen(self) -> Floats:
        """1, or 0 for a missing score."""
        return 1.0 * ~np.isnan(self.scores)

    @cached_property
    def means(self) -> Floats:
        """Each judge's own."""
        return np.nanmean(self.scores, axis=1)

    @cached_property
    def liking(self) -> Floats:
        """Scores less the judge's mean, and 0 where missing."""
        return np.nan_to_num(self.scores - self.means[:, None])

    @cached_property
    def favourites(self) -> Bools:
        """The objects that each judge scored highest."""
        return self.scores == np.nanmax(self.scores, axis=1, keepdims=True)

    @cached_property
    def fits(self) -> Fits:
        """Each judge's model."""
        return self._fitted(self.models)

    def market(self) -> Market:
        """The models, to be asked about any place."""
        return Market(self.fits.coefficients, self._scatter(self.fits), self.weights)

    def table(self) -> tuple[pd.DataFrame, Floats]:
        """The columns of `PreferenceMap.judges`, and the ideal points."""
        fits, counts, n_dims = self.fits, self.seen.sum(axis=1), self.points.shape[1]
        points, kinds = stationary_points(fits.coefficients / terms(np.full(n_dims, 1 / self._unit)), n_dims)
        unexplained = self._fitted(["vector"]).errors / self._totals
        columns = {
            "model": kinds,
            "weight": self.weights,
            "answers": counts.astype(int),
            "mean": self.means,
            "r2": 1 - fits.errors / self._totals,
            "r2_validated": self._validated(fits),
            "scatter": self._scatter(fits),
            "vector_p": scipy.special.betainc((counts - n_dims - 1) / 2, n_dims / 2, unexplained.clip(0, 1)),
            "favourite_recovered": self._recovered(fits),
        }
        return pd.DataFrame(columns), points * self._unit

    def beside_chance(self, best: float, n_shuffles: int, seed: int) -> pd.DataFrame:
        """The `MEASURES` beside those of shuffles.

        Every judge gets the same shuffle. Their agreement is thus kept, and cannot pass for a merit of the map.
        """
        rows, rng, count = sampled(len(self.scores), _SAMPLE, seed), generator(seed, "prefmap"), len(self.points)
        sample = Judges(self.scores[rows], self.weights[rows], self.points, self.models)
        places = terms(convex_mixtures(self.points, _PLACES, rng) / self._unit)

        def measured(orders: Ints) -> Floats:
            fits = fit_models(self.points[orders] / self._unit, sample.liking, sample.seen, self.models)
            scaled = fits.coefficients / sample._scatter(fits)[..., None] @ places.T
            liked = sample.weights @ scipy.special.ndtr(scaled) / sample.weights.sum()
            return np.column_stack([*sample._measures(fits), liked.max(axis=1)])

        orders = np.vstack([np.arange(count), *shuffles(count, n_shuffles, rng)])
        blocks = [orders[part] for part in chunks(len(orders), _CELLS // (len(rows) * len(places)))]
        draws = np.vstack(run(measured, blocks, "Shuffling"))
        return beside_shuffled(dict(zip(MEASURES, [*self._measures(self.fits), best])), draws[0], draws[1:])

    @cached_property
    def _unit(self) -> float:
        return float(np.sqrt(np.mean(self.points**2)))

    @cached_property
    def _totals(self) -> Floats:
        return (self.liking**2).sum(axis=1)

    def _fitted(self, models: Sequence[str]) -> Fits:
        points, liking, seen = self.points / self._unit, self.liking, self.seen
        blocks = chunks(len(liking), _CELLS // len(points))
        parts = run(lambda rows: fit_models(points, liking[rows], seen[rows], models), blocks)
        fits = Fits(*map(np.concatenate, zip(*parts)))
        return fits._replace(coefficients=fits.coefficients * terms(np.full(points.shape[1], 1 / self._unit)))

    def _scatter(self, fits: Fits) -> Floats:
        return np.sqrt(np.maximum(fits.press, 1e-6 * self._totals) / self.seen.sum(axis=1))

    def _validated(self, fits: Fits) -> Floats:
        counts = self.seen.sum(axis=1)
        return 1 - fits.press / (self._totals * (counts / (counts - 1)) ** 2)

    def _recovered(self, fits: Fits) -> Bools:
        first = np.where(self.seen > 0, fits.fitted / np.sqrt(self._totals)[:, None], -np.inf).round(9).argmax(axis=-1)
        return self.favourites[np.arange(len(self.scores)), first]

    def _measures(self, fits: Fits) -> list[Floats]:
        by_judge = 1 - fits.errors / self._totals, self._validated(fits) > 1e-9, self._recovered(fits)
        return [values @ self.weights / self.weights.sum() for values in by_judge]
