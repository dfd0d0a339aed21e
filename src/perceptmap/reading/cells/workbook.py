"""Workbooks, with what their cells' values do not show: per cent formats, errors and hidden rows."""

import io
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...base import InputError, Note, Place, counted, listed, quoted
from ..vocabulary import key
from .coded import Cells, check_cells, column_of


def read_workbook(content: bytes, archive: zipfile.ZipFile | None, sheet: str | int | None) -> list[Cells]:
    """Every visible sheet, or the one chosen by name or by its number from 1."""
    import python_calamine as calamine

    try:
        parts = _parts(archive) if archive else {}
        percent = _percent_styles(archive) if archive and parts else []
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            visible = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
            sheets = []
            for name in visible if sheet is None else [chosen_sheet(book.sheet_names, str(sheet))]:
                rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                values, xml = (
                    np.array(rows or [[""]], dtype=object),
                    archive.read(parts[name]) if archive and name in parts else b"",
                )
                _as_percentages(values, xml, percent)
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
    percent = {"9", "10"} | {k for k, code in codes.items() if "%" in re.sub(r'"[^"]*"|\\.', "", code)}
    return [b"%d" % k for k, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("numFmtId") in percent]


def _as_percentages(values: Any, xml: bytes, styles: list[bytes]) -> None:
    """Write 0.44 as 44% where the sheet shows it so."""
    pattern = rb'c (?=[^>]*\bs="(?:%s)")[^>]*\br="([A-Z]+)(\d+)"' % b"|".join(styles)
    for letters, digits in re.findall(pattern, xml) if styles else []:
        row, column = int(digits) - 1, _column_number(letters) - 1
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
