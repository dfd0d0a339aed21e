"""A report as one page that needs nothing else."""

from .layout import to_card, to_html

__all__ = ["to_card", "to_html"]
