"""Dissimilarities in ordered groups, found without sorting."""

import numpy as np

from perceptmap.compute import Floats, Ints

_KEYS_PER_BIN = 32


def binned(values: Floats, weights: Floats, bins: int, split_ties: bool) -> tuple[Ints, Floats]:
    """Each pair's first slot, and each slot's width. Groups are smaller in the tails, where values lie far apart.

    With `split_ties`, a value that fills more than two average groups gets a width of many slots.
    """
    # The bits of a positive float rise with it, and keep its relative precision at any scale.
    keys = np.abs(values, dtype=np.float32).view(np.uint32)
    low = int((keys - np.uint32(1)).min())  # Just under the least that is not zero.
    shift = (int(keys.max() - low) // (_KEYS_PER_BIN * bins)).bit_length()
    low = max(low + 1 - (1 << shift), 0)  # Zeros get a key of their own.
    fine = ((np.maximum(keys, low) - np.uint32(low)) >> shift).astype(np.intp)
    shares = np.bincount(fine, weights > 0 if weights.size else None).astype(float)
    used = shares > 0
    shares = shares[used] / shares.sum()
    tied = shares > 2 / bins
    below = (np.cumsum(shares) - shares).clip(0, 1)
    begins = np.diff((np.arccos(1 - 2 * below) * (bins / np.pi)).astype(np.intp), prepend=-1) > 0
    begins |= tied
    spans = np.clip(min(16 * bins, len(values) / 2) * shares, 1, 400)
    widths = np.where(tied & split_ties, spans, 1).astype(np.intp)[begins]
    firsts = np.cumsum(widths) - widths
    by_slot = np.zeros(widths.sum(), np.float32)
    by_slot[firsts] = widths
    by_key = firsts.astype(np.uint32)[np.cumsum(begins) - 1][(np.cumsum(used) - 1).clip(0)]
    return by_key.take(fine), by_slot
