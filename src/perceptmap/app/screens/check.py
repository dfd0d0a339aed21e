"""Step 2: check how the file was read, and change that."""

from collections.abc import Awaitable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import cast

from nicegui import ui

from perceptmap.app.draft import READING
from perceptmap.app.inspection import Inspection
from perceptmap.app.offers import KINDS
from perceptmap.app.questions import Question
from perceptmap.app.threads import on_thread
from perceptmap.app.widgets.basic import box, button, card, dialog, fold, heading, link, named, text, waiting
from perceptmap.app.widgets.form import LIST, Form
from perceptmap.app.widgets.messages import message, messages
from perceptmap.app.widgets.preview import preview, role_name
from perceptmap.app.widgets.questions import QuestionList
from perceptmap.app.widgets.uploads import upload
from perceptmap.base import ChoiceError, InputError, Note, Remedy, as_note, counted, listed
from perceptmap.reading import Plan
from perceptmap.reading.options import items
from perceptmap.reporting.vocabulary import Vocabulary
from perceptmap.running.registry import Data

from .frame import Visit


async def screen(visit: Visit) -> None:
    """The plan over the cells, and under them the options of reading."""
    await _Checker(visit).show()


class _Checker:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.session, self.draft = visit, visit.session, visit.session.draft
        self.form = Form(self.session, self.show)
        with box("spread"):
            self.heading = box()
            with box():
                upload(self.session.folder.place_for, self._use_file, "Use a corrected file")
        self._head()
        with box("stack plan") as self.plan:
            self.top, self.questions, self.cells = box("stack"), QuestionList(self._read), box("stack")
        with self.top:
            waiting("Reading the file…")
        with box("two"):
            self.account, self.controls = box("stack"), box("stack")
        # These stay the same, or a click that ends some typing would land on one that is gone.
        with box("footer"), box("actions"):
            link("Back", "/")
            self.anyway = link("Choose an analysis anyway", visit.address("choose")).set_visibility(False)
            self.onward = link("Continue", visit.address("choose"), "main", "check").set_visibility(False)
        self.made_for: tuple[Data | None, ...] = ()  # the kind of data that the controls are for, if there are any

    async def show(self) -> None:
        self.plan.props("aria-busy=true")
        found = await self.session.inspect()
        if self.top.is_deleted:
            return
        plan, words = found.plan, Vocabulary(found.nouns)
        self.plan.props(remove="aria-busy")
        choice = _choice_in_list(found)
        with self.top.clear():
            if choice:
                self._ask(choice, found)
            elif found.problem:
                message(found.problem, self.form)
                if found.problem.place:
                    text(
                        "If it is a mistake, mend it in your file and use the corrected one. Your choices are kept.",
                        "hint",
                    )
            elif plan:
                _counts(plan, words)
                messages((note for note in map(as_note, plan.notes) if note.severity == "warning"), self.form)
        self.questions.show(found.questions, found.question, items(self.draft.get("question")))
        with self.cells.clear():
            if plan:
                preview(plan, found.problem.place if found.problem else None, partial(self._column, plan))
        with self.account.clear():
            if plan and not found.problem:
                self._account(found, plan, words)
        self._controls(found)
        self.anyway.set_visibility(bool(found.problem) and not choice)
        self.onward.set_visibility(not found.problem)
        if found.problem:
            self.top.client.run_javascript("scrollTo(0, 0)")

    def _head(self) -> None:
        with self.heading.clear():
            heading("Check how it was read", self.draft.choices.file)

    async def _use_file(self, file: Path) -> None:
        self.draft.use_file(file.name)
        self._head()
        await self.show()

    def _read(self, question: Question) -> Awaitable[None]:
        assert question.analysis
        try:
            self.draft.read_question(question.analysis, question.options)
        except InputError as error:  # It holds in this tab all the same.
            ui.notify(error.text, type="negative")
        self.made_for = ()
        return self.show()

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
            for note in map(as_note, plan.notes)
        ]
        changes, details = ([note for note in notes if note.severity == kind] for kind in ("change", "detail"))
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
            others = [name for name in READING if name in fields or self.draft.get(name) is not None]
            with self.controls.clear(), card("Change how it is read"):
                self._kind()
                with box("fields"):
                    self.form.add(*kind.everyday)
                fold("More options", lambda: self.form.add(*(name for name in others if name not in kind.everyday)))
                button("Undo all my changes", self._undo, "quiet", "undo")
        self.form.update()

    def _kind(self) -> None:
        def chosen() -> Awaitable[None]:
            self.draft.read_as(kinds.value)
            return self.show()

        with box("field"):
            text("The file holds", "label", "span")
            offered: dict[Data | None, str] = {
                None: "Whatever is found",
                **{name: kind.label for name, kind in KINDS.items()},
            }
            kinds = named(ui.select(offered, value=self.draft.choices.holds, on_change=chosen), "The file holds").props(
                LIST
            )

    def _undo(self) -> Awaitable[None]:
        self.draft.undo_reading()
        self.made_for = ()
        return self.show()

    def _column(self, plan: Plan, name: str) -> None:
        """What a column is, why, and the roles that it can be given."""

        async def assign(role: str) -> None:
            asking.close()
            try:
                options = (await on_thread(plan.assign, name, role)).options
            except InputError as error:
                with self.top:
                    return message(error, self.form)
            changed = {key: options.get(key) for key in READING if options.get(key) != plan.options.get(key)}
            await cast(Awaitable[None], self.form.set(**changed))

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


def _counts(plan: Plan, words: Vocabulary) -> None:
    counts = {counted(n, what.removesuffix("s")): n for what, n in plan.counts.items()}
    if n_out := len(plan.left_out):
        counts[f"{counted(n_out, 'row')} left out"] = n_out
    with box("counts").props("role=status"):
        for said, number in counts.items():
            with box("count", "p"):
                text(f"{number:,} ", tag="b")
                text(words.stored(said.partition(" ")[2]), tag="span")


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
