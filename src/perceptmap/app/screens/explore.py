"""Step 5: the report, with controls that change its view, and others that fit it again."""

import asyncio
import json
from itertools import count
from pathlib import Path

from nicegui import ui

from perceptmap.app.controls import option
from perceptmap.app.session import Job
from perceptmap.app.widgets.basic import box, button, fold, link, named, text
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.messages import messages
from perceptmap.app.widgets.progress import progress
from perceptmap.app.widgets.uploads import upload
from perceptmap.base import InputError, Note
from perceptmap.reporting.view_targets import ViewTargets
from perceptmap.running import ANALYSES

from .frame import Visit
from .reopening import reopened

_versions = count()
_MIRRORS = {"x": "Left and right", "y": "Top and bottom", "z": "In depth"}


async def screen(visit: Visit) -> None:
    """The controls, and beside them the page that the user will take away."""
    if await reopened(visit):
        await _Explorer(visit).begin()


class _Explorer:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.session, self.draft = visit, visit.session, visit.session.draft
        self.view = Form(self.session, self._show, self._labels)
        self.fit = Form(self.session, self._offer_refit)
        with named(box("side", "aside"), "Controls"):
            text("Explore", tag="h1").props("tabindex=-1")
            with box("scrolls"):
                with box("stack"):
                    self.view.add("title")
                    self.view_controls = box("stack")
                self.fit_controls = box("stack refit")
            with box("actions"):
                link("Take it away", visit.address("take"), "main", "download")
        with box("stage"):
            # Its buttons stay the same, or a click that ends some typing would land on one that is gone.
            with box("message change pending").props("role=status") as self.pending:
                text("The report does not have your latest choices yet.", "body")
                self.undo = button("Undo them", self._undo, "quiet")
                button("Update the report", self._refit, "main", "refresh")
            self.notices = box("notices")
            self.page = box("report", "iframe").props("title=Report")
        self.page.props["src"] = self._address()
        self.pending.set_visibility(False)
        self._view_controls()

    async def begin(self) -> None:
        self._say(*self.session.shown.notes if self.session.shown else ())
        running = [self._follow(self.session.job)] if self.session.job and self.session.running else []
        await asyncio.gather(self._offer_changes(), *running)  # The run may end before the file has been read.

    async def _offer_changes(self) -> None:
        await self.session.inspect()
        self._fit_controls()

    def _fit_controls(self) -> None:
        with self.fit_controls.clear():
            text("Change the analysis", tag="h2")
            taken = self.draft.taken()
            self.fit.add(*(name for name in ("where", "drop", "segments", "n_clusters") if name in taken))
            if ANALYSES[self.draft.analysis].over_waves:
                upload(self.session.folder.place_for, self._add_wave, "Add a wave")
            link("All options", self.visit.address("choose"), "quiet", "tune")

    @property
    def view_targets(self) -> ViewTargets:
        assert self.session.shown
        return self.session.shown.view_targets

    def _labels(self, name: str) -> list[str]:
        attributes = self.view_targets.attributes if option(name).picks == "label" else []
        return (
            [*attributes, *self.view_targets.objects] if name == "along" else [*self.view_targets.objects, *attributes]
        )

    def _address(self) -> str:
        return f"{self.visit.file('report.html')}?version={next(_versions)}"

    def _view_controls(self) -> None:
        self.parts = self.view_targets.n_dims, self.view_targets.n_segments
        with self.view_controls.clear():
            if self.view_targets.n_dims:
                self.view.add("highlight", "along")
                with named(box("field"), "Mirror").props("role=group"):
                    text("Mirror", "label", "span")
                    with box("ticks"):
                        for axis in list(_MIRRORS)[: self.view_targets.n_dims]:
                            self._mirror(axis)
            fold("Rename", self._names)
            if self.view_targets.n_dims:
                fold("Labels, arrows and shapes", lambda: self.view.add("point_labels", "arrows", "shape_by"))

    def _mirror(self, axis: str) -> None:
        def now() -> str:
            return self.draft.get("mirror") or ""

        tick = ui.checkbox(_MIRRORS[axis], value=axis in now()).props("dense")
        tick.on_value_change(lambda: self.view.set(mirror="".join(sorted(set(now()) ^ {axis}))))

    def _names(self) -> None:
        if self.view_targets.objects:
            self.view.add("labels")
        self.view.add_names("axis_names", [f"Dimension {k + 1}" for k in range(self.view_targets.n_dims)])
        self.view.add_names("segment_names", [f"Segment {k + 1}" for k in range(self.view_targets.n_segments)])
        self.view.add("judge_noun", "object_noun")

    async def _show(self) -> None:
        try:
            notes = (await self.session.show()).notes
            self._say(*notes)
            if any(note.option for note in notes):  # Something was cleared.
                self._view_controls()
            self._reload()
            await self.session.keep()
        except InputError as error:
            self._say(error)

    def _reload(self) -> None:
        """In place, so that the browser's Back still leads to the step before."""
        if not self.page.is_deleted:
            frame = f"getHtmlElement({self.page.id})"
            self.page.client.run_javascript(f"{frame}.contentWindow.location.replace({json.dumps(self._address())})")

    def _say(self, *said: InputError | Note) -> None:
        if self.notices.is_deleted or self.session.running:
            return
        with self.notices.clear():
            messages(said, self.fit)
        self.pending.set_visibility(self.session.outdated())
        self.undo.set_visibility(self.session.settled is not None)

    def _offer_refit(self) -> None:
        self.fit.update()
        self._say()

    def _undo(self) -> None:
        assert self.session.settled
        self.draft.go_back_to(self.session.settled)
        self._fit_controls()
        self._say()

    async def _add_wave(self, file: Path) -> None:
        self.draft.add_wave(file.name)
        self._fit_controls()
        await self._refit()

    async def _refit(self) -> None:
        await self._follow(self.session.start())

    async def _follow(self, job: Job) -> None:
        self.pending.set_visibility(False)
        with self.notices.clear(), box("message"):
            progress(job)
        await job.ended.wait()
        if self.page.is_deleted or job is not self.session.job or not (shown := self.session.shown):
            return
        job.seen = True
        self._say(*[job.problem] if job.problem else shown.notes)
        if self.parts != (self.view_targets.n_dims, self.view_targets.n_segments) or any(
            note.option for note in shown.notes
        ):
            self._view_controls()  # Only then, since it ends whatever is being typed.
        self.view.update()
        if not job.cancel.is_set():
            self._reload()
