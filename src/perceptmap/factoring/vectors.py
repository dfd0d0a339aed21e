"""Outside variables as directions on a map (property fitting)."""

import numpy as np
import pandas as pd

from ..base import InputError, quoted
from ..compute import DEFAULT_SEED, Floats, generator
from ..data import TableLike, as_table, canonical_order, check_count
from ..inference import permutation_p, shuffles


def fit_vectors(
    coordinates: TableLike, variables: TableLike, *, n_permutations: int = 999, seed: int = DEFAULT_SEED
) -> pd.DataFrame:
    """Regress each variable on a map's axes.

    Parameters
    ----------
    coordinates : Table, DataFrame or array of shape (n_objects, n_dims)
        The map.
    variables : Table, DataFrame or array of shape (n_objects, n_variables)
        Matched to the map by label. Empty cells are skipped.
    n_permutations : int, default=999
        For the p-values; 0 for none.
    seed : int, default=1
        Of the permutations.

    Returns
    -------
    DataFrame of shape (n_variables, n_dims + 2)
        The unit direction in which each variable rises, `r2`, and the permutation `p`. A constant variable has NaN.

    Examples
    --------
    >>> import perceptmap as pm
    >>> profiles = pm.read_table("examples/simulated_drink_profiles.csv")
    >>> vectors = pm.fit_vectors(pm.pca(profiles).coordinates, profiles)
    >>> vectors.loc["Sweet", ["r2", "p"]].round(3).tolist()
    [0.987, 0.001]
    """
    check_count("n_permutations", n_permutations, 0)
    places, table = as_table(coordinates), as_table(variables)
    rows = table.frame.index.astype(str).get_indexer(places.frame.index.astype(str))
    if (rows < 0).any():
        absent = quoted(places.frame.index[rows < 0])
        raise InputError(f"The variables have no row for {absent}. Add it, with empty cells if need be.")
    order = canonical_order(places.frame.index)
    points, values = places.numbers()[order], table.numbers(allow_missing=True)[rows[order]]
    directions, r2 = vector_directions(points, values)
    p = [_p_value(points, column, fit, n_permutations, seed) for column, fit in zip(values.T, r2)]
    return pd.DataFrame(directions, table.frame.columns.rename("variable"), places.frame.columns).assign(r2=r2, p=p)


def vector_directions(points: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Unit directions (variables, dimensions) and squared multiple correlations. NaN is missing."""
    directions, r2 = np.full((values.shape[1], points.shape[1]), np.nan), np.full(values.shape[1], np.nan)
    for k, column in enumerate(values.T):
        x, y = _centred(points, column)
        if len(y) > points.shape[1] + 1 and np.ptp(y) > 1e-12 * np.nanmax(np.abs(column)):
            slopes = np.linalg.lstsq(x, y, rcond=1e-9)[0]
            directions[k], r2[k] = (slopes / (np.linalg.norm(slopes) or 1.0), np.sum((x @ slopes) ** 2) / (y @ y))
    return directions, r2


def _centred(points: Floats, column: Floats) -> tuple[Floats, Floats]:
    known = ~np.isnan(column) & ~np.isnan(points[:, 0])
    x, y = points[known], column[known]
    return (x - x.mean(axis=0), y - y.mean()) if known.any() else (x, y)


def _p_value(points: Floats, column: Floats, r2: float, n_permutations: int, seed: int) -> float:
    if np.isnan(r2) or not n_permutations:
        return np.nan
    x, y = _centred(points, column)
    left, spread, _ = np.linalg.svd(x, full_matrices=False)
    basis, orders = left[:, spread > 1e-9 * spread[0]], shuffles(len(y), n_permutations, generator(seed, "vectors"))
    null = [((y[block] @ basis) ** 2).sum(axis=1) for block in orders]
    return float(permutation_p(r2 * (y @ y), np.concatenate(null)))
