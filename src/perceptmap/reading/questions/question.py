"""A question: the columns that were answered together, under their own label."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from perceptmap.reading import vocabulary as usual
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import distinct

from .profiles import Column

# Q5 in Q5_1, Q5r1, 1_Q5_1, Q5[SQ001] and Q5a; Q5b in Q5b_1; X3 in X3M1; PHQ9 in PHQ9[A].
_STEM = re.compile(
    r"(?:\d+_)?([A-Za-z]+\d+(?:\.\d+(?=_))?[a-z]?)(?=[_#]|\.\D)|([A-Za-z]+\d+)(?=[A-Za-z]\d*$|r\d|\.\d+$)|(\w+)(?=\[\w+\])|"
    r"(\d+)(?:[a-z]?\. |、| \()"
)
_OPENERS = {"[": "]", "(": ")", "（": "）", "［": "］"}


class Item(NamedTuple):
    """One column of a question, and what it is about."""

    column: Column
    attribute: str
    object: str = ""


@dataclass(eq=False)
class Question:
    """`name` is what the option `question` takes, and `wording` the question's label.

    The `type` is a grid of objects by attributes; ratings, ticks, ranks, liking, just-about-right, quantities or
    choices, for several items; or that of a single column.
    """

    name: str
    wording: str
    type: str
    items: list[Item] = field(repr=False)
    base: int = 0  # how many answered it
    objects: list[str] = field(default_factory=list)
    analysis: str = ""  # the command that suits it
    options: dict[str, Any] = field(default_factory=dict)  # with which that reads it
    chosen: bool = False
    rows_are_objects: bool | None = False  # of a grid; None if nothing tells, and then its blocks stand as the objects
    why: str = ""
    labelled: bool = True  # False where the file gives it no wording, and its items stand for one

    @property
    def attributes(self) -> list[str]:
        """Its items, or a grid's statements."""
        return list(dict.fromkeys(item.attribute for item in self.items))

    @property
    def columns(self) -> list[str]:
        """As the file names them."""
        return list(dict.fromkeys(item.column.title for item in self.items))

    def of(self, items: list[Item]) -> Self:
        """The same question with other items."""
        objects = list(dict.fromkeys(item.object for item in items if item.object))
        return replace(self, items=items, objects=objects or self.objects)

    def swapped(self) -> Self:
        """A grid with its objects as the attributes."""
        return self.of([Item(column, object, attribute) for column, attribute, object in self.items])


def stem_of(sheet: Sheet, column: Column) -> str:
    """The number of the question that a column is an item of, if its name holds one."""
    for name in (sheet.header.names[column.at], sheet.header.ids[column.at]):
        if match := _STEM.match(name):
            return next(filter(None, match.groups()))
    return ""


def item_number(column: Column, stem: str) -> str:
    """Its place in a numbered question, if its name is no more than the two numbers."""
    match = re.fullmatch(rf"{re.escape(stem)}(?:_|[A-Za-z])(\d+)", column.title) if stem else None
    return match[1] if match else ""


def shared_label(wordings: list[str]) -> tuple[str, list[str]]:
    """The wording that punctuation sets before every item, and the items without it."""
    start = os.path.commonprefix(wordings) if len(set(wordings)) > 1 else ""  # noqa: RUF071
    shared = re.match(r".*(?:[\[(（［›?？:：/|]|\s[-–—]|—|\.\s)", start)
    label = shared[0] if shared else ""
    names = [text[len(label) :].strip(" -–—") for text in wordings]
    if (closer := _OPENERS.get(label[-1:])) and not all(name.endswith(closer) for name in names):
        label, names = "", wordings
    elif closer:
        names = [name[:-1].strip() for name in names]
    if not all(names):
        return "", wordings
    return label.rstrip(" -–—›:/|[(（［"), [name.removesuffix(" - Selected Choice") for name in names]


def question_of(sheet: Sheet, columns: list[Column], kind: str) -> Question:
    """Some columns as one question, with its name and label."""
    label, names = shared_label([column.wording for column in columns])
    items = [*map(Item, columns, distinct(name or column.title for name, column in zip(names, columns)))]
    label = columns[0].wording if len(columns) == 1 else label
    return named(sheet, Question("", label, kind, items))


def named(sheet: Sheet, question: Question) -> Question:
    """With its base, and a short name: its number if it has one, or else its first words."""
    columns = [item.column for item in question.items]
    at = list(dict.fromkeys(column.at for column in columns))
    declared = {sheet.header.questions[k] for k in at if k in sheet.header.questions}
    shared = os.path.commonprefix(list(declared)).strip(" :-") if sheet.body.origin == "SPSS" else ""  # noqa: RUF071
    if shared in declared or " " in shared:  # A grid may be a set for each statement.
        question.wording = shared
    stems = list(dict.fromkeys(stem_of(sheet, column) for column in columns))
    codes = stems if all(stems) and len(at) > 1 else [sheet.header.ids[k] for k in at[:1] + at[1:][-1:]]
    codes = codes if all(stems) or not codes[0].startswith("QID") else [sheet.titles[k] for k in at[:1] + at[1:][-1:]]
    words = " ".join(re.findall(r"[^\s,;|]+", question.wording or columns[0].wording or columns[0].title)[:8])[:60]
    coded = all(re.fullmatch(r"[^\s,;|]{1,30}", code) for code in codes) and (all(stems) or not question.wording)
    if not question.wording and len(at) > 1 and max(len(columns[0].title), len(columns[-1].title)) < 15:
        words = f"{columns[0].title} to {columns[-1].title}".replace(",", "")
    question.name = "-".join(codes[:1] + codes[1:][-1:]) if coded else columns[0].title if _is_short(columns) else words
    if not question.wording:
        question.labelled = False
        sides = [question.objects, question.attributes] if question.objects else [question.attributes]
        question.wording = " by ".join(", ".join(side[:3]) + (", …" if len(side) > 3 else "") for side in sides)
    question.base = int(np.count_nonzero(sheet.body.codes[:, at].any(axis=1)))
    return question


def with_distinct_names(questions: list[Question]) -> list[Question]:
    """In the file's order, so that each name stands for one question."""
    questions = sorted(questions, key=lambda question: min(item.column.at for item in question.items))
    for question, name in zip(questions, distinct(question.name for question in questions)):
        question.name = name
    return questions


def is_liking(item: Item) -> bool:
    """Whether a rating is called liking, or is on a scale from dislike to like."""
    labels = item.column.labels
    hedonic = any("dislike" in label.lower() for label in labels) and item.column.type == "words"
    return item.column.is_rating and (hedonic or usual.matches(usual.LIKING, item.attribute))


def likings(items: list[Item]) -> list[Item]:
    """Those that are liking. Where most attributes are rated for liking, only the overall one is."""
    found, attributes = [item for item in items if is_liking(item)], {item.attribute for item in items}
    named = [item for item in found if usual.matches(usual.LIKING, item.attribute)]
    for own, most in ((found, 1), (named, 3)):
        if len({item.attribute for item in own}) <= max(most, len(attributes) / 2):
            return own
    return [item for item in found if usual.matches(usual.VERDICT, item.attribute)]


def _is_short(columns: list[Column]) -> bool:
    return len(columns) == 1 and len(columns[0].title) <= 30
