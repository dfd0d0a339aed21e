"""The list of what a file holds, with a command for each part."""

import os
import shlex
import textwrap
from typing import Any

import pandas as pd

from ..base import counted, listed
from ..data import Dissimilarities, Panel
from .options import OF_PANELS, OF_TABLES, items, taken_by
from .reader import Data, Reader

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
    source, given = reader.source, reader.options.given()
    file = os.fspath(source) if isinstance(source, str | os.PathLike) else "FILE"
    common = {name: given[name] for name in _OF_THE_FILE if name in given}
    if len(reader.sheets) > 1 and reader.cells and reader.found.recipe.layout != "matrices":
        common["sheet"] = reader.cells.name
    if reader.found.recipe.layout == "long" and "object" in given:
        common["object"] = given["object"]

    def command(analysis: str, options: dict[str, Any]) -> list[str]:
        taken = taken_by("panel" if analysis == "panel" else "table")
        own = {
            name: value
            for name, value in (common | options).items()
            if name in taken or name not in OF_PANELS | OF_TABLES
        }
        return [analysis, file, *(word for option in own.items() for word in _arguments(*option))] if analysis else []

    rows = {
        q.name: (q.wording, q.type, q.attributes, q.objects, q.columns, q.base, command(q.analysis, q.options))
        for q in reader.found.questions
    }
    titles = [heading.title for heading in reader.found.headings]
    if not rows and isinstance(data, Panel):
        rows["panel"] = (
            "The whole panel",
            data.kind,
            [],
            [*map(str, data.objects)],
            titles,
            len(data.judges),
            command("panel", {}),
        )
    elif not rows and isinstance(data, Dissimilarities):
        direction = {"similarity": True} if reader.found.recipe.similarity else {}
        rows["matrix"] = (
            "The whole matrix",
            "matrix",
            [],
            [*map(str, data.labels)],
            titles,
            len(data),
            command("mds", {}) + [word for option in direction.items() for word in _arguments(*option)],
        )
    elif not rows and data is not None and not isinstance(data, pd.DataFrame):
        rows["table"] = (
            "The whole table",
            "table",
            [*map(str, data.frame)],
            [],
            titles,
            len(data.frame),
            command("unfold" if data.people else "pca" if reader.found.recipe.layout == "table" else "ca", {}),
        )
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="question", dtype=object), _FIELDS)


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
        lines += [f"    perceptmap {shlex.join(command)}"] if command else []
    for kind, titles in single.items():
        lines.append(
            textwrap.fill(f"Single, {kind}: {'; '.join(titles)}", 100, initial_indent="- ", subsequent_indent="  ")
        )
    if crossed := [command for command in questions["command"] if command[:1] == ["ca"] and single]:
        lines += ["- Any two categories can be crossed:", f"    perceptmap {shlex.join(crossed[0])}"]
    return "\n".join(["Questions", *lines]) if lines else ""


def _arguments(option: str, value: Any) -> list[str]:
    flag = "-".join(["-", *option.split("_")])
    if isinstance(value, dict):
        return [word for name, own in value.items() for word in (flag, f"{name}={_joined(own)}")]
    if isinstance(value, bool):
        return [flag if value else "-".join(["-", "no", *option.split("_")])]
    return [flag, _joined(value)]


def _joined(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    names = items(value)
    return ("|" if any("," in name or ";" in name for name in names) else ",").join(names)
