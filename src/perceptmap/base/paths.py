"""Paths as users type them."""

import os
import sys
from pathlib import Path


def from_home(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. Path's own method raises for a name such as ~draft.csv."""
    if sys.platform == "win32" and Path(path).parts[:1] != ("~",):  # There, any name would count as a user's.
        return Path(path)
    return Path(os.path.expanduser(path))  # noqa: PTH111
