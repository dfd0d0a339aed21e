"""Cluster profiles on background variables, which took no part in the clustering."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import FEWEST_PEOPLE, Record, quoted
from perceptmap.compute import Floats, Ints
from perceptmap.methods.proximity import Scales
from perceptmap.methods.statistics import LEVEL, holm

POOLED = "(smaller groups)"
_MOST_GROUPS = 20
_FEW_VALUES = 10  # Whole numbers with no more values may be codes, so they get percentages as well as a mean.


@dataclass(frozen=True, eq=False)
class ClusterBackground(Record):
    """Clusters by background variables, weighted. Columns are the clusters and "All".

    A cluster in which fewer than five answered is NaN, and no part of "All", from which it could be worked out.

    Attributes
    ----------
    shares : DataFrame by variable and group
        The share of each cluster that is in the group. Groups of fewer than five are pooled, or else left out.
    means, bases : DataFrame by variable
        The means of numbers; and how many answered.
    tests : DataFrame by variable
        `test` ("chi-square" or "F"), `statistic`, `p` and Holm's `p_adjusted`, which allow for the weights.
    share_marks, mean_marks : DataFrame
        1 or -1 where a cluster is significantly above or below the rest, and else 0.
    """

    shares: pd.DataFrame
    means: pd.DataFrame
    bases: pd.DataFrame
    tests: pd.DataFrame
    share_marks: pd.DataFrame
    mean_marks: pd.DataFrame
    notes: tuple[str, ...]


class _Summary(NamedTuple):
    """Of some columns of one variable. Clusters that are not reported have NaN."""

    means: Floats  # columns x (clusters and all)
    bases: Floats
    cell_p: Floats  # columns x clusters: of each against the rest
    statistic: float
    p: float


def background_of(
    frame: pd.DataFrame, codes: Ints, names: pd.Index, weights: Floats, scales: Scales | None
) -> ClusterBackground:
    """From each row's background and cluster, counted from 0 with -1 for none."""
    shares, means, tested = dict[Any, Floats](), dict[Any, Floats](), dict[Any, tuple[str, _Summary]]()
    marks: dict[bool, list[Floats]] = {True: [], False: []}
    for variable, column in frame.items():
        found = [
            (groups, _summary(values, codes, len(names), weights, groups is not None))
            for groups, values in _readings(column, codes, (scales or {}).get(variable) == "nominal")
        ]
        for groups, summary in found:
            tested.setdefault(variable, ("F" if groups is None else "chi-square", summary))
            keys = [variable] if groups is None else [(variable, group) for group in groups]
            (means if groups is None else shares).update(zip(keys, summary.means))
            signs = np.sign(summary.means[:, :-1] - summary.means[:, -1:])
            marks[groups is None] += list(np.where(holm(summary.cell_p) <= LEVEL, signs, 0))

    variables, columns = pd.Index(list(tested), name="variable"), pd.Index([*names, "All"], name="cluster")
    rows = [(test, summary.statistic, summary.p) for test, summary in tested.values()]
    tests = pd.DataFrame(rows, variables, ["test", "statistic", "p"]).astype({"statistic": float, "p": float})
    tests["p_adjusted"] = holm(tests["p"].to_numpy())
    by_group = pd.MultiIndex.from_tuples(list(shares), names=["variable", "group"])
    by_variable = pd.Index(list(means), name="variable")

    def marked(cells: list[Floats], index: pd.Index) -> pd.DataFrame:
        differs = tests["p_adjusted"].reindex(index.get_level_values(0)).to_numpy() <= LEVEL
        return pd.DataFrame(np.reshape(cells, (-1, len(names))) * differs[:, None], index, columns[:-1]).astype(int)

    thin = [variable for variable in frame.columns if variable not in tested]
    return ClusterBackground(
        shares=pd.DataFrame(list(shares.values()), by_group, columns, float),
        means=pd.DataFrame(list(means.values()), by_variable, columns, float),
        bases=pd.DataFrame([summary.bases for _, summary in tested.values()], variables, columns, float),
        tests=tests,
        share_marks=marked(marks[False], by_group),
        mean_marks=marked(marks[True], by_variable),
        notes=(
            (f"Not reported, since no {FEWEST_PEOPLE} in a cluster share an answer: {quoted(thin)}.",) if thin else ()
        ),
    )


