"""Alternating least squares for additive clusters, with every weight refitted at every step.

`member` has a 0/1 row for each cluster, after a row of ones for the constant. `gram` holds the products, over the
observed pairs, of those rows' pair indicators and, last, of the similarities. A cluster under trial is a `Trial`.
"""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Seeds, kernel, loop
from perceptmap.compute.seeds import random_below

_TINY = 1e-11  # The similarities have a sum of squares of 1.
_SINGULAR = 1e-6  # pairs
_SEEDS = 3


class Trial(NamedTuple):
    """One cluster, and what would follow from each object's joining or leaving it. The last column is no change."""

    signs: Floats  # by object: 1 to join, -1 to leave
    products: Floats  # the cluster's row of `gram`
    changes: Floats  # (rows of gram, objects): what each object adds to that row
    work: Floats  # (2 x rows of gram + 2, objects)


@kernel
def descend(s: Floats, seen: Floats, member: Floats, fixed: Floats, state: Seeds, count: int) -> tuple[float, bool]:
    """Grow the empty clusters and improve each in turn, until none changes or `count` changes are made.

    Returns the share of variance left, and whether changes may remain. The first clusters can only be the rows of
    `fixed`, or empty. No weight becomes negative.
    """
    m, n = member.shape
    gram, swept, best = np.zeros((m + 1, m + 1)), np.zeros((m + 1, m + 1)), np.zeros(n)
    trial = Trial(np.zeros(n + 1), np.zeros(m + 1), np.zeros((m + 1, n + 1)), np.zeros((2 * m + 4, n + 1)))
    gram[m, m] = 1.0
    for k in range(m):
        _enter(s, seen, member, member[k], k, gram, trial)
    loss = _prune(member, gram, swept)
    k, unchanged = random_below(state, m - 1), 0
    while unchanged < m - 1 and count > 0:
        k = k % (m - 1) + 1
        empty, free, gain = gram[k, k] == 0.0, k > len(fixed), 0.0
        _regress(gram, k, swept)
        for i in range(n):
            best[i] = 0.0
        for _ in range(_SEEDS if empty and free else 1):
            if empty and free:
                _seed(s, seen, member, state, trial)
            else:
                _load(s, seen, member, member[k] if free else fixed[k - 1], trial)
            reached = _climb(s, seen, member, swept, free, trial)
            if reached > gain + _TINY:
                gain = reached
                for i in range(n):
                    best[i] = trial.signs[i] < 0.0
        unchanged += 1
        if swept[m, m] - gain < loss - _TINY and gain > 0.0:
            loss, unchanged, count = float(swept[m, m]) - gain, 1, count - 1
            _enter(s, seen, member, best, k, gram, trial)
    return _prune(member, gram, swept), count == 0


@loop
def _regress(gram: Floats, without: int, swept: Floats) -> None:
    """Sweep all clusters but one: the inverse products, with the weights in the last column and the loss last."""
    m = len(gram) - 1
    for a in range(m + 1):
        for b in range(m + 1):
            swept[a, b] = gram[a, b]
    for k in range(m):
        inverse = 1.0 / swept[k, k] if k != without and swept[k, k] > _SINGULAR else 0.0
        swept[k, k] = 1.0
        for b in range(m + 1):
            swept[k, b] *= inverse
        for a in range(m + 1):
            if a != k:
                factor, swept[a, k] = swept[a, k], 0.0
                for b in range(m + 1):
                    swept[a, b] -= factor * swept[k, b]


@loop
def _prune(member: Floats, gram: Floats, swept: Floats) -> float:
    """Empty the cluster with the lowest weight until all weights are positive. Return the loss."""
    m = len(member)
    while True:
        _regress(gram, -m, swept)
        lowest, worst = _TINY, 0
        for k in range(1, m):
            if gram[k, k] > 0.0 and swept[k, m] < lowest:
                lowest, worst = swept[k, m], k
        if worst == 0:
            return swept[m, m]
        for i in range(member.shape[1]):
            member[worst, i] = 0.0
        for k in range(m + 1):
            gram[worst, k] = gram[k, worst] = 0.0


