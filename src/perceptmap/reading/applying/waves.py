"""Which wave each row is of. Dates are pooled into periods, and no wave stands for a few people."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Remedy
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import worded
from perceptmap.reading.values.times import days, in_time_order, is_date, spelled_dates

from .labels import joined_labels

_MOST = 24  # periods of fieldwork
_PAUSE = 14  # days without an interview that may part two of them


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
    if sheet.header.labelled and len(columns) == 1:  # Its codes give the order.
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


def judges_by_wave(respondents: pd.Index, waves: pd.Categorical) -> pd.DataFrame:
    """`Panel.waves`. A judge is labelled as the respondent is, with the wave added if anyone answered twice."""
    labels = respondents if respondents.is_unique else pd.Index([f"{r} ({w})" for r, w in zip(respondents, waves)])
    return pd.DataFrame({"wave": waves, "respondent": respondents}, labels)


def _too_small(wave: Ints, judge: Ints) -> Bools:
    """The waves of too few people to report, where others have enough. A small panel is small in all."""
    count = int(wave.max()) + 1
    sizes = np.bincount(pd.unique(judge * count + wave) % count, minlength=count)
    return (sizes < FEWEST_PEOPLE) & (sizes.max() >= 2 * FEWEST_PEOPLE)


def starts_after_pauses(day: Floats) -> Floats:
    """The first day of each period of fieldwork. Steady fieldwork would not pause for so long by chance."""
    distinct = np.unique(day)
    gaps = np.diff(distinct)
    usual_gap = gaps[gaps < _PAUSE].mean() if (gaps < _PAUSE).any() else 0
    return distinct[np.append(True, gaps >= max(_PAUSE, 8 * usual_gap))]


def _periods(day: Floats) -> tuple[pd.Categorical, str]:
    """Periods of fieldwork, if there are pauses; or else the shortest unit of the calendar that gives few waves."""
    dates = pd.to_datetime(day, unit="D")
    starts = starts_after_pauses(day)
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
