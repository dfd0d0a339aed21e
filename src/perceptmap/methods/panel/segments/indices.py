"""Indices that rank partitions of the judges. They always prefer one, so they are no evidence that segments exist."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats, Ints, generator, sampled
from perceptmap.methods.clustering.indices import Indices, internal_indices
from perceptmap.methods.panel.models import Model
from perceptmap.methods.statistics.kmeans.reweighted import kmeans

from .departures import Departures

_MOST_TABULATED = 6
_SAMPLE = 1000  # Indices and linkage are quadratic in judges, so they use at most this many.


def candidate_counts(n_judges: int, wanted: int | None) -> list[int]:
    """The numbers of segments to try and to tabulate."""
    return sorted({*range(2, min(_MOST_TABULATED, n_judges - 1) + 1), wanted or 1} - {1})


def model_indices(model: Model, wanted: int | None) -> pd.DataFrame:
    """The indices of k-means on the judges' departures from a model."""
    n, seed = len(model.weights), model.options.seed
    flat, rng = Departures(model.views, model.answers.seen).departures.reshape(n, -1), generator(seed, "indices")
    return index_table(flat, {k: kmeans(flat, model.weights, k, rng) for k in candidate_counts(n, wanted)}, seed)


def index_table(features: Floats, partitions: Mapping[int, Ints], seed: int) -> pd.DataFrame:
    """Connectivity, Dunn and silhouette of each k-means partition, and of average linkage cut at each k."""
    sample = sampled(len(features), _SAMPLE, seed)
    features, partitions = features[sample], {k: labels[sample] for k, labels in partitions.items()}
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
