"""What each column holds, from its cells and from what the format declares."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from perceptmap.compute import Floats, Ints
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import Options, items
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values import scales
from perceptmap.reading.values.privacy import LONG, has_contacts
from perceptmap.reading.values.times import is_date
from perceptmap.reading.values.words import MISSING_CODES, Answer, answer_of, is_no_answer

Type = Literal["empty", "tick", "points", "words", "quantity", "category", "date", "text", "identifier"]

SHORT = 15  # the top of the longest category or line scale that is not a percentage
MOST_LABELS = 25  # of a scale, or of a question's choices
_FAR_CODES = [code for code in MISSING_CODES if abs(code) > 3]


@dataclass(frozen=True, eq=False)
class Column:
    """A column's headings and its profile. One that lists ticks in its cells is a `Column` for each `choice`."""

    at: int
    title: str
    wording: str
    type: Type = "empty"
    filled: int = 0
    low: float = math.nan  # of its numbers, less missing codes and slips of the hand
    high: float = math.nan
    at_top: int = 0  # how many answers are the highest
    labels: frozenset[str] = frozenset()  # its answers in words, if they are few
    numbered: bool = False  # whether each of those has a number
    personal: bool = False  # whether it tells who or where someone is
    choice: str = ""

    @property
    def is_answer(self) -> bool:
        """Whether it could be an item of a closed question."""
        return not self.personal and self.type not in ("date", "text", "identifier")

    @property
    def is_rating(self) -> bool:
        """Whether its answers are known to be ordered."""
        return self.type in ("points", "words", "quantity")


def profiles(sheet: Sheet) -> list[Column]:
    """A profile of every column that may be read."""
    private, placed = set(sheet.find(usual.PERSONAL)), set(sheet.find(usual.POSTCODE))
    ids, comments = set(sheet.find(*usual.JUDGE)), set(sheet.find(usual.COMMENT))
    columns = []
    for k, (title, wording) in enumerate(zip(sheet.titles, sheet.header.wording)):
        column = _profile(sheet, Column(k, title, wording), k in ids)
        levels, in_words = sheet.levels(k), column.type in ("category", "text", "identifier")
        # Ratings and counts are no contact details, whatever they are called.
        if (k in placed and (in_words or column.high > 100)) or (
            k in private and (column.high >= LONG / 10 or (in_words and levels > min(7, column.filled / 3)))
        ):
            column = replace(column, personal=True)
        elif (k in comments or k in sheet.header.open_ended) and in_words and not column.numbered:
            column = replace(column, type="text")
        columns.append(column)
    return [column for column in _with_shared_labels(columns) if column.at not in sheet.findings.hidden]


def real_answers(texts: list[str], options: Options) -> dict[str, Answer]:
    """The texts that are answers, and not "Don't know" or what the user calls missing."""
    answers = {text: answer_of(text) for text in texts}
    missing = {usual.key(text) for text in items(options.missing, texts)}
    meant = {usual.key(text) for text in items(options.scale)}
    if any(usual.key(answer.word) in ("applies", "applicable") for answer in answers.values()):
        meant |= {"doesnotapply", "notapplicable"}
    return {
        text: answer
        for text, answer in answers.items()
        if not missing & {usual.key(text), usual.key(answer.word), usual.key(f"{answer.number:g}")} - {"nan"}
        if usual.key(answer.word) in meant or not is_no_answer(answer.word)
    }


def same_answers(a: Column, b: Column) -> bool:
    """Whether two columns could be items on one scale."""
    if "tick" in (a.type, b.type) and a.type == b.type:
        return True
    if a.labels and b.labels and not (a.is_rating and b.is_rating and a.numbered and b.numbered):
        shared = len(a.labels & b.labels)
        on_one_scale = a.type == b.type == "words" and bool(scales.fits(a.labels | b.labels))
        return on_one_scale or shared >= max(min(len(a.labels), len(b.labels)) * 0.6, 1)
    if math.isnan(a.high) or math.isnan(b.high) or not (a.is_rating and b.is_rating):
        return False
    if "quantity" in (a.type, b.type):
        return a.type == b.type and size_of(a.high) == size_of(b.high) < 2
    shorter, longer = sorted((a, b), key=lambda column: column.high)
    return not ends_before(shorter.high, shorter.at_top, shorter.filled, longer.high)


def size_of(top: float) -> int:
    """0 for a short scale, 1 for one of percentages or millimetres, and 2 for an amount."""
    return (top > SHORT) + (top > 10 * SHORT)


def ends_before(top: float, at_top: int, answers: int, other_top: float) -> bool:
    """Whether a scale really ends at `top`. Answers pile up at an end, and thin out towards one that goes unused."""
    return other_top >= top + 2 and at_top >= max(2, min(answers / 20, 15))


def _with_shared_labels(columns: list[Column]) -> list[Column]:
    """Few people's answers on a scale may all differ, as free text does. But other columns have them too."""
    uses = Counter(label for column in columns for label in column.labels)

    def settled(column: Column) -> Column:
        if column.type not in ("text", "identifier"):
            return column
        shared = 2 * sum(uses[label] > 2 for label in column.labels) > len(column.labels) > 2
        return replace(column, type="category") if shared else replace(column, labels=frozenset())

    return [*map(settled, columns)]


