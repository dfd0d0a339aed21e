"""The choices made so far, as options by name, and the settings that they amount to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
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
from perceptmap.running.settings import with_paths

from .offers import KINDS, as_taken_by, is_of_one_question, kind_read_by
from .study_store import Choices, Folder

READING = [name for name in AnyFile.model_fields if name != "file"]  # These are chosen before the analysis is.


class Draft:
    """A study's one state. Each change is made to the latest revision and saved at once, or else is not made.

    A file is known by its name in the study's folder, and never by a path.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder, self.choices = folder, folder.choices()
        self.usual = "panel"  # until the file has been read

    def refresh(self) -> Choices:
        """Take up what another running app may have saved."""
        self.choices = self.folder.choices()
        return self.choices

    @property
    def analysis(self) -> str:
        """The one that the user chose, or else the usual one for these data."""
        return self.choices.analysis if self.choices.analysis in ANALYSES else self.usual

    def choose(self, analysis: str) -> None:
        """Switch to another analysis. Each keeps its own options."""
        with self._changing() as choices:
            choices.analysis = analysis

    def read_as(self, holds: Data | None) -> None:
        """Say what kind of data the file holds. The analysis is again the usual one for that."""
        with self._changing() as choices:
            choices.holds, choices.analysis = holds, None

    def read_question(self, analysis: str, options: dict[str, Any]) -> None:
        """Turn to another question of the file, with the analysis that suits it and the options that read it."""
        holds = kind_read_by(analysis) or "table"
        with self._changing() as choices:
            _leave_question(choices)
            fields = KINDS[holds].reading.model_fields
            kept = {name: value for name, value in choices.reading.items() if name in fields}
            choices.holds, choices.analysis, choices.reading = holds, analysis, kept | options

    def undo_reading(self) -> None:
        """Read the file as if nothing had been said of it."""
        with self._changing() as choices:
            if "question" in choices.reading:
                _leave_question(choices)
            choices.holds, choices.analysis, choices.reading = None, None, {}

    def use_file(self, file: str, instead_of: str | None = None) -> None:
        """Take another of the study's files in place of its main one, or of another. All other choices stay."""
        with self._changing() as choices:
            old = instead_of or choices.file
            for part in (choices.reading, *choices.fitting.values()):
                for name, value in part.items():
                    if value == old:
                        part[name] = file
                    elif name == "file":
                        part[name] = [file if wave == old else wave for wave in value]
            if choices.file == old:
                choices.file = file

    def go_back_to(self, study: Study) -> None:
        """Take up what an earlier run read and fitted with. The view stays."""
        given = {name: value for part in (study.reading, study.fitting) for name, value in part if part.changed(name)}
        given = {name: with_paths(value, self.folder.name_of) for name, value in given.items()}
        with self._changing() as choices:
            choices.analysis = study.analysis
            if choices.holds not in ANALYSES[study.analysis].suits:
                choices.holds = None
            if isinstance(study.reading, DataFile):
                file = given.pop("file")
                choices.file = file[0] if isinstance(file, list) else file
                choices.reading = {name: given.pop(name) for name in READING if name in given}
                if "dissimilarity" in study.options():
                    choices.reading["similarity"] = not given.pop("dissimilarity", False)
                if isinstance(file, list):
                    given["file"] = file
            choices.fitting[study.analysis] = given

    def waves(self) -> list[str]:
        """The files of the waves, oldest first. A study that is no tracker has its own file alone."""
        files = self.get("file")
        return files if isinstance(files, list) else [self.choices.file]

    def add_wave(self, file: str) -> None:
        """Switch to the analysis of waves, with the options that it shares with this one, and give it a file."""
        with self._changing() as choices:
            waves, before = self.waves(), choices.fitting.get(self.analysis, {})
            choices.analysis = tracking = ANALYSES[self.analysis].over_waves or self.analysis
            own, fields = choices.fitting.get(tracking, {}), ANALYSES[tracking].options
            shared = {name: value for name, value in before.items() if name in fields}
            choices.fitting[tracking] = own | shared | {"file": [*waves, file]}

    def move_wave(self, file: str) -> None:
        """Put a wave before the one that it follows."""
        with self._changing() as choices:
            if file in (waves := [*self.waves()])[1:]:
                at = waves.index(file)
                waves[at - 1 : at + 1] = file, waves[at - 1]
                choices.fitting[self.analysis]["file"] = waves

    def remove_wave(self, file: str, alone: str | None = None) -> None:
        """Take a wave out, unless it is the last. If one file remains, `alone` is the analysis for it."""
        with self._changing() as choices:
            if file in self.waves() and (waves := [wave for wave in self.waves() if wave != file]):
                options = choices.fitting.setdefault(self.analysis, {})
                options["file"] = waves
                if choices.file not in waves:
                    choices.file = waves[0]
                if len(waves) == 1:
                    del options["file"]
                    choices.analysis = alone or choices.analysis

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
        return (self._own_file() | self._part(self.choices, name)).get(name)

    def set(self, **options: Any) -> None:
        """Give options. None, or nothing, is the default. Other questions than before start afresh."""
        self._give(options, to_reading=False)

    def set_reading(self, **options: Any) -> None:
        """The same for the file as it is checked, even if the analysis has options of reading by those names."""
        self._give(options, to_reading=True)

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

    @contextmanager
    def _changing(self) -> Iterator[Choices]:
        with self.folder.writing():
            latest = self.choices = self.folder.choices()
            yield (changed := latest.model_copy(deep=True))
            changed.fitting = {analysis: options for analysis, options in changed.fitting.items() if options}
            if changed != latest:
                changed.revision += 1
                self.folder.save(changed)
                self.choices = self.folder.choices()

    def _give(self, options: dict[str, Any], to_reading: bool) -> None:
        with self._changing() as choices:
            if "question" in options:
                before, now = set(items(choices.reading.get("question"))), set(items(options["question"]))
                if before != now and before.isdisjoint(now):
                    _leave_question(choices)
            choices.fitting.setdefault(self.analysis, {})
            for name, value in options.items():
                if to_reading and name in READING:
                    part, field = choices.reading, AnyFile.model_fields.get(name)
                else:
                    part, field = self._part(choices, name), self.fields().get(name)
                if value in (None, "", [], {}) or (field and value == field.default):
                    part.pop(name, None)
                else:
                    part[name] = value

    def _own_file(self) -> dict[str, Any]:
        """The study's file is the first that an analysis of data reads, unless the user says otherwise."""
        if not ANALYSES[self.analysis].suits and not self.reads_as_checked:
            return {}
        name, field = next(iter(ANALYSES[self.analysis].reading.model_fields.items()))
        return {name: [self.choices.file] if field.annotation == list[Path] else self.choices.file}

    def _part(self, choices: Choices, name: str) -> dict[str, Any]:
        if name not in self.own_fields() and name in (*READING, *Viewing.model_fields):
            return choices.reading if name in READING else choices.viewing
        return choices.fitting.get(self.analysis, {})

    def _resolved(self, options: dict[str, Any], fields: dict[str, FieldInfo]) -> dict[str, Any]:
        types = {name: types_in(fields[name].annotation) for name in options if name in fields}
        return options | {name: self._file(options[name], str in types[name]) for name in types if Path in types[name]}

    def _file(self, name: Any, or_column: bool) -> Any:
        if isinstance(name, list):
            return [self._file(each, or_column) for each in name]
        # The reader takes a text for a file if it is named as files are, or if there is one of that name.
        a_file = name in self.folder.files() or str(name).lower().endswith(DATA_SUFFIXES) or _exists(str(name))
        return self.folder.file(name) if a_file or not or_column else name


def _leave_question(choices: Choices) -> None:
    for part in (choices.reading, choices.viewing, *choices.fitting.values()):
        for name in [name for name in part if is_of_one_question(name)]:
            del part[name]


def _exists(name: str) -> bool:
    return os.path.isfile(from_home(name))  # noqa: PTH113  Path's own may raise.


def types_in(annotation: object) -> list[object]:
    """A type and all that it is made of."""
    return [annotation, *(part for argument in get_args(annotation) for part in types_in(argument))]
