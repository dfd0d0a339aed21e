"""The choices made so far, as options by name, and the settings that they amount to."""

import os
from pathlib import Path
from typing import Any, get_args

from pydantic.fields import FieldInfo

from perceptmap.base import InputError
from perceptmap.base.choices import DATA_SUFFIXES
from perceptmap.base.paths import from_home
from perceptmap.reading.options import items
from perceptmap.running import ANALYSES, Study, Viewing
from perceptmap.running.inputs import AnyFile, DataFile
from perceptmap.running.registry import Data

from .offers import KINDS, as_taken_by, is_of_one_question, kind_read_by
from .study_store import Choices, Folder

READING = [name for name in AnyFile.model_fields if name != "file"]  # These are chosen before the analysis is.


class Draft:
    """Every change is saved at once. A file is known by its name in the study's folder, and never by a path."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.choices = folder, folder.choices()
        self.usual = "panel"  # until the file has been read

    @property
    def analysis(self) -> str:
        """The one that the user chose, or else the usual one for these data."""
        return self.choices.analysis if self.choices.analysis in ANALYSES else self.usual

    def choose(self, analysis: str) -> None:
        """Switch to another analysis. Each keeps its own options."""
        self.choices.analysis = analysis
        self.folder.save(self.choices)

    def read_as(self, holds: Data | None) -> None:
        """Say what kind of data the file holds. The analysis is again the usual one for that."""
        self.choices.holds, self.choices.analysis = holds, None
        self.folder.save(self.choices)

    def read_question(self, analysis: str, options: dict[str, Any]) -> None:
        """Turn to another question of the file, with the analysis that suits it and the options that read it."""
        holds = kind_read_by(analysis) or "table"
        self._leave_question()
        kept = {
            name: value for name, value in self.choices.reading.items() if name in KINDS[holds].reading.model_fields
        }
        self.choices.holds, self.choices.analysis, self.choices.reading = holds, analysis, kept | options
        self.folder.save(self.choices)

    def undo_reading(self) -> None:
        """Read the file as if nothing had been said of it."""
        if "question" in self.choices.reading:
            self._leave_question()
        self.choices.reading = {}
        self.read_as(None)

    def use_file(self, file: str) -> None:
        """Take another of the study's files in place of its own, with every other choice as it is."""
        for options in self.choices.fitting.values():
            if "file" in options:
                options["file"] = [file if name == self.choices.file else name for name in options["file"]]
        self.choices.file = file
        self.folder.save(self.choices)

    def go_back_to(self, earlier: Choices) -> None:
        """Take up earlier choices of what to read and fit. The view stays."""
        self.choices = earlier.model_copy(update={"viewing": self.choices.viewing}, deep=True)
        self.folder.save(self.choices)

    def add_wave(self, file: str) -> None:
        """Switch to the analysis of waves, with the options that it shares with this one, and give it a file."""
        options, files = dict(self.choices.fitting.get(self.analysis, {})), self.get("file")
        files = files if isinstance(files, list) else [self.choices.file]
        self.choose(ANALYSES[self.analysis].over_waves or self.analysis)
        self.set(**{name: options[name] for name in self.own_fields() if name in options} | {"file": [*files, file]})

    @property
    def reads_as_checked(self) -> bool:
        """Whether the analysis takes the options of reading that were chosen before it. Others have their own."""
        return issubclass(ANALYSES[self.analysis].reading, DataFile)

    def own_fields(self) -> dict[str, FieldInfo]:
        """The options that are the analysis's own. They include the file, if it takes several."""
        shared = [*READING, "file"] if self.reads_as_checked else []
        reading, fitting = ANALYSES[self.analysis].reading, ANALYSES[self.analysis].fitting
        fields = reading.model_fields.items()
        own = {name: field for name, field in fields if name not in shared or field.annotation == list[Path]}
        return own | fitting.model_fields

    def fields(self) -> dict[str, FieldInfo]:
        """Every option that can be set now."""
        return {name: AnyFile.model_fields[name] for name in READING} | Viewing.model_fields | self.own_fields()

    def taken(self) -> dict[str, FieldInfo]:
        """The options that the analysis reads and fits with."""
        return ANALYSES[self.analysis].options

    def get(self, name: str) -> Any:
        """What the user gave for an option, or None."""
        return (self._own_file() | self._part(name)).get(name)

    def set(self, **options: Any) -> None:
        """Give options. None, or nothing, is the default. Other questions than before start afresh."""
        if "question" in options:
            before, now = set(items(self.get("question"))), set(items(options["question"]))
            if before != now and before.isdisjoint(now):
                self._leave_question()
        for name, value in options.items():
            part, field = self._part(name), self.fields().get(name)
            if value in (None, "", [], {}) or (field and value == field.default):
                part.pop(name, None)
            else:
                part[name] = value
        self.folder.save(self.choices)

    def reading(self, kind: type[DataFile], options: dict[str, Any] | None = None) -> DataFile:
        """How to read the file as one kind of data: as was chosen, or with other `options`."""
        options = self.choices.reading if options is None else options
        if foreign := [name for name in options if name not in kind.model_fields]:
            raise InputError("does not apply to this kind of data.", option=foreign[0])
        return kind.of(self._resolved({"file": self.choices.file, **options}, kind.model_fields))

    def viewing(self) -> dict[str, Any]:
        """Every option of the view."""
        return Viewing.of(self._resolved(self.choices.viewing, Viewing.model_fields)).options()

    def study(self) -> Study:
        """What to read and fit, with the plain view."""
        shared = as_taken_by(self.analysis, self.choices.reading) if self.reads_as_checked else {}
        options = self._own_file() | shared | self.choices.fitting.get(self.analysis, {})
        return Study.of(self.analysis, **self._resolved(options, self.taken()))

    def planned(self) -> Study:
        """The study with the plan of its last run, as long as the file and the options of reading are the same."""
        study, last = self.study(), self.folder.last_run()
        return study.with_plan_of(last) if last else study

    def stored_plan(self) -> dict[str, Any] | None:
        """The plan that a run would now follow."""
        try:
            return self.planned().plan
        except InputError:
            return None

    def _leave_question(self) -> None:
        for part in (self.choices.reading, self.choices.viewing, *self.choices.fitting.values()):
            for name in [name for name in part if is_of_one_question(name)]:
                del part[name]

    def _own_file(self) -> dict[str, Any]:
        """The study's file is the first that an analysis of data reads, unless the user says otherwise."""
        if not ANALYSES[self.analysis].suits and not self.reads_as_checked:
            return {}
        name, field = next(iter(ANALYSES[self.analysis].reading.model_fields.items()))
        return {name: [self.choices.file] if field.annotation == list[Path] else self.choices.file}

    def _part(self, name: str) -> dict[str, Any]:
        if name not in self.own_fields() and name in (*READING, *Viewing.model_fields):
            return self.choices.reading if name in READING else self.choices.viewing
        return self.choices.fitting.setdefault(self.analysis, {})

    def _resolved(self, options: dict[str, Any], fields: dict[str, FieldInfo]) -> dict[str, Any]:
        types = {name: types_in(fields[name].annotation) for name in options if name in fields}
        return options | {name: self._file(options[name], str in types[name]) for name in types if Path in types[name]}

    def _file(self, name: Any, or_column: bool) -> Any:
        if isinstance(name, list):
            return [self._file(each, or_column) for each in name]
        # The reader takes a text for a file if it is named as files are, or if there is one of that name.
        a_file = name in self.folder.files() or str(name).lower().endswith(DATA_SUFFIXES) or _exists(str(name))
        return self.folder.file(name) if a_file or not or_column else name


def _exists(name: str) -> bool:
    return os.path.isfile(from_home(name))  # noqa: PTH113  Path's own may raise.


def types_in(annotation: object) -> list[object]:
    """A type and all that it is made of."""
    return [annotation, *(part for argument in get_args(annotation) for part in types_in(argument))]
