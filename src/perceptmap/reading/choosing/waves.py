"""Which columns hold a tracker's waves. A name or labels alone only prompt the question."""

import re
from collections.abc import Callable

import numpy as np

from perceptmap.base import FEWEST_PEOPLE, InputError, Remedy, quoted
from perceptmap.compute import Ints
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.applying.waves import starts_after_pauses
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column
from perceptmap.reading.questions.design import changes, combined, parts
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values.times import days, is_date, is_only_a_time, is_time, spelled_dates

_MOST_WAVES = 60
_OF_PEOPLE = usual.BACKGROUND, ".*(?:birth|born|since|geburt|naissance|nacim).*"


def choose_waves(sheet: Sheet, columns: list[Column], judge: Ints, objects: list[int], unit: Ints) -> list[int]:
    """Those that the user named, or that are evident. `unit` numbers the rows that are alike in judge and object."""
    options, recipe = sheet.options, sheet.findings.recipe
    if options.wave is not None and not is_none(options.wave):
        return _named(sheet, columns)
    columns = [
        c
        for c in columns
        if not c.personal
        and "?" not in c.wording
        and c.wording.count(" ") < 4
        and not sheet.find(*_OF_PEOPLE, among=[c.at])
    ]
    few = [c for c in columns if sheet.levels(c.at) <= min(_MOST_WAVES, len(sheet) / 2) and 2 * c.filled > len(sheet)]
    verdicts = {column.at: _are_waves(sheet, column, judge, objects, unit) for column in few}
    evident, doubtful = ([k for k, verdict in verdicts.items() if verdict is own] for own in (True, None))
    called = sheet.find(usual.WAVE, among=evident)[:1]
    chosen = called or (_finest(sheet, evident + sheet.find(usual.PERIOD, among=doubtful)) if evident else [])
    if is_none(options.wave):
        recipe.pooled_waves = sheet.titles[chosen[0]] if chosen else ""
        return []
    if chosen and not called and sheet.levels(chosen[0]) > 1:
        names = quoted(sheet.titles[k] for k in chosen)
        recipe.say(f"Took {names} as waves.", Remedy("If they are no waves", wave="none"))
    if chosen:
        return chosen
    for k in doubtful:
        shown = [label for label, count in zip(sheet.texts(k), sheet.body.counts_in(k)[1]) if count >= FEWEST_PEOPLE]
        raise InputError(
            f"The people differ in '{sheet.titles[k]}', which may be a time: {quoted(shown, 4)}.",
            Remedy("If those are the waves of a tracker", wave=sheet.titles[k]),
            Remedy("To pool them", wave="none"),
        )
    _check_fieldwork(sheet, [c for c in columns if c.type == "date" and not changes(sheet.body.codes[:, c.at], judge)])
    return []


def _named(sheet: Sheet, columns: list[Column]) -> list[int]:
    named = sheet.all_named(sheet.options.wave, "wave")
    for column in [column for column in columns if column.at in named and column.filled]:
        dated = is_date(spelled_dates(sheet.texts(column.at, 20))[0])
        someones = column.personal or column.type == "text" or column.filled < min(FEWEST_PEOPLE, len(sheet) / 2)
        if not dated and (someones or sheet.levels(column.at) > 500):
            raise InputError(f"names '{column.title}', which holds no waves. Name another.", option="wave")
    return [k for k in named if sheet.levels(k)]


def _are_waves(sheet: Sheet, column: Column, judge: Ints, objects: list[int], unit: Ints) -> bool | None:
    """Two signs agree: its name, its labels, and how it parts the rows. None if there is only one."""
    k, codes, options = column.at, sheet.body.codes[:, column.at], sheet.options
    wave, period = (bool(sheet.find(name, among=[k])) for name in (usual.WAVE, usual.PERIOD))
    timed = _labels_are(sheet, k, is_time) or ((wave or period) and column.type == "date")
    if not (wave or period or timed):
        return False
    certain = timed and _labels_are(sheet, k, is_only_a_time)
    counted = _labels_are(sheet, k, lambda label: re.fullmatch(r"\D{0,12}\d+\D?", label) is not None)
    if sheet.levels(k) == 1:  # It names the file's one wave.
        return (wave or (period and timed)) and k not in map(sheet.called, options.where or ())
    if parts(codes, unit) >= (0.3 if wave else 0.98):  # The same people answered again.
        return wave or period or certain
    of_objects = bool(objects) and not changes(codes, combined(sheet, objects))  # as a vintage is
    if changes(codes, judge) or of_objects or (k in sheet.all_named(options.groups, "groups") and not wave):
        return False
    in_blocks = np.count_nonzero(np.diff(codes)) < sheet.levels(k)
    if (wave and (timed or counted)) or (period and timed) or (certain and in_blocks):
        return True
    return (
        None if certain or (period and counted) or (timed and in_blocks) or (wave and column.type != "tick") else False
    )


def _labels_are(sheet: Sheet, column: int, test: Callable[[str], bool]) -> bool:
    """Whether nearly all cells pass a test. A few may be mistyped."""
    counts = sheet.body.counts_in(column)[1]
    return bool(np.average([test(text.split(" = ")[-1]) for text in sheet.texts(column)], weights=counts) > 0.85)


def _finest(sheet: Sheet, columns: list[int]) -> list[int]:
    """The fewest of some columns that tell all their waves apart: a year and a quarter, or else one of them."""
    together = combined(sheet, columns).max() + 1
    return [k for k in columns if sheet.levels(k) == together][:1] or sorted(columns)


def _check_fieldwork(sheet: Sheet, dated: list[Column]) -> None:
    """Ask about dates that fall into well-filled periods a month or more apart, and warn of a long span."""
    for column in [column for column in dated if column.filled == len(sheet)][:1]:
        day = days(sheet.body.texts[sheet.body.codes[:: max(len(sheet) // 300, 1), column.at]].tolist())
        if not 28 <= np.ptp(day) < 3650:
            return
        starts, waves = starts_after_pauses(day), Remedy("If those are the waves of a tracker", wave=column.title)
        sizes = np.bincount(np.searchsorted(starts, day, "right"))[1:]
        if len(sizes) > 1 and sizes.min() >= max(2 * FEWEST_PEOPLE, np.median(sizes) / 4) and min(np.diff(starts)) > 27:
            text = f"The dates in '{column.title}' fall into {len(sizes)} periods, a month or more apart."
            raise InputError(text, waves, Remedy("To pool them", wave="none"))
        if np.ptp(day) > 120:
            text = f"The dates in '{column.title}' span {np.ptp(day) / 30.4:.0f} months, which are pooled."
            sheet.findings.recipe.say(text, waves, severity="warning")
