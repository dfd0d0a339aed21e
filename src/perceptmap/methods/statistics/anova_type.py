"""The ANOVA-type test (Dempster 1958; Brunner, Dette and Munk 1997), for a difference spread over many features."""

import numpy as np
import scipy

from perceptmap.compute import Floats

from .differences import moderated

# The degrees of freedom are themselves estimated. With a dozen judges or fewer, their lucky overestimates make most of
# the false findings, so this over the judges' degrees of freedom squared is added to their inverse.
_SMALL_PANEL = 1.5


def anova_type_p(differences: Floats, own: Floats, pooled: Floats, own_df: Floats, n_pooled: int) -> Floats:
    """Each difference's squared length against its expected one, with features in units of their pooled error.

    `own` and `pooled` are covariances of the differences, as for `moderated`. A feature that is not to count is 0
    throughout, and the p of a difference with no error is NaN.
    """
    errors = np.sqrt(np.einsum("kaa->ka", pooled).clip(0))
    scales = 1 / np.where(errors > 1e-9, errors, np.inf)
    both = scales[:, :, None] * scales[:, None]
    own = own * both
    covariances, df = moderated(own, pooled * both, own_df, n_pooled)
    # A sum over many features is well known from the pair alone, so pooling may raise it but not lower it.
    expected = np.maximum(_trace(covariances), _trace(own))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = ((differences * scales) ** 2).sum(axis=1) / expected
        dof, skew = _chi_squared_fit(covariances, df, (scales > 0).sum(axis=1))
        # The tail is made by the few largest components, and only their own estimates steady the denominator there.
        tail_dof = 1 / (1 / dof + _SMALL_PANEL / own_df**2) / skew**2
        return scipy.special.fdtrc(tail_dof, tail_dof * df, (1 + (ratios - 1) * skew).clip(0))


def _chi_squared_fit(covariances: Floats, df: Floats, n_features: Floats) -> tuple[Floats, Floats]:
    """The degrees of freedom of a chi-squared with the squared length's variance (Box), and how much more skewed it is.

    The far tail follows the skewness (Pearson's fit of three moments). Powers of a sample covariance overstate both, so
    their traces are the unbiased ones of a Wishart matrix.
    """
    df, squared = df.clip(3), covariances @ covariances
    first, second, third = _trace(covariances), _trace(squared), np.einsum("kab,kab->k", squared, covariances)
    third = (
        (third - 3 * first * second / df + 2 * first**3 / df**2) * df**4 / ((df - 2) * (df - 1) * (df + 2) * (df + 4))
    )
    second = np.maximum((second - first**2 / df) * df**2 / ((df - 1) * (df + 2)), first**2 / n_features)
    return first**2 / second, (third * first / second**2).clip(1)


def _trace(matrices: Floats) -> Floats:
    return np.einsum("kaa->k", matrices)
