"""Each judge's dissimilarities between objects, from answers of any kind."""

import numpy as np

from perceptmap.compute import Floats, chunks
from perceptmap.data.kinds import FREE_SORTING, NAPPING, PAIRWISE, AnswerKind


def judge_distances(kind: AnswerKind, cube: Floats) -> Floats:
    """(judges, objects, objects) from a panel's cube, with NaN on the diagonal and for what is unknown.

    They are distances over attributes or on the sheet, 0 or 1 for sorted together or apart, or as rated.
    """
    if kind is PAIRWISE:
        distances = np.fmax(cube, cube.transpose(0, 2, 1))
    elif kind is FREE_SORTING:
        distances = np.sign(np.abs(cube[..., :1] - cube[:, None, :, 0]))
    else:
        if kind is NAPPING:
            cube = np.where(np.isnan(cube).any(axis=2, keepdims=True), np.nan, cube)
        distances = np.concatenate([_euclidean(cube[part]) for part in chunks(len(cube), 100_000 // cube[0].size)])
    diagonal = np.arange(cube.shape[1])
    distances[:, diagonal, diagonal] = np.nan
    return distances


def _euclidean(cube: Floats) -> Floats:
    """The root mean square difference over the columns that both objects have a value in."""
    known = (~np.isnan(cube)).astype(float)
    x = np.nan_to_num(cube - np.fmin.reduce(cube, axis=1, keepdims=True))
    own = x**2 @ known.transpose(0, 2, 1)
    squares = own + own.transpose(0, 2, 1) - 2 * x @ x.transpose(0, 2, 1)
    rounding = 1e-13 * own + 1e-26 * np.nansum(cube**2, axis=(1, 2), keepdims=True)
    squares[squares <= rounding + rounding.transpose(0, 2, 1)] = 0
    shared = known @ known.transpose(0, 2, 1)
    return np.sqrt(squares / np.where(shared > 0, shared, np.nan))
