"""Calibrated regions: everything that was chosen from the data is chosen again."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy

from ..alignment import best_rotation
from ..alignment.stack import Stack, centred
from ..compute import Floats, Ints, Seeds, child_seeds
from ..inference import LEVEL, bootstrap, hotelling_limit, resampled_weights
from .resampling_kernels import refit_segments

FEWEST_JUDGES = 5
_REPLICATE_STARTS = 2  # beside the one from the segments found


class Uncertainty(NamedTuple):
    """Regions by segment and object; NaN where there is none."""

    covariances: Floats
    limits: Floats


def bootstrap_regions(
    resampler: Callable[[Seeds], Floats], stack: Stack, labels: Ints, centres: Floats, n_boot: int, seed: int
) -> Uncertainty:
    """Regions about `centres`, (segments, objects, dimensions), from a function that gives such maps for seeds."""
    seeds = child_seeds(seed, f"bootstrap of {len(centres)}", n_boot)
    errors = bootstrap(partial(_errors, resampler, centres), seeds, int(np.clip(1e6 // stack.maps.size, 5, 125)))
    bases, effective = judge_bases(stack, labels, len(centres))
    q, counts = centres.shape[2], (~np.isnan(errors[..., 0])).sum(axis=0)
    drawn = (bases >= FEWEST_JUDGES) & (effective > q + 0.5) & (counts > q)
    m = np.where(drawn, _sample_sizes(effective, stack.weights, labels), np.nan)
    filled = np.nan_to_num(errors).transpose(1, 2, 0, 3)
    scatter = filled.transpose(0, 1, 3, 2) @ filled / np.maximum(counts, 1)[..., None, None]
    reach = (filled @ np.linalg.inv(scatter + 1e-14 * np.eye(q)) * filled).sum(axis=3)
    # Replicates that jump to another arrangement have heavier tails than the normal limit allows for.
    tails = np.maximum(np.quantile(reach, 1 - LEVEL, axis=2) / scipy.special.chdtri(q, LEVEL), 1)
    limits = tails * hotelling_limit(q, m)
    return Uncertainty(scatter * (m / (m - 1))[..., None, None], limits)


def _sample_sizes(effective: Floats, weights: Floats, labels: Ints) -> Floats:
    """The sample size in Hotelling's limit: the segment's, less as far as an object was seen less than is typical.

    Resampling already pays for a design in which every object has a small base.
    """
    whole = (np.bincount(labels, weights) ** 2 / np.bincount(labels, weights**2))[:, None]
    inverse = 1 / np.maximum(effective, 1)
    return 1 / (1 / whole + (inverse - np.median(inverse, axis=1, keepdims=True)).clip(0))


def replicate_maps(stack: Stack, labels: Ints, centres: Floats, seeds: Seeds) -> Floats:
    """For each seed, resample the judges, and segment and align them afresh."""
    states, maps = seeds.copy(), np.full((len(seeds), *centres.shape), np.nan)
    draws = resampled_weights(stack.weights, states)
    refit_segments(stack.maps, stack.seen, draws, labels, centres, _REPLICATE_STARTS, states, maps)
    return maps


def _errors(resampler: Callable[[Seeds], Floats], centres: Floats, seeds: Seeds) -> Floats:
    """Each replicate's departure from the centres once turned onto them, NaN where it has no judge for an object."""
    maps = resampler(seeds)
    known = ~np.isnan(maps + centres)
    maps, targets = (np.nan_to_num(centred(np.where(known, points, np.nan))) for points in (maps, centres))
    return np.where(known, maps @ best_rotation(maps, targets) - targets, np.nan)


def judge_bases(stack: Stack, labels: Ints, k: int) -> tuple[Floats, Floats]:
    """By segment and object: how many judges saw it, and how many equally weighted ones they are worth (Kish)."""
    seen = stack.seen if len(stack.seen) else np.ones(stack.maps.shape[::2])
    members = labels == np.arange(k)[:, None]
    bases, totals, squares = (members * stack.weights**power @ seen.T for power in (0, 1, 2))
    return bases, totals**2 / np.maximum(squares, 1e-300)
