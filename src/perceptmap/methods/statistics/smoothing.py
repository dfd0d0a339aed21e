"""Means of waves or subgroups with their sampling noise taken out, by empirical Bayes.

Each cell wanders about its own mean as an AR(1) process. How far and how slowly is fitted to all cells together, in
units of each cell's spread between people. Subgroups have no order, so there the wander has no memory.

That alone would blur a sudden change. So a cell may also make one departure: a step, a single odd wave or group, or a
steady drift. The estimate averages over these by their posterior probability, and how often each occurs is learnt from
all cells.
"""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, checkpoint, chunks

from .subsamples import Levels

_MEMORIES = np.array([0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98])  # correlations of one wave with the next
_DEPARTURE = 5.0  # its typical size, in standard errors of one wave
_RARITY, _PRIOR_CELLS = 0.004, 100  # The prior chance of each departure, and as how many cells that counts.
_FLAT = 1e4  # a variance so large that it says nothing


class Smoothed(NamedTuple):
    """Each is (cells, samples), and NaN where nothing was observed."""

    values: Floats
    low: Floats  # the ends of a 95% interval
    high: Floats


def smoothed(levels: Levels, ordered: bool, correlations: Floats | None = None) -> Smoothed:
    """`correlations` are those between the samples' errors, where they share people."""
    known = ~np.isnan(levels.means)
    correlations = np.eye(known.shape[1]) if correlations is None else correlations
    units = np.sqrt(levels.pooled_variances)[:, None]
    centres = np.nansum(levels.means, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1)
    observed, sizes = (levels.means - centres) / units, np.where(known, levels.sizes, np.nan)
    wander = _wander(observed, sizes**-0.5, correlations, ordered)
    shapes = _departures(known.shape[1], ordered)

    def estimate(spreads: Floats) -> tuple[Floats, Floats]:
        means, variances = _posterior(observed, spreads / np.sqrt(sizes), correlations, wander, shapes)
        return centres + units * means, 1.96 * units * np.sqrt(variances)

    values, margins = estimate(np.ones(known.shape))
    if (binary := levels.binary[:, None]).any():  # The noise of a share depends on the share, which is now known.
        shares = (values.clip(0, 1) * sizes + 0.5) / (sizes + 1)
        values, margins = estimate(np.where(binary, np.sqrt(shares * (1 - shares)) / units, 1.0))
    lowest, highest = np.where(binary, 0, -np.inf), np.where(binary, 1, np.inf)
    return Smoothed(*((values + side * margins).clip(lowest, highest) for side in (0, -1, 1)))


def _wander(observed: Floats, errors: Floats, correlations: Floats, ordered: bool) -> Floats:
    """Its covariance between samples, fitted to the variogram: how much more two differ than their errors explain."""
    count = observed.shape[1]
    lags = np.arange(1, count)
    excess, noise, pairs = np.zeros((3, count - 1))
    for lag in lags:
        early, late = errors[:, :-lag], errors[:, lag:]
        variances = early**2 + late**2 - 2 * np.diagonal(correlations, lag) * early * late
        squares, weights = (observed[:, lag:] - observed[:, :-lag]) ** 2, variances**-2.0
        total = np.nansum(weights) + 1e-300
        excess[lag - 1] = np.nansum(weights * (squares - variances)) / total
        noise[lag - 1], pairs[lag - 1] = np.nansum(weights * variances) / total, np.isfinite(weights).sum()
    memories = _MEMORIES if ordered else _MEMORIES[:1]
    curves = 2 * (1 - memories[:, None] ** lags)
    weights = pairs / (noise + excess.clip(0) * ordered + 1e-12) ** 2
    variances = (curves @ (weights * excess) / (curves**2 @ weights + 1e-300)).clip(0)
    best = np.argmin((excess - variances[:, None] * curves) ** 2 @ weights)
    return variances[best] * memories[best] ** np.abs(np.subtract.outer(np.arange(count), np.arange(count)))


