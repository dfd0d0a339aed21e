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


def check_direction(square: Floats, found: Findings) -> None:
    """Ask, if the values look more like similarities. A diagonal of zeros counts for distances, but may be a filler."""
    some = np.unique(np.linspace(0, len(square) - 1, _ENOUGH).astype(int))
    part, diagonal = square[np.ix_(some, some)], np.diagonal(square)
    pairs = np.fmax(part, part.T)[np.triu_indices(len(part), 1)]
    if np.nan_to_num(diagonal).mean() > np.nanmean(np.append(pairs, 0)) > 0:
        raise InputError("The diagonal is large, so these look like similarities.", EITHER[0])
    blank = bool(np.isnan(diagonal).all())
    geometry = _geometry(pairs) if len(part) >= 5 else 0
    if np.mean(pairs < 0) > 0.25 and (blank or geometry < 2):
        raise InputError("Many values are negative, as correlations are and distances seldom.", *EITHER)
    if geometry < (0 if blank and len(part) > 6 else -1.5 if blank else -4 if len(part) > 12 else -3):
        why = "There is no diagonal to tell" if blank else "The diagonal is 0"
        raise InputError(f"{why}, and the values fit a map better as similarities than as distances.", *EITHER)
    if blank:
        found.change("Took larger values to mean more different.", EITHER[0])
    elif geometry < -2:
        found.warn("Took larger values to mean more different, though they fit better as similarities.", EITHER[0])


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
