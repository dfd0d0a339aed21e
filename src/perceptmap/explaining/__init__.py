"""One matrix and what is known about its objects: metadata on a map, tests of groups, and constrained maps.

`formulas` and `design` turn metadata into a linear model, `variation` holds what is to be explained, `permutation`
tests the one against the other, and `terms` does so term by term. Each method is a module on top of those.
"""

from .constrained import ConstrainedFit, constrained_ordination
from .constrained_stress import ConstrainedMdsFit, constrained_mds
from .dispersion import DispersionTest, dispersion_test
from .mantel import MantelTest, mantel
from .metadata import MetadataFit, fit_metadata
from .permanova import Permanova, permanova

__all__ = [
    "ConstrainedFit",
    "ConstrainedMdsFit",
    "DispersionTest",
    "MantelTest",
    "MetadataFit",
    "Permanova",
    "constrained_mds",
    "constrained_ordination",
    "dispersion_test",
    "fit_metadata",
    "mantel",
    "permanova",
]
