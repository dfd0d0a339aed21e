"""Correspondence analysis (CA) of a crosstab, or of two categorical columns."""

from .analysis import CorrespondenceFit, correspondence

__all__ = ["CorrespondenceFit", "correspondence"]
