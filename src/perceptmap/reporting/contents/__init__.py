"""What each kind of result says, one module a kind. Each registers itself with `describe`."""

from ..model import describe
from . import (  # noqa: F401
    adclus,
    alignment,
    asymmetric,
    classical,
    clusters,
    clusters_profiles,
    clusters_validation,
    correspondence,
    explaining,
    indscal,
    mds,
    panel,
    pca,
    polynomial,
    preference_map,
    robust,
    robust_study,
    tracking,
    unfolding,
)

__all__ = ["describe"]