def _profile(sheet: Sheet, column: Column, called_id: bool) -> Column:
    used, counts = sheet.body.counts_in(column.at)
    numbers = sheet.body.texts.numbers(used)
    worded = np.isnan(numbers)
    if not worded.any():
        return _of_numbers(sheet, column, numbers, counts, called_id)
    texts = sheet.body.texts[used[worded][: 4 * MOST_LABELS]].tolist()
    uses, answers = dict(zip(texts, counts[worded].tolist())), real_answers(texts, sheet.options)
    in_words = int(counts[worded].sum()) - sum(uses[text] for text in texts if text not in answers)
    in_numbers, labels = int(counts[~worded].sum()), frozenset(answer.word for answer in answers.values())
    if not answers:
        return _of_numbers(sheet, column, numbers[~worded], counts[~worded], called_id)
    column = replace(column, filled=in_words + in_numbers, personal=has_contacts(texts))
    few = worded.sum() <= MOST_LABELS
    numbered = few and not any(math.isnan(answer.number) for answer in answers.values())
    if numbered:
        values = np.append(numbers[~worded], [answer.number for answer in answers.values()])
        column = _of_numbers(sheet, column, values, np.append(counts[~worded], [*map(uses.get, answers)]), False)
    elif in_numbers > in_words or (len(answers) <= 3 and 1 < len(used) - worded.sum() < 10):  # ends in words, or slips
        column = _of_numbers(sheet, column, numbers[~worded], counts[~worded], called_id)
        return replace(column, filled=in_words + in_numbers)
    given = {usual.key(label) for label in items(sheet.options.scale)}
    common = {answer.word for text, answer in answers.items() if uses[text] > in_words / 25}  # less a few strays
    known = scales.fits(labels) or (len(common) > 2 and scales.fits(common))
    on_a_scale = few and bool(known or given & set(map(usual.key, labels)))
    column = replace(column, labels=labels if few else frozenset(), numbered=numbered)
    if not (numbered or on_a_scale):
        column = replace(column, type=_open_type({text: uses[text] for text in answers}, int(worded.sum()), in_words))
        if column.type != "category":
            return column
    return replace(column, type=_closed_type(column, on_a_scale, len(used) - int(worded.sum()), len(sheet)))


def _closed_type(column: Column, on_a_scale: bool, bare_numbers: int, rows: int) -> Type:
    """Of a column with a few answers in words."""
    label = min(column.labels, default="")
    marked = len(column.labels) == 1 and not bare_numbers and column.filled < rows
    if scales.are_all(column.labels, scales.TICKS) or (marked and usual.key(label) in usual.key(column.wording)):
        return "tick"
    if column.numbered and bare_numbers > 1:  # Only some of the numbers have a label, such as the two ends.
        return "points" if column.type != "quantity" else "quantity"
    if on_a_scale:
        return "words"
    return "tick" if marked or (column.numbered and column.high == 1) else "category"


def _open_type(uses: dict[str, int], levels: int, filled: int) -> Type:
    """People's own words mostly occur once. `uses` counts a sample of the column's `levels` texts."""
    if sum(map(is_date, uses)) > len(uses) / 2:
        return "date"
    once = [text for text, count in uses.items() if count == 1]
    if levels == filled > 4:
        return "identifier" if np.median([text.count(" ") for text in uses]) < 3 else "text"
    scattered = levels > max(filled / 2, 4) or (len(uses) > 12 and len(once) > len(uses) / 2)
    lone_sentence = any(text.count(" ") > 2 for text in once) and all(
        re.fullmatch("(?i)no(?:ne|thing|pe)?|ok", text) for text in uses if text not in once
    )
    return "text" if scattered or (lone_sentence and filled > len(once)) else "category"


def _of_numbers(sheet: Sheet, column: Column, values: Floats, counts: Ints, called_id: bool) -> Column:
    if not (filled := int(counts.sum())):
        return column
    plausible = _plausible(values, counts, sheet.options)
    low, high = float(values[plausible].min()), float(values[plausible].max())
    whole = bool((values == np.rint(values)).all())
    rated = whole or counts[values % 1 > 0].sum() < counts.sum() / 100  # A few gaps may have been filled with a mean.
    kind: Type = "points" if rated and -SHORT <= low <= high <= SHORT else "quantity"
    # Amounts vary in length or are round, unlike telephone numbers; and the numbers of a counter lie close together.
    dialled = whole and LONG <= low > high / 12 and np.mean(values % 10 == 0) < 0.5 and len(values) == filled >= 8
    if dialled or (whole and len(values) == filled > SHORT and (called_id or high - low + 1 == filled)):
        kind, column = "identifier", replace(column, personal=bool(dialled and low < 0.9 * high and not called_id))
    elif whole and kind == "points" and ((low >= 0 and high <= 1) or (len(values) == 1 and filled < len(sheet))):
        kind = "tick"
    return replace(column, type=kind, filled=filled, low=low, high=high, at_top=int(counts[values == high].sum()))


def _plausible(values: Floats, counts: Ints, options: Options) -> np.ndarray:
    """The values that show a column's scale: not codes such as 99 beside a short one, nor one slip in a hundred."""
    kept = np.ones(len(values), dtype=bool)
    if options.missing is not None:
        kept = ~np.isin([f"{value:g}" for value in values], items(options.missing))
    boxes = np.isin(values, (0, 1))
    if boxes.sum() == 2 and counts[~boxes].sum() <= counts.sum() / 200 and (values[~boxes] > 7).all():
        return boxes
    if values.max() <= SHORT and values.min() >= -3:
        return kept if kept.any() else ~kept
    uncoded = kept & ~np.isin(values, _FAR_CODES)
    for top in (SHORT, 100):
        within = uncoded & (np.abs(values) <= top)
        beyond = counts[uncoded & ~within].sum()
        if within.any() and (not beyond or (counts.sum() >= 10 and beyond <= max(1, counts.sum() / 100))):
            return within | (kept & (values > 0) & (values <= top))
    return uncoded if uncoded.any() else ~uncoded
