"""The two questions on groups, put to the rows of a table. Any method gives clusters, whatever the answers are."""

from dataclasses import dataclass

import numpy as np

from perceptmap.base import FEWEST_PEOPLE, Record
from perceptmap.compute import Floats, Ints, generator
from perceptmap.methods.statistics import fitted_p
from perceptmap.methods.statistics.groups import MOST_GROUPS, Structure, gap_test, shared_p, structure_of

from .space import Space

_SAMPLE, _SHUFFLES, _MOST_COUNTS = 300, 30, 12


@dataclass(frozen=True, eq=False)
class GroupTest(Record):
    """Whether the objects fall into groups at all.

    Attributes
    ----------
    p_shared, p_gap
        Tests of "the objects differ no more in a shared way than shuffled values do" and "no gap parts them".
    n_groups
        How many the gaps part, or 1.
    """

    p_shared: float
    p_gap: float
    n_groups: int

    @property
    def structure(self) -> Structure:
        """Distinct groups, a continuum, or no pattern that shuffled values lack."""
        return structure_of(self.p_shared, self.p_gap)


def group_test(space: Space, n_clusters: int, variables: Ints | None = None) -> GroupTest | None:
    """None unless distances are Euclidean, and objects enough for each cluster to be a group.

    `variables` number the columns, where the categories of one variable have several.
    """
    if not space.measure.euclidean or len(space) < FEWEST_PEOPLE * max(n_clusters, 2):
        return None
    values, rng = space.take(space.sample(_SAMPLE)).measure.values, generator(space.seed, "groups")
    most = min(max(MOST_GROUPS, n_clusters), _MOST_COUNTS, len(values) // FEWEST_PEOPLE)
    gaps = gap_test(_dithered(values, rng), rng, range(2, most + 1))
    related_p = _related_p(values, np.arange(values.shape[1]) if variables is None else variables, rng)
    p_shared = shared_p(related_p, gaps.p)
    has_gaps = structure_of(p_shared, gaps.p) == "groups"
    return GroupTest(p_shared, gaps.p, int(gaps.groups.max()) + 1 if has_gaps else 1)


def _dithered(values: Floats, rng: np.random.Generator) -> Floats:
    """Ticks and scale points spread over their steps, since the space between those is no gap between people."""
    steps = np.zeros(values.shape[1])
    for k, column in enumerate(values.T):
        if 1 < len(points := np.unique(column)) <= len(column) / 2:
            steps[k] = np.median(np.diff(points))
    return values + steps * (rng.random(values.shape) - 0.5)


def _related_p(values: Floats, variables: Ints, rng: np.random.Generator) -> float:
    """Whether the variables are related: their squared covariances, against those with each variable shuffled."""
    centred, columns = values - values.mean(axis=0), np.arange(values.shape[1])
    within = sum(((own.T @ own) ** 2).sum() for own in (centred[:, variables == v] for v in np.unique(variables)))

    def related(table: Floats) -> float:
        products = table.T @ table if len(table) > table.shape[1] else table @ table.T
        return float((products**2).sum() - within)

    if not variables.any():
        return 1.0
    orders = (rng.random((len(values), variables.max() + 1)).argsort(axis=0) for _ in range(_SHUFFLES))
    return fitted_p(related(centred), np.array([related(centred[order[:, variables], columns]) for order in orders]))
