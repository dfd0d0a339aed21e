"""Tests of differences between means on many features at once, such as attributes."""

import numpy as np
import scipy

from perceptmap.compute import Floats

N_AXES = 4
_POOLED_DF = 8.0


def two_sided_p(t: Floats, df: Floats | float) -> Floats:
    """The p-value of Student's t."""
    return 2 * scipy.special.stdtr(df, -np.abs(t))


def moderated(covariances: Floats, pooled: Floats, df: Floats, n_pooled: int) -> tuple[Floats, Floats]:
    """Each difference's own covariance drawn towards the one that all would share, with its degrees of freedom.

    The pool is of `n_pooled` independent differences, this one included, so a small one adds less (Satterthwaite).
    """
    own, count = df / (df + _POOLED_DF), max(n_pooled, 1)
    borrowed = (1 - own) / count
    at_most = df / ((own + borrowed) ** 2 + (count - 1) * borrowed**2)
    own = own[:, None, None]
    return own * covariances + (1 - own) * pooled, np.minimum(df + _POOLED_DF, at_most)


def feature_p(differences: Floats, covariances: Floats, df: Floats) -> Floats:
    """Student's test of each feature, (differences, features). NaN for one that never varies."""
    return two_sided_p(_t_values(differences, covariances), df[:, None])


def difference_p(differences: Floats, covariances: Floats, df: Floats, axes: Floats, *further_p: Floats) -> Floats:
    """Bonferroni's p over Hotelling's test along `axes`, the tests of single features, and any further tests.

    The first finds a difference along the main axes, (differences, features, axes), which must have been chosen without
    regard to it; the second, one in any other dimension. A feature that is not to count is 0 throughout.
    """
    t = _t_values(differences, covariances)
    n_features = (~np.isnan(t)).sum(axis=1)
    by_feature = n_features * two_sided_p(np.fmax.reduce(t, axis=1, initial=0.0), df)
    spreads, turns = np.linalg.eigh(axes.transpose(0, 2, 1) @ covariances @ axes)
    used = spreads > 1e-10 * spreads[:, -1:]
    squares = ((differences[:, None] @ axes @ turns)[:, 0] ** 2 / np.where(used, spreads, np.inf)).sum(axis=1)
    q = used.sum(axis=1).clip(1)
    by_axes = scipy.special.fdtrc(q, df - q + 1, squares * (df - q + 1) / (df * q))
    tests = [by_axes, by_feature, *further_p]
    combined = len(tests) * np.fmin.reduce(tests)
    return np.where(n_features > 1, combined, np.where(n_features, by_feature, 1.0)).clip(max=1)


def _t_values(differences: Floats, covariances: Floats) -> Floats:
    """Sizes. Differences are taken to be in units near 1, so that rounding error can be told from them."""
    errors, sizes = np.sqrt(np.einsum("kaa->ka", covariances).clip(0)), np.abs(differences)
    return np.where((errors > 1e-9) | (sizes > 1e-7), sizes / errors.clip(1e-9), np.nan)
