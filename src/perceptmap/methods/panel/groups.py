"""Groups that the user names: their maps, and whether and where these differ."""

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError
from perceptmap.compute import Floats, Ints, generator
from perceptmap.methods.statistics import permutation_p, shuffles

from .maps import Mapper
from .models import Model
from .results import GroupComparison

N_PERMUTATIONS = 1999
_MOST_GROUPS = 12
_PLAINLY_CHANCE = 120  # draws that match the data


def check_groups(groups: pd.DataFrame | None) -> None:
    """Refuse a grouping variable with more values than a report can show."""
    for name, column in () if groups is None else groups.items():
        if (count := (column.value_counts() >= FEWEST_PEOPLE).sum()) > _MOST_GROUPS:
            raise InputError(
                f"'{name}' has {count:,} values, but at most {_MOST_GROUPS} groups can be compared. Band it."
            )


def compare_groups(mapper: Mapper, variable: pd.Series) -> GroupComparison:
    """Compare the judges by `variable`, leaving out those who lack it and groups too small to be reported."""
    large = variable.map(variable.value_counts()).astype(float) >= FEWEST_PEOPLE
    codes, values = pd.factorize(variable.where(large), sort=True)
    names, total = [str(value) for value in values], mapper.model.weights[codes >= 0].sum()
    models = [mapper.model.refit(mapper.model.weights * (codes == g)) for g in range(len(names))]
    maps = tuple(mapper.adjusted([mapper.map_of(model.compact[0], name, total) for model, name in zip(models, names)]))
    if len(names) < 2:
        return GroupComparison(str(variable.name), np.nan, maps, None)
    return GroupComparison(str(variable.name), _p_value(mapper.model, codes), maps, mapper.contrasts(models, names))


def _p_value(model: Model, codes: Ints) -> float:
    """Answers are shuffled over the judges, who keep their group and weight.

    The statistic is the weighted sum of squares between the groups' departures from the panel, less each judge's
    product with themselves, so that a noisier group does not count as a different one.
    """
    influence, known = model.estimate.influence[codes >= 0], model.answers.seen[codes >= 0, :, None]
    weights, codes = model.weights[codes >= 0], codes[codes >= 0]
    levels = influence.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1) * known
    features = (influence - levels * (known.sum(axis=1, keepdims=True) > 1)).reshape(len(codes), -1)
    features = features - features.mean(axis=0)
    if features.shape[1] > len(codes):  # Only products between judges matter.
        features = np.linalg.qr(features.T).R.T
    members = (codes == np.arange(codes.max() + 1)[:, None]) * weights
    totals = members.sum(axis=1, keepdims=True)
    contrasts = (members / totals - weights / totals.sum()) * np.sqrt(totals)
    own, leverage = (features**2).sum(axis=1), (contrasts**2).sum(axis=0)
    _, sizes, directions = np.linalg.svd(contrasts, full_matrices=False)
    independent = (sizes[:, None] * directions)[:-1]  # One contrast follows from the others.

    def statistics(slots: Ints) -> Floats:
        between = independent[:, slots].reshape(-1, len(codes)) @ features
        return (between**2).sum(axis=1).reshape(len(independent), -1).sum(axis=0) - leverage[slots] @ own

    observed, null = statistics(np.arange(len(codes))[None])[0], np.empty(0)
    for orders in shuffles(len(codes), N_PERMUTATIONS, generator(model.options.seed, "groups"), 500_000):
        null = np.concatenate([null, statistics(orders)])
        if (null >= observed).sum() >= _PLAINLY_CHANCE:  # All the draws could not bring p down to 5% now.
            break
    return float(permutation_p(observed, null))
