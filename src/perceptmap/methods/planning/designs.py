"""Serving orders as arrays of judges by positions: Williams designs, and incomplete blocks."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, maximum_flow

from perceptmap.compute import Ints, Seeds, checkpoint, child_seeds, generator

from .exchanges import concurrences, with_even_carry_over, with_even_pairs


def balanced_orders(n_objects: int, n_judges: int, per_judge: int, seed: int) -> Ints:
    """Objects are numbered from 0, and get their parts in the design at random."""
    rng, state = generator(seed, "serving"), child_seeds(seed, "exchanges", 1)
    if per_judge == n_objects:
        design = _complete(n_objects, n_judges, rng, state)
    else:
        design = _dealt(n_objects, n_judges, per_judge, rng)
        if per_judge > 1:
            blocks = _connected(with_even_pairs(design, n_objects, state), n_objects, rng)
            design = with_even_carry_over(_with_even_positions(blocks, n_objects), n_objects, state)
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
    rest = with_even_carry_over(one[:n_left], n_objects, state)
    return np.vstack([rng.permutation(n_objects)[rng.permutation(part)] for part in [*[one] * n_whole, rest]])


def _dealt(n_objects: int, n_judges: int, per_judge: int, rng: np.random.Generator) -> Ints:
    """Each judge in turn gets the objects that have been served least."""
    design, served = np.empty((n_judges, per_judge), np.int64), np.zeros(n_objects)
    for objects in design:
        objects[:] = np.argsort(served + rng.random(n_objects))[:per_judge]
        served[objects] += 1
    return design


def _with_even_positions(design: Ints, n_objects: int) -> Ints:
    """Each judge's objects in such an order that no object is in one position twice more than in another.

    An object's servings are put in lots of one for each position. Judges and lots then make a regular bipartite graph,
    once spare judges have filled the last lots, and each position takes a perfect matching of it (Kőnig's theorem).
    """
    n_judges, per_judge = design.shape
    spare = np.repeat(np.arange(n_objects), -np.bincount(design.ravel(), minlength=n_objects) % per_judge)
    servings = np.r_[design.ravel(), spare]
    by_object, rows = np.argsort(servings, stable=True), np.arange(len(servings) // per_judge)
    lots, objects = np.argsort(by_object).reshape(-1, per_judge) // per_judge, servings[by_object[::per_judge]]
    for position in range(per_judge - 1):
        checkpoint()
        left = lots[:, position:]
        matched = (left == _matching(left)[:, None]).argmax(axis=1)
        left[rows, 0], left[rows, matched] = left[rows, matched], left[rows, 0]
    return objects[lots[:n_judges]]


def _matching(lots: Ints) -> Ints:
    """One of each row's lots, and each lot once. As a flow, since SciPy's own matching stalls on some graphs."""
    count = len(lots)
    rows, source, sink = np.arange(count), 2 * count, 2 * count + 1
    starts = np.r_[np.full(count, source), rows.repeat(lots.shape[1]), count + rows].astype(np.int32)
    ends = np.r_[rows, count + lots.ravel(), np.full(count, sink)].astype(np.int32)
    graph = csr_array((np.ones(len(starts), np.int32), (starts, ends)), shape=(sink + 1, sink + 1))
    return maximum_flow(graph, source, sink).flow[:count, count:source] @ rows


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
