"""How the study's file reads under the choices made so far."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import perceptmap as pm
from perceptmap.base import InputError, Note, Place, as_note
from perceptmap.reading import Plan
from perceptmap.reading.plan import counts_of
from perceptmap.reporting.nouns import noun_in
from perceptmap.running import ANALYSES
from perceptmap.running.analyses.metadata import WithMetadata
from perceptmap.running.filters import conditions_on_metadata, read_filtered
from perceptmap.running.inputs import AnyFile, DataFile, PanelFile
from perceptmap.running.registry import Data
from perceptmap.running.settings import Stored

from .bad_cells import bad_cells
from .draft import Draft
from .offers import KINDS, OF_THE_FILE, kind_of, kind_of_layout, kind_read_by, usual
from .questions import Question, question_read, questions_in
from .threads import as_problem


@dataclass(frozen=True)
class Inspection:
    """A plan, which may have stopped at a problem. What is known of the data then is from the last good reading."""

    plan: Plan | None
    problem: InputError | None = None
    holds: Data | None = None
    usual: str | None = None
    objects: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    counts: Mapping[str, int] = field(default_factory=dict)  # of the data that a run would fit
    notes: Sequence[Note] = ()
    bad_cells: Sequence[Place] = ()
    nouns: Mapping[str, str] = field(default_factory=dict)  # what the report will call a judge and an object
    questions: Sequence[Question] = ()
    question: Question | None = None  # the one that is read
    listed_with: Mapping[str, Any] = field(default_factory=dict)  # the choices on which the questions depend


def inspection(draft: Draft, before: Inspection | None) -> Inspection:
    """Read the file as a run would. Nothing is raised."""
    known, choices = before or Inspection(None), draft.choices.model_copy(deep=True)
    holds, stored = _kind_and_plan(draft)
    plan, questions, options = None, known.questions, _of_the_main_file(draft)
    listed_with = {name: options.get(name) for name in (*OF_THE_FILE, "object")} | {"file": choices.file}
    try:
        if not holds:
            plan = draft.reading(AnyFile, options).plan(strict=False)
        if listed_with != known.listed_with:
            questions = [] if holds == "matrix" else questions_in(draft, options, plan)
            known = replace(known, questions=questions, listed_with={} if holds == "matrix" else listed_with)
        holds = holds or kind_of(plan and plan.apply())
        # Again after a first look, since an analysis may ask about what that has guessed.
        reading = draft.reading(KINDS[holds].reading, options)
        plan = reading.plan(strict=False, stored=stored)
        data = plan.apply()
        if isinstance(reading, PanelFile):
            data = reading.among_aware(data, reading.file)
        elif options != choices.reading:
            data = read_filtered(draft.planned())[0]
            data = data[0] if isinstance(data, tuple) else data
        nouns = {**noun_in(reading.file.name.replace("_", " ")), **data.nouns} if isinstance(data, pm.Panel) else {}
        found = replace(known, plan=plan, problem=None, bad_cells=(), holds=holds, usual=usual(data), nouns=nouns)
        objects, attributes = _labels(data)
        notes = [*map(as_note, getattr(data, "notes", plan.notes))]
        found = replace(found, objects=objects, attributes=attributes, counts=counts_of(data), notes=notes)
    except Exception as error:
        holds, problem = holds or known.holds or kind_of_layout(plan.layout if plan else ""), as_problem(error)
        found = replace(known, plan=plan or known.plan, problem=problem, holds=holds, usual=None)
        found = replace(found, bad_cells=bad_cells(plan, problem))
    question = question_read(questions, choices.reading, _chosen(plan, stored))
    if question and question.analysis and found.usual and holds in ANALYSES[question.analysis].suits:
        found = replace(found, usual=question.analysis)
    return replace(found, question=question)


def _of_the_main_file(draft: Draft) -> dict[str, Any]:
    """The options of reading, less any conditions of the filter that are on the metadata."""
    options = dict(draft.choices.reading)
    if options.get("where") and draft.get("metadata"):
        with suppress(InputError):
            study = draft.study()
            if isinstance(study.reading, DataFile) and isinstance(study.fitting, WithMetadata):
                where = options["where"]
                others = conditions_on_metadata(where, study.reading, study.fitting)
                options["where"] = {column: wanted for column, wanted in where.items() if column not in others}
    return {name: value for name, value in options.items() if value != {}}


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
