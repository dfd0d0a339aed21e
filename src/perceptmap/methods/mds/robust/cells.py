"""Dissimilarities made ready for the mixture's kernels."""

from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, checkpoint
from perceptmap.methods.mds.principal import principal_coordinates, square_form

MAX_OBJECTS = 5000
_WINDOW = 0.25 + 1e-9  # Half the width of the histogram's window; past the median, relative to the value.
_LEAST_NOISE = 0.01
_LARGEST = 1e6  # In medians. Its square must fit single precision with room to spare.


class Cells(NamedTuple):
    """Square single-precision matrices in units of the median, with empty columns up to a whole vector register."""

    values: Floats
    roots: Floats  # of the weights; 0 where there is no judgement
    background: Floats  # the density of each value among all the values
    n_judged: int
    least_noise: float

    def part(self, rows: Ints, columns: Ints) -> "Cells":
        """The judgements between two sets of objects."""
        values, roots, background = (_padded(matrix[np.ix_(rows, columns)]) for matrix in self[:3])
        return Cells(values, roots, background, int(np.count_nonzero(roots)) // 2, self.least_noise)

    def condensed(self) -> Floats:
        """The values by pair, NaN where missing."""
        upper = np.triu_indices(len(self.values), 1)
        return np.where(self.roots[upper] > 0, self.values[upper], np.nan).astype(float)

    def laid_out(self, maps: Floats) -> Floats:
        """Maps, (..., objects, dimensions), as the kernels hold them: (..., dimensions, columns)."""
        return _padded(np.swapaxes(maps, -1, -2))

    def maps(self, points: Floats) -> Floats:
        """The inverse of `laid_out`, centred."""
        maps = np.swapaxes(points[..., : len(self.values)], -1, -2).astype(float)
        return maps - maps.mean(axis=-2, keepdims=True)


def prepare_cells(values: Floats, weights: Floats | None) -> tuple[Cells, float]:
    """The cells of condensed values, and their unit. NaN, or a weight of 0, is missing."""
    seen = ~np.isnan(values) if weights is None else ~np.isnan(values) & (weights > 0)
    given = values[seen].astype(float)
    unit = float(np.median(given[given > 0])) if given.any() else 1.0
    scaled = np.minimum(given / unit, _LARGEST).astype(np.float32)
    distinct, which, counts = np.unique(scaled, return_inverse=True, return_counts=True)
    checkpoint()
    by_pair = np.zeros((3, len(values)), np.float32)
    by_pair[0, seen] = scaled
    by_pair[1, seen] = 1.0 if weights is None else np.sqrt(weights[seen] / np.median(weights[seen]))
    by_pair[2, seen] = _density(distinct.astype(float), counts)[which]
    # A coarse rating scale carries its rounding error, however many of its tied values a map can match exactly.
    rounding = float(np.diff(distinct).min()) / 12**0.5 if 1 < len(distinct) <= len(given) / 2 else 0.0
    values, roots, background = (_padded(square_form(row)) for row in by_pair)
    return Cells(values, roots, background, len(given), min(max(_LEAST_NOISE, rounding), 0.3)), unit


def rank_start(values: Floats, n_dims: int) -> Floats:
    """The classical map of the ranks of condensed values, with a median distance of 1."""
    seen = ~np.isnan(values)
    _, which, counts = np.unique(values[seen].astype(np.float32), return_inverse=True, return_counts=True)
    ranks = np.full(len(values), np.nan)
    ranks[seen] = (counts.cumsum() - (counts - 1) / 2)[which]
    points = principal_coordinates(ranks, n_dims)
    d = distances(points)
    return points / np.median(d[d > 1e-9 * d.max()])


def distances(points: Floats) -> Floats:
    """The condensed distances of a map."""
    return scipy.spatial.distance.pdist(points)


def _density(distinct: Floats, counts: Ints) -> Floats:
    reach = _WINDOW * np.maximum(distinct, 1)
    low, high = np.maximum(distinct - reach, 0), distinct + reach
    below = np.r_[0, counts.cumsum()]
    inside = below[np.searchsorted(distinct, high, "right")] - below[np.searchsorted(distinct, low)]
    return inside / (below[-1] * (high - low))


def _padded(rows: Floats) -> Floats:
    width = rows.shape[-1]
    padded = np.zeros((*rows.shape[:-1], width + -width % 8), np.float32)
    padded[..., :width] = rows
    return padded
