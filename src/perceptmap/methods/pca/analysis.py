"""Principal components analysis (PCA): scores and loadings, for a biplot."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result, of_people, quoted
from perceptmap.base.choices import Association, Rotation
from perceptmap.compute import Floats
from perceptmap.data import Table, TableLike, as_table, check_choice, check_count, coordinate_frame, dimension_names
from perceptmap.data.dissimilarities import labelled_square
from perceptmap.methods.statistics.decomposition import (
    ROUNDING,
    constant_note,
    is_association,
    labelled_signs,
    principal_axes,
)
from perceptmap.methods.statistics.transformations import transformed

from .gaps import answered, completed
from .rotation import simple_structure


@dataclass(frozen=True, eq=False, repr=False)
class PcaFit(Result):
    """Principal components.

    Attributes
    ----------
    coordinates : DataFrame, objects by components
        The scores. Their variance is the eigenvalue, or 1 after a rotation.
    loadings : DataFrame, variables by components
        Eigenvectors times the roots of their eigenvalues; after a rotation, the pattern.
    weights : DataFrame, variables by components
        What the centred and scaled variables are multiplied by to give the scores.
    eigenvalues : Series
        Of all components, kept or not, before rotation.
    variables : DataFrame
        The `centre` and `scale` of each variable, and its `variance` after they were applied. If the table has
        empty cells, also its `base`.
    component_correlations : DataFrame
        The identity, unless the rotation is oblique.
    extremes : Series or None
        With a `transform`, what it took from each column of the table: its largest amount or, for "clr", the smallest.
    """

    coordinates: pd.DataFrame
    loadings: pd.DataFrame
    weights: pd.DataFrame
    eigenvalues: pd.Series
    variables: pd.DataFrame
    component_correlations: pd.DataFrame
    settings: Mapping[str, object]
    notes: tuple[str, ...]
    extremes: pd.Series | None = None

    @property
    def scores(self) -> pd.DataFrame:
        """The coordinates, by their name in factor analysis."""
        return self.coordinates

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable with each component; for cross-products, the cosine."""
        return (self.loadings @ self.component_correlations).div(np.sqrt(self.variables["variance"]), axis=0)

    @property
    def communalities(self) -> pd.Series:
        """The share of each variable's variance that the kept components hold."""
        return (self._held().sum(axis=1) / self.variables["variance"]).rename("communality")

    @property
    def explained(self) -> pd.Series:
        """The share of the total variance that each kept component holds, after any rotation."""
        return (self._held().sum() / self.variables["variance"].sum()).rename("share")

    def transform(self, table: TableLike) -> pd.DataFrame:
        """The scores of more objects. Variables are matched by label."""
        frame = as_table(table).frame
        if self.coordinates.empty:
            raise InputError("These components come from a matrix without means. Fit them to the table itself.")
        needed = self.variables.index if self.extremes is None else self.extremes.index
        if len(absent := needed.difference(frame.columns)):
            raise InputError(f"The table has no column {quoted(absent)}, which the components are made from.")
        values = Table(frame[needed]).numbers()
        if self.extremes is not None:
            values = transformed(frame[needed], values, str(self.settings["transform"]), self.extremes.to_numpy())[0]
            values = values[:, needed.get_indexer(self.variables.index)]
        scaled = (values - self.variables["centre"].to_numpy()) / self.variables["scale"].to_numpy()
        return coordinate_frame(scaled @ self.weights.to_numpy(), frame.index)

    def _held(self) -> pd.DataFrame:
        return self.loadings * (self.loadings @ self.component_correlations)


