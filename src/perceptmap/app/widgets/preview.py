"""The file's cells, under each column's role."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

import jinja2
import pandas as pd
from nicegui import ui

from perceptmap.base import Place
from perceptmap.reading import Plan

from .basic import named, text

ROLES = {
    "judge": "Who answered",
    "object": "What was judged",
    "attribute": "Names of attributes",
    "answer": "Answers",
    "liking": "Liking",
    "just-about-right": "Just about right",
    "words": "Own words",
    "ideal": "Ideal",
    "none": "None of these",
    "group": "Compare by",
    "targets": "Rim weighting",
    "personal": "Personal, not used",
    "unused": "Not used",
    "pending": "Not read yet",
}
_ROWS, _MOST_UNUSED, _MOST_ALIKE = 6, 5, 40

_TABLE = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
    """<table><thead><tr><th scope="col">Row</th>
{% for column in columns %}
<th scope="col" class="{{ column.role }}">
{% if column.more %}<small>and {{ column.more }} more</small>
{% elif column.role %}<button type="button" data-column="{{ column.k }}" title="{{ column.meaning }}">
<b>{{ column.said }}</b><span>{{ column.name }}</span><small>{{ column.meaning }}</small></button>
{% else %}<span>{{ column.name }}</span>{% endif %}</th>
{% endfor %}</tr></thead><tbody>
{% for row, why, cells in rows %}
<tr{% if why %} class="out" title="Left out: {{ why }}"{% endif %}>
<th scope="row"{% if row in bad_rows %} class="bad"{% endif %}>
{{ row }}{% if why %} <small>left out</small>{% endif %}</th>
{% for column in columns %}
<td class="{{ column.role }}{% if (row, column.name) in bad %} bad{% endif %}">
{{- "…" if column.more else cells[column.k] | truncate(60, true) }}</td>
{% endfor %}</tr>
{% endfor %}</tbody></table>"""
)
_CLICK = "(event) => { const head = event.target.closest('[data-column]'); if (head) emit(+head.dataset.column) }"
# Bring a bad cell into view; else stay where the user had scrolled to.
_SCROLL = """requestAnimationFrame(() => {
  const cells = document.querySelector('.cells'), bad = cells?.querySelector('td.bad');
  if (!cells) return;
  cells.scrollLeft = bad ? bad.offsetLeft - cells.clientWidth / 2 : cells.parentNode.left ?? 0;
  cells.onscroll = () => (cells.parentNode.left = cells.scrollLeft);
})"""


def role_name(role: str) -> str:
    """A role in the user's words."""
    return ROLES.get(role, role.capitalize())


def preview(plan: Plan, bad: Sequence[Place], opened: Callable[[str], Any] | None = None) -> None:
    """The first rows, or those with `bad` cells. With `opened`, headings show roles, and a click calls it."""
    bad_rows = sorted({place.row for place in bad if place.row is not None})
    if len(bad_rows) > 1:
        cells = pd.concat([plan.preview(1, row) for row in bad_rows])
    else:
        cells = plan.preview(_ROWS, *bad_rows)
    if cells.empty:
        return
    known, left_out = (plan.columns.to_dict("index"), plan.left_out.to_dict()) if opened else ({}, {})
    for column in known.keys() & plan.options.get("targets", {}):
        if known[column]["role"] == "unused":
            known[column]["role"] = "targets"
    every = [_column(k, name, known.get(name, {})) for k, name in enumerate(cells.columns)]
    columns = list(_shortened(every, {place.column for place in bad}))
    rows = [(row, left_out.get(row), line) for row, line in zip(cells.index, cells.to_numpy().tolist())]
    marked = {(place.row, place.column) for place in bad}
    table = _TABLE.render(columns=columns, rows=rows, bad=marked, bad_rows=bad_rows)
    scroll = named(ui.html(table, sanitize=False), "The cells of the file" if opened else "Its cells")
    scroll.classes("cells").props("role=group tabindex=0")
    if opened:
        scroll.on("click", lambda event: opened(every[event.args]["name"]), js_handler=_CLICK)
        if any("more" in column for column in columns):
            text(f"The file has {len(every):,} columns. The lists below have those that are not shown here.", "hint")
        ui.run_javascript(_SCROLL)


def _column(k: int, name: str, about: dict[Any, Any]) -> dict[str, Any]:
    role = "pending" if about.get("reason") == "not reached" else about.get("role", "")
    meaning = " · ".join(filter(None, [about.get("object"), about.get("attribute")])) or about.get("wording", "")
    return {"k": k, "name": name, "role": role, "said": role_name(role), "meaning": "" if meaning == name else meaning}


def _shortened(columns: list[dict[str, Any]], bad: Collection[str | None]) -> Iterator[dict[str, Any]]:
    """A long run of columns with one role is cut short, so that the few with other roles can be found."""
    for role, alike in groupby(columns, lambda column: column["role"]):
        run, most = list(alike), _MOST_UNUSED if role == "unused" else _MOST_ALIKE
        shown = run if len(run) <= 2 * most else run[:most] + [c for c in run[most:] if c["name"] in bad]
        yield from shown
        if more := len(run) - len(shown):
            yield {"more": more, "role": role}
