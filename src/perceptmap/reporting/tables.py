"""Tables as text: for reading, as CSV, and searched for a label that was typed."""

import re

import numpy as np
import pandas as pd

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats

# What a spreadsheet would run. Numbers, and labels of dots and dashes alone, are harmless.
_FORMULA = re.compile(r"(?![-+]?[\d.]+$|[-.]+$)\s*[=+\-@]|[\t\r]")


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its index, if named, as leading columns."""
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)


def to_csv(frame: pd.DataFrame) -> bytes:
    """CSV that opens safely in a spreadsheet: text that would run as a formula gets a leading apostrophe."""
    table = flat(frame).rename(columns=_defused)
    for k, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            table.isetitem(k, table.iloc[:, k].map(_defused).to_numpy())
    text = table.to_csv(index=False, lineterminator="\r\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8.


def readable(column: pd.Series) -> list[str]:
    """A column's cells as text, numbers with the same few decimals."""
    if pd.api.types.is_bool_dtype(column):
        return ["" if pd.isna(cell) else "yes" if cell else "no" for cell in column]
    if not pd.api.types.is_float_dtype(column):
        return ["" if pd.isna(cell) else str(cell) for cell in column]
    values = column.to_numpy(dtype=float, na_value=np.nan)
    places = decimals(values)
    return ["" if np.isnan(value) else f"{value:z,.{places}f}" for value in values]


def decimals(values: Floats) -> int:
    """Enough decimals for three digits of the largest number, and two of a typical one that is far smaller."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    largest, typical = np.floor(np.log10([sizes.max(), np.sort(sizes)[len(sizes) // 4]])) if len(sizes) else (0, 0)
    places = int(np.clip(max(2 - largest, min(1 - typical, 5 - largest)), 0, 12))
    return 2 if places > 2 and np.array_equal(sizes, sizes.round(2)) else places  # They were rounded already.


def find_label(typed: object, labels: pd.Index, what: str) -> int:
    """The position of a label as a user typed it: exactly or, if that leaves no doubt, in another letter case."""
    texts = [str(label) for label in labels.tolist()]
    if str(typed) in texts:
        return texts.index(str(typed))
    wanted = str(typed).strip().casefold()
    if len(like := [k for k, text in enumerate(texts) if text.strip().casefold() == wanted]) == 1:
        return like[0]
    raise InputError(f"The map has no {what} called '{typed}'. Choose from {quoted(texts, 80)}.")


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
