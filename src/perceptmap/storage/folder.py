"""Output folders. A run replaces only what an earlier run wrote, and does so wholly or not at all."""

import hashlib
import json
import os
import secrets
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from perceptmap.base import InputError, quoted

MANIFEST = ".perceptmap.json"  # The digest of each file that the last run wrote.
_NEW, _OLD = ".perceptmap-new-", ".perceptmap-old-"
_ACCESS_DENIED = 5  # Windows' error


def check_folder(folder: Path, names: Collection[str], inputs: Iterable[Path] = ()) -> set[str]:
    """Refuse to write `names` over anything but our own files, unchanged. Returns the files that are ours."""
    with _refusing(folder):
        if not (existing := next(p for p in (folder, *folder.absolute().parents) if _exists(p))).is_dir():
            raise InputError(f"{existing} is not a folder. Choose another place for the output.")
        if not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
            raise InputError(f"Cannot write to {existing}: permission denied. Choose another folder.")
        protected = [path for path in inputs if os.path.exists(path)]  # noqa: PTH110  Path's own may raise.
        digests = _manifest(folder)
        ours = {
            path.name
            for path in folder.glob("*")
            if path.name in digests
            and path.is_file()
            and not path.is_symlink()
            and not any(map(path.samefile, protected))
            and _digest(path.read_bytes()) == digests[path.name]
        }
        if sys.platform == "win32":  # Office shares an open file with readers only. Say so before the long work.
            for name in ours.intersection(names):
                if os.access(folder / name, os.W_OK):
                    (folder / name).open("r+b").close()
    if taken := sorted(name for name in names if name not in ours and os.path.lexists(folder / name)):
        raise InputError(
            f"Writing to {folder} would replace {quoted(taken)}: an input, or a file that perceptmap did not "
            "write or that has been edited since. Nothing was written. Move it, or choose another folder."
        )
    return ours


def write_folder(
    folder: Path, files: Mapping[str, bytes], inputs: Iterable[Path] = (), kept: Collection[str] = ()
) -> list[Path]:
    """Put `files` in the place of the last run's output, of which those named in `kept` stay as they are."""
    digests = {name: digest for name, digest in _manifest(folder).items() if name in kept}
    digests |= {name: _digest(data) for name, data in files.items()}
    contents = {MANIFEST: json.dumps(digests).encode(), **files}
    with _refusing(folder):
        old = sorted(check_folder(folder, files, inputs) - set(kept)) + (
            [MANIFEST] if (folder / MANIFEST).is_file() else []
        )
        folder.mkdir(parents=True, exist_ok=True)
        staged = _staging_folder(folder, _NEW)
        try:
            for file, data in contents.items():
                (staged / file).write_bytes(data)
                if file in old:
                    _copy_access(folder / file, staged / file)
            _swap(folder, old, [staged / file for file in contents])
        finally:
            shutil.rmtree(staged, ignore_errors=True)
    # Ours from this run, and any that a killed run left behind with judges' answers in them.
    for leftover in (*folder.glob(f"{_OLD}*"), *folder.glob(f"{_NEW}*")):
        shutil.rmtree(leftover, ignore_errors=True)
    return [folder / file for file in files]


def _staging_folder(folder: Path, prefix: str) -> Path:
    """Files made in it get the access that they would in `folder`, and keep that when they are moved there.

    On Windows, those made in a private folder, such as tempfile's, would stay closed to the user's colleagues.
    """
    (staging := folder / f"{prefix}{secrets.token_hex(4)}").mkdir(0o777 if sys.platform == "win32" else 0o700)
    return staging


def _swap(folder: Path, old: list[str], new: list[Path]) -> None:
    """Move the old files aside and the new ones in; on any failure, move them all back.

    The old files are deleted only after the last move, so that even a killed process loses none. The manifest
    leaves last and arrives first, so that it knows every file of ours that is in the folder at any moment.
    """
    aside, begun = _staging_folder(folder, _OLD), []
    try:
        for source, target in [(folder / name, aside / name) for name in old] + [(p, folder / p.name) for p in new]:
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if target.exists() and not source.exists():
                target.replace(source)
        aside.rmdir()
        raise


def _copy_access(old: Path, new: Path) -> None:
    """A file that the user made private, or shared with a group, stays so."""
    with suppress(OSError, AttributeError):  # Not on Windows, nor for a group that the user has left.
        os.chown(new, -1, old.stat().st_gid)
    with suppress(PermissionError):  # Some shared drives keep no modes.
        shutil.copymode(old, new)


@contextmanager
def _refusing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if name := _open_elsewhere(error):
            raise InputError(
                f"{name} in {folder} is open in another program, such as Excel or PowerPoint. Close it, and run "
                "again. Earlier output is kept."
            ) from None
        where = f"{Path(error.filename).name} in {folder}" if error.filename2 else folder
        advice = "If another program has one of its files open, close it; or choose" if error.filename2 else "Choose"
        raise InputError(
            f"Cannot write to {where}: {error.strerror}. Earlier output is kept. {advice} another folder."
        ) from None


def _open_elsewhere(error: OSError) -> str | None:
    """The name of the file, if Windows refused it because another program holds it. `open` does not tell why."""
    if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename:
        if error.winerror != _ACCESS_DENIED and Path(error.filename).is_file():
            return Path(error.filename).name
    return None


def _exists(path: Path) -> bool:
    """Unlike `lexists`, this raises for a name that no file could have."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return bool(path.lstat())
    return False


def _manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
