"""Constrained ordination: dbRDA, RDA and CCA, as the principal axes of what a linear model holds."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Remedy, Result
from perceptmap.base.choices import Ordination, TermOrder
from perceptmap.compute import DEFAULT_SEED, Floats, threads
from perceptmap.data import TableLike, as_table, check_choice, check_count, coordinate_frame, dimension_names
from perceptmap.data.dissimilarities import check_complete
from perceptmap.methods.linear_model.axes import constraints, model_tests
from perceptmap.methods.linear_model.design import Design
from perceptmap.methods.linear_model.formulas import term_name
from perceptmap.methods.linear_model.inputs import Response, check_permutations, compared, is_matrix, table_variation
from perceptmap.methods.linear_model.interactions import mixed_model
from perceptmap.methods.linear_model.metadata import design_of
from perceptmap.methods.linear_model.nesting import Random
from perceptmap.methods.linear_model.permutation import Shuffles, Test
from perceptmap.methods.linear_model.terms import term_table
from perceptmap.methods.linear_model.variation import MatrixVariation, TableVariation, Variation
from perceptmap.methods.proximity.counts import are_species
from perceptmap.methods.statistics.decomposition import labelled_signs

from .envfit import species_scores

_TESTED_AXES = 4


@dataclass(frozen=True, eq=False, repr=False)
class ConstrainedFit(Result):
    """A map of the differences that some variables account for.

    Attributes
    ----------
    coordinates : DataFrame, objects by dimensions
        The objects, placed by their own data (the "WA" scores). Distances are in the units of the data. Where the
        model has fewer axes than the map, the last are the principal axes of what it leaves.
    fitted : DataFrame, objects by dimensions
        Where the variables predict them (the "LC" scores).
    eigenvalues : Series
        Of all constrained axes: sums of squares for dbRDA, variances for RDA, and inertias for CCA.
    explained : Series
        The share of the total that each axis of the map holds.
    r2, r2_adjusted, f, p : float
        The share that the whole model holds, the same less what chance would give, and the model's test. If its terms
        have different errors, that is the test of the surest set, with Bonferroni's correction.
    table, axis_tests : DataFrame
        `df`, `ss`, `r2`, `f` and `p` by term, as in `permanova`, and for up to four axes, each after those before.
    arrows : DataFrame, quantities by dimensions
        Correlations with the fitted scores.
    species : DataFrame or None, columns of the table by dimensions
        Loadings for RDA, principal coordinates for CCA, and weighted averages for dbRDA of amounts. Those that
        contribute most come first; for dbRDA, the most abundant.
    variables : DataFrame
        The variables of the model, for the objects that were mapped.
    """

    coordinates: pd.DataFrame
    fitted: pd.DataFrame
    eigenvalues: pd.Series
    explained: pd.Series
    r2: float
    r2_adjusted: float
    f: float
    p: float
    table: pd.DataFrame
    axis_tests: pd.DataFrame
    arrows: pd.DataFrame
    species: pd.DataFrame | None
    variables: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]


def constrained_ordination(
    response: Response,
    data: TableLike | pd.Series,
    formula: str = ".",
    *,
    method: Ordination = "dbrda",
    n_dims: int = 2,
    metric: str | None = None,
    transform: str | None = None,
    standardize: bool = False,
    by: TermOrder = "terms",
    strata: Hashable | None = None,
    random: Random = (),
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> ConstrainedFit:
    """Map the part of the differences between objects that outside variables account for, and test it.

    Parameters
    ----------
    response : Table or DataFrame of shape (n_objects, n_species), or Dissimilarities
        Only dbRDA takes dissimilarities, which may also be a square or a condensed vector.
    data : Table, DataFrame or Series of shape (n_objects, n_variables)
        The metadata, matched by label. Objects with a gap in a variable of the model are left out.
    formula : str, default="."
        The terms, as for `permanova`. `Condition(x)` removes x first, which gives a partial ordination.
    method : {"dbrda", "rda", "cca"}, default="dbrda"
        Constrain classical scaling, principal components, or correspondence analysis.
    n_dims : int, default=2
        Dimensions of the map.
    metric : str, default=None
        For dbRDA of a table, as in `dissimilarities`. By default it is chosen as by `permanova`.
    transform : str, default=None
        For a table of amounts, as in `dissimilarities`: "hellinger" is usual before RDA, and the default for counts
        whose totals differ widely. "none" leaves those as they stand.
    standardize : bool, default=False
        Give the table's columns equal variance. Not for CCA.
    by : {"terms", "margin"}, default="terms"
        Test each term after those before it, or after all others.
    strata : label, default=None
        A column of blocks or subjects, as for `permanova`.
    random : label, sequence of labels or "none", default=()
        Random factors, as for `permanova`. They are the errors of the tests, and do not shape the map.
    n_permutations : int, default=999
        Shuffles for each test; 0 for no tests.
    seed : int, default=1
        Seed of the shuffles.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    ConstrainedFit
        `coordinates` (n_objects, n_dims), `eigenvalues`, `r2`, `p`, and tests by term (`table`) and by axis.

    References
    ----------
    ter Braak, C. J. F. (1986). Canonical correspondence analysis. Ecology.
    McArdle, B. H. and Anderson, M. J. (2001). Fitting multivariate models to community data. Ecology.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plants = pm.read_table("examples/simulated_meadow_species.csv")
    >>> sites = pm.read_metadata("examples/simulated_meadow_sites.csv")
    >>> fit = pm.constrained_ordination(plants, sites, "Land use + Moisture", method="cca")
    >>> len(fit.eigenvalues), fit.p
    (3, 0.001)
    """
    check_choice("method", method, get_args(Ordination))
    check_choice("by", by, get_args(TermOrder))
    check_permutations(n_permutations)
    is_table = not is_matrix(response) or (method != "dbrda" and _may_be_table(response))
    table = as_table(response) if is_table else None  # type: ignore[arg-type]
    shuffles, columns = Shuffles(n_permutations, seed), None
    with threads(n_jobs):
        variation: Variation
        if method == "dbrda":
            given = compared(response, metric, transform, standardize, asked_by="metric")
            check_complete(given)
            notes = list(given.notes)
            design = design_of(data, formula, given.labels, notes, given.people, strata=strata, random=random)
            variation = MatrixVariation.of(given, design.rows)
        elif table is None or metric:
            what = "a metric" if metric else "dissimilarities"
            raise InputError(f"{method.upper()} works on the table itself.", Remedy(f"For {what}", method="dbrda"))
        else:
            notes = list(table.notes)
            design = design_of(data, formula, table.frame.index, notes, table.people, strata=strata, random=random)
            variation, columns = table_variation(table.frame.iloc[design.rows], method, transform, standardize, notes)
        check_count("n_dims", n_dims, 1, len(design) - 1)
        model = mixed_model(variation, design, notes)
        terms = term_table(model, by, shuffles, notes)
        removed, basis = design.bases(design.conditions, constraints(design), roots=variation.roots)
        values, turn = np.linalg.eigh(basis.T @ variation.times(basis))
        values, axes = values[::-1], basis @ turn[:, ::-1]
        if not (rank := int((values > 1e-10 * variation.total).sum())):
            raise InputError("accounts for none of the differences, so there is nothing to map.", option="formula")
        whole, axis_tests = model_tests(model, axes, values[: min(rank, _TESTED_AXES)], shuffles)
        shown, sizes, points = _map(variation, removed, axes, values[:rank], n_dims, notes)
    roots = np.ones((len(design), 1)) if variation.roots is None else variation.roots[:, None]
    labels = design.variables.index
    signs = labelled_signs(points / roots, labels)
    shown, coordinates = shown * signs, coordinate_frame(points * signs / roots, labels)
    species = None
    if isinstance(variation, TableVariation) and columns is not None:
        species = _species(variation.values.T @ shown, columns)
    elif table is not None and are_species(table.frame):
        species = species_scores(coordinates, table.frame.iloc[design.rows])
    divisor, r2 = len(design) - 1 if method == "rda" else 1, float(values.sum() / variation.total)
    if model.design.random:
        adjusted = _beyond_errors(r2, terms, design)
    else:
        adjusted = _adjusted_r2(r2, whole, terms, removed.shape[1], method)
    return ConstrainedFit(
        coordinates=design.as_given(coordinates),
        fitted=design.as_given(coordinate_frame(shown * np.sqrt(sizes) / roots, labels)),
        eigenvalues=pd.Series(values[:rank] / divisor, dimension_names(rank), name="eigenvalue"),
        explained=pd.Series(sizes / variation.total, coordinates.columns, name="share"),
        r2=r2,
        r2_adjusted=adjusted,
        f=whole.f,
        p=whole.p,
        table=terms,
        axis_tests=axis_tests,
        arrows=design.correlations(shown, roots),
        species=species,
        variables=design.shown,
        settings={"method": method, "formula": formula, "n_dims": n_dims, "metric": metric, "transform": transform}
        | {"standardize": standardize, "by": by, "strata": strata, "n_permutations": n_permutations, "seed": seed}
        | model.design.settings,
        notes=tuple(notes),
    )


def _may_be_table(matrix: Response) -> bool:
    """A plain square array that is not symmetric may be a table of as many species as objects."""
    return isinstance(matrix, np.ndarray) and matrix.ndim > 1 and not np.allclose(matrix, matrix.T)


def _species(loadings: Floats, divisors: pd.Series) -> pd.DataFrame:
    """The scores of a table's columns: the heaviest first, and of equal ones those that load most."""
    scores = coordinate_frame(loadings / divisors.to_numpy()[:, None], divisors.index.rename("species"))
    scores = scores.iloc[np.argsort(-np.linalg.norm(loadings, axis=1), kind="stable")]
    return scores.iloc[np.argsort(-divisors.to_numpy(), kind="stable")]


