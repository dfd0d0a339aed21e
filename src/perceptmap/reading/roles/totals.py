"""Rows and columns that sum the others up. A total is one that adds up; a name alone may be a brand's or a site's."""

import re

import numpy as np

from ...base import Remedy, quoted
from ...compute import Bools, Floats
from .. import vocabulary as usual
from ..cells import Sheet, number
from ..options import Options
from ..values import Block, words
from ..values.variables import percent_codes

_ADDED = "(?:grand |sub)?totals?:?|sum|mean|average"
_CERTAIN = re.compile(
    r"(?i:sub-?totals?\b.*|grand total|nett?\s*:.*|.*\(nett?\)|nett?)|NETT?\b(?![\W_]*\w{1,2}$).*|.*\bNETT?"
)
_PERHAPS = re.compile(
    r"(?i)\b(?:nett?|totals?|sum|summe|gesamt|mean|average|all|base|n|sample size|(?:un)?weighted|subtotals?)\b"
)


def without_total_rows(sheet: Sheet, label: int, other: int | None = None) -> Sheet:
    """Without the rows that a spreadsheet's user added below judges' answers. No judge is called Total."""
    totals = sheet.holds(label, _ADDED)
    if other is not None:
        totals |= sheet.holds(other, _ADDED) & (sheet.body.codes[:, label] == 0)
    return sheet.without(totals, "totals")


def without_last_total(sheet: Sheet) -> Sheet:
    """In any layout, without a last row that is called a total, and whose numbers are the sums of those above."""
    last, texts = sheet.body.codes[-1], sheet.body.texts
    if len(sheet) < 4 or not any(re.fullmatch(_ADDED, text, re.IGNORECASE) for text in texts[last[:3]]):
        return sheet
    values = texts.numbers(sheet.body.codes[:, last > 0])
    adds_up = _sums_up(values[-1], values[:-1], loosely=False)
    return sheet.without((np.arange(len(sheet)) == len(sheet) - 1) & adds_up, "a total")


def without_totals(sheet: Sheet, label: list[int], options: Options) -> Sheet:
    """A table without its totals, bases and nets, and without rows that are only a heading."""
    columns, found = sheet.free(), sheet.found
    if options.keep_totals or not columns:
        return sheet
    keep = Remedy("To keep them", keep_totals=True)
    values = sheet.body.texts.numbers(sheet.body.codes[:, columns])
    for row, k in np.argwhere(np.isnan(values[:300]) & (sheet.body.codes[:300, columns] > 0))[:20_000].tolist():
        if share := words.SHARE.fullmatch(sheet.body.texts[sheet.body.codes[row, columns[k]]]):
            values[row, k] = number(share[1] or "0")
    numeric = np.flatnonzero(~np.isnan(values).all(axis=0))
    values, rows = values[:, numeric], np.zeros(len(sheet), dtype=bool)
    codes = sheet.body.codes[:, np.array(columns)[numeric]]
    marked = percent_codes(Block.of(sheet, columns)) if len(sheet) <= 300 else []
    percent, readings = np.isin(codes, marked) if marked else np.zeros(codes.shape, dtype=bool), [values]
    if (
        marked and (~percent & (values > 0)).any()
    ):  # A spreadsheet adds 44% up as 0.44, and a bare 0.44 may stand for 44%.
        readings += [np.where(percent, values / 100, values), np.where(~percent & (values <= 1), 100 * values, values)]
    if label:
        names = sheet.body.texts[sheet.body.codes[:, label[0]]].tolist()
        rows = _on_any_reading(names, readings) | _bases(names, values, percent)
        rows &= ~found.keep.among(names)
        empty = ~sheet.body.codes[:, columns].any(axis=1)
        totals, sheet = [name for name, row in zip(names, rows) if row], sheet.without(empty & ~rows, "no values")
        sheet = sheet.without(rows[~empty | rows], f"totals or bases ({quoted(totals)})", keep)
    names, asked = [sheet.names[columns[k]] for k in numeric], options.plus("attributes")
    across = _on_any_reading(names, [own[~rows].T for own in readings])
    across = (across | _bases(names, values[~rows].T, percent[~rows].T, by_size=False)) & ~found.keep.among(names)
    sheet.leave_out(
        [columns[k] for k, name, total in zip(numeric, names, across) if total and name not in asked],
        "totals or bases",
        keep,
    )
    return sheet


def _on_any_reading(names: list[str], readings: list[Floats]) -> Bools:
    """The totals of the values as shown, and the last line if it is one on another reading of them."""
    total = _totals(names, readings[0])
    for lines in readings[1:]:
        total[-1:] |= _totals(names, lines)[-1:]
    return total


