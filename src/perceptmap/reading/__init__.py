"""Files and survey exports to data.

`cells` turns any file into a grid of text and finds its header, `layouts` tell which cell is whose answer about
what, and `values` turn the answers into numbers. `panels`, `matrices` and `tables` are the readers on top.
"""

from .matrices import read_dissimilarities, read_similarities
from .panels import read_panel
from .recognition import read_any, read_matrix_or_table
from .tables import read_table

__all__ = ["read_any", "read_dissimilarities", "read_matrix_or_table", "read_panel", "read_similarities", "read_table"]
