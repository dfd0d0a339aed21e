"""Perceptual maps from judgements of brands, products or risks.

The public names are listed in `__init__.pyi`, and each is imported when first used.
"""

from functools import partial
from importlib import import_module

import lazy_loader

from .base import Result

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

Result.showing = partial(import_module, f"{__name__}.running.showing")
