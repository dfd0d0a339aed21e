"""Any source as cells, and cells as named columns."""

from .coded import Cells
from .formats import Source, load
from .header import find_header
from .sheet import BLOCK_MARK, Sheet
from .texts import ONE, is_number, number

__all__ = ["BLOCK_MARK", "ONE", "Cells", "Sheet", "Source", "find_header", "is_number", "load", "number"]
