"""Tests of groups and matrices, and constrained maps."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

import perceptmap as pm
from perceptmap.base import InputError, Note, Remedy, Result, quoted
from perceptmap.base.choices import DEFAULT_SEED, Alternative, Centre, Correlation, Level, Ordination, TermOrder
from perceptmap.running.inputs import MatrixOrTableFile, read_beside
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Dims, Fitting, Seed

from .metadata import MetadataSheet, Permutations, WithMetadata
from .scaling import Standardize, Transform

Metadata = Annotated[Path, Field(description="Groups and quantities, with a row for each object. Required.")]
Formula = Annotated[str, Field(description='The terms, as in "Soil + Depth * Use". A dot is every column.')]
Order = Annotated[TermOrder, Field(description="Test each term after those before it, or after all others.")]
Strata = Annotated[str | None, Field(description="The column of the metadata within which objects are shuffled.")]
Units = Annotated[
    str | None, Field(description="The column of blocks or subjects. Each term is tested within them, or between them.")
]
Random = Annotated[
    list[str], Field(description="Random factors, such as Subject. Nested ones are so anyway, unless this is 'none'.")
]
Metric = Annotated[
    str | None,
    Field(
        description="How a table's rows are compared; by default bray-curtis for species, gower if mixed, or euclidean."
    ),
]

_ON_TABLES = "metric", "transform", "standardize"


def _compared(data: Any, settings: Fitting, prefix: str = "") -> Any:
    from perceptmap.methods.linear_model.inputs import compared

    names = [prefix + name for name in _ON_TABLES]
    if isinstance(data, pm.Dissimilarities):
        settings.refuse("a matrix", *names)
    return compared(data, *(getattr(settings, name) for name in names), asked_by=names[0])


def _matrix_or_table(path: Path) -> Any:
    return MatrixOrTableFile(file=path).read()


def _rows_of(data: Any, first: Any) -> Any:
    """A table without the objects that the first lacks, which must neither stop its metric nor set its scales."""
    from perceptmap.data import match_labels
    from perceptmap.methods.mantel.analysis import share_enough

    if not isinstance(data, pm.Table) or (kept := match_labels(data.frame.index, first.labels) >= 0).all():
        return data
    note = Note(f"Left out, as not in the first: {quoted(data.frame.index[~kept])}.", severity="warning")
    enough = share_enough(kept.sum(), [len(kept), len(first)])  # Otherwise the test says what is wrong.
    return pm.Table(data.frame[kept], notes=(*data.notes, note)) if enough else data


@analysis(
    "permanova",
    reading=MatrixOrTableFile,
    method="PERMANOVA",
    question="Do known groups really differ?",
    suits=("matrix", "table"),
    specialist=True,
)
class Permanova(WithMetadata):
    """Test whether groups, and other metadata, account for the differences between objects."""

    metadata: Metadata
    metadata_sheet: MetadataSheet = None
    formula: Formula = "."
    by: Order = "terms"
    strata: Units = None
    random: Random = []
    metric: Metric = None
    transform: Transform = None
    standardize: Standardize = False
    n_permutations: Permutations = 999
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        return pm.permanova(
            _compared(data, self), self.read_metadata(), **self.options("metadata", "metadata_sheet", *_ON_TABLES)
        )


@analysis(
    "dispersion",
    reading=MatrixOrTableFile,
    method="Test of dispersion",
    question="Are some groups more varied than others?",
    suits=("matrix", "table"),
    specialist=True,
)
class Dispersion(WithMetadata):
    """Test whether some groups are more varied than others."""

    metadata: Metadata
    metadata_sheet: MetadataSheet = None
    group_by: str | None = None
    """The column of groups, if the metadata have several."""
    centre: Centre = "median"
    """What spread is measured from."""
    metric: Metric = None
    transform: Transform = None
    standardize: Standardize = False
    n_permutations: Permutations = 999
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        options = self.options("metadata", "metadata_sheet", *_ON_TABLES)
        return pm.dispersion_test(_compared(data, self), self.read_metadata(), **options)


class TwoFiles(MatrixOrTableFile):
    """Two matrices or tables of the same objects. The reading options are for the first."""

    second: Path
    """The matrix or table to compare it with."""

    def read(self) -> Any:
        return MatrixOrTableFile(**self.options("second")).read(), read_beside(_matrix_or_table, self.second)


@analysis(
    "mantel",
    reading=TwoFiles,
    method="Mantel test",
    question="Does a second file tell the same story?",
    suits=("matrix", "table"),
    specialist=True,
)
class Mantel(WithMetadata):
    """Test whether objects that differ in one matrix or table also differ in another."""

    control: Path | None = None
    """A third matrix, or a table such as of places, to hold constant."""
    method: Correlation = "pearson"
    """Correlate the values, or their ranks."""
    alternative: Alternative = "greater"
    """The correlations that count as agreement."""
    metadata: Path | None = None
    """A table that holds the strata."""
    metadata_sheet: MetadataSheet = None
    strata: Strata = None
    metric: Metric = None
    transform: Transform = None
    standardize: Standardize = False
    second_metric: str | None = None
    """The metric of the second table."""
    second_transform: str | None = None
    """Its transformation."""
    second_standardize: bool = False
    """Give its variables equal variance."""
    n_permutations: Permutations = 999
    seed: Seed = DEFAULT_SEED

    @model_validator(mode="after")
    def _with_both(self) -> Self:
        if (self.metadata is None) != (self.strata is None):
            both = Remedy("To shuffle within blocks", metadata=..., strata=...)
            raise InputError("does nothing alone.", both, option="strata" if self.strata else "metadata")
        return self

    def fit(self, data: Any) -> Result:
        from perceptmap.data.metadata import column_named, matched

        a = _compared(data[0], self)
        b, strata = _compared(_rows_of(data[1], a), self, "second_"), None
        control = _rows_of(read_beside(_matrix_or_table, self.control), a) if self.control else None
        if self.metadata:
            frame = matched(self.read_metadata(), a.labels, [], gaps=True)
            strata = frame[column_named(self.strata, frame, "strata")]
        options = {name: getattr(self, name) for name in ("method", "alternative", "n_permutations", "seed")}
        return pm.mantel(a, b, control, strata=strata, **options)


@analysis(
    "constrained",
    reading=MatrixOrTableFile,
    method="Constrained ordination",
    question="What do outside variables account for?",
    suits=("matrix", "table"),
    specialist=True,
)
class Constrained(WithMetadata):
    """Map what the metadata account for, by dbRDA, RDA, CCA or constrained stress."""

    metadata: Metadata
    metadata_sheet: MetadataSheet = None
    formula: Formula = "."
    method: Ordination | Literal["stress"] = "dbrda"
    """RDA and CCA need a table."""
    n_dims: Dims = 2
    level: Level = "ratio"
    """For a fit by stress, what of the dissimilarities the map must keep."""
    by: Order = "terms"
    strata: Units = None
    random: Random = []
    metric: Metric = None
    transform: Transform = None
    standardize: Standardize = False
    n_permutations: Permutations = 999
    seed: Seed = DEFAULT_SEED

    @model_validator(mode="after")
    def _without_conflicts(self) -> Self:
        if self.method == "stress":
            self.refuse("a fit by stress, which has no tests", "by", "strata", "random", "n_permutations")
        else:
            self.refuse("this method, only to a fit by stress", "level")
        return self

    def fit(self, data: Any) -> Result:
        metadata = self.read_metadata()
        if self.method != "stress":
            return pm.constrained_ordination(data, metadata, **self.options("metadata", "metadata_sheet", "level"))
        options = {name: getattr(self, name) for name in ("formula", "n_dims", "level", "seed")}
        return pm.constrained_mds(_compared(data, self), metadata, **options)
