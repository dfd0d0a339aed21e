"""Reduced spaces of tables, and variables fitted to maps."""

from .components import PcaFit, pca
from .crosstabs import CorrespondenceFit, correspondence
from .polynomial import PolynomialFit, polynomial_factors
from .vectors import fit_vectors, vector_directions

__all__ = [
    "CorrespondenceFit",
    "PcaFit",
    "PolynomialFit",
    "correspondence",
    "fit_vectors",
    "pca",
    "polynomial_factors",
    "vector_directions",
]
