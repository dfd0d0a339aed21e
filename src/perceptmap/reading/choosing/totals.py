"""Rows and columns that sum the others up. A total adds up; a name alone may be a brand's or a variable's."""

import re

import numpy as np

from perceptmap.base import Remedy, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.questions import Column
from perceptmap.reading.sheets import Sheet

from .roles import assign

# As tabulation programs mark a net or a base.
_DECLARED = re.compile(rf"(?i:sub-?totals?\b.*|grand total|nett?\s*:.*|.*\(nett?\))|{usual.BASE}")
_NET = re.compile(r"NETT?\s(?![\W_]*\w{1,2}$).*|.*\sNETT?|(?i:nett?(?:\s*[(–-]\s*\D.*)?)")


def choose_totals(sheet: Sheet, label: list[int], columns: list[Column]) -> list[Column]:
    """Leave out the rows that are totals, bases, nets or mere headings. Gives the columns that are."""
    recipe, keep = sheet.findings.recipe, Remedy("To keep them", keep_totals=True)
    numeric = [column for column in columns if not np.isnan(column.high)]
    if sheet.options.keep_totals or not numeric:
        return []
    codes = sheet.body.codes[:, [column.at for column in numeric]]
    values, rows = sheet.body.texts.numbers(codes), np.zeros(len(sheet), dtype=bool)
    used = sheet.body.counts(codes)[0] if len(sheet) <= 300 and len(numeric) <= 300 else np.zeros(0, dtype=int)
    percent = np.isin(codes, [code for code, text in zip(used, sheet.body.texts[used]) if "%" in text])
    # A spreadsheet adds 44% up as 0.44, and a bare 0.44 may stand for 44%.
    readings = [values]
    if percent.any():
        readings += [np.where(percent, values / 100, values), np.where(~percent & (values <= 1), 100 * values, values)]
    if len(label) == 1:
        names = sheet.body.texts[sheet.body.codes[:, label[0]]].tolist()
        rows = _on_any_reading(names, readings, percent, by_size=True) & ~sheet.findings.keep.among(names)
        recipe.left_out |= {name: "totals or bases" for name, total in zip(names, rows) if total}
        if rows.any():
            recipe.say(f"Left out {quoted(recipe.left_out)}: totals or bases.", keep)
    names = [column.title for column in numeric]
    across = _on_any_reading(names, [own[~rows].T for own in readings], percent[~rows].T, by_size=False)
    totals = [column for column, total in zip(numeric, across & ~sheet.findings.keep.among(names)) if total]
    if totals and not sheet.options.attributes:
        assign(sheet, [column.at for column in totals], "unused", "totals or bases")
        recipe.say(f"Left out {quoted(column.title for column in totals)}: totals or bases.", keep)
    return totals


def _on_any_reading(names: list[str], readings: list[Floats], percent: Bools, by_size: bool) -> Bools:
    total = _totals(names, readings[0])
    for lines in readings[1:]:
        total[-1:] |= _totals(names, lines)[-1:]
    if len(names) > 3 and percent[1:-1].any(axis=1).all():  # Beside percentages, a line at either end counts people.
        for k, line in ((0, readings[0][0]), (-1, readings[0][-1])):
            counts = not percent[k].any() and not (line % 1 > 0).any()
            total[k] |= counts and bool((by_size and (line > 100).any()) or re.search(r"(?i)\b(?:n|base)\b", names[k]))
    return total


