"""Whether the panel falls into segments, and which."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from ..alignment.stack import Stack
from ..clustering.indices import Indices, internal_indices
from ..compute import Bools, Floats, Ints, child_seeds, run, sampled
from .answers import Answers, departures
from .segment_kernels import improve
from .splitting import quantile_normalized, separation, split_p_value

_MOST_TABULATED = 6
_MOST_SEGMENTS = 5
_SMALLEST = 3
_SAMPLE = 1000  # Indices and linkage are quadratic in judges, so they use at most this many.
_STARTS = 20

# The evidence needed for a split. docs/methods/panel.md explains each, and docs/calibration.md shows their effect.
_LEVEL = 0.025
_FAIR, _PLAIN, _MARGIN = 0.70, 0.81, 1.45
_FEW_JUDGES, _COMPACT = 30, 0.33


class Segmentation(NamedTuple):
    """Segments, numbered from 0 by falling size, and the evidence on them."""

    labels: Ints
    indices: pd.DataFrame
    p: float


def segment(answers: Answers, stack: Stack, n_dims: int, wanted: int | None, seed: int) -> Segmentation:
    """One segment unless there is evidence for more, or `wanted` of them."""
    n = len(answers.seen)
    counts = candidate_counts(n, wanted)
    partitions = dict(zip(counts, run(lambda k: _procrustes_kmeans(stack, k, n_dims, seed), counts, "Segmenting")))
    sample = judge_sample(n, seed)
    tested = quantile_normalized(answers.of(sample))
    among = {k: labels[sample] for k, labels in partitions.items()}
    indices, p = index_table(departures(tested), among), split_p_value(tested, seed)
    silhouettes = indices.silhouette.reindex([("k-means", k) for k in counts]).set_axis(counts)
    k = wanted or _number_of_segments(tested, stack.of(sample), n_dims, among, silhouettes, p, seed)
    return Segmentation(partitions.get(k, np.zeros(n, np.int64)), indices, p)


def candidate_counts(n_judges: int, wanted: int | None) -> list[int]:
    """The numbers of segments to try and to tabulate."""
    return sorted({*range(2, min(_MOST_TABULATED, n_judges - 1) + 1), wanted or 1} - {1})


def judge_sample(n: int, seed: int) -> Ints:
    """All judges, or a seeded sample of a large panel."""
    return sampled(n, _SAMPLE, seed)


def by_size(labels: Ints, weights: Floats) -> Ints:
    """Labels renumbered from 0 by falling weight, and then by first member."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.lexsort((first, -np.bincount(codes, weights).round(9))).argsort()[codes]


def index_table(features: Floats, partitions: Mapping[int, Ints]) -> pd.DataFrame:
    """Connectivity, Dunn and silhouette of each k-means partition, and of average linkage cut at each k."""
    squares = np.einsum("jf,jf->j", features, features)
    distances = np.sqrt((squares[:, None] + squares - 2 * features @ features.T).clip(0)).round(7)
    np.fill_diagonal(distances, 0)
    tree = scipy.cluster.hierarchy.linkage(scipy.spatial.distance.squareform(distances, checks=False), "average")
    cuts = {("k-means", k): labels for k, labels in partitions.items()}
    cuts |= {("hierarchical", k): scipy.cluster.hierarchy.fcluster(tree, k, "maxclust") for k in partitions}
    cuts = {key: np.unique(labels, return_inverse=True)[1] for key, labels in cuts.items()}
    cuts = {key: labels for key, labels in cuts.items() if labels.max() + 1 == key[1]}
    index = pd.MultiIndex.from_arrays([[key[0] for key in cuts], [key[1] for key in cuts]], names=["method", "k"])
    values = np.reshape(internal_indices([distances], list(cuts.values())), (-1, 3))
    return pd.DataFrame(values, index, list(Indices._fields))


def _procrustes_kmeans(stack: Stack, k: int, n_dims: int, seed: int) -> Ints:
    centres, labels = np.empty((k, len(stack.maps), n_dims)), np.zeros(len(stack.weights), np.int64)
    state, loss = child_seeds(seed, f"{k} segments", 1), np.inf
    for _ in range(10):  # Starts fail when they leave a segment empty, which is likely only with few judges.
        if (loss := improve(*stack, _STARTS, state, loss, centres, labels)) < np.inf:
            break
    return by_size(labels, stack.weights)


def _number_of_segments(
    answers: Answers,
    stack: Stack,
    n_dims: int,
    partitions: Mapping[int, Ints],
    silhouettes: pd.Series,
    p: float,
    seed: int,
) -> int:
    """The clearest partition if there is evidence for any, and one more for as long as a segment itself divides."""
    allowed = [
        k
        for k, labels in partitions.items()
        if k <= _MOST_SEGMENTS and np.bincount(labels, minlength=k).min() >= _SMALLEST
    ]
    if not allowed:
        return 1
    k = max(allowed, key=lambda k: silhouettes[k] if k < _MOST_SEGMENTS else -1)
    compact = len(answers.seen) <= _FEW_JUDGES and silhouettes[k] >= _COMPACT
    if not (compact or _divides(answers, partitions[allowed[0]], lambda: p)):
        return 1

    def divides(members: Bools) -> bool:
        part, halves = answers.of(members), _procrustes_kmeans(stack.of(members), 2, n_dims, seed)
        return _divides(part, halves, lambda: k * split_p_value(part, seed))

    while k + 1 in allowed and any(divides(partitions[k] == g) for g in range(k)):
        k += 1
    return k


def _divides(answers: Answers, labels: Ints, p: Callable[[], float]) -> bool:
    """Whether judges stand in two groups: plainly, or fairly well and with the test's support.

    Sortings are discrete, which the test mistakes for groups, so they must divide plainly.
    """
    if np.bincount(labels, minlength=2).min() < _SMALLEST:
        return False
    gap = separation(answers, labels == 0)
    if gap >= max(_PLAIN, 2 / np.pi + _MARGIN / np.sqrt(len(labels))):
        return True
    return gap >= _FAIR and answers.kind != "sorting" and p() <= _LEVEL
