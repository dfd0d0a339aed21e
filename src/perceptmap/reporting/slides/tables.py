"""Native tables, in the largest type that fits, and over several slides if none does."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from perceptmap.compute import Floats
from perceptmap.reporting.columns import HIGH, LOW, Column, columns_of, highlighted_rows, key_to_marks
from perceptmap.reporting.model import Figure, Listing
from perceptmap.reporting.plotting import Heatmap
from perceptmap.reporting.plotting.text import extent, shortened

from .lettering import Box, height_of

_SIZES = (16, 14, 13, 12, 11, 10, 9)
_MOST_DOWN, _MOST_ACROSS = 3, 3  # slides; twice as many across for a table that needs only one down
_MOST_ROWS, _MOST_COLUMNS = 75, 75
_PAD = 5, 2  # beside and above a cell's text
_FAINT = '<a:lumMod val="60000"/><a:lumOff val="25000"/>'  # a step from the ground, be that light or dark
_RULE = f'<a:solidFill><a:schemeClr val="bg1">{_FAINT}</a:schemeClr></a:solidFill>'
_SIGNS = HIGH, LOW, "•"
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


class Sheet(NamedTuple):
    """The part of a table that one slide holds. The first of each column's cells is its heading."""

    cells: list[list[str]]
    numeric: list[bool]
    own: list[bool]  # by row: highlighted
    bold: list[bool]  # by column: likewise
    shades: Floats  # (rows, columns): from -1, very low, to 1
    widths: list[float]
    heights: list[float]
    size: float


def as_listing(block: Figure | Listing) -> Figure | Listing:
    """A small grid of shaded cells as a table, which can be edited. Anything else stays as it is."""
    if isinstance(block, Listing) or not isinstance(grid := block.drawing, Heatmap) or not grid.centred:
        return block
    if grid.texts is not None:
        texts = pd.DataFrame(grid.texts.to_numpy(), grid.values.index, grid.values.columns.rename("series"))
        shades = (grid.values / grid.values.abs().max().max()).fillna(0.0)
        return Listing(block.name, block.title, texts, block.note, shades=shades)
    values, dots = grid.values, None if grid.marks is None else grid.marks.to_numpy(dtype=bool)
    if values.shape[1] > max(len(values), 10):  # Long names take less room down the side.
        values, dots = values.T, None if dots is None else dots.T
    if len(values) > 40 or values.shape[1] > 14:
        return block
    values = values.rename_axis(index=str(values.index.name or " "), columns="series")
    marks = None if dots is None else pd.DataFrame(np.where(dots, "•", ""), values.index, values.columns)
    return Listing(
        block.name, block.title, values.round(2), f"{grid.title}. {block.note}", marks=marks, formats="signed"
    )


def sheets_of(
    table: Listing, highlight: Hashable | None, room: Box, scale: float, shaded: bool
) -> tuple[list[Sheet], str]:
    """The table's parts, and what a reader must be told of them. Cells are `shaded` by value, or else by mark."""
    said = table.frame.notna() & table.frame.ne("")
    if said.any(axis=None) and table.shades is None:  # A row or a column that says nothing is left out.
        table = replace(table, frame=table.frame.loc[said.any(axis=1).to_numpy(), said.any().to_numpy()])
    everything = columns_of(table, _MOST_ROWS, highlight)
    columns = everything[:_MOST_COLUMNS]
    cells, own = [*map(_cells, columns)], [False, *highlighted_rows(columns, highlight)]
    options, shades = [], np.column_stack([[0, *_shades(column, shaded)] for column in columns])
    if table.shades is not None:
        shades[1:, 1:] = table.shades.iloc[:_MOST_ROWS, : len(columns) - 1]
        columns = [column if column.is_key else replace(column, format="number") for column in columns]  # flush right
    for size in np.multiply(_SIZES, scale).tolist():
        options.append(_split(columns, cells, own, shades, size, room))
        if len(options[-1]) == len(options[-1][0]) == 1:
            break
    parts = min(options, key=lambda across: sum(map(len, across)))
    parts = [down[:_MOST_DOWN] for down in parts[: _MOST_ACROSS * (1 + (max(map(len, parts)) == 1))]]
    n_keys = sum(column.is_key for column in columns)
    rows = min(sum(len(sheet.own) - 1 for sheet in down) for down in parts)
    wide = n_keys + sum(len(down[0].cells) - n_keys for down in parts)
    cut = [f"{rows} of {len(table.frame):,} rows"] if rows < len(table.frame) else []
    if wide < len(everything):
        cut.append(f"{wide} of {len(everything):,} columns")
    told = f"These are {' and '.join(cut)}; {table.name}.csv has all." if cut else ""
    return [sheet for down in parts for sheet in down], f"{key_to_marks(columns)} {told}".strip()


def _shades(column: Column, shaded: bool) -> Floats:
    if shaded and column.format and column.alike is not None:
        return np.nan_to_num(column.values.to_numpy(dtype=float) / (column.alike.abs().max() or 1.0))
    return np.array([{HIGH: 0.45, LOW: -0.45}.get(mark, 0.0) for mark in column.marks or [""] * len(column.values)])


def _cells(column: Column) -> list[str]:
    texts = [shortened(text, 400) for text in column.texts()]
    return [
        shortened(column.heading, 60),
        *(f"{text} {mark}".strip() for text, mark in zip(texts, column.marks or [""] * len(texts))),
    ]