@loop
def _flip(s: Floats, seen: Floats, member: Floats, i: int, trial: Trial) -> None:
    m, n = member.shape
    sign, changes = trial.signs[i], trial.changes
    trial.signs[i] = -sign
    for k in range(m + 1):
        trial.products[k] += sign * changes[k, i]
    for k in range(m):
        if member[k, i]:
            for j in range(n):
                changes[k, j] += sign * member[k, j] * seen[i, j]
    for j in range(n):
        changes[m, j] += sign * s[i, j]


@loop
def _load(s: Floats, seen: Floats, member: Floats, cluster: Floats, trial: Trial) -> None:
    for k in range(len(trial.products)):
        trial.products[k] = 0.0
        for i in range(len(s)):
            trial.changes[k, i] = 0.0
    for i in range(len(s)):
        trial.signs[i] = 1.0
        if cluster[i]:
            _flip(s, seen, member, i, trial)


@loop
def _enter(s: Floats, seen: Floats, member: Floats, cluster: Floats, k: int, gram: Floats, trial: Trial) -> None:
    for i in range(len(s)):
        member[k, i] = cluster[i]
    _load(s, seen, member, cluster, trial)
    for j in range(len(gram)):
        gram[j, k] = gram[k, j] = trial.products[j]


@loop
def _seed(s: Floats, seen: Floats, member: Floats, state: Seeds, trial: Trial) -> None:
    """Start from one object, from half of a cluster, from what a cluster leaves out, or from two clusters joined."""
    kind, one, cluster = random_below(state, 5), random_below(state, len(s)), trial.work[0]
    a, b = member[random_below(state, len(member))], member[1 + random_below(state, len(member) - 1)]
    for i in range(len(s)):
        half = a[i] * (random_below(state, len(s)) < len(s) // 2)
        cluster[i] = half if kind == 0 else a[i] * (1.0 - b[i]) if kind == 1 else 0.0
    if kind == 2:
        a = member[1 + random_below(state, len(member) - 1)]
        for i in range(len(s)):
            cluster[i] = max(a[i], b[i])
    cluster[one] = 1.0
    _load(s, seen, member, cluster, trial)


@loop
def _climb(s: Floats, seen: Floats, member: Floats, swept: Floats, free: bool, trial: Trial) -> float:
    """Make the best change of one object until none helps. Return the variance that the cluster then adds."""
    n = len(s)
    while True:
        _gains(swept, trial)
        gains, best = trial.work[-1], n
        for i in range(n if free else 0):
            if gains[i] > gains[best] + _TINY:
                best = i
        if best == n:
            return gains[n]
        _flip(s, seen, member, best, trial)


@loop
def _gains(swept: Floats, trial: Trial) -> None:
    """Put in the last row of `work` what each neighbour of the cluster adds to the regression on the others."""
    m, work = len(swept) - 1, trial.work
    n, spread, weight, gains = work.shape[1], work[-3], work[-2], work[-1]
    for k in range(m + 1):
        product = trial.products[k]
        for i in range(n):
            work[k, i] = product + trial.signs[i] * trial.changes[k, i]
    for i in range(n):
        spread[i], gains[i] = work[0, i], work[m, i]
    for k in range(m):
        slopes, own, fitted = work[m + 1 + k], work[k], swept[k, m]
        for i in range(n):
            slopes[i] = 0.0
        for j in range(m):
            other, inverse = work[j], swept[k, j]
            for i in range(n):
                slopes[i] += inverse * other[i]
        for i in range(n):
            spread[i] -= slopes[i] * own[i]
            gains[i] -= fitted * own[i]
    for i in range(n):
        weight[i] = gains[i] / spread[i] if spread[i] > _SINGULAR else 0.0
        gains[i] = abs(gains[i]) * weight[i] if spread[i] > _SINGULAR else -1.0
    for k in range(1, m):
        slopes, fitted = work[m + 1 + k], swept[k, m]
        for i in range(n):
            barred = (gains[i] > 0.0) & (fitted - weight[i] * slopes[i] < -_TINY)
            gains[i] = 0.0 if barred else gains[i]
