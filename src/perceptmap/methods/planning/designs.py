"""Serving orders as arrays of judges by positions: Williams designs, and incomplete blocks."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from perceptmap.compute import Ints, Seeds, checkpoint, child_seeds, generator

from .exchanges import concurrences, with_even_orders, with_even_pairs


def balanced_orders(n_objects: int, n_judges: int, per_judge: int, seed: int) -> Ints:
    """Objects are numbered from 0, and get their parts in the design at random."""
    rng, state = generator(seed, "serving"), child_seeds(seed, "exchanges", 1)
    if per_judge == n_objects:
        design = _complete(n_objects, n_judges, rng, state)
    else:
        design = np.arange(n_judges * per_judge).reshape(n_judges, per_judge) % n_objects
        if per_judge > 1:
            blocks = _connected(with_even_pairs(design, n_objects, state), n_objects, rng)
            design = with_even_orders(blocks, n_objects, state)
    return rng.permutation(n_objects)[design]


def williams(n_objects: int) -> Ints:
    """A Latin square in which each object follows every other once. An odd number takes its mirror image too."""
    steps = np.arange(n_objects)
    first = np.where(steps % 2, (steps + 1) // 2, -(steps // 2))  # 0, 1, -1, 2, -2, ...
    square = (first + steps[:, None]) % n_objects
    return np.vstack([square, square[:, ::-1]]) if n_objects % 2 else square


def efficiency(counts: Ints, per_judge: int) -> float:
    """From concurrences: the precision of the average difference within judges, over that of complete blocks with as
    many servings.
    """
    roots = np.sqrt(np.diag(counts))
    factors = np.linalg.eigvalsh(np.eye(len(counts)) - counts / np.outer(roots, roots) / per_judge)[1:]
    return float(1 / np.mean(1 / factors))


def _complete(n_objects: int, n_judges: int, rng: np.random.Generator, state: Seeds) -> Ints:
    """Whole Williams designs, one after another, and a part of one.

    Each has the objects in other parts, so that what comes two or more places before an object varies too.
    """
    one = williams(n_objects)
    n_whole, n_left = divmod(n_judges, len(one))
    rest = with_even_orders(one[:n_left], n_objects, state)
    return np.vstack([rng.permutation(n_objects)[rng.permutation(part)] for part in [*[one] * n_whole, rest]])


def _connected(design: Ints, n_objects: int, rng: np.random.Generator) -> Ints:
    """With trades between judges whose objects no chain of judges links, until all are linked."""
    n_parts, parts = connected_components(concurrences(design, n_objects))
    while n_parts > 1:
        checkpoint()
        traded, one = design.ravel().copy(), rng.integers(design.size)
        other = rng.choice(np.flatnonzero(parts[traded] != parts[traded[one]]))
        traded[[one, other]] = traded[[other, one]]
        count, labels = connected_components(concurrences(traded.reshape(design.shape), n_objects))
        if count < n_parts:
            design, n_parts, parts = traded.reshape(design.shape), count, labels
    return design
