"""Step 2: check how the file was read, and change that."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from nicegui import ui

from perceptmap.app.draft import READING
from perceptmap.app.inspection import Inspection
from perceptmap.app.offers import KINDS
from perceptmap.app.questions import Question
from perceptmap.app.study_store import shown_name
from perceptmap.app.threads import on_thread
from perceptmap.app.widgets.basic import box, button, card, dialog, fold, heading, link, named, text, waiting
from perceptmap.app.widgets.binding import Done, watching
from perceptmap.app.widgets.fields import LIST
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.further_files import counts, further_files
from perceptmap.app.widgets.messages import message, messages
from perceptmap.app.widgets.preview import preview, role_name
from perceptmap.app.widgets.questions import QuestionList
from perceptmap.app.widgets.uploads import upload
from perceptmap.base import ChoiceError, InputError, Note, Remedy, counted, listed
from perceptmap.reading import Plan
from perceptmap.reading.options import items
from perceptmap.reporting.vocabulary import Vocabulary
from perceptmap.running.registry import Data

from .frame import Visit

_MOST_BUTTONS = 8  # for columns with bad cells


async def screen(visit: Visit) -> None:
    """The plan over the cells, and under them the options of reading."""
    await _Checker(visit).redraw()


class _Checker:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.session, self.draft = visit, visit.session, visit.session.draft
        self.redraw = watching(self.session, self._draw)
        self.form, self.others = Form(self.session, self.redraw, as_checked=True), Form(self.session, self.redraw)
        self.found: Inspection | None = None  # what is on the screen
        with box("spread"):
            with box():
                heading("Check how it was read")
                name = text("", "lead")
            with box():
                upload(self.session.folder.place_for, self._use_file, "Use a corrected file")
        self.form.follow(name, lambda: name.set_text(shown_name(self.draft.choices.file)))
        with box("stack plan") as self.plan:
            self.top, self.questions, self.cells = box("stack"), QuestionList(self._read), box("stack")
        with self.top:
            waiting("Reading the file…")
        with box("two"):
            self.account, self.controls = box("stack"), box("stack")
        further_files(self.others)
        # These stay the same, or a click that ends some typing would land on one that is gone.
        with box("footer"), box("actions"):
            link("Back", "/")
            self.anyway = link("Choose an analysis anyway", visit.address("choose")).set_visibility(False)
            self.onward = link("Continue", visit.address("choose"), "main", "check").set_visibility(False)
        self.made_for: tuple[Data | None, ...] = ()  # the kind of data that the controls are for, if there are any

    async def _draw(self) -> None:
        self.plan.props("aria-busy=true")
        found = await self.session.inspect()
        if self.top.is_deleted:
            return
        self.plan.props(remove="aria-busy")
        if found is not self.found:
            self.found = found
            with self.top:
                self._reading(found)
        self._controls(found)
        self.others.update()

    def _reading(self, found: Inspection) -> None:
        plan, words, choice = found.plan, Vocabulary(found.nouns), _choice_in_list(found)
        with self.top.clear():
            if choice:
                self._ask(choice, found)
            elif found.problem:
                message(found.problem, self.form)
                if plan and found.bad_cells:
                    self._bad_cells(found, plan)
            elif plan:
                counts(found.counts, words, len(plan.left_out))
                messages((note for note in found.notes if note.severity == "warning"), self.form)
        self.questions.show(found.questions, found.question, items(self.form.get("question")))
        with self.cells.clear():
            if plan:
                preview(plan, found.bad_cells, partial(self._column, plan))
        with self.account.clear():
            if plan and not found.problem:
                self._account(found, plan, words)
        self.anyway.set_visibility(bool(found.problem) and not choice)
        self.onward.set_visibility(not found.problem)
        if found.problem:
            self.top.client.run_javascript("scrollTo(0, 0)")

    def _bad_cells(self, found: Inspection, plan: Plan) -> None:
        marked = f"{len(found.bad_cells):,} cells are marked below. " if len(found.bad_cells) > 1 else ""
        text(f"{marked}Mend any mistake in your file, and use the corrected one. Your choices are kept.", "hint")
        columns = dict.fromkeys(place.column for place in found.bad_cells if place.column in plan.columns.index)
        with box("remedies"):
            for column in list(columns)[:_MOST_BUTTONS] if plan.layout != "matrix" else []:
                button(f"Leave out the column “{column}”", partial(self._assign, plan, str(column), "unused"))

    def _use_file(self, file: Path) -> Done:
        return self.form.change(self.draft.use_file, self.session.folder.name_of(file))

    def _read(self, question: Question) -> Done:
        return self.form.change(self.draft.read_question, question.analysis, question.options)

    def _ask(self, choice: ChoiceError, inspection: Inspection) -> None:
        """The list is the answer to this. What else the reader offers stands here."""
        ask = "Choose the question to analyse. You can come back for the others."
        message(ChoiceError(ask, *_not_listed(choice.remedies, inspection)), self.form)

    def _account(self, inspection: Inspection, plan: Plan, words: Vocabulary) -> None:
        with card("What was found"), box("facts", "dl"):
            for topic, fact in _facts(inspection, plan):
                text(words.stored(topic), tag="dt")
                text(fact, tag="dd")
        notes = [
            Note(note.text, *_not_listed(note.remedies, inspection), severity=note.severity, option=note.option)
            for note in inspection.notes
        ]
        scope, changes, details = (
            [note for note in notes if note.severity == kind] for kind in ("scope", "change", "detail")
        )
        if scope:
            with card("What the report will describe", "notes scope"):
                messages(scope, self.form)
        with card("What was done", "notes"):
            messages(changes, self.form)
            if not changes:
                warned = any(note.severity == "warning" for note in notes)
                text(f"Nothing {'else ' if warned else ''}was left out, recoded or weighted.", "about")
            if details:
                fold("Every detail", lambda: messages(details, self.form))

    def _controls(self, inspection: Inspection) -> None:
        """Made again only when the data have become another kind, which has other options."""
        if self.made_for != (inspection.holds,):
            self.made_for, kind = (inspection.holds,), KINDS[inspection.holds or "panel"]
            fields = kind.reading.model_fields if inspection.holds else READING
            others = [name for name in READING if name in fields or self.form.get(name) is not None]
            with self.controls.clear(), card("Change how it is read"):
                self._kind()
                with box("fields"):
                    self.form.add(*kind.everyday)
                fold("More options", lambda: self.form.add(*(name for name in others if name not in kind.everyday)))
                button("Undo all my changes", partial(self.form.change, self.draft.undo_reading), "quiet", "undo")
        self.form.update()

    def _kind(self) -> None:
        with box("field"):
            text("The file holds", "label", "span")
            offered: dict[Data | None, str] = {
                None: "Whatever is found",
                **{name: kind.label for name, kind in KINDS.items()},
            }
            kinds = ui.select(offered, on_change=lambda event: self.form.change(self.draft.read_as, event.value))
            named(kinds, "The file holds").props(LIST)
            self.form.follow(kinds, lambda: kinds.set_value(self.draft.choices.holds))

    async def _assign(self, plan: Plan, column: str, role: str) -> None:
        try:
            options = (await on_thread(plan.assign, column, role)).options
        except InputError as error:
            with self.top:
                return message(error, self.form)
        changed = {key: options.get(key) for key in READING if options.get(key) != plan.options.get(key)}
        if drawn := self.form.set(**changed):
            await drawn

    def _column(self, plan: Plan, name: str) -> None:
        """What a column is, why, and the roles that it can be given."""

        async def assign(role: str) -> None:
            asking.close()
            await self._assign(plan, name, role)

        about, holds = plan.columns.to_dict("index")[name], self.session.inspected and self.session.inspected.holds
        fields = KINDS[holds].reading.model_fields if holds else READING
        with dialog(name) as asking:
            text(about["wording"] * (about["wording"] != name), "about")
            text(f"{role_name(about['role'])}: {about['reason']}.")
            text("Use it as", tag="h3")
            with box("remedies"):
                for role in plan.ASSIGNABLE:
                    if role != about["role"] and (role in fields or role not in READING):
                        button(role_name(role), partial(assign, role))
            with box("actions"):
                button("Keep it as it is", asking.close, "main").props("autofocus")


def _choice_in_list(inspection: Inspection) -> ChoiceError | None:
    """The problem, if choosing a question of the list settles it."""
    if isinstance(choice := inspection.problem, ChoiceError) and _not_listed(choice.remedies, inspection) != [
        *choice.remedies
    ]:
        return choice
    return None


def _not_listed(remedies: Iterable[Remedy], inspection: Inspection) -> list[Remedy]:
    """Those that do more than choose a question of the list."""
    listed_choices = [{"question": question.name} for question in inspection.questions if question.analysis]
    listed_choices += [question.options for question in inspection.questions if question.analysis]
    return [remedy for remedy in remedies if remedy.options not in listed_choices]


def _facts(inspection: Inspection, plan: Plan) -> Iterator[tuple[str, str]]:
    if inspection.holds:
        yield "Data", KINDS[inspection.holds].label
    source = [
        plan.export,
        (f"sheet “{plan.sheet}”" if plan.sheet else ""),
        (f"text in {plan.encoding}" if plan.encoding else ""),
    ]
    if any(source):
        yield "File", (said := ", ".join(filter(None, source)))[0].upper() + said[1:]
    yield from (("Question", each.label) for each in inspection.questions if each.name in plan.chosen)
    yield "Objects", listed(inspection.objects, 20)
    if inspection.attributes:
        yield "Attributes", listed(inspection.attributes, 12)
    for scale in plan.scales[:3]:
        labels = ", ".join(f"{label} = {number:g}" for label, number in scale.labels.items())
        whose = f" for {listed(scale.attributes, 4)}" if len(plan.scales) > 1 else ""
        yield "Scale", f"{scale.low:g} to {scale.high:g}{whose}" + (f": {labels}" if labels else "")
    if plan.missing:
        yield "No answer", ", ".join(f"{code} ({counted(n, 'cell')})" for code, n in plan.missing.items())
    if inspection.holds != "matrix":
        yield "Weight", plan.weight or "None"
    for why, rows in plan.left_out.groupby(plan.left_out, sort=False).groups.items():
        yield "Left out", f"{'Rows' if len(rows) > 1 else 'Row'} {listed(rows, 8)}: {why}"
