"""Reports of cluster analyses."""

from . import adclus, clusters, profiles, validation  # noqa: F401
