"""The design of a long file: the factors that the objects are made of, and when each was served."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data.panel import MAX_POSITION
from perceptmap.reading.findings import Findings
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import worded
from perceptmap.reading.values.words import is_blank

from .entries import Entries
from .labels import required_labels


def servings_of(entries: Entries, seen: Bools, index: pd.Index) -> pd.DataFrame | None:
    """The session and the order of the entries that were `seen`, whose judges and objects are in the `index`."""
    sheet, rows = entries.sheet, entries.row[seen]
    recipe, columns = sheet.findings.recipe, dict[str, Any]()
    if recipe.layout != "long":
        return None
    if sessions := sheet.at(recipe.columns("replicate") + recipe.columns("session")):
        columns["session"] = _sessions(sheet, sessions).array[rows]
    for column in sheet.at(recipe.columns("order")):
        columns["order"] = _positions(sheet, column)[rows]
    if not columns:
        return None
    if index.nlevels == 2:
        index = pd.MultiIndex.from_arrays([*map(index.get_level_values, (0, 1)), np.ones(len(index), np.int64)])
    return pd.DataFrame(columns, index)


def factors_of(entries: Entries, seen: Bools, served: bool) -> pd.DataFrame | None:
    """Objects by the columns that name them. One column is a factor only beside the terms of what was `served`."""
    sheet, objects = entries.sheet, entries.objects[entries.object[seen]]
    titles, judges = (sheet.findings.recipe.columns(role) for role in ("object", "judge"))
    if sheet.findings.recipe.layout != "long" or len(titles) == 1:
        return pd.DataFrame({titles[0]: objects.unique()}, objects.unique()) if served else None
    quiet, columns = replace(sheet, findings=Findings(sheet.options)), {}
    for title, column in zip(titles, sheet.at(titles)):
        numbers, labels = required_labels(quiet, column, sheet.at(judges or titles)[-1])
        columns[title] = labels[numbers[entries.row[seen]]]
    factors = pd.DataFrame(columns, objects)
    if (factors.groupby(level=0).nunique() > 1).any(axis=None):
        sheet.findings.change(f"Did not test {quoted(titles)} as factors, since objects that differ in them are one.")
        return None
    return factors[~objects.duplicated()]


def _sessions(sheet: Sheet, columns: list[int]) -> pd.Series:
    """A label for each row, or none where a cell is empty."""
    parts = []
    for column in columns:
        numbers, labels = sheet.labels(column)
        if len(labels) == (numbers >= 0).sum() <= len(numbers) / 2:  # Each stands once, above its rows.
            numbers = np.maximum.accumulate(numbers)
        parts.append(pd.Series(labels.astype(str)).reindex(numbers).reset_index(drop=True))
    return parts[0].str.cat(pd.concat(parts[1:], axis=1), sep=" ") if len(parts) > 1 else parts[0]


def _positions(sheet: Sheet, column: int) -> Floats:
    """From 1, even if the file counts from 0. NaN where none is given."""
    numbers, codes = sheet.numbers(column), sheet.body.codes[:, column]
    blank = [code for code in np.unique(codes[np.isnan(numbers)]) if not code or is_blank(sheet.body.texts[code])]
    if (wrong := ~np.isin(codes, blank) & ~np.isin(numbers, np.arange(MAX_POSITION))).any():
        place = sheet.place(int(wrong.argmax()), column)
        raise InputError(
            f"The serving position in {worded(place)} is not a whole number from 0 to {MAX_POSITION - 1}. Correct it.",
            Remedy("To read no serving order", order="none"),
            place=place,
        )
    return numbers + (sheet.body.texts.numbers(sheet.unfiltered.counts_in(column)[0]) == 0).any()
