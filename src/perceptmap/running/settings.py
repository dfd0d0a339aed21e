"""Typed settings. Each field is an option of the command line and a key of study.toml, and its docstring the help."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from perceptmap.base import InputError, Note, Result
from perceptmap.base.choices import Level, Ties
from perceptmap.base.lists import split_names
from perceptmap.base.paths import from_home

Stored = dict[str, Any] | None  # the record of a plan
Dims = Annotated[int, Field(description="Number of dimensions.")]
Seed = Annotated[int, Field(description="Seed of the random numbers.")]
LevelKept = Annotated[Level, Field(description="What of the dissimilarities the map must keep.")]
TiesRule = Annotated[Ties, Field(description="At the ordinal level, 'secondary' keeps ties tied.")]

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,\s]\d{3})+")

AXIS_NAMES_CLEARED = Note("were cleared, since the map has turned. Name the axes as they lie now.", option="axis_names")


def with_paths(value: object, change: Callable[[Path], object]) -> Any:
    """An option's value, with each path in it changed."""
    if isinstance(value, list):
        return [with_paths(item, change) for item in value]
    return change(value) if isinstance(value, Path) else value


class Settings(BaseModel):
    """Options that are checked when they are made, and then fixed."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, use_attribute_docstrings=True)

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """From values or their text. An error names the option."""
        try:
            return cls.model_validate(options)
        except ValidationError as errors:
            raise cls._refusal(errors) from None

    @field_validator("*", mode="before")
    @classmethod
    def _in_any_case(cls, value: object, info: ValidationInfo) -> object:
        offered = choices(cls.model_fields[str(info.field_name)].annotation)
        return value.lower() if isinstance(value, str) and value.lower() in offered else value

    @field_validator("*", mode="before")
    @classmethod
    def _in_thousands(cls, value: object, info: ValidationInfo) -> object:
        """A whole number may be typed as 1,000,000."""
        annotation = cls.model_fields[str(info.field_name)].annotation
        types = {annotation, *get_args(annotation)}
        if int in types and str not in types and isinstance(value, str) and _THOUSANDS.fullmatch(value.strip()):
            return re.sub(r"\D", "", value)
        return value

    @field_validator("*")
    @classmethod
    def _from_home(cls, value: object) -> object:
        return with_paths(value, from_home)

    @classmethod
    def _refusal(cls, errors: ValidationError) -> InputError:
        first = errors.errors()[0]
        if isinstance(own := first.get("ctx", {}).get("error"), InputError):
            return own
        option = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            near = "".join(f" Did you mean {name}?" for name in get_close_matches(option, cls.model_fields, 1))
            return InputError(f"is not one of these settings: {', '.join(cls.model_fields)}.{near}", option=option)
        if first["type"] == "missing":
            return InputError("must be given.", option=option)
        wanted = [e["msg"].removeprefix("Input should be ") for e in errors.errors() if e["loc"][0] == option]
        kinds = " or ".join(
            dict.fromkeys(re.split(", (?:unable|got)", text)[0].replace("a valid ", "a ") for text in wanted)
        )
        return InputError(
            f"must be {kinds.replace('a integer', 'a whole number')}; got {first['input']!r}.", option=option
        )

    def options(self, *without: str) -> dict[str, Any]:
        """As keyword arguments."""
        return {name: value for name, value in self if name not in without}

    def changed(self, *names: str) -> list[str]:
        """Those of some options that are not at their default."""
        return [name for name in names if getattr(self, name) != type(self).model_fields[name].default]

    def refuse(self, context: str, *names: str) -> None:
        """Refuse options that would have no effect."""
        if given := self.changed(*names):
            raise InputError(f"does not apply to {context}. Leave it out.", option=given[0])

    def paths(self) -> dict[str, Path]:
        """The files named, by option."""
        lists = {f"{name} {k}": item for name, value in self if isinstance(value, list) for k, item in enumerate(value)}
        return {name: value for name, value in (dict(self) | lists).items() if isinstance(value, Path)}


class Reading(Settings):
    """Where the data are, and how to read them. Fields without a default are the command's arguments."""

    def read(self) -> Any:
        """The data."""
        raise NotImplementedError

    def read_with_plan(self, stored: Stored = None) -> tuple[Any, Stored]:
        """The data, read by the `stored` plan if there is one; and the plan, as study.toml records it."""
        return self.read(), None


