"""One question of a survey, or several that were named, as a table of respondents by items."""

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column, Item, Question
from perceptmap.reading.questions.profiles import SHORT, same_answers
from perceptmap.reading.questions.question import question_of
from perceptmap.reading.recipe import Coding
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import distinct

from .answers import choose_reversed, with_named_items
from .coding import choose_codings
from .measurements import choose_measurements
from .people import choose_weight
from .question import choose, clearly_largest, described, named_questions, several
from .roles import assign_items, free
from .ticks import choose_blanks


def choose_battery(sheet: Sheet, columns: list[Column], batteries: list[Question], preferences: bool) -> None:
    """The questions that the user named, or else the clearly largest of the `batteries`."""
    options, questions = sheet.options, sheet.findings.questions
    if options.question is not None:
        chosen = named_questions(sheet, questions)
    else:
        chosen = [] if options.attributes else [_largest(sheet, batteries, preferences)]
    choose(sheet, chosen)
    own = [item.column for question in chosen for item in question.items]
    if private := [column.title for column in own if not column.is_answer]:
        raise InputError(f"names {quoted(private)}, which holds people's own words or details.", option="question")
    choose_weight(sheet, [column for column in free(sheet, columns) if column not in own], np.arange(len(sheet)))
    taken = {use.column for use in sheet.findings.recipe.uses}
    mapped = _labelled(sheet, [item for q in chosen for item in q.items if item.column.title not in taken])
    others = [item for q in questions for item in _labelled(sheet, q.items) if item.column not in own]
    mapped, _ = with_named_items(sheet, mapped, [], [item for item in others if item.column.is_answer])
    mapped = [*map(Item, (item.column for item in mapped), distinct(item.attribute for item in mapped))]
    _choose_codings(sheet, mapped)
    if len(batteries) == 1 and not (options.question or options.attributes):
        _tell_of_the_background(sheet, described(chosen[0]), len(mapped), free(sheet, columns))


def _largest(sheet: Sheet, batteries: list[Question], preferences: bool) -> Question:
    ordered = [question for question in batteries if question.type != "choices" or _may_be_a_scale(question)]
    suited = [question for question in ordered if not (preferences and question.type in ("ticks", "grid"))]
    first, *_ = candidates = suited or ordered or batteries
    alike = [q.name for q in candidates if q.type != "ticks" and same_answers(q.items[0].column, first.items[0].column)]
    together = [Remedy(f"For all {len(alike)} on the scale of the first", question=alike)] if len(alike) > 1 else []
    rated = [question for question in candidates if question.type != "ticks"]
    if first.type == "ticks" and rated:  # A list of boxes is longer than a battery, and need not matter more.
        raise several([*rated, *(question for question in candidates if question.type == "ticks")])
    return clearly_largest(sheet, candidates, *together)


def _may_be_a_scale(question: Question) -> bool:
    """Words that all its items share may be a scale in a language that is not known here."""
    return 2 < len(frozenset().union(*(item.column.labels for item in question.items))) <= SHORT


def _labelled(sheet: Sheet, items: list[Item]) -> list[Item]:
    """Under their labels, less what all of those share. Without a platform, a heading stays as the user typed it."""
    columns = [item.column for item in items]
    if not (sheet.header.platform or sheet.header.depth > 1 or any(c.wording != c.title for c in columns)):
        return [Item(column, column.title) for column in columns]
    if all(item.object for item in items):
        return [Item(column, f"{thing}: {attribute}") for column, attribute, thing in items]
    return question_of(sheet, columns, "").items


def _choose_codings(sheet: Sheet, mapped: list[Item]) -> None:
    """Items are decoded as answers on a scale. Choices, and a single question beside them, stay as they stand."""
    types = {item.column: question.type for question in sheet.findings.questions for item in question.items}
    rated = [item.column for item in mapped if types[item.column] not in ("category", "tick", "quantity", "rating")]

    def is_rated(column: Column) -> bool:
        if is_none(sheet.options.scale) and (column.labels or types[column] == "choices"):
            return False
        crossed = len(mapped) == 2 and not rated and column.type != "words"
        on_a_scale = column in rated or any(same_answers(column, other) for other in rated)
        return not crossed and (on_a_scale or column.type == "words" or (column.is_rating and bool(column.labels)))

    uses = assign_items(sheet, mapped, "answer", "ratings")
    pairs = [(use, item.column) for use, item in zip(uses, mapped)]
    scaled = [(use, column) for use, column in pairs if is_rated(column)]
    choose_codings(sheet, [use for use, _ in scaled], [column for _, column in scaled])
    choose_measurements(sheet, [pair for pair in pairs if not is_rated(pair[1])], as_answers=False)
    if codes := [use for use, column in pairs if types[column] == "choices" and not column.labels]:
        sheet.findings.recipe.coded(codes, Coding("categories"))
    choose_reversed(sheet, uses)
    choose_blanks(sheet, uses, declined=False)


def _tell_of_the_background(sheet: Sheet, question: str, items: int, columns: list[Column]) -> None:
    left = [c.title for c in columns if c.is_answer and c.filled and c.at not in sheet.header.bookkeeping]
    if left:
        keep = [Remedy("To use as variables", keep=sheet.options.plus("keep", *left))] if len(left) <= 6 else []
        text = f"Read the {items} items of {question}. The rest is background: {quoted(left)}."
        sheet.findings.recipe.say(text, *keep, Remedy("To describe the rows by one", groups=...))
