"""Progress reports and cancelling."""

from typing import NamedTuple


class Progress(NamedTuple):
    """What is being done, and how many of its steps are behind. The total is None where it is not known."""

    label: str
    done: int = 0
    total: int | None = None


COMPILING = Progress("Compiling for this computer. This happens once, and takes some seconds.")


class Cancelled(BaseException):
    """The work was stopped on request. Like KeyboardInterrupt, it passes through `except Exception`."""
