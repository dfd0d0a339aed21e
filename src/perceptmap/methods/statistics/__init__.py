"""What many methods share: means, permutation tests, the bootstrap, multiplicity, regions, the SVD and k-means."""

from .bootstrap import bootstrap, resampled_weights
from .differences import two_sided_p
from .means import effective_size
from .multiplicity import LEVEL, holm, max_statistic_p
from .permutation import count_p_value, fitted_p, permutation_p, shuffles
from .regions import Regions, hotelling_limit

__all__ = [
    "LEVEL",
    "Regions",
    "bootstrap",
    "count_p_value",
    "effective_size",
    "fitted_p",
    "holm",
    "hotelling_limit",
    "max_statistic_p",
    "permutation_p",
    "resampled_weights",
    "shuffles",
    "two_sided_p",
]
