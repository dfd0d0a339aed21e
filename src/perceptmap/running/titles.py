"""What a study is called, and how it keeps its words when its result is reported again."""

import re
from pathlib import Path

from ..base import InputError
from .inputs import SavedResult
from .study import Study

_WORDS = "title", "judge_noun", "object_noun", "segment_names"
_TURNS = "along", "mirror"


def title_of(study: Study) -> str | None:
    """The user's title, or else the name of the first file of data, in words: burger_tracker.sav is Burger tracker."""
    if study.viewing.title is not None:
        return study.viewing.title
    files = [path for _, value in study.reading for path in (value if isinstance(value, list) else [value])]
    name = next((path.stem for path in files if isinstance(path, Path) and path.suffix and not path.is_dir()), "result")
    words = " ".join(re.split(r"[_\s]+|(?<!\d)-|-(?!\d)", name)).strip()
    return None if name == "result" or isinstance(study.reading, SavedResult) else words[:1].upper() + words[1:]


def with_earlier_words(study: Study) -> Study:
    """For a saved result, the title and names in the study.toml beside it, unless others are given now."""
    if not isinstance(study.reading, SavedResult):
        return study
    saved = study.reading.saved
    try:
        before = Study.load(saved if saved.is_dir() else saved.parent)
    except InputError:
        return study
    words = {name: getattr(before.viewing, name) for name in _WORDS} | {"title": title_of(before)}
    # An axis's name holds only while the map lies as it did.
    if all(getattr(before.viewing, name) == getattr(study.viewing, name) for name in _TURNS):
        words["axis_names"] = before.viewing.axis_names
    return study.changed(**{name: value for name, value in words.items() if getattr(study.viewing, name) is None})
