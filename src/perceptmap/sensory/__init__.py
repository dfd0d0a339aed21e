"""The answers beside the map: what makes objects differ, how well the panel performs, and what people like."""

from .attributes import AttributeTable
from .awareness import among_aware
from .ideal import Ideal
from .liking import Liking
from .performance import Performance
from .study import Readings, is_liking_alone, read_answers
from .tastes import Tastes, taste_segments
from .words import Words

__all__ = [
    "AttributeTable",
    "Ideal",
    "Liking",
    "Performance",
    "Readings",
    "Tastes",
    "Words",
    "among_aware",
    "is_liking_alone",
    "read_answers",
    "taste_segments",
]
