"""NumPy's and SciPy's own threads, which spin after each call and so take the cores from ours.

They must also be off wherever two of our threads may do linear algebra at once. OpenBLAS for Windows then crashes, or
fails to converge: two threads that call `numpy.linalg.eigh` are enough under Wine.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
_limits: list[Any] = []  # one for each block that is open, in any thread; the first knows the original settings


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep linear algebra on the calling thread until the last such block has ended."""
    with _lock:
        _limits.append(None if _limits else _controller().limit(limits=1))
        if len(_limits) == 1:
            _let_go()
    try:
        yield
    finally:
        with _lock:
            if limit := _limits.pop():
                limit.restore_original_limits()
                _let_go()


def _let_go() -> None:
    """From threadpoolctl 3.8, a thread that has set a limit shuts out all others until it leaves a `with` block."""
    with _controller().limit(limits=None):
        pass


@cache
def _controller() -> Any:
    import scipy.linalg  # noqa: F401  The controller finds only the libraries that are loaded.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
