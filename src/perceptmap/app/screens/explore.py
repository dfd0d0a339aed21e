"""Step 5: the report, with controls that change its view, and others that fit it again."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from perceptmap.app.session import Job, Shown
from perceptmap.app.widgets import fields, files
from perceptmap.app.widgets.basic import box, button, fold, link, named, text
from perceptmap.app.widgets.binding import Done, watching
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.messages import messages
from perceptmap.app.widgets.progress import progress
from perceptmap.app.widgets.report_page import ReportPage
from perceptmap.base import InputError, Note, as_note, counted
from perceptmap.running import ANALYSES

from .frame import Visit
from .reopening import reopened

_MIRRORS = {"x": "Left and right", "y": "Top and bottom", "z": "In depth"}
_OF_THE_FIT = "where", "drop", "segments", "n_clusters"


async def screen(visit: Visit) -> None:
    """The controls, and beside them the page that the user will take away."""
    if await reopened(visit):
        await _Explorer(visit).begin()


class _Explorer:
    """Each part is made again only when what it was made for has changed, since that ends whatever is being typed."""

    def __init__(self, visit: Visit) -> None:
        self.visit, self.session, self.draft = visit, visit.session, visit.session.draft
        self.redraw = watching(self.session, self._draw)
        self.form = Form(self.session, self.redraw)
        self.made_for: dict[str, object] = {}
        with named(box("side", "aside"), "Controls"):
            text("Explore", tag="h1").props("tabindex=-1")
            with box("scrolls"):
                with box("stack"):
                    self.form.add("title")
                    self.view_controls = box("stack")
                self.fit_controls = box("stack refit")
            with box("actions"):
                link("Take it away", visit.address("take"), "main", "download")
        with box("stage"):
            # Its buttons stay the same, or a click that ends some typing would land on one that is gone.
            with box("message change pending").props("role=status") as self.pending:
                text("The report does not have your latest choices yet.", "body")
                button("Undo them", lambda: self.form.change(self.session.undo), "quiet")
                button("Update the report", self._refit, "main", "refresh")
            self.notices, self.about_data = box("notices"), box("about-data")
            self.page = ReportPage(visit.file("report.html"), self.shown, self._pick)
        self.pending.set_visibility(False)

    @property
    def shown(self) -> Shown:
        assert self.session.shown
        return self.session.shown

    async def begin(self) -> None:
        self._view_controls()
        await self.redraw()

    async def _draw(self) -> None:
        problems: list[InputError] = []
        try:
            await self.session.show()
            self._show(problems)
            await self.session.keep()
        except InputError as error:
            problems.append(error)
        self._show(problems)
        await self._fit_controls()

    def _show(self, problems: Sequence[InputError]) -> None:
        if self.notices.is_deleted:
            return
        self.page.show(self.shown)
        self._view_controls()
        self.form.update()
        job = self.session.job
        self.pending.set_visibility(self.session.outdated() and not self.session.running)
        if job and self.session.running:
            self._progress(job)
        else:
            if job:
                job.seen = True
            self._notices([*filter(None, [self.session.problem]), *problems, *self.shown.notes])
        self._about_data([*map(as_note, self.shown.prepared.report.notes)])

    def _is_new(self, part: str, made_for: object) -> bool:
        before, self.made_for[part] = self.made_for.get(part), made_for
        return before != made_for

    def _progress(self, job: Job) -> None:
        if self._is_new("notices", id(job)):
            with self.notices.clear(), box("message"):
                progress(job)

    def _notices(self, said: Sequence[InputError | Note]) -> None:
        if self._is_new("notices", [*map(str, said)]):
            with self.notices.clear():
                messages(said, self.form)

    def _about_data(self, notes: Sequence[Note]) -> None:
        """What the run warned of and changed. The changes are one paragraph, which unfolds to their remedies."""
        warnings, changes = ([note for note in notes if note.severity == kind] for kind in ("warning", "change"))
        if not self._is_new("about data", [*warnings, *changes]):
            return
        with self.about_data.clear():
            if warnings:
                with box("stack notes warnings"):
                    messages(warnings, self.form)
            if changes:
                title = f"{counted(len(changes), 'change')} to the data: {' '.join(note.text for note in changes)}"
                with box("notes"):
                    fold(title, lambda: messages(changes, self.form))

    def _view_controls(self) -> None:
        targets = self.shown.view_targets
        parts = targets.n_dims, targets.n_segments, bool(targets.objects), bool(targets.arrows), bool(targets.factors)
        if not self._is_new("view controls", parts):
            return
        with self.view_controls.clear():
            if targets.objects:
                self.form.add("highlight")
            if targets.n_dims:
                self.form.add("along")
                with named(box("field"), "Mirror").props("role=group"):
                    text("Mirror", "label", "span")
                    with box("ticks"):
                        for axis in list(_MIRRORS)[: targets.n_dims]:
                            fields.letter(self.form, "mirror", axis, _MIRRORS[axis])
            fold("Rename", self._names)
            if targets.n_dims:
                fold("Labels, arrows and shapes", self._style)

    def _names(self) -> None:
        targets = self.shown.view_targets
        if targets.objects:
            self.form.add("labels")
        fields.names_in_order(self.form, "axis_names", [f"Dimension {k + 1}" for k in range(targets.n_dims)])
        fields.names_in_order(self.form, "segment_names", [f"Segment {k + 1}" for k in range(targets.n_segments)])
        self.form.add("judge_noun", "object_noun")

    def _style(self) -> None:
        self.form.add("point_labels")
        if self.shown.view_targets.arrows:
            self.form.add("arrows")
        if self.shown.view_targets.factors:
            self.form.add("shape_by")

    async def _fit_controls(self) -> None:
        """Their lists come from the files, which may take a while to read."""
        draft = self.draft
        of_files = draft.choices.file, *map(draft.get, ("question", "metadata", "liking"))
        if not self._is_new("fit controls", made_for := (draft.analysis, *of_files)):
            return
        await self.session.inspect()
        if self.fit_controls.is_deleted or self.made_for["fit controls"] != made_for:
            return
        with self.fit_controls.clear():
            text("Change the analysis", tag="h2")
            self.form.add(*(name for name in _OF_THE_FIT if name in draft.taken()))
            if ANALYSES[draft.analysis].over_waves:
                with box("field"):
                    text("Waves", "label", "span")
                    files.waves(self.form, self.session.remove_wave, self._add_wave)
            link("All options", self.visit.address("choose"), "quiet", "tune")

    def _pick(self, name: str) -> Done:
        """A click on the map, which knows an object by its new name."""
        own = next((old for old, new in self.shown.study.viewing.labels.items() if new == name), name)
        if own not in self.shown.view_targets.objects:
            return None
        return self.form.set(highlight=None if own == self.draft.get("highlight") else own)

    async def _add_wave(self, file: Path) -> None:
        if drawn := self.form.change(self.draft.add_wave, self.session.folder.name_of(file)):
            await asyncio.gather(self._refit(), drawn)

    async def _refit(self) -> None:
        job = self.session.start()
        self._show([])
        await job.ended.wait()
        await self.redraw()