def _departures(count: int, ordered: bool) -> Floats:
    """(samples, shapes): each sample alone; and in time, a step at each wave, and a drift over all."""
    if not ordered:
        return np.eye(count)
    return np.column_stack([np.eye(count)[:, 1:-1], np.tri(count)[:, 1:], np.linspace(0, 1, count)])


def _posterior(
    observed: Floats, errors: Floats, correlations: Floats, wander: Floats, shapes: Floats
) -> tuple[Floats, Floats]:
    """The mean and variance of each true value."""
    known = ~np.isnan(observed)
    typical = np.nansum(errors, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1) + 1e-9
    parts = list(chunks(len(observed), max(1, 2_000_000 // wander.size)))

    def fitted(cells: slice) -> _Fit:
        checkpoint()
        return _fit(observed[cells], errors[cells], typical[cells], correlations, wander, shapes)

    first = fitted(parts[0])  # So many cells show how common each departure is.
    prior, means, variances = _frequencies(first.log_ratios), np.empty(known.shape), np.empty(known.shape)
    for cells in parts:
        fit = first if cells is parts[0] else fitted(cells)
        chances = _chances(fit.log_ratios, prior)[:, 1:]
        shift = np.einsum("cts,cs->ct", fit.missed, chances * fit.sizes)
        squares = np.einsum("cts,cs->ct", fit.missed**2, chances * (fit.sizes**2 + fit.size_variances))
        means[cells], variances[cells] = fit.means + shift, fit.variances + squares - shift**2
    return np.where(known, means, np.nan), np.where(known, variances.clip(0), np.nan)


class _Fit(NamedTuple):
    means: Floats  # (cells, samples), without any departure
    variances: Floats
    missed: Floats  # (cells, samples, shapes): how much of a departure of size 1 those means leave out
    sizes: Floats  # (cells, shapes): of each departure, if there is one
    size_variances: Floats
    log_ratios: Floats  # (cells, 1 + shapes): the likelihood of none and of each, over that of none


def _fit(
    observed: Floats, errors: Floats, typical: Floats, correlations: Floats, wander: Floats, shapes: Floats
) -> _Fit:
    absent, observed, errors = np.isnan(observed), np.nan_to_num(observed), np.nan_to_num(errors)
    noise = errors[:, :, None] * correlations * errors[:, None] + _FLAT * absent[:, None] * np.eye(len(wander))
    precision = np.linalg.inv(wander + noise)
    level = precision.sum(axis=2, keepdims=True)  # Each cell's own mean is unknown.
    precision -= level * level.mT / level.sum(axis=1, keepdims=True)
    removed, on_shapes = noise @ precision, precision @ shapes
    scores, prior_variances = np.einsum("ct,cts->cs", observed, on_shapes), (_DEPARTURE * typical) ** 2
    size_variances = 1 / (np.einsum("ts,cts->cs", shapes, on_shapes).clip(0) + 1 / prior_variances)
    log_ratios = (np.log(size_variances / prior_variances) + scores**2 * size_variances) / 2
    return _Fit(
        means=observed - np.einsum("cts,cs->ct", removed, observed),
        variances=errors**2 - np.einsum("cts,cts->ct", removed, noise),
        missed=noise @ on_shapes,
        sizes=scores * size_variances,
        size_variances=size_variances,
        log_ratios=np.pad(log_ratios, ((0, 0), (1, 0))),
    )


def _frequencies(log_ratios: Floats) -> Floats:
    """The share of cells with no departure, and with each, by EM."""
    count = log_ratios.shape[1] - 1
    start = np.r_[1.0, np.full(count, _RARITY)] / (1 + count * _RARITY)
    shares = start
    for _ in range(12):
        shares = (_chances(log_ratios, shares).sum(axis=0) + _PRIOR_CELLS * start) / (len(log_ratios) + _PRIOR_CELLS)
    return shares


def _chances(log_ratios: Floats, prior: Floats) -> Floats:
    odds = prior * np.exp(log_ratios - log_ratios.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
