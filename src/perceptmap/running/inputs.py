"""The reading settings of each kind of input."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from pydantic import Field, field_validator

import perceptmap as pm
from perceptmap.base import InputError, Note, listed
from perceptmap.base.choices import DATA_SUFFIXES, Expected, GridSide, Layout, PanelKind
from perceptmap.base.offered import error_offering, offering

from .settings import Reading, Stored

if TYPE_CHECKING:
    from perceptmap.reading import Plan

Names = str | list[str | float] | None

Object = Annotated[Names, Field(description="The column of objects, or several that name them together.")]
Attributes = Annotated[Names, Field(description="The attributes or variables to use, with commas between.")]
Similarity = Annotated[bool | None, Field(description="What the values of pairs are.")]
Symmetrize = Annotated[bool, Field(description="Average the two triangles of a matrix.")]
Conditions = dict[str, str | bool | float | list[str | float]]
ByMetadata = Annotated[Conditions, Field(description="Keep only the objects whose metadata pass, as in Use=hay.")]


def read_beside(read: Callable[..., Any], path: Path, *arguments: Any, **options: tuple[str, Any]) -> Any:
    """A further file, which the reading options are not for. Its own `options` are each a setting's name and value."""
    names = {option: setting for option, (setting, _) in options.items()}
    try:
        return offering(read(path, *arguments, **{option: value for option, (_, value) in options.items()}), names)
    except InputError as error:
        # Its labels only serve to match those of the main file, which has settled whether they are shown.
        if "keep_names" not in options and any("keep_names" in remedy.options for remedy in error.remedies):
            return read_beside(read, path, *arguments, **options, keep_names=("keep_names", True))
        raise error_offering(error, names, (f"{path.name}: " if str(path) not in error.text else "")) from None


class DataFile(Reading):
    """What every file of data takes."""

    expect: ClassVar[Expected | None] = "table"

    file: Path
    """The data: CSV, TSV, Excel, SPSS or .npy, which may be zipped."""
    drop: Names = None
    """Objects, attributes, judges or columns to leave out."""
    rename: dict[str, str] = {}
    """A new name for an object or attribute, as OLD=NEW."""
    missing: Names = None
    """Labels or numbers that mean no answer."""
    sheet: str | int | None = None
    """The workbook's sheet, by name or number."""
    encoding: str | None = None
    """Of the text, such as cp1251, if the one detected is wrong."""
    decimal: str | None = None
    """The decimal mark: . or ,"""

    def plan(self, strict: bool = True, stored: Stored = None) -> "Plan":
        """How the file is read, or how a `stored` plan reads it. Unless `strict`, an error is the plan's `problem`."""
        given = self.options("file", "aware")
        options = {name: value for name, value in given.items() if name in AnyFile.model_fields}
        return pm.inspect(self.file, expect=self.expect, strict=strict, plan=stored, **options)

    def columns(self) -> dict[Any, str]:
        """The wording of each column that a filter could name. A matrix has none."""
        plan = self.model_copy(update={"where": {}}).plan(strict=False)
        if plan.problem and not plan.layout and plan.columns.empty:
            raise plan.problem
        return {} if plan.layout == "matrix" else plan.columns["wording"].to_dict()

    def read(self) -> Any:
        return self.plan().apply()

    def read_with_plan(self, stored: Stored = None) -> tuple[Any, Stored]:
        if type(self).read is not DataFile.read:  # It reads more than one plan holds.
            return super().read_with_plan()
        return (plan := self.plan(stored=stored)).apply(), plan.record()


