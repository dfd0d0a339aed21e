"""The questions of a sheet with a row for each judge and object. Only what varies with both can be one."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from perceptmap.compute import Ints
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import is_number
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values import scales

from .design import Design, changes, combined, describes
from .profiles import Column, ends_before, same_answers, size_of
from .question import Item, Question, likings, question_of, stem_of, with_distinct_names
from .survey import type_of
from .tick_lists import with_listed_ticks


def stacked_questions(sheet: Sheet, columns: list[Column], design: Design) -> tuple[list[Question], dict[int, str]]:
    """The questions, and why each other column is none. Items on one scale are one question, however they are named."""
    judge, thing = combined(sheet, design.judges), combined(sheet, design.objects)
    columns = [column for column in columns if column.at not in (*design.judges, *design.objects)]
    pivot = attribute_columns(sheet)
    if pivot:
        value, labels = next(c for c in columns if c.at == pivot[1]), sheet.labels(pivot[0])[1]
        columns = [replace(value, wording=str(label), choice=str(label)) for label in labels]
    background = {} if pivot else _background(sheet, columns, judge, thing)
    columns = [column for column in columns if column.at not in background]
    columns = columns if pivot else with_listed_ticks(sheet, columns)
    background |= {
        c.at: "personal" if c.personal else "text, not ratings" for c in columns if not _is_closed(c, columns)
    }
    columns = [column for column in columns if column.at not in background]
    liking = [item.column for item in likings([Item(column, column.wording) for column in columns])]
    about_right = [
        column for column in columns if is_just_about_right(Item(column, column.title)) and column not in liking
    ]
    groups = _by_scale(sheet, [column for column in columns if column not in liking + about_right])
    questions = [question_of(sheet, [column], "liking") for column in liking]
    questions += [question_of(sheet, about_right, "just-about-right")] if about_right else []
    questions += [question_of(sheet, group, _type(sheet, group)) for group in groups]
    objects = [str(label) for label in sheet.labels(design.objects[0])[1]]
    for question in questions:
        answered = sheet.body.codes[:, [item.column.at for item in question.items]].any(axis=1)
        question.base, question.objects = int(np.count_nonzero(np.bincount(judge, answered))), objects
        question.name = _prefix(question) or question.name
    questions = with_distinct_names(questions)
    for question in questions:
        if question.type == "liking" or len(question.items) > 1:
            question.analysis, question.options = "panel", {"question": question.name}
    return questions, background


def attribute_columns(sheet: Sheet) -> tuple[int, int] | None:
    """If each row is one answer: the column that names its attribute, and the one that holds it."""
    names, values = sheet.find(usual.ATTRIBUTE), sheet.find(usual.VALUE)
    return (names[0], values[0]) if names and values and not is_number(sheet.body.line(0)[names[0]]) else None


def is_just_about_right(item: Item) -> bool:
    """Whether a scale's labels, or its name, say that it is best in the middle."""
    column, name = item.column, re.compile(r"(?<![A-Za-z])JAR(?![A-Za-z])|(?i:_jar$|^jar_)")
    worded = len(column.labels) > 1 and scales.are_all(column.labels, scales.JUST_ABOUT_RIGHT)
    return worded or (column.type == "points" and bool(name.search(item.attribute) or name.search(column.wording)))


def _background(sheet: Sheet, columns: list[Column], judge: Ints, thing: Ints) -> dict[int, str]:
    """The columns that describe a judge or an object, or that the experimenter filled in."""
    reasons: dict[int, str] = {}
    ordinal, judges = set(sheet.find(usual.ORDER, usual.SERVING_ORDER, usual.SESSION)), int(judge.max()) + 1
    turns = int(np.bincount(judge * (thing.max() + 1) + thing).max()) if len(sheet) < 10**6 else 1
    for column in columns:
        codes, levels = sheet.body.codes[:, column.at], sheet.levels(column.at)
        rare_tick = column.type == "tick" and column.filled < len(sheet) and levels == 1
        if column.type == "empty" or column.at in sheet.header.bookkeeping:
            reasons[column.at] = "empty" if column.type == "empty" else "bookkeeping"
        elif column.type == "identifier":
            reasons[column.at] = "different in every row"
        elif not rare_tick and describes(codes, judge):
            reasons[column.at] = "the same in all of a judge's rows"
        elif judges > 2 and (levels > 2 or column.high > 1 or column.labels) and not changes(codes, thing):
            reasons[column.at] = "the same for every judge of an object"
        elif judges > 2 and _is_order(sheet, column, judge, turns, column.at in ordinal):
            reasons[column.at] = "an order or a session"
    answers = [column for column in columns if column.is_answer and column.at not in reasons]
    if not answers:  # Then that is how the ratings are: of a few judges who agree, or ranks.
        return {k: why for k, why in reasons.items() if why in ("empty", "bookkeeping")}
    orders = [k for k, why in reasons.items() if why == "an order or a session" and k not in ordinal]
    return {k: why for k, why in reasons.items() if k not in orders or len(orders) <= max(2, len(answers) / 2)}


