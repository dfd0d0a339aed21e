"""A table as people read it: headings in words, shares as percentages, and a verdict beside each test."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.methods.statistics import LEVEL

from .model import Format, Listing
from .nouns import JUDGES, OBJECT, with_slots
from .plotting import Bars
from .tables import decimals, readable

HIGH, LOW = "▲", "▼"

_HEADINGS = {
    "p": "p",
    "p_adjusted": "Adjusted p",
    "object_a": OBJECT.title(),
    "object_b": "Against",
    "r": "Correlation",
    "r2": "R²",
    "rv": "Agreement (RV)",
    "f": "F",
    "t": "t",
    "k": "k",
    "n": "Base",
    "n_judges": JUDGES.title(),
    "df": "df",
    "ss": "Sum of squares",
    "sd": "Standard deviation",
    "se": "Standard error",
    "within_ss": "Sum of squares within",
    "spearman": "Rank correlation",
    "unique_vaf": "Variance that only it explains",
    "dunn": "Dunn's index",
    "real_gap": "Real gap?",
    "moved": "Real move?",
    "differs": "Real difference?",
}
_SHARES = "share|cumulative|explained|probability|communality|quality|mass|first_choices|contribution|accuracy|vaf"
_OWN_VERDICTS = {"real_gap", "moved", "differs", "significant", "verdict"}


@dataclass(frozen=True, eq=False)
class Column:
    """One column, for a page, a slide or a sheet."""

    heading: str
    values: pd.Series
    format: Format | None = None  # None for text
    marks: list[str] | None = None  # by row, to stand after the value
    is_key: bool = False  # It names the row.
    alike: pd.Series | None = None  # all the numbers of a table of one measure, which share their decimals
    own: bool = False  # It is the highlighted object's.

    def decimals(self) -> int:
        """As shown: of the percentage, for a share."""
        values = (self.values if self.alike is None else self.alike).to_numpy(dtype=float, na_value=np.nan)
        if self.format in ("percent", "points"):
            return int(np.fmax.reduce(np.abs(values), initial=np.nan) < 0.1)
        return 0 if self.format == "count" else decimals(values)

    def code(self, mark: str = "") -> str:
        """The same format for a spreadsheet or a chart, with a mark after the number."""
        after = f'" {mark.replace(chr(34), "")}"' if mark else ""
        if self.format == "p":
            return f'[<0.001]"<0.001"{after};0.000{after}'
        digits = (
            f"#,##0.{'0' * self.decimals()}".rstrip(".") + ("%" if self.format in ("percent", "points") else "") + after
        )
        return f"+{digits};-{digits};{digits}" if self.format in ("signed", "points") else digits

    def texts(self) -> list[str]:
        """The cells, without their marks."""
        if self.format is None:
            return readable(self.values)
        values = self.values.to_numpy(dtype=float, na_value=np.nan).tolist()
        if self.format == "p":
            return ["" if p != p else "<0.001" if p < 0.001 else f"{p:.3f}" for p in values]
        sign = "+" if self.format in ("signed", "points") else ""
        spec = f"{sign}z,.{self.decimals()}{'%' if self.format in ('percent', 'points') else 'f'}"
        texts = ["" if value != value else format(value, spec).replace("-", "−") for value in values]
        texts = [text if text.strip("+0.%") else text.lstrip("+") for text in texts] if sign else texts
        return [text.replace("%", " pts") for text in texts] if self.format == "points" else texts


def columns_of(table: Listing, most_rows: int | None = None, highlight: Hashable | None = None) -> list[Column]:
    """The table's columns, down to some row: its named index first, then the highlighted object's if it has one."""
    head = table.frame.iloc[:most_rows]
    keys = head.index.names if any(head.index.names) else []
    named = [
        *((name, head.index.get_level_values(k).to_series(name=name)) for k, name in enumerate(keys)),
        *head.items(),
    ]
    labelled = table.labelled or any(head.columns.names)
    ours = set() if labelled else set(head.columns)
    test = None if ours & _OWN_VERDICTS else next((name for name in ("p_adjusted", "p") if name in ours), None)
    marks = {} if table.marks is None else dict(_aligned(table.marks, head).items())
    columns, headings, alike = [], headings_of(table), _one_measure(table, head)
    for k, (name, values) in enumerate(named):
        is_key = k < len(keys)
        typed = labelled and not is_key
        signs = [*map(_mark, marks[name])] if name in marks and not is_key else None
        kind = None if is_key else _format(table, name, values, typed)
        own = typed and highlight is not None and name == highlight and head.columns.name in (None, "object")
        if is_key and name in ("axis", "dimension", "component"):
            values = values.map(lambda cell: _in_words(cell) if re.fullmatch(r"dim\d+", str(cell)) else cell)
        columns.append(Column(headings[name], values, kind, signs, is_key, alike, own))
        if name == test and table.verdicts and not is_key and values.notna().any():
            p = values.to_numpy(dtype=float, na_value=np.nan)
            columns.append(
                Column("Verdict", pd.Series(np.select([p <= LEVEL, p > LEVEL], table.verdicts, "Not tested")))
            )
    return sorted(columns, key=lambda column: (not column.is_key, not column.own))


def _one_measure(table: Listing, head: pd.DataFrame) -> pd.Series | None:
    """The cells of a table that has a column for each object, segment or the like."""
    if not any(head.columns.names) or not all(map(pd.api.types.is_float_dtype, head.dtypes)):
        return None
    mixed = isinstance(table.formats, Mapping) and table.formats
    return None if mixed or head.columns.name in ("attribute", "variable") else _cells(head)


def _cells(frame: pd.DataFrame) -> pd.Series:
    return pd.Series(frame.to_numpy(dtype=float, na_value=np.nan).ravel())


def bar_columns(drawing: Bars) -> list[Column]:
    """The values of each series of bars."""
    kind: Format = "percent" if drawing.percent else "number"
    if not drawing.percent and (drawing.values.fillna(0) % 1 == 0).all(axis=None):
        kind = "count"
    return [Column(str(name), values, kind, alike=_cells(drawing.values)) for name, values in drawing.values.items()]


def headings_of(table: Listing) -> dict[Any, str]:
    """By the name of each column, and of each level of the index."""
    frame, typed = table.frame, table.labelled or any(table.frame.columns.names)
    headings = {name: _as_typed(name) if typed else _in_words(name) for name in frame.columns}
    return {name: _in_words(name) for name in frame.index.names} | headings | dict(table.headings)


def highlighted_rows(columns: list[Column], highlight: Hashable | None) -> list[bool]:
    """Which rows are those of the highlighted object."""
    rows = np.zeros(len(columns[0].values) if columns else 0, dtype=bool)
    for column in columns if highlight is not None else ():
        if column.values.name in ("object", "object_a", "object_b"):
            rows |= column.values.isin([highlight]).to_numpy()
    return rows.tolist()


def with_letters(table: Listing) -> pd.DataFrame:
    """The frame, and after it a column for the letters of each column that has them. Its numbers stay numbers."""
    if table.marks is None or any(map(pd.api.types.is_numeric_dtype, table.marks.dtypes)):
        return table.frame
    letters = _aligned(table.marks, table.frame).rename(columns="{} letters".format)
    return pd.concat([table.frame, letters.set_axis(table.frame.index)], axis=1)


def key_to_marks(columns: list[Column]) -> str:
    """A sentence on the signs in a table, if it has any."""
    used = any({HIGH, LOW} & set(column.marks or ()) for column in columns)
    return f"{HIGH} is significantly high, and {LOW} significantly low." if used else ""


def _aligned(marks: pd.DataFrame, head: pd.DataFrame) -> pd.DataFrame:
    return marks.iloc[: len(head)] if marks.index[: len(head)].equals(head.index) else marks.reindex(head.index)


def _mark(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if pd.isna(cell) or not cell else HIGH if cell > 0 else LOW


def _as_typed(name: object) -> str:
    return ": ".join(str(part) for part in name if part != "") if isinstance(name, tuple) else str(name)


def _in_words(name: object) -> str:
    if name is None:
        return "Label"
    if name in _HEADINGS:
        return _HEADINGS[str(name)]
    if not (isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_]*", name)):
        return _as_typed(name)
    return with_slots(re.sub(r"\bdim(\d+)", r"dimension \1", name.replace("_", " ")).capitalize())


def _format(table: Listing, name: Any, values: pd.Series, typed: bool) -> Format | None:
    if pd.api.types.is_bool_dtype(values) or not pd.api.types.is_numeric_dtype(values):
        return None
    if isinstance(table.formats, Mapping) and name in table.formats:
        return table.formats[name]
    if not typed and re.fullmatch(r"p|p_adjusted|\w+_p", str(name)):
        return "p"
    if isinstance(table.formats, str):
        return table.formats
    if pd.api.types.is_integer_dtype(values):
        return "count"
    share = not typed and re.search(f"(^|_)({_SHARES})($|_)", str(name)) and not (values.abs() > 1 + 1e-9).any()
    return "percent" if share else "number"
