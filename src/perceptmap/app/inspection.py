"""How the study's file reads under the choices made so far, and what that lets each control offer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

import perceptmap as pm

from ..base import InputError
from ..reading import Plan
from ..reporting.vocabulary import noun_in
from ..running.inputs import AnyFile
from ..running.offers import KINDS, Data, kind_of, kind_of_layout, option, usual
from .draft import Draft
from .threads import as_problem

_MOST_VALUES = 60  # of a column, to be offered as a list


@dataclass(frozen=True)
class Inspection:
    """A plan, which may have stopped at a problem. What is known of the data then is from the last good reading."""

    plan: Plan | None
    problem: InputError | None = None
    holds: Data | None = None
    usual: str | None = None
    objects: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    nouns: Mapping[str, str] = field(default_factory=dict)  # what the report will call a judge and an object

    def names_for(self, name: str) -> list[str]:
        """The labels that an option can take."""
        plan = self.plan
        columns = plan.columns if plan else pd.DataFrame(columns=["role", "attribute"])
        single = columns.index[columns["attribute"] == ""].tolist()  # not the cells of a grid
        others = columns.index[(columns["attribute"] == "") & (columns["role"] != "answer")].tolist()
        return {
            "column": single,
            "object": self.objects,
            "attribute": self.attributes,
            "label": [*self.objects, *self.attributes],
            "name": [*self.objects, *self.attributes, *others],
            "question": [question.name for question in plan.questions] if plan else [],
            "sheet": plan.sheets if plan else [],
        }.get(option(name).picks or "", [])

    def wordings(self) -> dict[str, str]:
        """Columns whose names alone say little, each with its wording."""
        wordings = self.plan.columns["wording"].items() if self.plan else ()
        return {str(name): text if str(name) in text else f"{name}: {text}" for name, text in wordings if text}

    def found(self, name: str) -> list[str]:
        """The columns that the reader has given the role that an option would give."""
        roles = self.plan.columns["role"] if self.plan else pd.Series()
        return roles.index[roles == name.removesuffix("s")].tolist()

    def values(self, column: str) -> list[str]:
        """What a column holds, if that is a short list."""
        found = self.plan.values(column) if self.plan else []
        return found if len(found) <= _MOST_VALUES else []


def inspection(draft: Draft, before: Inspection | None) -> Inspection:
    """Read the file. Nothing is raised."""
    plan, holds = None, draft.choices.holds
    try:
        plan = _plan(draft, holds)
        if not holds:  # Read again as an analysis will, which may ask about what a first look has guessed.
            plan = _plan(draft, holds := kind_of(plan.apply()))
        data = plan.apply()
        nouns = {**noun_in(draft.choices.file.replace("_", " ")), **data.nouns} if isinstance(data, pm.Panel) else {}
        return Inspection(plan, None, holds, usual(data), *_labels(data), nouns)
    except Exception as error:
        known = before or Inspection(None)
        holds = holds or known.holds or kind_of_layout(plan.layout if plan else "")
        return Inspection(
            plan or known.plan, as_problem(error), holds, None, known.objects, known.attributes, known.nouns
        )


def _plan(draft: Draft, holds: Data | None) -> Plan:
    return draft.reading(KINDS[holds].reading if holds else AnyFile).plan(strict=False)


def _labels(data: Any) -> tuple[list[str], list[str]]:
    objects: Iterable[object]
    attributes: Iterable[object]
    if isinstance(data, pm.Panel):
        objects, attributes = data.objects, data.data.columns if data.kind in ("ratings", "checks") else []
    else:
        objects, attributes = data.frame.axes if isinstance(data, pm.Table) else (data.labels, [])
    return [*map(str, objects)], [*map(str, attributes)]
