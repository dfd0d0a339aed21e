"""Refusing work that cannot fit in memory, before any of it is allocated."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from perceptmap.base import InputError, Remedy

_SMALL = 200_000_000  # Fewer bytes are not worth asking about.
_SPARE = 200_000_000  # For the compiler, threads and the report.
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def check_pairs(n_objects: int, bytes_per_pair: float, work: str, *remedies: Remedy, advice: str = "") -> None:
    """Refuse `work` on all pairs of the objects if what it allocates at its peak is not free."""
    needed = bytes_per_pair * n_objects * (n_objects - 1) / 2
    if needed > _SMALL and needed + _SPARE > (free := free_memory()):
        raise InputError(
            f"{work} holds all pairs of the {n_objects:,} objects, and needs {(needed + _SPARE) / 1e9:.1f} GB of "
            f"memory where {max(free, 0) / 1e9:.1f} GB is free. {advice}".strip(),
            *remedies,
        )


def free_memory() -> int:
    """The bytes that this process may still take: of the computer, within `ulimit`, and within its container."""
    import psutil

    process = psutil.Process()
    used, free = process.memory_info(), [psutil.virtual_memory().available + psutil.swap_memory().free]
    if sys.platform == "linux":
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(limit - taken)
        free += [limit - used.rss for limit in _cgroup_limits()]
    return min(free)


def _cgroup_limits() -> Iterator[int]:
    """Those of this process's control group and of the groups above it, in versions 2 and 1."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controller, group = line.split(":", 2)
        if name := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
            for folder in (own := Path(group.lstrip("/")), *own.parents):
                with suppress(OSError, ValueError):  # Not mounted here, or "max".
                    yield int((_GROUPS / controller / folder / name).read_text())
