"""A panel as arrays, judges first."""

from functools import cached_property

import numpy as np

from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import Panel
from perceptmap.data.kinds import FREE_SORTING, NAPPING, AnswerKind
from perceptmap.methods.proximity.judges import judge_distances


class Answers:
    """What each judge said: a `cube` of judges by objects by columns, with NaN where an answer is missing.

    `units` are what each column has been divided by.
    """

    def __init__(self, kind: AnswerKind, cube: Floats, weights: Floats, units: Floats | float = 1.0) -> None:
        self.kind, self.cube, self.weights, self.units = kind, cube, weights, units
        self._distances: Floats | None = None

    @classmethod
    def from_panel(cls, panel: Panel) -> "Answers":
        """With weights that average 1."""
        weights = np.ones(len(panel.judges)) if panel.weights is None else panel.weights.to_numpy()
        return cls(panel.answer_kind, panel.cube(), weights / weights.mean())

    def of(self, judges: Bools | Ints) -> "Answers":
        """The answers of some judges. Distances that are known already keep their size."""
        part = Answers(self.kind, self.cube[judges], self.weights[judges], self.units)
        if self._distances is not None:
            part._distances = self._distances[judges]
        return part

    @property
    def own_dimensions(self) -> int:
        """How many dimensions a napping or a sorting spans as it stands; 0 for answers that must be scaled."""
        if self.kind is FREE_SORTING:
            return int((np.diff(np.sort(self.cube[..., 0], axis=1)) > 0).sum(axis=1).max())  # groups less one
        return self.cube.shape[2] if self.kind is NAPPING else 0

    @cached_property
    def seen(self) -> Bools:
        """(judges, objects)."""
        return np.asarray(~np.isnan(self.cube).all(axis=2)) if self.kind.shared_attributes else self.compared

    @property
    def compared(self) -> Bools:
        """(judges, objects): those that have a distance to some other."""
        return ~np.isnan(np.diagonal(self.distances, axis1=1, axis2=2))

    @property
    def distances(self) -> Floats:
        """(judges, objects, objects), NaN where unknown, sized so that no judge counts for more by a wide scale."""
        if self._distances is None:
            distances = judge_distances(self.kind, self.cube)
            compared, diagonal = np.asarray(~np.isnan(distances).all(axis=2)), np.arange(self.cube.shape[1])
            sized = _sized(distances, compared)
            sized[:, diagonal, diagonal] = np.where(compared, 0.0, np.nan)
            self._distances = sized
        return self._distances


def _sized(distances: Floats, seen: Bools) -> Floats:
    """Remove how widely each judge uses the scale, so far as their answers can show it.

    A judge who saw every object gets a root mean square of 1. With fewer objects, small distances may mean
    similar objects rather than a narrow scale, so the correction is weaker; with two there is none, and the
    judge's distance enters in the units of the whole panel.
    """
    counts = np.maximum((~np.isnan(distances)).sum(axis=(1, 2)), 1)
    own = np.sqrt(np.nansum(distances**2, axis=(1, 2)) / counts)
    typical = np.sqrt(np.mean(own[own > 0] ** 2)) if own.any() else 1.0
    trust = (seen.sum(axis=1) - 2).clip(0) / max(seen.shape[1] - 2, 1)
    sizes = np.where(own > 0, own, 1.0) ** trust * typical ** (1 - trust)
    return (distances / sizes[:, None, None]).round(9)  # Rounding makes equal distances ties, in any units.
