"""Do judges displace objects in a shared pattern, or each object on its own?

If they do so independently, the covariance of the displacements follows from one small block for each object, whatever
their distribution. The pattern is the leading eigenvector of what those blocks leave unexplained. The statistic is its
eigenvalue, times the share of the judges' scores on it that the best cut explains.
"""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, checkpoint, chunks
from perceptmap.methods.statistics import fitted_p
from perceptmap.methods.statistics.groups import best_cuts

from .departures import Departures

DRAWS, PLAINLY_NULL = (20, 130), 0.3  # The second lot is drawn only if the first gives a smaller p-value than this.


class Pattern(NamedTuple):
    """The p-value of "there is none", and each judge's score on the strongest."""

    p: float
    scores: Floats


class Dependence:
    """The test of some judges' displacements."""

    def __init__(self, departures: Departures) -> None:
        self._departures, (n, p, r) = departures, departures.views.shape
        bases = departures.bases
        projectors = departures.seen[: len(bases), None] * np.eye(p) - bases @ bases.mT
        columns = np.ascontiguousarray(projectors.transpose(1, 0, 2))
        # [i, a, b]: what a unit of variance in object i adds to the covariance of objects a and b.
        self._spread = columns.transpose(0, 2, 1) @ columns / len(projectors)
        values, vectors = np.linalg.eigh(np.einsum("iaa->ia", self._spread))
        self._blocks_of = (vectors * (values / (values**2 + (1e-3 * values[-1]) ** 2))) @ vectors.T
        self._shifts = shifts = self._centred(departures.displacements.reshape(1, n, -1))
        self._lengths, variances = np.linalg.norm(shifts[0], axis=1), self._variances(shifts.reshape(n, p, r))
        self._deviations = (np.sqrt(variances) * departures.seen[..., None]).astype(np.float32)
        values, vectors = np.linalg.eigh(np.tensordot(variances.mean(axis=1), self._spread, 1))
        kept = values > 1e-6 * values[-1]
        self._whitening = np.kron(vectors[:, kept] / np.sqrt(values[kept]), np.eye(r))

    def pattern(self, rng: np.random.Generator) -> Pattern:
        """Its p is how often independent displacements, with each object's variance and each judge's size, give one."""
        n, p, r = self._deviations.shape
        at_once = int(np.clip(2e6 // (p * r * max(n, p * r)), 1, 100))

        def statistics(count: int) -> Floats:
            checkpoint()
            errors = self._deviations[:, :, None] * rng.standard_normal((n, p, count, r), np.float32)
            shifts = self._departures.without_transforms(errors.reshape(n, p, -1)).reshape(errors.shape)
            draws = shifts.transpose(2, 0, 1, 3).reshape(count, n, -1)
            draws *= (self._lengths / np.sqrt(np.einsum("djf,djf->dj", draws, draws) + 1e-12))[..., None]
            return self._strongest(self._centred(draws))[0]

        [statistic], [scores] = self._strongest(self._shifts)
        null = np.empty(0)
        for count in DRAWS:
            null = np.concatenate([null, *(statistics(c.stop - c.start) for c in chunks(count, at_once))])
            if (p_value := fitted_p(statistic, null)) > PLAINLY_NULL:
                break
        return Pattern(p_value, scores)

    def _strongest(self, draws: Floats) -> tuple[Floats, Floats]:
        """For each draw: the statistic, and the judges' scores."""
        values, vectors = np.linalg.eigh(self._unexplained(draws))
        scores = (draws @ (self._whitening @ vectors[..., -1:]))[..., 0]
        return values[:, -1].clip(0) * best_cuts(scores)[0], scores

    def _centred(self, draws: Floats) -> Floats:
        """Where judges saw different objects, a mean over them is no displacement that each could have made."""
        return draws - draws.mean(axis=1, keepdims=True) if self._departures.seen.all() else draws

    def _variances(self, shifts: Floats) -> Floats:
        """Of each object and feature before the transforms were taken out, drawn a little towards those after."""
        own, observed = np.einsum("iaa->ia", self._spread), (shifts**2).mean(axis=0)
        plain, ridge = observed / own.sum(axis=0).clip(1e-9)[:, None], 0.02 * own.sum(axis=0).max()
        solved = np.linalg.solve(own + ridge * np.eye(len(own)), observed + ridge * plain)
        return np.maximum(solved, 0.25 * plain + 0.1 * plain.mean(axis=0))

    def _unexplained(self, draws: Floats) -> Floats:
        count, (n, p, r) = len(draws), self._departures.views.shape
        covariances = draws.transpose(0, 2, 1) @ draws / n
        blocks = np.einsum("diaib->diab", covariances.reshape(count, p, r, p, r)).reshape(count, p, -1)
        implied = np.tensordot(self._blocks_of @ blocks, self._spread, (1, 0)).reshape(count, r, r, p, p)
        rest = covariances - implied.transpose(0, 3, 1, 4, 2).reshape(covariances.shape)
        return self._whitening.T @ rest @ self._whitening
