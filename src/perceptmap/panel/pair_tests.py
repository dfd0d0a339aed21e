"""Which objects differ."""

from collections.abc import Callable

import numpy as np
import scipy

from ..alignment.kernels import converge, own_start
from ..alignment.stack import Stack, centred
from ..compute import Bools, Floats, Ints, Seeds, child_seeds, chunks, run
from .regions import FEWEST_JUDGES
from .segment_kernels import improve, match
from .ticks import leading_axes

_STARTS = 6


def pair_p_values(differences: Callable[[Ints, Seeds], list[Floats]], stack: Stack, seed: int) -> Floats:
    """Hotelling's test of each pair in each set of differences, (sets, pairs); NaN where too few judges saw both.

    `differences(pair, state)` gives, for each set, the weighted differences z of the judges who saw both objects,
    as (dimensions, judges). It must choose nothing by the pair's order, so that under the null z is as likely as -z.
    """
    pairs = np.column_stack(np.triu_indices(len(stack.maps), 1))
    seeds = child_seeds(seed, "pairs", len(pairs))

    def test(part: slice) -> list[list[Floats]]:
        found = (differences(pairs[t], seeds[t : t + 1]) for t in range(len(pairs))[part])
        return [[(x := np.vstack([z, np.ones(z.shape[1])])) @ x.T for z in segments] for segments in found]

    sums = np.concatenate(run(test, chunks(len(pairs), int(np.clip(3e5 // stack.maps.size, 1, 50))), "Testing pairs"))
    products, totals, m = sums[..., :-1, :-1], sums[..., :-1, -1], sums[..., -1, -1]
    spread, axes = np.linalg.eigh(products)
    used = spread > np.maximum(1e-10 * spread[..., -1:], 1e-12)
    # With raw cross-products, Hotelling's T² becomes a share that follows a beta distribution.
    share = (np.einsum("tga,tgab->tgb", totals, axes) ** 2 / np.where(used, spread, np.inf)).sum(axis=-1)
    q, m = np.maximum(used.sum(axis=-1), 1), np.where(m >= FEWEST_JUDGES, m, np.nan)
    # It is given one degree of freedom less: differences are flatter than normal, which shows in small panels.
    return scipy.special.betainc((m - q - 1) / 2, q / 2, (1 - share / m).clip(0, 1)).T


def blind_segments(stack: Stack, labels: Ints, k: int, n_dims: int, pair: Ints, state: Seeds) -> tuple[Stack, Ints]:
    """The maps with both objects of a pair at their midpoint, and the segments found afresh in those."""
    both = stack.seen[pair].prod(axis=0) if len(stack.seen) else 1.0
    merged, found = stack._replace(maps=stack.maps.copy()), np.zeros(len(labels), np.int64)
    merged.maps[pair] += (stack.maps[pair[::-1]] - stack.maps[pair]) * both / 2
    if k > 1:
        improve(*merged, _STARTS, state, np.inf, np.empty((k, len(stack.maps), n_dims)), found)
        match(found, labels, stack.weights, k)
    return merged, found


def map_differences(stack: Stack, merged: Stack, members: Bools, pair: Ints, n_dims: int) -> Floats:
    """Some judges' differences within a pair, each turned as their merged map turns to their consensus."""
    if not members.any():
        return np.empty((n_dims, 0))
    own, centre = merged if members.all() else merged.of(members), np.empty((len(stack.maps), n_dims))
    rotations = np.empty((stack.maps.shape[1], n_dims, len(own.weights)))
    own_start(*own, centre)
    converge(*own, np.empty(0), 1e-8, centre, rotations)
    gaps = (stack.maps[pair[0]] - stack.maps[pair[1]])[:, members] * own.weights
    turned = np.einsum("aj,abj->bj", gaps, rotations)
    return turned[:, own.seen[pair].prod(axis=0) > 0] if len(own.seen) else turned


def profile_differences(ratings: Floats, known: Floats, weights: Floats, pair: Ints, n_dims: int) -> Floats:
    """Judges' differences in their ratings of a pair, along the leading axes of the merged mean ratings.

    `ratings` and `known` are (objects, judges, attributes) and 0 where missing. Judges of weight 0 are left out.
    """
    both = known[pair[0]] * known[pair[1]]
    gaps, totals, bases = (
        (ratings[pair[0]] - ratings[pair[1]]) * both * weights[:, None],
        weights @ ratings,
        weights @ known,
    )
    totals[pair] += np.outer([-0.5, 0.5], gaps.sum(axis=0))
    axes = leading_axes(centred(totals / np.where(bases > 0, bases, np.nan)), n_dims)
    return (gaps[weights * both.sum(axis=1) > 0] @ axes).T
