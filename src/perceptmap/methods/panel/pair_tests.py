"""Multivariate tests of each pair of objects, in all dimensions of the data."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats, Ints, chunks, run
from perceptmap.methods.statistics import effective_size
from perceptmap.methods.statistics.anova_type import anova_type_p
from perceptmap.methods.statistics.differences import N_AXES, difference_p, moderated

from .models import Model

Members: TypeAlias = Callable[[Ints, Ints], Bools]  # For some pairs, the judges to test each on: (pairs, judges).

_APART = 0.1  # the share of a pair's error rate that goes to the test of its own distance


def pair_p_values(model: Model, weights: Floats, members: Members | None = None) -> Floats:
    """In condensed order; NaN for an object with too small a base.

    A segment was chosen by its answers, so it is tested on the `members` that it would have without each pair's
    difference, at their own `weights`.
    """
    values, influence, sizes, landmarks = model.estimate
    (first, second), testable = np.triu_indices(len(values), 1), sizes >= FEWEST_PEOPLE / 2
    testable &= model.answers.seen[model.weights > 0].sum(axis=0) >= FEWEST_PEOPLE
    if testable.sum() < 2:
        return np.full(len(first), np.nan)
    known, inverse = ~np.isnan(values), 1 / np.where(testable, sizes, np.inf)
    centred = np.nan_to_num(values - np.nansum(values, axis=0) / known.sum(axis=0).clip(1))
    # (objects, judges, features), in units near 1. Residuals are smaller than errors by a degree of freedom.
    parts = influence.transpose(1, 0, 2) * (weights[:, None] / np.sqrt(1 - inverse)[:, None, None])
    unit = np.sqrt((centred**2).mean() + (parts**2).sum(axis=1).mean()) or 1.0
    centred, parts = centred / unit, parts / unit
    pooled, products = _pooled(parts[testable] * (model.weights > 0)[:, None], inverse[testable]), centred.T @ centred
    products += 1e-6 * pooled  # Few objects span fewer axes than are tested, and rounding must not choose the rest.
    say = model.counted.T / (model.weights @ model.counted).clip(1e-9 * model.weights.sum())[:, None]

    def test(chunk: slice) -> Floats:
        a, b = first[chunk], second[chunk]
        counts = known[a] & known[b]
        if landmarks is not None:  # An object's distance to itself differs from the other's, whatever they are.
            counts &= (landmarks != a[:, None]) & (landmarks != b[:, None])
        gaps: Floats = centred[a] - centred[b]
        shares: Floats = parts[a] - parts[b]
        both = counts[:, :, None] & counts[:, None]
        merged = (products - gaps[:, :, None] * gaps[:, None] / 2) * both
        if members:
            chosen = members(a, b)
            gaps, shares = _moved(gaps, shares, chosen, weights, float(weights @ (model.weights > 0)))
        own, shared = shares.transpose(0, 2, 1) @ shares, (inverse[a] + inverse[b])[:, None, None] * pooled
        # Satterthwaite's count: a paired test's if the same judges saw both objects, and Welch's if none did.
        loads = (say[a] ** 2 + say[b] ** 2 + say[a] * say[b]) * model.weights
        df = loads.sum(axis=1) ** 2 / (loads**2).sum(axis=1).clip(1e-300) - 1
        gaps, own, shared, df, n_pooled = gaps * counts, own * both, shared * both, df.clip(1), int(testable.sum()) - 1
        spread_p = anova_type_p(gaps, own, shared, df, n_pooled)
        axes = np.linalg.eigh(merged)[1][..., -N_AXES:]
        return difference_p(gaps, *moderated(own, shared, df, n_pooled), axes, spread_p)

    size = int(np.clip(400_000 // parts[0].size, 1, 500))
    p = np.concatenate(run(test, chunks(len(first), size), "Testing pairs"))
    if landmarks is not None and not members:
        p = np.fmin(p / (1 - _APART), _apart_p(model.answers.distances, model.weights) / _APART).clip(max=1)
    return np.where(testable[first] & testable[second], p, np.nan)


def _pooled(parts: Floats, inverse: Floats) -> Floats:
    """The covariance of one judge's error on one object, as the average pair shows it."""
    departures = (parts - parts.mean(axis=0)).reshape(-1, parts.shape[2])
    return departures.T @ departures / (inverse.sum() * (1 - 1 / len(parts)))


def _moved(gaps: Floats, shares: Floats, chosen: Bools, weights: Floats, total: float) -> tuple[Floats, Floats]:
    """Each pair's difference among its own chosen judges, and their parts in its error."""
    own = chosen * weights
    growth = total / own.sum(axis=1).clip(0.5 * total)
    shares = shares * (chosen * growth[:, None])[..., None]
    step = shares.sum(axis=1)
    return gaps + step, shares - (own * growth[:, None] / total)[..., None] * step[:, None]


def _apart_p(distances: Floats, weights: Floats) -> Floats:
    """Whether judges put a pair farther apart than they put either from the rest.

    Two objects that span a dimension of their own are equally far from all others, so only this tells them apart.
    """
    (first, second), others = np.triu_indices(distances.shape[1], 1), (~np.isnan(distances)).sum(axis=2) - 2
    gaps, totals = distances[:, first, second], np.nansum(distances, axis=2)
    rest = others[:, first] + others[:, second]
    excess = gaps - (totals[:, first] + totals[:, second] - 2 * gaps) / np.where(rest > 0, rest, np.nan)
    used = weights[:, None] * ~np.isnan(excess)
    sizes, excess = effective_size(weights, ~np.isnan(excess)), np.nan_to_num(excess)
    used /= used.sum(axis=0).clip(1e-300)
    means, df = (used * excess).sum(axis=0), (sizes - 1).clip(1)
    variances, units = (used**2 * (excess - means) ** 2).sum(axis=0) * sizes / df, 1 / sizes.clip(1)
    pooled = variances.sum() / units.sum() * units
    variances, df = moderated(variances[:, None, None], pooled[:, None, None], df, distances.shape[1] - 1)
    return scipy.special.stdtr(df, -means / np.sqrt(variances[:, 0, 0]).clip(1e-7))
