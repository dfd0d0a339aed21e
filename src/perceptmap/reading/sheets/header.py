"""Where a sheet's header is, and how many rows it has."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from perceptmap.base import InputError, Place, counted
from perceptmap.reading.cells import BLOCK_MARK, Cells, is_number
from perceptmap.reading.findings import Findings
from perceptmap.reading.values.privacy import numbered
from perceptmap.reading.values.times import is_date
from perceptmap.reading.vocabulary import LABEL, TOTAL, matches

from .codebook import Codebook
from .platforms import Header, declared
from .sheet import Sheet

_FOOTNOTE = re.compile(r"[#*]|(source|notes?|base)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:^[^<>@]*<)?([\w.+'-]+@(?:[^\W_]+[.-])+[^\W\d_]+)>?")
_ONLY_ANSWER = ("", "Response", "Open-Ended Response")  # below a question that has no rows


def find_header(cells: Cells, findings: Findings, codebook_for: Callable[[list[str]], Codebook | None]) -> Sheet:
    """The rows below the header, without titles, footnotes and repeats of the header."""
    if not cells.origin:
        cells = without_footnotes(_without_title(cells, findings), findings)
    header = declared(_header(cells, findings), cells)
    if len(cells.codes) <= header.depth:
        raise InputError("There are no rows of data below the header.")
    header, body = _without_addresses(header, findings), cells.part(slice(header.depth, None))
    if header.depth == 1 and not cells.origin and _lacks_corner(body, header.names):
        header = Header(names := ["", *header.names[:-1]], names, names)
    if codebook := codebook_for(header.names):
        header, body = codebook.labelling(header, body, findings)
    sheet = _without_repeats(Sheet.of(body, header, findings), cells.codes[: header.depth])
    if header.names[0].startswith("#") or header.platform == "QIIME 2":
        return sheet.without(sheet.holds(0, r"#(?!\d).*"), "comments")
    return _without_summaries(sheet)


def without_footnotes(cells: Cells, findings: Findings) -> Cells:
    """Without the last rows that are one cell of text, and either set apart or worded as a footnote."""
    end = len(cells.codes)
    while end > 1 and len(cells.columns) > 1 and not cells.codes[end - 1, 1:].any():
        end -= 1
    for row in range(end, len(cells.codes)):
        text = cells.texts[cells.codes[row, 0]]
        if _FOOTNOTE.match(text) or (cells.rows[row] > cells.rows[row - 1] + 1 and " " in text):
            findings.rows |= dict.fromkeys(cells.rows[row:].tolist(), "text below the data")
            findings.detail(f"Left out {counted(len(cells.codes) - row, 'line')} of text below the data.")
            return cells.part(slice(row))
    return cells


def _without_summaries(sheet: Sheet) -> Sheet:
    """Without the means and counts below a survey, which alone have a label in the first column."""
    labelled = sheet.body.codes[:, 0] > 0
    first = int(labelled.argmax())
    if first < 0.8 * len(sheet) or not any(matches(TOTAL, text) for text in sheet.texts(0)):
        return sheet
    return sheet.without(np.arange(len(sheet)) >= first, "summaries below the data")


def _without_repeats(sheet: Sheet, header_rows: np.ndarray) -> Sheet:
    """Without the header where it comes again. If its first cell differs each time, that names the block's judge."""
    codes, repeats = sheet.body.codes, np.zeros(len(sheet), dtype=bool)
    for row in header_rows:
        start = 1 if len(row) > 3 and not sheet.body.texts.plain[row].any() else 0
        telling = start + int(row[start:].argmax())
        alike = np.flatnonzero(codes[:, telling] == row[telling])
        repeats[alike[(codes[alike, start:] == row[start:]).all(axis=1)]] = True
    corners = np.append(header_rows[:1, 0], codes[repeats, 0])
    if len(header_rows) == 1 and len(set(corners.tolist()) - {0}) == len(corners) > 2:
        judges, body = corners[np.cumsum(repeats)], sheet.body
        body = replace(body, codes=np.asfortranarray(np.column_stack([codes, judges])))
        names = ["object", *sheet.header.names[1:], "judge"]
        body = replace(body, columns=np.append(body.columns, body.columns[-1] + 1))
        sheet = Sheet.of(body, Header(names, names, names), sheet.findings)
    return sheet.without(repeats, "repeats of the header")


