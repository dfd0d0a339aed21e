"""The Mantel test of two matrices, and the partial Mantel test."""

from .analysis import MantelTest, mantel

__all__ = ["MantelTest", "mantel"]
