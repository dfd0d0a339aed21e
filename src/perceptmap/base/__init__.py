"""Errors and notes, the named choices of options, and the base class of results.

Nothing here imports a numerical library, so that a front can start, and give help, before those have loaded.
"""

from .messages import ChoiceError, InputError, Note, Place, Remedy, Spelling, as_note, in_python
from .privacy import FEWEST_PEOPLE, of_people
from .record import Record, Result
from .wording import counted, listed, quoted

__all__ = [
    "FEWEST_PEOPLE",
    "ChoiceError",
    "InputError",
    "Note",
    "Place",
    "Record",
    "Remedy",
    "Result",
    "Spelling",
    "as_note",
    "counted",
    "in_python",
    "listed",
    "of_people",
    "quoted",
]
