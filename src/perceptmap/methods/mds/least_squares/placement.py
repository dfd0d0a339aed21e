"""Points placed on a fixed map by their dissimilarities to its points, the anchors."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.compute import Floats

from .placement_kernels import settle_points

_SITES = 96


class Targets(NamedTuple):
    """The distances wanted from each point to each anchor. Without weights, `weights` has no columns."""

    values: Floats
    weights: Floats


def targets(values: Floats, weights: Floats | None = None) -> Targets:
    """From (points, anchors) with NaN for what is unknown."""
    if weights is None and not np.isnan(values.sum()):
        return Targets(values, values[:, :0].copy())
    known = np.where(np.isnan(values), 0, 1 if weights is None else weights)
    return Targets(np.nan_to_num(values), known.astype(values.dtype))


def transformation(values: Floats, fitted: Floats) -> Callable[[Floats], Floats]:
    """The curve from dissimilarity to disparity, as a function; beyond the data it goes on in proportion."""
    known = np.flatnonzero(~np.isnan(values))[:: max(len(values) // 20_000, 1)]
    order = known[np.argsort(values[known])]
    edges = np.linspace(0, len(order), min(len(order), 200) + 1).astype(int)
    x, y = (np.add.reduceat(part[order], edges[:-1], dtype=float) / np.diff(edges) for part in (values, fitted))
    x, codes = np.unique(x, return_inverse=True)
    y = np.bincount(codes, y) / np.bincount(codes)
    if x[0] > 0:
        x, y = np.r_[0, x], np.r_[0, y]
    return lambda given: np.interp(given, np.r_[x, 1e6 * x[-1]], np.r_[y, 1e6 * y[-1]])


def best_sites(wanted: Targets, anchors: Floats, rng: np.random.Generator, count: int = 1) -> Floats:
    """For each point, the `count` best of some random places in and around the map: (count, points, dimensions)."""
    centre, n_dims = anchors.mean(axis=0), anchors.shape[1]
    chosen = anchors[np.resize(rng.permutation(len(anchors)), _SITES * (n_dims - 1 or 1))]
    sites = chosen + (chosen - centre) * rng.uniform(-0.1, 0.3, (len(chosen), 1))
    sites += rng.normal(size=sites.shape) * 0.25 * (anchors - centre).std()
    d = scipy.spatial.distance.cdist(anchors, sites).astype(wanted.values.dtype)
    if wanted.weights.size:
        gains = (wanted.weights * wanted.values) @ d - wanted.weights @ (d * d / 2)
    else:
        gains = wanted.values @ d - (d * d).sum(axis=0) / 2
    return sites[gains.argmax(axis=1)[None] if count == 1 else np.argsort(-gains, axis=1)[:, :count].T]


def settle(wanted: Targets, anchors: Floats, starts: Floats, n_steps: int) -> tuple[Floats, Floats]:
    """Points after some steps downhill from `starts`, and their squared errors."""
    dtype = wanted.values.dtype
    x = np.zeros((anchors.shape[1], len(anchors) + 1), dtype)
    x[:, 1:] = anchors.T
    points, costs = np.array(starts, dtype=float, order="C"), np.empty(len(starts))
    settle_points(*wanted, n_steps, x, np.zeros((3, x.shape[1]), dtype), np.empty_like(x), points, costs)
    return points, costs


def place(wanted: Targets, anchors: Floats, rng: np.random.Generator, n_tries: int = 1, n_steps: int = 6) -> Floats:
    """Each point at the best end of descents from its `n_tries` best sites."""
    ends = [settle(wanted, anchors, sites, n_steps) for sites in best_sites(wanted, anchors, rng, n_tries)]
    points, costs = map(np.array, zip(*ends))
    return points[costs.argmin(axis=0), np.arange(points.shape[1])]
