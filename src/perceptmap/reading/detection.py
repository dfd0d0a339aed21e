"""Which sheet holds the data, and in which layout."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd

from ..base import InputError, Note, Remedy, quoted
from ..base.choices import Expected, Layout
from ..base.paths import from_home
from ..data import Dissimilarities, Panel, Table
from ..data.dissimilarities import labelled_square
from ..data.labels import labelled_sides
from . import vocabulary as usual
from .building.liking import with_liking
from .building.matrices import dissimilarities_of, similarities_of
from .cells import Cells, Source, find_header, load
from .findings import Findings
from .layouts.long import long_columns, read_long, unnamed_columns
from .layouts.objects import read_objects
from .layouts.pairs import pair_columns, read_pair_matrix, read_pair_panel, with_pair_header
from .layouts.respondents import read_respondents
from .layouts.square import Square, is_matrix, read_square
from .layouts.stacks import read_stack
from .layouts.table import read_table
from .options import OF_MATRICES, OF_PANELS, OF_TABLES, Options, UnrecognisedError
from .roles.rows import chosen_rows

Data: TypeAlias = Panel | Dissimilarities | Table | pd.DataFrame
T = TypeVar("T")


class Detection:
    """One reading of a source. `cells` and `found` are those of its last attempt, even if that ended in an error."""

    def __init__(self, source: Source | np.ndarray, options: Options) -> None:
        self.source, self.options, self.found = source, options, Findings(options)
        self.sheets: list[Cells] = []
        self.cells: Cells | None = None

    def read(self, expect: Expected | None) -> Data:
        """The data, as the kind that is expected or else as whatever they are."""
        if expect in ("dissimilarities", "similarities") and isinstance(self.source, pd.DataFrame):
            self.source = _labelled_on_both_sides(self.source)
        loaded = [] if expect not in ("panel", "table") and self._is_large_square() else load(self.source, self.options)
        if isinstance(loaded, np.ndarray):
            if expect not in (None, "panel"):
                raise InputError("The array has three dimensions, so it is a panel. Use perceptmap panel (read_panel).")
            return self._from_array(loaded)
        self.sheets, self.cells = loaded, next(iter(loaded), None)
        match expect:
            case "panel":
                return self._panel()
            case "table":
                return self._table()
            case "dissimilarities":
                return self._dissimilarities()
            case "similarities":
                return similarities_of(self._square(), self.options, self.found)
            case "dissimilarities or table":
                return self._matrix_or_table()
        given, why_not = set(self.options.given()), []
        if loaded and not given & (OF_MATRICES | OF_TABLES) - OF_PANELS:
            try:
                return self._panel(unasked=True)
            except UnrecognisedError as error:
                if given & OF_PANELS - OF_TABLES - OF_MATRICES:
                    raise
                why_not = [Note(f"Not read as a panel. {error.text}", *error.remedies, severity="detail")]
        data = self._matrix_or_table(unasked=True)
        return replace(data, notes=(*data.notes, *why_not)) if isinstance(data, Table) else data

    def _is_large_square(self) -> bool:
        """A DataFrame of floats whose rows are its columns needs no cells, which would take many times as long."""
        frame = self.source
        if not isinstance(frame, pd.DataFrame) or len(frame) < 300 or set(self.options.given()) - OF_MATRICES:
            return False
        return (
            frame.index.equals(frame.columns)
            and {dtype.kind for dtype in frame.dtypes} == {"f"}
            and bool(frame.iat[0, -1] and frame.iat[-1, 0])
        )

    def _from_array(self, cube: np.ndarray) -> Panel:
        if set(self.options.given()) - {"kind"}:
            raise InputError("An array has no columns to name or text to decode: of the options, it takes only kind.")
        self.found.layout = "array"
        panel = Panel.from_array(cube, self.options.kind or "ratings")
        binary = self.options.kind is None and np.isin(panel.data.fillna(0), (0, 1)).all()
        return replace(panel, kind="checks") if binary else panel

    def _panel(self, unasked: bool = False) -> Panel:
        options, scores = self.options, None
        if options.liking is not None and (not isinstance(options.liking, str) or _is_file(options.liking)):
            scores, options = _scores_in(options.liking), replace(options, liking="none")
        self.found = Findings(options)
        panel = read_stack(self.sheets, options, self.found) if options.layout in (None, "matrices") else None
        panel = panel or self._one_sheet(lambda cells, found: _panel_in(cells, options, found, unasked))
        if scores is not None:
            panel = with_liking(panel, scores, self.found.typed_judges.reindex(panel.judges), bool(options.where))
        return panel

    def _table(self) -> Table:
        return self._one_sheet(lambda cells, found: read_table(cells, self.options, found))

    def _square(self) -> Square:
        if not self.sheets and isinstance(self.source, pd.DataFrame):
            self.found.layout = "matrix"
            return Square(*labelled_square(self.source))
        lenient = Options(similarity=True, missing=self.options.missing, decimal=self.options.decimal)
        one = isinstance(self.source, pd.DataFrame) and len(self.source) == self.source.shape[1]
        if len(self.sheets) == 1 and not one and (stack := read_stack(self.sheets, lenient, Findings(lenient))):
            raise InputError(
                f"The file holds {len(stack.judges)} matrices. Use perceptmap panel or indscal (read_panel)."
            )
        return self._one_sheet(lambda cells, found: _square_in(cells, self.options, found))

    def _dissimilarities(self, unasked: bool = False) -> Dissimilarities:
        name = "" if isinstance(self.source, pd.DataFrame | np.ndarray | list) else Path(self.source).stem
        return dissimilarities_of(self._square(), self.options, self.found, name, convert=unasked)

    def _matrix_or_table(self, unasked: bool = False) -> Dissimilarities | Table:
        """A table only if the file is clearly neither a matrix nor a list of pairs. A damaged matrix is an error."""
        given = set(self.options.given())
        if "transpose" in given:
            return self._table()
        try:
            matrix = self._dissimilarities(unasked)
        except UnrecognisedError:
            if given & OF_MATRICES - OF_TABLES:
                raise
            frame = (table := self._table()).frame
            # Rows named as the columns are, whatever their cells hold, were meant as a matrix.
            if frame.index.isin(frame.columns).sum() > max(frame.shape) / 2 and not str(frame.index[0]).isdigit():
                raise
            return table
        if self.found.layout != "pairs" and (idle := sorted(given & OF_TABLES - OF_MATRICES)):
            raise InputError("does not apply to a matrix. Leave it out.", option=idle[0])
        return matrix

    def _one_sheet(self, read: Callable[[Cells, Findings], T]) -> T:
        """Read the one sheet that holds the data."""
        readable: list[tuple[T, Cells, Findings]] = []
        for cells in sorted(self.sheets, key=lambda cells: -np.count_nonzero(cells.codes)):
            if readable and not _has_numbers(cells) and cells.codes.size < readable[0][1].codes.size / 2:
                continue  # notes about the data
            self.cells, self.found = cells, Findings(self.options)
            self.found.notes += cells.notes
            if others := [other.name for other in self.sheets if other is not cells]:
                self.found.detail(f"Read the sheet '{cells.name}', and not {quoted(others)}.")
            try:
                readable.append((read(cells, self.found), cells, self.found))
            except InputError as error:
                if not others:
                    raise
                if not readable and (_has_numbers(cells) or not any(map(_has_numbers, self.sheets))):
                    remedies = *error.remedies, *(Remedy(f"To read '{name}'", sheet=name) for name in others[:5])
                    text = error.text if error.option else f"Sheet '{cells.name}': {error.text}"
                    raise type(error)(text, *remedies, option=error.option, place=error.place) from None
        if len(readable) != 1:
            names = [c.name for c in self.sheets if not readable or any(c is own for _, own, _ in readable)]
            choices = (Remedy(f"For '{name}'", sheet=name) for name in names[:12])
            raise InputError("The data could be on several sheets.", *choices)
        data, self.cells, self.found = readable[0]
        return data


def _panel_in(cells: Cells, options: Options, found: Findings, unasked: bool) -> Panel:
    """If it is `unasked`, a panel needs evidence of judges: the file may as well be a table."""
    if options.layout is None and options.kind is None and is_matrix(cells, options):
        raise UnrecognisedError(
            "The file holds one matrix, and no judges. Map it with perceptmap mds (read_dissimilarities)."
        )
    sheet = chosen_rows(find_header(cells, found), options)
    unasked = unasked and not set(options.given()) & OF_PANELS - OF_TABLES

    def allowed(*layouts: Layout) -> bool:
        return options.layout is None or options.layout in layouts

    if (
        allowed("pairs")
        and (pairs := pair_columns(sheet, options))
        and pairs.judge is not None
        and sheet.levels(pairs.judge) < len(sheet)
    ):
        return read_pair_panel(sheet, pairs, options)
    long = long_columns(sheet, options, unasked) if allowed("long", "matrices") else None
    # One column that is called 'brand' or 'sample' does not make a survey's rows long.
    repeated = long and long.evident and long.judges and sheet.levels(long.judges[-1]) <= len(sheet) / 1.5
    if long and (options.layout or options.object or repeated):
        return read_long(sheet, long, options)
    if allowed("objects") and sheet.export in ("", "SPSS") and not long and (panel := read_objects(sheet, options)):
        return panel
    if allowed("respondents") and (panel := read_respondents(sheet, options, unasked)):
        return panel
    if long := long or (
        unnamed_columns(sheet) if allowed("long") and not (unasked or sheet.export or options.judge) else None
    ):
        return read_long(sheet, long, options)
    raise UnrecognisedError(
        f"No judges and objects were found in the {len(sheet.names):,} columns. A table or crosstab has no judges: map "
        "it with perceptmap pca, ca or unfold. If a row is a respondent, head the columns as in Acme_modern.",
        Remedy("If a row is one judge and object, to name their columns", judge=..., object=...),
        Remedy("If a row is an object and the columns are judges", layout="objects", kind=...),
    )


def _scores_in(source: Source) -> pd.DataFrame:
    """The liking in a second file, which is a panel that has some, or a table. The user's options are not for it."""
    options = Options(keep_names=True, weight="none")
    with suppress(InputError):  # If the file is damaged, the other reading says so too.
        if (liking := getattr(Detection(source, options).read("panel"), "liking", None)) is not None:
            return liking.unstack("object")
    try:
        return Detection(source, options).read("table").frame  # type: ignore[union-attr, return-value]
    except InputError as error:
        raise InputError(f"names a file that gives no liking. {error.text}", option="liking") from None


