"""Every decision about how a file is read, as plain data. `choosing` writes it, and `applying` follows it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

import numpy as np

from perceptmap.base import InputError, Note, Remedy
from perceptmap.base.choices import PanelKind
from perceptmap.base.messages import Severity

Role = Literal[
    "judge",
    "object",
    "answer",
    "attribute",
    "liking",
    "just-about-right",
    "ideal",
    "none",
    "words",
    "replicate",
    "session",
    "order",
    "wave",
    "weight",
    "group",
    "filter",
    "personal",
    "unused",
]
CodingKind = Literal["ratings", "ticks", "marks", "numbers", "percentages", "counts", "cover", "categories"]


@dataclass
class Coding:
    """How the cells of some columns become values.

    Of `marks`, any filled cell is a tick. Among `counts` and `cover`, an empty cell is 0.
    """

    kind: CodingKind
    labels: dict[str, float] = field(default_factory=dict)  # the value of each answer in words
    codes: dict[str, float] = field(default_factory=dict)  # the value of each number that stands for another
    missing: list[str] = field(default_factory=list)  # numbers and words that mean no answer
    span: list[float] = field(default_factory=list)  # the ends of the scale, if the user gave them
    others: float | None = None  # the value of every other answer, where one was named as the tick


@dataclass
class Use:
    """What one column is for. A column that holds several attributes has a use for each, told by `choice`."""

    column: str
    role: Role
    reason: str
    attribute: str = ""
    object: str = ""  # in a grid; or the judge, where a row is an object
    choice: str = ""  # one of the ticks that its cells list, or one label in the column of attributes
    wording: str = ""
    coding: int | None = None  # which of the recipe's
    reversed_from: float | None = None  # each value x becomes this less x


@dataclass
class Remark:
    """A note on a decision. Its remedies give their case and options; "..." is a value for the user to fill in."""

    text: str
    severity: Severity
    remedies: list[dict[str, Any]] = field(default_factory=list)

    def note(self) -> Note:
        """As it is shown."""
        remedies = [
            Remedy(own["case"], **{name: ... if value == "..." else value for name, value in own["options"].items()})
            for own in self.remedies
        ]
        return Note(self.text, *remedies, severity=self.severity)


@dataclass
class Recipe:
    """The decisions for one sheet. It holds no respondent's cell."""

    layout: str = ""
    kind: PanelKind | None = None
    question: str = ""  # the name of what was chosen
    chosen_by: dict[str, str] = field(default_factory=dict)  # the options under which it was made
    uses: list[Use] = field(default_factory=list)
    codings: list[Coding] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # objects or rows by label, with the reason
    ideal: str = ""  # the object that is each judge's ideal
    just_about_right: list[str] = field(default_factory=list)  # among the attributes that are mapped
    unseen: bool = False  # whether an object with no tick was not seen
    silence_counts: bool = True  # whether someone with no tick at all was asked, and ticked nothing
    asked_if: dict[str, str] = field(default_factory=dict)  # ticks that are asked only where another attribute is given
    pooled_waves: str = ""  # a column of waves that are not kept apart, though each may have been exported otherwise
    similarity: bool | None = None
    transposed: bool = False
    people: bool = False  # whether a table's rows are, once it is turned
    people_in_columns: bool = False
    remarks: list[Remark] = field(default_factory=list)

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Self:
        """From `plain` values, which may have been edited."""
        from pydantic import TypeAdapter, ValidationError

        try:
            recipe = TypeAdapter(cls).validate_python(stored)
        except ValidationError as errors:
            where, why = ".".join(map(str, errors.errors()[0]["loc"])), errors.errors()[0]["msg"]
            raise InputError(f"The stored plan is damaged at {where}: {why}. Mend it, or delete the plan.") from None
        if any(use.coding is not None and not 0 <= use.coding < len(recipe.codings) for use in recipe.uses):
            raise InputError("The stored plan is damaged: a column has no coding. Mend it, or delete the plan.")
        return recipe

    def plain(self) -> dict[str, Any]:
        """As lists and dictionaries, without what is empty. Columns that stand for people are not named."""

        def filled(fields: list[tuple[str, Any]]) -> dict[str, Any]:
            values = [(name, value.item() if isinstance(value, np.generic) else value) for name, value in fields]
            return {name: value for name, value in values if value or not isinstance(value, str | list | dict | None)}

        plain = asdict(self, dict_factory=filled)
        if not self.names_its_columns:
            plain = {name: value for name, value in plain.items() if name not in ("uses", "codings", "remarks")}
        return plain

    @property
    def names_its_columns(self) -> bool:
        """Whether next month's file has the same columns. Where they are judges or objects, it has others."""
        by_rows = self.layout in ("long", "respondents", "pairs", "table", "records")
        return by_rows and not (self.transposed or self.people_in_columns)

    def with_role(self, *roles: Role) -> list[Use]:
        """The uses that have one of some roles."""
        return [use for use in self.uses if use.role in roles]

    def columns(self, role: Role) -> list[str]:
        """The columns that have a role."""
        return list(dict.fromkeys(use.column for use in self.with_role(role)))

    def coded(self, uses: list[Use], coding: Coding) -> None:
        """Give some uses one coding."""
        if coding not in self.codings:
            self.codings.append(coding)
        number = self.codings.index(coding)
        for use in uses:
            use.coding = number

    def say(self, text: str, *remedies: Remedy, severity: Severity = "change") -> None:
        """Explain a decision. A change or a warning is printed with every summary, and a detail is in the report."""
        plain = [
            {"case": own.case, "options": {k: "..." if value is ... else value for k, value in own.options.items()}}
            for own in remedies
        ]
        self.remarks.append(Remark(text, severity, plain))
