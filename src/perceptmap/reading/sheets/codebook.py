"""Labels for a file of codes: a row for each variable with its wording, and perhaps one for each of its values."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from perceptmap.base import InputError, counted
from perceptmap.base.choices import DATA_SUFFIXES
from perceptmap.reading.cells import Cells, Source, is_number, load
from perceptmap.reading.cells.coded import column_of
from perceptmap.reading.findings import Findings
from perceptmap.reading.options import Options, is_none
from perceptmap.reading.vocabulary import key, matches

from .platforms import Header

_LISTED_VALUE = re.compile(r"(?:^|[;|,]\s*|\s)(-?\d+)\s*[=:]\s*(.+?)(?=(?:[;|,]\s*|\s)-?\d+\s*[=:]|$)")  # 1=Yes; 2=No


@dataclass(frozen=True)
class Codebook:
    """The wording of variables, and the labels of their values, by the `key` of each variable's name."""

    wording: dict[str, str]
    values: dict[str, dict[str, str]]

    @classmethod
    def of(cls, book: Cells, names: list[str]) -> Self | None:
        """The codebook on a sheet, if one of its first columns lists mostly the data's `names`."""
        if len(book.codes) > 20 * len(names) + 20 or not 1 < len(book.columns) <= 20:
            return None
        rows, known = book.texts[book.codes].tolist(), {key(name) for name in names if name and not is_number(name)}
        listed = [{key(row[k]) for row in rows if row[k]} for k in range(min(3, len(book.columns)))]
        at = max(range(len(listed)), key=lambda k: len(listed[k] & known))
        if len(listed[at] & known) < max(2, min(len(listed[at]), len(known)) / 2):
            return None
        named = [row for row in rows if key(row[at]) in known]
        worded = [k for k in range(len(book.columns)) if k != at and _holds_wording([row[k] for row in named])]
        headed = [k for k in worded if matches("(?:variable|field)?label|question(?:text)?|wording", rows[0][k])]
        values = _value_labels(rows, at)
        if not worded and not values:
            return None
        return cls({key(row[at]): row[k] for k in (headed or worded)[:1] for row in named[::-1] if row[k]}, values)

    def labelling(self, header: Header, body: Cells, findings: Findings) -> tuple[Header, Cells]:
        """The header with the wording, and the cells with their labels."""
        keys = [key(name) for name in header.names]
        header = replace(
            header,
            wording=[
                self.wording.get(k, text) if text == name else text
                for k, name, text in zip(keys, header.names, header.wording)
            ],
        )
        labelled = sum(name in self.wording or name in self.values for name in keys)
        findings.detail(f"Took the labels of {counted(labelled, 'column')} from the codebook.")
        if not self.values.keys() & set(keys):
            return header, body
        columns = []
        for name, codes in zip(keys, body.codes.T):
            (places, used), labels = column_of(codes), self.values.get(name, {})
            texts = [f"{text} = {labels[text]}" if text in labels else text for text in body.texts[used]]
            columns.append((places, np.array(texts, dtype=object)))
        cells = Cells.of(columns, [["heading"] * len(keys)]).part(slice(1, None))
        return replace(header, labelled=True), replace(body, codes=cells.codes, texts=cells.texts)


def codebook_for(
    names: list[str], others: list[Cells], source: Source | np.ndarray, options: Options
) -> Codebook | None:
    """The one in the file or on the sheet that the user named; or else on one of the workbook's `others`."""
    given = options.codebook
    if given is not None and not is_none(given):
        on_a_sheet = isinstance(given, str) and not given.lower().endswith(DATA_SUFFIXES)
        books = load(source, Options(sheet=given)) if on_a_sheet else load(given, Options())
        others = books if isinstance(books, list) else []
    elif given is not None or 2 * sum(" " in name for name in names) > len(names):  # Those are labels already.
        return None
    found = [book for cells in others if (book := Codebook.of(cells, names))]
    if given is not None and not found:
        raise InputError(
            "lists none of the file's columns. It needs their names, and beside each its label.", option="codebook"
        )
    wording = {name: text for book in found[::-1] for name, text in book.wording.items()}
    return (
        Codebook(wording, {name: own for book in found[::-1] for name, own in book.values.items()}) if found else None
    )


def _holds_wording(texts: list[str]) -> bool:
    """Whether cells are words that mostly differ, unlike a column of types or of values."""
    words = {text for text in texts if text and not is_number(text) and not _LISTED_VALUE.match(text)}
    return len(words) > len(texts) / 2 or (len(words) > 1 and max(map(len, words)) > 20)


def _value_labels(rows: list[list[str]], at: int) -> dict[str, dict[str, str]]:
    """From a cell such as '1=Yes; 2=No', or from a row for each code with its label beside it."""
    values: dict[str, dict[str, str]] = {}
    variable = ""
    for row in rows:
        variable, rest = key(row[at]) if row[at] else variable, row[at + 1 :]
        pairs = [pair for text in rest if _LISTED_VALUE.match(text) for pair in _LISTED_VALUE.findall(text)]
        beside = [(a, b) for a, b in pairwise(rest) if re.fullmatch(r"-?\d+", a) and b and not is_number(b)]
        values.setdefault(variable, {}).update(pairs or beside[-1:])
    return {variable: labels for variable, labels in values.items() if len(labels) > 1}
