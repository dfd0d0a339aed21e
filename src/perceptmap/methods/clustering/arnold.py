"""The Friedman-Rubin statistic, and Arnold's (1979) test of it against data without clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Record, Remedy
from perceptmap.compute import Floats, Ints, child_seeds, run
from perceptmap.methods.statistics import max_statistic_p
from perceptmap.methods.statistics.decomposition import principal_axes
from perceptmap.methods.statistics.kmeans.hartigan import cluster_means

from .methods import Algorithm
from .null_models import NULL_MODELS, Draw
from .space import Space

_STARTS = 10


@dataclass(frozen=True, eq=False)
class ArnoldTest(Record):
    """Are the clusters tighter than the same method makes of data with one mode?

    Attributes
    ----------
    p
        The largest of the null models' p-values: clusters must beat them all.
    nulls
        For each null model, the mean and 95th percentile of the statistic, and its own p-value.
    """

    statistic: float
    p: float
    nulls: pd.DataFrame
    n_draws: int


def friedman_rubin(space: Space, partitions: Sequence[Ints], n_axes: int) -> Floats:
    """log(|T| / |W|) of each partition, on at most `n_axes` principal axes."""
    squares, axes = principal_axes(space.weighted(space.points), n_axes)
    whiten, found = axes / np.sqrt(squares[: axes.shape[1]]), []
    for labels in partitions:
        centres, sizes = cluster_means(space.points, labels, space.weights)
        within = 1 - np.linalg.svd(np.sqrt(sizes)[:, None] * centres @ whiten, compute_uv=False) ** 2
        found.append(-np.log(within).sum() if within.min() > 1e-13 else np.inf)
    return np.array(found)


def arnold_test(space: Space, algorithm: Algorithm, counts: Sequence[int], chosen: int, n_draws: int) -> ArnoldTest:
    """Test the partition into `chosen` clusters. If that was picked from several `counts`, each draw gets its best."""
    n_axes = (len(space) - max(counts)) // 2
    if not space.measure.euclidean:
        raise InputError(
            "Arnold's test needs points at Euclidean distances, such as complete numeric variables give.",
            Remedy("To cluster a map of the objects instead", reduce="mds"),
        )
    if n_axes < 1 or chosen < 2:
        raise InputError("Arnold's test needs two clusters or more, and at least two more objects than clusters.")
    space = replace(space, survey_weights=None)  # The null models draw rows that count alike.
    algorithm = Algorithm(algorithm.method, algorithm.n_starts or _STARTS)

    def statistics(one: Space) -> Floats:
        return friedman_rubin(one, algorithm.partitions(one, counts), n_axes).clip(max=1e6)

    def against(name: str, draw: Draw) -> list[float]:
        def simulated(seed: np.uint64) -> Floats:
            points = draw(np.random.default_rng(seed)) + level
            return statistics(Space.of_points(points, space.measure.labels, space.seed))

        drawn = np.array(run(simulated, list(child_seeds(space.seed, name, n_draws)), f"Clustering {name} data"))
        every = np.vstack([observed, drawn])
        scores = (every - every.mean(axis=0)) / every.std(axis=0).clip(1e-12)
        p = max_statistic_p(scores[0], scores[1:])[at]
        return [drawn[:, at].mean(), float(np.quantile(drawn[:, at], 0.95)), p]

    observed, at, level = statistics(space), list(counts).index(chosen), space.measure.values.mean(axis=0)
    rows = [against(name, model(space.points)) for name, model in NULL_MODELS.items()]
    nulls = pd.DataFrame(rows, pd.Index(list(NULL_MODELS), name="null"), ["mean", "percentile_95", "p"])
    return ArnoldTest(float(observed[at]), float(nulls["p"].max()), nulls, n_draws)
