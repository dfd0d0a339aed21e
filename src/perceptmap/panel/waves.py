"""One wave of a study against the last."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..alignment import procrustes
from ..base import InputError, Result, quoted
from ..compute import DEFAULT_SEED
from ..data import canonical_order, coordinate_frame
from ..inference import LEVEL
from .moves import move_p_values
from .results import PanelStudy


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """A new map turned and resized to match an old one.

    Attributes
    ----------
    coordinates, previous
        The new map and the old.
    moves
        For each object in both: the move along each dimension, its `distance`, `p`, `p_adjusted` (for all objects), and
        whether it `moved` by more than sampling error. The last three are missing unless both are panel studies.
    came, went
        Objects in only the new map, and in only the old.
    anchors
        The objects on which the maps were matched: those that did not move.
    arrows
        The old map's attribute directions, if it has any.
    """

    coordinates: pd.DataFrame
    previous: pd.DataFrame
    moves: pd.DataFrame
    came: pd.Index
    went: pd.Index
    anchors: pd.Index
    arrows: pd.DataFrame | None
    disparity: float


def compare(old: Result, new: Result, *, seed: int = DEFAULT_SEED) -> Comparison:
    """Compare two results that have a map, matching objects by label. A panel study stands for its overall map.

    The test takes the two panels to be independent samples. For the same judges asked twice it is conservative.
    """
    before, after = _map(old, "old"), _map(new, "new")
    if before.shape[1] != after.shape[1]:
        raise InputError(
            f"The old map has {before.shape[1]} dimensions and the new {after.shape[1]}. Refit one of them."
        )
    shared = after.index[after.index.isin(before.index)]
    if len(shared) <= max(before.shape[1], 2):
        raise InputError(
            f"The maps share too few objects to be matched: {quoted(before.index, 4)} against {quoted(after.index, 4)}."
        )
    p = adjusted = np.full(len(shared), np.nan)
    anchors = shared
    if isinstance(old, PanelStudy) and isinstance(new, PanelStudy):
        ordered = shared[canonical_order(shared)]
        p, adjusted, matched = (part[ordered.get_indexer(shared)] for part in move_p_values(old, new, ordered, seed))
        anchors = shared[matched.astype(bool)]
    fit = procrustes(before.loc[anchors], after, n_permutations=0)
    shifts, moved = (
        fit.coordinates.loc[shared] - before.loc[shared],
        pd.arrays.BooleanArray(adjusted <= LEVEL, np.isnan(p)),
    )
    return Comparison(
        coordinates=fit.coordinates,
        previous=before,
        moves=shifts.assign(distance=np.linalg.norm(shifts, axis=1), p=p, p_adjusted=adjusted, moved=moved),
        came=after.index.difference(shared, sort=False),
        went=before.index.difference(shared, sort=False),
        anchors=anchors,
        arrows=getattr(old.overall if isinstance(old, PanelStudy) else old, "arrows", None),
        disparity=procrustes(before, after, n_permutations=0).disparity,
    )


def _map(result: Result, which: str) -> pd.DataFrame:
    """Coordinates, labelled by text so that 7 and "7" match."""
    coordinates = getattr(result.overall if isinstance(result, PanelStudy) else result, "coordinates", None)
    if not isinstance(coordinates, pd.DataFrame):
        raise InputError(f"The {which} result ({type(result).__name__}) has no map to compare.")
    return coordinate_frame(coordinates.to_numpy(), coordinates.index.astype(str).rename("object")).dropna()
