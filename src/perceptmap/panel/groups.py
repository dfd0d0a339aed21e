"""Groups that the user names: their maps, and whether these differ."""

import numpy as np
import pandas as pd

from ..base import InputError
from ..compute import Floats, Ints, generator
from ..inference import permutation_p, shuffles
from .answers import Answers, departures
from .maps import Mapper
from .results import GroupComparison

N_PERMUTATIONS = 1999
_MOST_GROUPS = 12


def check_groups(groups: pd.DataFrame | None) -> None:
    """Refuse a grouping variable with more values than a report can show."""
    for name, column in () if groups is None else groups.items():
        if (count := column.nunique()) > _MOST_GROUPS:
            raise InputError(
                f"'{name}' has {count:,} values, but at most {_MOST_GROUPS} groups can be compared. Band it."
            )


def compare_groups(mapper: Mapper, variable: pd.Series) -> GroupComparison:
    """Compare the judges by `variable`, leaving out those for whom it is missing."""
    codes, names = pd.factorize(variable, sort=True)
    total, maps = mapper.recipe.stack.weights[codes >= 0].sum(), []
    for code, name in enumerate(names):
        members = codes == code
        maps += mapper.of(members).maps(np.zeros(members.sum(), np.int64), [str(name)], total)
    p = (
        _p_value(mapper.recipe.answers.of(codes >= 0), codes[codes >= 0], mapper.recipe.seed)
        if len(names) > 1
        else np.nan
    )
    return GroupComparison(str(variable.name), p, tuple(mapper.adjusted(maps)) if maps else ())


def _p_value(answers: Answers, codes: Ints, seed: int) -> float:
    """Answers are shuffled over the judges, who keep their group and weight.

    The statistic is the weighted sum of squares between the groups' scalar products, less each judge's product with
    themselves, so that a noisier group does not count as a different one.
    """
    features = departures(answers)
    features -= features.mean(axis=0)
    members = (codes == np.arange(codes.max() + 1)[:, None]) * answers.weights
    totals = members.sum(axis=1, keepdims=True)
    contrasts = (members / totals - answers.weights / totals.sum()) * np.sqrt(totals)
    own, leverage = (features**2).sum(axis=1), (contrasts**2).sum(axis=0)

    def statistics(slots: Ints) -> Floats:
        between = contrasts[:, slots].reshape(-1, len(codes)) @ features
        return (between**2).sum(axis=1).reshape(len(contrasts), -1).sum(axis=0) - leverage[slots] @ own

    null = [*map(statistics, shuffles(len(codes), N_PERMUTATIONS, generator(seed, "groups"), 500_000))]
    return float(permutation_p(statistics(np.arange(len(codes))[None])[0], np.concatenate(null)))