def _is_order(sheet: Sheet, column: Column, judge: Ints, turns: int, called_so: bool) -> bool:
    """Whether a column counts through each judge's rows, as ratings do not for long."""
    # One that is called so may have gaps, as for an ideal, or start after a warm-up sample.
    fewest, starts = (len(sheet) / 2, (0, 1, 2)) if called_so else (len(sheet), (0, 1))
    consecutive = column.high - column.low + 1 == sheet.levels(column.at)
    counts = column.filled >= fewest and column.low in starts and consecutive
    if not counts or not (called_so or (len(sheet) >= 20 and sheet.levels(column.at) >= 4)):
        return False
    codes = sheet.body.codes[:, column.at]
    judge, codes = (np.unique(own[codes > 0], return_inverse=True)[1] for own in (judge, codes))
    if np.unique(judge[:200] * (codes.max() + 1) + codes[:200], return_counts=True)[1].max() > turns and not called_so:
        return False
    often = np.bincount(judge * (codes.max() + 1) + codes, minlength=(judge.max() + 1) * (codes.max() + 1))
    often = often.reshape(judge.max() + 1, -1)
    expected = np.outer(often.sum(axis=1), often.sum(axis=0)) / len(codes)
    chi_square, dof = ((often - expected) ** 2 / expected).sum(), (len(often) - 1) * (often.shape[1] - 1)
    return bool(often.max() <= turns or (called_so and chi_square < dof / 2))  # far more even than chance


def _is_closed(column: Column, columns: list[Column]) -> bool:
    """Words are answers if they are on a known scale, or if another column has them too."""
    if column.type == "category" and not column.personal:
        return any(other is not column and len(column.labels & other.labels) > 1 for other in columns)
    return column.is_answer


def _by_scale(sheet: Sheet, columns: list[Column]) -> list[list[Column]]:
    """Ticks, each scale in words, each scale in numbers, and what is far off those."""
    numeric = [column for column in columns if column.is_rating and not np.isnan(column.high)]
    ticks = [column for column in columns if column.type == "tick"]
    # Among ratings from 0, an attribute that is hardly present looks like a tick.
    from_zero = any(column.low == 0 for column in numeric) and len(numeric) >= max(2, len(ticks) / 4)
    faint = [column for column in ticks if not column.labels and (from_zero or (column.high > 1 and numeric))]
    faint = [
        column
        for column in faint
        if len(_with_prefix(sheet, column, ticks)) < 3 or _with_prefix(sheet, column, numeric)
    ]
    groups = [[column for column in ticks if column not in faint]]
    for column in [column for column in columns if column not in numeric + ticks]:
        alike = [
            group for group in groups[1:] if same_answers(column, group[0]) or column.type == group[0].type == "words"
        ]
        if alike:
            alike[0].append(column)
        else:
            groups.append([column])
    groups += _by_range(sheet, sorted(numeric + faint, key=columns.index))
    return [group for group in groups if group]


def _by_range(sheet: Sheet, columns: list[Column]) -> list[list[Column]]:
    """Families of columns, known by a prefix, are apart if their scales end at different points."""
    families: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        families[_family(sheet, column) if len(_with_prefix(sheet, column, columns)) > 1 else ""].append(column)
    groups: list[list[Column]] = []
    for family in sorted(families.values(), key=lambda family: -_top(family)):
        top, answers = _top(family), sum(column.filled for column in family)
        at_top = sum(column.at_top for column in family if column.high == top)
        # What has no number is no part of a numbered question.
        alike = [group for group in groups if _is_numbered(sheet, group) == _is_numbered(sheet, family)]
        if alike and not ends_before(top, at_top, answers, _top(alike[-1])):
            alike[-1][:] = sorted(alike[-1] + family, key=columns.index)
        else:
            groups.append(family)
    return [part for group in groups for part in _without_strays(group)]


def _is_numbered(sheet: Sheet, columns: list[Column]) -> bool:
    return all(stem_of(sheet, column) for column in columns)


def _top(columns: list[Column]) -> float:
    return float(
        np.quantile([column.high for column in columns], 0.75, method="lower" if len(columns) > 3 else "higher")
    )


def _without_strays(columns: list[Column]) -> list[list[Column]]:
    """Where most columns share a rating scale, one that goes far beyond it is apart. Measurements share none."""
    size = size_of(float(np.median([column.high for column in columns])))
    top = max((column.high for column in columns if size_of(column.high) <= size), default=0)
    strays = [column for column in columns if size_of(column.high) > size and column.high > 2 * top]
    if size > 1 or len(strays) > 0.4 * len(columns):
        return [columns]
    return [[column for column in columns if column not in strays], *([column] for column in strays)]


def _family(sheet: Sheet, column: Column) -> str:
    prefix = re.match(r"[^\W_]+(?=[_.])", column.title)
    return sheet.header.questions.get(column.at) or stem_of(sheet, column) or (prefix[0] if prefix else "")


def _with_prefix(sheet: Sheet, column: Column, among: list[Column]) -> list[Column]:
    family = _family(sheet, column)
    return [other for other in among if _family(sheet, other) == family] if family else []


def _prefix(question: Question) -> str:
    """The first word of all its columns' names, such as cata or jar."""
    prefixes = {re.split(r"[_.]", title)[0] for title in question.columns}
    return prefixes.pop() if len(prefixes) == 1 < len(question.columns) else ""


def _type(sheet: Sheet, columns: list[Column]) -> str:
    kind = type_of(sheet, [Item(column, "") for column in columns])
    return "ratings" if kind in ("quantities", "ranks", "liking") else kind
