"""Principal components analysis (PCA) and its biplot, rotated components, and polynomial factors."""

from .analysis import PcaFit, pca
from .polynomial import PolynomialFit, polynomial_factors

__all__ = ["PcaFit", "PolynomialFit", "pca", "polynomial_factors"]
