"""How a source is read: to show, to change and to apply."""

import textwrap
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..base import InputError, as_note, counted, listed, quoted
from ..base.choices import Expected
from ..base.messages import Spelling, in_python
from ..base.offered import error_offering, offering
from ..data import Dissimilarities, Panel, Table, check_choice
from .cells import Source
from .detection import Data, Detection
from .findings import Question, Role, Scale
from .options import Options, called, items, taken_by

# The option that gives a column each role. Those of `_LISTS` take several columns.
_OPTIONS = {role: role for role in ("judge", "object", "replicate", "wave", "weight", "liking")}
_OPTIONS |= {"group": "groups", "answer": "keep", "unused": "drop"}
_LISTS = ("groups", "keep", "drop")


class Plan:
    """How a file is read. `inspect` makes one; print it, `edit` it, and `apply` it for the data.

    Attributes
    ----------
    options : dict
        The reading options that were given. A reader or a `Study` repeats the plan from these and the file.
    layout : str
        What a row is: "long", "respondents", "objects", "pairs", "matrices", "matrix", "table", "records" or "array".
    export, encoding, sheet : str
        The program that wrote the file, the encoding of its text, and the sheet that was read; each may be "".
    sheets : list of str
        The sheets that were looked at.
    columns : DataFrame of shape (n_columns, 6)
        By column: `role`, `reason`, `wording`, its `number` in the file, and in a grid its `object` and `attribute`.
        The roles are judge, object, attribute (a column that names them), answer, liking, ideal, none (of these),
        words, replicate, wave, weight, group, filter, personal and unused.
    questions : list of Question
        A survey's grids: `name`, `wording`, `objects`, `attributes`, `columns`, and whether it is the one `chosen`.
    scales : list of Scale
        Each has its `attributes`, `low`, `high`, and the number that each of its `labels` became.
    missing : dict
        How often each code or label was taken as no answer.
    left_out : Series
        Why each row was left out, by its number in the file.
    weight : str or None
        The column of survey weights.
    counts : dict
        How many judges, objects and attributes result; or rows and variables.
    notes : tuple of str
        What was recognised, recoded and left out. Many hold `remedies`: options that would read the file otherwise.
    problem : InputError or None
        With `strict=False`, what stopped the reading. The rest is then what had been found by that point.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plan = pm.inspect("examples/simulated_risks.csv")
    >>> plan.assign("Fatal", "unused").options
    {'drop': ['Fatal']}
    >>> plan.edit(drop=["Noise"]).apply().objects.size == plan.counts["objects"] - 1
    True
    """

    ASSIGNABLE = tuple(_OPTIONS)  # the roles that `assign` can give

    def __init__(self, source: Source | np.ndarray, options: Options, expect: Expected | None, strict: bool) -> None:
        self._reading, self._expect, self._strict = Detection(source, options), expect, strict
        self._data: Data | None = None
        self.problem: InputError | None = None
        names = {name: name for name in taken_by(expect)}
        try:
            self._data = offering(self._reading.read(expect), names)
        except InputError as error:
            self.problem = error_offering(error, names)
            if strict:
                raise self.problem from None
        found, cells = self._reading.found, self._reading.cells
        self.options, self.layout, self.export = options.given(), found.layout, found.export
        self.encoding, self.sheet = (cells.encoding, cells.name) if cells else ("", "")
        self.sheet = "" if self.layout == "matrices" else self.sheet  # Each is read, and named for a judge.
        self.sheets = [other.name for other in self._reading.sheets if other.name]
        self.questions: list[Question] = found.questions
        self.scales: list[Scale] = found.scales
        self.missing = dict(found.missing)

    def apply(self) -> Any:
        """The data: a Panel, Dissimilarities or a Table."""
        if self.problem:
            raise self.problem
        return self._data

    def edit(self, **options: Any) -> Self:
        """The plan with other reading options, such as a remedy's. None takes an option away."""
        changed = Options.of({name: value for name, value in (self.options | options).items() if value is not None})
        return type(self)(self._reading.source, changed, self._expect, self._strict)

    def assign(self, column: str, role: Role) -> Self:
        """The plan with another role for one column: any of `Plan.ASSIGNABLE`."""
        check_choice("role", role, _OPTIONS)
        if not (hits := called(str(column), self.columns.index)).any():
            raise InputError(
                f"names no column: '{column}'. There are {quoted(self.columns.index, 30)}.", option="column"
            )
        at = int(hits.argmax())
        column, (before, attribute) = self.columns.index[at], self.columns[["role", "attribute"]].iloc[at]
        name = attribute if attribute and role in ("answer", "liking") else column
        changes: dict[str, Any] = {}
        for option in _OPTIONS.values():
            given = self.options.get(option)
            names = items(given, [column]) if isinstance(given, str | list | tuple) else []
            if (own := called(column, names) | called(attribute, names)).any():
                changes[option] = [other for other, hit in zip(names, own) if not hit] or None
        if before != role and before in ("weight", "wave", "replicate", "liking"):
            changes[before] = "none"
        option = _OPTIONS[role]
        changes[option] = [*items((self.options | changes).get(option)), name] if option in _LISTS else name
        if role == "answer" and "attributes" in self.options:
            changes["attributes"] = list(dict.fromkeys([*items(self.options["attributes"]), name]))
        return self.edit(**changes)

    def preview(self, n_rows: int = 20, around: int | None = None) -> pd.DataFrame:
        """Cells as typed, by row number and by the names in `columns`: the first rows of data, or those `around` one.

        This alone shows respondents' own cells, so it is for the screen and goes into no output.
        """
        cells, found = self._reading.cells, self._reading.found
        if cells is None:
            return pd.DataFrame()
        first = int(np.searchsorted(cells.rows, found.first_row))
        start = first if around is None else max(int(np.searchsorted(cells.rows, around)) - n_rows // 2, first)
        part, titles = cells.part(slice(start, start + n_rows)), {h.number: h.title for h in reversed(found.headings)}
        names = [titles.get(number, f"column {number}") for number in part.columns.tolist()]
        return pd.DataFrame(part.texts[part.codes], pd.Index(part.rows, name="row"), names)

    def values(self, column: str) -> list[str]:
        """The distinct values of one of `columns`, as the option `where` takes them. Like `preview`, for the screen."""
        cells, found = self._reading.cells, self._reading.found
        if cells is None or column not in self.columns.index:
            return []
        codes = cells.codes[np.ix_(cells.rows >= found.first_row, cells.columns == self.columns["number"][column])]
        used = cells.counts(codes)[0]
        texts = cells.texts[used[np.argsort(cells.texts.numbers(used), kind="stable")]].tolist()
        return list(dict.fromkeys(text.split(" = ", 1)[-1] if cells.origin == "SPSS" else text for text in texts))

    @cached_property
    def columns(self) -> pd.DataFrame:
        found, filters = self._reading.found, list(self.options.get("where", ()))
        rows = []
        for k, (title, wording, number) in enumerate(found.headings):
            role, reason = found.roles.get(k, ("unused", "not reached" if self.problem else "not needed"))
            if role == "unused" and called(title, filters).any():
                role, reason = "filter", "named as a filter"
            rows.append((role, reason, wording, number, *found.meanings.get(k, ("", ""))))
        index = pd.Index([heading.title for heading in found.headings], name="column")
        return pd.DataFrame(rows, index, ["role", "reason", "wording", "number", "object", "attribute"])

    @property
    def left_out(self) -> pd.Series:
        return pd.Series(self._reading.found.rows, name="reason", dtype=object).sort_index().rename_axis("row")

    @property
    def weight(self) -> str | None:
        return next(iter(self.columns.index[self.columns["role"] == "weight"]), None)

    @property
    def notes(self) -> tuple[str, ...]:
        if isinstance(self._data, pd.DataFrame):
            return self._data.attrs["notes"]
        return tuple(self._reading.found.notes) if self._data is None else self._data.notes

    @property
    def counts(self) -> dict[str, int]:
        data = self._data
        if isinstance(data, Table):
            return {"rows": len(data.frame), "variables": data.frame.shape[1]}
        if not isinstance(data, Panel):
            return {} if data is None else {"objects": len(data)}
        counts = {"judges": len(data.judges), "objects": len(data.objects)}
        counts |= {"attributes": data.data.shape[1]} if data.kind in ("ratings", "checks", "free-choice") else {}
        return counts | ({} if data.waves is None else {"waves": data.waves["wave"].nunique()})

    def record(self) -> dict[str, Any]:
        """The plan as plain values, as study.toml keeps it. It holds no respondent's cell or name."""
        about = {"layout": self.layout, "export": self.export, "encoding": self.encoding, "sheet": self.sheet}
        about["question"] = next((question.name for question in self.questions if question.chosen), "")
        return {name: value for name, value in about.items() if value} | {
            "counts": self.counts,
            "scales": [{"low": float(s.low), "high": float(s.high), "labels": s.labels} for s in self.scales],
            "missing": self.missing,
            "rows_left_out": {why: len(rows) for why, rows in self._rows_by_reason().items()},
            "columns": [
                {"role": role, "reason": why, "names": names} for (role, why), names in self._by_role().items()
            ],
        }

    def worded(self, spell: Spelling = in_python) -> str:
        """The plan in words, with options spelled as one front takes them."""
        headline, *facts = _facts(self._data) if self._data is not None else ["The reading stopped"]
        source = [f"{self.layout} layout" * bool(self.layout), self.export, f"sheet '{self.sheet}'" * bool(self.sheet)]
        source += [f"encoding {self.encoding}" * bool(self.encoding)]
        sections = {
            headline: [*facts, f"File: {', '.join(filter(None, source))}."],
            "Questions": [
                f"{q.name}{' (read)' * q.chosen}: {counted(len(q.objects), 'object')} by "
                f"{counted(len(q.attributes), 'attribute')}. {q.wording}"
                for q in self.questions
            ],
            "Columns": [f"{role}: {quoted(names, 12)} ({why})." for (role, why), names in self._by_role().items()],
            "Scales": [f"{s.low:g} to {s.high:g}: {quoted(s.attributes, 6)}." for s in self.scales],
            "Rows left out": [f"{listed(rows, 10)}: {why}." for why, rows in self._rows_by_reason().items()],
            "How the file was read": [as_note(note).worded(spell) for note in self.notes],
        }
        return "\n\n".join("\n".join([title, *map(_bullet, lines)]) for title, lines in sections.items() if lines)

    def __repr__(self) -> str:
        return self.worded() + (f"\n\n{self.problem}" if self.problem else "")

    def _by_role(self) -> dict[tuple[str, str], list[str]]:
        named, groups = self._reading.found.named_people, dict[tuple[str, str], list[str]]()
        for k, (title, role, reason, _, number, *_) in enumerate(self.columns.itertuples()):
            groups.setdefault((role, reason), []).append(f"column {number}" if k in named else title)
        return dict(sorted(groups.items(), key=lambda group: group[0][0] in ("unused", "personal")))

    def _rows_by_reason(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for row, reason in sorted(self._reading.found.rows.items()):
            groups.setdefault(reason, []).append(row)
        return groups


def _facts(data: Data) -> list[str]:
    if isinstance(data, pd.DataFrame):
        return [
            f"Similarities of {len(data):,} objects",
            f"Objects: {quoted(data.index, 30)}.",
            _range(data.to_numpy()),
        ]
    if isinstance(data, Dissimilarities):
        return [
            f"Dissimilarities of {len(data):,} objects",
            f"Objects: {quoted(data.labels, 30)}.",
            _range(data.values),
        ]
    if isinstance(data, Table):
        frame, numeric = data.frame, data.frame.select_dtypes("number").columns
        parts = {"Rows": frame.index, "Numeric": numeric, "Categorical": frame.columns.drop(numeric)}
        facts = [f"Table: {len(frame):,} rows, {frame.shape[1]:,} variables"]
        facts += [f"{what}: {quoted(labels, 30)}." for what, labels in parts.items() if len(labels)]
        facts.append(f"Missing cells: {frame.isna().to_numpy().sum():,}.")
    else:
        bases = pd.Series(data.data.index.get_level_values("object")).value_counts(sort=False)
        facts = [repr(data), f"Judges of each object: {', '.join(f'{name} {n:,}' for name, n in bases.items())}."]
        facts.append(_range(data.data.to_numpy()))
        for name, values in data.groups.items() if data.groups is not None else ():
            facts.append(f"Groups by {name}: {quoted(values.dropna().unique(), 12)}.")
    if data.weights is not None:
        facts.append(f"Weights run from {data.weights.min():g} to {data.weights.max():g}.")
    return facts


def _range(values: np.ndarray) -> str:
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return f"Values run from {low:g} to {high:g}; {np.isnan(values).sum():,} of {values.size:,} are missing."


def _bullet(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