def _readings(column: pd.Series, codes: Ints, nominal: bool) -> Iterator[tuple[list[str] | None, Floats]]:
    """The variable as groups (a column of 0 and 1 for each), as a number, or both. Rows left out are NaN."""
    worded = nominal or isinstance(column.dtype, pd.CategoricalDtype) or column.infer_objects().dtype.kind in "bMm"
    numbers = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float, na_value=np.nan)
    numeric = not worded and np.isfinite(numbers).sum() == column.count()
    if not numeric or (len(set(given := numbers[np.isfinite(numbers)])) <= _FEW_VALUES and not (given % 1).any()):
        groups, names = _groups(pd.Series(numbers) if numeric else column, codes)
        if set(names) - {POOLED}:
            yield names, np.where(groups[:, None] < 0, np.nan, groups[:, None] == np.arange(len(names)))
    if numeric and (shown := _in_large_clusters(np.isfinite(numbers), codes)).any():
        yield None, np.where(shown, numbers, np.nan)[:, None]


def _groups(column: pd.Series, codes: Ints) -> tuple[Ints, list[str]]:
    """Each row's group, or -1, such that every group and every cluster has enough people."""
    found, labels = pd.factorize(column.astype("string") if column.dtype == object else column, sort=True)
    texts = [str(label).strip().removesuffix(".0") for label in labels]
    merged, keys = pd.factorize(np.array([text.casefold() for text in texts], object))
    groups = np.where(found < 0, -1, np.r_[merged, -1][found])
    names = [*pd.Series(texts, dtype=object).groupby(merged).first(), POOLED]
    while True:  # Leaving out a group can make a cluster too small, and the reverse.
        kept = np.where(_in_large_clusters(groups >= 0, codes), groups, -1)
        counts = np.bincount(kept[kept >= 0], minlength=len(names))
        small = counts < FEWEST_PEOPLE
        small[np.argsort(-counts[:-1], stable=True)[_MOST_GROUPS:]] = True
        kept[(kept >= 0) & small[kept]] = len(keys)
        if (kept == len(keys)).sum() < FEWEST_PEOPLE:
            kept[kept == len(keys)] = -1
        if (kept == groups).all():
            used = np.unique(groups[groups >= 0])
            return np.where(groups < 0, -1, np.searchsorted(used, groups)), [names[k] for k in used]
        groups = kept


def _in_large_clusters(answered: Any, codes: Ints) -> Any:
    answered = answered & (codes >= 0)
    return answered & (np.bincount(codes[answered], minlength=codes.max() + 1)[codes] >= FEWEST_PEOPLE)


def _summary(values: Floats, codes: Ints, n_clusters: int, weights: Floats, grouped: bool) -> _Summary:
    """The score test of no association, which without weights is Pearson's chi-square or the one-way F.

    Its variance takes each side's scatter under squared weights, so it holds whichever side the weights go with. For
    the clusters that can rest on a few heavy rows, and so their scatter under plain weights is tried too.
    """
    rows = ~np.isnan(values[:, 0])
    x, own, w = values[rows], codes[rows], weights[rows]
    bases, totals, squares = (np.bincount(own, each, n_clusters) for each in (None, w, w**2))
    sums, shares = np.array([np.bincount(own, w * column, n_clusters) for column in x.T]), totals / w.sum()
    shown, overall = bases > 0, sums.sum(axis=1, keepdims=True) / w.sum()
    gaps, weighted = sums - overall * totals, (x - overall.T) * w[:, None]
    centring = np.eye(n_clusters) - shares
    of_values = weighted.T @ weighted
    of_clusters = np.array([centring.T * masses @ centring for masses in (squares / (w @ w), shares)])
    inverses = [np.linalg.pinv(scatter, rtol=1e-10, hermitian=True) for scatter in (of_values, of_clusters)]
    statistic, dof = (inverses[0] @ gaps * (gaps @ inverses[1])).sum(axis=(1, 2)).min(), shown.sum() - 1
    variances = np.outer(np.diag(of_values), np.einsum("skk->sk", of_clusters).max(axis=0))
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.hstack([sums / totals, overall])
        z = np.where(shown, gaps / np.sqrt(variances), np.nan)
        if grouped:
            p = scipy.special.chdtrc(dof * (len(gaps) - 1), statistic)
        else:
            left = len(x) - shown.sum()
            statistic = statistic / dof / (max(len(x) - statistic, 1e-12) / left)
            p = scipy.special.fdtrc(dof, left, statistic)
    if not dof or not np.ptp(x, axis=0).any():
        statistic = p = np.nan
    counts = np.r_[np.where(shown, bases, np.nan), bases.sum()]
    return _Summary(means, counts, 2 * scipy.special.ndtr(-np.abs(z)), float(statistic), float(p))
