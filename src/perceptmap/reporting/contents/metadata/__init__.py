"""Reports of metadata on a map, of tests of groups and matrices, and of constrained maps."""

from . import constrained, dispersion, envfit, mantel, permanova  # noqa: F401
