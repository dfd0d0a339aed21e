"""Many maps in the layout of the kernels, and their consensus."""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Bools, Floats, Ints

from .kernels import converge, own_start


class Stack(NamedTuple):
    """Maps of the same objects. `kernels` describes the layout."""

    maps: Floats
    seen: Floats
    weights: Floats

    def of(self, judges: Bools | Ints) -> "Stack":
        """The maps of some judges."""
        maps, seen, weights = (np.ascontiguousarray(part[..., judges]) for part in self)
        return Stack(maps, seen, weights)


class Consensus(NamedTuple):
    """The mean of maps that were moved to match it."""

    points: Floats  # (objects, dimensions), centred
    aligned: Floats  # (judges, objects, dimensions), NaN where not seen
    factors: Floats  # how much each map was enlarged
    residuals: Floats  # (judges, objects): weighted squared distances from the consensus, 0 where not seen


def stacked(maps: Floats, weights: Floats | None = None) -> Stack:
    """From (judges, objects, dimensions) with NaN rows for objects not seen."""
    seen = ~np.isnan(maps[..., 0])
    return Stack(
        np.ascontiguousarray(np.nan_to_num(centred(maps)).transpose(1, 2, 0)),
        np.empty((0, len(maps))) if seen.all() else np.ascontiguousarray(seen.T, dtype=float),
        np.ones(len(maps)) if weights is None else weights / weights.mean(),
    )


def centred(blocks: Floats) -> Floats:
    """Each judge's columns less their means over the objects that have a value."""
    counts = np.maximum((~np.isnan(blocks)).sum(axis=-2, keepdims=True), 1)
    return blocks - np.nansum(blocks, axis=-2, keepdims=True) / counts


def consensus(stack: Stack, n_dims: int, *, scale: bool = False, start: Floats | None = None) -> Consensus:
    """Generalized Procrustes analysis of maps whose sums of squares are near 1, from one start."""
    p, r, n = stack.maps.shape
    points, rotations = np.empty((p, n_dims)), np.empty((r, n_dims, n))
    if start is None:
        own_start(*stack, points)
    else:
        points[:] = start
    sizes = np.einsum("iaj,iaj->j", stack.maps, stack.maps) if scale else np.empty(0)
    converge(*stack, sizes, 1e-16, points, rotations)
    points -= points.mean(axis=0)
    aligned = stack.maps.transpose(2, 0, 1) @ rotations.transpose(2, 0, 1)
    if len(stack.seen):
        aligned += (stack.seen.T @ points / stack.seen.sum(axis=0)[:, None])[:, None]
        aligned[stack.seen.T == 0] = np.nan
    residuals = np.nansum((aligned - points) ** 2, axis=2) * stack.weights[:, None]
    return Consensus(points, aligned, np.sqrt((rotations**2).sum(axis=(0, 1)) / n_dims), residuals)


def rv_coefficients(maps: Floats, target: Floats) -> Floats:
    """Escoufier's RV between each map and the target, over the objects in that map."""
    x = np.nan_to_num(centred(maps))
    y = np.nan_to_num(centred(np.where(np.isnan(maps[..., :1]), np.nan, target)))
    xy, xx, yy = (((a.transpose(0, 2, 1) @ b) ** 2).sum(axis=(1, 2)) for a, b in ((x, y), (x, x), (y, y)))
    return np.divide(xy, np.sqrt(xx * yy), out=np.full(len(x), np.nan), where=xx * yy > 0)
