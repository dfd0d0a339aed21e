"""Objects, attributes and waves in sentences."""

from collections.abc import Iterable

from perceptmap.base import listed

from .nouns import OBJECT, OBJECTS


def objects_named(labels: Iterable[object], most: int = 6) -> str:
    """Blind codes such as 859 would read as figures, so they are called objects."""
    names = [*map(str, labels)]
    coded = bool(names) and all(name.replace(".", "", 1).isdigit() for name in names)
    noun = OBJECTS if len(names) > 1 else OBJECT
    return f"{noun} {listed(names, most)}" if coded else listed(names, most)


def attributes_named(labels: Iterable[object], most: int = 6) -> str:
    """As a list in a sentence."""
    return listed(quoted_if_wordy(labels), most)


def quoted_if_wordy(labels: Iterable[object]) -> list[str]:
    """Statements are quoted, or a list of them could not be read."""
    names = [*map(str, labels)]
    return [f"“{name}”" for name in names] if any(" " in name for name in names) else names


def are_statements(labels: Iterable[object]) -> bool:
    """Whether any attribute is more than a word or two."""
    return any(len(str(name).split()) > 2 or "," in str(name) for name in labels)


def level_named(level: object, variable: str) -> str:
    """A wave or group that is a bare code, such as 2, is given its variable's name. A year needs none."""
    return f"{variable} {level}".strip() if str(level).isdigit() and len(str(level)) < 4 else str(level)


def sentence(text: str) -> str:
    """With a capital if it opens with a noun of ours. A label stays as it was typed."""
    for noun in (OBJECT, OBJECTS, "wave"):
        if text.startswith(f"{noun} "):
            return noun.title() + text.removeprefix(noun)
    return text
