"""From a sheet's questions and the user's options to a recipe. Where the cells leave something open, these ask."""

from .panel import choose_panel
from .table import choose_table

__all__ = ["choose_panel", "choose_table"]
