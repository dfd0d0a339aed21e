"""Whether values for pairs are distances or similarities, where no heading says."""

import numpy as np
import pandas as pd
import scipy

from ...base import InputError, Remedy
from ...compute import Floats
from ..findings import Findings

EITHER = (
    Remedy("If larger values mean more alike", similarity=True),
    Remedy("If they mean more different", similarity=False),
)
_ENOUGH = 60  # objects, to tell


def check_direction(square: Floats, found: Findings, called: bool | None = None) -> None:
    """Ask, if the values look more like similarities. A diagonal of zeros counts for distances, but may be a filler.

    What the file's name or its corner has `called` them counts too, but ratings of 'similarity' run either way.
    """
    some = np.unique(np.linspace(0, len(square) - 1, _ENOUGH).astype(int))
    part, diagonal = square[np.ix_(some, some)], np.diagonal(square)
    pairs = np.fmax(part, part.T)[np.triu_indices(len(part), 1)]
    if np.nan_to_num(diagonal).mean() > np.nanmean(np.append(pairs, 0)) > 0:
        raise InputError("The diagonal is large, so these look like similarities.", EITHER[0])
    blank = bool(np.isnan(diagonal).all())
    geometry = _geometry(pairs) if len(part) >= 5 else 0
    if np.mean(pairs < 0) > 0.25 and (blank or geometry < 2):
        raise InputError("Many values are negative, as correlations are and distances seldom.", *EITHER)
    if called and (blank or geometry < 2):
        raise InputError("The file's name or heading speaks of similarities, and its diagonal does not tell.", *EITHER)
    doubtful = called is None and len(part) >= 5 and _no_distances(pairs, geometry < -len(part) / 6)
    if doubtful or geometry < (0 if blank and len(part) > 6 else -1.5 if blank else -4 if len(part) > 12 else -3):
        why = "There is no diagonal to tell" if blank else "The diagonal is 0"
        raise InputError(f"{why}, and the values fit a map better as similarities than as distances.", *EITHER)
    if blank:
        found.change("Took larger values to mean more different.", EITHER[0])
    elif geometry < -2:
        found.warn("Took larger values to mean more different, though they fit better as similarities.", EITHER[0])


def _no_distances(pairs: Floats, by_rank: bool) -> bool:
    """Whether the values break the triangle inequality, as no true distance does, and lean the wrong way.

    Doubly centred about their mean, distances have a few large positive eigenvalues and similarities a few negative
    ones, so the sign of the sum of cubes tells them apart. If it is only slightly negative, the ranks must agree.
    """
    square = scipy.spatial.distance.squareform(pairs, checks=False)
    if not (square[:, :, None] > 1.02 * (square[:, None] + square)).any():
        return False
    excess = scipy.spatial.distance.squareform(np.nan_to_num(np.nanmean(pairs) - pairs))
    centred = excess - excess.mean(axis=0) - excess.mean(axis=1)[:, None] + excess.mean()
    cubes = np.einsum("ij,jk,ki", centred, centred, centred)
    return bool(cubes < (0 if by_rank else -0.2) * np.linalg.norm(centred) ** 3)


def _geometry(pairs: Floats) -> float:
    """How far the ranks are those of distances (positive) or similarities (negative), in standard errors.

    Two things that are near a third are near each other. So, once each object's mean is taken out, the product of
    the three sides of a triangle is negative on average for distances, and positive for similarities. In noise the
    products are uncorrelated, with mean 0, which gives the standard error.
    """
    if (given := ~np.isnan(pairs)).sum() < 6:
        return 0.0
    ranks = np.zeros(len(pairs))
    ranks[given] = pd.Series(pairs[given]).rank().to_numpy() - (given.sum() + 1) / 2
    square, known = (scipy.spatial.distance.squareform(side) for side in (ranks, given * 1.0))
    own = square.sum(axis=1) / np.maximum(known.sum(axis=1) - 1, 1)
    centred = (square - own[:, None] - own) * known
    total, squares = (np.einsum("ij,jk,ki", side, side, side) / 6 for side in (centred, centred**2))
    return float(-total / np.sqrt(squares)) if squares > 1e-9 else 0.0
