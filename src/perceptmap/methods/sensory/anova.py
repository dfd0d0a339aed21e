"""The analysis of variance of judges by objects, for all attributes at once, with weights and missing cells."""

from functools import cached_property

import numpy as np
import scipy

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats, checkpoint
from perceptmap.methods.statistics import effective_size
from perceptmap.methods.statistics.means import ObjectMeans, is_monadic

from .scores import Scores, about_own_mean, dot, filled, ratio, shared_design

_RIDGE = 1e-12


class TwoWayAnova:
    """A level for each judge and a mean for each object. Attributes are the first axis of every array.

    Attributes
    ----------
    seen
        1 for a score and 0 for none. If attributes lack the same cells, one table stands for all.
    centred
        The scores less each judge's mean; 0 where missing.
    means, bases
        (attributes, objects): the means that the map and the tests rest on, and how many judges stand behind each.
    adjusted
        Those means allow for judges' levels, since not every judge scored every object.
    monadic
        Most scores come from judges who saw one object, so objects can be compared only between judges.
    """

    def __init__(self, scores: Scores) -> None:
        checkpoint()
        self.scores, self.weights = scores, scores.weights / scores.weights.max()
        self._unweighted = bool((self.weights == 1).all())
        present = ~np.isnan(scores.values)
        self.seen = shared_design(present)
        self.counts, self.bases = np.einsum("ajk->aj", self.seen), np.einsum("ajk->ak", self.seen)
        self.complete, self.monadic = bool(self.seen.all()), is_monadic(self.counts)
        self.values = scores.values if self.complete else np.where(present, scores.values, 0.0)
        self.centred = about_own_mean(self.values, self.seen)
        self._fit = ObjectMeans(scores.values.transpose(1, 2, 0), self.weights, adjust=not scores.ticks)
        self.means, self.adjusted = self._fit.values.T, self._fit.adjusted
        self._own = (self.counts - 1).clip(0)  # each judge's degrees of freedom

    @property
    def reported(self) -> Floats:
        """The means of at least five people. A smaller panel is reported as a whole."""
        return np.where(self.bases >= min(FEWEST_PEOPLE, len(self.weights)), self.means, np.nan)

    @property
    def observed(self) -> Floats:
        """The same as plain weighted means, which a user can check by hand."""
        return np.where(np.isnan(self.reported), np.nan, self._fit.observed.T)

    @cached_property
    def varies(self) -> Bools:
        """For each attribute, whether some judge's scores differ by more than rounding error."""
        return self._beyond_rounding(np.einsum("ajk,ajk->a", self.centred, self.centred))

    @cached_property
    def sizes(self) -> Floats:
        """The effective bases."""
        return effective_size(self.weights, self.seen)

    @cached_property
    def residuals(self) -> Floats:
        """What neither the judge nor the object explains; 0 where missing."""
        return self.centred - about_own_mean(filled(self.means)[:, None], self.seen)

    @cached_property
    def influence(self) -> Floats:
        """What each judge adds to the error of each mean. Sums of products over judges give a sandwich covariance."""
        return np.multiply(self._fit.influence.transpose(2, 0, 1), self.weights[:, None], order="C")

    @cached_property
    def dof(self) -> Floats:
        """The degrees of freedom of the residuals, fewer by Satterthwaite's rule where weights are unequal."""
        own, whole = self._own, self._own.sum(axis=1)
        return filled((whole - self._design[1]) * ratio((own @ self.weights**2) ** 2, (own @ self.weights**4) * whole))

    @cached_property
    def error(self) -> Floats:
        """The mean square of judge by object."""
        squared, whole = self.weights**2, self._own.sum(axis=1)
        left = (self._own @ squared) * ratio(whole - self._design[1], whole)
        return ratio(dot(self.residuals, self.residuals) @ squared, left)

    @cached_property
    def covariance(self) -> Floats:
        """That of contrasts among the least-squares means, if every score had a variance of 1."""
        inverse = self._design[0]
        return inverse if self._unweighted else inverse @ self._information(self.weights**2) @ inverse

    @cached_property
    def test(self) -> tuple[Floats, Floats, Floats]:
        """Whether the objects differ: the statistic, its degrees of freedom and p. NaN if no judge's scores vary.

        For ratings this is F against judge by object. For ticks it is Cochran's Q, which in an incomplete design is the
        Cochran-Mantel-Haenszel statistic. Both compare the objects' weighted totals with their variance if each
        judge's own scores were shuffled.
        """
        score, rank, whole = self._between() if self.monadic else self._within()
        rank = np.broadcast_to(rank, score.shape)
        if self.scores.ticks:
            return score, rank, scipy.special.chdtrc(rank, score)
        f = ratio(score * (whole - rank), rank * np.maximum(whole - score, 1e-12 * whole) * (whole > rank))
        return f, rank, scipy.special.fdtrc(rank, whole - rank, f)

    def _within(self) -> tuple[Floats, Floats, Floats]:
        """The score statistic, its rank, and the degrees of freedom within judges."""
        squared, totals, squares = self.weights**2, self.weights @ self.centred, dot(self.centred, self.centred)
        squares *= self.varies[:, None]
        if self.scores.ticks and not self.complete:
            inverse, rank = _inverted(self._information(squared * squares / self._own.clip(1)))
            variance: Floats = np.ones(1)
        else:
            inverse, rank = self._design if self._unweighted else _inverted(self._information(squared))
            variance = self._variance(squares, self._own)
        score = ratio(dot(totals, (inverse @ totals[..., None])[..., 0]), variance * (rank > 0))
        return score, rank, self._own.sum(axis=1)

    def _between(self) -> tuple[Floats, Floats, Floats]:
        """The same for a one-way analysis of the reported objects. With fewer people, ties alone would pass F."""
        enough = self.bases >= FEWEST_PEOPLE
        seen, sizes = self.seen * enough[:, None], self.sizes * enough
        centre = filled(ratio(dot(filled(self.means), sizes), sizes.sum(axis=1)))[:, None]
        gaps, between = (self.values - centre[..., None]) * seen, filled(self.means - centre)
        squares, counts = dot(gaps, gaps), seen.sum(axis=2)
        whole, rank = counts.sum(axis=1) - 1, (enough.sum(axis=1) - 1.0).clip(0)
        variance = self._variance(squares, counts) * ratio(whole + 1, whole)
        score = ratio(dot(between**2, sizes), variance * self._beyond_rounding(squares.sum(axis=1)) * (rank > 0))
        return score, rank, whole

    def _variance(self, squares: Floats, counts: Floats) -> Floats:
        """Of one score. The plain mean square makes F exact under any weights, unless heavy judges are the noisier."""
        squared = self.weights**2
        return np.fmax(ratio(squares.sum(axis=1), counts.sum(axis=1)), ratio(squares @ squared, counts @ squared))

    def _beyond_rounding(self, squares: Floats) -> Bools:
        return squares > 1e-24 * np.einsum("ajk,ajk->a", self.values, self.values)

    @cached_property
    def _design(self) -> tuple[Floats, Floats]:
        return _inverted(self._information(self.weights))

    def _information(self, weights: Floats) -> Floats:
        """The weighted sum of the matrices that centre each judge's objects."""
        weighted = self.seen * weights[..., None]
        information = -np.swapaxes(weighted, 1, 2) @ (self.seen / self.counts.clip(1)[..., None])
        np.einsum("akk->ak", information)[:] += np.einsum("ajk->ak", weighted)
        return information


def _inverted(information: Floats) -> tuple[Floats, Floats]:
    """Generalized inverses, and ranks. A difference that no chain of judges links gets a vast variance."""
    diagonal = np.einsum("akk->ak", information)
    size = np.maximum(diagonal.max(axis=1), 1e-100)[:, None, None]
    linked = diagonal > 1e3 * _RIDGE * size[:, 0]
    both = linked[:, :, None] & linked[:, None]
    mean = both / linked.sum(axis=1).clip(1)[:, None, None]
    inverse = (np.linalg.inv(information / size + mean + _RIDGE * np.eye(len(mean[0]))) - mean) * both / size
    return inverse, np.einsum("akl,akl->a", inverse, information).round()
