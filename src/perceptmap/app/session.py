"""One tab's work on one study: its own choices, run and report, which no other tab can change."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any

import perceptmap as pm
from perceptmap.base import InputError, Note, Result
from perceptmap.base.progress import COMPILING, Cancelled, Progress
from perceptmap.reporting.view_targets import ViewTargets, view_targets_of
from perceptmap.running import Study, Viewing
from perceptmap.running.runner import Prepared, prepare
from perceptmap.running.settings import AXIS_NAMES_CLEARED
from perceptmap.storage import write_folder

from .draft import Draft
from .inspection import Inspection, inspection
from .offers import suited
from .study_store import Choices, Folder
from .threads import on_thread

_FILES = Viewing().of_files()
_PAGE_ALONE = _FILES | {"figures": ""}
_STARTING = Progress("Starting")


@dataclass
class Job:
    """A run, and how it went."""

    step: Progress = _STARTING
    compiling: bool = False
    cancel: Event = field(default_factory=Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    problem: InputError | None = None
    seen: bool = False  # Its end has been shown.

    def tell(self, step: Progress) -> None:
        """Hear from the runner."""
        if step == COMPILING:
            self.compiling = True
        else:
            self.step = step


@dataclass(frozen=True)
class Shown:
    """A report, what its view can take hold of, and what the user should know of it."""

    prepared: Prepared
    view_targets: ViewTargets
    memo: dict[Any, Any]  # what the runner keeps from one view to the next
    notes: tuple[Note, ...] = ()

    @property
    def study(self) -> Study:
        """The settings that gave it."""
        return self.prepared.study


class Session:
    """The folder holds the latest change that any tab made."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.draft = folder, Draft(folder)
        self.key = secrets.token_urlsafe(12)  # in the addresses of its files
        self.inspected: Inspection | None = None
        self.job: Job | None = None
        self.shown: Shown | None = None
        self.settled: Choices | None = None  # those that gave what is shown
        self._reading, self._report_functions = asyncio.Lock(), asyncio.Lock()
        self._read_with: dict[str, Any] = {}
        # The runner looks into the folder that it is given, where it must not find a report half replaced.
        self._nowhere = folder.path / "unwritten"
        self._task: asyncio.Task[None] | None = None

    @property
    def running(self) -> bool:
        """Whether a run has begun and not ended."""
        return self.job is not None and not self.job.ended.is_set()

    async def inspect(self) -> Inspection:
        """How the file reads under the present choices."""
        async with self._reading:
            asked = self.draft.choices.model_dump(include={"file", "holds", "analysis", "reading"})
            if not self.draft.stored_plan():  # Then every analysis reads the file alike.
                del asked["analysis"]
            if self.inspected is None or asked != self._read_with:
                self.inspected = await asyncio.to_thread(inspection, self.draft, self.inspected)
                self._read_with = asked
                self.draft.usual = self.inspected.usual or suited(self.inspected.holds or "panel")[0]
            return self.inspected

    def start(self) -> Job:
        """Read and fit, in place of any run that is under way. It goes on if the tab is reloaded."""
        if self.job:
            self.job.cancel.set()
        self.job = Job()
        self._task = asyncio.create_task(self._run(self.job))
        return self.job

    def outdated(self) -> bool:
        """Whether the choices now ask for another fit than the one that is shown."""
        try:
            return not (self.shown and self.draft.study().same_as(replace(self.shown.study, viewing=Viewing())))
        except InputError:
            return True

    async def reopen(self) -> None:
        """Take up the result that the folder holds, if this tab has none."""
        async with self._report_functions:
            if self.shown is None and self.folder.finished():
                self.shown = await on_thread(self._stored)
                self.settled = None if self.outdated() else self.draft.choices.model_copy(deep=True)

    async def show(self, with_files: bool = False) -> Shown:
        """The same result in the present view; or the present report with its deck, workbook and figures."""
        async with self._report_functions:
            assert self.shown
            chosen, before = self.draft.viewing(), self.shown.study.viewing
            wanted = Viewing.of(before.options() | {name: chosen[name] for name in ("along", "mirror", "axis_names")})
            if turned := wanted.axis_names == before.axis_names and wanted.outdates_axis_names(before):
                self.draft.set(axis_names=None)
                chosen = self.draft.viewing()
            files = {name: chosen[name] for name in _FILES} | {"xlsx": True, "pptx": True}
            self.shown = await on_thread(self._viewed, self.shown, files if with_files else chosen | _PAGE_ALONE)
            if turned:
                self.shown = replace(self.shown, notes=(AXIS_NAMES_CLEARED,))
            return self.shown

    async def keep(self) -> None:
        """Write what is shown to the study's folder."""
        async with self._report_functions:
            await on_thread(self._write)

    async def _run(self, job: Job) -> None:
        try:
            self.draft.choose(self.draft.analysis)
            choices = self.draft.choices.model_copy(deep=True)
            plain = await on_thread(self._plain, self.draft.planned().changed(**_PAGE_ALONE), job)
            async with self._report_functions:  # A view that is chosen from here on waits for the new result.
                shown = await on_thread(self._refitted, plain)
                if not job.cancel.is_set():
                    self.shown, self.settled = shown, choices
                    await on_thread(self._write)
        except InputError as error:
            job.problem = error
        except Cancelled:
            pass
        finally:
            job.ended.set()

    def _refitted(self, plain: Shown) -> Shown:
        """The view comes second, so that a highlighted brand that has been dropped does not cost the fit."""
        shown = self._as_far_as_possible(plain)
        if not (shown.study.viewing.axis_names or shown.study.viewing.segment_names):
            return shown
        check = Note("The names that you gave to axes or segments are still on. Check that they suit the new fit.")
        return replace(shown, notes=(*shown.notes, check))

    def _stored(self) -> Shown:
        with self.folder.writing():
            study, result = Study.load(self.folder.report), pm.load(self.folder.report)
        plain = replace(study, viewing=Viewing.of(_PAGE_ALONE))
        return self._as_far_as_possible(self._plain(plain, Job(), result))

    def _plain(self, study: Study, job: Job, fitted: Result | None = None) -> Shown:
        memo: dict[Any, Any] = {}
        prepared = prepare(study, self._nowhere, job.tell, job.cancel, fitted=fitted, memo=memo)
        if study.plan:  # The file is the same, so the plan that was followed stays as it is.
            prepared = prepared._replace(study=replace(prepared.study, plan=study.plan))
        return Shown(prepared, view_targets_of(prepared.report), memo)

    def _viewed(self, shown: Shown, options: dict[str, Any]) -> Shown:
        if (viewing := Viewing.of(shown.study.viewing.options() | options)) == shown.study.viewing:
            return shown
        study = replace(shown.study, viewing=viewing)
        prepared = prepare(study, self._nowhere, fitted=shown.prepared.result, memo=shown.memo)
        return replace(shown, prepared=prepared, notes=())

    def _as_far_as_possible(self, shown: Shown) -> Shown:
        """In the view that was chosen, less what does not suit this result."""
        wanted = {name: value for name, value in self.draft.choices.viewing.items() if name not in _FILES}
        with suppress(InputError):
            return self._viewed(shown, wanted)
        notes = []
        for name, value in wanted.items():
            kept: Any = None
            for part in [{key: item} for key, item in value.items()] if isinstance(value, dict) else [value]:
                with suppress(InputError):
                    more = (kept or {}) | part if isinstance(part, dict) else part
                    shown, kept = self._viewed(shown, {name: more}), more
            if kept != value:
                how = "in part " if kept else ""
                notes.append(Note(f"no longer suits this result, and has {how}been cleared.", option=name))
                self.draft.set(**{name: kept})
        return replace(shown, notes=tuple(notes))

    def _write(self) -> None:
        """With study.toml in any case, since another tab may have replaced it."""
        with self.folder.writing():
            if shown := self.shown:
                files = shown.prepared.files | {"study.toml": shown.study.to_toml(self.folder.report)}
                write_folder(self.folder.report, files)
