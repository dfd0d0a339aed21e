"""The null distribution of a partial Mantel correlation under spatial autocorrelation.

Each matrix is split over the third's eigenvectors, which are patterns from broad to fine. Giving those random signs
keeps a matrix as smooth as it was, and unties it from the other: Moran spectral randomization (Wagner and Dray 2015).
The mean and variance that this gives the correlation have closed forms, so nothing is drawn.
"""

import numpy as np

from perceptmap.compute import Floats, Ints, chunks, run
from perceptmap.data.pairs import between, count_objects
from perceptmap.methods.linear_model.design import added_columns

_PATTERNS = 100  # The finer ones are pooled.


def smooth_chance(a: Floats, b: Floats, control: Floats) -> tuple[float, float]:
    """The mean and standard deviation of the correlation. The pairs of `a` and `b` are centred and of length 1."""
    n = count_objects(control)
    patterns, scales = _patterns(control - control.min(), n)
    pools = np.eye(scales[-1] + 1)[scales]
    sizes = np.r_[np.ones(patterns.shape[1]), max(n - patterns.shape[1], 1)] @ pools
    traces, squares = [], []
    for values in (a, b):
        image = _times(values, patterns)
        inner = patterns.T @ image
        outer = ((image - patterns @ inner) ** 2).sum(axis=0)
        square = np.block([[inner**2, outer[:, None]], [outer, 2 - (inner**2).sum() - 2 * outer.sum()]])
        traces.append(np.r_[np.diagonal(inner), -np.trace(inner)] @ pools)
        squares.append(pools.T @ square @ pools - np.diag(traces[-1] ** 2 / sizes))
    ways = np.outer(sizes, sizes)
    np.fill_diagonal(ways, np.maximum((sizes - 1) * (sizes + 2), 1))
    variance = (squares[0] * squares[1] / ways).sum() / 2
    return float((traces[0] * traces[1] / sizes).sum() / 2), float(np.sqrt(max(variance, 0)))


def _patterns(control: Floats, n: int) -> tuple[Floats, Ints]:
    """The constant and the broad eigenvectors; and the pool of each, then of all the rest. Equal ones share a pool."""
    constant, marks = np.full((n, 1), n**-0.5), np.linspace(0, n - 1, min(n, _PATTERNS)).round().astype(np.intp)
    span = added_columns(constant, between(control, marks, np.arange(n)).T)
    values, turn = np.linalg.eigh(span.T @ _times(control, span))
    apart = np.diff(values) > 1e-9 * np.abs(values).max()
    return np.hstack([constant, span @ turn]), np.cumsum(np.r_[0, 1, apart, 1])


def _times(values: Floats, columns: Floats) -> Floats:
    objects = np.arange(len(columns))
    return np.vstack(run(lambda part: between(values, objects[part], objects) @ columns, chunks(len(objects), 64)))
