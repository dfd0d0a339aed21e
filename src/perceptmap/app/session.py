"""The work on one study, which all its tabs share: its choices, its run and its report."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any

import perceptmap as pm
from perceptmap.base import InputError, Note, Result, listed
from perceptmap.base.progress import COMPILING, Cancelled, Progress
from perceptmap.reporting.view_targets import ViewTargets, view_targets_of
from perceptmap.running import Study, Viewing
from perceptmap.running.runner import Prepared, prepare
from perceptmap.running.settings import AXIS_NAMES_CLEARED

from .draft import Draft
from .further_files import FurtherFile, further_files
from .inspection import Inspection, inspection
from .offers import suited
from .study_store import Folder
from .threads import on_thread

_FILES = Viewing().of_files()
_PAGE_ALONE = _FILES | {"figures": ""}
_STARTING = Progress("Starting")


@dataclass
class Job:
    """A run, and how it went."""

    asked: dict[str, Any] | None = None  # the choices of what to read and fit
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
    """The folder is the truth: what another running app has written there is taken up before anything is shown."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.draft = folder, Draft(folder)
        self.key = secrets.token_urlsafe(12)  # in the addresses of its files
        self.inspected: Inspection | None = None
        self.further: list[FurtherFile] = []
        self.job: Job | None = None
        self.shown: Shown | None = None
        self._written: Prepared | None = None  # the report that the folder holds
        self._stamp: tuple[int, ...] | None = None  # of the folder's report, when that was last read or written here
        self._reading, self._reporting = asyncio.Lock(), asyncio.Lock()
        self._read_with: dict[str, Any] = {}
        # The runner looks into the folder that it is given, where it must not find a report half replaced.
        self._nowhere = folder.path / "unwritten"
        self._task: asyncio.Task[None] | None = None

    @property
    def running(self) -> bool:
        """Whether a run has begun and not ended."""
        return self.job is not None and not self.job.ended.is_set()

    @property
    def problem(self) -> InputError | None:
        """Why the last run failed, as long as the choices still ask for that run."""
        return self.job.problem if self.job and self.job.asked in (None, self._asked()) else None

    def version(self) -> tuple[object, ...]:
        """This changes whenever a screen may have something else to show. It raises if the study is gone."""
        return self.draft.refresh().revision, self.folder.report_stamp(), id(self.job), self.running

    async def inspect(self) -> Inspection:
        """How the file reads under the present choices. The `further` files are read too."""
        async with self._reading:
            asked = self.draft.refresh().model_dump(include={"file", "holds", "analysis", "reading"})
            if not self.draft.stored_plan():  # Then every analysis reads the file alike.
                del asked["analysis"]
            if self.draft.get("where"):  # It may be about the metadata.
                asked["metadata"] = self.draft.get("metadata"), self.draft.get("metadata_sheet")
            if self.inspected is None or asked != self._read_with:
                self.inspected = await asyncio.to_thread(inspection, self.draft, self.inspected)
                self._read_with = asked
                self.draft.usual = self.inspected.usual or suited(self.inspected.holds or "panel")[0]
            self.further = await asyncio.to_thread(further_files, self.draft, self.further)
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
        return not (self.shown and self._asks_for(self.shown.study))

    def undo(self) -> None:
        """Go back to the choices that gave the report."""
        assert self.shown
        self.draft.go_back_to(self.shown.study)

    def remove_wave(self, file: str) -> None:
        """A file that is left alone, and holds no waves of its own, is a plain panel study again."""
        has_waves = self.inspected is not None and "waves" in self.inspected.counts
        self.draft.remove_wave(file, None if has_waves else "panel")

    async def reopen(self) -> None:
        """Take up the result that the folder holds."""
        async with self._reporting:
            await self._catch_up()

    async def show(self, with_files: bool = False) -> Shown:
        """The latest result in the present view; if asked, with its deck, workbook and figures."""
        async with self._reporting:
            await self._catch_up()
            assert self.shown
            before = self.shown.study.viewing
            cleared = self._clear_axis_names(before)
            chosen = self.draft.viewing()
            if with_files:
                chosen |= {"xlsx": True, "pptx": True}
            elif Viewing.of(chosen).of_report() == before.of_report():
                return self.shown  # with any files that it has
            else:
                chosen |= _PAGE_ALONE
            shown = await on_thread(self._viewed, self.shown, chosen)
            self.shown = replace(shown, notes=cleared) if cleared else shown
            return self.shown

    async def keep(self) -> None:
        """Write what is shown to the study's folder, unless it is there."""
        async with self._reporting:
            await self._catch_up()
            await on_thread(self._write)

    def _asked(self) -> dict[str, Any]:
        choices = self.draft.choices
        own = choices.fitting.get(self.draft.analysis, {})
        return choices.model_dump(include={"file", "analysis", "reading"}) | {"fitting": own}

    async def _catch_up(self) -> None:
        self.draft.refresh()
        if self.folder.report_stamp() not in (None, self._stamp):
            try:
                self.shown = await on_thread(self._stored)
            except InputError:
                if self.shown is None:
                    raise
                self._written = None  # It has been spoilt on disk, and is whole here.

    def _clear_axis_names(self, before: Viewing) -> tuple[Note, ...]:
        """Names that were given to the axes as they lay `before` the map was turned."""
        now = {name: self.draft.get(name) for name in ("along", "mirror", "axis_names")}
        wanted = Viewing.of(now)
        if wanted.axis_names == before.axis_names and wanted.outdates_axis_names(before):
            self.draft.set(axis_names=None)
            return (AXIS_NAMES_CLEARED,)
        return ()

    async def _run(self, job: Job) -> None:
        try:
            self.draft.refresh()
            self.draft.choose(self.draft.analysis)
            job.asked = self._asked()
            plain = await on_thread(self._plain, self.draft.planned().changed(**_PAGE_ALONE), job)
            async with self._reporting:  # A view that is chosen from here on waits for the new result.
                shown = await on_thread(self._refitted, plain)
                if not job.cancel.is_set():
                    self.shown, self._stamp = shown, self.folder.report_stamp()
                    with suppress(InputError):  # The run has not failed. Showing it tries again, and says why not.
                        await on_thread(self._write)
        except InputError as error:
            job.problem = error
        except Cancelled:
            pass
        finally:
            job.ended.set()

    def _refitted(self, plain: Shown) -> Shown:
        """The view comes second, so that a highlighted brand that has been dropped does not cost the fit."""
        self.draft.refresh()
        shown = self._as_far_as_possible(plain)
        if not (shown.study.viewing.axis_names or shown.study.viewing.segment_names):
            return shown
        check = Note("The names that you gave to axes or segments are still on. Check that they suit the new fit.")
        return replace(shown, notes=(*shown.notes, check))

    def _stored(self) -> Shown:
        with self.folder.writing():
            stamp, edited = self.folder.report_stamp(), self.folder.edited("study.toml")
            study, result = Study.load(self.folder.report), pm.load(self.folder.report)
        if edited and not self._asks_for(study):
            raise InputError("The report's study.toml has been edited, and no longer says how the report was made.")
        cleared = self._clear_axis_names(study.viewing)
        shown = self._as_far_as_possible(self._plain(replace(study, viewing=Viewing.of(_PAGE_ALONE)), Job(), result))
        self._stamp = stamp
        self._written = shown.prepared if shown.study.viewing.of_report() == study.viewing.of_report() else None
        return replace(shown, notes=(*cleared, *shown.notes))

    def _asks_for(self, study: Study) -> bool:
        try:
            return self.draft.study().same_as(replace(study, viewing=Viewing()))
        except InputError:
            return False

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
        if not (shown := self.shown) or shown.prepared is self._written:
            return
        with self.folder.writing():
            files = shown.prepared.files | {"study.toml": shown.study.to_toml(self.folder.report)}
            aside = self.folder.write_report(files)
            self._written, self._stamp = shown.prepared, self.folder.report_stamp()
        if aside:
            places = listed(file.relative_to(self.folder.path).as_posix() for file in aside)
            note = Note(f"The report is saved. What you had edited in it is kept as {places}, in {self.folder.path}.")
            self.shown = replace(shown, notes=(*shown.notes, note))
