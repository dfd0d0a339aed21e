"""The result of a cluster analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result
from perceptmap.compute import Floats, Ints
from perceptmap.data import TableLike
from perceptmap.methods.statistics.kmeans.hartigan import cluster_means, residuals

from .arnold import ArnoldTest
from .background import ClusterBackground
from .description import ClusterProfiles
from .discrimination import Discriminant, most_probable
from .latent import LatentClasses
from .space import Space
from .structure import GroupTest
from .validation import ClusterValidation


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Result):
    """Clusters, numbered from 1 by falling share.

    Attributes
    ----------
    labels
        Each object's cluster; missing for one that no centre reaches within a given threshold, and for people
        in a cluster of fewer than five.
    clusters
        Each cluster's size, share of the weight, most typical member and mean distance from the centroid (`radius`).
    coordinates, map_shares
        A map of the objects, and the share of the variance on each axis (none for an MDS map).
    scree
        By number of clusters: sum of squares, indices and, on request, stability. None if a threshold or the
        centres were given. For latent classes: `log_likelihood`, `n_parameters`, `bic` and `entropy`.
    description, discriminant, correlations
        Profiles, the rule for new members, and each variable's correlation with the map's axes. None for a matrix
        of dissimilarities, and when variables were clustered. Latent classes have no `discriminant`.
    latent, probabilities
        Of latent classes: the model, which is their rule for new members, and each object's probability of each class.
    linkage, cophenetic_correlation
        Of a tree, in SciPy's form, with leaves numbered as the rows of `labels`.
    group_test
        Whether gaps part the objects. None for distances that are not Euclidean, or under five objects to a cluster.
    test
        Arnold's test, on request.
    new_members
        The assignments of the `new_members` that were passed.
    """

    labels: pd.Series
    clusters: pd.DataFrame
    coordinates: pd.DataFrame
    map_shares: tuple[float, ...]
    correlations: pd.DataFrame | None
    scree: pd.DataFrame | None
    validation: ClusterValidation
    description: ClusterProfiles | None
    discriminant: Discriminant | None
    latent: LatentClasses | None
    probabilities: pd.DataFrame | None
    linkage: Floats | None
    cophenetic_correlation: float
    group_test: GroupTest | None
    test: ArnoldTest | None
    new_members: pd.DataFrame | None
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    @property
    def background(self) -> ClusterBackground | None:
        """The clusters by the table's background variables, if it has any."""
        return self.description.background if self.description else None

    def assign(self, table: TableLike) -> pd.DataFrame:
        """The most probable `cluster` of each new row, and that `probability`, by `latent` or `discriminant`."""
        if (rule := self.latent or self.discriminant) is None:
            raise InputError(
                "New rows can be assigned only to two or more clusters that were made from the rows of a table."
            )
        return most_probable(rule.probabilities(table))


def cluster_table(space: Space, codes: Ints) -> pd.DataFrame:
    """The `clusters` of a result, from codes that count from 0, with -1 for none."""
    rows = np.flatnonzero(codes >= 0)
    x, labels = space.points if len(rows) == len(space) else space.points[rows], codes[rows]
    centres, totals = cluster_means(x, labels, space.weights[rows])
    distances = np.sqrt(residuals(x, labels, centres))
    nearest = pd.Series((distances / (distances.max() or 1)).round(9)).groupby(labels).idxmin().to_numpy()
    columns = {
        "size": np.bincount(labels),
        "share": totals / len(space),
        "typical": space.measure.labels[rows[nearest]].tolist(),
        "radius": np.bincount(labels, distances * space.weights[rows]) / totals,
    }
    return pd.DataFrame(columns, pd.Index(np.arange(1, len(totals) + 1), name="cluster"))


def label_series(codes: Ints, index: pd.Index) -> pd.Series:
    """The `labels` of a result, from the same codes."""
    labels = pd.Series(codes + 1, index, name="cluster")
    return labels if codes.min() >= 0 else labels.astype("Int64").mask(labels == 0)
