"""result.json."""

import json
import os
import zlib
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from ..base import InputError, Record, Result
from . import document, version1

FORMAT_VERSION = 2

_READERS: dict[int, Callable[[Any], Record]] = {1: lambda stored: version1.decode(stored["result"]), 2: document.decode}
_SEAL = b',"crc32":'
_MISMATCH = (pd.errors.IndexingError, pd.errors.InvalidIndexError)
_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError, *_MISMATCH)


def dumps(result: Result) -> bytes:
    """The contents of result.json."""
    heading = {"format": "perceptmap", "format_version": FORMAT_VERSION, "written_by": version("perceptmap")}
    body = json.dumps(heading | document.encode(result), allow_nan=False, separators=(",", ":")).encode()[:-1]
    return body + _seal(body)


def result_path(path: str | os.PathLike[str]) -> Path:
    """The file itself, or the result.json of a folder."""
    return Path(path, "result.json") if os.path.isdir(path) else Path(path)  # noqa: PTH112  Path's own may raise.


def load(path: str | os.PathLike[str]) -> Any:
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
        stored = json.loads(content := file.read_bytes())
        if (number := stored["format_version"]) <= FORMAT_VERSION:
            if not isinstance(result := _READERS[number](stored), Result):
                raise TypeError("it holds no result")
            if number > 1 and not content.endswith(_seal(content.rpartition(_SEAL)[0])):
                _try_report(result)
            return result
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}.") from None
    except _DAMAGE as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"{file} is not a result saved by perceptmap, or it is damaged: {why[:200]}. Run the analysis again."
        ) from error
    raise InputError(f"{file} has format version {number}, which is newer than this release. Upgrade perceptmap.")


def _seal(body: bytes) -> bytes:
    """The last key of a file: the checksum of all before it."""
    return b"%s%d}" % (_SEAL, zlib.crc32(body))


def _try_report(result: Result) -> None:
    """Types cannot show that an edited file's labels still agree, or that its settings are known. Its report can."""
    list(import_module("perceptmap.reporting").view(result).sections)
