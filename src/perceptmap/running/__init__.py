"""One way through for every analysis: typed settings in, progress out, and a way to cancel.

The command line is a thin front on `run`. Importing this package loads no numerical library.
"""

from . import analyses  # noqa: F401
from .registry import ANALYSES, Analysis
from .runner import Outcome, run
from .settings import Settings, Viewing
from .study import Study

__all__ = ["ANALYSES", "Analysis", "Outcome", "Settings", "Study", "Viewing", "run"]
