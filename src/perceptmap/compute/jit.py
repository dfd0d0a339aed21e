"""How functions are compiled, by Numba's `njit` and `overload`. All are serial and release the GIL.

A kernel compiles on its first call from Python, together with the kernels that it calls, and is then cached on disk.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from inspect import unwrap
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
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


def inlined(function: F) -> F:
    """A `loop` that is copied into each call of it, where constant arguments fold away the branches on them."""
    return _compile(function, _nrt=False, forceinline=True)


def interpreted(compiled: F) -> F:
    """A kernel's own loops run by Python, around the compiled kernels that it calls. Its checkpoints then count."""
    return unwrap(compiled)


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


def _compile(function: F, **own: bool) -> F:
    if numba.config.DISABLE_JIT:  # For debugging. Random numbers overflow on purpose.
        return np.errstate(all="ignore")(function)
    options = dict(nogil=True, error_model="numpy", fastmath=_FASTMATH, no_cfunc_wrapper=True, **own)

    @cache
    def dispatcher(cached: bool) -> Any:
        return numba.njit(function, cache=cached, **options)

    use_cache = True

    @wraps(function)
    def from_python(*arguments: Any, **keywords: Any) -> Any:
        """The cache only saves time, so one that is damaged or cannot be written stops no run."""
        nonlocal use_cache
        try:
            return dispatcher(use_cache)(*arguments, **keywords)
        except (MemoryError, numba.NumbaError):
            raise
        except Exception:  # Kernels raise nothing else. Unpickling half a file may raise anything.
            with suppress(Exception):
                dispatcher(use_cache).recompile()  # This empties its cache.
                return dispatcher(use_cache)(*arguments, **keywords)
        use_cache = False
        return dispatcher(use_cache)(*arguments, **keywords)

    @overload(from_python, jit_options=options, strict=False)  # type: ignore[untyped-decorator]
    def from_a_kernel(*_: Any, **__: Any) -> F:
        return function

    return cast(F, from_python)
