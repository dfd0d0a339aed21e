"""Scaling by stress, with axes that are linear combinations of outside variables (de Leeuw and Heiser 1980)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, Result, counted, of_people
from perceptmap.base.choices import Level, Ties
from perceptmap.compute import DEFAULT_SEED, Floats, checkpoint, generator, run, threads
from perceptmap.data import Dissimilarities, TableLike, check_count, coordinate_frame
from perceptmap.data.metadata import is_categorical
from perceptmap.data.pairs import among
from perceptmap.methods.linear_model.design import Design
from perceptmap.methods.linear_model.formulas import term_name
from perceptmap.methods.linear_model.inputs import Response, compared
from perceptmap.methods.linear_model.metadata import design_of
from perceptmap.methods.mds.analysis import mds
from perceptmap.methods.mds.engine import Problems, Stopping
from perceptmap.methods.mds.engine.descent import CONVERGED, LOSS, advance, new_descent, restart
from perceptmap.methods.mds.engine.fit_kernels import evaluate, new_workspace
from perceptmap.methods.mds.least_squares.assessment import assess
from perceptmap.methods.mds.least_squares.fit import SMALL
from perceptmap.methods.mds.least_squares.model import Model
from perceptmap.methods.procrustes import principal_rotation
from perceptmap.methods.statistics.decomposition import labelled_signs


@dataclass(frozen=True, eq=False, repr=False)
class ConstrainedMdsFit(Result):
    """A map on which each object's place is a linear function of its variables.

    Attributes
    ----------
    coordinates : DataFrame, objects by dimensions
        In the units of the dissimilarities.
    coefficients : DataFrame, effects by dimensions
        How far an object moves for one unit of a quantity, or for being in a group rather than the first.
    arrows : DataFrame, quantities by dimensions
        Correlations with the axes.
    stress, free_stress : float
        Kruskal's stress-1, and that of the best map without the constraint.
    variables : DataFrame
        The variables of the model, for the objects that were mapped.
    """

    coordinates: pd.DataFrame
    coefficients: pd.DataFrame
    arrows: pd.DataFrame
    stress: float
    free_stress: float
    converged: bool
    n_starts: int
    n_repeats: int
    variables: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]


def constrained_mds(
    dissimilarities: Response,
    data: TableLike | pd.Series,
    formula: str = ".",
    *,
    n_dims: int = 2,
    level: Level = "ratio",
    ties: Ties = "primary",
    n_starts: int = 12,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> ConstrainedMdsFit:
    """The map of least stress among those whose axes are combinations of outside variables.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,), or a table
        Pairs may be missing. A table's rows are compared as by `permanova`.
    data : Table, DataFrame or Series of shape (n_objects, n_variables)
        The metadata, matched by label. Objects with a gap in a variable of the model are left out.
    formula : str, default="."
        The terms, as for `permanova`, but without `Condition`.
    n_dims : int, default=2
        Dimensions of the map.
    level : {"ratio", "interval", "spline", "ordinal"}, default="ratio"
        As for `mds`.
    ties : {"primary", "secondary"}, default="primary"
        As for `mds`.
    n_starts : int, default=12
        The first is the nearest to the free map, and the rest are random.
    seed : int, default=1
        Seed of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    ConstrainedMdsFit
        `coordinates` (n_objects, n_dims), `coefficients`, and the `stress` beside the `free_stress`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plants = pm.dissimilarities(pm.read_table("examples/simulated_meadow_species.csv"), "bray-curtis")
    >>> sites = pm.read_metadata("examples/simulated_meadow_sites.csv")
    >>> fit = pm.constrained_mds(plants, sites, "Land use + Moisture", level="ordinal")
    >>> fit.coefficients.index.tolist()
    ['Land use = Grazed', 'Land use = Mown', 'Moisture']
    """
    check_count("n_starts", n_starts, 1, 10_000)
    with threads(n_jobs):
        given = compared(dissimilarities)
        notes = list(given.notes)
        design = design_of(data, formula, given.labels, notes, given.people, random="none")
        if design.conditions:
            raise InputError("holds a Condition, which a fit by stress cannot remove. Use dbRDA.", option="formula")
        basis, labels = design.bases([], design.terms)[1], design.variables.index
        if isinstance(n_dims, int) and n_dims > (rank := basis.shape[1]):
            text = f"The terms span only {counted(rank, 'dimension')}. Add terms, or map fewer."
            raise InputError(text, Remedy("To keep these terms", n_dims=rank))
        values = among(given.values, design.rows)
        free = mds(Dissimilarities(values, labels), n_dims, level=level, ties=ties, seed=seed)
        model = Model(values, None, n_dims, level, ties)
        problems = model.exact_up_to(SMALL)
        starts = generator(seed, "constrained").normal(size=(n_starts, n_dims, basis.shape[1]))
        nearest = free.coordinates.to_numpy().T @ basis
        starts[0] = nearest + 1e-3 * np.abs(free.coordinates.to_numpy()).max() * starts[0]
        starts *= np.sqrt((len(model) - 1) / 2) / np.linalg.norm(starts, axis=(1, 2), keepdims=True)
        runs = run(lambda start: _descend(problems, basis, start, Stopping(1e-6, 1e-12, 300)), [*starts], "Scaling")
        roots = np.sqrt([loss for loss, *_ in runs])
        finish = Stopping(1e-11, 1e-18, 3000) if len(model) <= SMALL else Stopping(1e-6, 1e-12, 3000)
        _, best, converged = _descend(problems, basis, runs[roots.argmin()][1], finish)
        fit = assess(model, (found := basis @ best.T) @ principal_rotation(found))
    points = fit.points * labelled_signs(fit.points, labels)
    lengths = np.linalg.norm(points, axis=0)
    unit_axes = points / np.where(lengths > 1e-6 * lengths.max(), lengths, np.inf)
    return ConstrainedMdsFit(
        coordinates=design.as_given(coordinate_frame(points, labels)),
        coefficients=_coefficients(_effects(design), points),
        arrows=design.correlations(unit_axes, np.ones((len(points), 1))),
        stress=fit.stress,
        free_stress=min(free.stress, fit.stress),
        converged=converged,
        n_starts=n_starts,
        n_repeats=int((roots <= roots.min() + 3e-4).sum()),
        variables=design.as_given(design.variables),
        settings={"formula": formula, "n_dims": n_dims, "level": level, "ties": ties, "seed": seed}
        | of_people(design.people),
        notes=(*notes, *free.notes),
    )


def _descend(problems: Problems, basis: Floats, start: Floats, stopping: Stopping) -> tuple[float, Floats, bool]:
    """The engine's descent, on coefficients (dimensions, basis). Gives the loss, those, and whether they settled."""
    work, descent = new_workspace(problems, len(start)), new_descent(start.size)
    step, per_pair = np.full(start.size, (len(basis) - 1) / 4), 2 / problems.targets.shape[1]
    descent.trial[:], going = start.ravel(), True
    restart(descent)
    while going:
        checkpoint()
        work.x[:] = descent.trial.reshape(start.shape) @ basis.T
        loss = evaluate(problems, 0, work)[0]
        descent.gradient[:] = per_pair * (work.gradients[0] @ basis).ravel()
        going = advance(descent, loss, step, stopping)
    return float(descent.state[LOSS]), descent.best.reshape(start.shape), bool(descent.state[CONVERGED])


