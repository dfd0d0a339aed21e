"""Cells as rows under named columns, with all that the file declares about them."""

from .block import Block
from .header import find_header
from .rows import chosen_rows
from .sheet import Sheet

__all__ = ["Block", "Sheet", "chosen_rows", "find_header"]
