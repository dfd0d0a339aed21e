"""Workbooks, with what their cells' values do not show: per cent formats, errors and hidden rows."""

import io
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

import numpy as np

from perceptmap.base import InputError, Note, Place, counted, listed, quoted
from perceptmap.reading.vocabulary import key

from .coded import Cells, check_cells, column_of


def read_workbook(content: bytes, archive: zipfile.ZipFile | None, sheet: str | int | None) -> list[Cells]:
    """Every visible sheet, or the one chosen by name or by its number from 1."""
    import python_calamine as calamine

    try:
        parts = _parts(archive) if archive else {}
        percent = _percent_styles(archive) if archive and parts else []
        opened = _ods_with_percentages(archive) if archive and "content.xml" in archive.namelist() else content
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(opened)) as book:
            visible = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
            sheets = []
            for name in visible if sheet is None else [chosen_sheet(book.sheet_names, str(sheet))]:
                rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                values, xml = (
                    np.array(rows or [[""]], dtype=object),
                    archive.read(parts[name]) if archive and name in parts else b"",
                )
                _as_percentages(values, _percent_cells(xml, percent) if archive else _xls_percent_cells(content, name))
                sheets.append(Cells.of(map(column_of, values.T), name=name, notes=_unseen(xml, name)))
            return sheets
    except (calamine.CalamineError, ElementTree.ParseError, KeyError) as error:
        raise InputError(f"The workbook cannot be opened ({error}). Save it again, with no password.") from None


def chosen_sheet(names: list[str], sheet: str) -> str:
    """The sheet that the user means."""
    by_name = {str(k): name for k, name in enumerate(names, 1)} | {key(name): name for name in names}
    if sheet not in names and key(sheet) not in by_name:
        raise InputError(f"names no sheet: '{sheet}'. There are {quoted(names, 20)}.", option="sheet")
    return sheet if sheet in names else by_name[key(sheet)]


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's file in an .xlsx workbook. A sheet that declares itself too large is refused unread."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as member:
                if corner := re.search(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', member.read(4096)):
                    check_cells(int(corner[2]), _column_number(corner[1]))
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = {
        e.get("Id"): e.get("Target", "") for e in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    return {
        sheet.get("name", ""): "xl/" + links[link].removeprefix("/xl/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


def _percent_styles(archive: zipfile.ZipFile) -> list[bytes]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {e.get("numFmtId"): e.get("formatCode", "") for e in styles.iterfind("{*}numFmts/*")}
    percent = {"9", "10"} | {k for k, code in codes.items() if _is_percent(code)}
    return [b"%d" % k for k, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("numFmtId") in percent]


def _is_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def _percent_cells(xml: bytes, styles: list[bytes]) -> list[tuple[int, int]]:
    pattern = rb'c (?=[^>]*\bs="(?:%s)")[^>]*\br="([A-Z]+)(\d+)"' % b"|".join(styles)
    cells = re.findall(pattern, xml) if styles else []
    return [(int(digits) - 1, _column_number(letters) - 1) for letters, digits in cells]


def _xls_percent_cells(content: bytes, name: str) -> list[tuple[int, int]]:
    """calamine does not give number formats."""
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO())
    formats = {key: own.format_str or "" for key, own in book.format_map.items()}
    styles = {k for k, style in enumerate(book.xf_list) if _is_percent(formats.get(style.format_key, ""))}
    sheet = book.sheet_by_name(name)
    return [(i, k) for i in range(sheet.nrows) for k in range(sheet.ncols) if sheet.cell_xf_index(i, k) in styles]


def _ods_with_percentages(archive: zipfile.ZipFile) -> bytes:
    """An OpenDocument sheet types its percentages. As text, they are read as they are shown."""
    cell = rb'office:value-type="percentage" office:value="([-+.\deE]+)"'
    text = rb'office:value-type="string" office:string-value="%.12g%%"'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, re.sub(cell, lambda found: text % (100 * float(found[1])), archive.read(name)))
    return content.getvalue()


def _as_percentages(values: Any, cells: list[tuple[int, int]]) -> None:
    """Write 0.44 as 44% where the sheet shows it so."""
    for row, column in cells:
        if row < values.shape[0] and column < values.shape[1] and isinstance(values[row, column], int | float):
            values[row, column] = f"{100 * values[row, column]:.12g}%"


def _unseen(xml: bytes, sheet: str) -> tuple[str, ...]:
    """Notes of error cells, which read as empty, and of hidden rows and columns, which read as any other."""
    notes = []
    if b't="e"' in xml and (errors := re.findall(rb'c (?=[^>]*\bt="e")[^>]*\br="([A-Z]+)(\d+)"', xml)):
        cells, place = listed((a + b).decode() for a, b in errors), Place(sheet, int(errors[0][1]))
        notes.append(
            Note(
                f"Took {counted(len(errors), 'cell')} with an Excel error as missing: {cells}.",
                severity="warning",
                place=place,
            )
        )
    for what, tag in (
        ("rows", rb'row (?=[^>]*hidden="[1t])[^>]*\br="(\d+)"()'),
        ("columns", rb'col (?=[^>]*hidden="[1t])(?=[^>]*min="(\d+)")[^>]*max="(\d+)"'),
    ):
        if b"hidden=" in xml and (spans := re.findall(tag, xml)):
            numbers = listed(a.decode() if b in (a, b"") else f"{a.decode()} to {b.decode()}" for a, b in spans)
            text = f"Hidden {what} were read like the others: {numbers}. Delete them if they are not data."
            notes.append(Note(text, severity="warning"))
    return tuple(notes)


def _column_number(letters: bytes) -> int:
    return sum(26**k * (letter - 64) for k, letter in enumerate(letters[::-1]))