class RowsFile(DataFile):
    """What panels and tables share: rows of data under named columns."""

    object: Object = None
    attributes: Attributes = None
    question: Names = None
    """The survey's question to read, such as Q5, or several; by default the clearly largest."""
    codebook: str | Path | None = None
    """A second file, or a sheet, with the labels of the columns and their codes."""
    keep: Names = None
    """Columns, rows or objects to use although they would be left out."""
    where: Conditions = {}
    """Keep only some rows, as in sex=Female, region=North,East, "age=>=30" or date=2024-03."""
    weight: str | None = None
    """The column of survey weights, or 'none'."""
    targets: dict[str, str | dict[str, float]] = {}
    """Rim weighting: the shares that a column's categories are to have, as in sex=Female:51,Male:49."""
    groups: Names = None
    """Background columns to compare judges or describe rows by."""
    scale: Names = None
    """Every answer from lowest to highest, a range such as 1-7, or 'none' for categories."""
    reverse: Names = None
    """Scales whose lowest score is the best or the most, to be turned end for end."""
    yes: str | float | None = None
    """The label or code that is a tick."""
    unfinished: bool = False
    """Keep unfinished responses."""
    keep_names: bool | None = None
    """Whether to show labels that are, or may be, people's names. By default people are numbered."""

    @field_validator("codebook", "liking", mode="before", check_fields=False)
    @classmethod
    def _a_second_file(cls, name: Any) -> Any:
        return Path(name) if isinstance(name, str) and name.lower().endswith(DATA_SUFFIXES) else name


class PanelFile(RowsFile):
    """A panel of judges."""

    expect: ClassVar[Expected | None] = "panel"

    judge: Names = None
    """The column of judges, several that name them together, or 'none'."""
    replicate: str | None = None
    """The column of replicates or sessions, or 'none'."""
    order: str | None = None
    """The column of the position in which each object was served, or 'none'."""
    wave: str | None = None
    """The column of a tracker's waves, or 'none'."""
    liking: str | Path | None = None
    """The column or question of liking, a second file that holds it, or 'none'."""
    ideal: str | None = None
    """The object that is each judge's ideal, or 'none'."""
    just_about_right: Names = None
    """The attributes on just-about-right scales, 'all' or 'none'."""
    aware: str | None = None
    """The column or question that says who knows each object. Only their answers about it count."""
    unseen: bool | None = None
    """Whether someone who gave an object no tick did not see it."""
    swap: bool | None = None
    """Exchange a grid's objects and attributes."""
    grid_objects: GridSide | None = None
    """Which side of a grid holds the objects, whatever the evidence."""
    layout: Layout | None = None
    """What a row of the file is."""
    kind: PanelKind | None = None
    """What the cells hold."""
    similarity: Similarity = None

    def read(self) -> Any:
        return self.read_with_plan()[0]

    def read_with_plan(self, stored: Stored = None) -> tuple[Any, Stored]:
        if type(self).read is not PanelFile.read:
            return super().read_with_plan()
        return self.among_aware((plan := self.plan(stored=stored)).apply(), self.file), plan.record()

    def among_aware(self, panel: Any, file: Path) -> Any:
        """Awareness is among the panel's own attributes, or else is another question of its file."""
        from perceptmap.data import match_labels

        from .other_questions import SAME_PEOPLE

        if self.aware is None:
            return panel
        if match_labels([self.aware], panel.data.columns)[0] >= 0:
            return pm.among_aware(panel, self.aware)
        options = self.options("file", "aware", "also", "liking")
        same = {name: options[name] for name in SAME_PEOPLE}
        aware: Any = self.aware
        with suppress(InputError):  # A question with one column for each object is found as one of liking is.
            answers = pm.read_panel(file, liking=self.aware, **options).liking
            aware = aware if answers is None else answers.unstack()
        if not isinstance(aware, str):
            return pm.among_aware(panel, aware)
        with suppress(InputError):  # Or it is part of a grid, beside trial and use.
            grid = pm.read_panel(file, question=self.aware, liking="none", weight="none", **same)
            aware = aware if set(panel.data.columns) <= set(grid.data.columns) else grid
        return pm.among_aware(panel, aware)


class Tracker(NamedTuple):
    """The waves of the question that is mapped, and of each further question."""

    waves: Any
    also: list[Any]


