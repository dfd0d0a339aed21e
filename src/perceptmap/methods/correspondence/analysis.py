"""Correspondence analysis."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Note, Result, of_people, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data import TableLike, as_table, check_count, coordinate_frame, dimension_names
from perceptmap.methods.statistics.decomposition import check_amounts, labelled_signs, principal_axes

from .columns import named, worded
from .crosstab import crosstab_of

_MOST_RESIDUALS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class CorrespondenceFit(Result):
    """A map of the rows and columns of a crosstab.

    Attributes
    ----------
    coordinates, column_coordinates : DataFrame
        Principal coordinates of the rows and of the columns, supplementary ones included.
    inertias : Series
        Of all dimensions, kept or not. They add up to `total_inertia`.
    rows, columns : DataFrame
        Each point's `mass`, share of the `inertia`, `quality` (the share of its squared distance from the centre
        that the map shows) and whether it is `supplementary`.
    residuals : DataFrame or None
        (observed - expected) / sqrt(expected), for tables of up to 100,000 cells.
    chi_square, degrees_of_freedom, p
        Pearson's test of independence. `p` is NaN unless the cells are whole numbers, and not percentages or ticks.
    """

    coordinates: pd.DataFrame
    column_coordinates: pd.DataFrame
    inertias: pd.Series
    total_inertia: float
    rows: pd.DataFrame
    columns: pd.DataFrame
    residuals: pd.DataFrame | None
    chi_square: float
    degrees_of_freedom: int
    p: float
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    @property
    def row_coordinates(self) -> pd.DataFrame:
        """The coordinates, by the name that pairs with `column_coordinates`."""
        return self.coordinates

    @property
    def explained(self) -> pd.Series:
        """The share of the total inertia that each kept dimension holds."""
        return (self.inertias[self.coordinates.columns] / self.total_inertia).rename("share")

    @property
    def row_standard(self) -> pd.DataFrame:
        """Standard coordinates: on each dimension their weighted variance is 1."""
        return self.coordinates / self.inertias[self.coordinates.columns] ** 0.5

    @property
    def column_standard(self) -> pd.DataFrame:
        """Standard coordinates of the columns."""
        return self.column_coordinates / self.inertias[self.coordinates.columns] ** 0.5

    @property
    def row_contributions(self) -> pd.DataFrame:
        """The share of each dimension's inertia that is due to each row."""
        return (self.row_standard**2).mul(self.rows["mass"], axis=0)

    @property
    def column_contributions(self) -> pd.DataFrame:
        """The share of each dimension's inertia that is due to each column."""
        return (self.column_standard**2).mul(self.columns["mass"], axis=0)


