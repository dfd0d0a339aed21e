"""The waves of a tracker: which columns hold them, and which wave each row is of."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base import FEWEST_PEOPLE, InputError, Remedy, quoted
from ...compute import Bools, Floats, Ints
from .. import vocabulary as usual
from ..cells import Sheet
from ..cells.sheet import worded
from .labels import changes, joined_labels
from .privacy import is_free_text, is_personal
from .times import days, in_time_order, is_date, is_only_a_time, is_time, spelled_dates

_MOST = 24  # waves that are made of dates, or that only their labels speak for
_PAUSE = 14  # days without an interview that may part two periods of fieldwork
_OF_FIELDWORK = "datum|fecha|data|.*(?:interview|survey|field|complet|submit|record).*"
_OF_PEOPLE = usual.BACKGROUND, usual.POPULATION, usual.POSTCODE, ".*(?:birth|born|since|geburt|naissance|nacim).*"


class Waves(NamedTuple):
    """The columns that tell the waves, and each row's. `told` says how they were made, if of dates."""

    columns: list[int]
    of_row: pd.Categorical
    told: str = ""


def waves_in(sheet: Sheet, columns: list[int], judge: Ints) -> Waves:
    """In order of time. Many dates are pooled into periods."""
    numbers, names = joined_labels(sheet, columns)
    texts = spelled_dates(names.astype(str).tolist())
    if len(columns) == 1 and is_date(texts[0]):
        if np.isnan(day := days(texts)[numbers]).any():
            place = sheet.place(int(np.isnan(day).argmax()), columns[0])
            raise InputError(f"The cell in {worded(place)} is no date like the others. Correct it.", place=place)
        distinct = np.unique(day)
        close = len(distinct) > 4 and np.diff(distinct).min() < 7
        if close or len(distinct) < len(names) or _too_small(numbers, judge).any():
            periods, told = _periods(day)
            if not (small := _too_small(periods.codes.astype(np.intp), judge)).any():
                return Waves(columns, periods, told)
            kept, own = np.flatnonzero(~small), periods.codes[:, None]
            joined = pd.Categorical.from_codes(
                np.abs(own - kept).argmin(axis=1), periods.categories[kept], ordered=True
            )
            return Waves(columns, joined, f"{told}, of which a nearly empty one joins its neighbour")
    elif own_words := [k for k in columns if is_personal(sheet, k) or is_free_text(sheet, k) or sheet.levels(k) > 500]:
        raise InputError(f"names '{sheet.title(own_words[0])}', which holds no waves. Name another.", option="wave")
    if sheet.body.origin == "SPSS" and len(columns) == 1:  # Its codes give the order.
        rows = np.unique(numbers, return_index=True)[1]
        texts = [text.partition(" = ")[0] for text in sheet.body.texts[sheet.body.codes[rows, columns[0]]]]
    order = in_time_order(texts)
    return Waves(columns, pd.Categorical(names[numbers], names[order], ordered=True))


def without_small_waves(sheet: Sheet, waves: Waves, judge: Ints) -> tuple[Sheet, Waves]:
    """No wave stands for a few people among many. Its label may be someone's own, so only its place is told."""
    rows = _too_small(of_row := waves.of_row.codes.astype(np.intp), judge)[of_row]
    if not rows.any():
        return sheet, waves
    pool, few = Remedy("To pool all waves", wave="none"), f"fewer than {FEWEST_PEOPLE} people"
    if rows.mean() > 0.5:
        raise InputError(f"Most rows are in waves of {few}.", pool, Remedy("For another column of waves", wave=...))
    reason = f"their wave has {few}, or is mistyped (see row {sheet.body.rows[rows.argmax()]})"
    return sheet.without(rows, reason, pool), waves._replace(of_row=waves.of_row[~rows].remove_unused_categories())


def timed_columns(sheet: Sheet, among: list[int]) -> list[int]:
    """The columns whose labels are all points in time, such as 2024, Q1, Jan-24 or pre, whatever they are called."""
    first = sheet.body.line(0)
    return [
        k
        for k in among
        if not re.fullmatch(r"-?\d{0,3}(?:[.,]\d{1,3})?", first[k]) and is_time(first[k].split(" = ")[-1])
        if sheet.levels(k) <= _MOST and all(is_time(str(label)) for label in sheet.labels(k)[1])
        if not sheet.find(*_OF_PEOPLE, among=[k])
    ]


