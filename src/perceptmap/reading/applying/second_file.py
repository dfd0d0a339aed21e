"""Liking that comes in a file of its own."""

from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, counted, quoted
from perceptmap.data import Panel, match_labels, numbers

_PREFMAP = "give both files to perceptmap prefmap."


def with_liking(panel: Panel, scores: pd.DataFrame, judges: pd.Series, filtered: bool) -> Panel:
    """With the liking in a table of judges by objects, or objects by judges. `judges` are labelled as typed."""
    fits = [(match_labels(judges, t.index), match_labels(panel.objects, t.columns), t) for t in (scores, scores.T)]
    rows, columns, table = max(fits, key=lambda fit: (fit[0] >= 0).mean() * (fit[1] >= 0).mean())
    unlike = "names a file whose labels are not those of the panel's"
    if (columns >= 0).sum() < 2:
        raise InputError(f"{unlike} objects, which are {quoted(panel.objects)}.", option="liking")
    if (rows < 0).all():
        raise InputError(f"{unlike} judges. If it is of other people, {_PREFMAP}", option="liking")
    values = numbers(table)[np.ix_(rows[rows >= 0], columns[columns >= 0])]
    index = pd.MultiIndex.from_product([panel.judges[rows >= 0], panel.objects[columns >= 0]])
    note = f"Took liking from a second file, for {counted(int((rows >= 0).sum()), 'judge')}."
    lacking = [counted(int((rows < 0).sum()), "judge")] if (rows < 0).any() else []
    lacking += [quoted(panel.objects[columns < 0])] if (columns < 0).any() else []
    if lacking:
        note += f" It has none for {' or '.join(lacking)}."
    if strangers := not filtered and len(np.unique(rows[rows >= 0])) < len(table) / 2:
        note += f" Most of its {len(table):,} people are no judges. If others only share their ids, {_PREFMAP}"
    said = Note(note, severity="warning" if strangers else "change")
    return replace(panel, liking=pd.Series(values.ravel(), index).dropna(), notes=(*panel.notes, said))
