"""How many clusters: the scree, and the search for the number that separates best."""

import pandas as pd

from ..compute import Ints
from .kmeans import renumbered
from .methods import Algorithm
from .space import Space
from .trees import Hierarchy
from .validation import scree_of

FIRST_SEARCH, LONGEST_SEARCH = 10, 100
_LONGEST_SCREE = 30


def search(
    sample: Space, rows: Ints, algorithm: Algorithm, tree: Hierarchy | None, n_clusters: int | None, most: int | None
) -> tuple[dict[int, Ints], pd.DataFrame]:
    """The sample's partitions by number of clusters, and their scree."""
    last = max(most or FIRST_SEARCH, min((n_clusters or 0) + 3, _LONGEST_SCREE))
    limit = 0 if n_clusters or most else min(LONGEST_SEARCH, len(sample) // 2)
    while True:
        counts = range(1, min(last, len(sample) - 1) + 1)
        found = [renumbered(tree.cut(k)[rows]) for k in counts] if tree else algorithm.partitions(sample, counts)
        partitions = {k: labels for k, labels in zip(counts, found) if labels.max() + 1 == k}
        scree = scree_of(sample, list(partitions.values()))
        if last >= limit or best_count(scree) < last:
            return partitions, scree
        last = min(2 * last, limit)


def best_count(scree: pd.DataFrame) -> int:
    """The number with the highest silhouette."""
    widths = scree["silhouette"].dropna().round(9)
    return int(widths.index[int(widths.argmax())]) if len(widths) else 2
