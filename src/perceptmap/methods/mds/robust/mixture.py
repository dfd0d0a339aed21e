"""The mixture fit of plain arrays, at any size."""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import DEFAULT_SEED, Floats, generator, run_cancellable

from .cells import Cells, distances, prepare_cells, rank_start
from .least_squares import least_squares
from .model_kernels import CONSTANT, FREE, NOISE, WRONG, score
from .relocation_kernels import new_trials, relocate
from .run_kernels import Schedule
from .runs import SHAPES, Runs, improve, new_runs, new_scratch, new_seeds
from .search import search

CLEAR_GAIN = 0.15  # per judgement
_ROUNDS = 21
_SAMPLE = 32  # Judgements per object and dimension in the part of a large matrix that is searched.
_LARGEST_SEARCH = 200  # An inconclusive sample is doubled while it has fewer objects than this.


class Mixture(NamedTuple):
    """A map and what the model makes of each judgement, in the units of the data."""

    points: Floats
    constant: float
    noise: float
    doubt: Floats  # by pair: the probability of being wrong; 0 where missing
    gain: float  # log likelihood per judgement, above that of the histogram alone
    pooled: bool = False  # No map stood out, and this is the average of those tried.
    lacks_dimension: bool = False  # Judgements were assessed in one dimension more, where most suspects fit.
    converged: bool = True


def robust_points(values: Floats, n_dims: int, seed: int = DEFAULT_SEED) -> Floats:
    """The centred map, (objects, dimensions), of condensed values, after a brief search. NaN is missing."""
    return fit_mixture(values, None, n_dims, seed, rounds=1).points


def fit_mixture(values: Floats, weights: Floats | None, n_dims: int, seed: int, rounds: int = _ROUNDS) -> Mixture:
    """Fit condensed values, with at most `rounds` rounds of search."""
    cells, unit = run_cancellable(prepare_cells, values, weights, size=20 * len(values))
    rng = generator(seed, "robust")
    runs = _candidates(cells, n_dims, rounds, rng)
    best = runs.best()
    if _inconclusive(cells, best):
        gain = float(best.scores[0]) / cells.n_judged
        return _judged(cells, unit, _fixed(cells, _pooled(cells, runs), rng))._replace(gain=gain, pooled=True)
    before = improve(cells, best, Schedule(500, 1e-5), rng).points.copy()
    moved = np.abs(improve(cells, best, Schedule(1, 0.0), rng).points - before).max()
    fit = _judged(cells, unit, best)._replace(converged=bool(moved < 1e-3))
    if (wider := _wider(cells, best, rng)) is None:
        return fit
    doubt = _judged(cells, unit, wider).doubt
    sound = np.where(doubt > 0.5, np.nan, (values - fit.constant).clip(0))
    points = least_squares(sound, weights, n_dims, fit.points)
    noise = _fixed(cells, points / unit, rng, fit.constant / unit).models[0, NOISE] * unit
    return fit._replace(points=points, noise=float(noise), doubt=doubt, lacks_dimension=True)


def judge_map(values: Floats, weights: Floats | None, points: Floats) -> Mixture:
    """The model that best explains condensed values by a map that is held still."""
    cells, unit = run_cancellable(prepare_cells, values, weights, size=20 * len(values))
    return _judged(cells, unit, _fixed(cells, points / unit, generator(DEFAULT_SEED, "robust")))


def _candidates(cells: Cells, n_dims: int, rounds: int, rng: np.random.Generator) -> Runs:
    """Search a small matrix whole. Of a large one search a sample, and place the other objects against it."""
    n = len(cells.values)
    size = 8 * round(_SAMPLE * max(n_dims, 2) * n * (n - 1) / 2 / cells.n_judged / 8)
    order = rng.permutation(n)
    while 1.5 * size < n:
        sample = cells.part(order[:size], order[:size])
        runs = search(sample, n_dims, rounds, rng)
        unclear = _inconclusive(sample, runs.best())
        if not unclear or size >= _LARGEST_SEARCH or rounds == 1:
            runs = runs.best(12 if unclear else 1)
            against = cells.part(order, order[:size])
            points = cells.laid_out(np.pad(sample.maps(runs.points), ((0, 0), (0, n - size), (0, 0))))
            for x, model in zip(points, runs.models):
                relocate(against, x, model, new_seeds(rng, 1), new_trials(n_dims, size), 0, n)
                x[:, order] = x[:, :n].copy()
            return improve(cells, runs._replace(points=points), Schedule(30, 1e-3, heat=1.5, polishes=2), rng)
        size *= 2
    return search(cells, n_dims, rounds, rng)


def _inconclusive(cells: Cells, best: Runs) -> bool:
    """Whether the best run gains little, and only by calling many judgements wrong or all of them very noisy."""
    model = best.models[0]
    strained = model[WRONG] > 0.1 or model[NOISE] > 0.45
    return bool(best.scores[0] < CLEAR_GAIN * cells.n_judged and strained and model[CONSTANT] == 0)


def _wider(cells: Cells, best: Runs, rng: np.random.Generator) -> Runs | None:
    """The fit in one more dimension, if it is clearly likelier and clears most of the suspects."""
    wrong = best.models[0, WRONG]
    if not 0.01 < wrong < 0.35:
        return None
    depth = rng.normal(scale=0.1, size=best.points[:, :1].shape)
    wider = new_runs(np.concatenate([best.points, depth], axis=1), 0.3, wrong)
    wider.models[:, [CONSTANT, FREE]] = best.models[:, [CONSTANT, FREE]]
    improve(cells, wider, Schedule(60, 1e-3, polishes=1), rng)
    return wider if wider.scores[0] > best.scores[0] + 10 and wider.models[0, WRONG] < wrong / 2 else None


def _pooled(cells: Cells, runs: Runs) -> Floats:
    """The map of the runs' mean distances. Each run is wrong in its own way, so the mean is better than the best."""
    n_dims = runs.points.shape[1]
    likely = np.exp((runs.scores - runs.scores.max()) / 5)
    shares = 0.6 / len(likely) + 0.3 * likely / likely.sum()
    mean = 0.1 * distances(rank_start(cells.condensed(), n_dims))
    for share, points in zip(shares, cells.maps(runs.points)):
        d = distances(points)
        mean += share * np.minimum(d / np.median(d), 2.5)
    return least_squares(mean, None, n_dims)


def _fixed(cells: Cells, points: Floats, rng: np.random.Generator, constant: float = 0.0) -> Runs:
    runs = new_runs(cells.laid_out(np.stack([points] * len(SHAPES))), 0.2, 0.2, np.array(SHAPES))
    runs.models[:, CONSTANT] = constant
    return improve(cells, runs, Schedule(100, 1e-4, step=0.0), rng).best()


def _judged(cells: Cells, unit: float, run: Runs) -> Mixture:
    n, model = len(cells.values), run.models[0]
    doubt = np.empty(n * (n - 1) // 2)
    gain = score(cells, run.points[0], model, new_scratch(cells), doubt) / cells.n_judged
    points = cells.maps(run.points[0]) * unit
    return Mixture(points, float(model[CONSTANT] * unit), float(model[NOISE] * unit), doubt, gain)
