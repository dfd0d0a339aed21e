"""The list of what a file holds, with a command for each part."""

import os
import textwrap
from typing import Any

import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.base.lists import as_condition, as_typed
from perceptmap.base.shell import shell_line
from perceptmap.data import Dissimilarities, Panel, Table

from .options import taken_by
from .questions import Question
from .reader import Data, Reader
from .vocabulary import NONE_OF_THESE, matches

_FIELDS = ["label", "type", "items", "objects", "columns", "base", "command"]
_OF_THE_FILE = (
    "sheet",
    "encoding",
    "decimal",
    "codebook",
    "where",
    "unfinished",
    "weight",
    "missing",
    "judge",
    "wave",
    "transpose",
    "keep_names",
)


def contents(reader: Reader, data: Data | None) -> pd.DataFrame:
    """A row for each question. A matrix, a sorting or a napping is one."""
    rows = {
        q.name: (
            q.wording,
            q.type,
            q.attributes,
            _mapped(q),
            q.columns,
            q.base,
            _command(reader, q.analysis, q.options),
        )
        for q in reader.findings.questions
    }
    recipe, titles = reader.findings.recipe, [heading.title for heading in reader.findings.headings]
    if not rows and isinstance(data, Panel):
        command = _command(reader, "panel", {})
        rows["panel"] = "The whole panel", data.kind, [], [*map(str, data.objects)], titles, len(data.judges), command
    elif not rows and isinstance(data, Dissimilarities):
        command = _command(reader, "mds", {"similarity": True} if recipe.similarity else {})
        rows["matrix"] = "The whole matrix", "matrix", [], [*map(str, data.labels)], titles, len(data), command
    elif not rows and isinstance(data, Table):
        command = _command(reader, "unfold" if data.people else "mds", {})
        rows["table"] = "The whole table", "table", [*map(str, data.frame)], [], titles, len(data.frame), command
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="question", dtype=object), _FIELDS)


def _mapped(question: Question) -> list[str]:
    return [name for name in question.objects if not matches(NONE_OF_THESE, name)]


def _command(reader: Reader, analysis: str, options: dict[str, Any]) -> list[str]:
    """With the user's options that are about the whole file, so far as the analysis takes them."""
    if not analysis:
        return []
    source, given, layout = reader.source, reader.options.given(), reader.findings.recipe.layout
    taken = taken_by("panel" if analysis == "panel" else "table")
    common = {name: given[name] for name in _OF_THE_FILE if name in given and name in taken}
    if len(reader.sheets) > 1 and reader.cells and layout != "matrices":
        common["sheet"] = reader.cells.name
    if layout == "long" and analysis == "panel" and "object" in given:
        common["object"] = given["object"]
    file = os.fspath(source) if isinstance(source, str | os.PathLike) else "FILE"
    return [analysis, file, *(word for option in (common | options).items() for word in _arguments(*option))]


def worded_contents(questions: pd.DataFrame, chosen: list[str]) -> str:
    """Each question of several items with its command; and then the single ones, by their type."""
    lines, single = [], dict[str, list[str]]()
    for name, label, kind, attributes, objects, _, base, command in questions.itertuples():
        title = name if label == name else label if " " in name and label.startswith(name[:10]) else f"{name}: {label}"
        if len(attributes) == 1 and not objects and command[:1] != ["panel"]:
            single.setdefault(kind, []).append(textwrap.shorten(title, 60, placeholder="…"))
            continue
        size = [
            counted(len(own), what)
            for own, what in ((objects, "object"), (attributes, "attribute" if objects else "item"))
            if own
        ]
        about = f"{kind.capitalize()}, {' by '.join(size)}, base {base:,}{' (read)' if name in chosen else ''}"
        shown = [textwrap.shorten(text, 40, placeholder="…") for text in objects or attributes]
        lines += [textwrap.fill(title, 100, initial_indent="- ", subsequent_indent="  ", max_lines=2, placeholder="…")]
        lines += [textwrap.fill(f"{about}: {listed(shown, 5)}.", 100, initial_indent="    ", subsequent_indent="    ")]
        lines += [f"    perceptmap {shell_line(command)}"] if command else []
    for kind, titles in single.items():
        lines.append(
            textwrap.fill(f"Single, {kind}: {'; '.join(titles)}", 100, initial_indent="- ", subsequent_indent="  ")
        )
    if crossed := [command for command in questions["command"] if command[:1] == ["ca"] and single]:
        lines += ["- Any two categories can be crossed:", f"    perceptmap {shell_line(crossed[0])}"]
    return "\n".join(["Questions", *lines]) if lines else ""


def _arguments(option: str, value: Any) -> list[str]:
    flag = "-".join(["-", *option.split("_")])
    if isinstance(value, dict):
        return [word for name, own in value.items() for word in (flag, as_condition(name, own))]
    if isinstance(value, bool):
        return [flag if value else "-".join(["-", "no", *option.split("_")])]
    return [flag, as_typed(value)]
