"""Diagnostics that fit the model again."""

from dataclasses import replace

import numpy as np

from perceptmap.compute import Floats, generator, run
from perceptmap.methods.mds.engine import Stopping, solve
from perceptmap.methods.mds.principal import principal_coordinates
from perceptmap.methods.procrustes import best_rotation

from .model import TINY, Model
from .search import LOOSE, explore

_RANDOM_MATRICES = 49
_EXACT = 40  # objects


def stress_by_dimensions(model: Model, most: int, seed: int) -> Floats:
    """The lowest stress found in 1, 2, ... `most` dimensions."""
    problems = replace(model, squared=False).exact_up_to(_EXACT)
    lowest = [explore(replace(model, n_dims=q), problems, 16, seed)[0].stress[0] for q in range(1, most + 1)]
    return np.minimum.accumulate(lowest)


def shuffled_stress(model: Model, seed: int) -> Floats:
    """The stress reached, from the classical start, when the dissimilarities are shuffled among the pairs."""
    rng, known = generator(seed, "shuffled"), ~np.isnan(model.values)
    shuffled = np.tile(model.values, (_RANDOM_MATRICES, 1))
    shuffled[:, known] = rng.permuted(shuffled[:, known], axis=1)

    def fit(values: Floats) -> float:
        start = principal_coordinates(values, model.n_dims)[None]
        return solve(replace(model, values=values, squared=False).exact_up_to(TINY), start, LOOSE).stress[0]

    return np.array(run(fit, list(shuffled), "Fitting shuffled data"))


def jackknife(model: Model, points: Floats) -> Floats:
    """The map refitted without each object in turn and matched to the whole: (left out, objects, dimensions)."""
    n = len(model)
    maps = np.full((n, *points.shape), np.nan)

    def without(k: int) -> None:
        rest = np.delete(np.arange(n), k)
        part, target = model.among(rest), points[rest] - points[rest].mean(axis=0)
        if not (part.values > 0).any() or not target.any():  # The others are all in one place.
            maps[k, rest] = points[rest]
            return
        fit = solve(part.exact_up_to(_EXACT - 1), target[None], Stopping(1e-6, 1e-10)).points[0]
        turned = fit @ best_rotation(fit, target)
        maps[k, rest] = turned * np.sum(turned * target) / np.sum(turned**2) + points[rest].mean(axis=0)

    run(without, range(n), "Leaving out each object")
    return maps