def _totals(names: list[str], lines: Floats) -> Bools:
    """Which lines of a table are totals."""
    total = np.zeros(len(names), dtype=bool)
    hinted = [k for k, name in enumerate(names) if _PERHAPS.search(name)] if _PERHAPS.search("\n".join(names)) else []
    plain = {k: re.sub(r"\(.*\)", "", names[k]) for k in hinted}
    total[[k for k in hinted if _CERTAIN.fullmatch(names[k]) or usual.matches(usual.BASE, plain[k])]] = True
    named = [k for k in hinted if usual.matches(f"{usual.TOTAL}|all|n|totalsample", plain[k]) and not total[k]]
    for k in named:
        inner = np.flatnonzero(~total & ~np.isin(np.arange(len(names)), named))
        at_an_end = len(inner) > 0 and not inner[0] < k < inner[-1]
        of_ratings = np.fmax.reduce(lines[inner], axis=None, initial=0) <= 11 < np.fmin.reduce(lines[k])
        base = at_an_end and usual.key(plain[k]) in (("base", "n") if of_ratings else ("base",))
        others = np.flatnonzero(~total & (np.arange(len(names)) != k))  # One of those may be a brand called Total.
        loosely = at_an_end and usual.key(plain[k]) != "n"
        total[k] = base or (
            len(inner) > 1 and (_sums_up(lines[k], lines[inner], loosely) or _sums_up(lines[k], lines[others], False))
        )
    for k in [k for k in hinted if re.match(r"(?i)nett?\b(?![\W_]*\w{1,2}$)", names[k]) and not total[k]]:
        covered = (lines[k] >= lines[~total]).all(axis=1).sum() - 1
        total[k] = bool(re.match(r"(?i)nett?\s*[(–-]", names[k])) and covered >= 2
    last = len(names) - 1
    for k in (last - 1, last, 0) if last > 2 else ():  # whatever it is called
        others = ~total & (np.arange(len(names)) != k) & (np.arange(len(names)) < (k or len(names)))
        if not total[k] and others.sum() >= 3 and np.count_nonzero(np.nan_to_num(lines[k])) >= 3:
            total[k] = _beyond_chance(lines[k, :50], lines[others, :50]) and _beyond_chance(lines[k], lines[others])
    return total


def _beyond_chance(line: Floats, others: Floats) -> bool:
    """Whether a line is just the others' sum; or their sum or mean to a rounding that is too fine to be met by luck."""
    if np.allclose(line, summed := np.nansum(others, axis=0), rtol=1e-9, atol=0):
        return True
    if len(line) > 5 and np.ptp(line) > 1 and np.array_equal(line, (others > 0).sum(axis=0)):
        return True  # a site's number of species
    if np.isnan(line).any() or np.isnan(others).all(axis=0).any():
        return False
    step, spread = _rounding(line), np.nanstd(others, axis=0)
    slack = _rounding(others[:20][~np.isnan(others[:20])]) * np.sqrt(len(others))
    for exact, within, scale in ((summed, slack, summed / 2), (np.nanmean(others, axis=0), 0.51 * step, spread)):
        luck = within / np.maximum(scale, within)  # Someone who always ticks the middle meets a coarse mean.
        if (np.abs(line - exact) <= within).all() and np.median(luck) < 0.1 and np.log10(luck).sum() < -5:
            return True
    return False


def _bases(names: list[str], lines: Floats, percent: Bools, by_size: bool = True) -> Bools:
    """Among lines of percentages, one at either end that counts people: it passes 100, or is marked with an n."""
    base = np.zeros(len(names), dtype=bool)
    if len(names) > 3 and percent[1:-1].any(axis=1).all():
        for k in (0, -1):
            counts = not percent[k].any() and not (lines[k] % 1 > 0).any()
            base[k] = counts and bool((by_size and (lines[k] > 100).any()) or re.search(r"(?i)\bn\b", names[k]))
    return base


def _rounding(values: Floats) -> float:
    """The unit of the last digit."""
    return next((10.0**-digits for digits in range(6) if np.allclose(values, values.round(digits))), 1e-6)


def _sums_up(line: Floats, others: Floats, loosely: bool) -> bool:
    """Whether a line is the sum or the mean of the others, to rounding.

    `loosely`, it may also be a base, which no cell exceeds, or a weighted mean, which is the most central.
    """
    if not (given := ~np.isnan(line) & ~np.isnan(others).all(axis=0)).any():
        return loosely
    line, others = line[given], others[:, given]
    summed, mean, spread, top = (f(others, axis=0) for f in (np.nansum, np.nanmean, np.nanstd, np.nanmax))
    step = _rounding(line)
    adds = np.abs(line - summed) <= np.minimum(step * np.sqrt(len(others)), 0.05 * np.abs(summed)) + 1e-9
    if adds.mean() >= 0.8 or (np.abs(line - mean) <= np.minimum(0.51 * step, spread / 3) + 1e-9).all():
        return True
    base = (line >= top).all() and (np.ptp(line) == 0 or (line > 1.5 * mean).all())
    between = (np.fmin.reduce(others) - step <= line) & (line <= top + step)
    away = np.nansum(np.abs(np.vstack([line, others]) - mean) / (spread + step), axis=1)
    return loosely and bool(base or (between.mean() >= 0.95 and away[0] < 0.8 * away[1:].min()))
