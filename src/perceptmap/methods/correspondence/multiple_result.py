"""The result of a multiple correspondence analysis, or of its mixed form."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from perceptmap.base import Result


@dataclass(frozen=True, eq=False, repr=False)
class MultipleCorrespondenceFit(Result):
    """A map of the categories of several variables, of any quantities beside them, and of the rows.

    Attributes
    ----------
    coordinates : DataFrame
        Principal coordinates of the rows.
    category_coordinates : DataFrame
        Principal coordinates of the categories. In the mixed form, the mean of each category's rows.
    correlations : DataFrame
        Of each quantity with each dimension.
    inertias : Series
        Of all dimensions, kept or not: those of the indicator matrix, or the eigenvalues of the mixed form.
    adjusted_shares : Series or None
        Greenacre's: each dimension's share of the association between the variables. None in the mixed form.
    rows : DataFrame
        Each row's `mass`, and whether it is `supplementary`.
    categories : DataFrame
        Each one's `variable`, `category`, `base`, weighted `share` of the variable's answers, `quality` (the share of
        its squared distance from the centre that the map shows) and whether it is `supplementary`.
    variables : DataFrame
        Each one's `kind`, `base`, and whether it is `supplementary`. If so, `p` and `p_adjusted` (Holm) test that it
        is unrelated to the map.
    squared_correlations : DataFrame
        Variables by dimensions: the share of a dimension's variance that the variable accounts for.
    contributions : DataFrame
        The share of each dimension's inertia that is due to each category and quantity that shapes the map.
    independence_p : float
        Of the test that the variables which shape the map are all unrelated.
    """

    coordinates: pd.DataFrame
    category_coordinates: pd.DataFrame
    correlations: pd.DataFrame
    inertias: pd.Series
    adjusted_shares: pd.Series | None
    rows: pd.DataFrame
    categories: pd.DataFrame
    variables: pd.DataFrame
    squared_correlations: pd.DataFrame
    contributions: pd.DataFrame
    independence_p: float
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    @property
    def mixed(self) -> bool:
        """Whether quantities shape the map too, which makes it a factor analysis of mixed data (FAMD)."""
        return self.adjusted_shares is None

    @property
    def shares(self) -> pd.Series:
        """Each dimension's share of the inertia, not adjusted."""
        return (self.inertias / self.inertias.sum()).rename("share")

    @property
    def explained(self) -> pd.Series:
        """The adjusted share of each kept dimension; in the mixed form, its plain share."""
        shares = self.shares if self.adjusted_shares is None else self.adjusted_shares
        return shares[self.coordinates.columns].rename("share")
