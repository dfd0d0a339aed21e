"""Object means from judges who may each have seen only some objects, and each judge's part in their error."""

from functools import cached_property

import numpy as np

from perceptmap.compute import Bools, Floats, Ints

_RIDGE = 1e-7  # on judges' levels. It makes them average 0, and settles means that no chain of judges links.


def is_monadic(counts: Floats | Ints) -> bool:
    """From each judge's number of answers: whether half or more of all come from judges who gave only one."""
    return bool(2 * (counts == 1).sum() >= counts.sum())


def centred_on_seen(values: Floats, seen: Bools) -> Floats:
    """(judges, objects, any), 0 where not seen, less each judge's mean over the objects that they saw."""
    known = seen[..., None]
    return values - values.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1) * known


def effective_size(weights: Floats, members: Floats | Bools) -> Floats:
    """Kish's effective number of the judges marked in each column of `members`, (..., judges, columns). 0 for none."""
    return (weights @ members) ** 2 / np.maximum(weights**2 @ members, 1e-300)


class ObjectMeans:
    """Weighted means of a cube of judges x objects x attributes, in which NaN is missing.

    With `adjust` they are least-squares means, with a level for each judge on each attribute, so that an object gains
    nothing from generous judges. Give `adjust=False` for tick rates. Where most answers come from judges who saw one
    object, levels cannot be told from objects, and the means are plain.

    Attributes
    ----------
    values : (objects, attributes)
        NaN where no judge of positive weight answered.
    observed : (objects, attributes)
        The plain weighted means, which are the `values` unless those are adjusted.
    adjusted : bool
        Whether judges' levels were taken out. In a complete design they need not be.
    """

    def __init__(self, cube: Floats, weights: Floats, adjust: bool = True) -> None:
        self._weights, absent = weights, np.isnan(cube)
        self._cube = np.where(absent, 0.0, cube) if absent.any() else cube
        # (designs, judges, objects): one design for all attributes, unless their gaps differ.
        self._known = 1.0 * ~(absent[..., :1] if (absent == absent[..., :1]).all() else absent).transpose(2, 0, 1)
        self._totals, counts = weights @ self._known, self._known.sum(axis=2)
        answers = counts * (weights > 0)
        self.adjusted = bool(adjust and absent.any() and not is_monadic(answers))
        sums = np.tensordot(weights, self._cube, 1)
        self.observed: Floats = sums / np.where(self._totals.T > 0, self._totals.T, np.nan)
        self.values = self.observed
        if self.adjusted:
            self._shares = self._known / (counts[..., None] + _RIDGE)  # of each answer in its judge's level
            information = -(self._known * weights[:, None]).transpose(0, 2, 1) @ self._shares
            information[:, *np.diag_indices(cube.shape[1])] += np.where(self._totals > 0, self._totals, 1.0)
            self._inverse = np.linalg.inv(information)
            centre = sums.sum(axis=0) / np.maximum(self._totals.sum(axis=1), 1e-300)
            means = centre + self._solved(np.tensordot(weights, self._residuals(centre), 1)[None])[0]
            self.values = np.where(self._totals.T > 0, means, np.nan)

    @cached_property
    def residuals(self) -> Floats:
        """Answers less the means and, if they were taken out, the judges' levels. 0 where missing."""
        return self._residuals(np.nan_to_num(self.values))

    @cached_property
    def influence(self) -> Floats:
        """(judges, objects, attributes): how the means move as a judge's weight grows by 1.

        Times the weights these add to 0, and the sum of their squares is the sandwich estimate of the variance.
        """
        if self.adjusted:
            return self._solved(self.residuals) * (self._totals.T > 0)
        return self.residuals / np.where(self._totals > 0, self._totals, np.inf).T

    @cached_property
    def sizes(self) -> Floats:
        """For each object, how many equally weighted judges its mean is worth (Kish), after the judges' levels."""
        known = self._known.mean(axis=0)
        worth = known - self._shares.mean(axis=0) if self.adjusted else known
        return effective_size(self._weights, worth)

    def _residuals(self, means: Floats) -> Floats:
        known = self._known.transpose(1, 2, 0)
        gaps = self._cube - means
        if self.adjusted:
            gaps -= self._levels(gaps)
        gaps *= known
        return gaps

    def _levels(self, gaps: Floats) -> Floats:
        """(judges, 1, attributes): each judge's mean over what they answered."""
        if len(self._shares) == 1:
            return self._shares[0, :, None] @ gaps
        return np.einsum("aji,jia->ja", self._shares, gaps)[:, None]

    def _solved(self, totals: Floats) -> Floats:
        if len(self._inverse) == 1:
            return self._inverse[0] @ totals
        return (self._inverse @ np.ascontiguousarray(totals.transpose(2, 1, 0))).transpose(2, 1, 0)
