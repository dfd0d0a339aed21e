"""Scaling as scikit-learn estimators. Unlike scikit-learn's own, they can `transform` new samples."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from .base.choices import Constant, Level, Ties
from .compute import DEFAULT_SEED, Floats
from .scaling.classical import classical_mds
from .scaling.mds import mds


class _Scaler(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    n_components: int
    metric: str

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Map the samples, or with metric="precomputed" their square matrix of dissimilarities."""
        given = self._validated(X, reset=True, ensure_min_samples=self.n_components + 1)
        self.samples_ = None if self.metric == "precomputed" else given
        self.result_ = self._scale(
            given if self.samples_ is None else pdist(given, self.metric, **self._metric_options())
        )
        self.embedding_ = self.result_.coordinates.to_numpy(copy=True)
        self._n_features_out = self.n_components
        return self

    def fit_transform(self, X: ArrayLike, y: None = None) -> Floats:
        """Fit, and return the map."""
        return self.fit(X).embedding_

    def transform(self, X: ArrayLike) -> Floats:
        """Place new samples on the map. With metric="precomputed", give their dissimilarities to the fitted ones."""
        check_is_fitted(self)
        given = self._validated(X, reset=False)
        values = given if self.samples_ is None else cdist(given, self.samples_, self.metric, **self._metric_options())
        twins = values == 0  # A sample that the map holds already keeps its place.
        points = self.result_.place(values).to_numpy()
        return np.where(twins.any(axis=1, keepdims=True), self.embedding_[twins.argmax(axis=1)], points)

    def _scale(self, dissimilarities: Floats) -> Any:
        raise NotImplementedError

    def _validated(self, X: ArrayLike, **options: Any) -> Floats:
        given = validate_data(self, X, dtype=float, **options)
        if self.metric == "precomputed":
            check_non_negative(given, type(self).__name__)
        return given

    def _metric_options(self) -> dict[str, Floats]:
        """SciPy would estimate these anew from each batch of samples."""
        assert self.samples_ is not None
        if self.metric == "mahalanobis":
            return {"VI": np.linalg.pinv(np.atleast_2d(np.cov(self.samples_.T)))}
        return {"V": self.samples_.var(axis=0, ddof=1)} if self.metric == "seuclidean" else {}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


class MDS(_Scaler):
    """Least-squares scaling; see `perceptmap.mds`. `metric` is "precomputed" or one of SciPy's.

    After fitting it has `embedding_`, `stress_` (Kruskal's stress-1) and the whole `result_`.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric: str = "euclidean",
        level: Level = "ratio",
        ties: Ties = "primary",
        n_starts: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.level = level
        self.ties = ties
        self.n_starts = n_starts
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _scale(self, dissimilarities: Floats) -> Any:
        seed = DEFAULT_SEED if self.random_state is None else check_random_state(self.random_state).randint(2**31 - 1)
        options = {name: getattr(self, name) for name in ("level", "ties", "n_starts", "n_jobs")}
        fit = mds(dissimilarities, self.n_components, seed=seed, **options)
        self.stress_ = fit.stress
        return fit


class ClassicalMDS(_Scaler):
    """Classical scaling; see `perceptmap.classical_mds`. `metric` is "precomputed" or one of SciPy's.

    After fitting it has `embedding_`, `eigenvalues_` and the whole `result_`.
    """

    def __init__(self, n_components: int = 2, *, metric: str = "euclidean", constant: Constant | None = None) -> None:
        self.n_components = n_components
        self.metric = metric
        self.constant = constant

    def _scale(self, dissimilarities: Floats) -> Any:
        fit = classical_mds(dissimilarities, self.n_components, constant=self.constant)
        self.eigenvalues_ = fit.eigenvalues.to_numpy()[: self.n_components]
        return fit
