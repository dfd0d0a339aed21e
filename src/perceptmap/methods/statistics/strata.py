"""Permutation tests whose objects may be exchanged only within strata, such as blocks or subjects."""

from collections.abc import Callable

import numpy as np

from perceptmap.compute import Floats, Ints, chunks, generator, run

from .multiplicity import LEVEL


def permuted(
    statistic: Callable[[Ints], Floats], strata: Ints, count: int, seed: int, at_once: int, label: str = "Permuting"
) -> Floats:
    """A statistic of the objects as they stand, in row 0, and of `count` shuffles within their strata.

    `statistic` takes up to `at_once` orders as rows, and gives a row for each.
    """
    members = np.argsort(strata, kind="stable")
    sizes = np.bincount(strata)[strata[members]]
    alike = [members[sizes == size].reshape(-1, size) for size in np.unique(sizes)]  # shuffled in one call

    def draw(part: slice) -> Floats:
        rng, orders = generator(seed, f"strata {part.start}"), np.empty((part.stop - part.start, len(strata)), np.intp)
        for blocks in alike:
            shuffled = np.tile(blocks, (len(orders), 1, 1))
            rng.permuted(shuffled, axis=2, out=shuffled)
            if blocks.shape == (1, len(strata)):
                orders = shuffled[:, 0]
            else:
                orders[:, blocks] = shuffled
        if part.start == 0:
            orders[0] = np.arange(len(strata))
        return statistic(orders)

    return np.concatenate(run(draw, chunks(count + 1, min(at_once, 500)), label))


def share_as_large(values: Floats, rounding: float) -> float:
    """The p-value from the rows of `permuted`. A shuffle within `rounding` of the data ties with them."""
    if len(values) == 1 or np.isnan(values[0]):
        return np.nan
    return float(np.mean(~(values < values[0] - rounding)))


def enough_for(n_tests: int, count: int) -> int:
    """So many permutations that the strongest of a family of tests can pass Holm's correction with room to spare."""
    return count and max(count, round(2 * n_tests / LEVEL) - 1)
