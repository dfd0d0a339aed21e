"""External preference mapping (PREFMAP): consumers' liking on a map of the products."""

from .analysis import preference_map
from .liking import read_liking
from .product_map import read_profiles
from .result import PreferenceMap

__all__ = ["PreferenceMap", "preference_map", "read_liking", "read_profiles"]
