"""Rows and columns that sum the others up. A total is one that adds up; a name alone may be a brand's or a site's."""

import re

import numpy as np

from ...base import Remedy, quoted
from ...compute import Bools, Floats
from .. import vocabulary as usual
from ..cells import Sheet, number
from ..options import Options
from ..values import words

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
    if label:
        names = sheet.body.texts[sheet.body.codes[:, label[0]]].tolist()
        rows = _totals(names, values) & ~found.keep.among(names)
        empty = ~sheet.body.codes[:, columns].any(axis=1)
        totals, sheet = [name for name, row in zip(names, rows) if row], sheet.without(empty & ~rows, "no values")
        sheet = sheet.without(rows[~empty | rows], f"totals or bases ({quoted(totals)})", keep)
    names, asked = [sheet.names[columns[k]] for k in numeric], options.plus("attributes")
    across = _totals(names, values[~rows].T) & ~found.keep.among(names)
    sheet.leave_out(
        [columns[k] for k, name, total in zip(numeric, names, across) if total and name not in asked],
        "totals or bases",
        keep,
    )
    return sheet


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
        base = at_an_end and usual.key(plain[k]) == "base"
        others = np.flatnonzero(~total & (np.arange(len(names)) != k))  # One of those may be a brand called Total.
        loosely = at_an_end and usual.key(plain[k]) != "n"
        total[k] = base or (
            len(inner) > 1 and (_sums_up(lines[k], lines[inner], loosely) or _sums_up(lines[k], lines[others], False))
        )
    for k in [k for k in hinted if re.match(r"(?i)nett?\b(?![\W_]*\w{1,2}$)", names[k]) and not total[k]]:
        covered = (lines[k] >= lines[~total]).all(axis=1).sum() - 1
        total[k] = bool(re.match(r"(?i)nett?\s*[(–-]", names[k])) and covered >= 2
    for k in (len(names) - 1, 0) if len(names) else ():  # whatever it is called
        others = ~total & (np.arange(len(names)) != k)
        if not total[k] and others.sum() >= 3 and np.count_nonzero(np.nan_to_num(lines[k])) >= 3:
            total[k] = np.allclose(
                lines[k, :50], np.nansum(lines[others, :50], axis=0), rtol=1e-9, atol=0
            ) and np.allclose(lines[k], np.nansum(lines[others], axis=0))
    return total


def _sums_up(line: Floats, others: Floats, loosely: bool) -> bool:
    """Whether a line is the sum or the mean of the others, to rounding.

    `loosely`, it may also be a base, which no cell exceeds, or a weighted mean, which is the most central.
    """
    if not (given := ~np.isnan(line) & ~np.isnan(others).all(axis=0)).any():
        return loosely
    line, others = line[given], others[:, given]
    summed, mean, spread, top = (f(others, axis=0) for f in (np.nansum, np.nanmean, np.nanstd, np.nanmax))
    step = next((10.0**-digits for digits in range(6) if np.allclose(line, line.round(digits))), 1e-6)
    adds = np.abs(line - summed) <= np.minimum(step * np.sqrt(len(others)), 0.05 * np.abs(summed)) + 1e-9
    if adds.mean() >= 0.8 or (np.abs(line - mean) <= np.minimum(0.51 * step, spread / 3) + 1e-9).all():
        return True
    base = (line >= top).all() and (np.ptp(line) == 0 or (line > 1.5 * mean).all())
    between = (np.fmin.reduce(others) - step <= line) & (line <= top + step)
    away = np.nansum(np.abs(np.vstack([line, others]) - mean) / (spread + step), axis=1)
    return loosely and bool(base or (between.mean() >= 0.95 and away[0] < 0.8 * away[1:].min()))
