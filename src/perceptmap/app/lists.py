"""What a control offers: the columns, values, objects or questions that its option can name, each with its label."""

import pandas as pd

from perceptmap.reading import Plan

from .controls import option
from .inspection import Inspection
from .session import Session

MOST_OFFERED = 2000  # labels in one list
_OF_CONSUMERS = "where", "weight", "liking_column"  # In a preference map, these are about the file of liking.


class Lists:
    """For the options of the analysis; or, if `as_checked`, for those by which the main file is checked."""

    def __init__(self, session: Session, as_checked: bool = False) -> None:
        self._session, self._as_checked = session, as_checked

    def offered(self, name: str) -> dict[str, str]:
        """What the option can take, and how the list shows it."""
        picks, found = option(name).picks, self._found
        if picks in ("column", "metadata"):
            labels = [column for plan in self._plans(name) for column in _columns(plan, picks == "metadata")]
        elif picks == "sheet":
            labels = [sheet for plan in self._plans(name) for sheet in plan.sheets]
        else:
            labels = self._of_view(name) if self._is_of_view(name) else self._of_data(picks or "")
        wordings = {} if self._is_of_view(name) else self.wordings(name)
        if picks in ("question", "grid", "awareness"):
            wordings = {question.name: _worded(question.name, question.label) for question in found.questions}
        return {label: wordings.get(label, label) for label in labels[:MOST_OFFERED]}

    def wordings(self, name: str) -> dict[str, str]:
        """Columns whose names alone say little, each with its wording."""
        if option(name).picks not in ("column", "name", "metadata"):
            return {}
        wordings = [pair for plan in reversed(self._plans(name)) for pair in plan.columns["wording"].items()]
        return {str(column): _worded(str(column), wording) for column, wording in wordings}

    def values(self, name: str, column: str) -> list[str]:
        """What a column that the option names holds."""
        return next((plan.values(column) for plan in self._plans(name) if column in plan.columns.index), [])

    def found(self, name: str) -> list[str]:
        """The columns that the reader has given the role that an option would give."""
        if self._of_consumers(name) or not (plan := self._found.plan):
            return []
        return plan.columns.index[plan.columns["role"] == name.removesuffix("s").replace("_", "-")].tolist()

    @property
    def _found(self) -> Inspection:
        return self._session.inspected or Inspection(None)

    def _of_consumers(self, name: str) -> bool:
        return name in _OF_CONSUMERS and not self._as_checked and "liking_column" in self._session.draft.taken()

    def _plans(self, name: str) -> list[Plan]:
        """Of the files that the option is about."""
        plans = {file.option: file.plan for file in self._session.further}
        if self._of_consumers(name) or name == "liking_sheet":
            meant = [plans.get("liking")]
        elif option(name).picks == "metadata" or name == "metadata_sheet":
            meant = [plans.get("metadata")]
        else:
            main = self._found.plan if self._as_checked else plans.get("profiles", self._found.plan)
            meant = [plans.get("metadata"), main] if name == "where" else [main]
        return [plan for plan in meant if plan and (name != "where" or plan.layout != "matrix")]

    def _is_of_view(self, name: str) -> bool:
        return name in ("highlight", "along", "labels", "arrows", "shape_by")

    def _of_view(self, name: str) -> list[str]:
        if not self._session.shown:
            return []
        targets = self._session.shown.view_targets
        return {
            "highlight": targets.objects,
            "along": [*targets.attributes, *targets.objects],
            "labels": [*targets.objects, *targets.attributes],
            "arrows": [*targets.arrows],
            "shape_by": [*targets.factors],
        }[name]

    def _of_data(self, picks: str) -> list[str]:
        found = self._found
        columns = found.plan.columns if found.plan else pd.DataFrame(columns=["role", "attribute"])
        others = columns.index[(columns["attribute"] == "") & (columns["role"] != "answer")].tolist()
        beside = columns[columns["role"].isin(["liking", "just-about-right"])]
        scales = [attribute or str(name) for name, attribute in beside["attribute"].items()]
        questions = [question.name for question in found.questions]
        grids = [question.name for question in found.questions if question.objects or len(question.items) > 1]
        return {
            "object": found.objects,
            "attribute": found.attributes,
            "label": [*found.objects, *found.attributes],
            "name": [*found.objects, *found.attributes, *others],
            "question": questions,
            "grid": grids,
            "awareness": [*grids, *found.attributes],
            "scale": [*found.attributes, *scales],
        }.get(picks, [])


def _columns(plan: Plan, of_metadata: bool) -> list[str]:
    """Not the cells of a grid, nor the labels of metadata."""
    columns = plan.columns
    return columns.index[columns["role"] != "object" if of_metadata else columns["attribute"] == ""].tolist()


def _worded(name: str, wording: str) -> str:
    if not wording or name.casefold() in wording.casefold():
        return wording or name
    return f"{name}: {wording}"
