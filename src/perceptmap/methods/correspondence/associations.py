"""How standardized variables go together, and with a map. All weights add up to 1."""

from collections.abc import Sequence

import numpy as np
import scipy

from perceptmap.compute import Floats, Ints, checkpoint, chunks

from .variables import Variable

_CELLS = 500_000  # of the standardized table, at a time


def owners(variables: Sequence[Variable]) -> Ints:
    """For each standardized column, which of the variables it is of."""
    return np.repeat(np.arange(len(variables)), [own.scores.shape[1] for own in variables])


def cross_products(variables: Sequence[Variable], weights: Floats) -> Floats:
    """Of the standardized columns. Among categories, this is the Burt table as standardized residuals."""
    size = len(owners(variables))
    products = np.zeros((size, size))
    for rows in chunks(len(weights), _CELLS // size):
        checkpoint()
        block = np.hstack([own.scores.take(own.codes[rows], axis=0) for own in variables])
        block *= np.sqrt(weights[rows, None])
        products += block.T @ block
    return products


def adjusted_shares(variables: Sequence[Variable], products: Floats, axes: Floats) -> Floats:
    """Greenacre's shares, which leave out the table of each variable with itself. In this form they allow for gaps."""
    owner, count = owners(variables), len(variables)
    between = products * (owner[:, None] != owner)
    along = np.einsum("jk,jk->k", axes, between @ axes)
    return np.where(along > 1e-12, count / (count - 1) * along**2 / max((between**2).sum(), 1e-300), 0.0)


def independence_p(variables: Sequence[Variable], products: Floats, weights: Floats) -> float:
    """Pearson's statistics of all pairs of variables, added up, each at the effective base of those who gave both."""
    members = np.eye(len(variables))[owners(variables)]
    answers = np.array([own.answered for own in variables]) * weights
    variances, dof = answers @ answers.T, np.array([own.dof for own in variables])
    pairs = np.triu(variances > 0, 1)
    statistic = ((members.T @ products**2 @ members)[pairs] / variances[pairs]).sum()
    return float(scipy.special.chdtrc(np.outer(dof, dof)[pairs].sum(), statistic))


def relation_p(variable: Variable, points: Floats, weights: Floats) -> float:
    """The score test that a variable is unrelated to a map. With equal weights, n times Pillai's trace."""
    rows = variable.answered & (weights > 0)
    own, codes = weights[rows] / weights[rows].sum(), variable.codes[rows]
    centred = points[rows] - own @ points[rows]
    scores = variable.scores[:-1, : variable.dof]  # The last category follows from the others.
    totals = np.column_stack([np.bincount(codes, own * axis, len(scores)) for axis in centred.T])
    products, variances = scores.T @ totals, scores.T * np.bincount(codes, own**2, len(scores)) @ scores
    spread = centred.T * own @ centred
    statistic = np.trace(products.T @ np.linalg.solve(variances, products) @ np.linalg.pinv(spread))
    return float(scipy.special.chdtrc(variable.dof * points.shape[1], statistic))