def _totals(names: list[str], lines: Floats) -> Bools:
    """Which lines of a table are totals."""
    total = np.zeros(len(names), dtype=bool)
    hint = re.compile(r"(?i)net|total|su[mb]|gesamt|mean|average|all|base|size|\bn\b")
    hinted = {k: re.sub(r"\(.*\)", "", name) for k, name in enumerate(names) if hint.search(name)}
    total[
        [k for k, plain in hinted.items() if _DECLARED.fullmatch(names[k]) or _DECLARED.fullmatch(usual.key(plain))]
    ] = True
    named = [
        k for k, plain in hinted.items() if usual.matches(f"{usual.TOTAL}|all|n|totalsample", plain) and not total[k]
    ]
    inner = np.flatnonzero(~total & ~np.isin(np.arange(len(names)), named))
    for k in named if len(inner) > 1 else []:
        others = np.flatnonzero(~total & (np.arange(len(names)) != k))  # One of those may be a brand called Total.
        total[k] = _adds_up(lines[k], lines[inner]) or _adds_up(lines[k], lines[others])
        if not total[k] and not inner[0] < k < inner[-1]:
            total[k] = _is_base(lines[k], lines[inner], hinted[k]) or _is_middle(lines[k], lines[inner], hinted[k])
    for k in [k for k in hinted if _NET.fullmatch(names[k]) and not total[k]]:  # It covers at least two others.
        total[k] = (lines[k] >= lines[~total]).all(axis=1).sum() > 2
    for k in (len(names) - 2, len(names) - 1, 0) if len(names) > 3 else ():  # whatever it is called
        rest = lines[~total & (np.arange(len(names)) != k) & (np.arange(len(names)) < (k or len(names))), :200]
        if len(rest) >= 3 and len(np.unique(lines[k, :200])) >= 3:
            total[k] |= _adds_up_beyond_chance(lines[k, :200], rest)
    return total


def _rounding(values: Floats) -> float:
    """The unit of the last digit."""
    return next((10.0**-digits for digits in range(6) if np.allclose(values, values.round(digits))), 1e-6)


def _given(line: Floats, others: Floats) -> tuple[Floats, Floats]:
    given = ~np.isnan(line) & ~np.isnan(others).all(axis=0)
    return line[given], others[:, given]


def _adds_up(line: Floats, others: Floats) -> bool:
    """Whether a line is the sum or the mean of the others, to rounding."""
    line, others = _given(line, others)
    summed, mean, spread, step = (
        np.nansum(others, axis=0),
        np.nanmean(others, axis=0),
        np.nanstd(others, axis=0),
        _rounding(line),
    )
    adds = np.abs(line - summed) <= np.minimum(step * np.sqrt(len(others)), 0.05 * np.abs(summed)) + 1e-9
    averages = np.abs(line - mean) <= np.minimum(0.51 * step, spread / 3) + 1e-9
    return bool(len(line) and (adds.mean() >= 0.8 or averages.all()))


def _adds_up_beyond_chance(line: Floats, others: Floats) -> bool:
    """Whether a line is the others' sum or mean to a rounding too fine for luck; or the count of those present."""
    summed = np.nansum(others, axis=0)
    if np.allclose(line, summed, rtol=1e-9, atol=0) or (
        len(line) > 5 and np.array_equal(line, (others > 0).sum(axis=0))
    ):
        return True
    if np.isnan(line).any() or np.isnan(others).any():
        return False
    slack = _rounding(others[:20]) * np.sqrt(len(others))
    for exact, within, spread in (
        (summed, slack, summed / 2),
        (others.mean(axis=0), 0.51 * _rounding(line), others.std(axis=0)),
    ):
        luck = within / np.maximum(spread, within)  # Someone who always ticks the middle meets a coarse mean.
        if (np.abs(line - exact) <= within).all() and np.median(luck) < 0.1 and np.log10(luck).sum() < -5:
            return True
    return False


def _is_base(line: Floats, others: Floats, name: str) -> bool:
    """Whether it counts people: whole numbers, well above every cell. N is a base only beside mean ratings."""
    line, others = _given(line, others)
    if not len(line) or (line % 1).any() or (usual.key(name) == "n" and not np.nanmax(others) <= 11 < line.min()):
        return False
    covers = (line >= np.nanmax(others, axis=0)).all()
    return bool(covers and (np.ptp(line) == 0 or (line > 1.5 * np.nanmean(others, axis=0)).all()))


def _is_middle(line: Floats, others: Floats, name: str) -> bool:
    """Whether it is a weighted mean, as the whole market's column is: between the others, and the most central."""
    line, others = _given(line, others)
    if not len(line) or usual.key(name) in ("n", "base", "sum"):
        return False
    step, mean = _rounding(line), np.nanmean(others, axis=0)
    between = (np.fmin.reduce(others) - step <= line) & (line <= np.fmax.reduce(others) + step)
    away = np.nansum(np.abs(np.vstack([line, others]) - mean) / (np.nanstd(others, axis=0) + step), axis=1)
    return bool(between.mean() >= 0.95 and away[0] < 0.8 * away[1:].min())
