"""How numerical work runs: compiled kernels, seeds, threads and progress."""

from perceptmap.base.choices import DEFAULT_SEED

from .arrays import Bools, Floats, Ints, Seeds, read_only
from .jit import kernel, loop
from .long_calls import in_slices, run_cancellable
from .memory import check_pairs
from .parallel import chunks, limited, replicate, run, threads
from .progress import checkpoint
from .seeds import child_seeds, generator, sampled

__all__ = [
    "DEFAULT_SEED",
    "Bools",
    "Floats",
    "Ints",
    "Seeds",
    "check_pairs",
    "checkpoint",
    "child_seeds",
    "chunks",
    "generator",
    "in_slices",
    "kernel",
    "limited",
    "loop",
    "read_only",
    "replicate",
    "run",
    "run_cancellable",
    "sampled",
    "threads",
]