def pca(
    table: TableLike,
    n_dims: int | None = None,
    *,
    matrix: Association | None = None,
    transform: str | None = None,
    rotation: Rotation | None = None,
    kaiser: bool = True,
) -> PcaFit:
    """Sum up many variables in a few components.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        Empty cells are estimated by the EM algorithm, and rows with no answer are left out.
        Or a symmetric matrix of correlations or covariances, which gives loadings but no scores.
    n_dims : int, default=None
        The components to keep: by default two, or one if the table has no more.
    matrix : {"correlation", "covariance", "cross-products"}, default=None
        What is factored. By default correlations, which make the units of the variables irrelevant; after a
        `transform`, covariances, so that the map keeps the distances that it gives.
    transform : {"sqrt", "log", "shares", "hellinger", "wisconsin", "sqrt-wisconsin", "clr"}, default=None
        Applied to amounts first, as in `dissimilarities`.
    rotation : {"varimax", "promax", "oblimin"}, default=None
        Turn the kept components so that each variable loads on few. The last two let components correlate.
    kaiser : bool, default=True
        Give every variable the same say in the rotation.

    Returns
    -------
    PcaFit
        `scores` (n_objects, n_dims), `loadings` (n_variables, n_dims), `eigenvalues`, `explained` and `transform`.

    References
    ----------
    Jolliffe, I. T. (2002). Principal Component Analysis, 2nd edition. Springer.

    Examples
    --------
    >>> import perceptmap as pm
    >>> vehicles = pm.read_table("examples/simulated_vehicles.csv")
    >>> pm.pca(vehicles).explained.iloc[:2].round(2).tolist()
    [0.42, 0.37]
    """
    data = as_table(table)
    matrix = matrix or ("covariance" if transform else "correlation")
    check_choice("matrix", matrix, get_args(Association))
    check_choice("rotation", rotation, (None, *get_args(Rotation)))
    check_count("n_dims", 2 if n_dims is None else n_dims, 1)
    given, extremes = is_association(data.frame), None
    data = data if given else answered(data)
    if transform:
        if given:
            raise InputError("applies to a table, but this is a symmetric matrix. Leave it out.", option="transform")
        amounts, taken, said = transformed(data.frame, _numbers(data, allow_missing=False), transform)
        extremes = pd.Series(taken, data.frame.columns.rename("variable"), name="extreme")
        data = replace(
            data, frame=pd.DataFrame(amounts, data.frame.index, data.frame.columns), notes=(*data.notes, *said)
        )
    unexplained = bases = None
    if not given and np.isnan(_numbers(data, allow_missing=True)).any():
        data, unexplained, bases = completed(data)
    values, variables, notes = _root(data, matrix) if given else _prepared(data, matrix, unexplained)
    weighted = values if given or data.weights is None else values * np.sqrt(_row_weights(data))[:, None]
    if unexplained is not None and bases is not None:
        kept, variables["base"] = data.frame.columns.isin(variables.index), bases
        weighted = np.vstack([weighted, _rows_of(unexplained[np.ix_(kept, kept)], variables["scale"].to_numpy())])
    squares, weights = principal_axes(weighted, n_dims or 2)
    check_count("n_dims", n_dims or 1, 1, len(squares), " for this table")
    n_dims = weights.shape[1]
    eigenvalues = squares if given else squares / _divisor(values, matrix)
    spread = np.sqrt(eigenvalues[:n_dims])
    loadings = weights * spread
    turn: Floats = np.eye(n_dims)
    if rotation:
        turn = simple_structure(loadings, rotation, kaiser)
        turn = turn[:, np.argsort(-((loadings @ turn) ** 2).sum(axis=0), kind="stable")]
        weights = weights / spread @ np.linalg.inv(turn).T
    scores, objects = (values[:0] @ weights, data.frame.index[:0]) if given else (values @ weights, data.frame.index)
    signs = labelled_signs(loadings @ turn, variables.index) if given else labelled_signs(scores, objects)
    turn, names = turn * signs, dimension_names(n_dims)
    return PcaFit(
        coordinates=coordinate_frame(scores * signs, objects),
        loadings=coordinate_frame(loadings @ turn, variables.index),
        weights=coordinate_frame(weights * signs, variables.index),
        eigenvalues=pd.Series(eigenvalues, dimension_names(len(eigenvalues)), name="eigenvalue"),
        variables=variables,
        component_correlations=pd.DataFrame(np.linalg.inv(turn.T @ turn), names, names),
        settings={"n_dims": n_dims, "matrix": matrix, "rotation": rotation, "kaiser": kaiser, "transform": transform}
        | of_people(data.people and not given),
        notes=data.notes + notes,
        extremes=extremes,
    )


