"""Telling whoever watches how far the work is, and stopping when they ask."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from perceptmap.base.progress import Cancelled, Progress

T = TypeVar("T")

_watcher: ContextVar[Callable[[Progress], None] | None] = ContextVar("watcher", default=None)
_stops: ContextVar[tuple[Event, ...]] = ContextVar("stops", default=())


@contextmanager
def watched(progress: Callable[[Progress], None] | None) -> Iterator[None]:
    """Inside the block, tell `progress` of each step of labelled work."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def stop_on(stop: Event) -> None:
    """From now on in this context, make `checkpoint` raise once the event is set."""
    _stops.set((*_stops.get(), stop))


def checkpoint() -> None:
    """Raise Cancelled if the work is no longer wanted. Call it in any loop that may last a second."""
    for stop in _stops.get():
        if stop.is_set():
            raise Cancelled


def tracked(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Pass the steps through, with a checkpoint at each. Those without a label are not reported."""
    progress = _watcher.get() if label else None
    for done, step in enumerate(steps):
        checkpoint()
        if progress:
            progress(Progress(label, done, total))
        yield step
