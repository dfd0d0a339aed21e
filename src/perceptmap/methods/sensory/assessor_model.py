"""The mixed assessor model (MAM) of Brockhoff, Schlich and Skovgaard (2015).

Part of the judge-by-object interaction is only scaling: one judge spreads the objects over more of the scale than
another. The rest is disagreement.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics import holm

from .anova import TwoWayAnova
from .scores import dot, filled, ratio


class Interaction(NamedTuple):
    """By attribute: sums of squares of the judges' means, and their degrees of freedom."""

    scaling: Floats
    df_scaling: Floats
    disagreement: Floats
    df_disagreement: Floats

    @property
    def total(self) -> Floats:
        """The sum of squares of judge by object."""
        return self.scaling + self.disagreement

    @property
    def df(self) -> Floats:
        """Its degrees of freedom."""
        return self.df_scaling + self.df_disagreement


def split_interaction(fit: TwoWayAnova, reverses: Bools | None = None) -> Interaction:
    """Scaling is a slope of each judge on the panel's means. That of one who `reverses` a scale is disagreement."""
    panel = fit.centred - fit.residuals
    squares, total = dot(panel, panel), dot(fit.residuals, fit.residuals).sum(axis=1)
    sloped = squares > 1e-20 * dot(fit.centred, fit.centred)
    if reverses is not None:
        sloped &= ~reverses
    scaling = (filled(ratio(dot(panel, fit.residuals) ** 2, squares)) * sloped).sum(axis=1)
    df = (fit.counts - 1).clip(0).sum(axis=1) - ((fit.bases > 0).sum(axis=1) - 1)
    df_scaling = (sloped.sum(axis=1) - 1.0).clip(0)
    return Interaction(scaling, df_scaling, (total - scaling).clip(0), df - df_scaling)


def mixed_assessor_tests(fit: TwoWayAnova) -> pd.DataFrame | None:
    """By attribute: the usual F of the objects, and F against disagreement alone. None for ticks or two objects."""
    if fit.scores.ticks or len(fit.scores.objects) < 3:
        return None
    (f, df, p), parts = fit.test, split_interaction(fit)
    shrinkage = ratio(ratio(parts.disagreement, parts.df_disagreement), ratio(parts.total, parts.df))
    f_mam = f / np.where(parts.total > 0, shrinkage.clip(1e-12), 1.0)
    df_error = parts.df_disagreement
    p_mam = scipy.special.fdtrc(df, df_error, f_mam)
    columns = {"f": f, "p": p, "f_mam": f_mam, "df": df, "df_error": df_error, "p_mam": p_mam}
    return pd.DataFrame(columns | {"p_adjusted": holm(p_mam)}, fit.scores.attributes) if (df_error > 0).any() else None
