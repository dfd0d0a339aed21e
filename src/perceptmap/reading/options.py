"""What the user can say about a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, get_args

from ..base import InputError
from ..base.choices import Layout, PanelKind
from ..data import check_choice

Names: TypeAlias = str | float | Iterable[str | float] | None


class UnrecognisedError(InputError):
    """The file has none of the layouts that a reader knows."""


@dataclass(frozen=True)
class Options:
    """The keyword options of the readers, which `read_panel` and `read_table` describe."""

    judge: str | None = None
    object: str | None = None
    attributes: Names = None
    replicate: str | None = None
    weight: str | None = None
    wave: str | None = None
    liking: Any = None
    known: str | None = None
    just_about_right: Names = None
    groups: Names = None
    scale: Names = None
    missing: Names = None
    swap: bool = False
    layout: Layout | None = None
    kind: PanelKind | None = None
    unfinished: bool = False
    similarity: bool | None = None
    symmetrize: bool = False
    keep_totals: bool = False
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("layout", get_args(Layout)), ("kind", get_args(PanelKind)), ("decimal", (".", ","))):
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), choices)


def items(names: Names, whole: Iterable[str] = ()) -> list[str]:
    """A list option as texts. One string is split at |, or else ;, or else commas, unless it is among `whole`."""
    if names is None:
        return []
    if isinstance(names, str):
        names = [names] if names in whole else names.split(next((mark for mark in "|;" if mark in names), ","))
    listed = names if isinstance(names, Iterable) else [names]
    return [text for name in listed if (text := str(name).strip())]
