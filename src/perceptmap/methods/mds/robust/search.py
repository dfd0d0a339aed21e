"""The search for the likeliest map of a matrix small enough for many runs."""

import numpy as np

from perceptmap.compute import Floats
from perceptmap.methods.mds.principal import principal_coordinates

from .cells import Cells, distances, rank_start
from .model_kernels import CONSTANT, FREE, NOISE, SHAPE, WRONG
from .run_kernels import Schedule
from .runs import SHAPES, Runs, improve, joined, new_runs

_ROUND = 8  # runs
_REPEATS = 4  # Fresh runs that must reach the best score for the search to end early.
_ANNEAL = Schedule(30, 1e-3, heat=9.0)
_POLISH = Schedule(100, 2e-4, polishes=3)


def search(cells: Cells, n_dims: int, rounds: int, rng: np.random.Generator) -> Runs:
    """Every run tried: annealed ones, their best under each kind of noise, least squares, and those with a constant."""
    values = cells.condensed()
    ranked, classical = cells.laid_out(np.stack([rank_start(values, n_dims), principal_coordinates(values, n_dims)]))
    annealed = _annealed(cells, ranked, rounds, rng)
    leaders = annealed.best(3 if rounds > 1 else 1)
    shaped = leaders.take(np.repeat(np.arange(len(leaders.scores)), len(SHAPES)))
    shaped.models[:, SHAPE] = SHAPES * len(leaders.scores)
    clean = new_runs(np.stack([classical, ranked, ranked]), 0.5, 0.01, np.array(SHAPES))
    plain = improve(cells, joined(shaped, clean), _POLISH, rng)
    shifted = _with_constant(cells, ranked, plain.best(), min(3 * rounds, 8), rng)
    return _in_the_majoritys_unit(cells, values, joined(annealed, plain, shifted), rng)


def _annealed(cells: Cells, ranked: Floats, rounds: int, rng: np.random.Generator) -> Runs:
    """Rounds of fresh runs, at two sizes and two kinds of noise, between rounds that reheat the best so far."""
    sizes, shapes = np.resize([1.0, 0.5], _ROUND), np.resize(np.repeat(SHAPES[:2], 2), _ROUND)
    found: list[Runs] = []
    fresh = np.empty(0)
    for k in range(rounds):
        if k % 2:
            leaders = joined(*found).best(4)
            points = leaders.points[np.arange(_ROUND) // 2 % len(leaders.scores)]
            found.append(improve(cells, new_runs(points, 0.05, 0.5, shapes[::-1]), _ANNEAL._replace(heat=4.5), rng))
            continue
        starts = _starts(ranked, sizes, 0 if k else 4, rng)
        found.append(improve(cells, new_runs(starts, 0.05 * sizes, 0.5, shapes), _ANNEAL, rng))
        fresh = np.r_[fresh, found[-1].scores]
        best = max(runs.scores.max() for runs in found)
        if np.count_nonzero(fresh > best - max(1, 0.002 * cells.n_judged)) >= _REPEATS:
            break
    return joined(*found)


def _in_the_majoritys_unit(cells: Cells, values: Floats, runs: Runs, rng: np.random.Generator) -> Runs:
    """Many slips of one decimal place form a map of their own. If the best run is that map, prefer the rest's."""
    leader = runs.best()
    if leader.models[0, WRONG] < 0.45:
        return runs
    d = distances(cells.maps(leader.points[0]))
    ratios = values / d.clip(1e-9)
    others = ratios[np.abs(ratios - 1) > 0.2]
    factor = np.median(others) if len(others) else 1.0
    if factor == 0 or 0.5 < factor < 2:
        return runs
    starts = new_runs(np.repeat(leader.points * factor, len(SHAPES), axis=0), 0.05, 0.5, np.array(SHAPES))
    tried = joined(runs, improve(cells, starts, _POLISH, rng))
    sounder = tried.take(np.flatnonzero((tried.models[:, WRONG] < leader.models[0, WRONG] - 0.1) & (tried.scores > 0)))
    if not len(sounder.scores):
        return runs
    best = sounder.best()
    if np.corrcoef(d, distances(cells.maps(best.points[0])))[0, 1] < 0.9:
        return sounder
    return best._replace(scores=leader.scores)  # The slips are evidence for the same shape.


def _with_constant(cells: Cells, ranked: Floats, leader: Runs, count: int, rng: np.random.Generator) -> Runs:
    """Ratings often start well above zero. Without a constant, all the small ones would pass for errors."""
    constants = np.resize([0.3, 0.6], count)
    annealed = new_runs(_starts(ranked, 1 - constants, 2, rng), 0.1 * (1 - constants), 0.5, constant=constants)
    improve(cells, annealed, Schedule(60, 1e-3, heat=4.5), rng)
    leader.models[:, [NOISE, WRONG]] = leader.models[:, [NOISE, WRONG]].clip(0.05)
    leader.models[:, [SHAPE, CONSTANT, FREE]] = 1, 0, 1
    starts = joined(leader, annealed.best(), new_runs(ranked[None] / 2, 0.2, 0.1, constant=0.5))
    return improve(cells, starts, _POLISH._replace(sweeps=200), rng)


def _starts(ranked: Floats, sizes: Floats, n_ranked: int, rng: np.random.Generator) -> Floats:
    """Maps with about these median distances: first the map of the ranks, then random ones."""
    starts = rng.normal(scale=(2 * len(ranked)) ** -0.5, size=(len(sizes), *ranked.shape))
    starts[:n_ranked] = ranked
    return starts * sizes[:, None, None]
