"""CSV, TSV and their kin."""

import csv
import io
import itertools
import re

import pandas as pd

from ...base import InputError
from .grid import Grid, check_cells

# Sampling one character leaves the library nothing to prefer, so it takes the first encoding that fits every byte.
_ENCODINGS = {"cp_isolation": ["utf_8", "utf_16", "cp1252"], "steps": 1, "chunk_size": 1, "preemptive_behaviour": False}
_SEPARATORS = "\t;,|"
_ONE_CELL = re.compile(r'[^\t;,|"]*|[-+]?[\d.,]+%?')


def read_delimited(content: bytes, encoding: str | None) -> Grid:
    """The cells of a text file."""
    text = _decoded(content, encoding)
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if text.startswith("```"):  # pasted with its Markdown fence
        text = re.sub("(?m)^```.*", "", text)
    if declared := re.match(r'"?sep=(.)"?[\t;, ]*(?=\n)', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda mark: _cells_found(_sample(text, mark)))
        if not _cells_found(_sample(text, separator)):
            separator, text = " ", re.sub("(?m) +$", "", text)
    check_cells(text.count("\n"), 1)
    marks = [line.count(separator) for line in text.split("\n")]
    width = max(1 + max(marks), *map(len, _sample(text, separator)), 2)
    check_cells(len(marks) - 1, width)
    try:
        frame = pd.read_csv(
            io.BytesIO((separator.join(map(str, range(width))) + "\n" + text).encode()),
            sep=separator,
            dtype=object,
            na_filter=False,
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except ValueError as error:
        place = re.search(r"(row|line) (\d+)", str(error))
        near = f" near row {int(place[2]) - (place[1] == 'line')}" if place else ""
        raise InputError(
            f"The file cannot be split into cells{near}. Look there for an unclosed quotation mark."
        ) from None
    return Grid.of(frame.to_numpy(), separator=separator)


def _decoded(content: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    try:
        text = content.decode(encoding) if encoding else str(from_bytes(content, **_ENCODINGS).best() or "\0")  # type: ignore[arg-type]
    except (LookupError, UnicodeError):
        raise InputError(f"The file cannot be read in the encoding '{encoding}'. Check --encoding.") from None
    if "\0" in text and text.count("\0") > len(text) / 10:
        raise InputError(
            "The file is not a workbook, an SPSS file, or text in UTF-8, UTF-16 (with its mark) or Windows-1252. "
            "Save it as CSV UTF-8, or name its encoding with --encoding."
        )
    return text.removeprefix("\ufeff").replace("\0", "")


def _sample(text: str, separator: str) -> list[list[str]]:
    # Shorter than the longest cell that the csv module takes.
    rows = csv.reader(io.StringIO(text[:130_000]), delimiter=separator, skipinitialspace=True)
    return list(itertools.islice(rows, 25))


def _cells_found(rows: list[list[str]]) -> int:
    """The right separator leaves the most pieces that hold no other."""
    return sum(bool(_ONE_CELL.fullmatch(cell)) for row in rows if len(row) > 1 for cell in row)
