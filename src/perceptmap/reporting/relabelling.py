"""A result with other names for some of its objects and attributes. Its report is then written with those."""

import copy
import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

import pandas as pd

from ..base import InputError, Result, quoted
from .contents import describe
from .handles import handles_of
from .tables import find_label

T = TypeVar("T")

_OTHER_KINDS = ("judge", "segment", "cluster", "dimension", "replicate", "wave")  # Their codes may look like labels.


def new_names(result: Result, labels: Mapping[str, str]) -> dict[str, str]:
    """The name of every object and attribute, by the name that it has now."""
    handles = handles_of(describe(result))
    known = pd.Index([*handles.objects, *handles.attributes])
    if known.empty:
        raise InputError("does not apply to a result without a map. Leave it out.", option="labels")
    names = dict(zip(known, known))
    names |= {known[find_label(old, known, "object or attribute")]: new.strip() for old, new in labels.items()}
    if not all(names.values()):
        raise InputError("has an empty name.", option="labels")
    if (taken := (given := pd.Index(names.values())).duplicated()).any():
        raise InputError(f"would give two things the name {quoted(given[taken])}. Choose another.", option="labels")
    return names


def relabelled(part: T, names: Mapping[str, str]) -> T:
    """A copy of a result, or of any part of it, with the new names wherever the old ones stand as labels."""
    given: Any = part
    match given:
        case pd.MultiIndex():
            given = given.set_levels(relabelled(list[Any](given.levels), names))
        case pd.Index() if _are_labels(given, names):
            given = given.map(lambda label: _renamed(label, names))
        case pd.Series():
            if _may_hold_labels(given) and _are_labels(given, names):
                given = given.map(lambda label: _renamed(label, names))
            given = given.set_axis(relabelled(given.index, names))
        case pd.DataFrame():
            given = given.copy()
            for k in [k for k, (_, column) in enumerate(given.items()) if _may_hold_labels(column)]:
                given.isetitem(k, relabelled(given.iloc[:, k], names).array)
            given.index, given.columns = relabelled(given.index, names), relabelled(given.columns, names)
        case tuple() | list() if not hasattr(given, "_fields"):
            given = type(given)(
                _renamed(item, names) if type(item) is str else relabelled(item, names) for item in given
            )
        case _ if dataclasses.is_dataclass(given):
            given = copy.copy(given)
            vars(given).update({name: relabelled(value, names) for name, value in vars(given).items()})
    return given


def _may_hold_labels(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind == "O" or column.name in ("object", "object_a", "object_b")


def _are_labels(values: "pd.Index[Any] | pd.Series[Any]", names: Mapping[str, str]) -> bool:
    """A table's own headings are not, even if an attribute is called as one of them is."""
    if values.name in ("object", "attribute"):
        return True
    if values.name in _OTHER_KINDS or isinstance(values, pd.RangeIndex) or values.empty:
        return False
    return bool(values.astype(str).isin(list(names)).mean() > 0.5)


def _renamed(label: Any, names: Mapping[str, str]) -> Any:
    return label if names.get(str(label), str(label)) == str(label) else names[str(label)]