def _without_addresses(header: Header, findings: Findings) -> Header:
    """People may head the columns; and in a file with no header, the first respondent's cells do.

    Their numbers follow the alphabet, so that they do not depend on the order of the columns.
    """
    texts = [text for text in header.names + header.wording if "@" in text]
    if not (addresses := sorted({hit.casefold() for text in texts for hit in _ADDRESS.findall(text)})):
        return header
    findings.change("Numbered the e-mail addresses in the header, in alphabetical order.")
    person = {address: f"Person {k}" for k, address in enumerate(addresses, 1)}

    def hidden(row: list[str]) -> list[str]:
        return [_ADDRESS.sub(lambda hit: person[hit[1].casefold()], text) for text in row]

    return replace(header, names=hidden(header.names), wording=hidden(header.wording), ids=hidden(header.ids))


def _without_title(cells: Cells, findings: Findings) -> Cells:
    filled = cells.codes[:60] > 0
    left = int(np.argmax(filled.sum(axis=0) >= filled.sum(axis=0).max() / 2))  # A title may stand further left.
    count, width = filled.sum(axis=1), int(filled.sum(axis=1).max())
    reach = filled.shape[1] - filled[:, ::-1].argmax(axis=1) - left
    apart = np.diff(cells.rows[: len(filled) + 1], append=0)[: len(filled)] > 1
    counted_off = (
        width > 3 and cells.line(0) == [*numbered(len(cells.columns))] and not any(map(is_number, cells.line(1)))
    )
    top = 1 if counted_off and sum(map(bool, cells.line(1))) > 1 else 0  # A row that numbers the columns is a title.
    for row in range(top, len(filled) - 1):
        opens_blocks = count[row] > 2 and not apart[row] and (not filled[row + 1, left] or reach[row] > count[row])
        short = count[row] == 1 or reach[row] <= max(2, width / 2) or (apart[row] and reach[row] < count[row + 1] - 1)
        lacks_corner = width == 2 and not filled[row, : left + 1].any()
        if count[row] == width or lacks_corner or not (short or cells.line(row)[0].startswith("# ")) or opens_blocks:
            break
        top = row + 1
    if top:
        findings.rows |= dict.fromkeys(cells.rows[:top].tolist(), "above the header")
        findings.detail(f"Left out {counted(top, 'line')} above the header.")
    return cells.part(slice(top, None)).trimmed() if top else cells


def _header(cells: Cells, findings: Findings) -> Header:
    """One row of names; or two, of which the second holds the items of each question, its wording, or units."""
    first, second, third = map(cells.line, range(3))
    stamped = ":" in first[0] and is_date(first[0]) and is_date(second[0])  # the time at which someone answered
    if not cells.origin and (stamped or all(map(is_number, first))):
        findings.change("The first row holds no names, so it was read as data and the columns are numbered.")
        return Header(names := numbered(len(first)).tolist(), names, names, depth=0, survey=stamped)
    if cells.origin:  # pandas' stand-ins for empty headings
        first = [re.sub(r"^Unnamed: \d+$", "", name) for name in first]
    typed = frozenset(k for k, number in enumerate(cells.columns.tolist()) if number in cells.categories)
    if cells.origin == "SPSS" or not any(second) or any(map(is_number, second)) or not _unlike_answers(cells):
        return Header(first, first, first, categorical=typed)
    spanning = "" in first[1:] or len(set(first)) < len(first)
    no_id = not second[0] and bool(third[0])
    own_names = any(matches("v1|startdate|responseid", name) for name in first)
    if all(second) and (all(first) or own_names) and _words_over_numbers(cells, 0 if own_names else 2):
        return Header(first, second, first, depth=2)
    if spanning and (second.count("") <= first.count("") or no_id):
        return _spanning(first, second)
    measured = [k for k, cell in enumerate(third) if is_number(cell)]
    if no_id and measured and all(second[k] for k in measured[1:]):
        findings.detail("Left out the row of units or remarks below the header.")
        return Header(first, first, first, depth=2)
    return Header(first, first, first, categorical=typed)


def _spanning(first: list[str], second: list[str]) -> Header:
    """A question stands over its first column only, and its items are below."""
    names, wording, questions, question = [], [], {}, ""
    for k, (top, own) in enumerate(zip(first, second)):
        question = top or question
        names.append(top if own in _ONLY_ANSWER else own)
        wording.append(question + BLOCK_MARK + own if question and own not in _ONLY_ANSWER else names[-1])
        if question and own not in _ONLY_ANSWER:
            questions[k] = question
    return Header(names, wording, names, depth=2, questions=questions)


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
