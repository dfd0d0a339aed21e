"""How the study's file reads under the choices made so far, and what that lets each control offer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

import perceptmap as pm
from perceptmap.base import InputError
from perceptmap.reading import Plan
from perceptmap.reporting.nouns import noun_in
from perceptmap.running import ANALYSES
from perceptmap.running.inputs import AnyFile
from perceptmap.running.registry import Data
from perceptmap.running.settings import Stored

from .controls import option
from .draft import Draft
from .offers import KINDS, OF_THE_FILE, kind_of, kind_of_layout, kind_read_by, usual
from .questions import Question, question_read, questions_in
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
    questions: Sequence[Question] = ()
    question: Question | None = None  # the one that is read
    listed_with: Mapping[str, Any] = field(default_factory=dict)  # the choices on which the questions depend

    def names_for(self, name: str) -> list[str]:
        """The labels that an option can take."""
        plan = self.plan
        columns = plan.columns if plan else pd.DataFrame(columns=["role", "attribute"])
        single = columns.index[columns["attribute"] == ""].tolist()  # not the cells of a grid
        others = columns.index[(columns["attribute"] == "") & (columns["role"] != "answer")].tolist()
        beside = columns[columns["role"].isin(["liking", "just-about-right"])]
        scales = [attribute or str(name) for name, attribute in beside["attribute"].items()]
        return {
            "column": single,
            "object": self.objects,
            "attribute": self.attributes,
            "label": [*self.objects, *self.attributes],
            "name": [*self.objects, *self.attributes, *others],
            "question": [question.name for question in self.questions],
            "scale": list(dict.fromkeys([*self.attributes, *scales])),
            "sheet": plan.sheets if plan else [],
        }.get(option(name).picks or "", [])

    def wordings(self) -> dict[str, str]:
        """Columns whose names alone say little, each with its wording."""
        wordings = self.plan.columns["wording"].items() if self.plan else ()
        return {str(name): text if str(name) in text else f"{name}: {text}" for name, text in wordings if text}

    def found(self, name: str) -> list[str]:
        """The columns that the reader has given the role that an option would give."""
        roles = self.plan.columns["role"] if self.plan else pd.Series()
        return roles.index[roles == name.removesuffix("s").replace("_", "-")].tolist()

    def values(self, column: str) -> list[str]:
        """What a column holds, if that is a short list."""
        found = self.plan.values(column) if self.plan else []
        return found if len(found) <= _MOST_VALUES else []


def inspection(draft: Draft, before: Inspection | None) -> Inspection:
    """Read the file as a run would. Nothing is raised."""
    known, choices = before or Inspection(None), draft.choices.model_copy(deep=True)
    holds, stored = _kind_and_plan(draft)
    plan, questions = None, known.questions
    listed_with = {name: choices.reading.get(name) for name in (*OF_THE_FILE, "object")} | {"file": choices.file}
    try:
        if not holds:
            plan = draft.reading(AnyFile).plan(strict=False)
        if listed_with != known.listed_with:
            questions = [] if holds == "matrix" else questions_in(draft, plan)
            known = replace(known, questions=questions, listed_with={} if holds == "matrix" else listed_with)
        holds = holds or kind_of(plan and plan.apply())
        # Again after a first look, since an analysis may ask about what that has guessed.
        plan = draft.reading(KINDS[holds].reading).plan(strict=False, stored=stored)
        data = plan.apply()
        nouns = {**noun_in(choices.file.replace("_", " ")), **data.nouns} if isinstance(data, pm.Panel) else {}
        objects, attributes = _labels(data)
        found = replace(known, plan=plan, problem=None, holds=holds, usual=usual(data))
        found = replace(found, objects=objects, attributes=attributes, nouns=nouns)
    except Exception as error:
        holds = holds or known.holds or kind_of_layout(plan.layout if plan else "")
        found = replace(known, plan=plan or known.plan, problem=as_problem(error), holds=holds, usual=None)
    question = question_read(questions, choices.reading, _chosen(plan, stored))
    if question and question.analysis and found.usual and holds in ANALYSES[question.analysis].suits:
        found = replace(found, usual=question.analysis)
    return replace(found, question=question)


def _kind_and_plan(draft: Draft) -> tuple[Data | None, Stored]:
    """The kind of data, if that is settled; and the stored plan, if a run would read that kind by it."""
    holds, stored = draft.choices.holds, draft.stored_plan()
    planned = kind_read_by(draft.analysis, stored.get("layout", "")) if stored else None
    return (planned, stored) if planned and holds in (None, planned) else (holds, None)


def _chosen(plan: Plan | None, stored: Stored) -> list[str]:
    """A reader that follows a plan chooses no question, but the plan names its own."""
    return (plan.chosen if plan else []) or ([stored.get("question", "")] if stored else [])


def _labels(data: Any) -> tuple[list[str], list[str]]:
    objects: Iterable[object]
    attributes: Iterable[object]
    if isinstance(data, pm.Panel):
        objects, attributes = data.objects, data.data.columns if data.answer_kind.shared_attributes else []
    else:
        objects, attributes = data.frame.axes if isinstance(data, pm.Table) else (data.labels, [])
    return [*map(str, objects)], [*map(str, attributes)]
