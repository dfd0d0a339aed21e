"""The bootstrap over weighted units, such as judges."""

from collections.abc import Callable

import numpy as np

from perceptmap.compute import Floats, Seeds, chunks, loop, replicate
from perceptmap.compute.seeds import random_below


def bootstrap(statistic: Callable[[Seeds], Floats], seeds: Seeds, at_once: int) -> Floats:
    """A row for each seed, from a picklable function that takes `at_once` of them. It may run on a cluster."""
    return np.concatenate(replicate(statistic, [seeds[part] for part in chunks(len(seeds), at_once)], "Resampling"))


def resampled_weights(weights: Floats, states: Seeds) -> Floats:
    """For each seed, the weights times how often a draw with replacement takes each unit. Advances `states`."""
    draws = np.zeros((len(states), len(weights)))
    resample(weights, states, draws)
    return draws


@loop
def resample(weights: Floats, states: Seeds, out: Floats) -> None:
    """Add to each row of `out` the weights of as many draws as there are units."""
    n = len(weights)
    for b in range(len(states)):
        for _ in range(n):
            j = random_below(states[b : b + 1], n)
            out[b, j] += weights[j]
