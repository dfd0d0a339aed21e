"""A linear mixed model whose random effects all lie within judges: REML, and F with Satterthwaite's degrees of freedom."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints, checkpoint

_RIDGE = 1e-6  # of the scores' variance. It keeps a perfect fit finite.
_CLOSE = 1e-4  # standard errors, by which the variances may still move
_MOST_STEPS, _FULL_STEPS = 60, 8


class _Block(NamedTuple):
    """Judges whose scores have the same covariance matrix."""

    rows: Ints  # (scores, judges)
    fixed: Floats  # (scores, judges, columns)
    shared: Floats  # (components, scores, scores): 1 where two scores share a random effect


class MixedFit(NamedTuple):
    """The fixed effects of one attribute, and what their tests need."""

    effects: Floats
    covariance: Floats  # of the effects, with the survey weights
    unweighted: Floats  # the same without
    slopes: Floats  # (components, columns, columns): how that grows with each variance
    uncertainty: Floats  # the covariance of the estimated variances

    def test(self, contrasts: Floats) -> tuple[float, float]:
        """F for the hypothesis that some orthonormal contrasts are 0, and the degrees of freedom of its error.

        Those are found for each independent contrast, and combined as Fai and Cornelius (1996) do.
        """
        estimates = contrasts @ self.effects
        f = estimates @ np.linalg.solve(contrasts @ self.covariance @ contrasts.T, estimates) / len(contrasts)
        variances, axes = np.linalg.eigh(contrasts @ self.unweighted @ contrasts.T)
        independent = axes.T @ contrasts
        gradients = (independent @ self.slopes * independent).sum(axis=2)
        dof = 2 * variances**2 / (self.uncertainty @ gradients * gradients).sum(axis=0).clip(1e-300)
        if dof.min() <= 2:
            return float(f), float(dof.min())
        return float(f), float(2 + 1 / np.mean(1 / (dof - 2)))


class _Likelihood(NamedTuple):
    """The restricted likelihood at some variances."""

    effects: Floats
    covariance: Floats
    slopes: Floats
    score: Floats
    expected: Floats  # Fisher's information on the variances
    observed: Floats


class MixedModel:
    """Scores are `fixed` effects, plus a level for each judge, the judge's own effect of each `random` term, and error.

    Parameters
    ----------
    judges : (scores,)
        Whose each score is, in ascending order.
    fixed : (scores, columns)
        Of full rank, and able to fit a constant.
    random : list of (scores,)
        Each score's level of a term. A term that cannot be told from the error or from earlier ones is left out.
    weights : (scores,)
        The survey weight of each score's judge. They count in the effects, and not in the variances.
    """

    def __init__(self, judges: Ints, fixed: Floats, random: list[Ints], weights: Floats) -> None:
        levels = np.column_stack([np.arange(len(judges)), judges, *random])
        blocks = [_Block(rows, fixed[rows], shared) for rows, shared in _alike(judges, levels)]
        overlap = sum(np.tensordot(block.shared, block.shared, ((1, 2), (1, 2))) for block in blocks)
        distinct: list[int] = []
        for k in range(levels.shape[1]):
            if np.linalg.matrix_rank(np.asarray(overlap)[np.ix_([*distinct, k], [*distinct, k])]) > len(distinct):
                distinct.append(k)
        self._blocks = [block._replace(shared=block.shared[distinct]) for block in blocks]
        self._weights, self._columns, self._components = weights, fixed.shape[1], len(distinct)

    def fit(self, scores: Floats) -> MixedFit:
        """By Fisher scoring, with no variance below 0."""
        unit = scores.std()
        scores, variances = scores / unit, np.eye(self._components)[0]
        at = self._likelihood(scores, variances)
        for count in range(_MOST_STEPS):
            checkpoint()
            step = _scoring_step(variances, at)
            if step @ at.expected @ step < _CLOSE**2:
                break
            variances = variances + (step if count < _FULL_STEPS else step / 2)  # A slow fit is swinging to and fro.
            at = self._likelihood(scores, variances)
        free = variances > _RIDGE
        information = at.observed[np.ix_(free, free)]
        if (np.linalg.eigvalsh(information) <= 0).any():
            information = at.expected[np.ix_(free, free)]
        effects, covariance = self._weighted(scores, variances) if np.ptp(self._weights) else at[:2]
        return MixedFit(
            effects * unit,
            covariance * unit**2,
            at.covariance * unit**2,
            at.slopes[free] * unit**2,
            _inverse(information),
        )

    def _precisions(self, variances: Floats) -> Iterator[tuple[_Block, Floats, Floats]]:
        """Each block, the inverse of its covariance matrix, and that times its fixed columns."""
        for block in self._blocks:
            size = len(block.rows)
            precision = np.linalg.inv(block.shared.T @ variances + _RIDGE * np.eye(size))
            yield block, precision, (precision @ block.fixed.reshape(size, -1)).reshape(-1, self._columns)

    def _likelihood(self, scores: Floats, variances: Floats) -> _Likelihood:
        count, columns, parts = self._components, self._columns, list(self._precisions(variances))
        covariance = np.linalg.inv(sum(own.T @ block.fixed.reshape(own.shape) for block, _, own in parts))
        effects = covariance @ sum(scores[block.rows].ravel() @ own for block, _, own in parts)
        score, expected, quadratic = np.zeros(count), np.zeros((count, count)), np.zeros((count, count))
        inner, pulls = np.zeros((count, columns, columns)), np.zeros((count, columns))
        for block, precision, own in parts:
            (size, judges), shared = block.rows.shape, block.shared
            residuals = precision @ (scores[block.rows] - block.fixed @ effects)
            totals = shared @ residuals
            flat = totals.reshape(count, -1)
            fitted = (own @ covariance).reshape(size, -1) @ own.reshape(size, -1).T  # what the fixed effects use up
            left = judges * precision - fitted
            score += flat @ residuals.ravel() - shared.reshape(count, -1) @ left.ravel()
            expected += (shared @ precision).reshape(count, -1) @ ((left - fitted) @ shared).reshape(count, -1).T
            quadratic += flat @ (precision @ totals).reshape(count, -1).T
            inner += own.T @ (shared @ own.reshape(size, -1)).reshape(count, -1, columns)
            pulls += flat @ own
        slopes = covariance @ inner @ covariance
        expected = (expected + slopes.reshape(count, -1) @ inner.reshape(count, -1).T) / 2
        observed = quadratic - pulls @ covariance @ pulls.T - expected
        return _Likelihood(effects, covariance, slopes, score / 2, expected, observed)

    def _weighted(self, scores: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """The effects with survey weights, and their covariance."""
        bread, meat = np.zeros((2, self._columns, self._columns))
        totals = np.zeros(self._columns)
        for block, _, own in self._precisions(variances):
            weights, fixed = self._weights[block.rows].ravel(), block.fixed.reshape(own.shape)
            bread += own.T * weights @ fixed
            meat += own.T * weights**2 @ fixed
            totals += own.T * weights @ scores[block.rows].ravel()
        inverse = np.linalg.inv(bread)
        return inverse @ totals, inverse @ meat @ inverse


def _alike(judges: Ints, levels: Ints) -> Iterator[tuple[Ints, Floats]]:
    """The rows of the judges whose scores share levels in the same pattern, and that pattern."""
    _, starts, sizes = np.unique(judges, return_index=True, return_counts=True)
    for size in np.unique(sizes):
        patterns: dict[bytes, list[int]] = {}
        for start in starts[sizes == size].tolist():
            own = levels[start : start + size].T
            patterns.setdefault((own[:, :, None] == own[:, None]).tobytes(), []).append(start)
        for pattern, members in patterns.items():
            shared = np.frombuffer(pattern, bool).reshape(-1, size, size)
            yield np.arange(size)[:, None] + members, shared.astype(float)


def _scoring_step(variances: Floats, at: _Likelihood) -> Floats:
    """A variance that would fall below 0 stops there, and the others are found again."""
    free = (variances > 0) | (at.score > 0)
    while True:
        step = np.where(free, 0.0, -variances)
        step[free] = _inverse(at.expected[np.ix_(free, free)]) @ (at.score - at.expected @ step)[free]
        if (variances + step >= 0).all():
            return step
        free[(variances + step).argmin()] = False


def _inverse(information: Floats) -> Floats:
    """The generalized inverse, whatever the sizes of the variances."""
    sizes = np.sqrt(np.diag(information).clip(1e-12))
    scale = np.outer(sizes, sizes)
    return np.linalg.pinv(information / scale, 1e-12, hermitian=True) / scale
