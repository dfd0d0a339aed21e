"""What each kind of result says, one module a kind. Each registers itself with `describe`."""

from perceptmap.reporting.model import describe

from . import clustering, correspondence, liking, mds, metadata, panel, pca, polynomial, procrustes, tracking  # noqa: F401

__all__ = ["describe"]
