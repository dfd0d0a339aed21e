"""Individual differences scaling (Carroll and Chang 1970), fitted by least squares on distances."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Result, quoted
from perceptmap.base.choices import Level, Ties
from perceptmap.compute import DEFAULT_SEED, Floats, check_pairs, generator, in_slices, run, run_cancellable, threads
from perceptmap.data import Panel, axis_signs, check_choice, check_count, coordinate_frame
from perceptmap.methods.proximity.judges import judge_distances

from .engine import LEVELS, TIES, Problems, Stopping, prepare
from .engine.descent import CONVERGED, LOSS, new_descent, restart
from .engine.fit_kernels import new_workspace
from .indscal_kernels import fit_indscal
from .principal import principal_coordinates

_BYTES = {"ratio": 48, "interval": 104, "spline": 160, "ordinal": 96}  # for each judge and pair


@dataclass(frozen=True, eq=False, repr=False)
class IndscalFit(Result):
    """One space for all judges, whose axes each judge weights. The axes are not arbitrary: do not rotate them.

    Attributes
    ----------
    coordinates
        The group space, its most used axis first.
    weights
        Judges x dimensions, with a mean of 1 on each. A judge's map is `coordinates * weights.loc[judge] ** 0.5`.
    stress, stress_per_judge
        Stress-1 over all judges, each with a transformation of their own; and by judge.
    """

    coordinates: pd.DataFrame
    weights: pd.DataFrame
    stress: float
    stress_per_judge: pd.Series
    converged: bool
    n_starts: int
    n_repeats: int
    settings: Mapping[str, Any]
    notes: tuple[str, ...]


def indscal(
    panel: Panel | ArrayLike,
    n_dims: int = 2,
    *,
    level: Level = "ratio",
    ties: Ties = "primary",
    n_starts: int = 10,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> IndscalFit:
    """The group space and the judges' weights that match every judge's dissimilarities best.

    Parameters
    ----------
    panel : Panel or array of shape (n_judges, n_objects, n_objects)
        A Panel of any kind, or each judge's dissimilarities. Cells may be missing.
    n_dims : int, default=2
        Dimensions of the map.
    level : {"ratio", "interval", "spline", "ordinal"}, default="ratio"
        What the map must keep: the values, their differences, a smooth rising curve of them, or only their order.
    ties : {"primary", "secondary"}, default="primary"
        At the ordinal level, "primary" lets equal values get different distances; "secondary" does not.
    n_starts : int, default=10
        Independent fits, of which the best is kept.
    seed : int, default=1
        Of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    IndscalFit
        `coordinates` (n_objects, n_dims), `weights` (n_judges, n_dims), `stress` and `stress_per_judge`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> fit = pm.indscal(pm.read_panel("examples/simulated_risks.csv"))
    >>> fit.coordinates.shape, fit.weights.shape
    ((10, 2), (14, 2))
    """
    given = panel if isinstance(panel, Panel) else Panel.from_array(panel, "dissimilarities")
    check_choice("level", level, LEVELS)
    check_choice("ties", ties, TIES)
    check_count("n_dims", n_dims, 1, len(given.objects) - 1)
    check_count("n_starts", n_starts, 1, 10_000)
    check_pairs(
        len(given.objects), _BYTES[level] * len(given.judges), "For each judge, INDSCAL", advice="Use fewer judges."
    )
    ordered = given.canonical()
    distances = judge_distances(ordered.answer_kind, ordered.cube())
    values = distances[:, *np.triu_indices(len(given.objects), 1)]
    shares = (~np.isnan(values)).sum(axis=1) * (1.0 if ordered.weights is None else ordered.weights.to_numpy())
    usable = (np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)) & (shares > 0)
    notes: tuple[str, ...] = ()
    if not usable.all():
        notes = (f"Left out, having no weight or no differences: {quoted(ordered.judges[~usable], 50)}.",)
    if usable.sum() < 2:
        raise InputError(" ".join(("INDSCAL needs two judges or more. For one matrix, use mds.", *notes)))
    ordered.check_linked(~np.isnan(distances[usable]).all(axis=2))
    values = np.ascontiguousarray(values[usable] / np.sqrt(np.nanmean(values[usable] ** 2, axis=1, keepdims=True)))
    problems = run_cancellable(prepare, values.round(10), level, ties, size=10 * values.size)
    shares = shares[usable] / shares[usable].sum()
    descend = partial(_descend, problems, shares, n_dims)
    with threads(n_jobs):
        starts = _starts(values, n_dims, n_starts, seed)
        runs = run(lambda start: descend(start, Stopping(1e-6, 1e-10, 300)), starts, "Fitting")
    stresses = np.sqrt([loose.loss for loose in runs])
    best = descend(runs[stresses.argmin()].parameters, Stopping(1e-11, 1e-16, 5000))
    final = descend(best.parameters, Stopping(max_steps=0))
    space, weights = _space_and_weights(best.parameters, shares, n_dims)
    axes = np.argsort(-space.var(axis=0), kind="stable")
    judges = ordered.judges[usable]
    shown = given.judges[given.judges.isin(judges)]
    return IndscalFit(
        coordinates=coordinate_frame((space * axis_signs(space))[:, axes], ordered.objects).reindex(given.objects),
        weights=coordinate_frame(weights[:, axes], judges).reindex(shown),
        stress=float(np.sqrt(final.loss)),
        stress_per_judge=pd.Series(np.sqrt(final.by_judge), judges, name="stress").reindex(shown),
        converged=best.converged,
        n_starts=n_starts,
        n_repeats=int((stresses <= stresses.min() + 2e-4).sum()),
        settings={"n_dims": n_dims, "level": level, "ties": ties, "seed": seed},
        notes=given.notes + notes,
    )


def _starts(values: Floats, n_dims: int, count: int, seed: int) -> list[Floats]:
    """The classical map of the mean squares, then random views of its leading dimensions; all factors 1."""
    rng, counts = generator(seed, "indscal"), (~np.isnan(values)).sum(axis=0)
    pooled = np.sqrt(np.nansum(values**2, axis=0) / np.where(counts > 0, counts, np.nan))
    wide = principal_coordinates(pooled, n_dims + 2)
    spaces = wide @ rng.normal(size=(count, n_dims + 2, n_dims))
    spaces[0] = wide[:, :n_dims]
    spaces += 0.02 * spaces.std() * rng.normal(size=spaces.shape)
    factors = np.ones(len(values) * n_dims)
    return [np.r_[space.T.ravel() / np.sqrt(2 * space.var(axis=0).sum()), factors] for space in spaces]


def _space_and_weights(parameters: Floats, shares: Floats, n_dims: int) -> tuple[Floats, Floats]:
    """The centred group space, and the judges' weights, which average 1 on each axis."""
    space, factors = np.split(parameters, [-len(shares) * n_dims])
    space, weights = space.reshape(n_dims, -1).T, factors.reshape(-1, n_dims) ** 2
    means = shares @ weights
    return (space - space.mean(axis=0)) * np.sqrt(means), weights / np.maximum(means, 1e-300)


class _Run(NamedTuple):
    loss: float
    parameters: Floats  # the space, axis by axis, and then each judge's factors
    converged: bool
    by_judge: Floats  # the losses at the last trial, which may not be the best


def _descend(problems: Problems, shares: Floats, n_dims: int, start: Floats, stopping: Stopping) -> _Run:
    own = problems._replace(order=problems.order.copy())
    descent, losses = new_descent(len(start)), np.empty(len(shares))
    n = problems.steps.shape[1]
    step = np.r_[np.full(n * n_dims, (n - 1) / 4), np.repeat(0.5 / shares, n_dims)]
    descent.trial[:] = start
    restart(descent)
    work = new_workspace(own, n_dims)
    in_slices(partial(fit_indscal, own, shares, stopping, work, descent, step, losses), 4 * own.targets.size)
    return _Run(float(descent.state[LOSS]), descent.best, bool(descent.state[CONVERGED]), losses)
