"""From preferences to the best joint map of several starts. Points are (judges and then objects, dimensions)."""

from functools import partial
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints, chunks, generator, in_slices, run
from perceptmap.methods.mds.engine.descent import CONVERGED, LOSS, Stopping, new_descent, restart
from perceptmap.methods.mds.engine.problem import subset_solvers
from perceptmap.methods.statistics.decomposition import principal_axes

from .kernels import Problem, descend, evaluate, new_workspace
from .preferences import centred_rows, row_ranks, some_judges

_ROUGH, _FINE = Stopping(relative=1e-5, max_steps=300), Stopping(relative=1e-9, max_steps=5000)
_TETHER = 1.0  # Keeps judges from drifting off, which costs little where each has a scale of their own.
SAMPLE = 300  # Judges on whom the starts are compared.
_FINALISTS, _ROUNDS, _PLACES = 3, 5, 400


class Solution(NamedTuple):
    """Where a descent ended."""

    loss: float
    points: Floats
    converged: bool


class Model(NamedTuple):
    """What of the preferences a map must keep."""

    level: str
    by_row: bool
    break_ties: bool
    penalty: float


def prepare(values: Floats, model: Model) -> Problem:
    """The arrays that the kernels need."""
    groups = values if model.by_row else values.reshape(1, -1)
    known, (count, width) = ~np.isnan(groups), groups.shape
    order: Ints = np.empty((count, 0), np.intp)
    solvers: Floats = np.empty((count, 0, 0, 0))
    anchor, slots, basis = groups, np.tile(np.arange(width), (count, 1)), np.empty((count, 0, width))
    if model.level == "ordinal":
        anchor = row_ranks(groups)
        slots = np.nan_to_num(row_ranks(groups, "min") - 1, nan=width - 1)
        if model.break_ties and (known & (anchor != slots + 1)).any():
            order = np.argsort(slots, axis=1, kind="stable")
    elif model.level == "interval":
        rise = groups - np.nanmin(groups, axis=1, keepdims=True)
        rise /= np.nanmax(rise, axis=1, keepdims=True)
        anchor = 1 + rise * (values.shape[1] - 1)  # On the scale of ranks.
        basis = np.stack([known, np.nan_to_num(rise)], axis=1)
        solvers = subset_solvers(basis, known)
    anchor = np.nan_to_num(anchor)
    return Problem(
        known=known.astype(float),
        anchor=np.ascontiguousarray(anchor / np.linalg.norm(anchor, axis=1, keepdims=True)),
        penalty=1.0 if model.level == "ratio" else float(model.penalty),
        tether=_TETHER,
        shares=known.sum(axis=1) / known.sum(),
        slots=np.ascontiguousarray(slots, np.uint32),
        order=np.ascontiguousarray(order, np.uint32),
        basis=np.ascontiguousarray(basis),
        solvers=np.ascontiguousarray(solvers),
    )


def search(values: Floats, model: Model, n_dims: int, n_starts: int, seed: int, *, rough: bool = False) -> Solution:
    """Try the starts on a sample of the judges, and refine the best few on all of them; if `rough`, one, in part."""
    rng, (n, m) = generator(seed, "unfold"), values.shape
    rows = some_judges(values, SAMPLE, rng)
    whole = prepare(values, model)
    sample = whole if len(rows) == n else prepare(values[rows], model)
    targets = _targets(sample, m)
    starts = _starts(targets, n_dims, n_starts, rng)
    tried = run(lambda start: _descend(sample, len(rows), start, _ROUGH), starts, "Trying starts")
    offsets = rng.normal(size=(_PLACES, n_dims))

    def refine(first: Solution) -> Solution:
        best = (
            first
            if sample is whole
            else _descend(whole, n, _placed(whole, first.points[-m:], None, offsets, model), _ROUGH)
        )
        for _ in range(_ROUNDS):
            moved = _descend(whole, n, _placed(whole, best.points[n:], best.points[:n], offsets, model), _ROUGH)
            if moved.loss > best.loss * (1 - 1e-4):
                break
            best = moved
        return best if rough else _descend(whole, n, best.points, _FINE)

    finalists = sorted(tried, key=lambda solution: solution.loss)[: _FINALISTS if sample is whole and not rough else 1]
    return min(run(refine, finalists, "Refining"), key=lambda solution: solution.loss)


