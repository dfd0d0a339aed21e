"""Basing a brand's image on those who know the brand."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, quoted
from perceptmap.data import Panel, match_labels, numbers

from .scores import positions

_AWARENESS = re.compile(r"aware|know|heard|familiar|recogni", re.IGNORECASE)
_SCOPE = Note("Each object is based on those who know it.", severity="scope")


def among_aware(panel: Panel, aware: str | Panel | pd.DataFrame) -> Panel:
    """Keep only the answers about objects that the judge knows.

    Where everyone is asked about every brand, a little-known brand gets few ticks for no fault of its image. In a study
    of the panel returned, each brand's shares, strengths and place rest on those who know it.

    Parameters
    ----------
    panel : Panel
        Of ticks or ratings.
    aware : str, Panel or DataFrame of shape (n_judges, n_objects)
        Who knows what, as 1 or 0: an attribute of the panel, which then leaves it; another question of the survey, read
        as a panel; or a table. Labels are matched. An empty cell counts as not knowing.

    Returns
    -------
    Panel
        With a note of what was left out.

    Examples
    --------
    >>> import perceptmap as pm
    >>> panel = pm.read_panel("examples/simulated_coffee_tracker.csv")
    >>> known = pm.among_aware(panel, "Heard of")
    >>> len(known.data) < len(panel.data), "Heard of" in known.data
    (True, False)
    """
    if not panel.answer_kind.shared_attributes:
        raise InputError(f"is for ticks or ratings, but the panel holds {panel.kind}.", option="aware")
    attributes = panel.data.columns
    if isinstance(aware, str):
        if (column := match_labels([aware], attributes)[0]) < 0:
            raise InputError(f"'{aware}' was not found. The attributes are {quoted(attributes)}.", option="aware")
        table, attributes = panel.data.iloc[:, column].unstack(), attributes.delete(column)
    else:
        table = _awareness(aware) if isinstance(aware, Panel) else aware
    knows = _known(panel, table)

    def kept(part: Any) -> Any:
        return part[knows[positions(panel.judges, part.index, 0), positions(panel.objects, part.index, 1)]]

    data = kept(panel.data)[attributes]
    judges, objects = data.index.unique("judge"), data.index.unique("object")
    lost = 1 - len(data) / len(panel.data)
    text = f"Based each object on those who know it, which leaves out {lost:.0%} of the answers."
    if len(unknown := panel.objects.difference(objects, sort=False)):
        text += f" No one knows {quoted(unknown)}."
    parts: dict[str, Any] = {"data": data, "notes": (*panel.notes, Note(text), _SCOPE)}
    for name in ("liking", "about_right", "servings"):
        if (part := getattr(panel, name)) is not None:
            part = kept(part)
            parts[name] = part[part.index.isin(judges, "judge") & part.index.isin(objects, "object")]
    if panel.replicates is not None:
        parts["replicates"] = kept(panel.replicates).reindex(columns=attributes)
    if panel.ideal is not None:
        parts["ideal"] = panel.ideal[panel.ideal.index.isin(judges)].reindex(columns=attributes)
    by_judge = {name: getattr(panel, name) for name in ("weights", "groups", "waves")}
    return replace(panel, **parts, **{name: part.loc[judges] for name, part in by_judge.items() if part is not None})


def _awareness(question: Panel) -> pd.DataFrame:
    """A grid may hold trial and use beside awareness."""
    names = question.data.columns
    meant = [name for name in names if len(names) == 1 or _AWARENESS.search(str(name))]
    if len(meant) != 1:
        raise InputError(f"holds {quoted(names)}, and nothing tells which is awareness. Name one.", option="aware")
    return question.data[meant[0]].unstack()


def _known(panel: Panel, table: pd.DataFrame) -> np.ndarray:
    """Judges by objects, in the panel's order."""
    rows, columns = match_labels(panel.judges, table.index), match_labels(panel.objects, table.columns)
    if (columns < 0).any():
        raise InputError(f"does not say who knows {quoted(panel.objects[columns < 0])}.", option="aware")
    values = np.nan_to_num(numbers(table.iloc[:, columns])[rows]) * (rows >= 0)[:, None]
    if not np.isin(values, (0, 1)).all():
        raise InputError("must hold ticks: 1 for a judge who knows the object, and else 0.", option="aware")
    if not values.any():
        raise InputError("shows no judge of the panel to know any object. Check the judges' labels.", option="aware")
    return np.asarray(values == 1)
