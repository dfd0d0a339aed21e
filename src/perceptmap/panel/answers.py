"""Each judge's answers, of whatever kind, as dissimilarities between objects."""

from typing import NamedTuple

import numpy as np

from ..base.choices import PanelKind
from ..compute import Bools, Floats, Ints
from ..data import Panel
from ..proximity.judges import judge_distances


class Answers(NamedTuple):
    """A panel as arrays, judges first."""

    kind: PanelKind
    cube: Floats  # (judges, objects, columns), as given
    distances: Floats  # (judges, objects, objects), NaN where unknown; see `_sized` for their scale
    seen: Bools  # (judges, objects)
    weights: Floats

    def of(self, judges: Bools | Ints) -> "Answers":
        """The answers of some judges."""
        return Answers(self.kind, self.cube[judges], self.distances[judges], self.seen[judges], self.weights[judges])

    @property
    def has_attributes(self) -> bool:
        """Whether columns are attributes, be they shared or each judge's own."""
        return self.kind in ("ratings", "checks", "free-choice")


def answers(panel: Panel) -> Answers:
    """Distances between objects, sized so that no judge counts for more by using the scale widely."""
    cube = panel.cube()
    distances = judge_distances(panel.kind, cube)
    diagonal = np.arange(cube.shape[1])
    seen = np.asarray(~np.isnan(distances).all(axis=2))
    sized = _sized(distances, seen)
    sized[:, diagonal, diagonal] = np.where(seen, 0.0, np.nan)
    weights = np.ones(len(cube)) if panel.weights is None else panel.weights.to_numpy() / panel.weights.mean()
    return Answers(panel.kind, cube, sized, seen, weights)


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


def mean_answers(cube: Floats, weights: Floats) -> Floats:
    """Weighted means over the judges who answered, for one row of weights or several. NaN where none did."""
    totals, bases = (np.tensordot(weights, part, 1) for part in (np.nan_to_num(cube), ~np.isnan(cube)))
    return totals / np.where(bases > 0, bases, np.nan)


def mean_squares(distances: Floats, weights: Floats) -> Floats:
    """The panel's mean squared distance for each pair; for a pair that no one compared, the mean of all."""
    totals, bases = np.tensordot(weights, np.nan_to_num(distances**2), 1), np.tensordot(weights, distances >= 0, 1)
    means = np.divide(totals, bases, out=np.full(totals.shape, totals.sum() / bases.sum()), where=bases > 0)
    np.fill_diagonal(means, 0)
    return means


def own_products(squares: Floats, seen: Bools) -> Floats:
    """Squared distances, double-centred over each judge's own objects and flattened. NaN counts as 0."""
    mask = seen[:, :, None] & seen[:, None]
    products = np.where(mask, np.nan_to_num(squares), 0.0)
    counts = seen.sum(axis=1)[:, None, None]
    for axis in (1, 2):
        products -= products.sum(axis=axis, keepdims=True) / counts * mask
    return -0.5 * products.reshape(-1, seen.shape[1] ** 2)


def departures(answers: Answers) -> Floats:
    """How each judge's scalar products depart from the panel's. Distances between rows compare judges without
    turning any map. For a judge who saw only some objects, a difference in size alone does not count.
    """
    pooled = mean_squares(answers.distances, answers.weights)
    return without_size(own_products(answers.distances**2 - pooled, answers.seen), pooled, answers.seen)


def without_size(products: Floats, pooled: Floats, seen: Bools) -> Floats:
    """Rows of `own_products` less their part along the pooled map, for judges who saw only some objects."""
    partial = ~seen.all(axis=1)
    along = own_products(pooled, seen[partial])
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-12)
    products[partial] -= along * (products[partial] * along).sum(axis=1, keepdims=True)
    return products
