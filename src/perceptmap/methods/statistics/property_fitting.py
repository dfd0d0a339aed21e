"""Outside variables on a map: quantities as directions (property fitting), and categories as groups."""

import numpy as np
import pandas as pd

from perceptmap.compute import DEFAULT_SEED, Floats, generator
from perceptmap.data import TableLike, as_table, canonical_order, check_count
from perceptmap.data.metadata import codes, is_categorical, matched, variable

from . import permutation_p, shuffles


def fit_vectors(
    coordinates: TableLike,
    variables: TableLike,
    *,
    weights: pd.Series | None = None,
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
) -> pd.DataFrame:
    """Regress each variable on a map's axes.

    Parameters
    ----------
    coordinates : Table, DataFrame or array of shape (n_objects, n_dims)
        The map.
    variables : Table, DataFrame or array of shape (n_objects, n_variables)
        Matched to the map by label. Empty cells are skipped. Text and categoricals are groups.
    weights : Series of shape (n_objects,), default=None
        Each object's weight, such as its mass in a correspondence analysis.
    n_permutations : int, default=999
        For the p-values; 0 for none.
    seed : int, default=1
        Of the permutations.

    Returns
    -------
    DataFrame of shape (n_variables, n_dims + 2)
        The unit direction in which each variable rises, `r2`, and the permutation `p`. A constant variable has NaN.
        Groups have no direction, and their `r2` is the share of the map's variance that lies between them.

    Examples
    --------
    >>> import perceptmap as pm
    >>> profiles = pm.read_table("examples/simulated_drink_profiles.csv")
    >>> vectors = pm.fit_vectors(pm.pca(profiles).coordinates, profiles)
    >>> vectors.loc["Sweet", ["r2", "p"]].round(3).tolist()
    [0.987, 0.001]
    """
    check_count("n_permutations", n_permutations, 0)
    places = as_table(coordinates)
    order = canonical_order(labels := places.frame.index)
    points, frame = places.numbers()[order], matched(variables, labels, []).iloc[order]
    masses = np.ones(len(order)) if weights is None else matched(weights, labels, []).to_numpy(float)[order, 0]
    values: np.ndarray
    found = np.full((frame.shape[1], points.shape[1] + 2), np.nan)
    for row, (_, cells) in zip(found, frame.items()):
        column = variable(cells, [])
        known = column.notna().to_numpy() & (masses > 0)
        x, w, column = points[known], masses[known], column[known]
        if is_categorical(column):
            if not 1 < column.nunique() < len(column):
                continue
            values, shares = codes(column), _between_groups
        else:
            values, shares = column.to_numpy(), _along_axes
            row[:-2], row[-2] = _direction(x, values, w)
            if np.isnan(row[-2]):
                continue
        x, w = x - np.average(x, 0, w), w / w.sum()
        row[-2] = shares(x, w, values[None])[0]
        if n_permutations:
            orders = shuffles(len(x), n_permutations, generator(seed, "vectors"))
            row[-1] = permutation_p(row[-2], np.concatenate([shares(x, w, values[block]) for block in orders]))
    return pd.DataFrame(found, frame.columns.rename("variable"), [*places.frame.columns, "r2", "p"])


def vector_directions(points: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Unit directions (variables, dimensions) and squared multiple correlations. NaN is missing."""
    directions, r2 = np.empty((values.shape[1], points.shape[1])), np.empty(values.shape[1])
    for k, column in enumerate(values.T):
        known = ~np.isnan(column) & ~np.isnan(points[:, 0])
        directions[k], r2[k] = _direction(points[known], column[known], np.ones(known.sum()))
    return directions, r2


def _direction(points: Floats, column: Floats, weights: Floats) -> tuple[Floats | float, float]:
    if len(column) <= points.shape[1] + 1 or np.ptp(column) <= 1e-12 * np.abs(column).max():
        return np.nan, np.nan
    x, y = ((part - np.average(part, 0, weights)).T * np.sqrt(weights) for part in (points, column))
    slopes = np.linalg.lstsq(x.T, y, rcond=1e-9)[0]
    return slopes / (np.linalg.norm(slopes) or 1.0), np.sum((slopes @ x) ** 2) / (y @ y)


def _along_axes(points: Floats, weights: Floats, values: np.ndarray) -> Floats:
    """The share of each row of values that centred points account for. The weights add to 1."""
    left, spread, _ = np.linalg.svd(points * np.sqrt(weights)[:, None], full_matrices=False)
    basis = left[:, spread > 1e-9 * spread[0]] * np.sqrt(weights)[:, None]
    values = values - (values @ weights)[:, None]
    return ((values @ basis) ** 2).sum(axis=1) / (values**2 @ weights)


def _between_groups(points: Floats, weights: Floats, values: np.ndarray) -> Floats:
    """The share of centred points' variance that lies between the groups in each row of codes."""
    cells = (values + (values[0].max() + 1) * np.arange(len(values))[:, None]).ravel()
    sizes, *sums = (np.bincount(cells, np.tile(weights * x, len(values))) for x in (1, *points.T))
    return (np.square(sums).sum(axis=0) / sizes).reshape(len(values), -1).sum(axis=1) / (weights @ points**2).sum()
