"""Do judges who sort depart from the panel in a shared pattern?

Objects move in and out of a judge's groups together, so their displacements are never independent. The null is a Potts
model, the simplest population that puts each pair together as often as the panel does. Each judge keeps the sizes of
their groups, and the sortings are drawn by swapping objects between those.
"""

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, checkpoint, loop
from perceptmap.methods.statistics import fitted_p
from perceptmap.methods.statistics.groups import best_cuts

from .dependence import DRAWS, PLAINLY_NULL, Pattern

_SETTLING, _SWAPS = 50, 4  # draws that are not used, and swaps tried for each object between two draws
_FAST, _SLOW = 1.0, 0.3  # the steps of the fit while it settles, and after


def sorting_pattern(groups: Ints, rng: np.random.Generator) -> Pattern:
    """`groups` are (judges, objects), and -1 for an object that was not seen."""
    statistic, scores = _strongest_pattern(groups)
    chain = _PottsChain(groups, rng)
    for _ in range(_SETTLING):
        chain.draw(_FAST)
    null: list[float] = []
    for count in DRAWS:
        null += [_strongest_pattern(chain.draw(_SLOW))[0] for _ in range(count)]
        if (p := fitted_p(statistic, np.array(null))) > PLAINLY_NULL:
            break
    return Pattern(p, scores)


def _together(groups: Ints) -> Floats:
    """(judges, pairs): 1 where both are in one group, and NaN where either was not seen."""
    first, second = (groups[:, side] for side in np.triu_indices(groups.shape[1], 1))
    return np.where((first < 0) | (second < 0), np.nan, first == second)


def _strongest_pattern(groups: Ints) -> tuple[float, Floats]:
    """The leading component's share of the variance times its best cut's; and the judges' scores on it.

    A pair in a large group counts for less, and how many pairs a judge put together is allowed for.
    """
    together, sizes = _together(groups), (groups[:, :, None] == groups[:, None]).sum(axis=2)
    known, coarseness = ~np.isnan(together), np.nansum(together, axis=1)
    rows = np.nan_to_num(together) / np.sqrt(sizes)[:, np.triu_indices(groups.shape[1], 1)[0]]
    rows = (rows - rows.sum(axis=0) / known.sum(axis=0).clip(1)) * known
    coarseness -= coarseness.mean()
    rows -= np.outer(coarseness, coarseness @ rows / (coarseness @ coarseness + 1e-300))
    tall = len(rows) > rows.shape[1]
    values, vectors = np.linalg.eigh(rows.T @ rows if tall else rows @ rows.T)
    scores = rows @ vectors[:, -1] if tall else vectors[:, -1]
    return float(values[-1] / (values.sum() + 1e-300) * best_cuts(scores[None])[0][0]), scores


class _PottsChain:
    """Sortings of one population. The pairs' attractions are fitted as it runs, under a standard normal prior."""

    def __init__(self, groups: Ints, rng: np.random.Generator) -> None:
        self._groups, self._rng, together = groups.copy(), rng, _together(groups)
        self._counts, self._bases = np.nansum(together, axis=0), (~np.isnan(together)).sum(axis=0).clip(1)
        self._attractions = np.zeros(len(self._counts))

    def draw(self, step: float) -> Ints:
        checkpoint()
        n, p = self._groups.shape
        attractions = scipy.spatial.distance.squareform(self._attractions)
        swap_objects(self._groups, attractions, self._rng.random((n, _SWAPS * p, 3)))
        shortfall = self._counts - np.nansum(_together(self._groups), axis=0)
        self._attractions += step * (shortfall - self._attractions) / self._bases
        return self._groups


@loop
def swap_objects(groups: Ints, attractions: Floats, draws: Floats) -> None:
    """Metropolis steps. Each takes three uniform numbers: two pick the objects, and one decides."""
    p = groups.shape[1]
    for j in range(len(groups)):
        own = groups[j]
        for k in range(draws.shape[1]):
            a, b = int(draws[j, k, 0] * p), int(draws[j, k, 1] * p)
            if own[a] == own[b] or own[a] < 0 or own[b] < 0:
                continue
            gain = -2 * attractions[a, b]
            for c in range(p):
                gain += (attractions[a, c] - attractions[b, c]) * (1.0 * (own[c] == own[b]) - (own[c] == own[a]))
            if draws[j, k, 2] < np.exp(gain):
                own[a], own[b] = own[b], own[a]