def disparities(values: Floats, model: Model, points: Floats) -> tuple[Floats, Floats]:
    """The distances of a map, and their regression on the preferences. NaN where those are missing."""
    problem = prepare(values, model._replace(penalty=0.0))
    work, flat = new_workspace(problem), points.T.flatten()
    evaluate(problem, work, len(values), flat, np.empty_like(flat))
    d, fitted = work.d.reshape(problem.known.shape), work.fitted
    if model.level == "ratio":
        fitted = problem.anchor * (problem.anchor * d).sum(axis=1, keepdims=True)
    return d.reshape(values.shape) + 0 * values, fitted.reshape(values.shape) + 0 * values


def _descend(problem: Problem, n: int, start: Floats, stopping: Stopping) -> Solution:
    known, descent = problem.known.reshape(n, -1), new_descent(start.size)
    step = np.tile(known.sum() / 2 / np.r_[known.sum(axis=1), known.sum(axis=0)], start.shape[1])
    apart = start[:n].mean(axis=0) - start[n:].mean(axis=0)
    descent.trial[:] = start.T.ravel() / np.sqrt(np.sum(start[:n].var(axis=0) + start[n:].var(axis=0) + apart**2))
    restart(descent)
    in_slices(partial(descend, problem, new_workspace(problem), n, descent, step, stopping), 4 * known.size)
    return Solution(descent.state[LOSS], descent.best.reshape(-1, len(start)).T, bool(descent.state[CONVERGED]))


def _targets(problem: Problem, m: int) -> Floats:
    """The anchors as distances of about 1, judges by objects."""
    sizes = np.sqrt(problem.known.sum(axis=1, keepdims=True))
    return np.where(problem.known > 0, problem.anchor * sizes, np.nan).reshape(-1, m)


def _starts(targets: Floats, n_dims: int, count: int, rng: np.random.Generator) -> list[Floats]:
    """Objects by double centring (Schönemann 1970), then ever more at random; judges among their favourites."""
    products = np.nan_to_num(centred_rows(centred_rows(targets**2).T).T)
    squares, axes = principal_axes(products, n_dims)
    guess = np.zeros((targets.shape[1], n_dims))
    guess[:, : axes.shape[1]] = axes * (squares[:n_dims] / squares[:1]) ** 0.25 * np.sqrt(len(guess))
    liking = np.nan_to_num(np.exp(-3 * (targets - np.nanmin(targets, axis=1, keepdims=True))))
    liking /= liking.sum(axis=1, keepdims=True)
    starts = []
    for noise in np.geomspace(0.3, 5, count) * np.r_[0.01, np.ones(count - 1)]:
        objects = guess + noise * rng.normal(size=guess.shape)
        starts.append(np.vstack([liking @ objects + 0.01 * rng.normal(size=(len(liking), n_dims)), objects]))
    return starts


def _placed(problem: Problem, objects: Floats, judges: Floats | None, offsets: Floats, model: Model) -> Floats:
    """Each judge at the best of many places, or left where they are: descent cannot take one past an object."""
    m = len(objects)
    places = objects.mean(axis=0) + offsets * objects.std(axis=0)
    reach = np.linalg.norm(places[:, None] - objects, axis=2)
    targets = _targets(problem, m)
    known, targets = (~np.isnan(targets)).astype(float), np.nan_to_num(targets)
    own = np.full_like(targets, reach.mean()) if judges is None else np.linalg.norm(judges[:, None] - objects, axis=2)
    unit = np.sum(known * own**2) / np.sum(targets * own)

    def merit(along: Floats, size: Floats) -> Floats:
        return along / np.sqrt(size) if model.by_row else 2 * unit * along - size

    result = np.empty((len(targets), objects.shape[1]))
    for part in chunks(len(targets), 2000):
        merits = merit(targets[part] @ reach.T, known[part] @ reach.T**2)
        result[part] = places[merits.argmax(axis=1)]
        if judges is not None:
            present = merit((targets * own)[part].sum(axis=1), (known * own**2)[part].sum(axis=1))
            result[part] = np.where((present >= merits.max(axis=1))[:, None], judges[part], result[part])
    return np.vstack([result, objects])
