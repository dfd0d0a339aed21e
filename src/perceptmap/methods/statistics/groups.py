"""Are there groups? One rule for judges' views, tastes and clusters, in two questions.

1. Do people differ in a shared way, by more than noise? Each kind of data has its own null for that.
2. Is there a gap between them? The nearest that one population comes to two is an even spread, so that is the null.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats, Ints

from .kmeans.reweighted import leading_components
from .kmeans.small_tables import kmeans, nearest
from .means import centred_on_seen
from .multiplicity import LEVEL
from .permutation import permutation_p

Structure = Literal["groups", "continuum", "none"]

MOST_GROUPS = 5
_EVEN = 0.75  # The best cut of an even spread explains this share of its variance.
_DRAWS, _NO_DOUBT = (19, 180), 0.5  # The second lot is drawn only if the first gives a smaller p-value than this.
_STARTS, _STEPS = 4, 6
_STEADYING = 0.2  # of the mean reach, so that one who saw little of a pattern is not placed by noise


class Gaps(NamedTuple):
    """The p-value of "there is no gap", and each person's group, from 0."""

    p: float
    groups: Ints


def shared_p(p_pattern: float, p_gap: float) -> float:
    """The p-value of the first question. A gap answers it too, so each test has half of the error rate."""
    return min(2 * p_pattern, p_gap)


def structure_of(p_shared: float, p_gap: float) -> Structure:
    """The answer, from the p-values of the two questions."""
    if not p_shared <= LEVEL:
        return "none"
    return "groups" if p_gap <= LEVEL else "continuum"


def leading_patterns(values: Floats, seen: Bools) -> tuple[Floats, Floats]:
    """Of (people, objects, features): the patterns, and by person how much of each their own objects can show.

    A score over that reach is a place that does not depend on which objects the person saw.
    """
    flat = values.reshape(len(values), -1)
    patterns = (leading_components(flat, MOST_GROUPS - 1).T @ flat).reshape(-1, *values.shape[1:])
    patterns /= np.linalg.norm(patterns, axis=(1, 2), keepdims=True).clip(1e-300)
    reach = np.array([(centred_on_seen(own * seen[..., None], seen) ** 2).sum(axis=(1, 2)) for own in patterns]).T
    return patterns, reach + _STEADYING * reach.mean() + 1e-300


def gap_test(points: Floats, rng: np.random.Generator, counts: Sequence[int] | None = None) -> Gaps:
    """Divide people by k-means on their leading components, and do the same to evenly filled boxes that are as large.

    The groups are the most, of `counts`, that all stand apart; without a gap they are the fewest. The p-value is
    doubled already, as `shared_p` needs.
    """
    counts = counts or range(2, int(np.clip(len(points) // FEWEST_PEOPLE, 2, MOST_GROUPS)) + 1)
    places = leading_components(points, max(MOST_GROUPS, *counts) - 1)
    p, partitions = _against_boxes(places, counts, rng)

    def stand_apart(groups: Ints) -> bool:
        """Once there is one gap, a chance split of a single group would pass for another. So each pair is tested."""
        pairs = (places[np.isin(groups, pair)] for pair in combinations(range(groups.max() + 1), 2))
        return all(gap_test(pair, rng, [2]).p <= LEVEL for pair in pairs)

    fewest, *more = [groups for groups, own in zip(partitions, p) if own <= LEVEL] or partitions[:1]
    return Gaps(float(p.min()), next(filter(stand_apart, reversed(more)), fewest))


def _against_boxes(places: Floats, counts: Sequence[int], rng: np.random.Generator) -> tuple[Floats, list[Ints]]:
    """For each number of groups: how often the best number in a box has as wide a gap, and the groups."""

    def search(tables: Floats) -> tuple[list[Ints], Floats]:
        partitions = [_partitions(tables, count, rng) for count in counts]
        gaps = [_narrowest_gap(tables, groups, count) for groups, count in zip(partitions, counts)]
        return partitions, np.array(gaps)

    partitions, observed = search(places[None])
    null = np.empty((0, 1))
    for n_draws in _DRAWS:
        boxes = rng.random((n_draws, *places.shape))
        boxes -= boxes.mean(axis=1, keepdims=True)
        boxes *= places.std(axis=0) / boxes.std(axis=1, keepdims=True)
        null = np.vstack([null, search(boxes)[1].max(axis=0)[:, None]])
        p = (2 * permutation_p(observed[:, 0], null)).clip(max=1)
        if p.min() > _NO_DOUBT:
            break
    return p, [groups[0] for groups in partitions]


def _partitions(tables: Floats, count: int, rng: np.random.Generator) -> Ints:
    """(tables, people)."""
    starts = rng.random((len(tables), _STARTS, count))
    centres, explained = kmeans(tables, np.ones((1, tables.shape[1])), None, starts, _STEPS)
    shares = explained / explained.max(axis=1, keepdims=True).clip(1e-300)
    return nearest(tables, centres[np.arange(len(tables)), shares.round(9).argmax(axis=1)], None)


def _narrowest_gap(tables: Floats, groups: Ints, count: int) -> Floats:
    """On the line through two groups' centres: how much more of the variance lies between them than if it were even.

    It is that of the worst pair, times the root of their number. A group too small to describe has no gap.
    """
    members = 1.0 * (groups[:, None] == np.arange(count)[:, None])
    sizes = members.sum(axis=2).clip(1e-9)
    centres = members @ tables / sizes[..., None]
    residuals = tables - members.mT @ centres
    scatters = (residuals.mT[:, None] * members[:, :, None]) @ residuals[:, None]
    narrowest = np.full(len(tables), np.inf)
    for a, b in combinations(range(count), 2):
        line, both = centres[:, a] - centres[:, b], sizes[:, a] + sizes[:, b]
        within = np.einsum("ti,tij,tj->t", line, scatters[:, a] + scatters[:, b], line)
        between = (line**2).sum(axis=1) ** 2 * sizes[:, a] * sizes[:, b] / both
        narrowest = np.minimum(narrowest, (between / (between + within + 1e-300) - _EVEN) * np.sqrt(both))
    return np.where(sizes.min(axis=1) >= FEWEST_PEOPLE, narrowest, -np.sqrt(tables.shape[1]))


def best_cuts(scores: Floats) -> tuple[Floats, Floats]:
    """For each row: the share of its variance that the best cut explains, and how many lie below that.

    Each side has enough people to be described.
    """
    ordered, n = np.sort(scores, axis=1), scores.shape[1]
    counts = np.arange(FEWEST_PEOPLE, n - FEWEST_PEOPLE + 1)
    sums = np.cumsum(ordered - ordered.mean(axis=1, keepdims=True), axis=1)[:, counts - 1]
    shares = sums**2 / (counts * (n - counts)) / (ordered.var(axis=1, keepdims=True) + 1e-300)
    return shares.max(axis=1), counts[shares.round(9).argmax(axis=1)]


def upper_side(scores: Floats) -> Bools:
    """Those above the best cut."""
    ranks = scores.round(9).argsort(stable=True).argsort()
    return ranks >= best_cuts(scores[None])[1][0]