class Fitting(Settings):
    """The options of one analysis."""

    def fit(self, data: Any) -> Result:
        """The result, from what its reading gave."""
        raise NotImplementedError


class Viewing(Settings):
    """How a result is shown. Nothing here changes a number in result.json."""

    xlsx: bool = False
    """Also write the tables as one workbook."""
    pptx: bool = False
    """Also write a short deck with editable maps, charts and tables."""
    template: Path | None = None
    """Write the deck with the master, fonts and colours of this .pptx or .potx."""
    figures: str = "svg"
    """svg, pdf or png; several with commas."""
    figure_width: float | None = None
    """Width of figure files in millimetres, such as 85."""
    title: str | None = None
    """The study's title; by default from the name of its file."""
    highlight: str | int | None = None
    """Mark this object and its rivals."""
    along: str | int | None = None
    """Turn the map so that this attribute points right."""
    mirror: str | None = None
    """Reverse these axes: x, y or xy."""
    judge_noun: str | None = None
    """What to call a judge, such as respondent; by default what the data do."""
    object_noun: str | None = None
    """What to call an object, such as brand; or both forms, as taxon/taxa."""
    axis_names: str | list[str] | None = None
    """Names for the map's axes, with commas between."""
    segment_names: str | list[str] | None = None
    """Names for the segments or clusters, in their order, with commas between."""
    labels: dict[str, str] = {}
    """Show an object or attribute under another name."""
    point_labels: bool = True
    """Write each point's name on the maps."""
    arrows: str | list[str] | None = None
    """The arrows to draw, with commas between, or 'none'; by default the most telling."""
    shape_by: str | None = None
    """A column of the metadata that sets the points' shapes."""

    @field_validator("highlight", "along", "title", mode="before")
    @classmethod
    def _as_text(cls, label: object) -> object:
        return label if label is None else str(label)

    @field_validator("figures", mode="before")
    @classmethod
    def _with_commas(cls, formats: object) -> object:
        return ",".join(map(str, formats)) if isinstance(formats, list | tuple | set) else formats

    @field_validator("figure_width", mode="before")
    @classmethod
    def _without_unit(cls, width: object) -> object:
        return width.strip().lower().removesuffix("mm").strip() if isinstance(width, str) else width

    @field_validator("judge_noun", "object_noun")
    @classmethod
    def _a_word(cls, noun: str | None, info: ValidationInfo) -> str | None:
        if noun and not noun.partition("/")[0].strip():
            raise InputError(f"must be a noun in the singular; got {noun!r}.", option=info.field_name)
        return noun

    def outdates_axis_names(self, before: "Viewing") -> bool:
        """Whether the map is turned otherwise than when its axes were named."""
        return bool(before.axis_names) and (self.along, self.mirror) != (before.along, before.mirror)

    def of_files(self) -> dict[str, Any]:
        """The options that choose the files."""
        return {name: getattr(self, name) for name in ("xlsx", "pptx", "template", "figures", "figure_width")}

    def of_report(self) -> dict[str, Any]:
        """The options that change what all the files show."""
        options = self.options(*self.of_files())
        for option in ("axis_names", "segment_names", "arrows"):
            if isinstance(names := options[option] or [], str):
                names = [name.strip() for name in split_names(names, "|")]
            options[option] = names
        return options


def choices(annotation: object) -> list[str]:
    """The words that a type allows."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [word for part in get_args(annotation) for word in choices(part)]
