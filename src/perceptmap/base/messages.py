"""Errors and notes. They hold their option, place and remedies as fields, and each front words these its own way."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Self, TypeAlias

Spelling: TypeAlias = Callable[[str, object], str]  # How a front writes an option and its value; `...` is any value.

# detail: in the report alone. change: data were dropped, recoded or weighted. Changes and warnings are printed.
# scope: whom and what the data describe, such as the question and the filter. It stands on every output.
Severity = Literal["detail", "scope", "change", "warning", "error"]

OUT_OF_MEMORY = "This computer has too little free memory for these data. Analyse a part of them."


def in_python(option: str, value: object) -> str:
    """An option as a keyword argument."""
    return option if value is ... else f"{option}={value!r}"


class Place(NamedTuple):
    """Where in the data, so far as that is known. Rows are numbered as a spreadsheet shows them."""

    sheet: str | None = None
    row: int | None = None
    column: str | None = None
    judge: str | None = None
    object: str | None = None


class Remedy:
    """Options that settle one case: `Remedy("If these are similarities", similarity=True)`.

    The value `...` is for the user to fill in, and None means that the option is to be left out.
    """

    def __init__(self, case: str, /, **options: object) -> None:
        self.case, self.options = case, options

    def worded(self, spell: Spelling) -> str:
        """One sentence."""
        given = [spell(name, value) for name, value in self.options.items() if value is not None]
        dropped = [spell(name, ...) for name, value in self.options.items() if value is None]
        steps = [f"{verb} {' and '.join(names)}" for verb, names in (("use", given), ("leave out", dropped)) if names]
        return f"{self.case}, {' and '.join(steps)}."


class Message:
    """What errors and notes share. With an `option`, the text goes on from its name: "must be positive."."""

    text: str
    remedies: tuple[Remedy, ...]
    option: str | None
    place: Place | None
    severity: Severity

    def worded(self, spell: Spelling = in_python) -> str:
        """The whole message, with options spelled as one front takes them."""
        return _worded(self.text, self.remedies, self.option, spell)


class InputError(Message, ValueError):
    """The data or an option cannot be used.

    Attributes
    ----------
    text : str
        What is wrong, and where.
    remedies : tuple of Remedy
        Each has a `case`, in words, and the `options` that give the right answer in that case.
    option : str or None
        The option at fault.
    place : Place or None
        The sheet, row, column, judge and object at fault.
    others : tuple of Place
        Further cells that have the same fault, up to 200.
    """

    severity: Severity = "error"

    def __init__(
        self,
        text: str,
        *remedies: Remedy,
        option: str | None = None,
        place: Place | None = None,
        others: tuple[Place, ...] = (),
    ) -> None:
        self.text, self.remedies, self.option, self.place, self.others = text, remedies, option, place, others
        super().__init__(self.worded())


class ChoiceError(InputError):
    """A file holds several questions, and none of them is clearly the one that is meant."""


class Note(Message, str):
    """What was done to the data. As a string it is worded for Python, and a plain string is a note of detail."""

    def __new__(
        cls,
        text: str,
        *remedies: Remedy,
        severity: Severity = "change",
        option: str | None = None,
        place: Place | None = None,
    ) -> Self:
        note = super().__new__(cls, _worded(text, remedies, option, in_python))
        note.text, note.remedies, note.severity, note.option, note.place = text, remedies, severity, option, place
        return note


def as_note(note: str) -> Note:
    """A note with its fields."""
    return note if isinstance(note, Note) else Note(note, severity="detail")


def _worded(text: str, remedies: tuple[Remedy, ...], option: str | None, spell: Spelling) -> str:
    subject = [spell(option, ...)] if option else []
    return " ".join([*subject, text, *(remedy.worded(spell) for remedy in remedies)])
