"""Scaling as scikit-learn estimators. Unlike scikit-learn's own, they can `transform` new samples."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('These need scikit-learn: pip install "perceptmap[sklearn]".', name=error.name) from None

from .base.choices import Constant, Level, Ties
from .compute import DEFAULT_SEED, Floats
from .methods.mds.analysis import mds
from .methods.mds.classical import classical_mds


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
    """Least-squares scaling; see `perceptmap.mds`.

    Parameters
    ----------
    n_components : int, default=2
        Dimensions of the map.
    metric : str, default="euclidean"
        "precomputed", or one of those of `scipy.spatial.distance.pdist`.
    level : {"ratio", "interval", "spline", "ordinal"}, default="ratio"
        What the map must keep: the values, their differences, a smooth rising curve of them, or only their order.
    ties : {"primary", "secondary"}, default="primary"
        At the ordinal level, "primary" lets equal values get different distances; "secondary" does not.
    n_starts : int, default=None
        By default up to 200, the more the fewer the samples.
    random_state : int or RandomState, default=None
        Of the starts. None is a fixed seed, so that fits repeat.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
        The map.
    stress_ : float
        Kruskal's stress-1.
    result_ : MdsFit
        The whole result.

    Examples
    --------
    >>> import numpy as np
    >>> from perceptmap.estimators import MDS
    >>> X = np.random.default_rng(0).normal(size=(20, 4))
    >>> MDS().fit(X[:15]).transform(X[15:]).shape
    (5, 2)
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
    """Classical scaling; see `perceptmap.classical_mds`.

    Parameters
    ----------
    n_components : int, default=2
        Dimensions of the map.
    metric : str, default="euclidean"
        "precomputed", or one of those of `scipy.spatial.distance.pdist`.
    constant : {"cailliez", "lingoes"}, default=None
        Make the dissimilarities Euclidean first, by the least such constant.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
        The map.
    eigenvalues_ : ndarray of shape (n_components,)
        Of the kept axes.
    result_ : ClassicalFit
        The whole result.

    Examples
    --------
    >>> import numpy as np
    >>> from perceptmap.estimators import ClassicalMDS
    >>> X = np.random.default_rng(0).normal(size=(20, 4))
    >>> ClassicalMDS(3).fit_transform(X).shape
    (20, 3)
    """

    def __init__(self, n_components: int = 2, *, metric: str = "euclidean", constant: Constant | None = None) -> None:
        self.n_components = n_components
        self.metric = metric
        self.constant = constant

    def _scale(self, dissimilarities: Floats) -> Any:
        fit = classical_mds(dissimilarities, self.n_components, constant=self.constant)
        self.eigenvalues_ = fit.eigenvalues.to_numpy()[: self.n_components]
        return fit
