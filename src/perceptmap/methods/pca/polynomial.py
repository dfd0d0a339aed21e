"""Nonlinear factor analysis (McDonald 1962; Carroll 1969): each variable is a polynomial of a few factors."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result, of_people
from perceptmap.compute import DEFAULT_SEED, Floats, generator, run, threads
from perceptmap.data import TableLike, as_table, canonical_order, check_count, coordinate_frame
from perceptmap.methods.statistics.decomposition import constant_note, labelled_signs, principal_axes, varies
from perceptmap.methods.statistics.transformations import transformed

from .surfaces import Surface, best_surface, held_out_errors, monomials, powers, refined

MOST_DEGREE = 4
_SAMPLE, _FOLDS = 400, 5  # Starts and degrees are compared on this many objects.
_NEGLIGIBLE = 0.005  # share of the variance, which is not worth another degree
_PER_TERM = 4  # objects, at least, for each coefficient of a variable


@dataclass(frozen=True, eq=False, repr=False)
class PolynomialFit(Result):
    """Factors of which the variables are polynomials.

    Attributes
    ----------
    coordinates : DataFrame, objects by factors
        The scores: uncorrelated, with mean 0 and variance 1.
    coefficients : DataFrame, variables by terms
        Each variable's polynomial, in its own units.
    communalities : Series
        The share of each variable's variance that its polynomial holds.
    r2, linear_r2 : float
        The share of all the variance that the model holds, and that as many principal components do.
    validation : DataFrame
        For each `degree`, and for one more linear factor: the share `r2` of held-out values that was predicted, the
        `gain` on the linear model, and its `standard_error`.
    components, curve : DataFrame
        In the plane of two principal components: the objects, and points along the first factor.
    """

    coordinates: pd.DataFrame
    coefficients: pd.DataFrame
    communalities: pd.Series
    r2: float
    linear_r2: float
    validation: pd.DataFrame
    components: pd.DataFrame
    curve: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    @property
    def degree(self) -> int:
        """Of the polynomials. At 1 the factors are the principal components."""
        return self.settings["degree"]

    def predict(self, scores: TableLike) -> pd.DataFrame:
        """The variables that the model expects at some factor scores, (objects, factors)."""
        table, n_dims = as_table(scores), self.coordinates.shape[1]
        if table.frame.shape[1] != n_dims:
            raise InputError(f"Expected a column for each of the {n_dims} factors; got {table.frame.shape[1]}.")
        values = monomials(table.numbers(), self.degree) @ self.coefficients.to_numpy().T
        return pd.DataFrame(values, table.frame.index, self.coefficients.index)


def polynomial_factors(
    table: TableLike,
    n_dims: int = 1,
    *,
    degree: int | None = None,
    transform: str | None = None,
    standardize: bool = True,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> PolynomialFit:
    """Sum up variables that rise and fall along a gradient, which principal components bend into a horseshoe.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        Numbers, with no gaps.
    n_dims : int, default=1
        Factors, up to 3.
    degree : int, default=None
        Of the polynomials, up to 4. By default the lowest whose cross-validation is about as good as the best,
        and 1 unless a curve beats the straight model by two standard errors.
    transform : str, default=None
        Applied to amounts first, as in `dissimilarities`. The polynomials are then of the transformed values.
    standardize : bool, default=True
        Give the variables equal variance.
    seed : int, default=1
        Seed of the folds.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    PolynomialFit
        `coordinates` (n_objects, n_dims), `coefficients`, `degree`, `r2` and the cross-`validation`.

    References
    ----------
    McDonald, R. P. (1962). A general approach to nonlinear factor analysis. Psychometrika.

    Examples
    --------
    >>> import numpy as np
    >>> import perceptmap as pm
    >>> t = np.linspace(-1, 1, 60)
    >>> noise = np.random.default_rng(0).normal(0, 0.05, (60, 4))
    >>> fit = pm.polynomial_factors(np.c_[t, t**2, t + t**2, t - t**2] + noise)
    >>> fit.degree, round(fit.r2, 2), round(fit.linear_r2, 1)
    (2, 0.99, 0.6)
    """
    data = as_table(table)
    order = canonical_order(data.frame.index)
    values, said = data.numbers(), list[str]()
    if transform:
        values, _, said = transformed(data.frame, values, transform)
    values = values[order]
    notes = (*said, *constant_note(data.frame.columns, kept := varies(values)))
    values, names = values[:, kept], data.frame.columns[kept].rename("variable")
    if len(names) < 2 or len(values) < 10:
        raise InputError("Polynomial factors need at least ten objects and two variables that vary.")
    check_count("n_dims", n_dims, 1, min(3, len(names) - 1), " for this table")
    most = max(d for d in range(1, MOST_DEGREE + 1) if d == 1 or len(powers(n_dims, d)) * _PER_TERM <= len(values))
    check_count("degree", 1 if degree is None else degree, 1, most, f" for {len(values):,} objects")
    centre = values.mean(axis=0)
    scale = values.std(axis=0) if standardize else np.full(len(names), np.sqrt(values.var(axis=0).mean()))
    y = (values - centre) / scale
    with threads(n_jobs):
        squares, axes = principal_axes(y, max(n_dims, 2))
        check_count("n_dims", n_dims, 1, len(squares), " for this table")
        sample = y[generator(seed, "folds").permutation(len(y))[:_SAMPLE]]
        degrees = range(1, max(degree or 0, min(most, 5 - n_dims)) + 1)
        validation, chosen = _validated(sample, [(n_dims, d) for d in degrees] + [(n_dims + 1, 1)])
        chosen = degree or chosen
        found = refined(y, best_surface(sample, n_dims, chosen), 6) if chosen > 1 else None
    scores = _oriented(y @ axes[:, :n_dims] if found is None else found.scores, y, data.frame.index[order])
    surface = Surface.through(y, scores, chosen)
    coefficients = surface.coefficients * scale
    coefficients[0] += centre
    back, objects = np.argsort(order), data.frame.index.rename("object")
    plane = axes[:, :2] * labelled_signs(y @ axes[:, :2], objects[order])
    errors, totals = ((y - surface.fitted) ** 2).sum(axis=0), (y**2).sum(axis=0)
    steps = np.outer(np.linspace(scores[:, 0].min(), scores[:, 0].max(), 100), np.eye(n_dims)[0])
    return PolynomialFit(
        coordinates=coordinate_frame(scores[back], objects),
        coefficients=pd.DataFrame(coefficients.T, names, [*map(_term_name, powers(n_dims, chosen))]),
        communalities=pd.Series(1 - errors / totals, names, name="communality"),
        r2=float(1 - errors.sum() / totals.sum()),
        linear_r2=float(squares[:n_dims].sum() / totals.sum()),
        validation=validation,
        components=coordinate_frame((y @ plane)[back], objects),
        curve=coordinate_frame(monomials(steps, chosen) @ surface.coefficients @ plane, pd.RangeIndex(len(steps))),
        settings={"n_dims": n_dims, "degree": chosen, "validated": degree is None, "standardize": standardize}
        | {"transform": transform, "seed": seed}
        | of_people(data.people),
        notes=data.notes_unweighted + notes,
    )


def _validated(y: Floats, models: list[tuple[int, int]]) -> tuple[pd.DataFrame, int]:
    """How well each model of (factors, degree) predicts held-out objects, and the degree to take."""
    folds = np.arange(len(y)) % _FOLDS
    tasks = [(model, folds == fold) for model in models for fold in range(_FOLDS)]
    parts = run(lambda t: held_out_errors(y[~t[1]], y[t[1]], *t[0]), tasks, "Cross-validating")
    errors = np.concatenate(parts).reshape(len(models), -1) / (y**2).sum(axis=1).mean()

    def against(model: int) -> tuple[Floats, Floats]:
        gains = errors[model] - errors
        return gains.mean(axis=1), gains.std(axis=1, ddof=1) / np.sqrt(len(y))

    gain, error = against(0)
    lead, doubt = against(best := int(gain[:-1].argmax()))
    near = (lead + doubt >= -_NEGLIGIBLE) & (gain > 2 * error)
    columns = {"r2": 1 - errors.mean(axis=1), "gain": gain, "standard_error": error}
    table = pd.DataFrame(models, columns=["factors", "degree"]).assign(**columns)
    return table, models[int(near.argmax())][1] if near[: best + 1].any() else 1


def _term_name(factors: tuple[int, ...]) -> str:
    """(0, 0, 1) is "dim1^2 dim2"."""
    parts = [f"dim{axis + 1}" + (f"^{power}" if power > 1 else "") for axis, power in Counter(factors).items()]
    return " ".join(parts) or "constant"


def _oriented(scores: Floats, y: Floats, labels: pd.Index) -> Floats:
    """Any linear change of the factors fits alike. These are uncorrelated, and the first follows the variables best."""
    white = np.linalg.svd(scores - scores.mean(axis=0), full_matrices=False).U
    white = white @ np.linalg.svd(white.T @ y, full_matrices=False).U * np.sqrt(len(y) - 1)
    return white * labelled_signs(white, labels)