def _adjusted_r2(r2: float, whole: Test, terms: pd.DataFrame, n_removed: int, method: Ordination) -> float:
    """Ezekiel's adjustment, which for CCA has to be found by permutation (Peres-Neto and others 2006)."""
    residual, total = terms.iloc[-2], terms.iloc[-1]
    chance = whole.chance if method == "cca" else whole.df / (whole.df + residual["df"])
    adjusted = (r2 - chance * (r2 + residual["r2"])) / (1 - chance)
    return float(adjusted * total["df"] / (total["df"] + 1 - n_removed))


def _beyond_errors(r2: float, terms: pd.DataFrame, design: Design) -> float:
    """With random factors, chance gives each term its share divided by its F."""
    own = terms.loc[[term_name(term) for term in constraints(design)]]
    return r2 - float((own["r2"] / own["f"])[own["df"] > 0].sum(skipna=False))


def _map(
    variation: Variation, removed: Floats, axes: Floats, values: Floats, n_dims: int, notes: list[str]
) -> tuple[Floats, Floats, Floats]:
    """The map's axes, their sums of squares, and the weighted scores on them."""
    shown, sizes = axes[:, : min(n_dims, len(values))], values[:n_dims]
    points = variation.times(shown) / np.sqrt(sizes)
    points -= removed @ (removed.T @ points)
    if not (lacking := n_dims - len(sizes)):
        return shown, sizes, points
    held, n = np.hstack([removed, axes]), len(axes)

    def left(vector: Floats) -> Floats:
        image = variation.times(vector - held @ (held.T @ vector)) / variation.total
        return image - held @ (held.T @ image)

    if n <= max(200, 4 * lacking):
        more, vectors = (part[..., -lacking:] for part in np.linalg.eigh(left(np.eye(n))))
    else:
        operator = scipy.sparse.linalg.LinearOperator((n, n), left, dtype=float)
        more, vectors = scipy.sparse.linalg.eigsh(operator, lacking, which="LA", v0=np.cos(np.arange(n)), tol=1e-10)
    more = np.where(more > 1e-10, more * variation.total, 0)[::-1]
    vectors = vectors[:, ::-1] * (more > 0)
    notes.append(f"The model has too few axes for the map, so from dimension {len(sizes) + 1} it shows what is left.")
    return np.hstack([shown, vectors]), np.r_[sizes, more], np.hstack([points, vectors * np.sqrt(more)])