def correspondence(
    table: TableLike,
    n_dims: int | None = None,
    *,
    supplementary_rows: Sequence[Hashable] = (),
    supplementary_columns: Sequence[Hashable] = (),
) -> CorrespondenceFit:
    """Map a crosstab, such as brands by the statements that people ticked for them.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_rows, n_columns)
        Counts, percentages or other amounts. Or two categorical columns, perhaps with a third of counts, which are
        crossed, with a Table's weights. Where its rows are people, a few whole numbers are categories too.
    n_dims : int, default=None
        By default two, or one if the table has no more.
    supplementary_rows, supplementary_columns : sequence of labels, default=()
        Placed on the map without shaping it: an ideal brand, last year's figures, age groups.

    Returns
    -------
    CorrespondenceFit
        `coordinates` (n_rows, n_dims), `column_coordinates` (n_columns, n_dims), `inertias` and `chi_square`.

    References
    ----------
    Greenacre, M. (2017). Correspondence Analysis in Practice, 3rd edition. CRC Press.

    Examples
    --------
    >>> import perceptmap as pm
    >>> fit = pm.correspondence(pm.read_table("examples/simulated_drink_image.csv"))
    >>> fit.explained.iloc[:2].round(2).tolist()
    [0.52, 0.42]
    """
    data = as_table(table)
    crosstab = crosstab_of(data)
    data = crosstab.table if crosstab else data
    if len(words := worded(data.frame)) > 2:
        raise InputError(f"{quoted(words)} hold categories, so this is a table for multiple_correspondence.")
    check_count("n_dims", 2 if n_dims is None else n_dims, 1)
    extra_rows = named(data.frame.index, supplementary_rows, "row")
    extra_columns = named(data.frame.columns, supplementary_columns, "column")
    frame = data.frame
    if extra_rows.any() and extra_columns.any():  # Where the two cross, cells play no part and may be empty.
        frame = frame.mask(np.outer(extra_rows, extra_columns), 0)
    counts = as_table(frame).numbers()
    check_amounts(frame, counts, "correspondence analysis")
    rows, columns, notes = _usable(frame, counts, extra_rows, extra_columns)
    counts, extra_rows, extra_columns = _part(counts, rows, columns), extra_rows[rows], extra_columns[columns]
    row_labels, column_labels = frame.index[rows], frame.columns[columns]

    active = _part(counts, ~extra_rows, ~extra_columns)
    if min(active.shape) < 2:
        raise InputError("Correspondence analysis needs at least two rows and two columns that are not supplementary.")
    row_sums, column_sums = active.sum(axis=1), active.sum(axis=0)
    total = float(row_sums.sum())
    row_mass, column_mass = row_sums / total, column_sums / total
    residuals = active * (1 / row_sums)[:, None]
    residuals -= column_mass
    residuals *= column_mass**-0.5
    residuals *= np.sqrt(row_mass)[:, None]
    row_inertia, column_inertia = (
        np.einsum("ij,ij->i", residuals, residuals),
        np.einsum("ij,ij->j", residuals, residuals),
    )
    inertia = float(row_inertia.sum())
    if inertia < 1e-20:
        raise InputError("Every row has the same profile, so there are no differences to map.")
    inertias, axes = principal_axes(residuals, n_dims or 2)
    check_count("n_dims", n_dims or 1, 1, len(inertias), " for this table")
    if inertias[0] > 1 - 1e-9:
        notes += (
            "The table falls into blocks with no counts between them, which the map pulls apart. Map each alone.",
        )

    spread, row_points = np.sqrt(inertias[: axes.shape[1]]), residuals @ axes / np.sqrt(row_mass)[:, None]
    signs = labelled_signs(row_points, row_labels[~extra_rows])
    row_points, column_points = row_points * signs, axes * signs * spread / np.sqrt(column_mass)[:, None]
    row_profiles, column_profiles = counts[extra_rows][:, ~extra_columns], counts[:, extra_columns][~extra_rows].T
    more_rows = _supplementary(row_profiles, column_mass, column_points / spread)
    more_columns = _supplementary(column_profiles, row_mass, row_points / spread)
    row_map, row_fit = _points(row_labels, extra_rows, row_points, row_mass, row_inertia, *more_rows)
    column_map, column_fit = _points(
        column_labels, extra_columns, column_points, column_mass, column_inertia, *more_columns
    )
    dof = (active.shape[0] - 1) * (active.shape[1] - 1)
    base = crosstab.base if crosstab else None
    are_counts = not data.percentages and np.array_equal(active, np.rint(active)) and active.max() > 1
    whole = bool(base) if crosstab else are_counts
    if data.percentages:
        notes += (Note("The cells read as percentages, so there is no chi-squared test: it needs counts."),)
    return CorrespondenceFit(
        coordinates=row_map,
        column_coordinates=column_map,
        inertias=pd.Series(inertias, dimension_names(len(inertias)), name="inertia"),
        total_inertia=inertia,
        rows=row_fit,
        columns=column_fit,
        residuals=pd.DataFrame(residuals * np.sqrt(total), row_labels[~extra_rows], column_labels[~extra_columns])
        if residuals.size <= _MOST_RESIDUALS
        else None,
        chi_square=inertia * total,
        degrees_of_freedom=dof,
        p=float(scipy.special.chdtrc(dof, inertia * total)) if whole else np.nan,
        settings={"n_dims": len(spread)} | ({"base": base} if base else {}) | of_people(data.people),
        notes=data.notes_unweighted + notes,
    )


def _part(counts: Floats, rows: Bools, columns: Bools) -> Floats:
    return counts if rows.all() and columns.all() else counts[np.ix_(rows, columns)]


def _usable(
    frame: pd.DataFrame, counts: Floats, extra_rows: Bools, extra_columns: Bools
) -> tuple[Bools, Bools, tuple[str, ...]]:
    """The rows and columns to keep: not the margins of a crosstab, nor a column that nobody ticked."""
    rows, columns = _without_margin(frame.index, counts), _without_margin(frame.columns, counts.T)
    margins = list(dict.fromkeys([*frame.index[~rows], *frame.columns[~columns]]))
    if (empty := counts @ (columns & ~extra_columns) == 0).any():
        raise InputError(f"Row {quoted(frame.index[empty])}: every count is 0, so it has no place. Leave it out.")
    unused = (rows & ~extra_rows) @ counts == 0
    left_out = {
        "Left out, as the sum of the others": margins,
        "Skipped, because every count is 0": list(frame.columns[unused]),
    }
    return rows, columns & ~unused, tuple(f"{why}: {quoted(names)}." for why, names in left_out.items() if names)


def _without_margin(labels: pd.Index, counts: Floats) -> Bools:
    kept = np.ones(len(labels), bool)
    kept[-1] = not (
        str(labels[-1]).lower() in ("all", "total") and np.allclose(2 * counts[-1], counts.sum(axis=0), atol=0)
    )
    return kept


def _supplementary(counts: Floats, average: Floats, standard: Floats) -> tuple[Floats, Floats]:
    """Where profiles lie, and their squared chi-square distances from the average profile."""
    profiles = counts / counts.sum(axis=1, keepdims=True)
    return profiles @ standard, ((profiles - average) ** 2 / average).sum(axis=1)


def _points(
    labels: pd.Index, extra: Bools, active: Floats, mass: Floats, inertia: Floats, more: Floats, more_squares: Floats
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Active and supplementary points in the table's order, and how each is fitted."""
    points, (squares, masses, shares) = np.empty((len(labels), active.shape[1])), np.zeros((3, len(labels)))
    points[~extra], points[extra], squares[~extra], squares[extra] = active, more, inertia / mass, more_squares
    masses[~extra], shares[~extra] = mass, inertia / inertia.sum()
    quality = np.divide(np.einsum("ij,ij->i", points, points), squares, out=np.ones(len(labels)), where=squares > 1e-24)
    fit = pd.DataFrame({"mass": masses, "inertia": shares, "quality": quality, "supplementary": extra}, labels)
    return coordinate_frame(points, labels), fit
