"""The whole analysis done again on resampled judges."""

import numpy as np

from ..alignment.kernels import converge, own_start
from ..compute import Floats, Ints, Seeds, kernel, loop
from .segment_kernels import copy, improve, match, select, settle

_TOLERANCE = 1e-8


@kernel
def _weighted_only(maps: Floats, seen: Floats, weights: Floats) -> tuple[Floats, Floats, Floats, Ints]:
    """The judges with a positive weight, and their positions."""
    p, r, n = maps.shape
    positions, m = np.empty(n, np.int64), 0
    for j in range(n):
        positions[m] = j
        m += weights[j] > 0
    kept_maps, kept_seen, kept_weights = np.empty((p, r, m)), np.empty((len(seen), m)), np.empty(m)
    for i in range(p):
        for a in range(r):
            _gather(maps[i, a], positions, kept_maps[i, a])
    for i in range(len(seen)):
        _gather(seen[i], positions, kept_seen[i])
    _gather(weights, positions, kept_weights)
    return kept_maps, kept_seen, kept_weights, positions[:m]


@loop
def _gather(values: Floats, positions: Ints, out: Floats) -> None:
    for j in range(len(out)):
        out[j] = values[np.uint64(positions[j])]


@kernel
def refit_segments(
    maps: Floats, seen: Floats, draws: Floats, labels: Ints, centres: Floats, n_starts: int, seeds: Seeds, out: Floats
) -> None:
    """For each row of weights in `draws`, segment afresh and write each segment's consensus to `out`.

    `out` is (replicates, segments, objects, dimensions), and stays NaN where a segment or an object has no judge.
    """
    k, p, q = centres.shape
    trial, mean = np.empty((k, p, q)), np.empty((p, q))
    for b in range(len(draws)):
        drawn, saw, weights, positions = _weighted_only(maps, seen, draws[b])
        found, originals = np.empty(len(weights), np.int64), np.empty(len(weights), np.int64)
        for j in range(len(weights)):
            found[j] = originals[j] = labels[positions[j]]
        if k > 1:
            for g in range(k):
                copy(centres[g], trial[g])
            loss = settle(drawn, saw, weights, trial, found)
            improve(drawn, saw, weights, n_starts, seeds[b : b + 1], loss, trial, found)
            match(found, originals, weights, k)
        members = np.empty(len(weights))
        for g in range(k):
            if select(weights, found, g, members) > 0:
                own, own_seen, own_weights, _ = _weighted_only(drawn, saw, members)
                own_start(own, own_seen, own_weights, mean)
                rotations = np.empty((maps.shape[1], q, len(own_weights)))
                converge(own, own_seen, own_weights, own_weights[:0], _TOLERANCE, mean, rotations)
                for i in range(p):
                    known = len(seen) == 0
                    for j in range(len(own_weights) if len(seen) > 0 else 0):
                        known |= own_seen[i, j] > 0
                    for a in range(q if known else 0):
                        out[b, g, i, a] = mean[i, a]
