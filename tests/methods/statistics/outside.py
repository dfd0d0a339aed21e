"""Textbook procedures, written apart from the product's, to check it by."""

import numpy as np
from scipy import stats


def holm(p):
    """Step by step, from the least p-value up. NaN is no test."""
    p = np.asarray(p, float)
    tested, adjusted, highest = sorted(p[~np.isnan(p)]), {}, 0
    for rank, value in enumerate(tested):
        adjusted.setdefault(value, highest := max(highest, min((len(tested) - rank) * value, 1)))
    return np.reshape([adjusted.get(value, np.nan) for value in p.flat], p.shape)


def is_uniform(p):
    """Whether p-values of true nulls are neither too small nor too large."""
    return stats.kstest(np.ravel(p), "uniform").pvalue > 0.005


def two_way(scores):
    """Of judges by objects: the F test of the objects, the residual mean square and its degrees of freedom."""
    n, k = scores.shape
    residuals = scores - scores.mean(axis=0) - scores.mean(axis=1, keepdims=True) + scores.mean()
    error = (residuals**2).sum() / (dof := (n - 1) * (k - 1))
    return stats.f.sf(n * scores.mean(axis=0).var(ddof=1) / error, k - 1, dof), error, dof


def share_no_letter(letters):
    """For each pair of objects."""
    return np.array([[not set(a) & set(b) for b in letters] for a in letters])
