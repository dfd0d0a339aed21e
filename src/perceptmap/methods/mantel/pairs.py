"""All pairs of a large matrix, put in order and ranked in little more memory than they take themselves."""

import numpy as np

from perceptmap.compute import Floats, Ints, checkpoint, chunks, run, run_cancellable
from perceptmap.data import Dissimilarities
from perceptmap.data.pairs import between, position_of

_TIED = 1e-13  # Values that differ by rounding error are ties.


def pairs_among(matrix: Dissimilarities, rows: Ints) -> Floats:
    """A copy of the pairs of some objects, made without the square."""
    n, given = len(rows), matrix.values.astype(float, copy=False)
    if np.array_equal(rows, np.arange(len(matrix))):
        return given.copy()
    values = np.empty(n * (n - 1) // 2)
    for part in chunks(n - 1, 64):
        checkpoint()
        strip, at = between(given, rows[part], rows[part.start + 1 :]), position_of(part.start, part.start + 1, n)
        upper = strip[~np.tri(len(strip), strip.shape[1], -1, dtype=bool)]
        values[at : at + len(upper)] = upper
    return values


def ranked(values: Floats) -> Floats:
    """Ranks in place of the values, with the mean rank for ties. SciPy's `rankdata` holds six copies at once."""
    order = run_cancellable(np.argsort, values, size=20 * len(values)).astype(np.uint32)
    rising = values[order]

    def rank(part: slice) -> None:
        own = rising[part]
        starts = np.flatnonzero(np.r_[True, own[1:] > own[:-1] * (1 + _TIED), True])
        edges = starts + part.start  # The ties at either end may reach into other parts.
        edges[0] = rising.searchsorted(own[0] * (1 - _TIED))
        edges[-1] = rising.searchsorted(own[-1] * (1 + _TIED), "right")
        values[order[part]] = np.repeat(edges[:-1] + edges[1:], np.diff(starts))

    run(rank, chunks(len(values), 1 << 16))
    return values
