"""The contents of each kind of report. Every module here is imported, and registers its kind with `describe`."""

from importlib import import_module
from pkgutil import walk_packages

from perceptmap.reporting.model import describe

for module in walk_packages(__path__, f"{__name__}."):
    import_module(module.name)

__all__ = ["describe"]
