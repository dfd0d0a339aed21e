"""Random numbers that repeat: one child seed for each start or replicate, whatever runs it."""

import zlib

import numpy as np

from .arrays import Ints, Seeds
from .jit import loop


def generator(seed: int, purpose: str) -> np.random.Generator:
    """A NumPy generator, independent of those made from the same seed for other purposes."""
    return np.random.default_rng([seed % 2**64, zlib.crc32(purpose.encode())])


def sampled(count: int, size: int, seed: int) -> Ints:
    """A seeded choice of at most `size` of `count` positions, in order."""
    return np.sort(generator(seed, "sample").choice(count, min(size, count), replace=False))


def child_seeds(seed: int, purpose: str, count: int) -> Seeds:
    """Seeds for kernels. A one-element slice is the `state` that the functions below advance."""
    return generator(seed, purpose).bit_generator.random_raw(count)


@loop
def random_bits(state: Seeds) -> np.uint64:
    """The next 64 bits of a SplitMix64 stream."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@loop
def random_uniform(state: Seeds) -> float:
    """A number in [0, 1)."""
    return float(random_bits(state) >> np.uint64(11)) * 2.0**-53


@loop
def random_below(state: Seeds, bound: int) -> int:
    """An integer in [0, bound)."""
    return int(random_uniform(state) * bound)
