"""CSV, TSV and their kin."""

import csv
import io
import itertools
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...base import InputError, Place
from ...compute import Ints
from ...compute.jit import interpreted
from . import kernels
from .coded import Cells, check_cells
from .encoding import as_utf8
from .texts import Texts, cleaned, is_number

_SEPARATORS = "\t;,|"
_ONE_CELL = re.compile(r'[^\t;,|"]*|[-+]?[\d.,]+%?')
_SMALL = 50_000  # bytes that Python splits in less time than Numba takes to start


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
    codes, texts = _split(text, separator)
    rows, columns = (np.arange(size) + 1 for size in codes.shape)
    return Cells(codes, texts, rows, columns, separator=separator, encoding=encoding, notes=notes).trimmed()


def _separator(start: str) -> str:
    """The right separator parts every line alike, or else leaves the most pieces that hold no other."""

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


def _split(text: bytes, separator: str) -> tuple[Ints, Texts]:
    text = b"".join([b"1\n", text, b"\n"])  # The first line makes "1" the first code.
    view = np.frombuffer(text, np.uint8)
    lines = np.count_nonzero(view == ord("\n"))
    most = int(lines + np.count_nonzero(view == ord(separator)))
    check_cells(int(lines), most // int(lines) // (20 if separator == " " else 2))
    store, starts, widths = bytearray(len(text) + 1), np.zeros(most + 2, np.int64), np.zeros(lines, np.int32)
    flat, count = np.empty(most, np.int32), -1
    # Finding the twin of each of a large matrix's decimals would take longer than all the rest, and tell nothing.
    square = lines > 250 and 0.4 < most / lines**2 < 1.1
    # Most files have few different texts, and a small hash table stays in the processor's cache.
    whole = 2 << most.bit_length()
    for matched, size in [(2**14 if square else most + 2, min(2**16, whole)), (most + 2, whole)]:
        if count < 0:
            slots = np.zeros(size, np.int32)
            rows, count = _fastest(kernels.split, len(text))(
                text, ord(separator), matched, store, starts, slots, flat, widths
            )
    if not count:
        raise InputError(
            f"The file cannot be split into cells near row {rows}. Look there for an unclosed quotation mark.",
            place=Place(row=rows),
        )
    widths = widths[1:rows]
    check_cells(len(widths), width := int(widths.max()))
    texts, merged = _texts(store, starts[: count + 1], _fastest(kernels.parse, len(text)))
    used = flat[1 : 1 + widths.sum()] if merged is None else merged[flat[1 : 1 + widths.sum()]]
    if (widths[:-1] == width).all() and widths[-1] == 1 and not used[-1]:
        return np.asfortranarray(used[:-1].reshape(-1, width)), texts
    codes = np.zeros((len(widths), width), np.int32, order="F")
    codes[np.arange(width) < widths[:, None]] = used
    return codes, texts


def _fastest(kernel: Any, size: int) -> Callable[..., Any]:
    """A kernel, or for a small file its own source, unless the kernel is loaded already."""
    return kernel if size > _SMALL or getattr(kernel, "signatures", True) else interpreted(kernel)


def _texts(store: bytearray, starts: Ints, parse: Callable[..., Any]) -> tuple[Texts, Ints | None]:
    """The stored texts; and, if cleaning made some the same, the code that stands for each."""
    count = len(starts) - 1
    forms, point, comma = np.zeros(count, np.int8), np.empty(count), np.empty(count)
    parse(store, starts, forms, point, comma)

    def stored(codes: Ints) -> list[str]:
        lengths = starts[codes + 1] - starts[codes]
        places = np.repeat(starts[codes] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        return np.frombuffer(store, np.uint8)[places].tobytes().decode().split("\0")[:-1]

    hard, worded = np.flatnonzero(forms == kernels.HARD), np.flatnonzero(forms == kernels.WORD)
    point[hard] = [*map(float, stored(hard))]
    clean = cleaned(typed := stored(worded))
    words, merged = np.empty(count, dtype=object), None
    words[worded] = clean
    texts = Texts(words, point, comma, stored)
    if clean != typed:
        numeric = any(is_number(new) for new, old in zip(clean, typed) if new != old)
        compared = np.arange(count) if numeric else worded
        same = pd.factorize(texts[compared])[0]
        merged = np.arange(count, dtype=np.int32)
        merged[compared] = compared[np.unique(same, return_index=True)[1]][same]
    return texts, merged
