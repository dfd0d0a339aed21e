"""All the settings of one run, and study.toml."""

import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from perceptmap.base import InputError

from .registry import ANALYSES
from .settings import Fitting, Reading, Settings, Viewing, with_paths

FORMAT_VERSION = 3
_ABOUT_PLAN = "# Later runs read their file by this plan. To read it otherwise, set options under [reading]."
_SYNTAX = "Text stands in straight quotes, a path has / between its folders, and the file is saved as UTF-8."
_PARTS = "reading", "fitting", "viewing"


@dataclass(frozen=True)
class Study:
    """What to read, what to fit and how to show it. Make one with `of` or `load`, and pass it to `run`.

    Attributes
    ----------
    analysis : str
        Named as its command is.
    reading, fitting, viewing : Settings
        The options, as attributes.
    plan : dict or None
        How the file was read when the study was run: as plain values. Later runs read their file by it.

    Examples
    --------
    >>> import perceptmap as pm
    >>> study = pm.Study.of("panel", file="ratings.csv", n_dims=3)
    >>> study.changed(highlight="Acme").viewing.highlight
    'Acme'
    """

    analysis: str
    reading: Reading
    fitting: Fitting
    viewing: Viewing
    plan: dict[str, Any] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, analysis: str, /, **options: Any) -> Self:
        """From any of the analysis's options, named as in study.toml."""
        kinds = _kinds(analysis)
        parts: list[dict[str, Any]] = [{}, {}, {}]
        for name, value in options.items():
            parts[next((k for k, kind in enumerate(kinds) if name in kind.model_fields), 1)][name] = value
        return cls(analysis, *(kind.of(part) for kind, part in zip(kinds, parts)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """From a study.toml, or the folder that holds one. Its paths start at that folder."""
        file = study_path(path)
        try:
            stored = tomllib.loads(file.read_text("utf-8-sig"))
            number, analysis = stored.pop("format_version", 2), stored.pop("analysis", None)
            if not isinstance(number, int):
                raise InputError(f"must be a whole number; got {number!r}.", option="format_version")
            if number > FORMAT_VERSION:
                raise InputError(f"Format version {number} is newer than this release. Upgrade perceptmap.")
            kinds, parts = _kinds(analysis), [stored.pop(part, {}) for part in _PARTS]
            plan = stored.pop("plan", {})
            if stored or not all(isinstance(part, dict) for part in (*parts, plan)):
                raise InputError("Settings must stand under [reading], [fitting] or [viewing].")
            if number < 3:
                plan = _from_version2(parts[0], plan)
            study = cls(analysis, *(kind.of(part) for kind, part in zip(kinds, parts)))
        except OSError as error:
            raise InputError(f"Cannot open {file}: {error.strerror}.") from None
        except InputError as error:
            raise InputError(f"In {file}: {error}") from None
        except ValueError as error:
            raise InputError(f"{file} is not a study.toml, or it is mistyped: {error}. {_SYNTAX}") from None
        return replace(study._with_paths(lambda path: _seen_from(Path(), file.parent / path)), plan=plan or None)

    def options(self) -> dict[str, Any]:
        """All of them, by name."""
        return self.reading.options() | self.fitting.options() | self.viewing.options()

    def changed(self, /, **options: Any) -> Self:
        """The same study with other values for some options."""
        return replace(self.of(self.analysis, **self.options() | options), plan=self.plan)

    def paths(self) -> dict[str, Path]:
        """Every file that the study reads, by option."""
        return self.reading.paths() | self.fitting.paths() | self.viewing.paths()

    def to_toml(self, folder: Path) -> bytes:
        """The study.toml for a folder: every setting with its meaning, and those that are not set as comments."""
        import tomlkit

        study = self._with_paths(lambda path: _seen_from(folder, path))
        document = tomlkit.document()
        document.add(tomlkit.comment("The settings of one run of perceptmap. Paths start at this file's folder."))
        document.update(format_version=FORMAT_VERSION, analysis=self.analysis)
        for part in _PARTS:
            settings: Settings = getattr(study, part)
            document.add(part, table := tomlkit.table())
            for name, value in settings:
                meaning = type(settings).model_fields[name].description
                if value is None:
                    table.add(tomlkit.comment(f"{name} =  # {meaning}"))
                    continue
                item = (
                    tomlkit.inline_table()
                    if isinstance(value, dict)
                    else tomlkit.item(with_paths(value, Path.as_posix))
                )
                if isinstance(value, dict):
                    item.update(value)
                table.add(name, item.comment(meaning or ""))
        record = f"\n{_ABOUT_PLAN}\n{tomlkit.dumps({'plan': self.plan})}" if self.plan else ""
        return (tomlkit.dumps(document) + record).encode(errors="backslashreplace")

    def with_plan_of(self, other: "Study") -> Self:
        """With the other's plan, if this has none and the two read alike."""
        alike = self._with_paths(_real).reading == other._with_paths(_real).reading
        return replace(self, plan=self.plan or (other.plan if alike else None))

    def same_as(self, other: "Study") -> bool:
        """Whether two studies differ at most in how their paths are spelled."""
        return self._with_paths(_real) == other._with_paths(_real)

    def _with_paths(self, change: Callable[[Path], Path]) -> Self:
        return self.changed(**{name: with_paths(value, change) for name, value in self.options().items()})


def study_path(path: str | os.PathLike[str]) -> Path:
    """The file itself, or the study.toml of a folder."""
    return Path(path, "study.toml") if os.path.isdir(path) else Path(path)  # noqa: PTH112  Path's own may raise.


def _from_version2(reading: dict[str, Any], plan: dict[str, Any]) -> dict[str, Any]:
    """Bring the reading options up to date, and mark the plan as the mere record that it then was."""
    options_from_version2(reading)
    return {"format_version": 2, **plan} if plan else {}


def options_from_version2(reading: dict[str, Any]) -> None:
    """There `swap` named a side of the grid, and `keep_names` was false unless it was given."""
    if (swap := reading.pop("swap", None)) is not None:
        reading["grid_objects"] = "rows" if swap else "blocks"
    if reading.get("keep_names") is False:
        del reading["keep_names"]


def _kinds(analysis: object) -> tuple[Any, ...]:
    if not isinstance(analysis, str) or analysis not in ANALYSES:
        raise InputError(f"must be one of {', '.join(ANALYSES)}; got {analysis!r}.", option="analysis")
    return ANALYSES[analysis].reading, ANALYSES[analysis].fitting, Viewing


def _real(path: Path) -> Path:
    """With links followed in the folders only, since a file's own name may say what it holds."""
    return Path(os.path.realpath(path.parent), path.name) if path.name != ".." else Path(os.path.realpath(path))


def _seen_from(folder: Path, path: Path) -> Path:
    """Relative, so that the two can move together. On Windows, a path on another drive cannot be."""
    start, end = Path(os.path.realpath(folder)), _real(path)
    return Path(os.path.relpath(end, start)) if start.anchor == end.anchor else end
