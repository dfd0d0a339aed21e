"""The measures that can skip a table's zeros."""

from functools import partial

import numpy as np

from perceptmap.compute import Floats

from .measures import Compare
from .sparse_kernels import CANBERRA, JENSEN_SHANNON, MANHATTAN, SQUARED, summed_terms

_MOST_FILLED = 0.5
_LEAST_WORK = 2e8  # pairs times variables. SciPy does less in a tenth of a second, and needs no compiling.


def skipping_zeros(values: Floats, name: str, weights: Floats) -> Compare | None:
    """For one of SciPy's metrics, if it is quicker on this table. Only Canberra's `weights` are not in the values."""
    if len(values) * values.size / 2 < _LEAST_WORK or np.count_nonzero(values) > _MOST_FILLED * values.size:
        return None
    ones = np.ones(values.shape[1])
    manhattan, squared = (partial(summed_terms, weights=ones, kind=kind) for kind in (MANHATTAN, SQUARED))

    def jensen_shannon(a: Floats, b: Floats) -> Floats:
        return np.sqrt(summed_terms(a, b, ones, JENSEN_SHANNON))

    measures: dict[str, Compare] = {
        "cityblock": manhattan,
        "sqeuclidean": squared,
        "euclidean": lambda a, b: np.sqrt(squared(a, b)),
        "braycurtis": lambda a, b: manhattan(a, b) / ((a @ ones)[:, None] + b @ ones),
        "canberra": partial(summed_terms, weights=np.array(weights, dtype=float), kind=CANBERRA),
        "jensenshannon": jensen_shannon,
    }
    return measures.get(name)
