"""Studies on disk. Each has a folder with its `data`, its `report`, and the choices made so far."""

import itertools
import json
import os
import re
import secrets
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal

from pathvalidate import sanitize_filename
from pydantic import BaseModel

from perceptmap.base import InputError
from perceptmap.base.paths import from_home
from perceptmap.running.registry import Data
from perceptmap.running.study import Study, options_from_version2
from perceptmap.storage.folder import MANIFEST, check_folder, write_folder

_CHOICES = "choices.json"
_DELETED = "This study has been deleted. Start again from its file."
_lock = threading.RLock()  # Reports are written on other threads than choices.
_choices_lock = threading.Lock()  # Windows replaces no file that is being read.
_closed = threading.Event()


class Choices(BaseModel):
    """What the user has said. Unlike a study.toml it may be incomplete or wrong, and it remembers every analysis."""

    format_version: Literal[3] = 3
    revision: int = 0  # how many changes it has had
    file: str  # It is empty if the study began without data.
    holds: Data | None = None  # None is whatever the reader finds.
    analysis: str | None = None  # None is the usual one.
    reading: dict[str, Any] = {}
    fitting: dict[str, dict[str, Any]] = {}  # by analysis
    viewing: dict[str, Any] = {}


@dataclass(frozen=True)
class Folder:
    """One study's folder."""

    path: Path

    @property
    def data(self) -> Path:
        """Where its files of data are."""
        return self.path / "data"

    @property
    def report(self) -> Path:
        """Where its last run wrote."""
        return self.path / "report"

    @property
    def changed(self) -> datetime:
        """When a choice was last made."""
        return datetime.fromtimestamp((self.path / _CHOICES).stat().st_mtime)

    def finished(self) -> bool:
        """Whether it has a result."""
        with _lock:  # For a moment, a report that is being replaced has none.
            return (self.report / "result.json").is_file()

    def report_stamp(self) -> tuple[int, ...] | None:
        """What tells one writing of its report from another. None while it has no result."""
        try:
            status = (self.report / "result.json").stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def edited(self, name: str) -> bool:
        """Whether a file of its report is no longer as it was written."""
        return name not in check_folder(self.report, ())

    def write_report(self, files: Mapping[str, bytes]) -> list[Path]:
        """Replace its report. Files of it that the user has edited are first moved aside. Returns their new places."""
        with self.writing():
            names, aside = set(files), []
            with suppress(OSError, TypeError, ValueError):
                names.update(json.loads((self.report / MANIFEST).read_bytes()))
            names -= check_folder(self.report, ())
            for file in sorted(self.report.glob("*")):
                if file.name in names:
                    aside.append(file.replace(_new_file(self.path / "edited", file.name)))
            write_folder(self.report, files)
            return aside

    def last_run(self) -> Study | None:
        """The settings and the plan of its report, if it has them."""
        with _lock, suppress(InputError):
            return Study.load(self.report / "study.toml")
        return None

    def files(self) -> list[str]:
        """The names of its files of data. A second file that is called survey.csv is 2/survey.csv."""
        paths = [*self.data.glob("*"), *self.data.glob("*/*")]
        own = [path for path in paths if path.is_file() and not path.is_symlink() and not path.parent.is_symlink()]
        return sorted(map(self.name_of, own))

    def name_of(self, file: Path) -> str:
        """The name by which choices know one of its files."""
        return Path(os.path.relpath(file, self.data)).as_posix()

    def file(self, name: object) -> Path:
        """One of its files. Nothing else can be named."""
        if name not in self.files():
            raise InputError(f"This study has no file '{name}'. Add it again.")
        return self.data / str(name)

    def place_for(self, name: str) -> Path:
        """A new, empty file of data, under as much of a name as any system allows. No file is ever replaced."""
        wanted = Path(sanitize_filename(name, "_").lstrip(". ") or "data")
        stem, suffix = wanted.stem.encode()[:150].decode(errors="ignore"), wanted.suffix[:12]
        with self.writing():
            return _new_file(self.data, stem + suffix)

    def choices(self) -> Choices:
        """As they were last saved."""
        try:
            with _choices_lock:
                stored = (self.path / _CHOICES).read_bytes()
            return Choices.model_validate(_up_to_date(json.loads(stored)))
        except (OSError, TypeError, ValueError):
            if not self.path.is_dir():
                raise InputError(_DELETED) from None
            raise InputError(
                f"The choices in {self.path} are damaged, or from a newer release. Its data and report are still there."
            ) from None

    def save(self, choices: Choices) -> None:
        """Wholly or not at all."""
        with self.writing():
            (new := self.path / f".{_CHOICES}").write_text(choices.model_dump_json(indent=2, fallback=str), "utf-8")
            with _choices_lock:
                new.replace(self.path / _CHOICES)

    def delete(self) -> None:
        """With its data."""
        with self.writing():
            # The choices go last, so that a study of which something remains is still listed.
            for part in (self.data, self.report, self.path):
                with suppress(FileNotFoundError):
                    shutil.rmtree(part)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time, and none that would bring a deleted study back."""
        with _lock, _refusing(self.path):
            if _closed.is_set():
                raise InputError("perceptmap has been stopped. Start it again.")
            if not self.path.is_dir():
                raise InputError(_DELETED)
            yield


class StudyStore:
    """The folder of all studies."""

    def __init__(self, path: Path) -> None:
        self.path = from_home(path).resolve()
        with _refusing(self.path):
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def close(self) -> None:
        """Let what is being written end, and begin no more."""
        with _lock:
            _closed.set()

    def studies(self) -> list[Folder]:
        """The latest first."""
        found = [Folder(file.parent) for file in self.path.glob(f"*/{_CHOICES}") if not file.parent.is_symlink()]
        return sorted(found, key=lambda folder: folder.changed, reverse=True)

    def find(self, name: str) -> Folder | None:
        """The study in the folder of that name."""
        return next((folder for folder in self.studies() if folder.path.name == name), None)

    def start(self, file_name: str) -> tuple[Folder, Path]:
        """A new study, and the place for its file."""
        folder = self._new_folder(file_name.rpartition(".")[0] or file_name)
        folder.save(Choices(file=(place := folder.place_for(file_name)).name))
        return folder, place

    def start_without_data(self, analysis: str) -> Folder:
        """A new study of an analysis that reads no file."""
        (folder := self._new_folder(analysis)).save(Choices(file="", analysis=analysis))
        return folder

    def _new_folder(self, about: str) -> Folder:
        """Named as no study was before, so that no old tab can reach it."""
        words = "-".join([str(date.today()), *re.findall(r"[^\W_]+", about)])[:60]
        folder = Folder(self.path / f"{words}-{secrets.token_hex(4)}")
        with _refusing(self.path):
            folder.path.mkdir(0o700, parents=True)
            folder.data.mkdir()
        return folder


def shown_name(name: str) -> str:
    """A file of a study as its user knows it."""
    version, _, own = name.rpartition("/")
    return f"{own} (version {version})" if version else own


def _up_to_date(stored: Any) -> Any:
    """Earlier choices have no revision. Version 1 holds the options of reading as a study.toml of version 2 does."""
    if not isinstance(stored, dict) or (version := stored.get("format_version", 1)) not in (1, 2):
        return stored
    if version == 1 and isinstance(reading := stored.get("reading"), dict):
        options_from_version2(reading)
    if version == 1 and stored.get("analysis") == "cluster" and isinstance(fitting := stored.get("fitting"), dict):
        fitting["cluster"] = {"method": "kmeans"} | dict(fitting.get("cluster", {}))  # which was then the default
    return stored | {"format_version": 3}


def _new_file(folder: Path, name: str) -> Path:
    """An empty file of that name: in the folder, or else in the first numbered one within it that has none."""
    for number in itertools.count(1):
        place = folder / name if number == 1 else folder / str(number) / name
        if os.path.lexists(place):
            continue
        with suppress(FileExistsError):
            place.parent.mkdir(exist_ok=True)
            place.touch(exist_ok=False)
            break
    return place


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {path}: {error.strerror}. Close any program that has its files open, check that the "
            "disk has room, and try again."
        ) from None
