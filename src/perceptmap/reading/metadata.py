"""What is known of the objects of another file. These are no answers, so no column is decoded."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.base.offered import error_offering, offering
from perceptmap.data import Table

from . import vocabulary as usual
from .applying.table import row_labels, variables
from .cells import Source, load
from .choosing.measurements import choose_measurements
from .choosing.roles import assign, assign_items, free
from .choosing.row_labels import choose_labels
from .findings import Findings
from .options import Names, Options
from .questions import Item, profiles
from .sheets import chosen_rows, find_header


def read_metadata(
    source: Source,
    *,
    object: str | None = None,
    where: Mapping[str, Any] | None = None,
    missing: Names = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read groups and quantities, with a row for each object. Unlike in `read_table`, words always stay groups.

    Parameters
    ----------
    source : path or DataFrame
        A CSV, TSV, Excel or SPSS file. Personal details, such as e-mail addresses, are left out.
    object : str, default=None
        The column of labels. By default the first, unless it holds measurements or groups.
    where : dict, default=None
        Keep the rows in which each column holds a value, one of a list, or passes a comparison such as ">=30".
    missing : str or list, default=None
        Further labels or numbers that mean no value.
    sheet : str or int, default=None
        A workbook's sheet, by name or by number from 1.
    encoding : str, default=None
        Of the text, if the one that is detected is wrong.
    decimal : {".", ","}, default=None
        The decimal mark, where numbers such as 1,234 leave it open.

    Returns
    -------
    Table
        Objects by variables, as `frame`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> pm.read_metadata("examples/simulated_meadow_sites.csv").frame.loc["P02", "Land use"]
    'Mown'
    """
    given = {
        "object": object,
        "where": where,
        "missing": missing,
        "sheet": sheet,
        "encoding": encoding,
        "decimal": decimal,
    }
    names = {name: name for name in given}
    try:
        return offering(_read(source, Options.of(given)), names)
    except InputError as error:
        raise error_offering(error, names) from None


def _read(source: Source, options: Options) -> Table:
    if isinstance(sheets := load(source, options), np.ndarray):
        raise InputError("The array has three dimensions, but metadata have a row for each object.")
    if len(sheets) > 1:
        choices = (Remedy(f"For '{cells.name}'", sheet=cells.name) for cells in sheets[:12])
        raise InputError("The metadata could be on several sheets.", *choices)
    sheet = chosen_rows(find_header(sheets[0], findings := Findings(options), lambda _: None))
    columns = profiles(sheet)
    named = [k for k in sheet.find(usual.SITE, usual.LABEL, *usual.OBJECT) if sheet.levels(k) == len(sheet)]
    if not (label := choose_labels(sheet, columns)):
        assign(sheet, label := named[:1], "object", "names the rows")
    people = bool(sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE, usual.SOMEONE, among=label))
    columns = [column for column in free(sheet, columns) if sheet.levels(column.at)]
    placed = sheet.find(usual.POSTCODE)  # A site's postcode is nobody's.
    private = [
        c
        for c in columns
        if (c.personal and (people or c.at not in placed)) or (people and c.type in ("text", "identifier"))
    ]
    if private:
        findings.change(f"Left out {quoted(column.title for column in private)}: people's own words or details.")
    if not (columns := [column for column in columns if column not in private]):
        text = "There are no variables beside the labels. Check that commas, semicolons or tabs part the cells."
        raise InputError(text)
    uses = assign_items(sheet, [Item(column, column.title) for column in columns], "answer", "")
    choose_measurements(sheet, list(zip(uses, columns)), as_answers=False)
    frame = variables(sheet, uses, people=False).set_axis(row_labels(sheet, people=False))
    return Table(frame, (*sheets[0].notes, *findings.all_notes()), people=people)
