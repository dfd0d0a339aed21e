"""Reports. `contents` says what each result's report holds, `viewing` turns it, and the other modules render it."""

from .contents import describe
from .deliver import card, figure_formats, plot, render, summary
from .rotation import check_mirror
from .viewing import view

__all__ = ["card", "check_mirror", "describe", "figure_formats", "plot", "render", "summary", "view"]
