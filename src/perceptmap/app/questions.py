"""The questions that a study's file holds, each with the analysis and the options that read it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from perceptmap.reading import Plan
from perceptmap.reading.options import items
from perceptmap.running.inputs import AnyFile

from .draft import READING, Draft
from .offers import OF_THE_FILE

_WHOLE = "table", "matrix", "panel"  # what the reader lists for a file that is no survey


class Question(NamedTuple):
    """A row of a plan's contents. It has no `analysis` if none takes it alone."""

    name: str
    label: str
    type: str
    items: list[str]
    objects: list[str]
    base: int
    analysis: str | None
    options: dict[str, Any]

    @property
    def is_background(self) -> bool:
        """Whether it is a single question, such as age, that gives no map of its own."""
        return self.analysis is None or (len(self.items) == 1 and self.analysis != "panel")

    @property
    def can_be_crossed(self) -> bool:
        """Whether it is one side of a crosstab."""
        return len(self.items) == 1 and (self.analysis == "ca" or self.type == "category")


def questions_in(draft: Draft, given: dict[str, Any], first_look: Plan | None) -> list[Question]:
    """The same list whichever of them is read. A first look at the file serves, if it was told of no question."""
    common = {name: value for name, value in given.items() if name in OF_THE_FILE}
    if first_look is None or common != given:
        first_look = draft.reading(AnyFile, common).plan(strict=False)
    questions = _listed(first_look, common)
    # The user's own column of objects makes another list. One that a question of this list names does not.
    if "object" in given and all(question.options.get("object") != given["object"] for question in questions):
        return _listed(draft.reading(AnyFile, common | {"object": given["object"]}).plan(strict=False), common)
    return questions


def question_read(questions: Sequence[Question], reading: dict[str, Any], chosen: list[str]) -> Question | None:
    """The one that the options ask for, or else the one that the reader has `chosen`."""
    named = items(reading.get("question"))
    for question in questions:
        own = question.options
        if question.analysis == "ca" and question.can_be_crossed and len(named) == 2 and named[0] == question.name:
            return question
        if own and own.get("question", []) == named and own.get("object") in (None, reading.get("object")):
            return question
    return next((question for question in questions if [question.name] == chosen), None)


def _listed(plan: Plan, given: dict[str, Any]) -> list[Question]:
    questions = []
    for name, label, kind, attributes, objects, _, base, command in plan.contents.itertuples():
        options = {option: value for option, value in _options_in(command[2:]).items() if option not in given}
        analysis = command[0] if command else None
        if name not in _WHOLE or "question" in options:
            questions.append(Question(name, label, kind, attributes, objects, base, analysis, options))
    return questions


def _options_in(arguments: list[str]) -> dict[str, Any]:
    """The options of reading in a command's flags."""
    flags = {"--" + name.replace("_", "-"): name for name in READING}
    options: dict[str, Any] = {}
    for word, following in zip(arguments, [*arguments[1:], None]):
        if word in flags:
            options[flags[word]] = True if following is None or following in flags else following
    if "question" in options:
        options["question"] = items(options["question"])
    return options
