"""Where a sheet's header is, how many rows it has, and which program wrote it."""

import re

import numpy as np
import pandas as pd

from ...base import InputError, Place, counted
from ..findings import Findings
from ..vocabulary import JUDGE, LABEL, TIMESTAMP, matches
from .coded import Cells
from .sheet import BLOCK_MARK, Sheet
from .texts import is_number

_FOOTNOTE = re.compile(r"[#*]|(source|notes?|base)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:^[^<>@]*<)?([\w.+'-]+@(?:[^\W_]+[.-])+[^\W\d_]+)>?")
_CODED = re.compile(r"\w+(?:\d[rc_]\d+|\[\w+\])[:.] (.+)")  # Q5r2: ... in Decipher, Q5[SQ002]. ... in LimeSurvey
_ONLY_ANSWER = ("", "Response", "Open-Ended Response")  # SurveyMonkey's second row, for a question with no rows


def find_header(cells: Cells, found: Findings) -> Sheet:
    """The rows below the header, without titles, footnotes and repeats of the header."""
    if not cells.origin:
        cells = without_footnotes(_without_title(cells, found), found)
    names, wording, ids, depth, found.export = _header(cells, found)
    if len(cells.codes) <= depth:
        raise InputError("There are no rows of data below the header.")
    names, wording, ids = _without_addresses([names, wording, ids], found)
    body = cells.part(slice(depth, None))
    if depth == 1 and not cells.origin and _lacks_corner(body, names):
        names = wording = ids = ["", *names[:-1]]
    repeats = np.zeros(len(body.codes), dtype=bool)
    for row in cells.codes[:depth]:
        alike = np.flatnonzero(body.codes[:, row.argmax()] == row.max())
        repeats[alike[(body.codes[alike] == row).all(axis=1)]] = True
    sheet = Sheet.of(body, names, wording, ids, found).without(repeats, "repeats of the header")
    qiime = names[0].startswith("#") or cells.line(1)[0].startswith("#q2:")
    return sheet.without(sheet.holds(0, r"#(?!\d).*"), "comments") if qiime else sheet


def without_footnotes(cells: Cells, found: Findings) -> Cells:
    """Without the last rows that are one cell of text, and either set apart or worded as a footnote."""
    end = len(cells.codes)
    while end > 1 and len(cells.columns) > 1 and not cells.codes[end - 1, 1:].any():
        end -= 1
    for row in range(end, len(cells.codes)):
        text = cells.texts[cells.codes[row, 0]]
        if _FOOTNOTE.match(text) or (cells.rows[row] > cells.rows[row - 1] + 1 and " " in text):
            found.rows |= dict.fromkeys(cells.rows[row:].tolist(), "text below the data")
            found.detail(f"Left out {counted(len(cells.codes) - row, 'line')} of text below the data.")
            return cells.part(slice(row))
    return cells


def _without_addresses(rows: list[list[str]], found: Findings) -> list[list[str]]:
    """People may head the columns; and in a file with no header, the first respondent's cells do.

    Their numbers follow the alphabet, so that they do not depend on the order of the columns.
    """
    addresses = sorted(
        {hit.casefold() for row in rows for text in row if "@" in text for hit in _ADDRESS.findall(text)}
    )
    if not addresses:
        return rows
    found.change("Numbered the e-mail addresses in the header, in alphabetical order.")
    person = {address: f"Person {k}" for k, address in enumerate(addresses, 1)}
    return [[_ADDRESS.sub(lambda hit: person[hit[1].casefold()], t) if "@" in t else t for t in row] for row in rows]


def _without_title(cells: Cells, found: Findings) -> Cells:
    filled = cells.codes[:60] > 0
    left = int(np.argmax(filled.sum(axis=0) >= filled.sum(axis=0).max() / 2))  # A title may stand further left.
    count, width = filled.sum(axis=1), int(filled.sum(axis=1).max())
    reach = filled.shape[1] - filled[:, ::-1].argmax(axis=1) - left
    apart = np.diff(cells.rows[: len(filled) + 1], append=0)[: len(filled)] > 1
    top = 0
    for row in range(len(filled) - 1):
        opens_blocks = count[row] > 2 and not apart[row] and (not filled[row + 1, left] or reach[row] > count[row])
        short = count[row] == 1 or reach[row] <= max(2, width / 2) or (apart[row] and reach[row] < count[row + 1] - 1)
        lacks_corner = width == 2 and not filled[row, : left + 1].any()
        if count[row] == width or lacks_corner or not (short or cells.line(row)[0].startswith("# ")) or opens_blocks:
            break
        top = row + 1
    if top:
        found.rows |= dict.fromkeys(cells.rows[:top].tolist(), "above the header")
        found.detail(f"Left out {counted(top, 'line')} above the header.")
    return cells.part(slice(top, None)).trimmed() if top else cells


