"""Maps of tables: components and correspondence."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

import perceptmap as pm
from perceptmap.base import Result
from perceptmap.base.choices import DEFAULT_SEED, Association, Rotation, Side
from perceptmap.running.inputs import TableFile
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Seed

from .metadata import Mapping
from .scaling import Transform

Supplementary = Annotated[list[str], Field(description="Place it without letting it shape the map.")]
_OF_VARIABLES = "nominal", "quantities", "counts", "gaps_as_category"


@analysis(
    "pca",
    reading=TableFile,
    method="Principal components",
    question="What few themes sum up the columns?",
    suits=("table",),
)
class Pca(Mapping):
    """Sum up a table of objects by variables in principal components (PCA), with a biplot."""

    n_dims: int | None = None
    """Components to keep; by default 2."""
    matrix: Association | None = None
    """What is factored; by default correlation, or covariance after a transformation."""
    transform: Transform = None
    rotation: Rotation | None = None
    """Turn the components to make them easier to name."""
    kaiser: bool = True
    """Give every variable the same say in the rotation."""
    nonmetric: Side | None = None
    """Map these by the rank order of their associations instead."""
    seed: Seed = DEFAULT_SEED

    @model_validator(mode="after")
    def _without_conflicts(self) -> Self:
        if self.nonmetric:
            self.refuse("a nonmetric map, which has no loadings to rotate", "rotation")
            self.refuse("a nonmetric map", "transform")
        return self

    def map(self, data: Any) -> Result:
        if self.nonmetric:
            n_dims = 2 if self.n_dims is None else self.n_dims
            return pm.nonmetric_factoring(data, n_dims, by=self.nonmetric, association=self.matrix, seed=self.seed)
        return pm.pca(
            data, self.n_dims, matrix=self.matrix, transform=self.transform, rotation=self.rotation, kaiser=self.kaiser
        )


@analysis(
    "ca",
    reading=TableFile,
    method="Correspondence analysis",
    question="Which rows go with which columns?",
    suits=("table",),
)
class Correspondence(Mapping):
    """Map a crosstab, such as brands by statements, or several categorical columns, by correspondence analysis."""

    n_dims: int | None = None
    """Number of dimensions; by default 2."""
    supplementary_rows: Supplementary = []
    supplementary_columns: Supplementary = []
    multiple: bool | None = None
    """Whether the columns are variables (MCA, or FAMD with quantities), and no crosstab; by default as they look."""
    nominal: list[str] = []
    """A column whose numbers are the codes of categories."""
    quantities: list[str] = []
    """A column whose few numbers are amounts, and not codes."""
    counts: str | None = None
    """The column that says how often each combination of categories occurs."""
    gaps_as_category: bool = False
    """Map 'No answer' as a category of each variable."""

    @model_validator(mode="after")
    def _without_conflicts(self) -> Self:
        if self.multiple is False:
            self.refuse("a crosstab", *_OF_VARIABLES)
        return self

    def map(self, data: Any) -> Result:
        from perceptmap.methods.correspondence.columns import is_multiple

        if self.multiple or self.changed(*_OF_VARIABLES) or (self.multiple is None and is_multiple(data)):
            return pm.multiple_correspondence(data, **self.map_options("multiple"))
        return pm.correspondence(data, **self.map_options("multiple", *_OF_VARIABLES))


@analysis(
    "polynomial",
    reading=TableFile,
    method="Polynomial factors",
    question="Is there one curved trend behind the columns?",
    suits=("table",),
    specialist=True,
)
class Polynomial(Mapping):
    """Sum up a table in factors of which the variables are curves, where components would give a horseshoe."""

    n_dims: int = 1
    """Number of factors."""
    degree: int | None = None
    """Of the polynomials; by default cross-validation chooses."""
    transform: Transform = None
    standardize: bool = True
    """Give the variables equal variance."""
    seed: Seed = DEFAULT_SEED

    def map(self, data: Any) -> Result:
        return pm.polynomial_factors(data, **self.map_options())
