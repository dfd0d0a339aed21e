"""Calibrated regions: the judges are resampled, and whatever was chosen from the data is chosen again."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import scipy

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats, Ints, Seeds, child_seeds
from perceptmap.methods.procrustes import best_rotation
from perceptmap.methods.procrustes.kernels import turn
from perceptmap.methods.procrustes.stack import centred
from perceptmap.methods.statistics import LEVEL, bootstrap, effective_size, hotelling_limit, resampled_weights

from .models import Model

_BORROWED = 3  # degrees of freedom: an object's error on the map holds a part of every other object's too


def bootstrap_regions(
    models: Sequence[Model], centres: Floats, weights: Floats, assign: Callable[[Floats], Ints] | None, n_boot: int
) -> list[tuple[Floats, Floats]]:
    """For each model, the covariance and limit of each object's region about `centres`; NaN where there is none.

    `assign` gives the segments under each row of weights, if the models are those of segments.
    """
    (_, p, q), cube, centres = centres.shape, models[0].answers.cube, np.ascontiguousarray(centres)
    seeds = child_seeds(models[0].options.seed, f"bootstrap of {len(models)}", n_boot)
    for model in models:  # What a model keeps for its replicates is computed once, and not by each thread or worker.
        model.replicates(model.weights[None])
    cells = 6e8 if models[0].needs_attributes and not assign else 3e7  # Means take one product, best done for many.
    at_once = int(np.clip(min(cells // cube.size, 1e6 // p**2), 10, 250))
    errors = bootstrap(partial(_errors, models, centres, weights, assign), seeds, at_once).transpose(1, 2, 3, 0)
    regions = []
    for model, own in zip(models, errors):
        counts, own = (~np.isnan(own[:, 0])).sum(axis=1), np.nan_to_num(own)
        seen = model.answers.seen * model.weights[:, None]
        sizes = effective_size(model.weights, model.answers.seen)
        drawn = ((seen > 0).sum(axis=0) >= FEWEST_PEOPLE) & (sizes > q + 0.5) & (counts > q)
        m = np.where(drawn, sizes, np.nan)
        scatter = own @ own.transpose(0, 2, 1) / counts.clip(1)[:, None, None]
        limits = hotelling_limit(q, m + _BORROWED)
        if assign or model.jumps:  # Replicates that jump to another arrangement have heavier tails than the normal.
            reach = np.einsum("iab,iab->ib", np.linalg.inv(scatter + 1e-14 * np.eye(q)) @ own, own)
            tails = np.maximum(np.quantile(reach, 1 - LEVEL, axis=1) / scipy.special.chdtri(q, LEVEL), 1)
            limits = tails * hotelling_limit(q, m)
        regions.append((scatter * (m / (m - 1))[:, None, None], limits))
    return regions


def _errors(
    models: Sequence[Model], centres: Floats, weights: Floats, assign: Callable[[Floats], Ints] | None, seeds: Seeds
) -> Floats:
    """(replicates, models, objects, dimensions): departures from the centres, NaN where an object has no judge."""
    draws = np.zeros((len(seeds), len(weights)))
    draws[:, weights > 0] = resampled_weights(weights[weights > 0], seeds.copy())
    labels, errors = assign(draws) if assign else 0, np.full((len(seeds), *centres.shape), np.nan)
    for g, (model, centre) in enumerate(zip(models, centres)):
        own = draws * (labels == g)
        if (filled := own.any(axis=1)).any():
            errors[filled, g] = _departures(model.replicates(own[filled]), centre)
    return errors


def _departures(maps: Floats, centre: Floats) -> Floats:
    """Each map less the centre, once it has been moved and turned onto it."""
    if np.isnan(maps.sum() + centre.sum()):
        known = ~np.isnan(maps + centre)
        maps, targets = (np.nan_to_num(centred(np.where(known, points, np.nan))) for points in (maps, centre))
        return np.where(known, maps @ best_rotation(maps, targets) - targets, np.nan)
    stack, target, (count, _, q) = np.ascontiguousarray(maps.transpose(1, 2, 0)), centred(centre), maps.shape
    stack -= stack.mean(axis=0)
    rotations = np.empty((q, q, count))
    turn(stack, target, rotations, np.empty(count), np.empty((q, 2 * q)))
    return np.einsum("iaj,abj->ibj", stack, rotations).transpose(2, 0, 1) - target