def _prepared(
    data: Table, matrix: Association, unexplained: Floats | None
) -> tuple[Floats, pd.DataFrame, tuple[str, ...]]:
    """The centred and scaled columns that vary, and what was done to each."""
    values, by_row = data.numbers(), None if data.weights is None else _row_weights(data)
    centre = np.zeros(values.shape[1]) if matrix == "cross-products" else np.average(values, 0, by_row)
    values = values - centre
    weighted = values if by_row is None else values * by_row[:, None]
    squares = np.einsum("ij,ij->j", weighted, values) + (0 if unexplained is None else np.diagonal(unexplained))
    variance = squares / _divisor(values, matrix)
    kept = np.sqrt(variance) > np.abs(centre) * max(ROUNDING, 1e-16 * len(values))
    notes = constant_note(data.frame.columns, kept)
    if notes:
        values, centre, variance = values[:, kept], centre[kept], variance[kept]
    scale = np.ones(len(centre))
    if matrix == "correlation":
        scale, variance = np.sqrt(variance), scale
        values *= 1 / scale
    labels = data.frame.columns[kept].rename("variable")
    return values, pd.DataFrame({"centre": centre, "scale": scale, "variance": variance}, labels), notes


def _rows_of(products: Floats, scale: Floats) -> Floats:
    """Rows that have these cross-products once their columns are scaled."""
    values, vectors = np.linalg.eigh(products / np.outer(scale, scale))
    return (vectors * np.sqrt(values.clip(0))).T


def _row_weights(data: Table) -> Floats:
    """The survey weights, with mean 1."""
    weights = np.asarray(data.weights, dtype=float)
    return weights / weights.mean()


def _numbers(data: Table, allow_missing: bool) -> Floats:
    try:
        return data.numbers(allow_missing=allow_missing)
    except InputError:
        words = [name for name, cells in data.frame.items() if pd.to_numeric(cells, errors="coerce").isna().all()]
        if not words:
            raise
    raise InputError(
        f"There are no numbers in {quoted(words)}, but components need them. Leave such columns out, or map mixed "
        "scales by mds with the metric 'gower'."
    )


def _root(data: Table, matrix: Association) -> tuple[Floats, pd.DataFrame, tuple[str, ...]]:
    """Columns whose cross-products are a given association matrix, or the correlations in it."""
    square, labels = labelled_square(data.frame)
    square, diagonal = np.where(np.isnan(square), square.T, square), np.diagonal(square)
    if not (diagonal > 0).all():
        raise InputError(
            "The table is a symmetric matrix, but its diagonal is not that of correlations or covariances. "
            "Fill the diagonal in or, for dissimilarities and similarities, use mds."
        )
    scale = np.sqrt(diagonal) if matrix == "correlation" else np.ones(len(square))
    square = Table(pd.DataFrame(square, labels, labels)).numbers() / np.outer(scale, scale)
    values, vectors = np.linalg.eigh(square)
    notes = ["The table is itself an association matrix, so there are loadings but no scores."]
    if values[0] < -1e-9 * values[-1]:
        notes.append(f"Its negative eigenvalues (the lowest is {values[0]:.3g}) were left out.")
    columns = {"centre": np.nan, "scale": scale, "variance": np.diagonal(square)}
    return (vectors * np.sqrt(values.clip(0))).T, pd.DataFrame(columns, labels.rename("variable")), tuple(notes)


def _divisor(values: Floats, matrix: Association) -> int:
    return len(values) if matrix == "cross-products" else max(len(values) - 1, 1)
