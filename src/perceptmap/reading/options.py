"""What the user can say about a file."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, Self, TypeAlias, get_args

import numpy as np

from perceptmap.base import InputError, quoted
from perceptmap.base.choices import Expected, GridSide, Layout, PanelKind
from perceptmap.base.lists import split_names
from perceptmap.compute import Bools
from perceptmap.data import check_choice

from .vocabulary import key

Names: TypeAlias = str | float | Iterable[str | float] | None


class UnrecognisedError(InputError):
    """The file has none of the layouts that a reader knows."""


@dataclass(frozen=True)
class Options:
    """The keyword options of the readers, which `read_panel` and `read_table` describe."""

    judge: Names = None
    object: Names = None
    attributes: Names = None
    question: Names = None
    codebook: Any = None
    replicate: str | None = None
    order: str | None = None
    wave: str | None = None
    liking: Any = None
    ideal: str | None = None
    just_about_right: Names = None
    weight: str | None = None
    targets: Mapping[str, Any] | None = None
    groups: Names = None
    where: Mapping[str, Any] | None = None
    drop: Names = None
    keep: Names = None
    rename: Mapping[Any, Any] | None = None
    scale: Names = None
    missing: Names = None
    reverse: Names = None
    yes: str | float | None = None
    unseen: bool | None = None
    swap: bool | None = None
    grid_objects: GridSide | None = None
    transpose: bool | None = None
    layout: Layout | None = None
    kind: PanelKind | None = None
    unfinished: bool = False
    keep_names: bool | None = None
    keep_totals: bool = False
    similarity: bool | None = None
    symmetrize: bool = False
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        words = {"layout": get_args(Layout), "kind": get_args(PanelKind), "grid_objects": get_args(GridSide)}
        for name, choices in (words | {"decimal": (".", ",")}).items():
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), choices)
        for name in ("where", "rename", "targets"):
            if not isinstance(getattr(self, name), Mapping | None):
                raise InputError("takes a dictionary, such as {'name': 'value'}.", option=name)

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """From keywords, of which an unknown one is refused."""
        known = [field.name for field in fields(cls)]
        for name in options.keys() - known:
            near = "".join(f" Did you mean {other}?" for other in get_close_matches(name, known, 1))
            raise InputError(f"is not a reading option.{near}", option=name)
        return cls(**options)

    def given(self) -> dict[str, Any]:
        """Those that are set."""
        values = {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) is not field.default
        }
        return {name: value for name, value in values.items() if not (isinstance(value, list | dict) and not value)}

    def plus(self, option: str, *names: Any) -> list[str]:
        """A list option with more names, for a remedy."""
        return list(dict.fromkeys([*items(getattr(self, option)), *map(str, names)]))


# The options that each kind of data takes, beside those that all do.
_OF_ROWS = {"object", "attributes", "question", "codebook", "weight", "groups", "where", "keep", "scale", "reverse"}
_OF_ROWS |= {"yes", "unfinished", "keep_names", "targets"}
OF_MATRICES = {"similarity", "symmetrize"}
OF_TABLES = _OF_ROWS | {"transpose", "keep_totals"}
OF_PANELS = _OF_ROWS | {"judge", "replicate", "order", "wave", "liking", "ideal", "just_about_right", "unseen"}
OF_PANELS |= {"swap", "grid_objects", "layout", "kind", "similarity"}


def taken_by(expect: Expected | None) -> set[str]:
    """The options of the reader that expects some kind of data."""
    own = {
        "panel": OF_PANELS,
        "table": OF_TABLES,
        "preferences": OF_TABLES,
        "dissimilarities": OF_MATRICES,
        "similarities": OF_MATRICES - {"similarity"},
        "dissimilarities or table": OF_MATRICES | OF_TABLES,
    }
    others = OF_PANELS | OF_TABLES | OF_MATRICES
    return {field.name for field in fields(Options)} - others | own.get(expect or "", others)


class Named:
    """Names that may stand for a column, an object, an attribute or a row. Each must be met somewhere."""

    def __init__(self, option: str, names: Names, *, lists: bool = True) -> None:
        whole = [names] if isinstance(names, str) else items(names)
        self.option, self.parts = option, {name: items(name) if lists else [name] for name in whole}
        self.met: set[str] = set()

    def among(self, labels: Collection[object]) -> Bools:
        """Which labels are named. A name with commas is a list, unless it is met whole."""
        if not self.parts:
            return np.zeros(len(labels), dtype=bool)
        texts = [str(label) for label in labels]
        found = np.zeros(len(texts), dtype=bool)
        for whole, parts in self.parts.items():
            for name in dict.fromkeys([whole, *parts]):
                hits = called(name, texts)
                if len(parts) > 1 and name == whole:  # 'Acme,Fun' is two names, and not the column Acme_Fun.
                    hits = hits & np.array([bool({*",;|"} & {*text}) for text in texts], dtype=bool)
                if hits.any():
                    found |= hits
                    self.met.add(name)
                if whole in self.met:
                    break
        return found

    def unmet(self) -> list[str]:
        """The names that have stood for nothing so far."""
        return [n for whole, parts in self.parts.items() if whole not in self.met for n in parts if n not in self.met]

    def check(self, known: Iterable[object]) -> None:
        """Refuse a name that stood for nothing."""
        if unmet := self.unmet():
            raise InputError(f"names {quoted(unmet)}, but the data have only {quoted(known, 30)}.", option=self.option)


def called(name: str, labels: Iterable[str]) -> Bools:
    """The labels that a user means by a name: those typed alike, or else whatever their case and punctuation."""
    texts = list(labels)
    return np.array([text == name for text in texts] if name in texts else [key(t) == key(name) for t in texts], bool)


def is_none(value: object) -> bool:
    """Whether an option turns off what would be found unasked."""
    return isinstance(value, str) and value.casefold() == "none"


def items(names: Names, whole: Iterable[str] = ()) -> list[str]:
    """A list option as texts. One string is split at |, or else ;, or else commas, unless it is among `whole`."""
    if names is None:
        return []
    if isinstance(names, str):
        names = [names] if names in whole else split_names(names)
    listed = names if isinstance(names, Iterable) else [names]
    texts = (str(name).removesuffix(".0") if isinstance(name, float) else str(name).strip() for name in listed)
    return [text for text in texts if text]
