"""Ordination with metadata: dbRDA, RDA, CCA and constrained stress; and variables fitted to a map (envfit)."""

from .constrained import ConstrainedFit, constrained_ordination
from .constrained_stress import ConstrainedMdsFit, constrained_mds
from .envfit import MetadataFit, fit_metadata

__all__ = [
    "ConstrainedFit",
    "ConstrainedMdsFit",
    "MetadataFit",
    "constrained_mds",
    "constrained_ordination",
    "fit_metadata",
]
