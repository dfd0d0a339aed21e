"""Joint maps of objects and of the judges who rank or rate them."""

from .ideal_points import UnfoldingFit, unfold
from .vectors import VectorFit, vector_model

__all__ = ["UnfoldingFit", "VectorFit", "unfold", "vector_model"]
