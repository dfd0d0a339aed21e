"""Paths as users type them."""

import os
from pathlib import Path


def from_home(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. Path's own method raises for a name such as ~draft.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
