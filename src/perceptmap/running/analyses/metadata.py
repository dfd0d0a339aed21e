"""The options that put metadata on a map."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

import perceptmap as pm
from perceptmap.base import InputError, Result
from perceptmap.base.choices import DEFAULT_SEED, Outline
from perceptmap.running.inputs import Conditions, read_beside
from perceptmap.running.settings import Fitting

Permutations = Annotated[int, Field(description="Shuffles for each test.")]
MetadataSheet = Annotated[
    str | int | None, Field(description="The sheet of the metadata, if their workbook has several.")
]


class WithMetadata(Fitting):
    """An analysis that has the options `metadata` and `metadata_sheet`."""

    _where: Conditions = {}  # of the study's filter, those on the metadata

    def filtered(self, where: Conditions) -> Self:
        """The same analysis, with only those rows of its metadata that pass."""
        copy = self.model_copy()
        copy._where = where
        return copy

    def read_metadata(self) -> Any:
        """What is known of the objects."""
        options = self.options()
        sheet, where = ("metadata_sheet", options["metadata_sheet"]), ("where", self._where)
        return read_beside(pm.read_metadata, options["metadata"], sheet=sheet, where=where)


class Mapping(WithMetadata):
    """A map, on which metadata may be shown."""

    metadata: Path | None = None
    """Groups and quantities, by object, to show on the map and test."""
    metadata_sheet: MetadataSheet = None
    group_by: str | None = None
    """The column of the metadata that colours the points."""
    factors: list[str] = []
    """A column of the metadata whose numbers are codes of groups."""
    outline: Outline = "confidence"
    """A confidence region for each group's centroid, or the hull of its spread."""
    species: Path | None = None
    """Amounts, by object, whose columns are placed on the map."""
    n_permutations: Permutations = 999

    @model_validator(mode="after")
    def _with_metadata(self) -> Self:
        if not self.metadata and (
            given := self.changed("metadata_sheet", "group_by", "factors", "outline", "n_permutations")
        ):
            raise InputError("needs a file of metadata.", option=given[0])
        return self

    def map(self, data: Any) -> Result:
        """The map alone."""
        raise NotImplementedError

    def map_options(self, *without: str) -> dict[str, Any]:
        """The options that are not about metadata, as keyword arguments."""
        return self.options(*Mapping.model_fields, *without)

    def amounts(self, data: Any) -> Any:
        """The table whose columns are placed beside metadata, if the user names none."""
        return None

    def fit(self, data: Any) -> Result:
        if not self.metadata and not self.species:
            return self.map(data)
        metadata = self.read_metadata() if self.metadata else None
        species = read_beside(pm.read_table, self.species) if self.species else self.amounts(data)
        options = {name: getattr(self, name) for name in ("group_by", "factors", "outline", "n_permutations")}
        return pm.fit_metadata(
            self.map(data), metadata, species=species, seed=getattr(self, "seed", DEFAULT_SEED), **options
        )
