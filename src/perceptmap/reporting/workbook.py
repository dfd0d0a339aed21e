"""A report as a workbook: a sheet of findings and contents, then one tidy sheet a table, then the text."""

import io
import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import xlsxwriter

from .columns import HIGH, LOW, Column, columns_of, highlighted_rows, key_to_marks
from .model import Listing, Report, Section
from .plotting.style import COLOURS, INK, MUTED, tint
from .plotting.text import printable

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # Excel's limits, less the header
_MOST_TECHNICAL = 2000  # rows; a longer technical table is left to its CSV file
_WIDTH = 110  # of the text on the first sheet, in letters
_WRAPPED = 70  # letters, from which a cell wraps


def to_xlsx(report: Report) -> bytes:
    """The workbook. Numbers keep every digit, and text is never a formula or a link."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        front, style = book.add_worksheet("Summary"), cache(lambda **look: book.add_format(look))
        entries: list[tuple[str, str]] = []
        tables = [(block, s) for s in report.sections for block in s.blocks if isinstance(block, Listing)]
        for table, section in sorted(tables, key=lambda entry: _rank(*entry)):
            about = f"{table.title}. {table.note} {table.footnote or section.footnote}"
            handed_over = table.name == "membership" and table.shown  # It is joined to the client's own data.
            if (table.technical or section.technical) and len(table.frame) > _MOST_TECHNICAL and not handed_over:
                entries.append(("", f"{about} Its {len(table.frame):,} rows are in {table.name}.csv."))
                continue
            name = table.name if len(table.name) <= 31 else f"{table.name[:26]}~{len(entries) + 1}"
            if name.lower() in ("summary", "history"):
                name += "_table"  # Excel keeps History for itself.
            columns = columns_of(table, MOST_ROWS, report.highlight)
            _table(sheet := book.add_worksheet(name), columns[:MOST_COLUMNS], report.highlight, style)
            whom = report.in_full(table.footnote or section.footnote)
            sheet.set_footer("&L&8 " + printable(whom)[:120].replace("&", "&&"))
            cut = len(table.frame) > MOST_ROWS or len(columns) > MOST_COLUMNS
            entries.append(
                (
                    name,
                    f"{about} {key_to_marks(columns)}" + (f" Only {table.name}.csv has room for all." if cut else ""),
                )
            )
        _summary(book, front, report, [(name, " ".join(text.split())) for name, text in entries])
    return file.getvalue()


def _rank(table: Listing, section: Section) -> int:
    """What the page shows comes first, then its technical part, then what only programs need."""
    return 2 if not table.shown else int(table.technical or section.technical)


def _summary(book: Any, sheet: Any, report: Report, entries: list[tuple[str, str]]) -> None:
    def style(**properties: object) -> Any:
        return book.add_format({"valign": "top", "text_wrap": True, "font_color": INK} | properties)

    plain, heading, link = style(), style(bold=True), style(font_color=COLOURS[0], underline=1)
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, 1, _WIDTH)
    _print_setup(sheet, 28 + _WIDTH)
    write_text(sheet, 0, 0, report.title, style(bold=True, font_size=16, text_wrap=False))
    write_text(
        sheet,
        1,
        0,
        (f"{report.subtitle}. " if report.subtitle else "") + report.in_full(),
        style(font_color=MUTED, text_wrap=False),
    )
    sheet.set_row(0, 24)
    parts = [
        ("Findings", [("", finding) for finding in (*report.warnings, *report.findings)]),
        ("Sheets", [("", ""), *entries]),
    ]
    parts += [(s.title, [("", text) for text in s.blocks if isinstance(text, str)]) for s in report.sections]
    row = 2
    for title, lines in parts:
        if lines:
            write_text(sheet, row := row + 1, 0, title, heading)
        for name, text in lines:
            if name:
                sheet.write_url(row, 0, f"internal:'{name}'!A1", link, name)
            write_text(sheet, row, 1, text.strip(), plain)
            sheet.set_row(row, 3 + 15 * max(1, math.ceil(len(text) / _WIDTH)))
            row += 1


def _table(sheet: Any, columns: list[Column], highlight: Hashable | None, style: Callable[..., Any]) -> None:
    widths, own = [], highlighted_rows(columns, highlight)
    lines = np.ones(len(own))
    for k, column in enumerate(columns):
        look: dict[str, object] = {"align": "right" if column.format else "left", "indent": 1, "valign": "top"}
        write_text(sheet, 0, k, column.heading, style(**look, bold=True, bg_color="#E8EEF3", bottom=1, text_wrap=True))
        longest = max(map(len, replace(column, values=column.values.head(200)).texts()), default=0)
        longest += max(map(len, column.marks or [""]))
        widths.append(min(max(longest, min(len(column.heading), 24)) + 6, 80))
        sheet.set_column(k, k, widths[-1])
        if longest > _WRAPPED:
            lines = np.maximum(lines, np.ceil([len(text) / _WRAPPED for text in column.texts()]))
        looks = list(zip(column.marks or [""] * len(own), own))
        styles = {
            (mark, bold): style(**look, **_look(column, mark), bold=bold or column.own, text_wrap=longest > _WRAPPED)
            for mark, bold in dict.fromkeys(looks)
        }
        for row, (cell, absent, key) in enumerate(zip(column.values.tolist(), column.values.isna().tolist(), looks), 1):
            if not absent:
                _cell(sheet, row, k, cell, styles[key])
    sheet.set_row(0, 3 + 15 * max((math.ceil(len(c.heading) / (w - 5)) for c, w in zip(columns, widths)), default=1))
    for row in np.flatnonzero(lines > 1).tolist():
        sheet.set_row(row + 1, 3 + 15 * lines[row])
    sheet.freeze_panes(1, int(len(widths) > 4))
    if own:
        sheet.autofilter(0, 0, len(own), len(columns) - 1)
    sheet.repeat_rows(0)
    _print_setup(sheet, sum(widths))


def _look(column: Column, mark: str) -> dict[str, str]:
    """A mark is part of the number's format, so that the cell is still a number."""
    shade = {"bg_color": tint(COLOURS[mark == LOW], 0.16)} if mark in (HIGH, LOW) else {}
    return {"num_format": column.code(mark), **shade} if column.format else {}


def _cell(sheet: Any, row: int, column: int, cell: object, style: Any) -> None:
    if isinstance(cell, bool | np.bool_):
        write_text(sheet, row, column, "yes" if cell else "no", style)
    elif isinstance(cell, int | float | np.integer | np.floating) and abs(float(cell)) < (
        1e15 if isinstance(cell, int) else math.inf
    ):
        sheet.write_number(row, column, cell, style)
    else:  # Also a long id, which as a number would lose its last digits.
        write_text(sheet, row, column, str(cell), style)


def _print_setup(sheet: Any, letters: float) -> None:
    sheet.fit_to_pages(max(1, math.ceil(letters / 200)), 0)
    sheet.set_header("&L&A")
    if letters > 90:
        sheet.set_landscape()


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    """Write a text as it is, never as a formula, a link or markup."""
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [style]))
    elif text:
        sheet.write_string(row, column, text, style)
