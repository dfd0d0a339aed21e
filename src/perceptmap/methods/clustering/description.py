"""Cluster profiles in the original variables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import Result
from perceptmap.data import TableLike, as_table
from perceptmap.methods.proximity import Scales
from perceptmap.methods.statistics.kmeans.hartigan import cluster_means

from .background import ClusterBackground, background_of
from .groups import Groups, Labels, features_of


@dataclass(frozen=True, eq=False, repr=False)
class ClusterProfiles(Result):
    """Clusters by variables. Past `profiles`, each category of a variable is a column of its own.

    Attributes
    ----------
    profiles
        The mean of each quantity and the commonest category of each other variable.
    means, spread
        The mean (for a category, its share) and the standard deviation within each cluster.
    overall
        The mean over all clusters.
    contrasts
        How many overall standard deviations each cluster's mean is from the overall mean.
    separation
        The share of each variable's variance that lies between clusters, largest first. It describes and does not
        test, since the clusters were made to differ.
    background
        Percentages and means of the table's background variables, if it has any.
    ticks, people
        The variables that are all 0 or 1, whose means are shares; and whether the rows are respondents.
    """

    sizes: pd.Series
    profiles: pd.DataFrame
    means: pd.DataFrame
    spread: pd.DataFrame
    overall: pd.Series
    contrasts: pd.DataFrame
    separation: pd.Series
    background: ClusterBackground | None
    ticks: tuple[object, ...]
    people: bool


def describe_clusters(table: TableLike, labels: Labels, *, scales: Scales | None = None) -> ClusterProfiles:
    """Profile given clusters on any variables, such as those that the clustering did not use.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        Empty cells are left out of the means. A Table's survey weights and background are used.
    labels : Series or array of shape (n_objects,)
        Each object's cluster; missing for none. A Series is matched by label.
    scales : mapping, default=None
        "nominal" for columns whose numbers are codes.

    Returns
    -------
    ClusterProfiles
        `profiles`, `spread` and `contrasts` by cluster and variable, and each variable's `separation`.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> table = pd.DataFrame({"age": [20, 24, 28, 60, 62, 70], "visits": [9, 7, 8, 2, 1, 3]})
    >>> pm.describe_clusters(table, [1, 1, 1, 2, 2, 2]).profiles["age"].tolist()
    [24.0, 64.0]
    """
    data = as_table(table)
    return profiles_of(Groups.labelled(data, labels, scales), data.background, scales)


def profiles_of(groups: Groups, background: pd.DataFrame | None, scales: Scales | None) -> ClusterProfiles:
    """The description of grouped rows."""
    counts, offsets = groups.counts, groups.offsets()
    within = cluster_means(groups.residuals**2, groups.codes, groups.weights)[0] * groups.totals[:, None]
    people = np.rint(counts * (groups.sizes.to_numpy() / groups.totals)[:, None])
    between = (counts * offsets**2).sum(axis=0)
    total = np.where(between > 0, between + within.sum(axis=0), np.inf)
    means, spread, contrasts = (
        pd.DataFrame(values, groups.sizes.index, groups.features)
        for values in (
            groups.means,
            np.sqrt(within / counts.clip(1e-300) * people / np.where(people > 1, people - 1, np.nan)),
            offsets / np.sqrt(total / (counts.sum(axis=0) - 1).clip(1)),
        )
    )
    separation = pd.Series(between / total, groups.features, name="separation")
    who = None
    if background is not None and background.shape[1]:
        rows = background if len(background) == len(groups.frame) else background.loc[groups.frame.index]
        who = background_of(rows, groups.codes, groups.sizes.index, groups.weights, scales)
    return ClusterProfiles(
        sizes=groups.sizes,
        profiles=_typical(groups),
        means=means,
        spread=spread,
        overall=pd.Series(groups.overall(), groups.features, name="overall"),
        contrasts=contrasts,
        separation=separation.iloc[np.argsort(-separation.round(9).to_numpy(), stable=True)],
        background=who,
        ticks=_ticks(groups),
        people=groups.people,
    )


def _ticks(groups: Groups) -> tuple[object, ...]:
    ticks = []
    for name, own in features_of(groups.levels).items():
        if groups.levels[name] is None and 0 <= np.fmax.reduce(groups.means[:, own[0]]) <= 1 + 1e-9:
            answers = groups.frame[name].to_numpy(dtype=float, na_value=np.nan)
            if ((answers == 0) | (answers == 1) | np.isnan(answers)).all():
                ticks.append(name)
    return tuple(ticks)


def _typical(groups: Groups) -> pd.DataFrame:
    columns, at = {}, 0
    for name, levels in groups.levels.items():
        if levels is None:
            columns[name] = groups.means[:, at].tolist()
        else:
            shares = groups.means[:, at : at + len(levels)]
            columns[name] = [levels[row.argmax()] if row.sum() > 0 else None for row in shares]
        at += 1 if levels is None else len(levels)
    return pd.DataFrame(columns, groups.sizes.index)
