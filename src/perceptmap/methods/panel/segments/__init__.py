"""Whether a panel falls into segments, and which. docs/methods/segments.md gives the reasons."""

from .partition import Segments
from .search import Segmentation, segment

__all__ = ["Segmentation", "Segments", "segment"]
