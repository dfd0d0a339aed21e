"""Reports of metadata on a map, of tests of groups and matrices, and of constrained maps."""

from . import constrained, dispersion, mantel, metadata, permanova  # noqa: F401
