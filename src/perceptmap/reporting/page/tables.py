"""Tables and bars, ready for the page's template."""

import base64
import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from perceptmap.reporting.columns import HIGH, LOW, Column, bar_columns, columns_of, highlighted_rows, key_to_marks
from perceptmap.reporting.model import Listing
from perceptmap.reporting.plotting import Bars
from perceptmap.reporting.plotting.style import bar_colours, colour
from perceptmap.reporting.plotting.text import letters

_MOST_ROWS, _MOST_COLUMNS = 200, 100
_OPEN_ROWS = 12  # A table of more than twice as many shows these until it is unfolded.
_MOST_BYTES = 250_000  # A larger file of a table that is not shown is named, and not carried in the page.
_PRINTED_LETTERS = 105  # across a sheet of paper, in the usual type
_SMALLEST = 0.75  # the share of that size to which type may shrink


def table_of(table: Listing, highlight: Hashable | None, technical: bool) -> dict[str, Any]:
    """The table's first rows, and what must be said of the rest."""
    everything = columns_of(table, _MOST_ROWS, highlight)
    columns, count = everything[:_MOST_COLUMNS], len(table.frame)
    cut = (
        [f"These are the first {_MOST_ROWS} of {count:,} rows, and sorting orders only them."]
        if count > _MOST_ROWS
        else []
    )
    if everything != columns:
        cut.append(f"These are the first {_MOST_COLUMNS} of {len(everything):,} columns.")
    whole, folded = _part(columns, highlight), table.technical or (technical and count > _OPEN_ROWS)
    return whole | {
        "table": table,
        "count": min(count, _MOST_ROWS),
        "open_rows": _OPEN_ROWS * (count > 2 * _OPEN_ROWS),
        "folded": folded,
        "note": " ".join(filter(None, [table.note, key_to_marks(columns), *cut])),
        "printed": _printed(columns, highlight, whole["fit"]) if whole["fit"] < _SMALLEST and not folded else [],
    }


def _part(columns: list[Column], highlight: Hashable | None) -> dict[str, Any]:
    """Some columns, and how they fit across a sheet of paper."""
    texts = [column.texts() for column in columns]
    rows = zip(highlighted_rows(columns, highlight), zip(*map(_cells, columns, texts)))
    across = _across(columns, texts, upright=False)
    if upright := across > _PRINTED_LETTERS / _SMALLEST:
        across = _across(columns, texts, upright=True)
    return {
        "headings": [(column.heading or "Label", column.format is not None) for column in columns],
        "body": Markup("\n".join(f"<tr{' class=own' if own else ''}>{''.join(cells)}</tr>" for own, cells in rows)),
        "upright": upright,
        "fit": min(1.0, _PRINTED_LETTERS / max(across, 1)),
    }


def _printed(columns: list[Column], highlight: Hashable | None, fit: float) -> list[dict[str, Any]]:
    """A table too wide for paper, as parts that each begin with the columns that name the rows."""
    n_keys = sum(column.is_key for column in columns) or 1
    parts = np.array_split(np.arange(n_keys, len(columns)), math.ceil(1 / fit))
    return [_part(columns[:n_keys] + [columns[k] for k in part], highlight) for part in parts if len(part)]


def _across(columns: list[Column], texts: list[list[str]], upright: bool) -> int:
    """The letters that a row needs on paper, where the headings of numbers may stand upright to save room."""
    total = 0
    for column, cells in zip(columns, texts):
        words = [*([] if upright and column.format else column.heading.split()), *" ".join(cells).split(), ""]
        total += 2 + min(3, 2 * max(map(len, column.marks or [""]))) + min(24, max(map(letters, words)))
    return total


def _cells(column: Column, texts: list[str]) -> list[str]:
    long = " class=long" if max(map(letters, texts), default=0) > 24 else ""
    if column.is_key:
        return [f"<th scope=row{long}>{escape(text)}</th>" if text.strip() else "<td></td>" for text in texts]
    if column.format is None:
        return [f"<td{long}>{escape(text)}</td>" for text in texts]
    look = "number bold" if column.own else "number"
    if column.marks is None:
        return [f'<td class="{look}">{escape(text)}</td>' for text in texts]
    tones, width = {HIGH: " high", LOW: " low"}, max(map(len, column.marks), default=0)
    return [
        f'<td class="{look}{tones.get(mark, "")}">{escape(text)}<small style="--n:{width}">{escape(mark)}</small></td>'
        for text, mark in zip(texts, column.marks)
    ]


def download_of(table: Listing, files: Mapping[str, bytes]) -> dict[str, Any]:
    """The whole table as a link that holds its file."""
    name = f"{table.name}.csv"
    carried = table.shown or len(files[name]) <= _MOST_BYTES
    link = Markup("data:text/csv;base64," + base64.b64encode(files[name]).decode()) if carried else ""
    return {"title": table.title, "file": name, "link": link, "carried": carried, "rows": len(table.frame)}


def bars_of(drawing: Bars) -> dict[str, Any]:
    """Each bar's start and length, in percent of the room, with its value and colour."""
    values = np.nan_to_num(drawing.values.to_numpy(dtype=float, na_value=np.nan))
    low = values.min(initial=0.0)
    scale = 100 / ((values.max(initial=0.0) - low) or 1.0)
    columns = bar_columns(drawing)
    series = [
        zip((np.minimum(own, 0) - low) * scale, np.abs(own) * scale, column.texts(), bar_colours(drawing, k))
        for k, (own, column) in enumerate(zip(values.T, columns))
    ]
    return {
        "rows": list(zip(drawing.values.index, drawing.values.index.isin([drawing.highlight]), zip(*series))),
        "legend": [(column.heading, colour(k)) for k, column in enumerate(columns)] * (len(columns) > 1),
        "zero": -low * scale,
        "letters": max((letters(name) for name in drawing.values.index), default=0),
    }