def waves_of_other_people(sheet: Sheet, among: list[int], judge: Ints, object: Ints | None) -> Waves | None:
    """Waves in which nobody answers twice, so that no repeated row shows them. If they are not evident, ask.

    A column's name, its labels and the rows' coming wave after wave are three signs, of which two are evident.
    But any file may be sorted, so beside their order the labels must leave no doubt.
    """
    codes, people = sheet.body.codes, int(judge.max()) + 1
    someone = np.zeros(people, dtype=np.intp)
    someone[judge] = np.arange(len(judge))
    named, timed = sheet.find(usual.WAVE, usual.PERIOD, among=among), timed_columns(sheet, among)
    sample = codes[:: max(len(codes) // 200, 1), among]
    runs = np.count_nonzero(np.diff(sample, axis=0), axis=0) + 1
    stacked = [k for k, n, own in zip(among, runs, sample.T) if 1 < n <= _MOST and n == len(np.unique(own))]
    evident, doubtful, blocks = [], [], []
    for k in dict.fromkeys([*named, *timed, *stacked]):
        sizes = sheet.body.counts(codes[someone, k])[1]
        if not 1 < len(sizes) <= people / 2 or changes(codes[:, k], judge) or is_date(sheet.body.line(0)[k]):
            continue
        if object is not None and not changes(codes[:, k], object):
            continue  # of the objects, as a vintage is
        large = sizes[sizes >= FEWEST_PEOPLE]  # The others will be left out.
        whole = sizes.sum() == people and len(large) > 1 and large.sum() > 0.9 * people
        whole = whole and large.min() >= np.median(large) / 4
        wave = bool(sheet.find(usual.WAVE, among=[k]))
        if k in named:  # A year that is no date may be one of school.
            dated_years = not sheet.find("year|annee|jahr", among=[k]) or re.search(r"[1-9]\d", sheet.texts(k)[0])
            signs = bool((k in timed or k in stacked) and dated_years)
        else:
            signs = k in timed and k in stacked and all(is_only_a_time(str(label)) for label in sheet.labels(k)[1])
        if wave or (whole and signs):
            evident.append(k)
        elif k in timed or (k in named and (people < len(sheet) or object is None)):
            doubtful += [k] * (sizes.sum() == people and "?" not in sheet.wording[k])
        elif whole and not sheet.find(*_OF_PEOPLE, usual.BOOKKEEPING, usual.GROUP, usual.LIKE_WEIGHT, among=[k]):
            blocks += [k] * all(re.fullmatch(r"[A-Za-z]?[ _]?\d\d?(?: = .*)?", text) for text in sheet.texts(k))
    if evident:
        return waves_in(sheet, sheet.find(usual.WAVE, among=evident)[:1] or finest(sheet, evident), judge)
    if dated := _fieldwork(sheet, among, judge, someone):
        return dated
    for k in doubtful:
        raise _question(sheet, k)
    for k in blocks[:1]:
        _warn_pooled(sheet, k, "The rows come in numbered blocks of '{}', which are pooled.")
    return None


def finest(sheet: Sheet, columns: list[int]) -> list[int]:
    """The fewest of some columns that tell all their waves apart: a year and a quarter, or else one of them."""
    together = len(np.unique(sheet.body.codes[:, columns], axis=0)) if len(columns) > 1 else 0
    return [k for k in columns if sheet.levels(k) == together][:1] or sorted(columns)


def judges_by_wave(respondents: pd.Index, waves: pd.Categorical) -> pd.DataFrame:
    """`Panel.waves`. A judge is labelled as the respondent is, with the wave added if anyone answered twice."""
    labels = respondents if respondents.is_unique else pd.Index([f"{r} ({w})" for r, w in zip(respondents, waves)])
    return pd.DataFrame({"wave": waves, "respondent": respondents}, labels)


def _fieldwork(sheet: Sheet, among: list[int], judge: Ints, someone: Ints) -> Waves | None:
    """The waves in a column of dates that fall into well-filled periods, a month or so apart."""
    first, some = sheet.body.line(0), someone[:: max(len(someone) // 300, 1)]
    dated = [k for k in among if is_date(first[k]) and not sheet.find(*_OF_PEOPLE, among=[k])]
    for k in [k for k in dated if sheet.body.codes[:, k].all() and "?" not in sheet.wording[k]][:1]:
        day = days(sheet.body.texts[sheet.body.codes[some, k]].tolist())
        if not 2 * _PAUSE <= np.ptp(day) < 3650:
            continue
        starts = _starts_after_pauses(day)
        sizes = np.bincount(np.searchsorted(starts, day, "right"))[1:]
        if len(sizes) > 1 and sizes.min() >= max(2 * FEWEST_PEOPLE, np.median(sizes) / 4) and min(np.diff(starts)) > 27:
            of_row = (waves := waves_in(sheet, [k], judge)).of_row.codes.astype(np.intp)
            if changes(of_row + 1, judge):
                continue
            # Dates of fieldwork come in order, or are called so. Those of a last purchase are neither.
            in_order = np.count_nonzero(np.diff(of_row[np.sort(someone)])) < 2 * len(sizes)
            if in_order or sheet.find(usual.BOOKKEEPING, usual.PERIOD, _OF_FIELDWORK, among=[k]):
                return waves
            raise _question(sheet, k)
        elif np.ptp(day) > 120:
            _warn_pooled(sheet, k, f"The dates in '{{}}' span {np.ptp(day) / 30.4:.0f} months, which are pooled.")
    return None


def _too_small(wave: Ints, judge: Ints) -> Bools:
    """The waves of too few people to report, where others have enough. A small panel is small in all."""
    count = int(wave.max()) + 1
    sizes = np.bincount(pd.unique(judge * count + wave) % count, minlength=count)
    return (sizes < FEWEST_PEOPLE) & (sizes.max() >= 2 * FEWEST_PEOPLE)


def _question(sheet: Sheet, column: int) -> InputError:
    title, labels = sheet.title(column), sheet.labels(column)[1]
    shown = "" if is_date(str(labels[0])) else f": {quoted(labels, 4)}"  # A date may be one person's.
    return InputError(
        f"The people differ in '{title}', which may be a time{shown}.",
        Remedy("If those are the waves of a tracker", wave=title),
        Remedy("To pool them", wave="none"),
    )


def _warn_pooled(sheet: Sheet, column: int, text: str) -> None:
    title = sheet.title(column)
    sheet.found.warn(text.format(title), Remedy("If they are the waves of a tracker", wave=title))


def _starts_after_pauses(day: Floats) -> Floats:
    """The first day of each period of fieldwork. Steady fieldwork would not pause for so long by chance."""
    distinct = np.unique(day)
    gaps = np.diff(distinct)
    usual_gap = gaps[gaps < _PAUSE].mean() if (gaps < _PAUSE).any() else 0
    return distinct[np.append(True, gaps >= max(_PAUSE, 8 * usual_gap))]


def _periods(day: Floats) -> tuple[pd.Categorical, str]:
    """Periods of fieldwork, if there are pauses; or else the shortest unit of the calendar that gives few waves."""
    dates = pd.to_datetime(day, unit="D")
    starts = _starts_after_pauses(day)
    if 1 < len(starts) <= _MOST:
        begun = pd.to_datetime(starts, unit="D")
        names = begun.strftime("%Y-%m" if begun.to_period("M").is_unique else "%Y-%m-%d")
        waves = pd.Categorical.from_codes(np.searchsorted(starts, day, "right") - 1, names, ordered=True)
        return waves, "periods of fieldwork, named by their start"
    span = np.ptp(day)
    unit = (
        "day" if span < 7 else "week" if span < 45 else "month" if span < 370 else "quarter" if span < 1830 else "year"
    )
    periods = dates.to_period(unit[0].upper())
    names = periods.start_time.strftime("%Y-%m-%d") if unit == "week" else periods.astype(str).str.replace("Q", " Q")
    return pd.Categorical(names, ordered=True), f"{unit}s"
