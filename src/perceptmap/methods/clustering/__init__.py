"""Partitions, trees and overlapping clusters, and how to judge and describe them."""

from .analysis import cluster
from .arnold import ArnoldTest
from .background import ClusterBackground
from .description import ClusterProfiles, describe_clusters
from .discrimination import Discriminant, discriminant
from .indices import Indices, internal_indices
from .latent import LatentClasses
from .overlapping import AdclusFit, adclus
from .result import Clustering
from .validation import ClusterValidation, validate_clusters

__all__ = [
    "AdclusFit",
    "ArnoldTest",
    "ClusterBackground",
    "ClusterProfiles",
    "ClusterValidation",
    "Clustering",
    "Discriminant",
    "Indices",
    "LatentClasses",
    "adclus",
    "cluster",
    "describe_clusters",
    "discriminant",
    "internal_indices",
    "validate_clusters",
]
