"""The six steps. The first is the start screen, and the others each show one side of a session."""

from .frame import LOGO
from .routes import add_pages

__all__ = ["LOGO", "add_pages"]
