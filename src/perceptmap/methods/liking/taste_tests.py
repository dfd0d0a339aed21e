"""Whether segments of taste are real: against a continuum, against shuffled scores, and in the bootstrap."""

from typing import Literal

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints
from perceptmap.methods.sensory.scores import about_own_mean, dot, filled, ratio
from perceptmap.methods.statistics.groups import gap_test, leading_patterns
from perceptmap.methods.statistics.kmeans.small_tables import kmeans, nearest

_DRAWS = 20  # of each null, and of the bootstrap


def standardized(values: Floats, seen: Floats, weights: Floats) -> Floats:
    """Each judge's scores with mean 0 and variance 1, less the panel's mean of these."""
    rows = about_own_mean(values, seen)
    rows *= filled(np.sqrt(ratio(seen.sum(axis=-1) - 1, dot(rows, rows))))[..., None]
    return about_own_mean(rows - filled(ratio(weights @ rows, weights @ seen))[..., None, :], seen)


def against_continuum(
    residuals: Floats, seen: Floats, n_segments: int | Literal["auto"], rng: np.random.Generator
) -> tuple[int, float]:
    """The number of segments, and the p of a continuum.

    The scores are not standardized here, since that alone would push a continuum out to two poles.
    """
    patterns, reach = leading_patterns(residuals[..., None], seen > 0)
    gaps = gap_test(residuals @ patterns[..., 0].T / reach, rng, None if n_segments == "auto" else [n_segments])
    return max(int(gaps.groups.max()) + 1, 2) if n_segments == "auto" else n_segments, gaps.p


def against_shuffled(
    values: Floats, weights: Floats, seen: Floats, count: int, rng: np.random.Generator
) -> tuple[float, float]:
    """What segments explain when each object's scores are shuffled over its judges, and a test of such scores.

    Its statistic is how far the variance of tastes gathers in a few directions: the sum of their squared shares.
    """
    own = about_own_mean(values, seen)
    order = np.argsort(rng.random((_DRAWS, *seen.T.shape)) - seen.T, axis=2)
    tables: Floats = np.empty(order.shape)
    np.put_along_axis(tables, order, np.take_along_axis(own.T, np.argsort(-seen.T, axis=1, kind="stable"), 1), 2)
    tables = standardized(np.concatenate([own[None], np.swapaxes(tables, 1, 2)]), seen, weights)
    explained = _explained(tables[1:6], weights, count, rng, None if seen.all() else seen)
    narrow = tables if seen.shape[0] > seen.shape[1] else np.swapaxes(tables, 1, 2)
    products = np.swapaxes(narrow, 1, 2) @ narrow
    gathered = np.einsum("dkl,dkl->d", products, products) / np.einsum("dkk->d", products).clip(1e-12) ** 2
    return float(explained.mean()), _beyond(np.log(gathered.clip(1e-12)))


def _explained(
    tables: Floats, weights: Floats, count: int, rng: np.random.Generator, seen: Floats | None = None
) -> Floats:
    """The share of each centred table that a short k-means explains. Data and null get the same search."""
    explained = kmeans(tables, weights[None], seen, rng.random((len(tables), 3, count)), 6)[1]
    return filled(ratio(explained.max(axis=1), dot(tables, tables) @ weights))


def _beyond(statistics: Floats) -> float:
    """The p of the first value as one more draw from the normal distribution of the others."""
    null = statistics[1:]
    t = (statistics[0] - null.mean()) / max(null.std(ddof=1) * np.sqrt(1 + 1 / len(null)), 1e-9)
    return float(scipy.special.stdtr(len(null) - 1, -t))


def segment_stability(
    rows: Floats, weights: Floats, seen: Floats | None, labels: Ints, count: int, rng: np.random.Generator
) -> Floats:
    """Each segment's mean overlap with its best match among those of a bootstrap sample (Hennig 2007)."""
    draws = rng.multinomial(len(rows), np.full(len(rows), 1 / len(rows)), _DRAWS) * weights
    centres, explained = kmeans(rows[None], draws, seen, rng.random((_DRAWS, 5, count)), 8)
    again = nearest(rows, centres[np.arange(_DRAWS), explained.round(8).argmax(axis=1)], seen)
    shared = (np.eye(count)[labels].T * weights) @ np.eye(count)[again]
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=2, keepdims=True) - shared
    return filled(ratio(shared, either)).max(axis=2).mean(axis=0)
