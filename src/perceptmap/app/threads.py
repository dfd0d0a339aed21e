"""Long work, away from the thread that serves the pages."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeVar

from perceptmap.base import InputError
from perceptmap.base.messages import OUT_OF_MEMORY

T = TypeVar("T")


async def on_thread(work: Callable[..., T], *arguments: Any) -> T:
    """The work's result. Whatever goes wrong comes back as an InputError."""
    try:
        return await asyncio.to_thread(work, *arguments)
    except Exception as error:
        raise as_problem(error) from None


def as_problem(error: Exception) -> InputError:
    """Any failure as a message that says what to do next."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        return InputError(OUT_OF_MEMORY)
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return InputError(
        f"perceptmap failed on these data ({type(error).__name__}: {error}). Your choices are kept, so try other "
        "options. The window in which you started it has the details for a bug report."
    )
