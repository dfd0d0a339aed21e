"""How a kind of record is declared, and the way between a record and its stored fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, get_args, get_origin

from perceptmap.base import Record
from perceptmap.base.record import copy_holding

Attributes: TypeAlias = Mapping[str, Any]

# Fields that many kinds have: those of any run, and of a search for the least stress.
RUN = {"settings": Mapping, "notes": tuple[str, ...]}
SEARCH = {"stress": float, "converged": bool, "n_starts": int, "n_repeats": int}


def each(kind: object, names: str) -> dict[str, object]:
    """Fields of one type, from their names with spaces between."""
    return dict.fromkeys(names.split(), kind)


class Field(NamedTuple):
    """A stored field that is more than the attribute of the same name. Others are declared by their type alone."""

    type: Any
    attribute: str = ""
    store: Callable[[Any, Attributes], Any] | None = None  # from the attribute and the record's other attributes
    restore: Callable[[Any, Attributes], Any] | None = None  # from the field and the other stored fields
    cached: bool = False  # A cached property, which is computed when first needed if the file lacks it.
    required: bool = False  # A cached property that the stored fields cannot give again.
    eager: Callable[[Any], bool] | None = (
        None  # Of a record for which this fails, it is stored only if computed already.
    )


@dataclass(frozen=True)
class Kind:
    """The stored form of one class: the type of each field, and of each setting that its report relies on."""

    record: type[Record]
    declared: Mapping[str, Any]
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, Field]:
        """By stored name."""
        fields = {name: spec if isinstance(spec, Field) else Field(spec) for name, spec in self.declared.items()}
        return {name: spec._replace(attribute=spec.attribute or name) for name, spec in fields.items()}

    def attributes(self, record: Record) -> dict[str, Any]:
        """What is stored of a record. This computes any diagnostics that it does not hold yet."""
        return {
            spec.attribute: getattr(record, spec.attribute)
            for spec in self.fields.values()
            if spec.eager is None or spec.eager(record) or spec.attribute in vars(record)
        }

    def stored(self, attributes: Attributes) -> dict[str, Any]:
        """The stored fields."""
        found = {}
        for name, spec in self.fields.items():
            if spec.attribute in attributes:
                value = attributes[spec.attribute]
                found[name] = spec.store(value, attributes) if spec.store and value is not None else value
        return found

    def restored(self, stored: Attributes) -> Record:
        """The record. A field that is missing raises KeyError, and one of the wrong type TypeError."""
        given: dict[str, Any] = {}
        cached: dict[str, Any] = {}
        for name, spec in self.fields.items():
            if name in stored or spec.required or not spec.cached:
                value = _checked(name, stored[name], spec.type)
                value = spec.restore(value, stored) if spec.restore and value is not None else value
                (cached if spec.cached else given)[spec.attribute] = value
        for name, kind in self.settings.items():
            _checked(name, stored["settings"][name], kind)
        return copy_holding(self.record(**given), **cached)


def _checked(name: str, value: Any, kind: Any) -> Any:
    if get_origin(kind) is tuple:
        return tuple(_checked(name, item, get_args(kind)[0]) for item in _checked(name, value, tuple))
    if not isinstance(value, int | float if kind is float else kind):
        raise TypeError(f"'{name}' is {'null' if value is None else 'of the wrong type'}")
    return value
