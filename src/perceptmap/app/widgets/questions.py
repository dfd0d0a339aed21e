"""The list of a file's questions, of which one is chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import shorten
from typing import Any

from nicegui import ui

from perceptmap.app.questions import Question
from perceptmap.base import counted
from perceptmap.running import ANALYSES

from .basic import box, fold, named, radio_card, text
from .fields import LIST


class QuestionList:
    """Made again only for other questions, so that the arrow keys can go through them."""

    def __init__(self, choose: Callable[[Question], Any]) -> None:
        self._choose, self._place = choose, box("stack")
        self._questions: Sequence[Question] = ()
        self._radios: dict[str, ui.element] = {}
        self._read: str | None = None

    def show(self, questions: Sequence[Question], read: Question | None, names: list[str]) -> None:
        """The questions, the one that is `read`, and the `names` of all that are read with it."""
        self._read = read.name if read else None
        if questions != self._questions:
            self._questions, self._radios = questions, {}
            with self._place.clear():
                if questions:
                    self._list()
        for name, radio in self._radios.items():
            radio.props.set_bool("checked", name == self._read)
        if questions:
            with self._crossing.clear():
                if read and read.analysis == "ca" and read.can_be_crossed and len(names) == 2:
                    self._cross(read, names[1])

    def _list(self) -> None:
        main = [question for question in self._questions if not question.is_background]
        single = [question for question in self._questions if question.is_background]
        text(f"The file holds {counted(len(self._questions), 'question')}", tag="h2")
        with named(box("stack"), "Question").props("role=radiogroup"):
            self._cards(main)
            if single:
                opened = not main or any(question.name == self._read for question in single)
                fold(f"Background and other single questions ({len(single)})", partial(self._cards, single), opened)
        self._crossing = box("fields crossing")

    def _cards(self, questions: list[Question]) -> None:
        with box("questions"):
            for question in questions:
                title, about = _title(question), _about(question)
                if question.analysis:
                    chosen, choose = question.name == self._read, partial(self._choose, question)
                    self._radios[question.name] = radio_card("question", title, about, chosen, choose)
                else:
                    with box("offer idle"), box("words", "span"):
                        text(title, "title", "span")
                        text(about, "hint", "span")

    def _cross(self, read: Question, other: str) -> None:
        def cross(name: str) -> Any:
            return self._choose(read._replace(options=read.options | {"question": [read.name, name]}))

        others = {q.name: _title(q) for q in self._questions if q.can_be_crossed and q.name != read.name}
        with box("field"):
            text(f"Cross “{_title(read)}” with", "label", "span")
            select = ui.select(
                {other: other} | others, value=other, with_input=True, on_change=lambda event: cross(event.value)
            )
            named(select, "Cross with").props(LIST)


def _title(question: Question) -> str:
    """Its own label, after its number if the label lacks that."""
    name, label = question.name, question.label
    is_number = " " not in name and any(character.isdigit() for character in name)
    title = f"{name}: {label}" if is_number and not label.casefold().startswith(name.casefold()) else label
    return title if len(title) <= 120 else f"{title[:119]}…"


def _about(question: Question) -> str:
    """Lines for its type, size and base; its first items; and the analysis that suits it."""
    facts = [question.type.capitalize()]
    if question.objects:
        facts.append(f"{counted(len(question.objects), 'object')} by {counted(len(question.items), 'item')}")
    elif len(question.items) > 1:
        facts.append(counted(len(question.items), "item"))
    lines = [", ".join([*facts, f"base {question.base:,}"])]
    if len(question.items) > 1 and question.items[0] not in question.label:
        lines.append(shorten(", ".join(question.items), 90, placeholder="…"))
    if "object" in question.options and not question.objects:
        lines.append("Each person rated the one that they named here")
    lines.append(f"→ {ANALYSES[question.analysis].method}" if question.analysis else "No analysis takes it alone")
    return "\n".join(lines)
