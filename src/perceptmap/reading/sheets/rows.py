"""The rows that count: real responses that pass the user's filter."""

import operator
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data import match_labels
from perceptmap.reading.cells import number
from perceptmap.reading.options import items
from perceptmap.reading.values.privacy import has_contacts
from perceptmap.reading.values.times import days, is_date
from perceptmap.reading.vocabulary import JUDGE

from .block import quotable
from .sheet import Sheet

_BROKEN_OFF = (
    r"(?:\d+ = )?(?:partial|incomplete|in progress|terminated?|disqualified|screened ?out|over ?quota|quota full)"
)
_COMPLETE = r"(?:\d+ = )?(?:completed?|qualified)"
_TOTAL = "(?:grand |sub)?totals?:?|sum|mean|average"
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_SIGNS = {">=": "at least", "<=": "at most", ">": "above", "<": "below"}
_PERIOD = re.compile(r"\d{4}(?:-\d\d?(?:-\d\d?)?|[- ]?Q[1-4])?", re.IGNORECASE)  # 2024, 2024-03, 2024Q1, 2024-03-15


def chosen_rows(sheet: Sheet) -> Sheet:
    """Without previews, unfinished responses, and rows that fail the filter."""
    sheet = _real_responses(sheet)
    sheet = replace(sheet, unfiltered=sheet.body)
    for name, wanted in (sheet.options.where or {}).items():
        column = sheet.named(name, "where")
        values = items(wanted, [str(label) for label in sheet.labels(column)[1][:500]])
        passing = _passing(sheet, column, values)
        private = not all(quotable(value) or is_date(value.lstrip("<>= ")) for value in values)
        said = _in_words(sheet, column, values, passing)
        passes, fails = ("passes a filter", "fails the filter") if private else (f"is {said}", f"is not {said}")
        sheet.findings.scope(f"Only where '{sheet.label(column)}' {passes}.")
        sheet = sheet.without(~passing, f"'{sheet.titles[column]}' {fails}")
    return sheet


def _in_words(sheet: Sheet, column: int, values: list[str], passing: Bools) -> str:
    """A filter's values as a reader would say them: codes by their labels, and signs as words."""
    numbers, labels = sheet.labels(column)
    held = [str(label) for label in labels[np.unique(numbers[passing])]]
    if sheet.header.labelled and len(held) <= 6 and all(np.isnan(number(text)) and not is_date(text) for text in held):
        return " or ".join(f"'{text}'" for text in held)
    parts = [re.fullmatch(r"([<>]=?|) ?(.*)", value).groups() for value in values]  # type: ignore[union-attr]
    said = [f"{_SIGNS[sign]} {limit}" if sign else f"'{limit}'" for sign, limit in parts]
    is_range = sorted(sign[:1] for sign, _ in parts) == ["<", ">"] and not _is_outside(parts)
    return (" and " if is_range else " or ").join(said)


def _is_outside(limits: list[tuple[str, ...]]) -> bool:
    """Whether a lower and an upper limit leave out what lies between them, as in <20 or >60."""
    (_, upper), (_, lower) = sorted(limits)
    return number(lower) > number(upper) if np.isfinite(number(lower)) else lower > upper


def without_total_rows(sheet: Sheet, labels: list[int]) -> Sheet:
    """Without the rows that a spreadsheet's user added below records. Such a row has no other label than Total."""
    if not labels:  # The first column may say so, unless "Average" is an answer there.
        labels = [] if sheet.titles[0] in sheet.findings.recipe.columns("answer") else [0]
    called = [sheet.holds(k, _TOTAL) for k in labels]
    if not np.any(called):
        return sheet
    return sheet.without(np.any(called, axis=0) & (called[0] | (sheet.body.codes[:, labels[0]] == 0)), "totals")


def _real_responses(sheet: Sheet) -> Sheet:
    header, keep = sheet.header, Remedy("To keep them", unfinished=True)
    if header.unreal:
        sheet = sheet.without(header.unreal(sheet.body), "previews, tests and spam")
    if sheet.options.unfinished:
        return sheet
    if header.unfinished:
        return sheet.without(header.unfinished(sheet.body), "unfinished responses", keep)
    if sheet.find(*JUDGE):  # A column that says in words how each interview ended.
        ends = [k for k, text in enumerate(sheet.body.line(0)) if re.fullmatch(f"(?i){_COMPLETE}|{_BROKEN_OFF}", text)]
        if len(ends) == 1 and sheet.holds(ends[0], _COMPLETE).any():
            return sheet.without(sheet.holds(ends[0], _BROKEN_OFF), "unfinished responses", keep)
    return sheet


def _passing(sheet: Sheet, column: int, wanted: list[str]) -> Bools:
    """The rows that hold one of the values: a label, its code, or a period; and pass every comparison, such as >=30."""
    used = sheet.body.counts_in(column)[0]
    texts = sheet.body.texts[used].tolist()
    parts = [text.split(" = ", 1) if sheet.header.labelled else [text] for text in texts]
    labels, codes = [part[-1] for part in parts], [part[0] for part in parts]
    dated = 2 * sum(map(is_date, texts[:50])) > len(texts[:50])
    values = days(texts) if dated else np.array([number(code) for code in codes])
    named: list[Bools] = []
    lower: list[tuple[float, Bools]] = []
    upper: list[tuple[float, Bools]] = []
    for value in wanted:
        sign, limit = re.fullmatch(r"([<>]=?|) ?(.*)", value).groups()  # type: ignore[union-attr]
        ends = _period(limit) if dated else np.full(2, number(limit))
        if (hits := _alike(labels, value)).any() or (hits := _alike(codes, value)).any():
            named.append(hits)
        elif sign and not np.isnan(ends[0]):
            bound = ends[0] if sign in (">=", "<") else ends[1]
            (lower if sign.startswith(">") else upper).append((bound, _COMPARISONS[sign](values, bound)))
        elif dated and (hits := (ends[0] <= values) & (values <= ends[1])).any():
            named.append(hits)
        else:
            counts = sheet.body.counts_in(column)[1]
            common = [label for label, count in zip(labels, counts) if count > 1 and quotable(label)]
            shown = f" It holds {quoted(common, 12)}." if common and not dated and not has_contacts(common) else ""
            hint = " Write a date as 2024-03-15, 2024-03 or 2024Q1." if dated else shown
            raise InputError(f"asks for '{value}', which '{sheet.titles[column]}' never holds.{hint}", option="where")
    compared = [hits for _, hits in lower + upper]
    if len(lower) == len(upper) == 1 and lower[0][0] <= upper[0][0]:  # the two ends of a range
        compared = [compared[0] & compared[1]]
    return np.isin(sheet.body.codes[:, column], used[np.logical_or.reduce(named + compared)])


def _alike(labels: list[str], value: str) -> Bools:
    return np.array([match_labels([label], [value])[0] == 0 for label in labels], dtype=bool)


def _period(text: str) -> Floats:
    """The first and last day of a year, quarter, month or day, since 1970; or NaN."""
    try:
        period = pd.Period(text.replace(" ", "")) if _PERIOD.fullmatch(text) else None
    except ValueError:
        period = None
    if not isinstance(period, pd.Period):
        return np.full(2, np.nan)
    return np.array([(end - pd.Timestamp(0)).days for end in (period.start_time, period.end_time)], dtype=float)
