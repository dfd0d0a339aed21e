"""Which objects moved between two panels by more than shuffling the judges between them would move them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ..alignment import best_rotation
from ..alignment.stack import Stack, stacked
from ..compute import Bools, Floats, Seeds, child_seeds, chunks, replicate
from ..data import Panel, canonical_order
from ..inference import LEVEL, max_statistic_p, permutation_p
from .answers import answers
from .judge_maps import judge_maps, randomly_turned
from .resampling_kernels import refit_segments
from .results import PanelStudy
from .screen import unusable
from .ticks import tick_maps

N_PERMUTATIONS = 999


def move_p_values(old: PanelStudy, new: PanelStudy, shared: pd.Index, seed: int) -> tuple[Floats, Floats, Bools]:
    """Each shared object's p-value, that adjusted for all objects, and whether the maps were matched on it."""
    attributes, n_dims = old.panel.data.columns.intersection(new.panel.data.columns), old.settings["n_dims"]
    ticks = attributes if old.panel.kind == new.panel.kind == "checks" else attributes[:0]
    (before, old_weights), (after, new_weights) = (_judges(study, shared, ticks) for study in (old, new))
    width, weights = max(before.shape[2], after.shape[2]), np.r_[old_weights, new_weights]
    pooled = np.concatenate([np.pad(maps, ((0, 0), (0, 0), (0, width - maps.shape[2]))) for maps in (before, after)])
    if len(ticks):
        mapping = partial(tick_maps, pooled, n_dims=n_dims)
    else:
        pooled[np.isnan(pooled[..., 0])] = np.nan
        mapping = partial(_consensus_maps, stacked(randomly_turned(pooled, seed)), n_dims=n_dims)

    is_old, seeds = np.arange(len(pooled)) < len(before), child_seeds(seed, "waves", N_PERMUTATIONS)
    parts = [seeds[part] for part in chunks(N_PERMUTATIONS, int(np.clip(5e5 // pooled.size, 3, 125)))]
    shuffled = replicate(partial(_shuffled_maps, mapping, weights, is_old), parts, "Shuffling judges")
    maps = np.concatenate([_both_sides(mapping, weights, is_old[None]), *shuffled])

    anchors = np.asarray(~np.isnan(maps[0]).any(axis=(0, 2)))
    while True:  # An object that really moved would drag the match, and so seem to move the others.
        sizes = _move_sizes(maps, anchors)
        p, adjusted = permutation_p(sizes[0], sizes[1:]), max_statistic_p(sizes[0], sizes[1:])
        movers = anchors & (adjusted <= LEVEL)
        if not movers.any() or anchors.sum() <= max(len(shared) / 2 + 1, n_dims + 2):
            break
        anchors[np.where(movers, sizes[0], 0).argmax()] = False
    unknown = np.isnan(maps[0]).any(axis=(0, 2))
    return np.where(unknown, np.nan, p), np.where(unknown, np.nan, adjusted), anchors


def _judges(study: PanelStudy, shared: pd.Index, ticks: pd.Index) -> tuple[Floats, Floats]:
    """The kept judges' maps of the shared objects alone, so that objects that came or went move nothing.

    Given the attributes of `ticks`, their ticks instead.
    """
    given, settings = study.panel, study.settings
    data = given.data.rename(index=str, level="object")
    data = data[data.index.isin(shared, "object") & data.index.isin(study.membership.dropna().index, "judge")]
    panel = Panel(
        given.kind, data.rename(columns=str)[shared] if given.kind == "dissimilarities" else data, given.weights
    ).canonical()
    everyone = answers(panel)
    used = everyone.of(unusable(everyone) == "")
    if len(ticks):
        maps = used.cube[..., panel.data.columns.get_indexer(ticks[canonical_order(ticks)])]
    else:
        maps = judge_maps(used, settings["n_dims"], settings["level"], settings["ties"], settings["seed"]).points
    return maps[:, panel.objects.get_indexer(shared)], used.weights / used.weights.mean()


def _shuffled_maps(mapping: Callable[[Floats], Floats], weights: Floats, is_old: Bools, seeds: Seeds) -> Floats:
    return _both_sides(mapping, weights, np.array([np.random.default_rng(seed).permutation(is_old) for seed in seeds]))


def _both_sides(mapping: Callable[[Floats], Floats], weights: Floats, splits: Bools) -> Floats:
    """The map of each side of each split: (splits, 2, objects, dimensions)."""
    maps = mapping(np.stack([splits, ~splits], axis=1).reshape(-1, len(weights)) * weights)
    return maps.reshape(len(splits), 2, *maps.shape[1:])


def _consensus_maps(stack: Stack, draws: Floats, n_dims: int) -> Floats:
    """A consensus for each row of judges' weights."""
    maps, undivided = np.full((len(draws), 1, len(stack.maps), n_dims), np.nan), np.zeros(draws.shape[1], np.int64)
    refit_segments(stack.maps, stack.seen, draws, undivided, maps[0].copy(), 0, np.zeros(len(draws), np.uint64), maps)
    return maps[:, 0]


def _move_sizes(maps: Floats, anchors: Bools) -> Floats:
    """For each split and object, its squared move over the mean of those moves' cross-products."""
    known = ~np.isnan(maps).any(axis=(1, 3), keepdims=True)
    fitted = known & anchors[:, None]
    maps = np.where(known, maps, 0.0)
    maps = (maps - (maps * fitted).sum(axis=2, keepdims=True) / fitted.sum(axis=2, keepdims=True).clip(1)) * known
    maps /= np.linalg.norm(maps * fitted, axis=(2, 3), keepdims=True).clip(1e-12)
    old, new, fitted = maps[:, 0], maps[:, 1], fitted[:, 0]
    new = new @ best_rotation(new * fitted, old)
    middle = (old + new) * fitted
    # All splits are turned to one frame, which the real one has no special part in choosing.
    products = (middle @ middle.transpose(0, 2, 1)).mean(axis=0)
    spread, axes = (part[..., -old.shape[2] :] for part in np.linalg.eigh(products))
    moves = ((new - old) @ best_rotation(middle, axes * np.sqrt(spread.clip(0)))).transpose(1, 0, 2)
    scatter = moves.transpose(0, 2, 1) @ moves / moves.shape[1] + 1e-12 * np.eye(moves.shape[2])
    return (moves @ np.linalg.inv(scatter) * moves).sum(axis=2).T
