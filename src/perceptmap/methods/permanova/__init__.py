"""Tests of groups on dissimilarities: PERMANOVA for their location, and PERMDISP for their spread."""

from .analysis import Permanova, permanova
from .dispersion import DispersionTest, dispersion_test

__all__ = ["DispersionTest", "Permanova", "dispersion_test", "permanova"]