def _header(cells: Cells, found: Findings) -> tuple[list[str], list[str], list[str], int, str]:
    """Names, wording, ids, the number of header rows, and the platform."""
    first, second, third = map(cells.line, range(3))
    if cells.origin == "SPSS":
        return first, [cells.wording.get(k, name) for k, name in zip(cells.columns, first)], first, 1, "SPSS"
    imports = [re.search(r"""ImportId["']\s*:\s*["']([^"']*)""", cell, re.IGNORECASE) for cell in third]
    if any(imports):
        return first, second, [match[1] if match else name for match, name in zip(imports, first)], 3, "Qualtrics"
    words_below = any(second) and not any(map(is_number, second))
    own_ids = any(matches("v1|startdate|responseid", name) for name in first)
    if own_ids and words_below and all(second) and _words_over_numbers(cells, 0) and _unlike_answers(cells):
        names = [text if re.fullmatch(r"V\d+", name, re.IGNORECASE) else name for name, text in zip(first, second)]
        return names, second, names, 2, "Qualtrics"
    if second[0].lower() == "#q2:types":  # QIIME 2's metadata
        found.categorical = {k for k, kind in enumerate(second) if kind.lower() == "categorical"}
        return first, first, first, 2, ""
    found.categorical = {k for k, number in enumerate(cells.columns) if number in cells.categories}
    if cells.origin:  # pandas' stand-ins for empty headings
        first = [re.sub(r"^Unnamed: \d+$", "", name) for name in first]
    over_blocks = "" in first[1:] or len(set(first)) < len(first)
    no_id = not second[0] and bool(third[0])
    fuller = second.count("") <= first.count("") or no_id
    if words_below and over_blocks and fuller and _unlike_answers(cells):
        blocks: list[str] = pd.Series([text or None for text in first], dtype=object).ffill().fillna("").tolist()
        names = [top if own in _ONLY_ANSWER else own for top, own in zip(first, second)]
        wording = [
            name if own in _ONLY_ANSWER or not block else block + BLOCK_MARK + own
            for block, own, name in zip(blocks, second, names)
        ]
        return names, wording, names, 2, "SurveyMonkey" if no_id and matches(JUDGE[0], first[0]) else ""
    measured = [k for k, cell in enumerate(third) if is_number(cell)]
    if words_below and no_id and measured and all(second[k] for k in measured[1:]) and _unlike_answers(cells):
        found.detail("Left out the row of units or remarks below the header.")
        return first, first, first, 2, ""
    if words_below and all(second) and all(first) and _words_over_numbers(cells, 2) and _unlike_answers(cells):
        found.detail("The second row holds the wording of the columns.")
        return first, second, first, 2, ""
    forms = any(matches(TIMESTAMP, name) for name in first) or sum(name.endswith("]") for name in first[1:]) > 3
    coded = [_CODED.fullmatch(name) for name in first]
    wording = [hit[1] if hit else name for hit, name in zip(coded, first)] if sum(map(bool, coded)) > 5 else first
    return first, wording, first, 1, "Google Forms" if forms and any(c.endswith("]") for c in first) else ""


def _words_over_numbers(cells: Cells, least: int) -> bool:
    """Whether the second row is all different phrases, with at least some of them over columns of numbers."""
    second, below = cells.line(1), cells.codes[2:20]
    numeric = (cells.texts.plain[below] | (below == 0)).all(axis=0) & below.any(axis=0)
    phrases = sum(" " in text or "-" in text for text in second) > len(second) / 3
    return (
        phrases
        and len(set(second)) > 0.8 * len(second)
        and bool(numeric.sum() >= least)
        and not re.match(r"\d+[-/.]\d", second[0])
    )


def _unlike_answers(cells: Cells) -> bool:
    """Whether the second row's texts are mostly absent from the rows below it."""
    second = cells.codes[1][cells.codes[1] > 0]
    recurs = (cells.codes[2:200] == cells.codes[1]).any(axis=0)[cells.codes[1] > 0]
    return not cells.codes[1, 0] or bool(recurs.sum() <= len(second) / 4)


def _lacks_corner(body: Cells, names: list[str]) -> bool:
    """Whether the header lacks its first cell, as R writes it. A row that outruns the header is refused."""
    if names[-1] or len(names) < 2:
        return False
    if all(names[:-1]) and body.codes[:, -1].all():
        first, second = body.line(0)[:2]
        own = body.texts.numbers(body.codes[:, 0])
        row_names = not is_number(first) or (len(np.unique(own)) == len(own) and not (own % 1).any())
        # A first heading such as 'id' is more likely over the first column, unless the second holds labels too.
        over_second = not matches(LABEL, names[0]) or (
            body.separator != "," and (not is_number(second) or len(np.unique(body.codes[:, 1])) < len(own) / 2)
        )
        if row_names and over_second:
            return True
    if body.separator and any(names):
        row = int(body.rows[np.argmax(body.codes[:, -1] > 0)])
        raise InputError(
            f"Row {row} has more cells than the header has names. Name the last column, or put quotation marks "
            f"around any cell that holds a '{body.separator}'.",
            place=Place(row=row),
        )
    return False