def _square_in(cells: Cells, options: Options, found: Findings) -> Square:
    try:
        return read_square(cells, options, found)
    except UnrecognisedError:
        sheet = chosen_rows(find_header(with_pair_header(cells), found), options)
        if columns := pair_columns(sheet, options):
            return read_pair_matrix(sheet, columns, options)
        raise


def _labelled_on_both_sides(frame: pd.DataFrame) -> pd.DataFrame:
    """A square of numbers of which pandas only counts the rows, or only the columns."""
    own = labelled_sides(frame)
    square = len(frame) == frame.shape[1] and all(dtype.kind in "fiu" for dtype in frame.dtypes)
    listed_pairs = frame.shape == (3, 3) and any(
        usual.matches(usual.SIMILARITY + "|" + usual.DISSIMILARITY, str(name)) for name in frame
    )
    return frame.set_axis(own[0]).set_axis(own[0], axis=1) if square and len(own) == 1 and not listed_pairs else frame


def _has_numbers(cells: Cells) -> bool:
    return min(cells.codes.shape) > 1 and np.isfinite(cells.texts.numbers(cells.codes[:50])).sum() > 2


def _is_file(name: str) -> bool:
    try:
        return from_home(name).is_file()
    except OSError:  # a question's wording, too long for a path
        return False
