"""Numbers in a file's own convention: decimal commas or points, and grouped thousands."""

import numpy as np

from perceptmap.base import Remedy
from perceptmap.compute import Floats, Ints
from perceptmap.reading.cells import number
from perceptmap.reading.options import Options, items
from perceptmap.reading.values.words import is_blank

from .block import Block


def numerals(block: Block, options: Options) -> Floats:
    """The number that each of the sheet's texts in the block stands for, by code; NaN for the others."""
    used, table = block.counts[0], np.full(len(block.cells.texts), np.nan)
    point, comma = block.cells.texts.readings(used)
    either = np.abs(point - comma) > 0  # 1,234 or 1.234
    mark = options.decimal or (_decimal_mark(block, point, comma, used[either]) if either.any() else ".")
    first, second = (point, comma) if mark == "." else (comma, point)
    table[used] = np.where(np.isnan(first), second, first)
    return table


def measurements(block: Block, options: Options) -> Floats:
    """Cells that must be numbers, or missing."""
    table, used, texts = numerals(block, options), block.counts[0], block.cells.texts
    missing = items(options.missing)
    if wrong := [k for k in used[np.isnan(table[used])] if texts[k] not in missing and not is_blank(texts[k])]:
        raise block.error(wrong, "is not a number. Correct it, or leave the cell empty if the value is missing.")
    if missing:
        table[np.isin(table, [number(text) for text in missing])] = np.nan
    return table.take(block.codes.T).T


def _decimal_mark(block: Block, point: Floats, comma: Floats, doubtful: Ints) -> str:
    """The mark that the other numbers use, or else the one that goes with the file's separator."""
    separator = block.cells.separator
    only_point, only_comma = (np.isnan(comma) & ~np.isnan(point)).any(), (np.isnan(point) & ~np.isnan(comma)).any()
    if only_point != only_comma and (separator or only_comma):
        return "." if only_point else ","
    commas = {"," in text for text in block.cells.texts[doubtful]}
    if not only_comma and (separator == "," or (commas == {False} and separator != ";")):
        return "."
    if not only_point and separator == ";" and commas == {True}:
        return ","
    raise block.error(
        doubtful,
        "could hold decimals or thousands.",
        Remedy("If the decimal mark is a point", decimal="."),
        Remedy("If it is a comma", decimal=","),
    )
