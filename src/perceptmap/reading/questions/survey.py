"""The questions of a sheet with a row for each respondent."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values import scales

from .grids import find_grids
from .profiles import MOST_LABELS, Column, same_answers, size_of
from .question import Item, Question, is_liking, question_of, stem_of, with_distinct_names
from .tick_lists import with_listed_ticks

FEWEST_ITEMS = 3  # of a battery that is worth a map
_ANALYSES = {"ratings": "pca", "quantities": "pca", "ticks": "cluster", "ranks": "unfold"}
_SINGLE = {"points": "rating", "words": "rating"}
_BEFORE_ITEM = re.compile(r"(.{6,}?)(?: › |\s*[\[［].*[\]］]$|\s[-–—]\s|: |[?？]\s*[(（./]|/)")


def survey_questions(sheet: Sheet, columns: list[Column]) -> list[Question]:
    """Grids first. Of the rest, declared questions; and then runs of neighbours with the same answers."""
    aside = sheet.header.bookkeeping | sheet.header.open_ended | {sheet.header.weight}
    columns = with_listed_ticks(sheet, [column for column in columns if column.at not in sheet.header.bookkeeping])
    closed = [column for column in columns if column.is_answer and column.at not in aside]
    # Hours and minutes on weekdays and weekends cross too.
    grids = [g for g in find_grids(sheet, closed) if len(g.items) > 4 or 2 * len(g.items) > len(closed)]
    crossed = {item.column for grid in grids for item in grid.items}
    groups = _groups(sheet, [column for column in closed if column not in crossed])
    brands = {usual.key(name) for grid in grids for name in grid.objects}
    questions = [_question(sheet, group, brands) for group in groups]
    asked = set(closed)
    others = [column for column in columns if column not in asked and column.type != "empty"]
    questions += [question_of(sheet, [c], "personal" if c.personal else _SINGLE.get(c.type, c.type)) for c in others]
    questions = with_distinct_names(grids + questions)
    _suggest_analyses(sheet, questions)
    return questions


def batteries(questions: list[Question]) -> list[Question]:
    """The questions with enough items for a map, the largest first."""
    return sorted((q for q in questions if len(q.items) >= FEWEST_ITEMS), key=lambda q: -len(q.items))


def providers(questions: list[Question]) -> list[Question]:
    """The questions that could tell which brand each person went on to rate, the likeliest first."""
    first = min((q.items[0].column.at for q in batteries(questions)[:1]), default=0)
    most = max(question.base for question in batteries(questions)[:1] or questions)
    single = [
        q
        for q in questions
        if q.type == "category" and q.base > most / 2 and not usual.matches(usual.BACKGROUND, q.wording)
    ]
    return sorted(single, key=lambda q: (not _names_providers(q), abs(q.items[0].column.at - first)))


def _names_providers(question: Question) -> bool:
    return usual.matches("|".join([usual.PROVIDER, *usual.OBJECT]), question.wording)


def _groups(sheet: Sheet, columns: list[Column]) -> list[list[Column]]:
    groups: list[list[Column]] = []
    singles: list[Column] = []
    for stem, alike in groupby(columns, lambda column: _question_key(sheet, column)):
        own = list(alike)
        answered = [column for column in own if column.type != "empty"]
        if stem and len(own) > 1 and answered:
            groups += _runs(sheet, singles) + [group for once in _each_time(own) for group in _of_one_question(once)]
            singles = []
        else:
            singles += answered
    return groups + _runs(sheet, singles)


def _question_key(sheet: Sheet, column: Column) -> str:
    """What a column shares with the other items of its question: a declaration, a number, or the words before it."""
    if column.choice:
        return column.title
    before = _BEFORE_ITEM.match(column.wording)
    return sheet.header.questions.get(column.at) or stem_of(sheet, column) or (before[1] if before else "")


def _each_time(columns: list[Column]) -> list[list[Column]]:
    """Where its items start again, a question was asked a second time."""
    starts = [k for k, column in enumerate(columns) if column.wording == columns[0].wording]
    times = [columns[start:end] for start, end in pairwise([*starts, len(columns)])]
    return times if min(map(len, times)) >= FEWEST_ITEMS else [columns]


def _of_one_question(columns: list[Column]) -> list[list[Column]]:
    """All its items, unless a few have answers of another kind, as a box for 'Other' has."""
    sample = max(columns, key=lambda column: sum(same_answers(column, other) for other in columns[:30]))

    def belongs(column: Column) -> bool:
        unworded = not column.labels and not sample.labels and sample.type != "tick"
        unworded = unworded and abs(size_of(column.high) - size_of(sample.high)) < 2  # as the time taken over each is
        return (
            column.type == "empty" or unworded or same_answers(column, sample) or column.labels <= sample.labels > set()
        )

    rest = [column for column in columns if not belongs(column)]
    others = _of_one_question(rest) if FEWEST_ITEMS <= len(rest) < len(columns) else [[column] for column in rest]
    return [group for group in ([column for column in columns if belongs(column)], *others) if group]


def _runs(sheet: Sheet, columns: list[Column]) -> list[list[Column]]:
    """Neighbours with the same answers. Age and the like stand alone, whatever their numbers are."""
    alone = set(sheet.find(usual.BACKGROUND, usual.WEIGHT, usual.WAVE, *usual.JUDGE))
    runs: list[list[Column]] = []
    for k, column in enumerate(columns):
        run = runs[-1] if runs else []
        joins = bool(run) and any(same_answers(column, other) for other in run[-3:])
        # An item on which nobody used the top of the scale stands between others on which they did.
        between = len(run) > 1 and column.type == run[-1].type != "category" and columns[k + 1 : k + 2]
        joins = joins or bool(between and same_answers(run[-1], columns[k + 1]) and column.high < run[-1].high)
        joins = joins and (_may_join(column) or len(column.labels) > 3)
        if joins and not _stands_alone(column, run, alone) and not _stands_alone(run[-1], [column], alone):
            run.append(column)
        else:
            runs.append([column])
    runs = [part for run in runs for part in _sections(sheet, run)]
    return [part for run in runs for part in ([run] if len(run) >= FEWEST_ITEMS else [[column] for column in run])]


def _sections(sheet: Sheet, run: list[Column]) -> list[list[Column]]:
    """Another question parts two stretches of items. A comment after each item does not."""
    parts = [run[:1]]
    for before, column in pairwise(run):
        if any(sheet.levels(k) and k not in sheet.header.bookkeeping for k in range(before.at + 1, column.at)):
            parts.append([])
        parts[-1].append(column)
    return parts if min(map(len, parts)) >= FEWEST_ITEMS else [run]


def _stands_alone(column: Column, neighbours: list[Column], called_background: set[int]) -> bool:
    ends = column.low, column.high
    on_the_scale = column.labels or (column.type == "points" and any((c.low, c.high) == ends for c in neighbours))
    return column.at in called_background and not (on_the_scale and column.high != 2)


def _may_join(column: Column) -> bool:
    """Two questions that are each answered yes or no, or with one of the same few choices, are still two."""
    return column.is_rating or (column.type == "tick" and not column.labels) or "?" not in column.wording


def _question(sheet: Sheet, columns: list[Column], brands: set[str]) -> Question:
    if len(columns) == 1:
        return question_of(sheet, columns, _SINGLE.get(columns[0].type, columns[0].type))
    question = question_of(sheet, columns, "")
    return replace(question, type=type_of(sheet, question.items, question.wording, brands))


def type_of(sheet: Sheet, items: list[Item], wording: str = "", brands: set[str] | None = None) -> str:
    """Of a question with several items."""
    columns = [item.column for item in items if item.column.type != "empty"]
    kind = Counter(column.type for column in columns).most_common(1)[0][0]
    labels = frozenset().union(*(column.labels for column in columns))
    if kind == "tick" and (labels or all(column.type == "tick" for column in columns)):
        return "ticks"
    if kind == "category" and not scales.fits(labels):
        named = 2 * len({usual.key(label) for label in labels} & (brands or set())) > len(labels)
        if named or not all(column.numbered for column in columns):
            return "choices"
    if len(labels) > 2 and scales.are_all(labels, scales.JUST_ABOUT_RIGHT):
        return "just-about-right"
    if usual.matches(usual.LIKING, wording) or all(map(is_liking, items)):
        return "liking"
    ordered = np.sort(sheet.body.texts.numbers(sheet.body.codes[:500, [column.at for column in columns]]))
    if kind == "quantity":  # Codes of first, second and third mentions are few, and never come twice in a row.
        codes = 2 < len(np.unique(ordered)) <= MOST_LABELS < len(ordered) and not (np.diff(ordered) == 0).any()
        return "choices" if codes else "quantities"
    ordered = ordered[~np.isnan(ordered[:, min(2, len(columns) - 1)])]
    ranked = (ordered == np.arange(len(columns)) + 1) | np.isnan(ordered)
    return "ranks" if len(ordered) and ranked.all(axis=1).mean() > 0.9 else "ratings"


def _suggest_analyses(sheet: Sheet, questions: list[Question]) -> None:
    """The command that suits each question, if its answers are enough for one."""
    categories = [
        question
        for question in questions
        if question.type in ("category", "tick") and _crosses(sheet, question, question)
    ]
    own_brand = any(q.type == "ratings" for q in batteries(questions)) and not any(q.type == "grid" for q in questions)
    for question in questions:
        question.options = {"question": question.name}
        codes = sheet.body.codes[:, [item.column.at for item in question.items]]
        if question.type == "grid":
            question.analysis = "panel" if len(question.objects) >= FEWEST_ITEMS else ""
        elif question.type == "liking" and len(question.items) >= FEWEST_ITEMS:
            question.analysis = "panel"
        elif question.type == "category" and own_brand and _names_providers(question):
            question.analysis, question.options = "panel", {"object": question.columns[0]}
        elif question in categories:
            at = categories.index(question)
            if other := next((q for q in categories[at + 1 :] + categories[:at] if _crosses(sheet, question, q)), None):
                question.analysis, question.options = "ca", {"question": [question.name, other.name]}
        elif question.type == "choices":  # People who answered different items cannot be compared.
            complete = (codes.all(axis=1) == codes.any(axis=1)).mean() > 0.9
            question.analysis, question.options["scale"] = "cluster" if complete else "", "none"
        elif (
            len(question.items) > 1
            and question.base >= 2 * FEWEST_PEOPLE
            and (codes[codes.any(axis=1)] != codes.max(axis=0)).any()
        ):
            question.analysis = _ANALYSES.get(question.type, "pca")


def _crosses(sheet: Sheet, a: Question, b: Question) -> bool:
    """Whether two single questions each have two answers that enough of those who answered both gave."""
    codes = sheet.body.codes[:5000, [a.items[0].column.at, b.items[0].column.at]]
    counts = (np.unique(own, return_counts=True)[1] for own in codes[codes.all(axis=1)].T)
    return all(np.count_nonzero(own >= 2 * FEWEST_PEOPLE) > 1 for own in counts)
