"""A result with other names for some of its objects and attributes. Its report is then written with those."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import pandas as pd

from perceptmap.base import InputError, Result, quoted
from perceptmap.base.record import copy_holding

from .contents import describe
from .tables import find_label
from .view_targets import view_targets_of

# Their codes may look like labels.
_OTHER_KINDS = ("judge", "segment", "cluster", "dimension", "replicate", "wave", "level")


class Relabelling:
    """Called with a result, or any part of one, it gives a copy with the new names where the old stand as labels."""

    def __init__(self, result: Result, labels: Mapping[str, str]) -> None:
        handles = view_targets_of(report := describe(result))
        if (known := pd.Index([*handles.objects, *handles.attributes])).empty:
            raise InputError("does not apply to a result without a map. Leave it out.", option="labels")
        self._kinds = {"object", "attribute", report.main_map("").points.index.name or "object"}
        self._names = dict(zip(known, known))
        self._names |= {known[find_label(old, known, "object or attribute")]: n.strip() for old, n in labels.items()}
        if not all(self._names.values()):
            raise InputError("has an empty name.", option="labels")
        if (taken := (given := pd.Index(self._names.values())).duplicated()).any():
            raise InputError(f"would give two things the name {quoted(given[taken])}. Choose another.", option="labels")

    def label(self, old: Any) -> Any:
        """A label's new name, or the label itself."""
        new = self._names.get(str(old), str(old))
        return old if old is None or new == str(old) else new

    def __call__(self, part: Any) -> Any:
        match part:
            case pd.MultiIndex():
                return part.set_levels([self(level) for level in part.levels])
            case pd.Index() if self._are_labels(part):
                return part.map(self.label)
            case pd.Series():
                return self._cells(part).set_axis(self(part.index))
            case pd.DataFrame():
                frame = part.set_axis(self(part.index)).set_axis(self(part.columns), axis=1).copy()
                for k, (_, column) in enumerate(part.items()):
                    if (cells := self._cells(column)) is not column:
                        frame.isetitem(k, cells.array)
                return frame
            case tuple() | list() if not hasattr(part, "_fields"):
                return type(part)(self.label(item) if type(item) is str else self(item) for item in part)
            case _ if dataclasses.is_dataclass(part):
                return copy_holding(part, **{name: self(value) for name, value in vars(part).items()})
        return part

    def _cells(self, column: "pd.Series[Any]") -> "pd.Series[Any]":
        worded = column.dtype.kind == "O" or column.name in ("object", "object_a", "object_b")
        return column.map(self.label) if worded and self._are_labels(column) else column

    def _are_labels(self, values: "pd.Index[Any] | pd.Series[Any]") -> bool:
        """A table's own headings are not, even if an attribute is called as one of them is."""
        if values.name in self._kinds:
            return True
        if values.name in _OTHER_KINDS or isinstance(values, pd.RangeIndex) or values.empty:
            return False
        return bool(values.astype(str).isin(list(self._names)).mean() > 0.5)
