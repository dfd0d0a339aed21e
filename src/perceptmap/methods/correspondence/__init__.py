"""Correspondence analysis: of a crosstab (CA), of several categorical columns (MCA), and of those beside quantities."""

from .analysis import CorrespondenceFit, correspondence
from .multiple import multiple_correspondence
from .multiple_result import MultipleCorrespondenceFit

__all__ = ["CorrespondenceFit", "MultipleCorrespondenceFit", "correspondence", "multiple_correspondence"]
