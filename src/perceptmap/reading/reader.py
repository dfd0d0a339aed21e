"""One reading of a source: which sheet holds the data, and whether they are a panel, a matrix or a table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from perceptmap.base import ChoiceError, InputError, Note, Remedy, quoted
from perceptmap.base.choices import Expected
from perceptmap.base.paths import from_home
from perceptmap.data import Dissimilarities, Panel, Table
from perceptmap.data.dissimilarities import labelled_square
from perceptmap.data.labels import labelled_sides

from . import vocabulary as usual
from .applying import build_panel, build_table, pair_matrix
from .applying.second_file import with_liking
from .cells import Cells, Source, is_number, load
from .cells.coded import column_of
from .choosing import choose_panel, choose_table
from .choosing.pairs import choose_pair_list
from .choosing.stored import follow
from .findings import Findings
from .matrices.single import dissimilarities_of, similarities_of
from .matrices.square import Square, is_matrix, read_square
from .matrices.stacks import read_stack
from .options import OF_MATRICES, OF_PANELS, OF_TABLES, Options, UnrecognisedError
from .questions import profiles
from .recipe import Recipe
from .sheets import Sheet, chosen_rows, find_header
from .sheets.codebook import codebook_for
from .sheets.letters import without_letters

Data: TypeAlias = Panel | Dissimilarities | Table | pd.DataFrame
T = TypeVar("T")


class Reader:
    """`cells` and `found` are those of its last attempt, even if that ended in an error.

    Given the `stored` recipe of an earlier run, it follows that and chooses nothing, on the same `sheet`.
    """

    def __init__(
        self, source: Source | np.ndarray, options: Options, stored: Recipe | None = None, sheet: str = ""
    ) -> None:
        self.stored_sheet = sheet
        self.source, self.options, self.stored, self.findings = source, options, stored, Findings(options)
        self.sheets: list[Cells] = []
        self.cells: Cells | None = None
        self.followed = False

    def read(self, expect: Expected | None) -> Data:
        """The data, as the kind that is expected or else as whatever they are."""
        if expect in ("dissimilarities", "similarities") and isinstance(self.source, pd.DataFrame):
            self.source = _labelled_on_both_sides(self.source)
        direct = expect not in ("panel", "table", "preferences") and self._is_large_square()
        if isinstance(loaded := [] if direct else load(self.source, self.options), np.ndarray):
            if expect not in (None, "panel"):
                raise InputError("The array has three dimensions, so it is a panel. Use perceptmap panel (read_panel).")
            return self._from_array(loaded)
        self.sheets = [cells for cells in loaded if self.stored_sheet and cells.name == self.stored_sheet] or loaded
        self.cells = next(iter(self.sheets), None)
        match expect:
            case "panel":
                return self._panel()
            case "table" | "preferences":
                return self._table(preferences=expect == "preferences")
            case "dissimilarities":
                return self._dissimilarities()
            case "similarities":
                return similarities_of(self._square(), self.options, self.findings)
            case "dissimilarities or table":
                return self._matrix_or_table()
        return self._whatever_it_holds()

    def _whatever_it_holds(self) -> Data:
        given, why_not = set(self.options.given()), []
        tabled = self.stored is not None and self.stored.layout in ("table", "records", "matrix")
        if self.sheets and not tabled and not given & (OF_MATRICES | OF_TABLES) - OF_PANELS:
            try:
                return self._panel(unasked=not given & OF_PANELS - OF_TABLES)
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
        floats = frame.index.equals(frame.columns) and {dtype.kind for dtype in frame.dtypes} == {"f"}
        return floats and bool(frame.iat[0, -1] and frame.iat[-1, 0])

    def _from_array(self, cube: np.ndarray) -> Panel:
        if set(self.options.given()) - {"kind"}:
            raise InputError("An array has no columns to name or text to decode: of the options, it takes only kind.")
        self.findings.recipe.layout = "array"
        panel = Panel.from_array(cube, self.options.kind or "ratings")
        binary = self.options.kind is None and np.isin(panel.data.fillna(0), (0, 1)).all()
        return replace(panel, kind="checks") if binary else panel

    def _panel(self, unasked: bool = False) -> Panel:
        options, scores = self.options, None
        if options.liking is not None and (not isinstance(options.liking, str) or _is_file(options.liking)):
            scores, options = _scores_in(options.liking), replace(options, liking="none")

        def read(cells: Cells, findings: Findings) -> Panel:
            if options.layout is None and options.kind is None and is_matrix(cells, options):
                text = "The file holds one matrix, and no judges. Map it with perceptmap mds (read_dissimilarities)."
                raise UnrecognisedError(text)
            sheet = self._sheet(cells, findings)
            self._decide(sheet, lambda: choose_panel(sheet, unasked=unasked), "long", "respondents", "pairs")
            return build_panel(sheet)

        self.findings = Findings(options)
        panel = read_stack(self.sheets, options, self.findings) if options.layout in (None, "matrices") else None
        panel = panel or self._one_sheet(read, options)
        if scores is not None:
            panel = with_liking(panel, scores, self.findings.typed_judges.reindex(panel.judges), bool(options.where))
        return panel

    def _table(self, preferences: bool = False) -> Table:
        def read(cells: Cells, findings: Findings) -> Table:
            sheet = without_letters(self._sheet(cells, findings))
            self._decide(sheet, lambda: choose_table(sheet, preferences=preferences), "table", "records")
            return build_table(sheet)

        return self._one_sheet(read, self.options)

    def _square(self) -> Square:
        if not self.sheets and isinstance(self.source, pd.DataFrame):
            self.findings.recipe.layout = "matrix"
            return Square(*labelled_square(self.source))
        lenient = Options(similarity=True, missing=self.options.missing, decimal=self.options.decimal)
        one = isinstance(self.source, pd.DataFrame) and len(self.source) == self.source.shape[1]
        if len(self.sheets) == 1 and not one and (stack := read_stack(self.sheets, lenient, Findings(lenient))):
            text = f"The file holds {len(stack.judges)} matrices. Use perceptmap panel or indscal (read_panel)."
            raise InputError(text)
        return self._one_sheet(self._square_in, self.options)

    def _square_in(self, cells: Cells, findings: Findings) -> Square:
        try:
            return read_square(cells, self.options, findings)
        except UnrecognisedError:
            if len(cells.columns) > 30 or (self.stored and self.stored.layout not in ("pairs", "matrix")):
                raise
            sheet = self._sheet(_with_pair_header(cells), findings)
            self._decide(sheet, lambda: choose_pair_list(sheet, profiles(sheet), judged=False), "pairs")
            if findings.recipe.layout != "pairs":
                raise
            return pair_matrix(sheet)

    def _dissimilarities(self, unasked: bool = False) -> Dissimilarities:
        square, name = (
            self._square(),
            "" if isinstance(self.source, pd.DataFrame | np.ndarray | list) else Path(self.source).stem,
        )
        if self.stored and square.similarity is None:
            square = square._replace(similarity=self.stored.similarity)
        return dissimilarities_of(square, self.options, self.findings, name, convert=unasked)

    def _matrix_or_table(self, unasked: bool = False) -> Dissimilarities | Table:
        """A table only if the file is clearly neither a matrix nor a list of pairs. A damaged matrix is an error."""
        given = set(self.options.given())
        if given & {"transpose", "question"}:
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
        if self.findings.recipe.layout != "pairs" and (idle := sorted(given & OF_TABLES - OF_MATRICES)):
            raise InputError("does not apply to a matrix. Leave it out.", option=idle[0])
        return matrix

    def _sheet(self, cells: Cells, findings: Findings) -> Sheet:
        others = [other for other in self.sheets if other is not cells]
        return chosen_rows(
            find_header(cells, findings, lambda names: codebook_for(names, others, self.source, findings.options))
        )

    def _decide(self, sheet: Sheet, choose: Callable[[], Any], *layouts: str) -> None:
        """By the stored recipe if there is one for these `layouts` that applies, and otherwise afresh."""
        self.followed = self.stored is not None and self.stored.layout in layouts and follow(sheet, self.stored)
        if not self.followed:
            choose()

    def _one_sheet(self, read: Callable[[Cells, Findings], T], options: Options) -> T:
        """Read the sheet that holds the data: a platform's export, the only readable one, or far the largest."""
        readable: list[tuple[T, Cells, Findings]] = []
        for cells in (
            sorted(self.sheets, key=lambda cells: -np.count_nonzero(cells.codes))
            if len(self.sheets) > 1
            else self.sheets
        ):
            if readable and _is_aside(cells, *readable[0][1:]):
                continue
            self.cells, self.findings = cells, Findings(options)
            self.findings.notes += cells.notes
            if others := [other.name for other in self.sheets if other is not cells]:
                self.findings.detail(f"Read the sheet '{cells.name}', and not {quoted(others)}.")
            try:
                readable.append((read(cells, self.findings), cells, self.findings))
            except InputError as error:
                if not others:
                    raise
                if not readable and (
                    _has_numbers(cells) or self.findings.export or not any(map(_has_numbers, self.sheets))
                ):
                    elsewhere = [] if error.remedies and not isinstance(error, UnrecognisedError) else others[:5]
                    here = {"sheet": cells.name} if isinstance(error, ChoiceError) else {}  # Others have questions too.
                    remedies = [Remedy(remedy.case, **remedy.options, **here) for remedy in error.remedies]
                    remedies += (Remedy(f"To read '{name}'", sheet=name) for name in elsewhere)
                    text = error.text if error.option else f"Sheet '{cells.name}': {error.text}"
                    raise type(error)(
                        text, *remedies, option=error.option, place=error.place, others=error.others
                    ) from None
        if len(readable) != 1:
            names = [c.name for c in self.sheets if not readable or any(c is own for _, own, _ in readable)]
            choices = (Remedy(f"For '{name}'", sheet=name) for name in names[:12])
            raise InputError("The data could be on several sheets.", *choices)
        data, self.cells, self.findings = readable[0]
        return data


