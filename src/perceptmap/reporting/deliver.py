"""A report as a printed summary, as one figure, or as files."""

import hashlib
import pickle
import textwrap
from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perceptmap.base import InputError, Spelling, as_note, in_python
from perceptmap.compute.progress import tracked

from .columns import with_letters
from .model import Figure, Listing, Report
from .plotting import Bars, Map
from .tables import to_csv
from .typing_rule import typing_sheets

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = ("svg", "pdf", "png")


def summary(report: Report, spell: Spelling = in_python) -> str:
    """The report's title, findings and footnote, and whatever was done to the data."""
    told = [note.worded(spell) for note in map(as_note, report.notes) if note.severity in ("change", "warning")]
    lines = [
        ": ".join(filter(None, [report.title, report.subtitle])),
        *map(_bullet, report.findings),
        textwrap.fill(report.in_full(), 100),
    ]
    return "\n".join(lines + (["", "About the data", *map(_bullet, told)] if told else []))


def _bullet(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)


def card(report: Report) -> str:
    """The summary and the first figure, as HTML for a notebook."""
    from .page import to_card
    from .plotting.render import to_files

    figure = next(report.blocks(Figure), None)
    return to_card(report, figure, to_files(figure.drawing)["svg"] if figure else b"")


def plot(report: Report, figure: str | None = None, ax: "Axes | None" = None) -> "Axes":
    """Draw the named figure of the report, or its first."""
    from .plotting.render import draw

    names = []
    for block in report.blocks(Figure):
        if figure in (None, block.name):
            return draw(block.drawing, ax)
        names.append(block.name)
    raise InputError(
        f"This result has no figure{f' {figure!r}' if figure else ''}. It has: {', '.join(names) or 'none'}."
    )


def figure_formats(figures: str | Sequence[str], figure_width: float | None) -> list[str]:
    """The formats asked for, as 'pdf', 'svg,png' or a list. Refuses others, and a width that no page has."""
    if figure_width is not None and not (isinstance(figure_width, Real) and 50 <= figure_width <= 500):
        raise InputError(f"is in millimetres, from 50 to 500; got {figure_width!r}.", option="figure_width")
    asked = (figures if isinstance(figures, str) else ",".join(figures)).lower().replace(",", " ").split()
    if not set(asked) <= set(_FORMATS):
        raise InputError(f"must be svg, pdf or png, or several with commas between; got {figures!r}.", option="figures")
    return [kind for kind in _FORMATS if kind in asked]


def render(
    report: Report,
    *,
    xlsx: bool = False,
    pptx: bool = False,
    figures: str | Sequence[str] = "svg",
    figure_width: float | None = None,
    template: Path | None = None,
    memo: dict[Any, Any] | None = None,
) -> dict[str, bytes]:
    """The report as a page, tables, figures and, if asked, a workbook and a deck, by the name of each file.

    A `memo` keeps the page's own figures from one view of a result to the next, which leaves most as they were.
    """
    from .page import to_html
    from .plotting.render import to_files

    formats = figure_formats(figures, figure_width)
    files, svgs = {f"{table.name}.csv": to_csv(with_letters(table)) for table in report.blocks(Listing)}, {}
    for figure in tracked(drawings := list(report.blocks(Figure)), "Drawing", len(drawings)):
        for_page = ["svg"] if not isinstance(figure.drawing, Map | Bars) else []  # The page draws those two itself.
        kinds = for_page if figure_width else list(dict.fromkeys([*for_page, *formats]))
        if memo is not None and for_page and kinds == for_page:
            key = hashlib.sha256(pickle.dumps(figure.drawing)).digest()
            drawn = memo[key] = memo.get(key) or to_files(figure.drawing, kinds)
        else:
            drawn = to_files(figure.drawing, kinds)
        svgs[figure.name] = drawn.get("svg", b"")
        if figure_width:
            drawn = to_files(figure.drawing, formats, figure_width / 25.4)
        files |= {f"{figure.name}.{kind}": drawn[kind] for kind in formats}
    files |= typing_sheets(report)
    if xlsx:
        from .workbook import to_xlsx

        files["report.xlsx"] = to_xlsx(report)
    if pptx or template:
        from .slides import to_pptx

        files["report.pptx"] = to_pptx(report, template)
    return {"report.html": to_html(report, svgs, files), **files}
