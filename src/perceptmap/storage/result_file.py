"""result.json."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pandas.errors import IndexingError, InvalidIndexError

from perceptmap.base import InputError, Record, Result

from . import document, version1, version2

FORMAT_VERSION = 3

_READERS: dict[int, Callable[[Any], Record]] = {
    1: lambda stored: version1.decode(stored["result"]),
    2: lambda stored: document.decode(version2.upgraded(stored)),
    3: document.decode,
}
_DAMAGE = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
    IndexingError,
    InvalidIndexError,
)


def dumps(result: Result) -> bytes:
    """The contents of result.json."""
    heading = {"format": "perceptmap", "format_version": FORMAT_VERSION, "written_by": version("perceptmap")}
    return json.dumps(heading | document.encode(result), allow_nan=False, separators=(",", ":")).encode()


def result_path(path: str | os.PathLike[str]) -> Path:
    """The file itself, or the result.json of a folder."""
    return Path(path, "result.json") if os.path.isdir(path) else Path(path)  # noqa: PTH112  Path's own may raise.


def load(path: str | os.PathLike[str]) -> Result:
    """Reopen a saved result of any kind, from any release.

    Parameters
    ----------
    path : path
        An output folder, or its result.json.

    Returns
    -------
    Result
        Of the class that was saved.

    Examples
    --------
    >>> import tempfile
    >>> import perceptmap as pm
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     files = pm.classical_mds([3, 4, 5]).save(folder)
    ...     pm.load(folder).coordinates.shape
    (3, 2)
    """
    file = result_path(path)
    try:
        content = file.read_bytes()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot open {file}: {getattr(error, 'strerror', error)}.") from None
    with refusing_damage(file):
        if (number := (stored := json.loads(content))["format_version"]) <= FORMAT_VERSION:
            if not isinstance(result := _READERS[number](stored), Result):
                raise TypeError("it holds no result")
            return result
    raise InputError(f"{file} has format version {number}, which is newer than this release. Upgrade perceptmap.")


@contextmanager
def refusing_damage(file: Path) -> Iterator[None]:
    """Blame the file for whatever its contents make go wrong."""
    try:
        yield
    except _DAMAGE as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"{file} is not a result saved by perceptmap, or it is damaged: {why[:200]}. Run the analysis again."
        ) from error
