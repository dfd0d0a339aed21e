"""Several names in one text, as a list option is typed. After a backslash, a separator is part of a name."""

import re
from collections.abc import Iterable, Mapping, Sequence

_ESCAPED = re.compile(r"\\[,;|]")


def split_names(text: str, marks: str = "|;") -> list[str]:
    """Split at the first of `marks` that the text has, or else at commas. A text with escapes is split at commas."""
    if _ESCAPED.search(text):
        return [re.sub(r"\\([,;|\\])", r"\1", name) for name in re.findall(r"(?:^|,)((?:\\.?|[^,\\])*)", text)]
    return text.split(next((mark for mark in marks if mark in text), ","))


def join_names(names: Sequence[str]) -> str:
    """The plainest text that `split_names` takes apart into these names."""
    for mark in ",|":
        text = mark.join(names)
        if split_names(text) == split_names(text, "|") == [*names]:
            return text
    return ",".join(re.sub(r"[,;|\\]", r"\\\g<0>", name) for name in names)


def as_typed(value: object) -> str:
    """An option's value on the command line. A mapping, such as the targets of a weight, is Female:51,Male:49."""
    if isinstance(value, Mapping):
        return join_names([f"{name}:{item}" for name, item in value.items()])
    if isinstance(value, Iterable) and not isinstance(value, str):
        return join_names([str(item).removesuffix(".0") if isinstance(item, float) else str(item) for item in value])
    return str(value)


def as_condition(name: object, value: object) -> str:
    """One entry of an option that takes NAME=VALUE."""
    return str(name).replace("=", r"\=") + "=" + as_typed(value)