def _is_aside(cells: Cells, main: Cells, findings: Findings) -> bool:
    """Whether a sheet is notes, or a working table beside the raw answers on the `main` one."""
    share = cells.codes.size / main.codes.size
    raw = bool(findings.export) or findings.recipe.layout in ("long", "respondents")
    return (share < 0.5 and not _has_numbers(cells)) or (raw and share < (1 if findings.export else 0.2))


def _scores_in(source: Source) -> pd.DataFrame:
    """The liking in a second file, which is a panel that has some, or a table. The user's options are not for it."""
    options = Options(keep_names=True, weight="none")
    with suppress(InputError):  # If the file is damaged, the other reading says so too.
        panel = Reader(source, options).read("panel")
        if isinstance(panel, Panel) and (liking := panel.as_liking()) is not None:
            return liking.unstack("object")
    try:
        return Reader(source, options).read("table").frame  # type: ignore[union-attr, return-value]
    except InputError as error:
        raise InputError(f"names a file that gives no liking. {error.text}", option="liking") from None


def _with_pair_header(cells: Cells) -> Cells:
    """A list of pairs that has no header, with one."""
    first = cells.line(0)
    if len(first) != 3 or not is_number(first[2]) or is_number(first[0]):
        return cells
    headed = Cells.of(
        map(column_of, cells.texts[cells.codes].T), [["first", "second", "value"]], separator=cells.separator
    )
    return replace(headed, rows=np.append(0, cells.rows))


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
