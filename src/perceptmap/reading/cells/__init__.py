"""Any source as cells: text files, workbooks, SPSS files, DataFrames and arrays."""

from .coded import BLOCK_MARK, Cells
from .formats import Source, load
from .texts import is_number, number

__all__ = ["BLOCK_MARK", "Cells", "Source", "is_number", "load", "number"]
