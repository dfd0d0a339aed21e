"""Searches for balanced designs, by simulated annealing. A design is an array of judges by positions.

Each search lowers a sum of squared counts, which is least when no two of the counts differ by more than 1.
"""

import numpy as np

from perceptmap.compute import Ints, Seeds, checkpoint, loop
from perceptmap.compute.seeds import random_below, random_uniform

_TEMPERATURES = np.geomspace(1.0, 0.15, 40)  # The least rise of a sum of squares is 2.
_STEPS, _MOST_STEPS = 50_000, 200_000  # at each temperature: for a small design, and for any


def with_even_pairs(design: Ints, n_objects: int, state: Seeds) -> Ints:
    """Judges trade objects until all pairs meet about equally often. No object is served more or less for it."""
    design, counts = design.copy(), concurrences(design, n_objects)
    least = _least_squares(counts[np.triu_indices(n_objects, 1)])
    for temperature in _TEMPERATURES:
        checkpoint()
        excess = (np.triu(counts, 1) ** 2).sum() - least
        trade_objects(design, counts, excess, temperature, _steps(design), state)
    return design


def with_even_carry_over(design: Ints, n_objects: int, state: Seeds) -> Ints:
    """Judges switch positions until all objects follow each other about equally often. Positions stay as balanced."""
    design, places, follows = design.copy(), positions(design, n_objects), carry_overs(design, n_objects)
    least, chain = _least_squares(follows[~np.eye(n_objects, dtype=bool)]), np.empty(2 * n_objects, np.int64)
    for temperature in _TEMPERATURES:
        checkpoint()
        switch_positions(design, places, follows, (follows**2).sum() - least, temperature, _steps(design), chain, state)
    return design


def positions(design: Ints, n_objects: int) -> Ints:
    """(objects, positions): how often each object is served in each."""
    counts = np.zeros((n_objects, design.shape[1]), np.int64)
    np.add.at(counts, (design, np.arange(design.shape[1])), 1)
    return counts


def carry_overs(design: Ints, n_objects: int) -> Ints:
    """(objects, objects): how often the row's object comes just before the column's."""
    counts = np.zeros((n_objects, n_objects), np.int64)
    np.add.at(counts, (design[:, :-1], design[:, 1:]), 1)
    return counts


def concurrences(design: Ints, n_objects: int) -> Ints:
    """(objects, objects): how many judges get both. The diagonal has how many get each."""
    served = np.zeros((len(design), n_objects))
    np.put_along_axis(served, design, 1, axis=1)
    return (served.T @ served).astype(np.int64)


def _steps(design: Ints) -> int:
    return int(np.clip(5 * design.size, _STEPS, _MOST_STEPS))


def _least_squares(counts: Ints) -> int:
    """The sum of squares of as many counts with the same total, were they as even as can be."""
    each, over = divmod(int(counts.sum()), len(counts))
    return len(counts) * each**2 + over * (2 * each + 1)


@loop
def trade_objects(design: Ints, counts: Ints, excess: int, temperature: float, steps: int, state: Seeds) -> None:
    """Offer trades of one object between two judges, until `counts` of concurrences have no `excess` left."""
    n_judges, per_judge = design.shape
    for _ in range(steps):
        if excess == 0:
            return
        one, other = design[random_below(state, n_judges)], design[random_below(state, n_judges)]
        a, b = random_below(state, per_judge), random_below(state, per_judge)
        given, taken = one[a], other[b]
        if holds(one, taken) or holds(other, given):
            continue
        rise = replace_object(one, a, taken, counts) + replace_object(other, b, given, counts)
        if is_accepted(rise, temperature, state):
            excess += rise
        else:
            replace_object(one, a, given, counts)
            replace_object(other, b, taken, counts)


@loop
def switch_positions(
    design: Ints, places: Ints, follows: Ints, excess: int, temperature: float, steps: int, chain: Ints, state: Seeds
) -> None:
    """Offer switches of two positions, until `follows` has no `excess` left.

    One judge's switch may serve an object too often in a position. Then another judge who gets it there switches too,
    and so on (a Kempe chain).
    """
    n_judges, per_judge = design.shape
    while steps > 0 and excess > 0:
        judge, a = random_below(state, n_judges), random_below(state, per_judge)
        b = (a + 1 + random_below(state, per_judge - 1)) % per_judge
        length = of_places = of_follows = 0
        while length < len(chain):
            rises = switch(design[judge], a, b, places, follows)
            of_places, of_follows, chain[length] = of_places + rises[0], of_follows + rises[1], judge
            length += 1
            arrived = design[judge, b]
            if places[arrived, b] - places[arrived, a] < 2:
                break
            last, judge = judge, random_below(state, n_judges)
            while judge == last or design[judge, b] != arrived:
                judge = (judge + 1) % n_judges
        steps -= length
        if of_places == 0 and is_accepted(of_follows, temperature, state):
            excess += of_follows
        else:
            for link in range(length):
                switch(design[chain[link]], a, b, places, follows)


@loop
def is_accepted(rise: int, temperature: float, state: Seeds) -> bool:
    """Metropolis's rule."""
    return rise <= 0 or random_uniform(state) < np.exp(-rise / temperature)


@loop
def holds(order: Ints, wanted: int) -> bool:
    """Whether a judge gets an object."""
    found = False
    for served in order:
        found |= served == wanted
    return found


@loop
def replace_object(order: Ints, position: int, new: int, counts: Ints) -> int:
    """Serve another object in a position. Returns the rise in the squared concurrences."""
    old, rise = order[position], 0
    for other in order:
        if other != old:
            rise += 2 * (counts[new, other] - counts[old, other] + 1)
            counts[old, other] = counts[other, old] = counts[old, other] - 1
            counts[new, other] = counts[other, new] = counts[new, other] + 1
    order[position] = new
    return rise


@loop
def switch(order: Ints, a: int, b: int, places: Ints, follows: Ints) -> tuple[int, int]:
    """Switch two of a judge's positions. Returns the rises in the squared counts of positions and of carry-overs."""
    of_places = of_follows = 0
    for step in (-1, 1):  # The old order is counted out, and the new one in.
        for position in (a, b):
            of_places += 2 * step * places[order[position], position] + 1
            places[order[position], position] += step
        for turn, before in enumerate((a - 1, a, b - 1, b)):
            repeated = turn >= 2 and (before == a or before == a - 1)
            if 0 <= before < len(order) - 1 and not repeated:
                of_follows += 2 * step * follows[order[before], order[before + 1]] + 1
                follows[order[before], order[before + 1]] += step
        if step < 0:
            order[a], order[b] = order[b], order[a]
    return of_places, of_follows
