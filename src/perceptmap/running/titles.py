"""What a study is called, and how it keeps its words when its result is reported again."""

import re
from pathlib import Path

from perceptmap.base import InputError, Note

from .inputs import SavedResult
from .settings import AXIS_NAMES_CLEARED
from .study import Study

_WORDS = "title", "judge_noun", "object_noun", "segment_names", "labels"
_INITIALS = re.compile(r"\b(tv|cata|rata|qda|nps|uk|usa|eu|b2b|b2c|[qh][1-4])\b")


def title_of(study: Study) -> str | None:
    """The user's title, or else the name of the file of data, in words: burger_tracker.sav is Burger tracker."""
    if study.viewing.title is not None:
        return study.viewing.title
    given = [value for name, value in study.reading if type(study.reading).model_fields[name].is_required()]
    files = given[0] if given and isinstance(given[0], list) else given[:1]
    # A folder or a .json is a saved result, whose name says nothing of the study.
    if len(files) != 1 or (file := Path(files[0])).suffix in ("", ".json") or file.is_dir():
        return None
    words = " ".join(re.split(r"[_\s]+|(?<!\d)-|-(?!\d)", file.stem.encode(errors="replace").decode())).strip()
    words = _INITIALS.sub(lambda found: found[0].upper(), words)
    return words[:1].upper() + words[1:]


def with_earlier_words(study: Study) -> tuple[Study, tuple[Note, ...]]:
    """For a saved result, the title and names in the study.toml beside it, unless others are given now."""
    if not isinstance(study.reading, SavedResult):
        return study, ()
    saved = study.reading.saved
    try:
        before = Study.load((saved.parent if saved.name == "result.json" else saved) / "study.toml")
    except InputError:
        return study, ()
    words = {name: getattr(before.viewing, name) for name in _WORDS} | {"title": title_of(before)}
    if not (turned := study.viewing.outdates_axis_names(before.viewing)):
        words["axis_names"] = before.viewing.axis_names
    notes = (AXIS_NAMES_CLEARED,) if turned and not study.viewing.axis_names else ()
    return study.changed(**{name: value for name, value in words.items() if not study.viewing.changed(name)}), notes
