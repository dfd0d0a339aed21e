"""A map for each judge."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..base.choices import JudgeLevel, Level, PanelKind, Ties
from ..compute import Floats, generator, run
from ..data import Panel
from ..scaling.collapse import collapsed
from ..scaling.engine import Stopping, prepare, solve
from ..scaling.principal import principal_coordinates
from ..scaling.robust import robust_points
from .answers import Answers, answers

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
    n, p = answers.seen.shape
    as_given = fit == "auto" and answers.kind in ("coordinates", "sorting")
    own_dims = max(n_dims, _own_dimensions(answers)) if as_given else n_dims
    maps = JudgeMaps(np.full((n, p, own_dims), np.nan), np.full(n, np.nan), np.full(n, "as given", object))
    counts = answers.seen.sum(axis=1)
    for m in np.unique(counts):
        judges = np.flatnonzero(counts == m)
        objects = np.nonzero(answers.seen[judges])[1].reshape(-1, m)
        first, second = np.triu_indices(m, 1)
        values = answers.distances[judges[:, None], objects[:, first], objects[:, second]]
        points = principal_coordinates(values, own_dims)
        if m <= n_dims + 1 and m < p:
            maps.fits[judges] = "pooled"
        elif not as_given:
            chosen = _automatic(answers.kind, m, n_dims) if fit == "auto" else fit
            points, maps.stress[judges], maps.fits[judges] = _scaled(values, points, chosen, ties, seed, published)
        sizes = np.sqrt(np.nanmean(values**2, axis=1) * (m - 1) / (p - 1) / (points**2).sum(axis=(1, 2)))
        maps.points[judges[:, None], objects] = points * sizes[:, None, None]
    return maps


def randomly_turned(points: Floats, seed: int) -> Floats:
    """Maps under random rotations, so that an axis which alignment leaves free points nowhere in particular."""
    q, r = np.linalg.qr(generator(seed, "turns").normal(size=(len(points), points.shape[2], points.shape[2])))
    return points @ (q * np.sign(np.diagonal(r, axis1=1, axis2=2))[:, None])


def _own_dimensions(answers: Answers) -> int:
    if answers.kind == "coordinates":
        return answers.cube.shape[2]
    return int((np.diff(np.sort(answers.cube[..., 0], axis=1)) > 0).sum(axis=1).max())  # groups less one


def _automatic(kind: PanelKind, n_objects: int, n_dims: int) -> JudgeLevel:
    """Rank order pins a map down only with enough objects and few ties."""
    return "ordinal" if n_objects >= 4 * n_dims and kind != "checks" else "ratio"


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


def scree(panel: Panel, judges: pd.Index, max_dims: int, settings: Mapping[str, Any]) -> pd.DataFrame:
    """Stress by dimensions, with one kind of fit throughout, for up to 200 of the judges."""
    ordered = panel.canonical()
    everyone = answers(ordered)
    kept = np.flatnonzero(ordered.judges.isin(judges))
    some = everyone.of(generator(settings["seed"], "scree").permutation(kept)[:200])
    n_objects = int(np.median(some.seen.sum(axis=1)))
    fit = _automatic(panel.kind, n_objects, settings["n_dims"]) if settings["level"] == "auto" else settings["level"]
    rows = {}
    for n_dims in range(1, max(min(max_dims, n_objects - 2), 1) + 1):
        maps = judge_maps(
            some, n_dims, fit, settings["ties"], settings["seed"], published=settings["preset"] == "paper"
        )
        stress = np.nan_to_num(maps.stress)
        rows[n_dims] = [stress.mean(), *np.quantile(stress, [0.25, 0.75])]
    return pd.DataFrame(rows, ["stress", "lower_quartile", "upper_quartile"]).T.rename_axis("dimensions")
