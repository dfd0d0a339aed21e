"""Which side of a table names the objects, and how it spells them."""

from collections import Counter

import pandas as pd

from perceptmap.base import InputError, Note, Remedy, quoted
from perceptmap.base.choices import By
from perceptmap.data import Table, match_labels
from perceptmap.reading.values.privacy import are_codes, numbered


def objects_in_rows(profiles: Table, liking: Table) -> Table:
    """The profiles, turned if it is their columns that the liking names."""
    rows, columns = (max(_shared(side, other) for other in liking.frame.axes) for side in profiles.frame.axes)
    if rows or columns < 3:
        return profiles
    return Table(profiles.frame.T, (*profiles.notes, "The profiles have a column for each object."))


def objects_in_columns(liking: Table, objects: pd.Index, objects_in: By | None) -> Table:
    """The liking as judges by objects. Judges from a file whose labels may be their names are numbered."""
    frame, weights, notes = liking.frame, liking.weights, list(liking.notes)
    if not any(_shared(objects, side) for side in frame.axes):
        frame = frame.rename(columns=_without_question(frame.columns, objects))
    if (objects_in or _side_of_objects(frame, objects)) == "rows":
        frame, weights = frame.T, None
        notes.append("The liking has a row for each object and a column for each judge.")
    if liking.notes and not are_codes(frame.index):
        frame = frame.set_axis(numbered(len(frame)))
        weights = None if weights is None else weights.set_axis(frame.index)
        notes.append(Note("Numbered the people in the file's order, since their labels could identify them."))
    return Table(frame, tuple(notes), weights)


def _shared(labels: pd.Index, others: pd.Index) -> int:
    return int((match_labels(labels, others) >= 0).sum())


def _without_question(headings: pd.Index, objects: pd.Index) -> dict[object, object]:
    """The object of each heading such as Liking_Acme, where one wording surrounds most of them."""
    found = {}
    for heading in headings:
        for name in objects:
            before, match, after = str(heading).casefold().rpartition(str(name).casefold())
            if match and not before[-1:].isalnum() and not after[:1].isalnum():
                found[heading, name] = before, after
    counts = Counter(found.values())
    best = [wording for wording, count in counts.items() if count == max(counts.values()) > 2]
    if len(best) > 1:
        questions = quoted("…".join(wording) for wording in best)
        raise InputError(f"The liking has several questions on the objects: {questions}. Keep only that of liking.")
    return {heading: name for (heading, name), wording in found.items() if wording in best}


def _side_of_objects(frame: pd.DataFrame, objects: pd.Index) -> By:
    """The side whose labels are most nearly the map's. Judges and objects may both be numbered from 1."""
    shared = [_shared(objects, side) for side in frame.axes]
    rows, columns = (count / (len(side) + len(objects) - count) for count, side in zip(shared, frame.axes))
    if not any(shared):
        raise InputError(
            f"The liking names none of the map's objects, {quoted(objects, 4)}: its rows are {quoted(frame.index, 3)} "
            f"and its columns {quoted(frame.columns, 3)}. Give an object the same name in both."
        )
    if frame.axes[0].name == "judge" and frame.axes[1].name == "object":
        return "columns"
    if rows == columns or (min(rows, columns) > 0.5 and max(rows, columns) < 1):
        raise InputError(
            "The rows and the columns of the liking are both labelled as the objects are.",
            Remedy("If each row is a judge", objects_in="columns"),
            Remedy("If each row is an object", objects_in="rows"),
        )
    return "rows" if rows > columns else "columns"
