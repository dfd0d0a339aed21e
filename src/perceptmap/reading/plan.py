"""How a source is read: to show, to change and to apply."""

import textwrap
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, as_note, listed, quoted
from perceptmap.base.choices import Expected
from perceptmap.base.messages import Spelling, in_python
from perceptmap.base.offered import error_offering, offering
from perceptmap.data import Dissimilarities, Panel, Table, check_choice

from .cells import Source
from .choosing.stored import chosen_by, options_of_version2, pinned, totals_of_version2
from .contents import contents, worded_contents
from .findings import Scale
from .options import Options, called, items, taken_by
from .questions import Question
from .reader import Data, Reader
from .recipe import Recipe, Role, Use

# The option that gives a column each role. Those of `_LISTS` take several columns.
_OPTIONS = {role: role for role in ("judge", "object", "replicate", "order", "wave", "weight", "liking")}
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
        just-about-right, words, replicate, session, order, wave, weight, group, filter, personal and unused.
    contents : DataFrame of shape (n_questions, 7)
        Every question of the file, as `questions` of perceptmap lists them.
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

    def __init__(self, reader: Reader, expect: Expected | None, strict: bool) -> None:
        self._reader, self._expect, self._strict = reader, expect, strict
        self._data: Data | None = None
        self.problem: InputError | None = None
        names = {name: name for name in taken_by(expect)}
        try:
            self._data = offering(reader.read(expect), names)
        except InputError as error:
            self.problem = error_offering(error, names)
        findings, cells = reader.findings, reader.cells
        self.options, self.layout, self.export = reader.options.given(), findings.recipe.layout, findings.export
        self.encoding, self.sheet = (cells.encoding, cells.name) if cells else ("", "")
        self.sheet = "" if self.layout == "matrices" else self.sheet  # Each is read, and named for a judge.
        self.sheets = [other.name for other in reader.sheets if other.name]
        self.questions: list[Question] = [question for question in findings.questions if question.type == "grid"]
        self.all_questions: list[Question] = findings.questions
        self.answer_columns, self.dropped_judges = set(findings.recipe.columns("answer")), findings.dropped_judges
        self.scales: list[Scale] = findings.scales
        self.missing = dict(findings.missing)

    def apply(self, source: Source | None = None) -> Panel | Table | Dissimilarities | pd.DataFrame:
        """The data; similarities are a square DataFrame. Given another `source`, its data as this plan reads them."""
        if self.problem:
            raise self.problem
        if source is None:
            assert self._data is not None
            return self._data
        return planned(source, self._reader.options, self._expect, True, self.record()).apply()

    def edit(self, **options: Any) -> "Plan":
        """The plan with other reading options, such as a remedy's. None takes an option away."""
        changed = Options.of({name: value for name, value in (self.options | options).items() if value is not None})
        return planned(self._reader.source, changed, self._expect, self._strict)

    def assign(self, column: str, role: Role) -> "Plan":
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
        if before != role and before in ("weight", "wave", "replicate", "order", "liking"):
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
        cells, findings = self._reader.cells, self._reader.findings
        if cells is None:
            return pd.DataFrame()
        first = int(np.searchsorted(cells.rows, findings.first_row))
        start = first if around is None else max(int(np.searchsorted(cells.rows, around)) - n_rows // 2, first)
        part, titles = (
            cells.part(slice(start, start + n_rows)),
            {h.number: h.title for h in reversed(findings.headings)},
        )
        names = [titles.get(number, f"column {number}") for number in part.columns.tolist()]
        return pd.DataFrame(part.texts[part.codes], pd.Index(part.rows, name="row"), names)

    def values(self, column: str) -> list[str]:
        """The distinct values of one of `columns`, as the option `where` takes them. Like `preview`, for the screen."""
        cells, findings = self._reader.cells, self._reader.findings
        if cells is None or column not in self.columns.index:
            return []
        codes = cells.codes[np.ix_(cells.rows >= findings.first_row, cells.columns == self.columns["number"][column])]
        used = cells.counts(codes)[0]
        texts = cells.texts[used[np.argsort(cells.texts.numbers(used), kind="stable")]].tolist()
        return list(dict.fromkeys(text.split(" = ", 1)[-1] for text in texts))

    @cached_property
    def columns(self) -> pd.DataFrame:
        findings, filters = self._reader.findings, list(self.options.get("where", ()))
        uses, rows = {use.column: use for use in reversed(findings.recipe.uses)}, []
        for k, (title, wording, number) in enumerate(findings.headings):
            use = uses.get(title) or Use(title, *self._role_without_use(k, title))
            role, reason = use.role, use.reason
            if role == "unused" and called(title, filters).any():
                role, reason = "filter", "named as a filter"
            elif self.layout == "respondents" and use.object and use.object == findings.recipe.ideal:
                role, reason = "ideal", "describes the ideal"
            elif self.layout == "respondents" and use.object in findings.recipe.left_out:
                role, reason = "none", findings.recipe.left_out[use.object]
            in_grid = self.layout == "respondents" and use.object
            rows.append((role, reason, wording, number, *((use.object, use.attribute) if in_grid else ("", ""))))
        index = pd.Index([heading.title for heading in findings.headings], name="column")
        return pd.DataFrame(rows, index, ["role", "reason", "wording", "number", "object", "attribute"])

    @cached_property
    def contents(self) -> pd.DataFrame:
        return contents(self._reader, self._data)

    @property
    def left_out(self) -> pd.Series:
        return pd.Series(self._reader.findings.rows, name="reason", dtype=object).sort_index().rename_axis("row")

    @property
    def weight(self) -> str | None:
        return next(iter(self.columns.index[self.columns["role"] == "weight"]), None)

    @property
    def notes(self) -> tuple[str, ...]:
        if isinstance(self._data, pd.DataFrame):
            return self._data.attrs["notes"]
        return self._reader.findings.all_notes() if self._data is None else self._data.notes

    @property
    def counts(self) -> dict[str, int]:
        return counts_of(self._data)

    def record(self) -> dict[str, Any]:
        """The plan as plain values, as study.toml keeps it. It holds no respondent's cell or name."""
        reader = self._reader
        recipe = reader.stored if reader.followed and reader.stored else reader.findings.recipe
        about = {"layout": self.layout, "export": self.export, "encoding": self.encoding, "sheet": self.sheet}
        objects = [*map(str, self._data.objects)] if isinstance(self._data, Panel) else []
        left_out = {why: len(rows) for why, rows in self._rows_by_reason().items()}
        seen = about | {"objects": objects, "counts": self.counts, "missing": self.missing, "rows_left_out": left_out}
        return {name: value for name, value in seen.items() if value} | recipe.plain()

    def worded(self, spell: Spelling = in_python) -> str:
        """The plan in words, with options spelled as one front takes them."""
        headline, *facts = _facts(self._data) if self._data is not None else ["Nothing is read yet"]
        source = {"{} layout": self.layout, "{}": self.export, "sheet '{}'": self.sheet, "encoding {}": self.encoding}
        read = {
            "Columns": [f"{role}: {quoted(names, 12)} ({why})." for (role, why), names in self._by_role().items()],
            "Scales": [f"{s.low:g} to {s.high:g}: {quoted(s.attributes, 6)}." for s in self.scales],
        }
        sections = {
            headline: [*facts, f"File: {', '.join(form.format(fact) for form, fact in source.items() if fact)}."],
            **({} if self.problem else read),
            "Rows left out": [f"{listed(rows, 10)}: {why}." for why, rows in self._rows_by_reason().items()],
            "How the file was read": [as_note(note).worded(spell) for note in self.notes],
        }
        parts = ["\n".join([title, *map(_bullet, lines)]) for title, lines in sections.items() if lines]
        return "\n\n".join(filter(None, [parts[0], worded_contents(self.contents, self.chosen), *parts[1:]]))

    @property
    def chosen(self) -> list[str]:
        """The names of the questions that are read."""
        return [question.name for question in self._reader.findings.questions if question.chosen]

    def __repr__(self) -> str:
        return self.worded() + (f"\n\n{self.problem}" if self.problem else "")

    def _role_without_use(self, k: int, title: str) -> tuple[Role, str]:
        if self.layout == "matrix":
            return ("object", "names the objects") if title == "(labels)" else ("answer", "a column of the matrix")
        if k in self._reader.findings.hidden:
            return "unused", "not in the stored plan"
        return "unused", "not reached" if self.problem else "not needed"

    def _by_role(self) -> dict[tuple[str, str], list[str]]:
        """The columns that are in another question are left to the list of those."""
        recipe, groups = self._reader.findings.recipe, dict[tuple[str, str], list[str]]()
        named = recipe.people_in_columns or (recipe.transposed and recipe.people)
        for title, role, reason, _, number, *_ in self.columns.itertuples():
            if role == "unused" and reason.startswith("in "):
                reason = "in other questions"
            groups.setdefault((role, reason), []).append(f"column {number}" if named and role != "object" else title)
        return dict(sorted(groups.items(), key=lambda group: group[0][0] in ("unused", "personal")))

    def _rows_by_reason(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for row, reason in sorted(self._reader.findings.rows.items()):
            groups.setdefault(reason, []).append(row)
        return groups


def planned(
    source: Source | np.ndarray,
    options: Options,
    expect: Expected | None,
    strict: bool,
    record: dict[str, Any] | None = None,
) -> Plan:
    """The plan for a source: a new one, or the one of which there is a `record`."""
    if not record:
        plan = Plan(Reader(source, options), expect, strict)
    elif record.get("format_version") == 2:
        plans = [Plan(Reader(source, own), expect, strict) for own in options_of_version2(record, options)]
        plan = min(plans, key=lambda plan: (plan.problem is not None, _unlike(plan.counts, record.get("counts", {}))))
        plan._reader.findings.recipe.left_out |= dict.fromkeys(totals_of_version2(record), "totals or bases")
    else:
        stored = Recipe.of(record)
        plan = Plan(Reader(source, pinned(options, stored), stored, record.get("sheet", "")), expect, strict)
        if isinstance(panel := plan._data, Panel):
            plan._data = replace(panel, notes=(*panel.notes, *_other_objects(panel, record.get("objects", []))))
    plan._reader.findings.recipe.chosen_by = chosen_by(options)
    if strict and plan.problem:
        raise plan.problem
    return plan


def counts_of(data: Data | None) -> dict[str, int]:
    """How many judges, objects and attributes there are; or rows and variables."""
    if isinstance(data, Table):
        return {"rows": len(data.frame), "variables": data.frame.shape[1]}
    if not isinstance(data, Panel):
        return {} if data is None else {"objects": len(data)}
    counts = {"judges": len(data.judges), "objects": len(data.objects)}
    counts |= {"attributes": data.data.shape[1]} if data.kind in ("ratings", "checks", "free-choice") else {}
    return counts | ({} if data.waves is None else {"waves": data.waves["wave"].nunique()})


def _unlike(counts: dict[str, int], before: dict[str, int]) -> int:
    return sum(counts.get(name) != count for name, count in before.items())


def _other_objects(panel: Panel, before: list[str]) -> list[Note]:
    now = [*map(str, panel.objects)]
    new, gone = ([name for name in own if name not in other] for own, other in ((now, before), (before, now)))
    notes = [Note(f"The objects now include {quoted(new)}, which the stored plan had not.")] if new and before else []
    return notes + (
        [Note(f"The objects no longer include {quoted(gone)}, as they did in the stored plan.")] if gone else []
    )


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