def _coefficients(effects: pd.DataFrame, points: Floats) -> pd.DataFrame:
    """The regression of the points on the effects. These are scaled first, so that no unit makes one seem aliased."""
    centred = (effects - effects.mean()).to_numpy()
    sizes = np.linalg.norm(centred, axis=0).clip(1e-300)
    return coordinate_frame(np.linalg.lstsq(centred / sizes, points, 1e-9)[0] / sizes[:, None], effects.columns)


def _effects(design: Design) -> pd.DataFrame:
    """The model's columns by name. A factor's first group is left out where the term without the factor covers it."""
    effects: dict[str, Floats] = {}
    present = [set(), *map(set, design.terms)]
    for term in design.terms:
        products: dict[tuple[str, ...], Floats] = {(): np.ones(len(design))}
        for name in term:
            column = design.variables[name]
            parts = {str(name): column} | {f"{name}^{k}": column**k for k in range(2, design.degrees.get(name, 1) + 1)}
            if is_categorical(column):
                first = 1 if set(term) - {name} in present else 0
                levels = column.cat.remove_unused_categories().cat.categories[first:]
                parts = {f"{name} = {level}": column == level for level in levels}
            products = {(*k, key): v * part.to_numpy() for k, v in products.items() for key, part in parts.items()}
        effects |= {term_name(names): values for names, values in products.items()}
    return pd.DataFrame(effects).rename_axis(columns="effect")
