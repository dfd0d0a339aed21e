"""Where a grid's header is, how many rows it has, and which program wrote it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, counted
from ..vocabulary import JUDGE, LABEL, TIMESTAMP, matches
from .grid import Grid
from .sheet import BLOCK_MARK, Sheet

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?%?")
_FOOTNOTE = re.compile(r"[#*]|(source|notes?|base)\b", re.IGNORECASE)
_ONLY_ANSWER = ("", "Response", "Open-Ended Response")  # SurveyMonkey's second row, for a question with no rows


def is_number(text: str) -> bool:
    """Whether a text looks like a number in any convention."""
    return _NUMBER.fullmatch(text) is not None


def find_header(grid: Grid, notes: list[str]) -> Sheet:
    """The rows below the header, without titles, footnotes and repeats of the header."""
    if not grid.origin:
        grid = without_footnotes(_without_title(grid, notes), notes)
    names, wording, ids, depth, export = _header(grid, notes)
    if len(grid.codes) <= depth:
        raise InputError("There are no rows of data below the header.")
    # In a file with no header, the first respondent's cells stand where the names should.
    names, wording = (["" if re.search(r"\w@\w+\.\w", text) else text for text in row] for row in (names, wording))
    sheet = Sheet(grid.part(slice(depth, None)), names, wording, ids, export, notes)
    if depth == 1 and not grid.origin:
        sheet = _aligned(sheet)
    repeats = np.logical_or.reduce([(sheet.body.codes == row).all(axis=1) for row in grid.codes[:depth]])
    return sheet.without(repeats, "repeats of the header")


def without_footnotes(grid: Grid, notes: list[str]) -> Grid:
    """Without the last rows that are one cell of text, and either set apart or worded as a footnote."""
    end = len(grid.codes)
    while end > 1 and len(grid.columns) > 1 and not grid.codes[end - 1, 1:].any():
        end -= 1
    for row in range(end, len(grid.codes)):
        text = grid.texts[grid.codes[row, 0]]
        if _FOOTNOTE.match(text) or (grid.rows[row] > grid.rows[row - 1] + 1 and " " in text):
            notes.append(f"Left out {counted(len(grid.codes) - row, 'line')} of text below the data.")
            return grid.part(slice(row))
    return grid


def _without_title(grid: Grid, notes: list[str]) -> Grid:
    filled = grid.codes[:60] > 0
    left = int(np.argmax(filled.sum(axis=0) >= filled.sum(axis=0).max() / 2))  # A title may stand further left.
    count, width = filled.sum(axis=1), int(filled.sum(axis=1).max())
    reach = filled.shape[1] - filled[:, ::-1].argmax(axis=1) - left
    apart = np.diff(grid.rows[: len(filled) + 1], append=0)[: len(filled)] > 1
    top = 0
    for row in range(len(filled) - 1):
        opens_blocks = count[row] > 2 and not apart[row] and (not filled[row + 1, left] or reach[row] > count[row])
        short = count[row] == 1 or reach[row] <= max(2, width / 2) or (apart[row] and reach[row] < count[row + 1] - 1)
        lacks_corner = width == 2 and not filled[row, : left + 1].any()
        if count[row] == width or lacks_corner or not (short or grid.line(row)[0].startswith("# ")) or opens_blocks:
            break
        top = row + 1
    if top:
        notes.append(f"Left out {counted(top, 'line')} above the header.")
    return grid.part(slice(top, None)).trimmed() if top else grid


def _header(grid: Grid, notes: list[str]) -> tuple[list[str], list[str], list[str], int, str]:
    """Names, wording, ids, the number of header rows, and the platform."""
    first, second, third = map(grid.line, range(3))
    if grid.origin == "SPSS":
        return first, [grid.wording.get(k, name) for k, name in zip(grid.columns, first)], first, 1, "SPSS"
    imports = [re.search(r"""ImportId["']\s*:\s*["']([^"']*)""", cell, re.IGNORECASE) for cell in third]
    if any(imports):
        return first, second, [found[1] if found else name for found, name in zip(imports, first)], 3, "Qualtrics"
    words_below = any(second) and not any(map(is_number, second))
    own_ids = any(matches("v1|startdate|responseid", name) for name in first)
    if own_ids and words_below and all(second) and sum("-" in cell for cell in second) > 3 and _unlike_answers(grid):
        names = [text if re.fullmatch(r"V\d+", name, re.IGNORECASE) else name for name, text in zip(first, second)]
        return names, second, names, 2, "Qualtrics"
    if grid.origin:  # pandas' stand-ins for empty headings
        first = [re.sub(r"^Unnamed: \d+$", "", name) for name in first]
    over_blocks = "" in first[1:] or len(set(first)) < len(first)
    no_id = not second[0] and bool(third[0])
    fuller = second.count("") <= first.count("") or no_id
    if words_below and over_blocks and fuller and _unlike_answers(grid):
        blocks: list[str] = pd.Series([text or None for text in first], dtype=object).ffill().fillna("").tolist()
        names = [top if own in _ONLY_ANSWER else own for top, own in zip(first, second)]
        wording = [
            name if own in _ONLY_ANSWER or not block else block + BLOCK_MARK + own
            for block, own, name in zip(blocks, second, names)
        ]
        return names, wording, names, 2, "SurveyMonkey" if no_id and matches(JUDGE[0], first[0]) else ""
    measured = [k for k, cell in enumerate(third) if is_number(cell)]
    if words_below and no_id and measured and all(second[k] for k in measured[1:]) and _unlike_answers(grid):
        notes.append("Left out the row of units or remarks below the header.")
        return first, first, first, 2, ""
    forms = any(matches(TIMESTAMP, name) for name in first) or sum(name.endswith("]") for name in first[1:]) > 3
    return first, first, first, 1, "Google Forms" if forms and any(c.endswith("]") for c in first) else ""


def _unlike_answers(grid: Grid) -> bool:
    """Whether the second row's texts are mostly absent from the rows below it."""
    second = grid.codes[1][grid.codes[1] > 0]
    recurs = (grid.codes[2:200] == grid.codes[1]).any(axis=0)[grid.codes[1] > 0]
    return not grid.codes[1, 0] or bool(recurs.sum() <= len(second) / 4)


def _aligned(sheet: Sheet) -> Sheet:
    """Mend a header that lacks its first cell, as R writes it; refuse a row that outruns the header."""
    codes, names = sheet.body.codes, sheet.names
    if names[-1] or len(names) < 2:
        return sheet
    if all(names[:-1]) and codes[:, -1].all() and not matches(LABEL, names[0]):
        labels = sheet.body.texts[codes[:, 0]].tolist()
        if not any(map(is_number, labels[:50])) or labels == [str(k + 1) for k in range(len(labels))]:
            shifted = ["", *names[:-1]]
            return replace(sheet, names=shifted, wording=shifted, ids=shifted)
    if sheet.body.separator and any(names):
        raise InputError(
            f"Row {sheet.body.rows[np.argmax(codes[:, -1] > 0)]} has more cells than the header has names. Name the "
            f"last column, or put quotation marks around any cell that holds a '{sheet.body.separator}'."
        )
    return sheet
