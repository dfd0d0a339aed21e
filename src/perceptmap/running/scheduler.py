"""Replicates on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from perceptmap.base import InputError


@contextmanager
def scheduled(address: str | None) -> Iterator[None]:
    """Inside the block, send bootstrap and simulation replicates to the Dask scheduler at an address, if any."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('needs Dask. Install the extra: pip install ".[dask]".', option="scheduler") from None
    from joblib import parallel_config

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, parallel_config(backend="dask"):
        yield
