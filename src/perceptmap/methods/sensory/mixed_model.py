"""A linear mixed model with random effects within judges: REML, and the F test of Kenward and Roger (1997)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints, checkpoint

_RIDGE = 1e-4  # The least error, as a share of the scores' variance. It keeps a perfect fit finite.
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
    covariance: Floats  # of the effects, allowing for survey weights and for the variances being estimates
    nominal: Floats  # the same without either, for scores of variance 1
    slopes: Floats  # (components, columns, columns): how that grows with each variance
    uncertainty: Floats  # the covariance of the estimated variances

    def test(self, contrasts: Floats) -> tuple[float, float]:
        """F for the hypothesis that some contrasts are 0, and the degrees of freedom of its error.

        Both are NaN if the scores are too few to tell that error.
        """
        estimates, rank = contrasts @ self.effects, len(contrasts)
        wald = estimates @ np.linalg.solve(contrasts @ self.covariance @ contrasts.T, estimates) / rank
        growth = np.linalg.inv(contrasts @ self.nominal @ contrasts.T) @ contrasts @ self.slopes @ contrasts.T
        traces = np.einsum("ikk->i", growth)
        a1, a2 = traces @ self.uncertainty @ traces, np.einsum("ij,ikl,jlk->", self.uncertainty, growth, growth)
        if wald < 0 or not 0 < a2 <= 2.001 * rank:  # The error would have less than one degree of freedom.
            return np.nan, np.nan
        scale, dof = _matched_moments(rank, float(a1), float(a2))
        return float(scale * wald), dof


def _matched_moments(rank: int, a1: float, a2: float) -> tuple[float, float]:
    """The scale and degrees of freedom that give Wald's statistic the mean and variance of an F, as in the paper."""
    b, g = (a1 + 6 * a2) / (2 * rank), ((rank + 1) * a1 - (rank + 4) * a2) / ((rank + 2) * a2)
    c1, c2, c3 = np.array([g, rank - g, rank + 2 - g]) / (3 * rank + 2 * (1 - g))
    if max(2 * a2 / rank, c3 * b) > 0.999:  # An F on four degrees of freedom or fewer has no variance to match.
        return 1.0, 2 * rank / a2
    mean = 1 / (1 - a2 / rank)
    variance = 2 / rank * (1 + c1 * b) / ((1 - c2 * b) ** 2 * (1 - c3 * b))
    dof = 4 + (rank + 2) / max(rank * variance / (2 * mean**2) - 1, 1e-12)
    return float(dof / (mean * (dof - 2))), float(dof)


class _Likelihood(NamedTuple):
    """The restricted likelihood at some variances."""

    effects: Floats
    covariance: Floats
    growth: Floats  # (components, columns, columns): how the information on the effects falls with each variance
    score: Floats
    information: Floats  # Fisher's, on the variances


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
        self._weights, self._columns, self.n_components = weights, fixed.shape[1], len(distinct)

    def fit(self, scores: Floats) -> MixedFit:
        """By Fisher scoring, with no variance below 0."""
        unit = scores.std()
        scores, variances = scores / unit, np.eye(self.n_components)[0]
        at = self._likelihood(scores, variances)
        for count in range(_MOST_STEPS):
            checkpoint()
            step = _scoring_step(variances, at)
            if step @ at.information @ step < _CLOSE**2:
                break
            variances = variances + (step if count < _FULL_STEPS else step / 2)  # A slow fit is swinging to and fro.
            at = self._likelihood(scores, variances)
        uncertainty = _inverse(at.information)
        effects, covariance = self._weighted(scores, variances) if np.ptp(self._weights) else at[:2]
        covariance = covariance + self._inflation(variances, at, uncertainty)
        slopes = at.covariance @ at.growth @ at.covariance
        return MixedFit(effects * unit, covariance * unit**2, at.covariance, slopes, uncertainty)

    def _inflation(self, variances: Floats, at: _Likelihood, uncertainty: Floats) -> Floats:
        """What the error of the estimated variances adds to the covariance of the effects."""
        total = -(at.growth @ at.covariance @ np.tensordot(uncertainty, at.growth, 1)).sum(axis=0)
        for block, precision, own in self._precisions(variances):
            middle = (block.shared @ precision @ np.tensordot(uncertainty, block.shared, 1)).sum(axis=0)
            total += own.T @ (middle @ own.reshape(len(middle), -1)).reshape(own.shape)
        return 2 * at.covariance @ total @ at.covariance

    def _precisions(self, variances: Floats) -> Iterator[tuple[_Block, Floats, Floats]]:
        """Each block, the inverse of its covariance matrix, and that times its fixed columns."""
        for block in self._blocks:
            size = len(block.rows)
            precision = np.linalg.inv(block.shared.T @ variances + _RIDGE * np.eye(size))
            yield block, precision, (precision @ block.fixed.reshape(size, -1)).reshape(-1, self._columns)

    def _likelihood(self, scores: Floats, variances: Floats) -> _Likelihood:
        count, columns, parts = self.n_components, self._columns, list(self._precisions(variances))
        covariance = np.linalg.inv(sum(own.T @ block.fixed.reshape(own.shape) for block, _, own in parts))
        effects = covariance @ sum(scores[block.rows].ravel() @ own for block, _, own in parts)
        score, information = np.zeros(count), np.zeros((count, count))
        growth = np.zeros((count, columns, columns))
        for block, precision, own in parts:
            (size, judges), shared = block.rows.shape, block.shared
            residuals = precision @ (scores[block.rows] - block.fixed @ effects)
            fitted = (own @ covariance).reshape(size, -1) @ own.reshape(size, -1).T  # what the fixed effects use up
            left = judges * precision - fitted
            score += shared.reshape(count, -1) @ (residuals @ residuals.T - left).ravel()
            information += (shared @ precision).reshape(count, -1) @ ((left - fitted) @ shared).reshape(count, -1).T
            growth += own.T @ (shared @ own.reshape(size, -1)).reshape(count, -1, columns)
        information += (covariance @ growth @ covariance).reshape(count, -1) @ growth.reshape(count, -1).T
        return _Likelihood(effects, covariance, growth, score / 2, information / 2)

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
            yield np.arange(size)[:, None] + np.array(members, np.intp), shared.astype(float)


def _scoring_step(variances: Floats, at: _Likelihood) -> Floats:
    """A variance that would fall below 0 stops there, and the others are found again."""
    free = (variances > 0) | (at.score > 0)
    while True:
        step = np.where(free, 0.0, -variances)
        step[free] = _inverse(at.information[np.ix_(free, free)]) @ (at.score - at.information @ step)[free]
        if (variances + step >= 0).all():
            return step
        free[(variances + step).argmin()] = False


def _inverse(information: Floats) -> Floats:
    """The generalized inverse, whatever the sizes of the variances."""
    sizes = np.sqrt(np.diag(information).clip(1e-12))
    scale = np.outer(sizes, sizes)
    return np.linalg.pinv(information / scale, 1e-12, hermitian=True) / scale
