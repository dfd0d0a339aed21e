"""Which question is read: the one that the user named, or the only one, or the clearly largest."""

import re
from dataclasses import replace
from textwrap import shorten

from perceptmap.base import ChoiceError, InputError, Remedy, counted, listed, quoted
from perceptmap.reading.options import called, items
from perceptmap.reading.questions import Item, Question
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.vocabulary import key

_OFFERED = 10
_CLEARLY = 1.5  # times as many items as the next has


def named_questions(sheet: Sheet, questions: list[Question]) -> list[Question]:
    """Those of the option `question`; each by its name, its number, a column, or words from it."""
    whole = [text for question in questions for text in (question.name, question.wording)] + sheet.titles
    found: dict[str, Question] = {}
    for name in items(sheet.options.question, whole):
        meant = _meant(sheet, questions, name)
        if not meant:
            offered = offers([question for question in questions if len(question.items) > 1])
            raise InputError(f"names no question of the file: '{name}'.", *offered, option="question")
        if len(meant) > 1:
            raise InputError(f"'{name}' could mean several questions.", *offers(meant))
        before = found[meant[0].name].items if meant[0].name in found else []
        found[meant[0].name] = meant[0].of(list(dict.fromkeys(before + meant[0].items)))
    sizes = {question.name: len(question.items) for question in questions}
    return [
        q if len(q.items) == sizes[q.name] else replace(q, wording=f"{listed(q.attributes, 3)}, of {q.wording}")
        for q in found.values()
    ]


def clearly_largest(sheet: Sheet, questions: list[Question], *more: Remedy) -> Question:
    """The one that holds the attributes which the user named; or else the largest, if no other comes near."""
    asked = {key(name) for name in items(sheet.options.attributes)}

    def rank(question: Question) -> tuple[int, int]:
        return len(asked & {key(name) for name in question.attributes + question.objects}), len(question.items)

    first, *others = sorted(questions, key=rank, reverse=True)
    if others and rank(first)[0] == rank(others[0])[0] and len(first.items) < _CLEARLY * len(others[0].items):
        raise several([first, *others], *more)
    if others:
        text = f"Read the largest question, {described(first)}, and not {quoted(other.name for other in others)}."
        sheet.findings.recipe.say(text, *offers(others[:2]), Remedy("For another", question=...))
    return first


def several(questions: list[Question], *more: Remedy) -> ChoiceError:
    """Ask which is meant."""
    listed = [Remedy("For another that perceptmap inspect lists", question=...)] if len(questions) > _OFFERED else []
    return ChoiceError("The file holds several questions that could be analysed.", *offers(questions), *more, *listed)


def choose(sheet: Sheet, questions: list[Question]) -> None:
    """Enter the choice in the recipe, and in the list of questions."""
    names = [question.name for question in questions]
    sheet.findings.recipe.question = ", ".join(names)
    for question in sheet.findings.questions:
        question.chosen = question.name in names
    among_several = sum(len(question.items) > 1 for question in sheet.findings.questions) > 1
    labels = [_label(question, among_several) for question in questions]
    if any(labels):
        title = "Questions" if len(questions) > 1 else "Question"
        sheet.findings.recipe.say(f"{title}: {listed(filter(None, labels), 4)}.", severity="scope")
    if sheet.options.question is not None:
        sheet.findings.recipe.say(f"Read {' and '.join(map(described, questions[:6]))}.")


def _label(question: Question, among_several: bool) -> str:
    """As a reader of the report would know it: by the file's own wording, or else by its number."""
    if question.labelled:
        wording = question.wording.removeprefix("... - ")  # A loop puts each object's name there.
        return f"'{shorten(wording, 120, placeholder='…') if ' ' in wording else wording}'"
    return question.name if among_several and " " not in question.name else ""


def offers(questions: list[Question]) -> list[Remedy]:
    """A remedy for each of the first few."""
    return [
        Remedy(f"For {_short(question.wording)} ({counted(len(question.items), 'item')})", question=question.name)
        for question in questions[:_OFFERED]
    ]


def described(question: Question) -> str:
    """By its label, and by its number if it has one."""
    numbered = " " not in question.name and key(question.name) not in key(question.wording)
    return f"{question.name} ({_short(question.wording)})" if numbered else _short(question.wording)


def has_number(sheet: Sheet, item: Item, name: str) -> bool:
    """Whether a column's name starts with a question's number or prefix, as Q5_1 and jar_sweet do."""
    start = re.compile(rf"(?i)(?:\d+_)?{re.escape(name)}(?:(?![^\W_])|(?<=\d)[a-z]\d*$|r\d)")
    return any(start.match(row[item.column.at]) for row in (sheet.header.names, sheet.header.ids))


def _short(wording: str) -> str:
    return f"'{shorten(wording, 70, placeholder='…') if ' ' in wording[:60] else wording[:70]}'"


def _meant(sheet: Sheet, questions: list[Question], name: str) -> list[Question]:
    for labels in ([q.name for q in questions], [q.wording for q in questions]):
        if (hits := called(name, labels)).any():
            return [question for question, hit in zip(questions, hits) if hit]
    titles = {title for title, hit in zip(sheet.titles, called(name, sheet.titles)) if hit}
    for is_meant in (
        lambda item: item.column.title in titles,
        lambda item: has_number(sheet, item, name),
        lambda item: key(name) in key(item.column.wording),
    ):
        if parts := [q.of(own) for q in questions if (own := [item for item in q.items if is_meant(item)])]:
            return [part for part in parts if len(part.items) > 1] or parts
    return [question for question in questions if key(name) in key(question.wording)]
