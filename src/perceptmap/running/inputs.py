"""The reading settings of each kind of input."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

import perceptmap as pm

from ..base.choices import Layout, PanelKind
from .settings import Reading

Names = str | list[str | float] | None

Object = Annotated[str | None, Field(description="The column of objects.")]
Attributes = Annotated[Names, Field(description="The attributes or variables to use, with commas between.")]
Scale = Annotated[Names, Field(description="Every answer from lowest to highest, or a range such as 1-7.")]
Similarity = Annotated[bool | None, Field(description="What the values of pairs are.")]
Symmetrize = Annotated[bool, Field(description="Average the two triangles of a matrix.")]
KeepTotals = Annotated[bool, Field(description="Keep rows and columns called Total, Base or NET.")]


class DataFile(Reading):
    """What every file of data takes."""

    file: Path
    """The data: CSV, TSV, Excel or SPSS."""
    missing: Names = None
    """Labels or numbers that mean no answer."""
    sheet: str | int | None = None
    """The workbook's sheet, by name or number."""
    encoding: str | None = None
    """Of a text file in an unusual one, such as cp1251."""
    decimal: str | None = None
    """The decimal mark: . or ,"""


class PanelFile(DataFile):
    """A panel of judges."""

    judge: str | None = None
    """The column of judges."""
    object: Object = None
    attributes: Attributes = None
    replicate: str | None = None
    """The column of replicates or sessions."""
    weight: str | None = None
    """The column of survey weights, or 'none'."""
    wave: str | None = None
    """The column of a tracker's waves, or 'none'."""
    liking: str | None = None
    """The column of liking, a second file that holds it, or 'none'."""
    just_about_right: Names = None
    """The attributes on just-about-right scales, 'all' or 'none'."""
    groups: Names = None
    """Background columns to compare judges by."""
    scale: Scale = None
    swap: bool = False
    """Exchange the objects and attributes of a survey."""
    layout: Layout | None = None
    """What a row of the file is."""
    kind: PanelKind | None = None
    """What the cells hold."""
    unfinished: bool = False
    """Keep unfinished responses."""
    similarity: Similarity = None

    def read(self) -> Any:
        return pm.read_panel(self.file, **self.options("file"))


class WaveFiles(PanelFile):
    """The waves of a tracker."""

    file: list[Path]  # type: ignore[assignment]
    """One file with a column of waves, or a file or an earlier run's folder for each wave, oldest first."""

    def read(self) -> Any:
        names = [(path.parent if path.name == "result.json" else path).resolve().stem for path in self.file]
        waves = [
            pm.load(path) if path.is_dir() or path.suffix == ".json" else pm.read_panel(path, **self.options("file"))
            for path in self.file
        ]
        return dict(zip(names, waves)) if len(set(names)) == len(names) else waves


class MatrixFile(DataFile):
    """Dissimilarities."""

    similarity: Similarity = None
    symmetrize: Symmetrize = False

    def read(self) -> Any:
        return pm.read_dissimilarities(self.file, **self.options("file"))


class SimilarityFile(DataFile):
    """A square matrix of similarities, unless they are said to be dissimilarities."""

    dissimilarity: bool = False
    """The file holds dissimilarities."""
    symmetrize: Symmetrize = False

    def read(self) -> Any:
        options = self.options("file", "dissimilarity")
        if self.dissimilarity:
            return pm.read_dissimilarities(self.file, similarity=False, **options)
        return pm.read_similarities(self.file, **options)


class TableFile(DataFile):
    """Objects by variables."""

    object: Object = None
    attributes: Attributes = None
    weight: str | None = None
    """The column of survey weights, or 'none'."""
    groups: Names = None
    """Background columns to describe the rows by."""
    scale: Scale = None
    keep_totals: KeepTotals = False

    def read(self) -> Any:
        return pm.read_table(self.file, **self.options("file"))


class MatrixOrTableFile(MatrixFile, TableFile):
    """Dissimilarities, or a table of profiles if the file is clearly not a matrix or a list of pairs."""

    def read(self) -> Any:
        from ..reading import read_matrix_or_table

        return read_matrix_or_table(self.file, **self.options("file"))


class AnyFile(PanelFile, MatrixOrTableFile):
    """Whatever a file holds."""

    def read(self) -> Any:
        from ..reading import read_any

        return read_any(self.file, **self.options("file"))


class SavedResult(Reading):
    """The result of an earlier run."""

    saved: Path
    """An earlier run's folder, or its result.json."""

    def read(self) -> Any:
        return pm.load(self.saved)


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
