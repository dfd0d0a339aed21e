"""Agglomerative trees, and their cuts.

SciPy's `linkage` gives the same trees, but takes no weights, copies the distances, and holds the GIL until it ends.
"""

from functools import partial

import numpy as np

from perceptmap.compute import Floats, Ints, chunks, in_slices, read_only, run, run_cancellable
from perceptmap.data.pairs import count_objects, position_of

from .tree_kernels import AVERAGE, COMPLETE, WARD, chain_merges, spanning_merges, ward_costs


def linkage(pairs: Floats, method: str, weights: Floats | None = None) -> Floats:
    """The tree of condensed distances, in SciPy's form. It overwrites them, unless they are read-only."""
    n = count_objects(pairs)
    left, state, merges = np.arange(n), np.zeros(2, np.int64), np.empty((n - 1, 3))
    starts = position_of(left, 0, n)
    if method == "single":
        d = read_only(np.require(pairs, float, "C"))
        in_slices(partial(spanning_merges, d, starts, np.full(n, np.inf), left, state, merges), 2 * n)
    else:
        d = run_cancellable(np.require, pairs, float, ["C", "W"], size=len(pairs) / 10)
        sizes = np.ones(n) if weights is None else weights.astype(float)
        if method == "ward":
            run(lambda rows: ward_costs(d, starts, sizes, rows.start, rows.stop), chunks(n, 1000))
        code = {"ward": WARD, "average": AVERAGE, "complete": COMPLETE}[method]
        in_slices(partial(chain_merges, d, starts, sizes, code, left, np.empty_like(left), state, merges), 8 * n)
    if method == "ward":
        merges[:, 2] = np.sqrt(merges[:, 2].clip(0))
    return _numbered(merges[merges[:, 2].argsort(stable=True)])


def _numbered(merges: Floats) -> Floats:
    """Merges by rising height, with each side named by its cluster's number, and the count of leaves."""
    n = len(merges) + 1
    parents, counts, rows = list(range(2 * n - 1)), [1] * n, []

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for first, second, height in merges.tolist():
        a, b = sorted((root(int(first)), root(int(second))))
        parents[a] = parents[b] = len(counts)
        counts.append(counts[a] + counts[b])
        rows.append((a, b, height, counts[-1]))
    return np.array(rows)


class Hierarchy:
    """A linkage, with its leaves laid in a row so that every cluster is a run of neighbours."""

    def __init__(self, pairs: Floats, method: str, weights: Floats | None = None) -> None:
        self.linkage = linkage(pairs, method, weights)
        n = len(self.linkage) + 1
        sizes, starts, joins = [1] * n + self.linkage[:, 3].astype(int).tolist(), [0] * (2 * n - 1), [0] * (n - 1)
        for merge, (a, b) in reversed(list(enumerate(self.linkage[:, :2].astype(int).tolist()))):
            starts[a], starts[b] = starts[n + merge], starts[n + merge] + sizes[a]
            joins[starts[b] - 1] = merge
        self._places = np.array(starts[:n])
        self._joins = np.array(joins)  # The merge that unites each leaf with the next.

    def cut(self, n_clusters: int) -> Ints:
        """Undo the last merges, but none of identical objects."""
        heights = self.linkage[self._joins, 2]
        undone = (self._joins >= len(self._places) - n_clusters) & (heights > 1e-12 * heights.max())
        return np.r_[0, undone.cumsum()][self._places]

    def cophenetic_correlation(self, rows: Ints, square: Floats) -> float:
        """Of the distances among some objects with the heights at which they join."""
        order = self._places[rows].argsort()
        places = self._places[rows][order]
        steps = np.maximum.reduceat(self.linkage[self._joins[: places[-1]], 2], places[:-1])
        joined = np.concatenate([np.maximum.accumulate(steps[i:]) for i in range(len(steps))])
        given = np.concatenate([square[row].take(order[i + 1 :]) for i, row in enumerate(order)])
        return float(np.corrcoef(joined, given)[0, 1]) if np.ptp(joined) and np.ptp(given) else np.nan

    def renamed(self, positions: Ints) -> Floats:
        """The linkage with leaf i called `positions[i]`."""
        names = np.r_[positions, len(positions) : 2 * len(positions) - 1]
        return np.column_stack([names[self.linkage[:, :2].astype(int)], self.linkage[:, 2:]])
