"""From distances to disparities.

Every level beyond ratio works alike. Pairs fall into ordered slots, distances are tallied by slot, a
regression on the tallies gives one value per slot, and each pair looks its value up. A tally is (2, slots):
weighted sums, then weights.
"""

import math

import numpy as np

from perceptmap.compute import Floats, Ints, loop


@loop
def rank_within_ties(d: Floats, cells: Ints, order: Ints, slots: Ints) -> None:
    """The primary rule: each pair gets its own slot, and tied pairs stand in order of distance."""
    begin = 0
    for end in range(1, len(order) + 1):
        if end < len(order) and cells[order[end]] == cells[order[begin]]:
            continue
        gap = end - begin
        while gap > 1:  # Shell sort: the order is kept between calls, so little has to move.
            gap = max(gap // 5, 1)
            for k in range(begin + gap, end):
                pair, at = order[k], k
                while at - gap >= begin and d[order[at - gap]] > d[pair]:
                    order[at] = order[at - gap]
                    at -= gap
                order[at] = pair
        begin = end
    for k in range(len(order)):
        slots[order[k]] = k


@loop
def band_within_ties(d: Floats, cells: Ints, widths: Floats, slots: Ints) -> None:
    """The primary rule without sorting: a cell's pairs spread by distance over its `widths[cell]` slots."""
    for k in range(len(d)):
        slots[k] = cells[k] + np.uint32(min(d[k] * np.float32(1 / 3), np.float32(0.999)) * widths[cells[k]])


@loop
def tally(d: Floats, weights: Floats, slots: Ints, out: Floats) -> None:
    """Weighted sum of distances, and total weight, in each slot."""
    sums, totals = out[0], out[1]
    for slot in range(len(sums)):
        sums[slot] = totals[slot] = 0.0
    weighted = len(weights) > 0
    for k in range(len(d)):
        weight = weights[k] if weighted else np.float32(1)
        sums[slots[k]] += weight * d[k]
        totals[slots[k]] += weight


@loop
def monotone_regression(tallies: Floats, ends: Ints, stack: Floats, values: Floats) -> None:
    """Pool adjacent violators.

    `ends[s]` is where the last call's block beginning at slot s ended (0 if none did). A block that would
    not split by itself cannot split in the whole problem, so it goes on the stack in one piece.
    `stack` is (3, slots).
    """
    sums, totals = tallies[0], tallies[1]
    top = begin = 0
    while begin < len(sums):
        end = max(ends[begin], begin + 1)
        block_sum, block_total, whole = _pooled(sums[begin:end], totals[begin:end])
        for slot in range(end - 1 if whole else begin, end):
            value, total = (block_sum, block_total) if whole else (sums[slot], totals[slot])
            while top > 0 and stack[0, top - 1] * total >= value * stack[1, top - 1]:
                top -= 1
                value += stack[0, top]
                total += stack[1, top]
            stack[0, top], stack[1, top], stack[2, top] = value, total, slot + 1
            top += 1
        begin = end
    begin = 0
    for block in range(top):
        end = ends[begin] = int(stack[2, block])
        level, run = stack[0, block] / stack[1, block], values[begin:end]
        for slot in range(len(run)):
            run[slot] = level
        begin = end


@loop
def _pooled(sums: Floats, totals: Floats) -> tuple[float, float, bool]:
    """A block's sum and weight, and whether no leading part of it has a lower mean."""
    value = total = 0.0
    for slot in range(len(sums)):
        value += sums[slot]
        total += totals[slot]
    excess = 0.0
    for slot in range(len(sums) - 1):
        excess += sums[slot] * total - totals[slot] * value
        if excess < 0:
            return value, total, False
    return value, total, True


@loop
def basis_regression(tallies: Floats, basis: Floats, solvers: Floats, work: Floats, values: Floats) -> None:
    """Non-negative least squares on a few basis functions, by trying every subset of them.

    `solvers[s]` is the inverse of subset s's cross-product matrix, with zeros for the functions left out.
    `work` is (3, at least the number of functions).
    """
    moments, trial, best = work[0], work[1], work[2]
    for a in range(len(basis)):
        moment = 0.0
        for slot in range(len(values)):
            moment += basis[a, slot] * tallies[0, slot]
        moments[a] = moment
    most = -1.0
    for subset in range(len(solvers)):
        explained = 0.0
        for a in range(len(basis)):
            trial[a] = 0.0
            for b in range(len(basis)):
                trial[a] += solvers[subset, a, b] * moments[b]
            explained += trial[a] * moments[a] if trial[a] >= 0 else -math.inf
        if explained > most:
            most = explained
            for a in range(len(basis)):
                best[a] = trial[a]
    for slot in range(len(values)):
        values[slot] = 0.0
    for a in range(len(basis)):
        for slot in range(len(values)):
            values[slot] += best[a] * basis[a, slot]


@loop
def regress(tallies: Floats, basis: Floats, solvers: Floats, ends: Ints, work: Floats, values: Floats) -> None:
    """Each slot's disparity, scaled to a weighted mean square of 1. An empty basis means ordinal."""
    if len(basis) == 0:
        monotone_regression(tallies, ends, work, values)
    else:
        basis_regression(tallies, basis, solvers, work, values)
    total = squares = 0.0
    for slot in range(len(values)):
        total += tallies[1, slot]
        squares += tallies[1, slot] * values[slot] * values[slot]
    factor = math.sqrt(total / squares)
    for slot in range(len(values)):
        values[slot] *= factor


@loop
def look_up(values: Floats, slots: Ints, out: Floats) -> None:
    """Each pair's disparity."""
    for k in range(len(out)):
        out[k] = values[slots[k]]
