"""A report as a workbook: a sheet of findings and contents, then one tidy sheet a table, then the text."""

import io
import math
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from ..plotting.style import COLOURS, INK, MUTED
from .model import Listing, Report
from .tables import P_VALUES, decimals, flat, readable

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # Excel's limits, less the header
_P_VALUE = '[<0.001]"<0.001";0.000'
_WIDTH = 110  # of the text on the first sheet, in letters


def to_xlsx(report: Report) -> bytes:
    """The workbook. Numbers keep every digit, and text is never a formula or a link."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        front = book.add_worksheet("Summary")
        entries: list[tuple[str, str]] = []
        for table in report.blocks(Listing):
            name = table.name if len(table.name) <= 31 else f"{table.name[:26]}~{len(entries) + 1}"
            name += "_table" * (name.lower() in ("summary", "history"))  # Excel keeps History for itself.
            frame = flat(table.frame)
            _table(book, book.add_worksheet(name), frame.iloc[:MOST_ROWS, :MOST_COLUMNS])
            cut = len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS
            entries.append((name, f"{table.title}. {table.note}" + cut * f" Only {table.name}.csv has room for all."))
        _summary(book, front, report, entries)
    return file.getvalue()


def _summary(book: Any, sheet: Any, report: Report, entries: list[tuple[str, str]]) -> None:
    def style(**properties: object) -> Any:
        return book.add_format({"valign": "top", "text_wrap": True, "font_color": INK} | properties)

    plain, heading, link = style(), style(bold=True), style(font_color=COLOURS[0], underline=1)
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, 1, _WIDTH)
    _print_setup(sheet, wide=True)
    _text(sheet, 0, 0, report.title, style(bold=True, font_size=16, text_wrap=False))
    _text(sheet, 1, 0, report.footnote, style(font_color=MUTED, text_wrap=False))
    sheet.set_row(0, 24)
    parts = [("Findings", [("", finding) for finding in report.findings]), ("Sheets", [("", ""), *entries])]
    parts += [(s.title, [("", text) for text in s.blocks if isinstance(text, str)]) for s in report.sections]
    row = 2
    for title, lines in parts:
        if lines:
            _text(sheet, row := row + 1, 0, title, heading)
        for name, text in lines:
            if name:
                sheet.write_url(row, 0, f"internal:'{name}'!A1", link, name)
            _text(sheet, row, 1, text.strip(), plain)
            sheet.set_row(row, 3 + 15 * max(1, math.ceil(len(text) / _WIDTH)))
            row += 1


def _table(book: Any, sheet: Any, frame: pd.DataFrame) -> None:
    widths = []
    for k, (name, column) in enumerate(frame.items()):
        numeric = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
        look: dict[str, object] = {"align": "right" if numeric else "left", "indent": 1, "valign": "top"}
        _text(sheet, 0, k, str(name), book.add_format(look | {"bold": True, "bg_color": "#E8EEF3", "bottom": 1}))
        longest = max(map(len, readable(column.head(200))), default=0)
        look["text_wrap"] = longest > 70
        if pd.api.types.is_float_dtype(column):
            look["num_format"] = _P_VALUE if name in P_VALUES else f"0.{'0' * decimals(column)}".rstrip(".")
        style = book.add_format(look)
        widths.append(min(max(longest, len(str(name))) + 6, 80))
        sheet.set_column(k, k, widths[-1])
        for row, (cell, absent) in enumerate(zip(column.tolist(), column.isna().tolist()), 1):
            if absent:
                continue
            if isinstance(cell, bool | np.bool_):
                _text(sheet, row, k, "yes" if cell else "no", style)
            elif isinstance(cell, int | float | np.integer | np.floating) and abs(float(cell)) < (
                1e15 if isinstance(cell, int) else math.inf
            ):
                sheet.write_number(row, k, cell, style)
            else:  # Also a long id, which as a number would lose its last digits.
                _text(sheet, row, k, str(cell), style)
    sheet.freeze_panes(1, int(len(widths) > 4))
    if not frame.empty:
        sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
    sheet.repeat_rows(0)
    _print_setup(sheet, wide=sum(widths) > 90)


def _print_setup(sheet: Any, wide: bool) -> None:
    sheet.fit_to_pages(1, 0)
    sheet.set_header("&L&A")
    if wide:
        sheet.set_landscape()


def _text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    elif text:
        sheet.write_string(row, column, text, style)
