"""Reduced spaces of tables, and variables fitted to maps."""

from .components import PcaFit, pca
from .crosstabs import CorrespondenceFit, correspondence
from .vectors import fit_vectors, vector_directions

__all__ = ["CorrespondenceFit", "PcaFit", "correspondence", "fit_vectors", "pca", "vector_directions"]