def _split(
    columns: list[Column], cells: list[list[str]], own: list[bool], shades: Floats, size: float, room: Box
) -> list[list[Sheet]]:
    """Sheets across, and for each of those down. Every one has the headings and the columns that name the rows."""
    needed = [_width(column, size, 0.36 * room.width) for column in cells]
    keys = [k for k, column in enumerate(columns) if column.is_key]
    if sum(needed) > room.width:  # Columns of sentences can wrap some more.
        wordy = [k for k, width in enumerate(needed) if width > 0.25 * room.width and k not in keys]
        spare = room.width - sum(width for k, width in enumerate(needed) if k not in wordy)
        if wordy and spare / len(wordy) >= 0.2 * room.width:
            needed = [spare / len(wordy) - 1e-6 if k in wordy else width for k, width in enumerate(needed)]
    for count in range(1, max(2, len(columns) - len(keys) + 1)):  # as few slides as will do, equally full
        groups = [part.tolist() for part in np.array_split(np.arange(len(keys), len(columns)), count)]
        if max(sum(needed[k] for k in [*keys, *group]) for group in groups) <= room.width:
            break
    across = []
    for chosen in ([*keys, *group] for group in groups):
        stretch = min(1.8, room.width / sum(needed[k] for k in chosen))
        widths = [needed[k] * stretch for k in chosen]
        heights = np.max(
            [
                [_height(text, size, width, not row or own[row]) for row, text in enumerate(cells[k])]
                for k, width in zip(chosen, widths)
            ],
            axis=0,
        )
        count = 1
        while (pages := np.array_split(np.arange(1, len(heights)), count)) and count < len(heights) - 1:
            if max(heights[page].sum() for page in pages) + heights[0] <= room.height:
                break
            count += 1
        across.append(
            [
                Sheet(
                    [[cells[k][row] for row in rows] for k in chosen],
                    [columns[k].format is not None for k in chosen],
                    [own[row] for row in rows],
                    [columns[k].own for k in chosen],
                    shades[np.ix_(rows, chosen)],
                    widths,
                    (heights[rows] * np.clip(room.height / heights[rows].sum(), 1, 1.45)).tolist(),
                    size,
                )
                for rows in ([0, *page.tolist()] for page in pages)
            ]
        )
    return across


def _width(cells: list[str], size: float, most: float) -> float:
    """Headings wrap between words, and so do long cells."""
    heading = max((extent(word, size, True)[0] for word in cells[0].split()), default=0)
    body = max((extent(text, size)[0] for text in cells[1:]), default=0) * 1.1
    return min(max(heading, body, extent(cells[0], size, True)[0] / 2.5), most) + 2 * _PAD[0] + 1


def _height(text: str, size: float, width: float, bold: bool) -> float:
    wraps = bold or len(text) * size > width
    return (height_of(text, size, width - 2 * _PAD[0], bold) if wraps else 1.2 * size) + 2 * _PAD[1] + 1


def add_table(slide: Any, sheet: Sheet, room: Box) -> None:
    """Add a sheet as a table."""
    box = Box(room.left + 2, room.top, sum(sheet.widths) - 2, sum(sheet.heights))
    table = slide.shapes.add_table(1, len(sheet.cells), *box.lengths()).table
    for column, width in zip(table.columns, sheet.widths):
        column.width = Pt(width)
    element, table.horz_banding = table._tbl, False
    element.xpath("a:tblPr/a:tableStyleId")[0].text = _NO_STYLE
    element.remove(element.tr_lst[0])
    # A number without a mark leaves room for one, so that digits stand under digits.
    marked = [right and any(text.endswith(_SIGNS) for text in own) for own, right in zip(sheet.cells, sheet.numeric)]
    for row, texts in enumerate(zip(*sheet.cells)):  # Written as XML, which is far quicker than cell by cell.
        cells = (
            _cell(text, sheet.size, right, not row, sheet.own[row] or bold, shade, signs and row > 0)
            for text, right, bold, shade, signs in zip(texts, sheet.numeric, sheet.bold, sheet.shades[row], marked)
        )
        element.append(parse_xml(f'<a:tr {nsdecls("a")} h="{Pt(sheet.heights[row])}">{"".join(cells)}</a:tr>'))


def _cell(text: str, size: float, right: bool, heading: bool, own: bool, shade: float, among_marks: bool) -> str:
    def solid(name: str, opacity: int = 100) -> str:
        return f'<a:solidFill><a:schemeClr val="{name}"><a:alpha val="{opacity}000"/></a:schemeClr></a:solidFill>'

    strength = round(50 * abs(shade))
    tone = solid("accent1" if shade > 0 else "accent2", strength) if strength else solid("tx1", 7) * own
    font = f'sz="{round(100 * size)}" b="{int(heading or own)}">{solid("bg1" if heading else "tx1")}'
    run = (
        f"<a:r><a:rPr {font}</a:rPr><a:t>{escape(text)}</a:t></a:r>" if text else f"<a:endParaRPr {font}</a:endParaRPr>"
    )
    ground = solid("tx1") if heading else tone or "<a:noFill/>"
    (before, after), down = (0, Pt(2 * _PAD[0]))[:: 1 if right else -1], Pt(_PAD[1])
    after += Pt(size) * (among_marks and not text.endswith(_SIGNS))
    spacing = f'<a:lnSpc><a:spcPts val="{round(120 * size)}"/></a:lnSpc>'  # Some scripts' fonts would take more.
    return (
        f'<a:tc><a:txBody><a:bodyPr/><a:p><a:pPr algn="{"r" if right else "l"}">{spacing}</a:pPr>{run}</a:p></a:txBody>'
        f'<a:tcPr marL="{before}" marR="{after}" marT="{down}" marB="{down}" anchor="ctr">'
        f'<a:lnB w="6350">{_RULE}</a:lnB>{ground}</a:tcPr></a:tc>'
    )
