"""Which of a table's columns are its variables."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import FEWEST_PEOPLE, Remedy, counted
from ...compute import Bools
from .. import vocabulary as usual
from ..cells import Sheet
from ..options import Options
from ..values import scales, words
from ..values.answers import answer_of
from ..values.missing_codes import MISSING_CODES
from .given_names import are_given_names
from .privacy import are_codes, are_full_names, is_free_text, is_personal

_SHORT = (-5, 11)  # the ends of any rating scale that is not a percentage
_CROWD = 15  # rows or columns of whole points, which one judge's profiles of some objects seldom reach
_NAME = "name|nom|nombre|nome|naam|navn|namn|who"
_DOUBTFUL = (usual.BOOKKEEPING, usual.WEIGHT, usual.BACKGROUND, usual.WAVE, usual.PERSONAL_IN_SURVEYS, *usual.JUDGE)
_PLATFORM = (
    f"{usual.TIMESTAMP}|(?:start|end|recorded)date|finished|responsetype|collectorid|distributionchannel|"
    "userlanguage|durationinseconds"
)


class Contents(NamedTuple):
    """What each column of a sheet holds."""

    text: Bools  # categories or free text
    worded: Bools  # answers on a scale in words, or with labelled numbers
    rated: Bools  # answers on the scale that most columns share, if they share one
    points: bool = False  # whether those are whole or labelled points, as people give them, and not measurements


def contents_of(sheet: Sheet, options: Options) -> Contents:
    """Look at the cells of every free column."""
    codes, texts = sheet.body.codes, sheet.body.texts
    free = np.isin(np.arange(codes.shape[1]), sheet.free())
    odd = free & (~texts.plain[codes] & (codes > 0)).any(axis=0)
    text, worded = _worded_columns(sheet, np.flatnonzero(odd).tolist(), options)
    text[list(sheet.found.categorical)] = True
    numeric = free & ~text & ~worded
    numeric[[k for k in np.flatnonzero(odd & numeric).tolist() if any("%" in cell for cell in sheet.texts(k, 50))]] = (
        False
    )
    values = np.full((min(len(codes), 2000), codes.shape[1]), np.nan)
    values[:, numeric] = texts.numbers(codes[np.linspace(0, len(codes) - 1, len(values)).astype(int)][:, numeric])
    values[np.isin(values, [code for code in MISSING_CODES if code != -1])] = np.nan
    filled = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    inside = (values >= _SHORT[0]) & (values <= _SHORT[1])
    short = numeric & (inside.sum(axis=0) >= 0.95 * filled)  # A slip of the hand does not make another scale.
    beyond = values[:, short][~inside[:, short] & ~np.isnan(values[:, short])]
    if len(np.unique(beyond)) > 2 or (np.mean(values[:, short] == 0) > 0.4 if short.any() else False):
        short[:] = False  # counts, among which 99 is one like any other
    values[:, short] = np.where(inside[:, short], values[:, short], np.nan)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    whole, doubtful = ~(values % 1 > 0).any(axis=0), np.isin(np.arange(len(free)), sheet.find(*_DOUBTFUL))
    if whole[short].sum() >= 3 * (short & ~whole).sum():
        doubtful |= ~whole & (low > 0) & (low < 1) & (np.nansum(values, axis=0) / filled <= 2)  # as weights are
    if short.sum() > 3 and len(values) >= 2 * _CROWD and np.median((high - low)[short]) >= 4:
        # Among answers that use a whole scale: two codes, as of sex, or a small count from 0, as of children.
        few = (low == 0) & ((low == 0)[short].sum() <= short.sum() / 4) & (high <= np.median(high[short]) * 0.6)
        doubtful |= short & whole & ((high - low <= 1) | few)
    wide = numeric & (low >= -1) & (low <= 30) & (high >= 70) & (high <= 100)
    on_scale = max(worded | short, wide, key=lambda columns: (columns & ~doubtful).sum())
    others = on_scale & ~doubtful
    if others.sum() < max(2, (free & ~doubtful & ~text).sum() * 0.6):
        return Contents(text, worded, worded, bool(worded.any()))
    if (others := others & numeric).any():
        span = high - low
        alike = (
            (low >= low[others].min() - 1)
            & (high <= high[others].max() + 1)
            & (span >= span[others].min() * (0.75 + 0.25 * (on_scale is not wide)))
        )
        on_scale = on_scale & (worded | ~doubtful | (alike & (whole | ~whole[others].all())))
    else:
        on_scale = on_scale & (worded | ~doubtful)
    return Contents(text, worded, on_scale, bool(worded.any() or whole[on_scale].mean() > 0.8))


def are_people(sheet: Sheet, label: list[int], contents: Contents) -> bool:
    """Whether there is clear evidence that the rows are respondents, and not brands, cars or sites."""
    if (
        sheet.export not in ("", "SPSS")
        or sheet.body.weight
        or sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE, usual.SOMEONE, among=label)
    ):
        return True
    if sheet.find(*usual.OBJECT, usual.SITE, among=label):
        return False
    others = [k for k in range(len(sheet.names)) if not contents.rated[k]]
    ids = [k for k in sheet.find(*usual.JUDGE[:2], among=others) if not label or sheet.levels(k) == len(sheet)]
    if (
        ids
        or sheet.find(usual.TIMESTAMP, among=others)
        or (sheet.find("age(?:group)?|gender|sex", among=others) and contents.rated.sum() > 2)
    ):
        return True
    if any(
        is_personal(sheet, k, in_survey=False)
        for k in others
        if k in label or contents.text[k] or sheet.find(usual.PERSONAL, among=[k])
    ):
        return True
    texts = sheet.texts(label[0], 50) if label else []
    # Brands have means, and people give whole points. So a few means under a heading such as Potato are of things.
    headed = bool(label and sheet.names[label[0]]) and not sheet.find(_NAME, *usual.JUDGE, among=label)
    things = headed and not contents.points and len(sheet) < _CROWD
    if not things and contents.rated.sum() > 1 and are_given_names(texts, alone=not contents.points):
        return True
    if not (contents.points and contents.rated.sum() > 2):
        return False
    if any(
        is_personal(sheet, k)
        for k in others
        if not contents.text[k] and not sheet.find(usual.PERSONAL_IN_SURVEYS, among=[k])
    ):
        return True
    if sheet.find(_NAME, among=label):
        return len(sheet) >= _CROWD or all(
            re.fullmatch(r"\D+ [^\d\s]+", t) and t.split()[-1][0].isupper() for t in texts
        )
    by_id = bool(sheet.find(usual.JUDGE[2], among=label)) and not are_codes(pd.Index(texts))
    return bool(label) and len(sheet) >= _CROWD and (by_id or are_full_names(texts))


def are_columns_people(sheet: Sheet, label: list[int], columns: list[int], contents: Contents, turned: bool) -> bool:
    """Whether people head the columns, and their ratings fill them.

    Their given names show it, unless the rows are sites, means of attributes, or a crowd with no labels.
    Otherwise they must outnumber the rows and hold whole points; and have full names, unless the user has `turned` a
    crowd of them in a table whose rows are called objects.
    """
    names, rated = [sheet.names[k] for k in columns], contents.rated[columns].mean() > 0.6
    if sheet.find(usual.SITE, *[usual.ATTRIBUTE] * (not contents.points), among=label) and not sheet.find(
        *usual.OBJECT, among=label
    ):
        return False
    if rated and (label or len(sheet) < max(_CROWD, 2 * len(columns))) and are_given_names(names[:50], alone=True):
        return True
    if not (contents.points and rated and len(columns) > max(len(sheet), 4)):
        return False
    return are_full_names(names) or (turned and len(columns) >= _CROWD and bool(sheet.find(*usual.OBJECT, among=label)))


def choose_variables(sheet: Sheet, contents: Contents, options: Options, people: bool, numbered: bool) -> list[int]:
    """The columns that the user named; or else all but what is personal, free text or bookkeeping.

    Rows that are only `numbered` may be people too, so there a column with a name such as Age must behave as the
    answers do, if those share a scale.
    """
    if asked := sheet.all_named(options.attributes, "attributes"):
        sheet.leave_out([k for k in sheet.free() if k not in asked], "not among the variables named", quietly=True)
        return asked
    wanted = set(np.flatnonzero(sheet.found.keep.among(sheet.names) | sheet.found.keep.among(sheet.wording)).tolist())

    def others() -> list[int]:
        return [k for k in sheet.free() if k not in wanted and not contents.rated[k]]

    def keep(columns: list[int]) -> Remedy:
        return Remedy("To use as variables", keep=options.plus("keep", *map(sheet.title, columns)))

    filled = sheet.body.codes.max(axis=0) > 0
    sheet.leave_out([k for k in sheet.free() if not filled[k]], "empty", quietly=True)
    suspect = {*sheet.find(usual.PERSONAL_IN_SURVEYS), *np.flatnonzero(contents.text | people).tolist()}
    sheet.leave_out(
        [k for k in others() if k in suspect and is_personal(sheet, k, in_survey=people)], "personal", role="personal"
    )
    if people or (sheet.export and numbered):
        sheet.leave_out(
            sheet.find(_PLATFORM, *usual.JUDGE, *[usual.BOOKKEEPING] * bool(sheet.export), among=others()),
            "bookkeeping",
            quietly=True,
        )
    text = [k for k in others() if contents.text[k]]
    answered = people or numbered or (contents.points and len(sheet) >= _CROWD)
    own_words = [k for k in text if is_free_text(sheet, k)] if answered else sheet.find(usual.COMMENT, among=text)
    sheet.leave_out(own_words, "free text", role="personal")
    if (people or (numbered and contents.points)) and len(sheet) >= 20:
        sizes = {k: sheet.body.counts_in(k)[1] for k in others() if contents.text[k]}
        scattered = [k for k, own in sizes.items() if len(own) > 7 and own[own < FEWEST_PEOPLE].sum() > own.sum() / 2]
        sheet.leave_out(scattered, f"most answers are those of fewer than {FEWEST_PEOPLE} people", role="personal")
    if (people or (numbered and contents.points)) and contents.rated.sum() > 1:
        aside = sheet.find(*_DOUBTFUL, among=others())
        aside += [
            k
            for k in others()
            if contents.text[k] and sheet.body.origin == "SPSS" and contents.rated.sum() > len(others())
        ]
        unnamed = [k for k in others() if k not in aside and not contents.text[k]]
        if people or len(sheet) >= 2 * _CROWD:
            aside += unnamed * bool(contents.rated.sum() >= (len(unnamed) + 1 if people else 2 * len(unnamed)))
        aside = sorted(set(aside))
        groups = Remedy("To describe the rows by one", groups=...)
        sheet.leave_out(aside, "not on the scale of the answers", keep(aside), groups)
    elif people:
        aside = sheet.find(usual.BOOKKEEPING, among=others())
        sheet.leave_out(aside, "bookkeeping", keep(aside))
    elif aside := [k for k in _among_counts(sheet, contents) if k not in wanted]:
        sheet.leave_out(
            aside, "no counts, as the others are", keep(aside), Remedy("To describe the rows by one", groups=...)
        )
    return sheet.free()


def _among_counts(sheet: Sheet, contents: Contents) -> list[int]:
    """In a table of sparse counts, as of species: a few columns, such as latitude or year, that count nothing."""
    columns = np.array([k for k in sheet.free() if not contents.text[k] and not contents.worded[k]], dtype=int)
    if min(len(columns), len(sheet)) < 6:
        return []
    values = sheet.body.texts.numbers(sheet.body.codes[:200, columns])
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    odd = (np.mean(values % 1 > 0, axis=0) > 0.3) | (low < 0) | ((low >= 1950) & (high <= 2050))
    odd[:2] |= (np.diff(values[:, :2], axis=0) > 0).all(axis=0) & (len(values) > 8)  # a site's number
    sparse = ~odd & (low == 0) & (high > 1)
    counts = sparse.sum() >= max(6, 2 * odd.sum(), len(columns) / 3) and np.mean(values[:, ~odd] == 0) > 0.15
    between = (np.cumsum(sparse) > 0) & (np.cumsum(sparse) < sparse.sum())  # Such a column is one of them.
    return columns[odd & counts & ~between & (np.mean(values == 0, axis=0) < 0.1)].tolist()


def _worded_columns(sheet: Sheet, columns: list[int], options: Options) -> tuple[Bools, Bools]:
    """Among columns that are not all plain numbers: those of categories or text, and those of answers in words."""
    text, worded = np.zeros((2, len(sheet.names)), dtype=bool)
    given, missing = ({usual.key(name) for name in options.plus(option)} for option in ("scale", "missing"))
    labels, coded, spelled = {}, {}, {}
    for k in columns:
        used = sheet.body.counts_in(k)[0]
        odd = used[~sheet.body.texts.plain[used]][:200]
        cells = [
            cell
            for cell in sheet.body.texts[odd[np.isnan(sheet.body.texts.numbers(odd))]]
            if "%" not in cell or not words.SHARE.fullmatch(cell)
        ]
        answers = [answer_of(cell) for cell in cells if usual.key(cell) not in missing and cell != "*"]
        answers = [
            a
            for a in answers
            if usual.key(a.word) not in missing and (usual.key(a.word) in given or not words.is_no_answer(a.word))
        ]
        if answers:
            text[k], labels[k] = True, frozenset(answer.word for answer in answers)
            coded[k], spelled[k] = not any(np.isnan(answer.number) for answer in answers), set(cells)
            # Only some of the numbers have a label, such as the two ends.
            worded[k] = coded[k] and len(answers) <= 3 and sheet.body.texts.plain[used].sum() > 1
    few = {k: own for k, own in labels.items() if len(own) <= 15}
    families = scales.families(word for own in few.values() for word in own)
    ticks = [k for k, own in few.items() if all(scales.in_family(word, scales.TICKS) for word in own)]
    for k, own in few.items():
        graded = any(
            all(scales.in_family(word, family) for word in own) for family in families if family is not scales.TICKS
        )
        alike = sum(len(spelled[k] & spelled[other]) > 2 for other in few) if coded[k] else 0
        shared = len(own) > 2 or any(own <= other and len(other) > 2 for other in few.values())
        worded[k] |= (graded and (shared or coded[k])) or alike > 2 or bool(given & set(map(usual.key, own)))
    if len(ticks) > max(2, 0.6 * len(sheet.free())) or options.yes is not None:
        worded[ticks if options.yes is None else [k for k, own in few.items() if len(own) <= 2]] = True
    scaled = [k for k in few if not worded[k] and sum(len(few[k] & other) > 3 for other in few.values()) > 2]
    if len(scaled) > len(sheet.free()) / 2:
        sheet.found.warn(
            f"{counted(len(scaled), 'column')} share labels of no known scale, and are read as categories.",
            Remedy("To give the labels from lowest to highest", scale=...),
        )
    return text & ~worded, worded
