"""A fitted latent class model, which is also the rule for new members."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import FEWEST_PEOPLE, InputError, Record, quoted
from perceptmap.compute import Floats
from perceptmap.data import TableLike, as_table
from perceptmap.methods.clustering.groups import Levels, coded, columns_for, features_of


@dataclass(frozen=True, eq=False)
class LatentClasses(Record):
    """Classes within which the answers are unrelated. Tables have a row for each number and for each category.

    Attributes
    ----------
    log_likelihood, n_parameters, bic
        Survey weights have mean 1. BIC counts the rows as their effective number.
    entropy
        From 0, if the answers tell nothing of anyone's class, to 1 if they leave no doubt. NaN for one class.
    shares
        The model's share of each class, to which everyone adds their probability.
    means
        By class: the model's mean of each number, and its chance of each tick and category.
    kinds, levels
        By variable: "tick", "category", "rating" or "quantity"; and its categories, or None for a number.
    origin, constant, linear, squared
        An answer that is x above its `origin` adds `constant + linear * x + squared * x**2` to a class's log-odds.
    """

    log_likelihood: float
    n_parameters: int
    bic: float
    entropy: float
    shares: pd.Series
    means: pd.DataFrame
    kinds: pd.Series
    levels: Levels
    origin: pd.Series
    constant: pd.DataFrame
    linear: pd.DataFrame
    squared: pd.DataFrame

    def probabilities(self, table: TableLike) -> pd.DataFrame:
        """Rows x classes. Variables are matched by name. An empty cell or an unknown category is no evidence."""
        frame = columns_for(as_table(table).frame, self.levels)
        values = coded(frame, self.levels)[0]
        self._check(frame, values)
        x = np.nan_to_num(values - self.origin.to_numpy())
        constant, linear, squared = (table.to_numpy() for table in (self.constant, self.linear, self.squared))
        odds = np.log(self.shares.to_numpy()) + ~np.isnan(values) @ constant + x @ linear + x**2 @ squared
        return pd.DataFrame(scipy.special.softmax(odds, axis=1), frame.index, self.shares.index)

    def terms(self) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        """`constant`, `linear` and `squared` for the answers as they stand, with no origin taken off."""
        origin = self.origin.to_numpy()[:, None]
        constant = self.constant - self.linear * origin + self.squared * origin**2
        return constant, self.linear - 2 * self.squared * origin, self.squared

    def _check(self, frame: pd.DataFrame, values: Floats) -> None:
        """One unknown category may be a rare one. Nothing but unknown ones is another coding."""
        for name, own in features_of(self.levels).items():
            levels, n_answers = self.levels[name], frame[name].count()
            if levels and n_answers >= FEWEST_PEOPLE and not (values[:, own] == 1).any():
                raise InputError(
                    f"In the new rows, no answer to '{name}' is one of the study's: {quoted(levels)}. Code them alike."
                )
