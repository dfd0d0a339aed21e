"""The lowest stress of a large problem: search on a sample, and grow the best maps in stages to all objects.

A sample's best map is not always the whole set's, so several are grown, the classical map joins them at each
stage, and the choice is made late.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from perceptmap.compute import Floats, Ints, chunks, generator, run
from perceptmap.data.pairs import between
from perceptmap.methods.mds.engine import Problems, Solutions, Stopping, disparities, solve
from perceptmap.methods.mds.principal import principal_coordinates
from perceptmap.methods.procrustes import principal_rotation

from .model import Model
from .placement import Targets, best_sites, place, settle, targets, transformation
from .search import LOOSE, SearchResult, distinct, explore, in_order

_RACE = LOOSE._replace(relative=3e-4)
_BEHIND = 1.01
_ROOMY = LOOSE._replace(max_steps=400)
_AFFORDABLE = 6_000_000  # further starts on all objects, times the square of their number
_FIRST_SAMPLE, _GROWTH = 80, 3.6
_GUIDES, _ANCHORS = 96, 256  # how many objects place a new one, and suggest a better place for any


def grow(model: Model, order: Ints, n_starts: int | None, finish: Stopping, seed: int) -> SearchResult:
    """The best map found. `order` is the canonical order of the objects, by which they are sampled."""
    rng, n = generator(seed, "growth"), len(model)
    ranks = np.empty(n, np.intp)
    ranks[rng.permutation(order)] = np.arange(n)
    sample = model.among(np.argsort(ranks)[:_FIRST_SAMPLE])
    if np.count_nonzero(sample.values > 0) >= 4 * _FIRST_SAMPLE:
        problems, fits, tried, repeats = _grown(model, sample, ranks, n_starts, seed)
    else:  # The pairs are so sparse, or so many objects the same, that a sample says nothing.
        problems = model.rough()
        fits, tried, repeats = in_order(solve(problems, _untangled(model, problems), LOOSE, "Scaling")), 1, 1
    for _ in range(3):
        before, points = fits.stress[0], _relocated(problems, fits.points[0], np.flatnonzero(ranks < _ANCHORS), rng)
        fits = solve(problems, points[None], finish, "Scaling")
        if fits.stress[0] > before - 3e-4:
            break
    if model.level != "ratio" and fits.stress[0] < 0.02:  # So close a fit feels the width of the bins.
        fits = solve(model.rough(16_384), fits.points, finish, "Scaling")
    return SearchResult(fits.points[0], bool(fits.converged[0]), tried, repeats)


def _untangled(model: Model, problems: Problems) -> Floats:
    """The classical starts, and a fit in more dimensions pressed flat: there, points can pass around one another."""
    points = replace(model, n_dims=model.n_dims + 2).classical_starts()[-1]
    while points.shape[1] > model.n_dims:
        points = solve(problems, points[None], _ROOMY, "Scaling").points[0]
        points = (points @ principal_rotation(points))[:, :-1]
    return np.concatenate([model.classical_starts(), points[None]])


def _grown(
    model: Model, sample: Model, ranks: Ints, n_starts: int | None, seed: int
) -> tuple[Problems, Solutions, int, int]:
    """The whole problem, its loose fits with the best first, and how many starts the sample had and repeated."""
    n, objects, problems = len(model), np.argsort(ranks)[: len(sample)], sample.rough()
    runs, repeats = explore(sample, problems, n_starts or int(np.clip(n // 32, 12, 120)), seed)
    fits, n_stages = runs, max(round(np.log(n / len(sample)) / np.log(_GROWTH)), 1)
    for size in np.geomspace(len(sample), n, n_stages + 1).round().astype(int)[1:]:
        # A sample of m objects may misjudge a map's stress by about 6 / m, and can afford more maps the smaller it is.
        close = fits.stress <= fits.stress[0] * (1 + 6 / len(objects))
        maps = distinct(fits.points[close], fits.stress[close], int(np.clip(1.5 * n / size, 2, 15)))
        wider, curve = np.flatnonzero(ranks < size), _curve(sample, problems, maps[0])
        extend = _extender(model, curve, objects, wider, np.argsort(ranks[objects])[:_GUIDES], seed)
        objects, sample = wider, model if size == n else model.among(wider)
        problems = sample.rough()
        makers: list[Callable[[], Floats]] = [*(partial(extend, points) for points in maps), sample.classical_starts]
        starts = np.concatenate(run(lambda make: make(), makers))
        fits = _rough_fits(problems, starts, size == n)
    # Where the maps disagree there are many minima, and samples may have missed the lowest.
    count = min(_AFFORDABLE // n**2, 24)
    if model.level == "ratio" and count > 1 and np.ptp(fits.stress) > 3e-4:
        wide = principal_coordinates(model.values, model.n_dims + 2)
        views = wide @ generator(seed, "views").normal(size=(count, wide.shape[1], model.n_dims))
        fits = in_order(fits, solve(problems, views, LOOSE, "Scaling"))
    return problems, fits, len(runs.stress), repeats


def _rough_fits(problems: Problems, starts: Floats, last: bool) -> Solutions:
    """Loose fits, best first. The first start is the likeliest.

    Fitting a transformation makes a step five times dearer, so the starts first descend with that of the first held
    fixed. Those that then meet go on as one, and in the `last` race those far behind drop out.
    """
    if not problems.n_slots:
        return in_order(solve(problems, starts, _RACE, "Scaling"))
    curve = disparities(problems._replace(widths=problems.widths[:0]), starts[0])  # Ties keep no trace of that map.
    fits = in_order(solve(problems._replace(targets=curve[None], n_slots=0), starts, LOOSE, "Scaling"))
    close = fits.stress <= fits.stress[0] * (_BEHIND if last else np.inf)
    return in_order(solve(problems, distinct(fits.points[close], fits.stress[close], len(starts)), _RACE, "Scaling"))


def _extender(
    model: Model, curve: Callable[[Floats], Floats], old: Ints, new: Ints, anchors: Ints, seed: int
) -> Callable[[Floats], Floats]:
    """A function from a map of the `old` objects to a stack of one of the `new`."""
    weights = None if model.weights is None else between(model.weights, new, old[anchors])
    wanted = targets(curve(between(model.values, new, old[anchors])).astype(np.float32), weights)

    def extend(points: Floats) -> Floats:
        placed = place(wanted, points[anchors], generator(seed, "extend"), n_steps=2)
        placed[np.searchsorted(new, old)] = points
        return placed[None]

    return extend


def _curve(sample: Model, problems: Problems, points: Floats) -> Callable[[Floats], Floats]:
    """From dissimilarities to distances on a map of the sample."""
    if sample.level == "ratio":
        return lambda given: given / np.sqrt(np.nanmean(sample.values**2))
    return transformation(sample.values, _lengths(problems, points))


def _relocated(problems: Problems, points: Floats, anchors: Ints, rng: np.random.Generator) -> Floats:
    """Move points that are stuck on the wrong side of the map.

    Anchors suggest a place for each point. Where that is far off, all objects decide between the two.
    """
    lengths, everyone = _lengths(problems, points), np.arange(len(points))

    def wanted(rows: Ints, columns: Ints) -> Targets:
        values = between(lengths, rows, columns)
        return Targets(
            values, between(problems.weights[0], rows, columns) if problems.weights.size else values[:, :0].copy()
        )

    sites = best_sites(wanted(everyone, anchors), points[anchors], rng)[0]
    movers, moved = np.flatnonzero(np.linalg.norm(sites - points, axis=1) > 0.25), points.copy()
    for rows in (movers[part] for part in chunks(len(movers), 2_000_000 // len(points))):
        exact = wanted(rows, everyone)
        exact.values[np.arange(len(rows)), rows] = np.linalg.norm(sites[rows] - points[rows], axis=1)  # Its old self.
        there, cost = settle(exact, points, sites[rows], 5)
        better = cost < settle(exact, points, points[rows], 0)[1] - exact.values[np.arange(len(rows)), rows] ** 2
        moved[rows[better]] = there[better]
    return moved


def _lengths(problems: Problems, points: Floats) -> Floats:
    fitted = disparities(problems, points)
    return np.sqrt(fitted) if problems.squared else fitted
