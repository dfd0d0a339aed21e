"""The further questions of a tracker's file that ask about the same brands, such as awareness and consideration."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

import perceptmap as pm
from perceptmap.base import InputError
from perceptmap.data import Panel, match_labels
from perceptmap.reading import Plan
from perceptmap.reading.options import is_none, items
from perceptmap.reading.questions import Question

SAME_PEOPLE = "judge", "wave", "where", "unfinished", "keep_names", "sheet", "codebook", "encoding", "decimal"
_SAME_ANSWERS = *SAME_PEOPLE, "weight", "targets", "missing"


def other_questions(file: Path, plan: Plan, panel: Panel, wanted: Any) -> dict[str, Panel]:
    """By name: those that are `wanted`, or else all that are about the objects of the `panel` that the plan read."""
    if is_none(wanted) or (wanted is None and plan.layout != "respondents"):
        return {}
    renamed = {str(old): str(new) for old, new in plan.options.get("rename", {}).items()}
    listed = plan.all_questions or pm.inspect(file, strict=False, **_among(plan, SAME_PEOPLE)).all_questions
    if wanted is not None:
        labels = {question.name: question.wording for question in listed}
        return {name: _read(file, plan, name, labels.get(name, name), renamed) for name in items(wanted)}
    found = {}
    for question in listed:
        if not set(question.columns) & plan.answer_columns and _is_about(question, panel.objects, renamed):
            with suppress(InputError):  # Nobody asked for it, so it stops nothing.
                found[question.name] = _read(file, plan, question.name, question.wording, renamed)
    return found


def _is_about(question: Question, objects: pd.Index, renamed: dict[str, str]) -> bool:
    """Whether it names most of the objects. Mere numbers might stand for anything."""
    names = [renamed.get(name, name) for name in question.objects or question.attributes if not name.isdigit()]
    answered = question.type in ("grid", "ticks", "ratings", "liking")
    return answered and 2 * (match_labels(objects, names) >= 0).sum() > len(objects)


def _among(plan: Plan, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in plan.options.items() if name in names}


def _read(file: Path, plan: Plan, name: str, label: str, renamed: dict[str, str]) -> Panel:
    options: dict[str, Any] = _among(plan, _SAME_ANSWERS) | {"question": name, "liking": "none"}
    if plan.dropped_judges:
        options["drop"] = plan.dropped_judges
    panel = pm.read_panel(file, **options)
    data = panel.data.rename(index=lambda label: renamed.get(str(label), label), level="object")
    if list(data.columns) == ["Liking"]:  # So the reader calls any question that has one column for each object.
        data = data.set_axis([label], axis=1)
    return Panel(panel.kind, data, panel.weights, waves=panel.waves)
