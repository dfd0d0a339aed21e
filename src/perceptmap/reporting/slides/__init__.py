"""A report as a short deck, whose maps, charts and tables can be edited."""

from .deck import to_pptx
from .master import Master

__all__ = ["Master", "to_pptx"]
