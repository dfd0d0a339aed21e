"""The search for additive clusters, and their weights, on arrays."""

import numpy as np
import scipy

from perceptmap.compute import Bools, Floats, Seeds, checkpoint, child_seeds, run

from .kernels import descend

_PATIENCE = 5  # rounds without a better fit, for each cluster, that end a start
_SLACK = 0.03  # A fit that leaves this much more variance than the best may still be searched on from.
_CHANGE_WORK = 10**9  # between checkpoints; changing one cluster costs up to (clusters x objects)²
TIED = 1e-9


def search(square: Floats, begin: Bools, n_fixed: int, n_starts: int, seed: int) -> tuple[Bools, Floats]:
    """The best clusters found (clusters x objects), and the share of variance that each start left.

    A start descends from `begin`, then again and again empties up to three clusters and descends anew.
    """
    s, seen = _centred(square)
    s /= np.sqrt(np.vdot(s, s) / 2)
    fixed = begin[:n_fixed].astype(float, order="C")

    def settled(member: Floats, state: Seeds) -> float:
        unfinished = True
        while unfinished:
            checkpoint()
            loss, unfinished = descend(s, seen, member, fixed, state, max(_CHANGE_WORK // member.size**2, 1))
        return loss

    def start(child: np.uint64) -> tuple[float, Floats]:
        rng, state = np.random.default_rng(child), np.array([child])
        best = current = np.ascontiguousarray(np.vstack([np.ones(len(s)), begin]))
        least, idle = settled(best, state), 0
        while idle < _PATIENCE * (len(begin) - n_fixed + 1) and least > TIED:
            member, idle = current.copy(), idle + 1
            member[rng.integers(1, len(member), 1 + idle % 3)] = 0
            loss = settled(member, state)
            if loss < least * (1 + _SLACK):
                current = member
            if loss < least - TIED:
                best, least, idle = member, loss, 0
        return least, best

    found = run(start, list(child_seeds(seed, "adclus", n_starts)), "Searching for clusters")
    losses = np.array([loss for loss, _ in found])
    clusters = found[int(np.argmax(losses <= losses.min() + TIED))][1][1:] > 0
    clusters[:n_fixed] = begin[:n_fixed]
    return clusters, losses


def fit_weights(values: Floats, pairs: Bools) -> tuple[Floats, float, float]:
    """Non-negative weights of the pair indicators (pairs x clusters), the constant, and the variance accounted for."""
    if not pairs.shape[1]:
        return np.empty(0), float(values.mean()), 0.0
    shares, scale = pairs.mean(axis=0), np.linalg.norm(values - values.mean())
    weights, misfit = scipy.optimize.nnls(pairs - shares, (values - values.mean()) / scale)
    weights *= scale
    return weights, float(values.mean() - shares @ weights), float(1 - misfit**2)


def _centred(square: Floats) -> tuple[Floats, Floats]:
    seen = ~np.isnan(square)
    return np.ascontiguousarray(np.where(seen, square - np.nanmean(square), 0.0)), seen.astype(float, order="C")
