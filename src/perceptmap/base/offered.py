"""Errors and notes that offer only what their reader can type. A step may know options that its caller lacks."""

from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

from .messages import InputError, Note, Remedy

T = TypeVar("T")


def error_offering(error: InputError, names: Mapping[str, str], about: str = "") -> InputError:
    """With the remedies whose options are all among `names`, under the names that those map to."""
    remedies = _remedies(error.remedies, names)
    text = error.text if error.option else about + error.text
    if error.remedies and not remedies and ". " not in error.text:
        text += " No option here settles that, so change the file."
    option = names.get(error.option or "", error.option)
    return type(error)(text, *remedies, option=option, place=error.place, others=error.others)


def notes_offering(notes: Iterable[str], names: Mapping[str, str]) -> tuple[str, ...]:
    """The same for notes."""
    return tuple(
        Note(note.text, *_remedies(note.remedies, names), severity=note.severity, option=note.option, place=note.place)
        if isinstance(note, Note) and any(names.get(name) != name for own in note.remedies for name in own.options)
        else note
        for note in notes
    )


def offering(data: T, names: Mapping[str, str]) -> T:
    """The same for the notes of data."""
    own: Any = data
    if not is_dataclass(data) or (notes := notes_offering(own.notes, names)) == own.notes:
        return data
    return replace(own, notes=notes)


def _remedies(remedies: Iterable[Remedy], names: Mapping[str, str]) -> list[Remedy]:
    return [
        Remedy(remedy.case, **{names[name]: value for name, value in remedy.options.items()})
        for remedy in remedies
        if remedy.options.keys() <= names.keys()
    ]
