"""What is known of the objects of another file. These are no answers, so no column is decoded."""

import numpy as np

from ..base import InputError, Remedy
from ..base.offered import error_offering, offering
from ..data import Table
from . import vocabulary as usual
from .cells import Source, find_header, load
from .findings import Findings
from .options import Names, Options
from .roles.privacy import is_personal
from .roles.row_labels import label_columns, row_labels
from .roles.variables import contents_of
from .values.variables import variables


def read_metadata(
    source: Source,
    *,
    object: str | None = None,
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
    options = Options.of(
        {"object": object, "missing": missing, "sheet": sheet, "encoding": encoding, "decimal": decimal}
    )
    names = {name: name for name in ("object", "missing", "sheet", "encoding", "decimal")}
    try:
        return offering(_read(source, options), names)
    except InputError as error:
        raise error_offering(error, names) from None


def _read(source: Source, options: Options) -> Table:
    if isinstance(sheets := load(source, options), np.ndarray):
        raise InputError("The array has three dimensions, but metadata have a row for each object.")
    if len(sheets) > 1:
        choices = (Remedy(f"For '{cells.name}'", sheet=cells.name) for cells in sheets[:12])
        raise InputError("The metadata could be on several sheets.", *choices)
    table = find_header(sheets[0], found := Findings(options))
    named = [k for k in table.find(usual.SITE, usual.LABEL, *usual.OBJECT) if table.levels(k) == len(table)]
    table.assign(label := label_columns(table, options) or named[:1], "object", "names the rows")
    index = row_labels(table, label, options, people=False)
    table.leave_out([k for k in table.free() if not table.levels(k)], "empty", quietly=True)
    table.leave_out([k for k in table.free() if is_personal(table, k, in_survey=False)], "personal", role="personal")
    if not (columns := table.free()):
        raise InputError(
            "There are no variables beside the labels. Check that commas, semicolons or tabs part the cells."
        )
    contents = contents_of(table, options)
    words = contents.text | contents.worded
    frame, _ = variables(table, columns, words, np.zeros_like(words), options, people=False)
    return Table(frame.set_axis([*map(table.title, columns)], axis=1).set_axis(index), (*sheets[0].notes, *found.notes))
