"""Dates among the metadata, as quantities."""

import re
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from perceptmap.base import Note
from perceptmap.data.metadata import is_categorical
from perceptmap.reading.values.times import days, is_date


def with_dates(
    frame: pd.DataFrame, notes: list[str], *, factors: Collection[Hashable] = (), quantities: Collection[Hashable] = ()
) -> pd.DataFrame:
    """With dates that are written as text made days since the first.

    Dates that each serve two objects or more, on average, are occasions. They stay groups unless among `quantities`.
    A cell that is no date stays as it is, like a stray word among numbers.
    """
    frame = frame.copy(deep=False)
    for k, (name, column) in enumerate([*frame.items()]):
        if name in factors or is_categorical(column) or column.dtype.kind != "O":
            continue
        if not any(is_date(str(cell).strip()) for cell in column.unique()[:50]):
            continue
        texts = column.dropna().astype(str).str.strip()
        texts = texts[~texts.isin(["", "NA"])]
        occasions = texts.nunique() <= len(texts) / 2 and name not in quantities
        if occasions or 2 * sum(map(is_date, texts.iloc[:50])) <= len(texts.iloc[:50]):
            continue
        if (found := _days(texts)).isna().mean() < 0.5:  # Otherwise they are codes, such as 12-34-56.
            cells = (found - found.min()).astype(object).where(found.notna(), texts)
            frame.isetitem(k, cells.reindex(frame.index).infer_objects().to_numpy())
            notes.append(Note(f"'{name}' was taken as a quantity: the days since its first date."))
    return frame


def _days(texts: pd.Series) -> pd.Series:
    """Since 1970, with any time of day as a fraction."""
    clocks = [re.search(r"[ T]([01]\d|2[0-3]):([0-5]\d)(?![:\d]*\s*[AaPp])", text) for text in texts]
    hours = np.array([int(clock[1]) + int(clock[2]) / 60 if clock else 0 for clock in clocks])
    return pd.Series(days(texts.tolist()) + hours / 24, texts.index)
