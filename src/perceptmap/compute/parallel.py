"""Work on fixed chunks. Chunks never depend on the number of workers, so neither do results."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache, partial
from threading import Event
from typing import TypeVar

from .blas import serial_blas
from .progress import stop_on, tracked, watched

T = TypeVar("T")
R = TypeVar("R")

_n_jobs: ContextVar[int | None] = ContextVar("n_jobs", default=None)


@contextmanager
def threads(n_jobs: int | None) -> Iterator[None]:
    """Do a method's work on our own threads, at most `n_jobs` of them, and none of the linear algebra library's."""
    with limited(n_jobs), serial_blas():
        yield


@contextmanager
def limited(n_jobs: int | None) -> Iterator[None]:
    """Limit the threads that `run` uses inside the block. None keeps the present limit; -1 is every core."""
    token = _n_jobs.set(_n_jobs.get() if n_jobs is None else n_jobs)
    try:
        yield
    finally:
        _n_jobs.reset(token)


def chunks(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of at most `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def run(task: Callable[[T], R], items: Sequence[T], label: str = "") -> list[R]:
    """`task(item)` for each item, in order, on threads of this process. Tasks may write to shared arrays.

    A `label` names the work to whoever watches. Ctrl-C or a cancel drops the items not yet begun, so keep each well
    under a second, or call `checkpoint` in it. Work started inside a task stays on that task's thread.
    """
    workers = 1 if len(items) < 2 else min(_workers(), len(items))
    waiting, results, failed = enumerate(items), {}, Event()

    def work(steps: Iterable[tuple[int, T]]) -> None:
        stop_on(failed)
        with limited(1 if workers > 1 else None):
            for k, item in steps:
                with watched(None) if label else nullcontext():
                    results[k] = task(item)

    # The calling thread works too, so a short job never waits for another to wake.
    with serial_blas() if len(items) > 1 else nullcontext():
        helpers = [
            _pool(os.getpid(), _workers() - 1).submit(copy_context().run, work, tracked(waiting, ""))
            for _ in range(workers - 1)
        ]
        try:
            copy_context().run(work, tracked(waiting, label, -(-len(items) // workers)))
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        except BaseException:
            failed.set()
            wait([helper for helper in helpers if not helper.cancel()])
            raise
    return [results[k] for k in range(len(items))]


def replicate(task: Callable[[T], R], items: Sequence[T], label: str = "") -> list[R]:
    """Like `run`, but on the joblib backend that the caller has configured, if any (Dask, processes).

    Tasks must therefore be picklable and return all that they compute.
    """
    joblib = sys.modules.get("joblib")  # Whoever configured a backend has imported it.
    if joblib is None or getattr(joblib.parallel.get_active_backend(prefer="threads")[0], "uses_threads", False):
        return run(task, items, label)
    parallel = joblib.Parallel(n_jobs=_n_jobs.get() or -1, return_as="generator")
    # Dask would scatter a large argument to one worker, and lose it with that worker.
    calls = (joblib.delayed(partial(_as_here, task, item))() for item in items)
    return list(tracked(parallel(calls), label, len(items)))


def _as_here(task: Callable[[T], R], item: T) -> R:
    """A worker's linear algebra would round otherwise on several threads."""
    with serial_blas():
        return task(item)


def _workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    n_jobs = _n_jobs.get() or cores
    return n_jobs if n_jobs > 0 else max(cores + 1 + n_jobs, 1)


@cache
def _pool(process: int, workers: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child inherits its parent's pool without the threads."""
    return ThreadPoolExecutor(workers, "perceptmap")
