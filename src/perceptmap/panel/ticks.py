"""Check-all-that-apply: the principal components of the shares of judges who ticked each attribute.

One judge's few ticks make distances that are nearly all noise. But judges tick the same attributes, so their answers
can be averaged as they are, with no map of their own to turn.
"""

import numpy as np

from ..alignment.stack import Consensus, centred
from ..compute import Floats, Ints, Seeds, chunks, generator
from ..inference import count_p_value, resampled_weights
from .answers import mean_answers


def tick_maps(cube: Floats, draws: Floats, n_dims: int) -> Floats:
    """A map for each row of judges' weights: (rows, objects, dimensions), NaN for an object that none of them saw."""
    shares = centred(mean_answers(cube, draws))
    points = np.nan_to_num(shares) @ leading_axes(shares, n_dims)
    return np.where(np.isnan(shares).all(axis=2, keepdims=True), np.nan, points)


def tick_consensus(cube: Floats, weights: Floats, n_dims: int) -> Consensus:
    """The map, and each judge's own ticks projected on it."""
    points, seen = tick_maps(cube, weights[None], n_dims)[0], ~np.isnan(cube).all(axis=2, keepdims=True)
    own = np.where(
        seen, np.nan_to_num(centred(cube)) @ leading_axes(centred(mean_answers(cube, weights[None])[0]), n_dims), np.nan
    )
    residuals = own - centred(np.where(seen, points, np.nan))
    return Consensus(points, points + residuals, np.ones(len(cube)), np.nansum(residuals**2, axis=2) * weights[:, None])


def tick_replicates(cube: Floats, weights: Floats, labels: Ints, n_dims: int, seeds: Seeds) -> Floats:
    """Bootstrap maps, (replicates, segments, objects, dimensions). Judges keep their segments."""
    draws = resampled_weights(weights, seeds.copy())
    return np.stack([tick_maps(cube, draws * (labels == g), n_dims) for g in range(labels.max() + 1)], axis=1)


def tick_agreement(cube: Floats, n_permutations: int, seed: int) -> float:
    """How often the objects' totals differ as much when each judge's objects are shuffled."""
    n, p, _ = cube.shape
    ticks, rng, unseen = np.nan_to_num(centred(cube)), generator(seed, "ticks"), np.isnan(cube).all(axis=2)
    places, observed, as_large = np.argsort(unseen, axis=1, kind="stable"), (ticks.sum(axis=0) ** 2).sum(), 0
    for part in chunks(n_permutations, 2_000_000 // cube.size):
        orders = np.empty((part.stop - part.start, n, p), np.intp)
        np.put_along_axis(orders, places[None], np.argsort(rng.random(orders.shape) + unseen, axis=2), axis=2)
        totals = ticks[np.arange(n)[:, None], orders].sum(axis=1)
        as_large += int(((totals**2).sum(axis=(1, 2)) >= observed - 1e-9).sum())
    return float(count_p_value(as_large, n_permutations))


def leading_axes(shares: Floats, n_dims: int) -> Floats:
    """The principal axes, (..., attributes, dimensions), of centred profiles, (..., objects, attributes)."""
    padded = np.pad(np.nan_to_num(shares), [(0, 0)] * (shares.ndim - 1) + [(0, max(n_dims - shares.shape[-1], 0))])
    return np.swapaxes(np.linalg.svd(padded, full_matrices=False)[2], -1, -2)[..., : shares.shape[-1], :n_dims]
