"""The rows that count: real responses that pass the user's filter."""

import operator
import re

import numpy as np

from ...base import InputError, Remedy, listed, quoted
from ...compute import Bools
from ...data import match_labels
from ..cells import Sheet, number
from ..options import Options, items
from ..vocabulary import JUDGE
from .labels import changes
from .privacy import is_free_text, is_personal
from .totals import without_last_total

_NOT_REAL = r".*(?:preview|test\b|spam|vorschau|aperçu|visualis|visualiz|vista previa|anteprima|voorbeeld|podgląd).*"
_NOT_REAL_FLAGS = 1 | 2 | 8  # Qualtrics adds these for a preview, a test and spam to its other codes.
_UNFINISHED = r"(?:\d+ = )?(?:false|falsch|faux|falso|onwaar|no|not finished|unfinished|incomplete)"
_BROKEN_OFF = (
    r"(?:\d+ = )?(?:partial|incomplete|in progress|terminated?|disqualified|screened ?out|over ?quota|quota full)"
)
_COMPLETE = r"(?:\d+ = )?(?:completed?|qualified)"
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def chosen_rows(sheet: Sheet, options: Options) -> Sheet:
    """Without previews, unfinished responses and rows that fail the filter; and with dropped columns marked."""
    sheet = _real_responses(sheet if options.keep_totals or options.keep else without_last_total(sheet), options)
    for name, wanted in (options.where or {}).items():
        column = sheet.named(name, "where")
        sheet = sheet.without(
            ~_passing(sheet, column, wanted),
            f"'{sheet.title(column)}' fails the filter"
            if is_personal(sheet, column)
            else f"'{sheet.title(column)}' is not {listed(items(wanted)).replace(' and ', ' or ')}",
        )
        if sheet.levels(column) == 1:
            sheet.assign([column], "filter", "named as a filter")
    if options.drop:
        titles = [heading.title for heading in sheet.found.headings]
        dropped = np.logical_or.reduce([sheet.found.drop.among(row) for row in (sheet.names, titles, sheet.wording)])
        sheet.leave_out(np.flatnonzero(dropped).tolist(), "dropped on request")
    return sheet


def _real_responses(sheet: Sheet, options: Options) -> Sheet:
    qualtrics = sheet.export == "Qualtrics" or bool(sheet.find("responseid"))
    keep = Remedy("To keep them", unfinished=True)
    for k in sheet.find("status|distributionchannel") if qualtrics else []:
        codes = np.nan_to_num(sheet.body.texts.numbers(sheet.body.codes[:, k])).astype(np.int64)
        flagged = (codes & _NOT_REAL_FLAGS > 0) & (sheet.export == "Qualtrics" or (codes == 0).any())
        sheet = sheet.without(flagged | sheet.holds(k, _NOT_REAL), "previews, tests and spam")
    ids = sheet.find(*JUDGE)
    for k in [] if options.unfinished or not (qualtrics or ids) else sheet.find("finished|submitdate"):
        if qualtrics or not changes(sheet.body.codes[:, k], sheet.body.codes[:, ids[0]]):
            sheet = sheet.without(_unfinished(sheet, k), "unfinished responses", keep)
    if not options.unfinished and (ids := sheet.find(*JUDGE[:2], "record|uuid")):
        # A column of how each interview ended, whatever it is called.
        ends = [k for k, text in enumerate(sheet.body.line(0)) if re.fullmatch(f"(?i){_COMPLETE}|{_BROKEN_OFF}", text)]
        for k in dict.fromkeys([*sheet.find("(?:response|interview|participant)?status"), *ends]):
            complete, person = sheet.holds(k, _COMPLETE), sheet.body.codes[:, ids[0]]
            if complete.any() and not changes(sheet.body.codes[:, k], person) and (len(ends) < 3 or k not in ends):
                sheet = sheet.without(sheet.holds(k, _BROKEN_OFF), "unfinished responses", keep)
    return sheet


def _unfinished(sheet: Sheet, column: int) -> Bools:
    """By Qualtrics's Finished in any language or coding, where its Progress tells; or LimeSurvey's empty submitdate."""
    codes = sheet.body.codes[:, column]
    if sheet.find("submitdate", among=[column]):
        return np.asarray((codes == 0) & codes.any() & bool(sheet.find("lastpage")))
    if sheet.levels(column) > 3:  # a rating, as of how finished a design looks
        return np.zeros(len(sheet), dtype=bool)
    unfinished = (sheet.body.texts.numbers(codes) == 0) | sheet.holds(column, _UNFINISHED)
    for k in [] if unfinished.any() else sheet.find("progress"):
        done = sheet.body.texts.numbers(sheet.body.codes[:, k]) == 100
        unfinished = done.any() & ~np.isin(codes, codes[done])
    return np.asarray(unfinished)


def _passing(sheet: Sheet, column: int, wanted: object) -> Bools:
    """The rows that hold one of the values: a label, its SPSS code, or a comparison such as >=30."""
    codes = sheet.body.codes[:, column]
    used = sheet.body.counts_in(column)[0]
    texts = sheet.body.texts[used].tolist()
    parts = [text.split(" = ", 1) if sheet.body.origin == "SPSS" else [text] for text in texts]
    labels, passing = [part[-1] for part in parts], np.zeros(len(used), dtype=bool)
    for value in items(wanted, labels):  # type: ignore[arg-type]
        alike = [
            [match_labels([text], [value])[0] == 0 for text in side] for side in (labels, [part[0] for part in parts])
        ]
        if any(hits := alike[0] if any(alike[0]) else alike[1]):
            passing |= hits
        elif (asked := re.fullmatch(r"([<>]=?) ?(.+)", value)) and not np.isnan(limit := number(asked[2])):
            passing |= _COMPARISONS[asked[1]](sheet.body.texts.numbers(used), limit)
        else:
            shown = (
                "" if is_personal(sheet, column) or is_free_text(sheet, column) else f" It holds {quoted(labels, 12)}."
            )
            raise InputError(f"asks for '{value}', which '{sheet.title(column)}' never holds.{shown}", option="where")
    return np.isin(codes, used[passing])