class WaveFiles(PanelFile):
    """The waves of a tracker."""

    file: list[Path]  # type: ignore[assignment]
    """One file with a column of waves, or a file or an earlier run's folder for each wave, oldest first."""
    also: Names = None
    """Further questions to track, or 'none'. By default all that ask about the same objects."""

    def read(self) -> Any:
        return self.read_with_plan()[0]

    def read_with_plan(self, stored: Stored = None) -> tuple[Any, Stored]:
        names = [(path.parent if path.name == "result.json" else path).resolve().stem for path in self.file]
        alone = len(self.file) == 1
        waves, others, records = zip(
            *([self._wave(self.file[0], stored)] if alone else map(self._one_of_several, self.file))
        )
        also = [
            _named_waves(names, [own[question] for own in others])
            for question in others[-1]
            if all(question in own for own in others)
        ]
        return Tracker(_named_waves(names, list(waves)), also), records[0] if alone else None

    def _one_of_several(self, path: Path) -> tuple[Any, dict[str, Any], Stored]:
        """Each has its own reading, and an error says which is meant."""
        try:
            return self._wave(path, None)
        except InputError as error:
            about = "" if path.name in error.text else f"{path.name}: "
            raise error_offering(error, {name: name for name in self.options()}, about) from None

    def _wave(self, path: Path, stored: Stored) -> tuple[Any, dict[str, Any], Stored]:
        """One file: its panel or result, its further questions by name, and its plan."""
        from perceptmap.data import match_labels

        from .other_questions import other_questions

        if path.is_dir() or path.suffix == ".json":
            return pm.load(path), {}, None
        plan = PanelFile.of(self.options("also") | {"file": path}).plan(stored=stored)
        panel: Any = plan.apply()
        others = other_questions(path, plan, panel, self.also)
        if others:
            panel = replace(panel, notes=(*panel.notes, Note(f"Also tracked: {listed(others)}.", severity="scope")))
        if self.aware is not None and (column := match_labels([self.aware], panel.data.columns)[0]) >= 0:
            others = {self.aware: panel.of_attributes(panel.data.columns[[column]])} | others
        return self.among_aware(panel, path), others, plan.record()


def _named_waves(names: list[str], waves: list[Any]) -> Any:
    """By their files' names, unless each says itself which wave it is."""
    own = {getattr(getattr(wave, "panel", wave), "only_wave", "") for wave in waves} - {""}
    return dict(zip(names, waves)) if len(own) < len(set(names)) == len(names) else waves


class MatrixFile(DataFile):
    """Dissimilarities."""

    expect: ClassVar[Expected | None] = "dissimilarities"

    similarity: Similarity = None
    symmetrize: Symmetrize = False


class FilteredMatrixFile(MatrixFile):
    """Dissimilarities of objects that may have metadata."""

    where: ByMetadata = {}


class SimilarityFile(DataFile):
    """A square matrix of similarities, unless they are said to be dissimilarities."""

    dissimilarity: bool = False
    """The file holds dissimilarities."""
    symmetrize: Symmetrize = False

    def plan(self, strict: bool = True, stored: Stored = None) -> "Plan":
        options = self.options("file", "dissimilarity")
        if self.dissimilarity:
            return pm.inspect(
                self.file, expect="dissimilarities", strict=strict, plan=stored, similarity=False, **options
            )
        return pm.inspect(self.file, expect="similarities", strict=strict, plan=stored, **options)


class TableFile(RowsFile):
    """Objects by variables."""

    transpose: bool | None = None
    """Whether the objects are in the columns."""
    keep_totals: bool = False
    """Keep rows and columns that are totals, bases or nets."""


class PreferenceFile(TableFile):
    """People by the objects that they ranked or rated."""

    expect: ClassVar[Expected | None] = "preferences"


class MatrixOrTableFile(MatrixFile, TableFile):
    """Dissimilarities, or a table of profiles if the file is clearly not a matrix or a list of pairs."""

    expect: ClassVar[Expected | None] = "dissimilarities or table"


class AnyFile(PanelFile, MatrixOrTableFile):
    """Whatever a file holds."""

    expect: ClassVar[Expected | None] = None


class SavedResult(Reading):
    """The result of an earlier run."""

    saved: Path
    """An earlier run's folder, or its result.json."""

    def read(self) -> Any:
        from perceptmap.reporting import view
        from perceptmap.storage import refusing_damage, result_path

        result = pm.load(self.saved)
        with refusing_damage(result_path(self.saved)):  # Types cannot show that an edited file's labels still agree.
            list(view(result).sections)
        return result


class SavedWaves(Reading):
    """The results of two waves."""

    old: Path
    """The last wave's output folder, or its result.json."""
    new: Path
    """This wave's."""

    def read(self) -> Any:
        return pm.load(self.old), pm.load(self.new)


class NoInput(Reading):
    """For simulations."""

    def read(self) -> None:
        return None
