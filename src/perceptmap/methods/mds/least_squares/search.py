"""The lowest stress of a small problem: many starts, run loosely, of which the best are shaken and then finished."""

from typing import NamedTuple

import numpy as np

from perceptmap.base.choices import Level
from perceptmap.compute import Floats, generator
from perceptmap.methods.mds.engine import Problems, Solutions, Stopping, solve
from perceptmap.methods.mds.principal import principal_coordinates

from .model import TINY, Model

LOOSE = Stopping(relative=1e-4, absolute=1e-8, max_steps=150)
_TRIAL = 8  # Where starts are dear, the search ends if all but two of this many agree.
_SAME = 3e-4  # Loose runs within this much stress are taken to have found one minimum.


class SearchResult(NamedTuple):
    """The outcome of a search. The map is on the scale of disparities with a mean square of 1."""

    points: Floats
    converged: bool
    n_starts: int
    n_repeats: int  # independent starts that ended at the best stress


def search(model: Model, n_starts: int | None, finish: Stopping, seed: int) -> SearchResult:
    """The best map from `n_starts` starts; by default from more the smaller the problem is."""
    exact = model.exact()
    runs, repeats = explore(model, exact if len(model) <= TINY else model.rough(), n_starts, seed)
    close = runs.stress <= runs.stress[0] + 0.003
    best = solve(exact, distinct(runs.points[close], runs.stress[close], 4), finish)
    k = int(np.argmax(best.stress <= best.stress.min() + 1e-9))
    return SearchResult(best.points[k], bool(best.converged[k]), len(runs.stress), repeats)


def explore(model: Model, problems: Problems, n_starts: int | None, seed: int) -> tuple[Solutions, int]:
    """Loose runs, best first, and how many of the independent ones reached the best.

    Two thirds begin, in turn, as the classical map (the first exactly, the rest blurred), as a random view of its
    leading dimensions, and at random. The others begin near the best so far.
    """
    rng, n, q = generator(seed, "starts"), len(model), model.n_dims
    total = n_starts or default_starts(n, model.level)
    wide, shaken = principal_coordinates(model.values, min(2 * q + 3, n)), total // 6
    starts = wide @ rng.normal(size=(total - 2 * shaken, wide.shape[1], q)) / np.sqrt(q + 1)
    starts[::3] = wide[:, :q]
    blur = np.array([0.5, 0.05, 3.0])[np.arange(len(starts)) % 3] * wide[:, :q].std()
    starts[1:] += rng.normal(size=starts[1:].shape) * blur[1:, None, None]
    if model.has_gaps and len(starts) > 1:
        starts[1] = model.classical_starts()[-1]

    first = _TRIAL if n_starts is None and n > TINY and total <= 6 * _TRIAL else len(starts)
    runs = in_order(solve(problems, starts[:first], LOOSE))
    if first < len(starts):
        if (repeats := _repeats(runs.stress, runs.stress[0])) >= _TRIAL - 2:
            return runs, repeats
        runs = in_order(runs, solve(problems, starts[first:], LOOSE))
    independent = runs.stress
    for count in (shaken, shaken) if shaken > 5 else (2 * shaken,):
        if count and runs.stress[0] > 1e-5:
            parents = distinct(runs.points, runs.stress, 3)
            runs = in_order(runs, solve(problems, _perturbed(parents[np.arange(count) % len(parents)], rng), LOOSE))
    return runs, max(_repeats(independent, runs.stress[0]), 1)


def _repeats(stress: Floats, best: float) -> int:
    return int((stress <= best + _SAME).sum())


def default_starts(n_objects: int, level: Level) -> int:
    """Small problems have many near minima, and are cheap. An ordinal start costs several others."""
    return int(np.clip((6e5 if level == "ordinal" else 2e6) / n_objects**3, min(max(21, n_objects / 2), 48), 200))


def distinct(points: Floats, stress: Floats, most: int) -> Floats:
    """The first maps of different stress, from maps in order of stress."""
    return points[np.diff(stress, prepend=-1) > _SAME / 4][:most]


def _perturbed(maps: Floats, rng: np.random.Generator) -> Floats:
    """Each map more or less blurred, with two or three of its points thrown elsewhere."""
    thrown = rng.random((*maps.shape[:2], 1)) < 2.5 / maps.shape[1]
    noise = rng.normal(size=maps.shape) * maps.std()
    return np.where(thrown, noise, maps + noise * rng.uniform(0, 0.9, (len(maps), 1, 1)))


def in_order(*runs: Solutions) -> Solutions:
    """The runs together, lowest stress first."""
    fields = [np.concatenate(field) for field in zip(*runs)]
    order = np.argsort(fields[1].round(7), kind="stable")
    return Solutions(*(field[order] for field in fields))
