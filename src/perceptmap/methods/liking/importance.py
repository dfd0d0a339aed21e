"""Each attribute's share of liking, by Johnson's (2000) relative weights, with intervals that resample people.

The attributes are replaced by the uncorrelated variables that are most like them. Liking is regressed on those, and
what each explains is handed back to the attributes in proportion to their squared correlations with it.
"""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, checkpoint, generator
from perceptmap.data import canonical_order
from perceptmap.methods.sensory.scores import Scores, about_own_mean, filled, ratio

_DRAWS = 300
_MOST_LOTS = 200  # More people are dealt into so many lots, which are then resampled in their place.
_MOST_ATTRIBUTES = 100


class Importance(NamedTuple):
    """By attribute: shares that add to 1, and the ends of their 95% intervals. They are shares of `explained`."""

    shares: Floats
    low: Floats
    high: Floats
    explained: float


def importance(answers: Floats, liking: Scores, monadic: bool, seed: int) -> Importance:
    """`answers` are (attributes, judges, objects). Unless judges saw one object, their own levels are taken out."""
    values = np.concatenate([answers, liking.values])
    seen = 1.0 * ~(np.isnan(values) | np.isnan(liking.values))
    unknown = Importance(nothing := np.full(len(answers), np.nan), nothing, nothing, np.nan)
    judges = canonical_order(liking.judges)
    judges = judges[(seen[-1].sum(axis=1) > (not monadic))[judges]]
    dof = seen[-1, judges].sum() - (1 if monadic else len(judges))
    if len(answers) > _MOST_ATTRIBUTES or len(judges) < 2 or dof <= len(answers) + 1:
        return unknown
    if monadic:
        means = ratio(
            np.einsum("ajk,ajk,j->a", filled(values), seen, liking.weights), seen.sum(axis=2) @ liking.weights
        )
        centred = filled(values - means[:, None, None]) * seen
    else:
        centred = about_own_mean(filled(values), seen)

    rng = generator(seed, "importance")
    lots = np.array_split(rng.permutation(judges), min(len(judges), _MOST_LOTS))
    draws = np.vstack([np.ones(len(lots)), rng.multinomial(len(lots), np.full(len(lots), 1 / len(lots)), _DRAWS)])

    def cross_products(table: Floats) -> Floats:
        """(draws, variables, variables)."""
        rows = ((table[:, lot] * np.sqrt(liking.weights[lot, None])).reshape(len(table), -1) for lot in lots)
        return np.tensordot(draws, np.array([own @ own.T for own in rows]), 1)

    covariances = cross_products(centred)
    if gaps := (seen != seen[-1]).any():  # Each pair rests on those who answered both.
        covariances = filled(ratio(covariances, cross_products(seen)))
    checkpoint()
    correlations = _correlations(_nearest_definite(_correlations(covariances)) if gaps else covariances)
    weights = relative_weights(correlations[:, :-1, :-1], correlations[:, :-1, -1])
    if not (explained := weights.sum(axis=1, keepdims=True))[0] > 1e-12:
        return unknown
    shares = weights / explained.clip(1e-300)
    low, high = np.quantile(shares[1:], [0.025, 0.975], axis=0)
    return Importance(shares[0], np.minimum(low, shares[0]), np.maximum(high, shares[0]), float(explained[0, 0]))


def relative_weights(among: Floats, with_liking: Floats) -> Floats:
    """From stacks of correlations, (..., attributes, attributes) and (..., attributes). They add to R squared."""
    values, vectors = np.linalg.eigh(among)
    roots = np.sqrt(np.where(values > 1e-9, values, 0.0))
    loadings = (vectors * roots[..., None, :]) @ vectors.mT
    slopes = (vectors * filled(ratio(1, roots))[..., None, :]) @ (vectors.mT @ with_liking[..., None])
    explained = slopes**2 * filled(ratio(1, (loadings**2).sum(axis=-1, keepdims=True)))
    return (loadings**2 @ explained)[..., 0]


def _correlations(covariances: Floats) -> Floats:
    """A variable that never varies has 0 throughout."""
    variances = np.einsum("daa->da", covariances)
    scales = filled(ratio(1, np.sqrt(np.where(variances > 1e-20, variances, 0.0))))
    return covariances * scales[:, :, None] * scales[:, None]


def _nearest_definite(correlations: Floats) -> Floats:
    """Correlations that rest on different people may fit no data at all."""
    values, vectors = np.linalg.eigh(correlations)
    return (vectors * values.clip(0)[:, None]) @ vectors.mT
