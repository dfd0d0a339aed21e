"""Single calls that would outlast a second. Python notices neither Ctrl-C nor a cancel while one of them runs."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from threading import Event, Thread
from typing import Any, TypeVar

from .progress import checkpoint, stop_on

R = TypeVar("R")

_SLICE = 20_000_000  # visits of a number, at a few nanoseconds each
_GLANCE = 0.05  # seconds between checkpoints while waiting


def in_slices(resume: Callable[[int], bool], cost: int) -> None:
    """Finish a kernel that can pause. `resume(count)` takes that many steps, and says whether any are left.

    `cost` is about how many numbers one step visits.
    """
    while resume(max(_SLICE // max(cost, 1), 1)):
        checkpoint()


def run_cancellable(function: Callable[..., R], *arguments: Any, size: float) -> R:
    """Work that cannot pause, such as a library's, but releases the GIL. `size` is about how many numbers it visits.

    Long work runs on a thread of its own. A stop abandons that, and it ends at its next checkpoint.
    """
    if size < _SLICE:
        return function(*arguments)
    done, abandoned = Future[R](), Event()

    def work() -> None:
        stop_on(abandoned)
        try:
            done.set_result(function(*arguments))
        except BaseException as error:
            done.set_exception(error)

    checkpoint()
    Thread(target=copy_context().run, args=[work], name="perceptmap-call", daemon=True).start()
    try:
        while not wait([done], _GLANCE).done:
            checkpoint()
    finally:
        abandoned.set()
    return done.result()
