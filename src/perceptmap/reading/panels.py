"""Read a panel, whatever its layout."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..base import InputError, quoted
from ..base.choices import Layout, PanelKind
from ..data import Panel
from .cells import Grid, Sheet, Source, find_header, load, read_one
from .layouts.liking import with_liking
from .layouts.long import long_columns, read_long
from .layouts.objects import read_objects
from .layouts.pairs import pair_columns, read_pair_panel
from .layouts.people import real_responses
from .layouts.respondents import find_battery, read_respondents
from .layouts.square import is_matrix
from .layouts.stacks import read_stack
from .options import Names, Options, UnrecognisedError
from .tables import read_table


def read_panel(
    source: Source | NDArray[np.number],
    *,
    judge: str | None = None,
    object: str | None = None,
    attributes: Names = None,
    replicate: str | None = None,
    weight: str | None = None,
    wave: str | None = None,
    liking: str | Source | None = None,
    just_about_right: Names = None,
    groups: Names = None,
    scale: Names = None,
    missing: Names = None,
    swap: bool = False,
    layout: Layout | None = None,
    kind: PanelKind | None = None,
    unfinished: bool = False,
    similarity: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Panel:
    """Read what each judge said of each object. The options are for what a file does not settle.

    Parameters
    ----------
    source
        A CSV, TSV, Excel or SPSS file, a DataFrame, or an array of judges x objects x attributes.
    judge, object, replicate
        The columns that hold these, if their names are unusual.
    attributes
        The attributes to use. By default, every column that behaves as a rating.
    weight
        The column of survey weights, or "none". By default, a column that is evidently one.
    wave
        The column of a tracker's waves, or "none".
    liking
        The column of liking, a second file that holds it, or "none".
    just_about_right
        The attributes on just-about-right scales, "all" or "none".
    groups
        Columns of background variables, such as region, to compare judges by.
    scale
        Every answer from lowest to highest, in any language; or a range, as "1-7" or (1, 7).
    missing
        Further labels or numbers that mean no answer.
    swap
        With a row for each respondent: take the blocks of questions as attributes, and their rows as objects.
    layout
        What a row is: a judge and object ("long"), a respondent, an object, or a pair; or "matrices".
    kind
        What the cells hold; see `Panel`.
    unfinished
        Keep the responses that the survey platform marks as unfinished.
    similarity
        Whether values for pairs are similarities. By default, only if their column is called so.
    sheet
        A workbook's sheet, by name or by number from 1.
    encoding
        Of a text file that is not in UTF-8, UTF-16 or Windows-1252.
    decimal
        "." or ",", where numbers such as 1,234 leave it open.

    Returns
    -------
    Panel
        Its `notes` tell what was recognised, recoded and left out.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    if isinstance(source, np.ndarray | list):
        if replace(options, kind=None) != Options():
            raise InputError("An array has no columns to name or text to decode: of the options, it takes only kind.")
        panel = Panel.from_array(source, kind or "ratings")
        binary = kind is None and np.isin(panel.data.fillna(0), (0, 1)).all()
        return replace(panel, kind="checks") if binary else panel
    if liking is None or (isinstance(liking, str) and not Path(liking).is_file()):
        return panel_of(load(source, options), options)
    panel = panel_of(load(source, options), replace(options, liking=None))
    return with_liking(panel, read_table(liking).frame, panel.judges)


def panel_of(grids: list[Grid], options: Options) -> Panel:
    """The panel in a source's sheets."""
    if options.layout in (None, "matrices") and (panel := read_stack(grids, options)):
        if options.groups or options.weight:
            raise InputError("A stack of matrices has no column of judges' weights or groups to name.")
        return panel
    return read_one(grids, lambda grid, notes: _from_grid(grid, options, notes))


def _from_grid(grid: Grid, options: Options, notes: list[str]) -> Panel:
    if options.layout is None and options.kind is None and is_matrix(grid, options):
        raise UnrecognisedError(
            "The file holds one matrix, and no judges. Map it with perceptmap mds (read_dissimilarities)."
        )
    sheet = real_responses(find_header(grid, notes), options)

    def allowed(*layouts: Layout) -> bool:
        return options.layout is None or options.layout in layouts

    if allowed("pairs") and (pairs := pair_columns(sheet, options)) and pairs.judge is not None:
        return read_pair_panel(sheet, pairs, options)
    long = long_columns(sheet, options) if allowed("long", "matrices") else None
    # One column that is called 'brand' or 'sample' does not make a survey's rows long.
    if long and (options.layout or options.object or _repeats(sheet, long[0])):
        return read_long(sheet, *long, options)
    if allowed("objects") and sheet.export in ("", "SPSS") and not long and (panel := read_objects(sheet, options)):
        return panel
    if allowed("respondents") and (battery := find_battery(sheet, options)):
        return read_respondents(sheet, battery, options)
    if long:
        return read_long(sheet, *long, options)
    raise UnrecognisedError(
        f"The layout was not recognised from the columns {quoted(map(sheet.title, range(len(sheet.names))), 12)}. "
        "If a row is one judge and object, name their columns with --judge and --object. If a row is a respondent, "
        "head the columns as in Acme_modern. If a row is an object and the columns are judges, add --layout objects "
        "and a --kind, such as sorting. A table or crosstab has no judges: map it with perceptmap pca or ca."
    )


def _repeats(sheet: Sheet, column: int) -> bool:
    return len(sheet.body.counts(sheet.body.codes[:, column])[0]) <= len(sheet) / 1.5
