"""What a sheet holds. Each column is profiled once, and columns are grouped into questions."""

from .design import Design, find_design
from .profiles import Column, profiles
from .question import Item, Question
from .stacked import stacked_questions
from .survey import survey_questions

__all__ = ["Column", "Design", "Item", "Question", "find_design", "profiles", "stacked_questions", "survey_questions"]
