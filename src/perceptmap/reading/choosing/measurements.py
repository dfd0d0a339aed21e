"""The columns of a plain table: numbers and categories as they stand, percentages, counts, and plant cover."""

import re

import numpy as np

from perceptmap.base import Remedy
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells.texts import spelled
from perceptmap.reading.questions import Column
from perceptmap.reading.questions.profiles import SHORT, real_answers
from perceptmap.reading.recipe import Coding, CodingKind, Use
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.block import quotable
from perceptmap.reading.values.cover import cover_rank, is_cover_mark
from perceptmap.reading.values.words import MISSING_CODES

from .coding import missing_codes

_FAULT = re.compile(r"#[A-Z/0]+[!?]|[-+]?(?i:inf(?:inity)?)")  # a spreadsheet's, or a division by 0


def choose_measurements(sheet: Sheet, pairs: list[tuple[Use, Column]], *, as_answers: bool = True) -> None:
    """A coding for each column. One that holds any text is categories, as pandas would have it.

    Only if they are read `as_answers` can the columns be one table of counts or ratings.
    """
    recipe, missing = sheet.findings.recipe, sheet.options.plus("missing")
    cover = cover_columns(sheet, [column for _, column in pairs]) if as_answers else []
    kinds = {column: "cover" if column in cover else _kind(sheet, column) for _, column in pairs}
    numeric = [column for column, kind in kinds.items() if kind == "numbers" and as_answers]
    if list(kinds.values()).count("percentages") >= max(2, len(kinds) / 2):
        kinds |= dict.fromkeys(numeric, "percentages")
    elif not recipe.people and _are_counts_without_zeros(sheet, numeric):
        kinds |= dict.fromkeys(numeric, "counts")
    # Ratings share a scale, off which 99 is a code. Counts, which start at 0, share none.
    rated = len(numeric) > 2 and all(column.type == "points" and column.low >= 1 for column in numeric)
    used = sheet.body.counts(sheet.body.codes[:, [column.at for column in numeric]])[0] if rated else np.zeros(0, int)
    values = sheet.body.texts.numbers(used)
    shared = missing_codes(np.unique(values[~np.isnan(values)]))
    alike: dict[tuple[CodingKind, tuple[str, ...]], list[Use]] = {}
    for use, column in pairs:
        codes = (shared or _far_codes(sheet, column)) if kinds[column] == "numbers" else []
        alike.setdefault((kinds[column], tuple(codes)), []).append(use)
        use.reason = kinds[column]
    for (kind, absent), uses in alike.items():
        recipe.coded(uses, Coding(kind, missing=[*missing, *absent]))


def cover_columns(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """Those that hold Braun-Blanquet's codes, if r or + stand beside the numbers 1 to 5."""
    worded = [c for c in columns if not sheet.body.texts.plain[sheet.body.counts_in(c.at)[0]].all()]
    marked = [column for column in worded if any(map(is_cover_mark, sheet.texts(column.at, 60)))]
    if not marked or sheet.options.scale or sheet.options.yes is not None:
        return []
    known = {column: [cover_rank(text) is not None for text in sheet.texts(column.at, 60)] for column in columns}
    cover = [column for column in columns if all(known[column]) or (column in marked and np.mean(known[column]) >= 0.5)]
    graded = any(text[0].isdigit() and cover_rank(text) for column in cover for text in sheet.texts(column.at, 60))
    return cover if graded and 2 * len(cover) > len(columns) else []  # Plus and minus alone are ticks.


def _kind(sheet: Sheet, column: Column) -> CodingKind:
    (used, counts), texts = sheet.body.counts_in(column.at), sheet.body.texts
    if column.at in sheet.header.categorical:
        return "categories"
    plain = texts.plain[used]
    words = [text for text in real_answers(texts[used[~plain][:100]].tolist(), sheet.options) if text != "*"]
    if not words:
        some = texts[used[-3:]] if len(sheet) > 300 else texts[used]
        return "percentages" if any("%" in text for text in some) else "numbers"
    if column.numbered and column.type in ("points", "quantity") and sheet.header.labelled:  # Some codes have a label.
        return "numbers"
    if counts[plain].sum() > counts.sum() / 2:
        if any(map(_FAULT.fullmatch, words)):
            return "numbers"  # and refused, with its place
        place = sheet.place(int(np.argmax(texts[sheet.body.codes[:, column.at]] == words[0])), column.at)
        shown = quotable(words[0]) and not sheet.findings.recipe.people
        what = repr(words[0]) if shown else "text"
        sheet.findings.recipe.say(
            f"'{column.title}' is read as categories, since row {place.row} holds {what}.",
            Remedy("If that means no answer", missing=sheet.options.plus("missing", words[0]) if shown else ...),
            severity="warning",
        )
    return "categories"


def _far_codes(sheet: Sheet, column: Column) -> list[str]:
    """-99, -999 and -9999 are missing where the rest of their column is never negative, or lies far from them."""
    values = sheet.body.texts.numbers(sheet.body.counts_in(column.at)[0])
    if not (values <= -99).any() or sheet.findings.keep.among([column.title])[0]:
        return []
    coded = np.isin(values, [code for code in MISSING_CODES if code <= -99])
    low, high = np.fmin.reduce(values[~coded], initial=np.inf), np.fmax.reduce(values[~coded], initial=-np.inf)
    codes = [spelled(code) for code in np.unique(values[coded]) if low >= 0 or low - code > high - low]
    for code in codes:
        keep = Remedy("If it is a value", keep=sheet.options.plus("keep", column.title))
        sheet.findings.recipe.say(
            f"{code} lies far from the other values of '{column.title}', and is taken as missing.", keep
        )
    return codes


def _are_counts_without_zeros(sheet: Sheet, columns: list[Column]) -> bool:
    """Whether gaps among whole numbers with no 0 are too many or too uneven for lost values, as absences are."""
    if len(columns) < 3 or all(column.filled == len(sheet) for column in columns) or any(c.low < 1 for c in columns):
        return False
    codes = sheet.body.codes[:, [column.at for column in columns]]
    used, counts = sheet.body.counts(codes)
    values, empty = sheet.body.texts.numbers(used), codes == 0
    if (values % 1 > 0).any() or empty.mean() < 0.2 or sheet.find(*usual.JUDGE):
        return False
    uneven = empty.mean(axis=0).var() > 2 * empty.mean() * (1 - empty.mean()) / len(sheet)
    if (
        (values[counts.argmax()] == 1 and not 1 < np.nanmax(values) <= SHORT)
        or empty.mean() > 0.5
        or (uneven and np.nanmin(values) == 1)
    ):
        return True
    sheet.findings.recipe.say("Took empty cells as missing. If they mean none, write 0 in them.", severity="warning")
    return False
