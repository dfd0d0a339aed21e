"""From a sheet and its recipe to data. Nothing here guesses: what does not fit the recipe is refused."""

from .pairs import pair_matrix
from .panel import build_panel
from .table import build_table

__all__ = ["build_panel", "build_table", "pair_matrix"]
