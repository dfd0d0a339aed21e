"""How functions are compiled. All are serial, release the GIL and compile on first call.

Left alone, Numba optimizes a kernel and makes machine code of it, and then does both again inside every kernel that
calls it, and inside theirs. Here a call between kernels goes to a *part*, which is only translated. The kernel that
Python calls is optimized once, with all its parts.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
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


class _PartCode(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a kernel, and so never becomes machine code by itself."""

    codegen = SimpleNamespace(set_env=lambda *_: None)  # There is no address to hand Python's objects to.

    def _optimize_final_module(self) -> None:
        """Left to the kernel."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _PartCode(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Part(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """A constant argument, such as 0 or False, gets no copy of its own."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What Python calls. Other kernels see its `part`."""

    part: _Part

    @property
    def _numba_type_(self) -> Any:
        return numba.typeof(self.part)

    def compile(self, signature: Any) -> Any:
        collecting = gc.isenabled()
        gc.disable()  # The compiler makes millions of objects, and looking through them takes a tenth of its time.
        try:
            return super().compile(signature)
        finally:
            if collecting:
                gc.enable()


def _compile(function: F, **own: bool) -> F:
    if numba.config.DISABLE_JIT:  # For debugging. Random numbers overflow on purpose.
        return np.errstate(all="ignore")(function)
    options = dict(nopython=True, nogil=True, error_model="numpy", fastmath=_FASTMATH, no_cfunc_wrapper=True, **own)
    compiled = _Kernel(function, targetoptions=options)
    compiled.part = _Part(function, targetoptions=options | {"no_cpython_wrapper": True}, pipeline_class=_PartCompiler)
    with suppress(RuntimeError):  # Raised where neither the install folder nor the user's cache is writable.
        compiled._cache = _Cache(function)
    return cast(F, compiled)
