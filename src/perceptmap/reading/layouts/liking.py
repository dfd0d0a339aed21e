"""Liking, and the just-about-right scales that explain it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, Note, counted, quoted
from ...data import Panel, match_labels


def with_liking(panel: Panel, scores: pd.DataFrame, judges: pd.Index) -> Panel:
    """With the liking in a table of judges by objects, or objects by judges. `judges` are labelled as typed."""
    fits = [(match_labels(judges, t.index), match_labels(panel.objects, t.columns), t) for t in (scores, scores.T)]
    rows, columns, table = max(fits, key=lambda fit: (fit[0] >= 0).mean() * (fit[1] >= 0).mean())
    if (columns >= 0).sum() < 2 or (rows < 0).all():
        what = "judges" if (columns >= 0).sum() >= 2 else f"objects, which are {quoted(panel.objects)}"
        raise InputError(f"names a file whose labels are not those of the panel's {what}.", option="liking")
    values = table.to_numpy(float)[np.ix_(rows[rows >= 0], columns[columns >= 0])]
    index = pd.MultiIndex.from_product([panel.judges[rows >= 0], panel.objects[columns >= 0]])
    lacking = [counted(int((rows < 0).sum()), "judge")] * bool((rows < 0).any())
    lacking += [quoted(panel.objects[columns < 0])] * bool((columns < 0).any())
    note = f"Took liking from a second file, for {counted(int((rows >= 0).sum()), 'judge')}."
    note += f" It has none for {' or '.join(lacking)}." * bool(lacking)
    return replace(panel, liking=pd.Series(values.ravel(), index).dropna(), notes=(*panel.notes, Note(note)))


def peak_in_the_middle(data: pd.DataFrame, liking: pd.Series) -> list[str]:
    """The attributes on a scale of 1 to 5, if liking is highest at its middle and falls away on both sides.

    That is what sets just-about-right scales apart from intensities, some of which please the more the stronger.
    """
    names = [name for name in data.columns if data[name].dropna().isin(range(1, 6)).all()]
    scores, values = liking.reindex(data.index).to_numpy(), data[names].to_numpy()
    drops = []
    for column in values[~np.isnan(scores)].T:
        middle = scores[~np.isnan(scores)][column == 3]
        for side in (column < 3, column > 3):
            if min(side.sum(), len(middle)) >= 8:
                error = np.nanstd(scores) * np.sqrt(1 / side.sum() + 1 / len(middle)) or np.inf
                drops.append((middle.mean() - scores[~np.isnan(scores)][side].mean()) / error)
    t = np.array(drops)
    return names if len(t) > max(len(names), 2) and t.min() > -2 and t.sum() / np.sqrt(len(t)) > 4 else []
