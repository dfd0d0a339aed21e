"""Cluster analyses."""

import csv
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import perceptmap as pm
from perceptmap.base import InputError, Result
from perceptmap.base.choices import DEFAULT_SEED, By, ClusterMethod, Reduction
from perceptmap.running.inputs import MatrixOrTableFile, SimilarityFile, read_beside
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Dims, Fitting, Reading, Seed

_CODING = "scale", "missing", "reverse", "yes"  # reading options that say what an answer means
_NAMING = "question", "attributes", "keep", "codebook", "rename"  # and that find and name the variables


@analysis(
    "cluster",
    reading=MatrixOrTableFile,
    method="Cluster analysis",
    question="Which groups do they fall into?",
    suits=("matrix", "table"),
)
class Cluster(Fitting):
    """Group the rows of a table, or the objects of a dissimilarity matrix, and describe the groups."""

    method: ClusterMethod | None = None
    """How clusters are formed; by default kmeans, or latent-class for categories and for answers with gaps."""
    n_clusters: int | None = None
    """How many; by default the best separated, or for latent classes the best by BIC."""
    metric: str | None = None
    """The distance; by default euclidean, or gower with categories or empty cells."""
    standardize: bool | None = None
    """Give variables equal spread; by default done unless they share a scale."""
    nominal: list[str] = []
    """A column whose numbers are codes."""
    by: By = "rows"
    """Cluster the objects (rows) or the variables (columns)."""
    reduce: Reduction | None = None
    """Cluster the points of a map instead."""
    n_dims: Dims = 2
    threshold: float | None = None
    """How far a centre reaches, in the threshold methods."""
    centres: list[str] = []
    """An object that is a centre."""
    max_clusters: int | None = None
    """The most to try; by default 10. Methods other than latent-class go on while the best is the last."""
    stability: bool = False
    """Cluster again without each variable."""
    test: bool = False
    """Test the clusters against data without groups."""
    n_draws: int = 199
    """Simulated data sets for each null model."""
    assign: Path | None = None
    """A file of new rows to assign to the clusters."""
    n_starts: int | None = None
    """Starts of k-means or of latent classes."""
    sample_size: int = 1000
    """The most objects that the scree, indices and test use."""
    seed: Seed = DEFAULT_SEED

    _reading: dict[str, Any] = {}

    def read_like(self, reading: Reading) -> Self:
        """The same, but reading new rows with the options of the study's own file."""
        other = self.model_copy()
        other._reading = {name: getattr(reading, name) for name in reading.changed(*_CODING, *_NAMING)}
        return other

    def _new_rows(self, path: Path) -> Any:
        """From another export of the survey, or else from a file of only the variables, as the report names them."""
        read = partial(pm.read_table, keep_names=False)
        if self._reading.keys() & _NAMING:
            with suppress(InputError):
                return read_beside(partial(read, **self._reading), path)
        return read_beside(
            partial(read, **{name: self._reading[name] for name in self._reading.keys() & _CODING}), path
        )

    def fit(self, data: Any) -> Result:
        return pm.cluster(
            data,
            scales=dict.fromkeys(self.nominal, "nominal"),
            centres=self.centres or None,
            new_members=self._new_rows(self.assign) if self.assign else None,
            **self.options("nominal", "centres", "assign"),
        )


@analysis(
    "adclus",
    reading=SimilarityFile,
    method="Overlapping clusters",
    question="Which features do they share?",
    suits=("matrix",),
    specialist=True,
)
class Adclus(Fitting):
    """Find overlapping clusters in a matrix of similarities."""

    n_clusters: int | None = None
    """How many in all; by default those given, or up to 8."""
    fixed: list[str] = []
    """A cluster to keep, as 'a,b,c'."""
    start: list[str] = []
    """A cluster to begin from."""
    n_starts: int = 24
    """Independent searches."""
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        fixed, start = (csv.reader(clusters, skipinitialspace=True) for clusters in (self.fixed, self.start))
        return pm.adclus(data, fixed=fixed, start=start, **self.options("fixed", "start"))
