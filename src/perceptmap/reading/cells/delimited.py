"""CSV, TSV and their kin."""

import csv
import io
import itertools
import math
import re
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError
from perceptmap.compute import Floats

from .coded import Cells, Column, check_cells, column_of
from .encoding import as_utf8
from .texts import is_number

_SEPARATORS = "\t;,|"
_ONE_CELL = re.compile(r'[^\t;,|"]*|[-+]?[\d.,]+%?')
_POINT = re.compile(r"-?[1-9]?\d")
_SMALL = 50_000  # bytes that the csv module splits in less time than pandas takes to start
_HEAD = 16  # rows of a larger file that are kept as text: its titles and header, and a sample of its data
_UNCLOSED = "The file cannot be split into cells. Look for an unclosed quotation mark, or save it again as CSV."


def read_delimited(content: bytes, encoding: str | None) -> Cells:
    """The cells of a text file."""
    text, encoding, notes = as_utf8(content, encoding)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if text.startswith(b"```"):  # pasted with its Markdown fence
        text = re.sub(b"(?m)^```.*", b"", text)
    if declared := re.match(rb'"?sep=(.)"?[\t;, ]*(?=\n)', text, re.IGNORECASE):
        separator, text = chr(declared[1][0]), text[declared.end() :]
    else:
        text = _unwrapped(text)
        separator = _separator(text[:20_000].decode(errors="ignore"))
    if separator == " ":
        text = re.sub(b"(?m) +$", b"", text)
    try:
        head, body, numbers = _split(text, separator)
    except (csv.Error, pd.errors.ParserError):
        raise InputError(_UNCLOSED) from None
    return Cells.of(body, head, numbers=numbers, separator=separator, encoding=encoding, notes=notes)


def _separator(start: str) -> str:
    """The right one stands between quoted cells, parts every line alike, or leaves the most pieces with no other."""

    if quoted := re.match(rf'"(?:[^"]|"")*"([{_SEPARATORS}])"', start):
        return quoted[1]

    def pieces(mark: str) -> tuple[bool, int]:
        lines = csv.reader(io.StringIO(start), delimiter=mark, skipinitialspace=True)
        rows = [row for row in itertools.islice(lines, 26) if row]
        count = sum(bool(_ONE_CELL.fullmatch(cell)) for row in rows if len(row) > 1 for cell in row[:200])
        return count > 0 and len(rows) > 3 and len(set(map(len, rows[:-1]))) == 1, count

    found = {mark: pieces(mark) for mark in _SEPARATORS if mark in start}
    return max(found, key=found.__getitem__) if any(count for _, count in found.values()) else " "


def _unwrapped(text: bytes) -> bytes:
    """A PHYLIP matrix, which starts with its size and may wrap its rows, with a line for each row."""
    if not (size := re.match(rb"\s*(\d+)[ \t]*\n(?=[^,;\n]*\n)", text)) or (n := int(size[1])) < 3:
        return text
    words = text[size.end() :].split()
    if n <= 500 and len(words) not in (n * (n + 1), n * (n + 1) // 2, n * (n + 3) // 2):  # Names may hold spaces.
        words = re.findall(rb"(?m)^[^\s\d.-]\S*(?: [^\s\d.-]\S*)*|\S+", text[size.end() :])
    if n > len(words) or len(words) not in (n * (n + 1), n * (n + 1) // 2, n * (n + 3) // 2):
        return text
    lengths = [n + 1] * n if len(words) == n * (n + 1) else np.arange(n) + 1 + (len(words) > n * (n + 1) // 2)
    if all(is_number(word.decode()) for word in words[:50]) and len(text.strip().split(b"\n")) > len(words):
        return text  # a column of numbers
    ends = np.cumsum([0, *lengths])
    rows = [[b"", *(words[start] for start in ends[:-1])], *(words[a:b] for a, b in itertools.pairwise(ends))]
    return b"\n".join(map(b"\t".join, rows))


def _split(text: bytes, separator: str) -> tuple[list[list[Any]], list[Column | None], Floats | None]:
    """The first rows as text, and the columns below them. Those of numbers come as one matrix."""
    lines = text.split(b"\n")
    if separator == " ":
        width = max(len(line.split()) for line in lines)
    else:  # Separators within quotation marks only add empty columns.
        width = max(map(bytes.count, lines, itertools.repeat(separator.encode()))) + 1
    check_cells(len(lines), width)
    stream = io.BytesIO(text + b"\n\n")
    rows = csv.reader(map(bytes.decode, stream), delimiter=separator, skipinitialspace=True)
    head: list[list[Any]] = list(itertools.islice(rows, _HEAD if len(text) > _SMALL else None))
    if not re.compile(rb"\S").search(text, stream.tell()):
        if stream.tell() == len(text) + 2 and head[-1]:  # The empty line at the end was taken into a cell.
            raise InputError(_UNCLOSED)
        return head, [], None
    width = max(width, *map(len, head))
    decimal, measured = _measured(head[_HEAD // 2 :], separator)
    as_typed = [k for k in range(width) if k not in measured]
    # Any dtype makes pandas wrap every column by itself, which is slower than converting a few.
    typed: Any = (
        {"converters": dict.fromkeys(as_typed, str)}
        if 50 * len(as_typed) < width
        else {"dtype": dict.fromkeys(as_typed, object)}
    )
    frame = pd.read_csv(
        stream,
        sep=r"\s+" if separator == " " else separator,
        names=range(width),
        decimal=decimal,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        **typed,
    )
    if not isinstance(frame.index, pd.RangeIndex):
        raise InputError(_UNCLOSED)
    for row in head[1:]:  # Its numbers must equal their twins below.
        places = [k for k in measured if k < len(row) and decimal in row[k]]
        values = pd.to_numeric(np.array([row[k].replace(decimal, ".") for k in places], object), errors="coerce")
        for k, value in zip(places, values.tolist()):
            row[k] = row[k] if math.isnan(value) else value
    numeric = np.array([dtype.kind in "fi" for dtype in frame.dtypes])
    body = [None if own else column_of(frame[k].to_numpy()) for k, own in enumerate(numeric)]
    return head, body, frame.loc[:, numeric].to_numpy(float).T


def _measured(rows: list[list[Any]], separator: str) -> tuple[str, set[int]]:
    """The decimal mark, and the columns that pandas may read as numbers. Labels such as 007 must stay as typed."""
    columns = [set(cells) - {""} for cells in itertools.zip_longest(*rows, fillvalue="")]
    points = {k for k, cells in enumerate(columns) if k > 1 and cells and all(map(_POINT.fullmatch, cells))}
    for mark in ".,":
        numeral = re.compile(rf"-?(?:0|[1-9]\d{{0,6}})(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?")
        either = re.compile(rf"-?[1-9]\d{{0,2}}[{mark}]\d{{3}}|-?\d+")  # 1.234 may hold thousands.
        measured = {
            k
            for k, cells in enumerate(columns)
            if k and all(map(numeral.fullmatch, cells)) and (mark in "".join(cells) or len(columns) > 200)
            if separator == "," or not all(map(either.fullmatch, cells))
        }
        if measured:
            return mark, measured | (points if separator == "," else set())
    return ".", points if separator == "," else set()
