"""Procrustes rotation and generalized Procrustes analysis (GPA): turning maps to match one another."""

from .generalized import GpaFit, gpa
from .orientation import principal_rotation
from .pairwise import ProcrustesFit, best_rotation, procrustes

__all__ = ["GpaFit", "ProcrustesFit", "best_rotation", "gpa", "principal_rotation", "procrustes"]
