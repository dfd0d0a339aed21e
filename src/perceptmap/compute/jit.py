"""The two ways a function is compiled. Both are serial, release the GIL and compile on first call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import overload

from .progress import checkpoint

F = TypeVar("F", bound=Callable[..., Any])

# No "nnan" or "ninf": NaN marks missing values and infinity starts a search for a minimum.
_FASTMATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: F) -> F:
    """Compile a function that may allocate arrays."""
    return _compile(function, _nrt=True)


def loop(function: F) -> F:
    """Compile a function that neither allocates nor returns arrays.

    Without reference counting its slices cost nothing, and threads that share an array do not contend for
    its counter.
    """
    return _compile(function, _nrt=False)


def interpreted(compiled: F) -> F:
    """A kernel's own loops run by Python, around the compiled kernels that it calls. Its checkpoints then count."""
    return getattr(compiled, "py_func", compiled)


@overload(checkpoint)
def _no_checkpoint():  # type: ignore[no-untyped-def]  # Numba wants both signatures alike.
    return lambda: None


@contextmanager
def on_compiling(notice: Callable[[], None]) -> Iterator[None]:
    """Inside the block, call `notice` whenever a kernel has to be compiled."""
    with event.install_listener("numba:compile", _Listener(notice)):
        yield


class _Listener(event.Listener):  # type: ignore[misc]
    def __init__(self, notice: Callable[[], None]) -> None:
        self.notice = notice

    def on_start(self, _: object) -> None:
        self.notice()

    def on_end(self, _: object) -> None:
        """A notice needs no ending."""


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache on disk. It only saves time, so one that is damaged or cannot be written stops no run."""

    def load_overload(self, *signature: Any) -> Any:
        try:
            return super().load_overload(*signature)
        except Exception:  # Whatever unpickling half a file may raise.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *compiled: Any) -> None:
        with suppress(OSError, EOFError):
            super().save_overload(*compiled)


def _compile(function: F, **options: bool) -> F:
    if numba.config.DISABLE_JIT:  # For debugging. Random numbers overflow on purpose.
        return np.errstate(all="ignore")(function)
    # A private kernel is called only by other kernels, so it needs no wrapper for Python.
    options |= {"no_cfunc_wrapper": True, "no_cpython_wrapper": function.__name__.startswith("_")}
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath=_FASTMATH, **options)
    with suppress(RuntimeError):  # Raised where neither the install folder nor the user's cache is writable.
        compiled._cache = _Cache(function)
    return compiled
