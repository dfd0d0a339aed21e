"""Orthogonal Procrustes rotation of one map to another, and its permutation test (PROTEST)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result, quoted
from perceptmap.compute import DEFAULT_SEED, Floats, generator
from perceptmap.data import Table, TableLike, canonical_order, check_count, spelled_like
from perceptmap.methods.statistics import permutation_p, shuffles

from .inputs import as_map


@dataclass(frozen=True, eq=False, repr=False)
class ProcrustesFit(Result):
    """`coordinates = scale * source @ rotation + translation`, as near to `target` as can be.

    Attributes
    ----------
    residuals
        Each shared object's distance from its place in the target.
    sum_of_squares
        Of the residuals, in the target's units.
    disparity
        The same after both maps are brought to unit size (m²): 0 for one shape, at most 1.
    p
        PROTEST: how often shuffled objects match as well. NaN without permutations.
    """

    coordinates: pd.DataFrame
    target: pd.DataFrame
    rotation: Floats
    scale: float
    translation: Floats
    residuals: pd.Series
    sum_of_squares: float
    disparity: float
    p: float
    settings: Mapping[str, object]


def procrustes(
    target: TableLike, source: TableLike, *, scale: bool = True, n_permutations: int = 999, seed: int = DEFAULT_SEED
) -> ProcrustesFit:
    """Move, turn, mirror and resize one map to match another.

    The fit uses the objects that they share, matched by label, and carries the source's other objects along.

    Parameters
    ----------
    target : Table, DataFrame or array of shape (n_objects, n_dims)
        The map that stays.
    source : Table, DataFrame or array of shape (n_objects, n_dims)
        The map that moves. Whichever has fewer dimensions is padded with zeros.
    scale : bool, default=True
        Let the source be resized.
    n_permutations : int, default=999
        For the test of whether the maps are more alike than by chance; 0 for none.
    seed : int, default=1
        Of the permutations.

    Returns
    -------
    ProcrustesFit
        The moved source as `coordinates`, with `rotation`, `scale`, `residuals`, `disparity` and `p`.

    Examples
    --------
    >>> import numpy as np
    >>> import perceptmap as pm
    >>> target = np.array([[0, 0], [4, 0], [4, 3], [1, 1]])
    >>> fit = pm.procrustes(target, 2 * target[:, ::-1] + 5)
    >>> round(fit.scale, 6), round(fit.disparity, 6)
    (0.5, 0.0)
    """
    check_count("n_permutations", n_permutations, 0)
    fixed, moving = _padded(as_map(target), as_map(source))
    moving = moving.set_axis(spelled_like(moving.index, fixed.index))
    shared = fixed.index.intersection(moving.index)
    if len(shared) < 2:
        raise InputError(f"The maps share too few objects: {quoted(fixed.index, 3)} against {quoted(moving.index, 3)}.")
    shared = shared[canonical_order(shared)]
    y, x = fixed.loc[shared].to_numpy(), moving.loc[shared].to_numpy()
    for name, points in (("target", y), ("source", x)):
        if not np.ptp(points, axis=0).any():
            raise InputError(f"All points of the {name} map are in one place, so there is nothing to match.")
    y0, x0 = y - y.mean(axis=0), x - x.mean(axis=0)
    rotation = best_rotation(x0, y0)
    fit = np.sum(x0 @ rotation * y0)
    factor = fit / np.sum(x0**2) if scale else 1.0
    translation = y.mean(axis=0) - factor * x.mean(axis=0) @ rotation
    moved = pd.DataFrame(factor * moving.to_numpy() @ rotation + translation, moving.index, fixed.columns)
    residuals = ((moved - fixed).reindex(fixed.index).dropna() ** 2).sum(axis=1) ** 0.5
    return ProcrustesFit(
        coordinates=moved,
        target=fixed,
        rotation=rotation,
        scale=float(factor),
        translation=translation,
        residuals=residuals.rename("residual"),
        sum_of_squares=float((residuals**2).sum()),
        disparity=float(max(1 - fit**2 / np.sum(x0**2) / np.sum(y0**2), 0)),
        p=_protest(x0, y0, fit, n_permutations, seed) if n_permutations else np.nan,
        settings={"scale": scale, "n_permutations": n_permutations, "seed": seed},
    )


def best_rotation(source: Floats, target: Floats) -> Floats:
    """The rotation or reflection that takes centred `source` nearest to `target`, or a stack of them."""
    left, _, right = np.linalg.svd(np.swapaxes(source, -1, -2) @ target, full_matrices=False)
    return left @ right


def _padded(*tables: Table) -> list[pd.DataFrame]:
    columns = max((table.frame.columns for table in tables), key=len)
    return [
        pd.DataFrame(np.pad(t.numbers(), ((0, 0), (0, len(columns) - t.frame.shape[1]))), t.frame.index, columns)
        for t in tables
    ]


def _protest(x: Floats, y: Floats, fit: float, n_permutations: int, seed: int) -> float:
    orders = shuffles(len(x), n_permutations, generator(seed, "protest"))
    null = [np.linalg.svd(y.T @ x[block], compute_uv=False).sum(axis=1) for block in orders]
    return float(permutation_p(fit, np.concatenate(null)))
