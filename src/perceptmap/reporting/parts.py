"""Wording and sections that reports share."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any, Literal, cast

import pandas as pd

from perceptmap.base import as_note

from .model import Coordinates, Figure, Listing, NamesObjects, Section
from .nouns import OBJECTS, with_slots
from .plotting import Map


def p_value(p: float) -> str:
    """p = 0.031, or p < 0.001."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def map_figures(
    name: str, title: str | Callable[[Map], str], drawing: Map, note: str = "", **more: Any
) -> list[Figure]:
    """A map; past two dimensions, one view for each pair of the first three. `more` are fields of each Figure.

    A title that is a function is asked for each view. One that is text stands over the first view alone.
    """
    figures = []
    for a, b in list(itertools.combinations(range(min(drawing.points.shape[1], 3)), 2)) or [(0, 1)]:
        view, first = replace(drawing, axes=(a, b)), (a, b) == (0, 1)
        retitle = title if callable(title) else None if first else _contrast_in_view
        own = name if first else f"{name}_{a + 1}{b + 1}"
        fields = more if first else more | {"gist": ()}
        figures.append(
            Figure(
                own,
                retitle(view) if retitle else cast(str, title),
                view,
                note if first else "",
                retitle=retitle,
                **fields,
            )
        )
    return figures


def _contrast_in_view(view: Map) -> str:
    a, b = view.axes
    named = view.points.iloc[view.labelled(), [a, b]].dropna()
    return f"Dimensions {a + 1} and {b + 1}" + (": {} against {}".format(*_extremes(named)) if len(named) > 1 else "")


def coordinates_table(coordinates: pd.DataFrame) -> Coordinates:
    """coordinates.csv: object, then one column per dimension."""
    return points_table("coordinates", "Coordinates", coordinates.rename_axis("object"), "objects")


def points_table(
    name: str, title: str, points: pd.DataFrame, rows: Literal["objects", "attributes", "other"] = "other"
) -> Coordinates:
    """A table for the data files, in which every column is an axis of the map."""
    return Coordinates(
        name, title, points, shown=False, axes=list(points.columns), rows=rows, technical=rows == "other"
    )


def method_section(paragraph: str, settings: Mapping[str, object], notes: Sequence[str] = ()) -> Section:
    """The last section: a paragraph to cite, which names every change to the data; how they were read; the settings."""
    frame = pd.DataFrame({"value": [str(value) for value in settings.values()]}, pd.Index([*settings], name="setting"))
    # Details too, since a transform that was asked for is one.
    done = (note for note in map(as_note, notes) if note.severity in ("detail", "change"))
    changes = [with_slots(note.text) for note in done if not note.option]
    prepared = ["The data were read and prepared as follows.", *changes] if changes else []
    cited = " ".join([paragraph, *prepared, f"The analysis used perceptmap {version('perceptmap')}."])
    account = [Listing("data_notes", "How the data were read", notes_frame(notes), technical=True)] if notes else []
    return Section("Methods", [cited, *account, Listing("settings", "Settings", frame, shown=False)], technical=True)


def notes_frame(notes: Sequence[str]) -> pd.DataFrame:
    """A row for each note. A report is read by people who used any front, or none, so its options are plain words."""
    return pd.DataFrame({"note": [note.worded(_in_words) for note in map(as_note, notes)]})


def _in_words(option: str, value: object) -> str:
    name = option.replace("_", " ")
    if value is ...:
        return f"the option “{name}”"
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, Mapping):
        value = ", ".join(f"'{key}' is '{own}'" for key, own in value.items())
    elif isinstance(value, list | tuple):
        value = ", ".join(f"'{item}'" for item in value)
    return f"the option “{name}: {value}”"


def search_findings(converged: bool, n_starts: int, n_repeats: int) -> list[str]:
    """Two doubts that must not be confused: a run that was cut short, and a best fit that only one start found."""
    lines = [] if converged else ["The fit stopped early, at the limit of steps, before it had converged."]
    if n_repeats > 1:
        lines.append(f"The best fit was repeated: {n_repeats} of {n_starts} starts reached it.")
    elif n_starts > 1:
        lines.append(f"The best fit was not repeated in {n_starts} starts, so more starts may find a better one.")
    return lines


def widest_gap(coordinates: pd.DataFrame) -> str:
    """A map's finding as a title, where nothing is known of its axes."""
    contrast = "The main contrast: {} against {}".format(*_extremes(coordinates.iloc[:, :2]))
    return NamesObjects(contrast, f"How the {OBJECTS} lie among each other")


def _extremes(coordinates: pd.DataFrame) -> tuple[object, object]:
    outermost = ((coordinates - coordinates.mean()) ** 2).sum(axis=1).idxmax()
    return outermost, ((coordinates - coordinates.loc[[outermost]].to_numpy()) ** 2).sum(axis=1).idxmax()
