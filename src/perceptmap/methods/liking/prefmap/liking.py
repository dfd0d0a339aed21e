"""Consumers' liking in any layout, matched to the objects of a map."""

from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import ChoiceError, InputError, Note, Remedy, counted, quoted
from perceptmap.base.choices import Prefer
from perceptmap.compute import Floats, Ints
from perceptmap.data import Panel, Table, TableLike, as_table, canonical_order, match_labels
from perceptmap.data.kinds import RATINGS
from perceptmap.methods.statistics.decomposition import varies
from perceptmap.reading import read_panel, read_table

from .product_map import needs_reading, with_labels

Liking: TypeAlias = str | PathLike[str] | TableLike | pd.Series | Panel


@dataclass(frozen=True, eq=False)
class Scores:
    """Judges by the objects that were scored, both in canonical order. Higher is better liked, and NaN is missing."""

    frame: pd.DataFrame
    weights: Floats  # with mean 1
    given_order: Ints  # the positions that restore the user's order of judges
    prefer: Prefer
    notes: tuple[str, ...]


def read_liking(source: Any, column: str | None = None, **options: Any) -> Table | Panel:
    """A panel, if the file is one and holds liking; otherwise a table. `options` are those that both readers take."""
    if column is not None:
        try:
            return read_panel(source, liking=column, **options)
        except ChoiceError:  # among the file's other questions, of which none is needed
            return read_panel(source, question=column, **options)
    panel = None
    with suppress(InputError):  # If the file is damaged, the other reader says so too.
        if (panel := read_panel(source, **options)).as_liking() is not None:
            return panel
    try:
        return _either_way(read_table(source, **options))
    except InputError:
        if panel is None:
            raise
        raise _no_liking(panel) from None


def liking_table(liking: Liking) -> Table:
    """The scores as a table, with the objects on either side."""
    if needs_reading(liking := with_labels(liking)):
        liking = read_liking(liking)
    if not isinstance(liking, Panel):
        return _either_way(as_table(liking))
    if (scores := liking.as_liking()) is None:
        raise _no_liking(liking)
    frame = scores.unstack("object")
    return Table(frame.reindex(liking.judges.intersection(frame.index, sort=False)), liking.notes, liking.weights)


def matched_scores(table: Table, objects: pd.Index, prefer: Prefer | None, fewest: int) -> Scores:
    """The scores of the judges, in rows, who gave at least `fewest`, under the map's spelling of the objects."""
    found, notes = match_labels(table.frame.columns, objects), list(table.notes)
    strangers, unscored = table.frame.columns[found < 0], objects.delete(found[found >= 0])
    if len(strangers) and len(unscored):
        raise InputError(
            f"The liking is of {quoted(strangers)}, which the map lacks, and the map has {quoted(unscored)}, which "
            "the liking lacks. Give an object the same name in both, or leave out those that only one has."
        )
    if len(strangers):
        notes.append(Note(f"Left out of the liking, as not on the map: {quoted(strangers)}."))
    values = Table(table.frame.loc[:, found >= 0]).numbers(allow_missing=True)
    frame = pd.DataFrame(values, table.frame.index.rename("judge"), objects[found[found >= 0]])
    weights = np.ones(len(frame)) if table.weights is None else table.weights.to_numpy()

    few = frame.count(axis=1).to_numpy() < fewest
    flat = ~few & ~varies(values.T)
    reasons = {f"fewer than {fewest} scores": few, "the same score for every object": flat}
    reasons["a weight of 0"] = ~few & ~flat & (weights == 0)
    aside = [f"{counted(int(rows.sum()), 'judge')} with {why}" for why, rows in reasons.items() if rows.any()]
    kept = ~np.logical_or.reduce(list(reasons.values()))
    if not kept.any():
        advice = " With few scores from each, analyse the panel for the drivers of liking." if few.any() else ""
        raise InputError(f"No judge's liking can be laid on the map: there are {' and '.join(aside)}.{advice}")
    notes += [Note(f"Set aside: {' and '.join(aside)} ({quoted(frame.index[~kept])}).")] if aside else []
    frame = frame[kept].dropna(axis=1, how="all")
    if len(unscored := objects.difference(frame.columns, sort=False)):
        notes.append(Note(f"No one scored {quoted(unscored)}, so liking there is only predicted."))
    if prefer is None and _are_ranks(frame):
        prefer, otherwise = "low", Remedy("If the highest is", prefer="high")
        notes.append(Note("The answers are ranks, and 1 was taken as the favourite.", otherwise))
    if prefer == "low":
        frame = np.nanmax(frame) + np.nanmin(frame) - frame
        notes.append(Note("The scores were reversed, so that higher is better liked."))
    rows, weights = canonical_order(frame.index), weights[kept]
    frame = frame.iloc[rows, canonical_order(frame.columns)]
    return Scores(frame, weights[rows] / weights.mean(), rows.argsort(), prefer or "high", tuple(notes))


def without_liking(profiles: Panel, liking: Panel) -> Panel:
    """Where one file holds both, the liking may have been read as an attribute too. It must not shape the map."""
    if liking.liking is None or profiles.answer_kind is not RATINGS or profiles.data.shape[1] < 2:
        return profiles
    scores = liking.liking.dropna()
    same = profiles.data.reindex(scores.index).eq(scores, axis=0).all()
    if not same.any():
        return profiles
    names = same.index[same]
    parts: dict[str, Any] = {
        name: part.drop(columns=names, errors="ignore")
        for name in ("data", "replicates", "ideal")
        if (part := getattr(profiles, name)) is not None
    }
    notes = [note for note in profiles.notes if quoted(names) not in note]
    return replace(profiles, **parts, notes=(*notes, Note(f"Left {quoted(names)} out of the map: it is the liking.")))


def _either_way(table: Table) -> Table:
    """Without advice to turn it, since the map's labels will tell which side holds the objects."""

    def advises_turning(note: str) -> bool:
        return isinstance(note, Note) and any("transpose" in remedy.options for remedy in note.remedies)

    return replace(table, notes=tuple(note for note in table.notes if not advises_turning(note)))


def _no_liking(panel: Panel) -> InputError:
    return InputError(
        f"Nothing tells which of the answers, {quoted(panel.data.columns)}, is liking. Name the column of liking."
    )


def _are_ranks(frame: pd.DataFrame) -> bool:
    """Whether every judge's scores are 1, 2, 3 and so on, but for shared places."""
    ranked = [(frame == frame.rank(axis=1, method=ties)) | frame.isna() for ties in ("min", "average")]
    return len(frame) > 2 and bool((ranked[0].all(axis=1) | ranked[1].all(axis=1)).all())
