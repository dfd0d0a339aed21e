"""A map for each judge."""

from typing import NamedTuple

import numpy as np

from perceptmap.base.choices import JudgeLevel, Level, Ties
from perceptmap.compute import Floats, generator, run
from perceptmap.methods.mds.collapse import collapsed
from perceptmap.methods.mds.engine import Stopping, prepare, solve
from perceptmap.methods.mds.principal import principal_coordinates
from perceptmap.methods.mds.robust import robust_points
from perceptmap.methods.panel.answers import Answers

_ACCELERATED = Stopping(relative=1e-6, absolute=1e-9)
_SMACOF = Stopping(relative=0.0, absolute=1e-6, max_steps=1000, accelerate=False)


class JudgeMaps(NamedTuple):
    """Maps, and how each was made."""

    points: Floats  # (judges, objects, dimensions), NaN where not seen
    stress: Floats
    fits: np.ndarray


def judge_maps(
    answers: Answers, n_dims: int, fit: JudgeLevel, ties: Ties, seed: int, *, published: bool = False
) -> JudgeMaps:
    """Each judge's map, from their own classical start, at the size of their own distances.

    With "auto" a sheet or a sorting is kept as it is. A judge with no more objects than fit exactly in the
    map's dimensions gets those exact positions, and so enters a pooled fit.
    """
    n, p = answers.compared.shape
    as_given = fit == "auto" and answers.own_dimensions > 0
    own_dims = max(n_dims, answers.own_dimensions) if as_given else n_dims
    maps = JudgeMaps(np.full((n, p, own_dims), np.nan), np.full(n, np.nan), np.full(n, "as given", object))
    counts = answers.compared.sum(axis=1)
    for m in np.unique(counts):
        judges = np.flatnonzero(counts == m)
        objects = np.nonzero(answers.compared[judges])[1].reshape(-1, m)
        first, second = np.triu_indices(m, 1)
        values = answers.distances[judges[:, None], objects[:, first], objects[:, second]]
        points = principal_coordinates(values, own_dims)
        if m <= n_dims + 1 and m < p:
            maps.fits[judges] = "pooled"
        elif not as_given:
            chosen = automatic_level(answers, m, n_dims) if fit == "auto" else fit
            points, maps.stress[judges], maps.fits[judges] = _scaled(values, points, chosen, ties, seed, published)
        sizes = np.sqrt(np.nanmean(values**2, axis=1) * (m - 1) / (p - 1) / (points**2).sum(axis=(1, 2)))
        maps.points[judges[:, None], objects] = points * sizes[:, None, None]
    return maps


def randomly_turned(points: Floats, seed: int) -> Floats:
    """Maps under random rotations, so that an axis which alignment leaves free points nowhere in particular."""
    q, r = np.linalg.qr(generator(seed, "turns").normal(size=(len(points), points.shape[2], points.shape[2])))
    return points @ (q * np.sign(np.diagonal(r, axis1=1, axis2=2))[:, None])


def automatic_level(answers: Answers, n_objects: int, n_dims: int) -> JudgeLevel:
    """Rank order pins a map down only with enough objects and few ties."""
    return "ordinal" if n_objects >= 4 * n_dims and not answers.kind.binary else "ratio"


def _scaled(values: Floats, start: Floats, fit: JudgeLevel, ties: Ties, seed: int, published: bool) -> JudgeMaps:
    fits = np.full(len(values), fit, object)
    if fit == "classical":
        return JudgeMaps(start, solve(prepare(values), start, Stopping(max_steps=0)).stress, fits)
    if fit == "robust":
        points = np.array(run(lambda row: robust_points(row, start.shape[2], seed), list(values), "Mapping"))
        return JudgeMaps(points, solve(prepare(values), points, Stopping(max_steps=0)).stress, fits)
    level: Level = fit if fit in ("ordinal", "interval") else "ratio"
    if published:  # SMACOF's first step takes the dissimilarities themselves as disparities.
        start = solve(prepare(values), start, _SMACOF._replace(max_steps=1)).points
    points, stress, *_ = solve(prepare(values, level, ties), start, _SMACOF if published else _ACCELERATED, "Mapping")
    if level != "ratio" and not published and (again := collapsed(values, points, stress)).any():
        points[again], stress[again], *_ = solve(prepare(values[again]), start[again], _ACCELERATED)
        fits[again] = f"ratio ({level} collapsed)"
    return JudgeMaps(points, stress, fits)
