"""Maps of one matrix."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

import perceptmap as pm
from perceptmap.base import InputError, Remedy, Result, quoted
from perceptmap.base.choices import DEFAULT_SEED, Constant, Level, Loss, RobustMethod
from perceptmap.running.inputs import ByMetadata, DataFile, FilteredMatrixFile, MatrixOrTableFile, NoInput, read_beside
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Dims, Fitting, LevelKept, Seed, TiesRule

from .metadata import Mapping

Transform = Annotated[str | None, Field(description="Of a table: sqrt, log, hellinger, shares, clr, none, ...")]
Standardize = Annotated[bool, Field(description="Give a table's variables equal variance.")]

_ON_PAIRS = "loss", "weights", "sammon", "init", "n_starts"  # These need the matrix of all pairs.
_ON_TABLES = "metric", "standardize", "transform"


@analysis(
    "mds",
    reading=MatrixOrTableFile,
    method="Multidimensional scaling",
    question="Which are alike, and which are far apart?",
    suits=("matrix", "table"),
)
class Mds(Mapping):
    """Map a matrix of dissimilarities, or the rows of a table, by metric MDS, NMDS or PCoA."""

    n_dims: Dims = 2
    level: LevelKept = "ratio"
    ties: TiesRule = "primary"
    loss: Loss = "stress"
    """'sstress' fits squared distances, as ALSCAL does."""
    weights: Path | None = None
    """A matrix of weights for the pairs."""
    sammon: bool = False
    """Weight each pair by 1 / dissimilarity."""
    init: Path | None = None
    """Coordinates to start from, with no search."""
    n_starts: int | None = None
    """Number of starts; by default up to 200."""
    match: Path | None = None
    """Coordinates of a map to turn this one to."""
    vectors: Path | None = None
    """Outside variables, by object, to draw as arrows."""
    classical: bool = False
    """Classical scaling instead of stress."""
    constant: Constant | None = None
    """In classical scaling, make the data Euclidean first."""
    metric: str | None = None
    """How the rows of a table are compared; by default bray-curtis for species, gower if mixed, or euclidean."""
    standardize: Standardize = False
    transform: Transform = None
    seed: Seed = DEFAULT_SEED

    @model_validator(mode="after")
    def _without_conflicts(self) -> Self:
        if self.classical:
            self.refuse("classical scaling", *_ON_PAIRS, "level", "match")
        elif self.constant:
            raise InputError(
                "does not apply to a fit by stress.", Remedy("For classical scaling", classical=True), option="constant"
            )
        if self.metadata:
            self.refuse("a map with metadata, which are fitted as arrows too", "vectors")
        if self.sammon:
            self.refuse("Sammon's map, which has weights of its own", "weights")
        return self

    def amounts(self, data: Any) -> Any:
        from perceptmap.methods.proximity.counts import are_species

        return data if isinstance(data, pm.Table) and are_species(data.frame) else None

    def map(self, data: Any) -> Result:
        common = {name: getattr(self, name) for name in ("n_dims", "level", "ties", "seed")}
        if isinstance(data, pm.Dissimilarities):
            self.refuse("a matrix", *_ON_TABLES)
        else:
            rows = {name: getattr(self, name) for name in _ON_TABLES}
            if not self.classical and not self.changed(*_ON_PAIRS):
                return self._finished(pm.mds_from_profiles(data, **rows, **common))
            data = self._compared(data)
        if self.classical:
            fit = pm.classical_mds(data, self.n_dims, constant=self.constant)
            return (
                pm.fit_metadata(fit, read_beside(pm.read_metadata, self.vectors), seed=self.seed)
                if self.vectors
                else fit
            )
        weights: Any = (
            read_beside(pm.read_similarities, self.weights) if self.weights else "sammon" if self.sammon else None
        )
        start = read_beside(pm.read_table, self.init) if self.init else None
        return self._finished(
            pm.mds(data, weights=weights, loss=self.loss, init=start, n_starts=self.n_starts, **common)
        )

    def _compared(self, table: Any) -> Any:
        from perceptmap.methods.proximity.defaults import chosen_metric

        if self.metric:
            return pm.dissimilarities(table, self.metric, transform=self.transform, standardize=self.standardize)
        return chosen_metric(table, self.transform, self.standardize).dissimilarities(table, self.standardize, "metric")

    def _finished(self, fit: Any) -> Result:
        fit = fit.matched_to(read_beside(pm.read_table, self.match)) if self.match else fit
        if not self.vectors:
            return fit
        outside = read_beside(pm.read_table, self.vectors)
        if all(dtype.kind in "iuf" for dtype in outside.frame.dtypes):
            return fit.with_vectors(outside)
        return pm.fit_metadata(fit, read_beside(pm.read_metadata, self.vectors), seed=self.seed)


@analysis(
    "robust",
    reading=FilteredMatrixFile,
    method="Robust scaling",
    question="Which values look wrong, and what is the map without them?",
    suits=("matrix",),
)
class Robust(Mapping):
    """Map a matrix in which some judgements may be wrong, and list those."""

    n_dims: Dims = 2
    method: RobustMethod = "mixture"
    """The mixture, or an estimator of García López et al."""
    weights: Path | None = None
    """A matrix of each judgement's precision; 0 is missing."""
    seed: Seed = DEFAULT_SEED

    def map(self, data: Any) -> Result:
        weights = read_beside(pm.read_similarities, self.weights) if self.weights else None
        return pm.robust_mds(data, weights=weights, **self.map_options("weights"))


class DirectedFile(DataFile):
    """A square matrix, with both of its triangles."""

    where: ByMetadata = {}

    def columns(self) -> dict[Any, str]:
        return {}

    def read(self) -> Any:
        table = read_beside(pm.read_table, self.file, **{n: (n, value) for n, value in self.options("file").items()})
        rows, columns = (side.astype(str) for side in table.frame.axes)
        if len(rows) != len(columns) and len(odd := rows.symmetric_difference(columns)) < len(rows) / 2:
            text = f"Rows and columns must name the same objects, but only one has {quoted(odd)}."
            raise InputError(text, Remedy("To leave that out", drop=[*odd]))
        table.frame.attrs["notes"] = table.notes
        return table.frame


@analysis(
    "asymmetric",
    reading=DirectedFile,
    method="Asymmetric scaling",
    question="Who gains from whom, if the two triangles differ?",
    suits=("matrix",),
    specialist=True,
)
class Asymmetric(Mapping):
    """Map a matrix whose triangles differ, such as brand switching, with arrows for the drift."""

    n_dims: Dims = 2
    similarity: bool | None = None
    """Whether large values mean close; needed unless the cells show it."""
    counts: bool | None = None
    """The cells count moves, so allow for the objects' sizes; by default if they look it."""
    level: Level | None = None
    """What the map must keep; by default ordinal, or interval for few objects."""
    ties: TiesRule = "primary"
    seed: Seed = DEFAULT_SEED

    def map(self, data: Any) -> Result:
        return pm.asymmetric_mds(data, **self.map_options())


@analysis(
    "simulate robust", reading=NoInput, method="Simulation", question="How well does robust scaling find a known map?"
)
class RobustSimulation(Fitting):
    """Rerun the study of robust scaling by García López et al. (2003), beside its printed values."""

    replicates: int = 6
    """Of each design. The paper has 6."""
    seed: Seed = DEFAULT_SEED

    def fit(self, data: None) -> Result:
        from perceptmap.simulation.robust_study import robust_study

        return robust_study(**self.options())
