"""Do judges displace objects in a shared pattern, or each object on its own?

If they do so independently, the covariance of the displacements follows from one small block for each object, whatever
their distribution. The statistic is the largest eigenvalue of what those blocks leave unexplained.
"""

import numpy as np

from perceptmap.compute import Floats, checkpoint, chunks
from perceptmap.methods.statistics import fitted_p

from .departures import Departures

_DRAWS, _PLAINLY_NULL = (20, 130), 0.3  # The second lot is drawn only if the first gives a smaller p-value than this.


class Dependence:
    """The test, and each judge's `scores` on the pattern that it found."""

    def __init__(self, departures: Departures) -> None:
        self._found, (n, p, r) = departures, departures.views.shape
        projectors = departures.seen[: len(departures.bases), None] * np.eye(
            p
        ) - departures.bases @ departures.bases.transpose(0, 2, 1)
        columns = np.ascontiguousarray(projectors.transpose(1, 0, 2))
        # [i, a, b]: what a unit of variance in object i adds to the covariance of objects a and b.
        self._spread = columns.transpose(0, 2, 1) @ columns / len(projectors)
        values, vectors = np.linalg.eigh(np.einsum("iaa->ia", self._spread))
        self._blocks_of = (vectors * (values / (values**2 + (1e-3 * values[-1]) ** 2))) @ vectors.T
        shifts = self._centred(departures.displacements.reshape(1, n, -1))
        self._lengths, variances = np.linalg.norm(shifts[0], axis=1), self._variances(shifts.reshape(n, p, r))
        self._deviations = (np.sqrt(variances) * departures.seen[..., None]).astype(np.float32)
        values, vectors = np.linalg.eigh(np.tensordot(variances.mean(axis=1), self._spread, 1))
        kept = values > 1e-6 * values[-1]
        self._whitening = np.kron(vectors[:, kept] / np.sqrt(values[kept]), np.eye(r))
        values, vectors = np.linalg.eigh(self._unexplained(shifts)[0])
        self.statistic = float(values[-1])
        self.scores: Floats = shifts[0] @ (self._whitening @ vectors[:, -1])

    def p_value(self, rng: np.random.Generator) -> float:
        """How often independent displacements, with each object's variance and each judge's size, leave as much."""
        n, p, r = self._deviations.shape
        at_once = int(np.clip(2e6 // (p * r * max(n, p * r)), 1, 100))

        def statistics(count: int) -> Floats:
            checkpoint()
            errors = self._deviations[:, :, None] * rng.standard_normal((n, p, count, r), np.float32)
            shifts = self._found.without_transforms(errors.reshape(n, p, -1)).reshape(errors.shape)
            shifts = self._found.shrink_outliers(shifts)
            draws = shifts.transpose(2, 0, 1, 3).reshape(count, n, -1)
            draws *= (self._lengths / np.sqrt(np.einsum("djf,djf->dj", draws, draws) + 1e-12))[..., None]
            return np.linalg.eigvalsh(self._unexplained(self._centred(draws)))[:, -1]

        null = np.empty(0)
        for count in _DRAWS:
            null = np.concatenate([null, *(statistics(c.stop - c.start) for c in chunks(count, at_once))])
            if (p_value := fitted_p(self.statistic, null)) > _PLAINLY_NULL:
                break
        return p_value

    def _centred(self, draws: Floats) -> Floats:
        """Where judges saw different objects, a mean over them is no displacement that each could have made."""
        return draws - draws.mean(axis=1, keepdims=True) if self._found.seen.all() else draws

    def _variances(self, shifts: Floats) -> Floats:
        """Of each object and feature before the transforms were taken out, drawn a little towards those after."""
        own, observed = np.einsum("iaa->ia", self._spread), (shifts**2).mean(axis=0)
        plain, ridge = observed / own.sum(axis=0).clip(1e-9)[:, None], 0.02 * own.sum(axis=0).max()
        solved = np.linalg.solve(own + ridge * np.eye(len(own)), observed + ridge * plain)
        return np.maximum(solved, 0.25 * plain + 0.1 * plain.mean(axis=0))

    def _unexplained(self, draws: Floats) -> Floats:
        count, (n, p, r) = len(draws), self._found.views.shape
        covariances = draws.transpose(0, 2, 1) @ draws / n
        blocks = np.einsum("diaib->diab", covariances.reshape(count, p, r, p, r)).reshape(count, p, -1)
        implied = np.tensordot(self._blocks_of @ blocks, self._spread, (1, 0)).reshape(count, r, r, p, p)
        rest = covariances - implied.transpose(0, 3, 1, 4, 2).reshape(covariances.shape)
        return self._whitening.T @ rest @ self._whitening
