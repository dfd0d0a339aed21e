"""How numerical work runs: compiled kernels, seeds, threads and progress."""

from ..base.choices import DEFAULT_SEED
from .arrays import Bools, Floats, Ints, Seeds, read_only
from .jit import kernel, loop
from .parallel import chunks, limited, replicate, run, threads
from .progress import checkpoint
from .seeds import child_seeds, generator, sampled

__all__ = [
    "DEFAULT_SEED",
    "Bools",
    "Floats",
    "Ints",
    "Seeds",
    "checkpoint",
    "child_seeds",
    "chunks",
    "generator",
    "kernel",
    "limited",
    "loop",
    "read_only",
    "replicate",
    "run",
    "sampled",
    "threads",
]
