"""Liking, and the just-about-right scales that explain it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, Note, Remedy, counted, quoted
from ...compute import Floats
from ...data import Panel, match_labels, numbers
from .. import vocabulary as usual
from ..findings import Findings
from ..options import Options, called, is_none, items
from ..roles.entries import Entries
from ..values import decode, scales

_PREFMAP = "give both files to perceptmap prefmap."
_WITH_A_MIDDLE = (1, 5), (-2, 2), (0, 4), (1, 3), (-1, 1), (0, 2), (1, 7), (-3, 3), (0, 6), (1, 9), (-4, 4)


def without_liking(entries: Entries, options: Options) -> tuple[Entries, Floats | None]:
    """The entries without their column of liking, and its values. Liking that is the only answer stays."""
    names, found = entries.block.names, entries.sheet.found
    if is_none(options.liking) or (options.liking is None and len(names) == 1):
        return entries, None
    if options.liking is None:
        wanted = (
            found.keep.among(names) | found.drop.among(names) if options.keep or options.drop else [False] * len(names)
        )
        asked = set(map(usual.key, items(options.attributes, names)))
        hits = [
            k
            for k, name in enumerate(names)
            if usual.matches(usual.LIKING, name) and not wanted[k] and usual.key(name) not in asked
        ]
    else:
        hits = np.flatnonzero(called(options.liking, names)).tolist()
        hits = hits or [k for k, name in enumerate(names) if usual.key(options.liking) in usual.key(name)]
        if len(hits) != 1:
            text = f"names no one column or file: '{options.liking}'. There are {quoted(names, 30)}."
            raise InputError(text, option="liking")
    if not hits or len(names) == 1:
        return entries, None
    column = next((k for k in hits if "overall" in usual.key(names[k])), hits[0])
    liking = decode(entries.block.select([column]), Options(missing=options.missing, decimal=options.decimal), found)[
        :, 0
    ]
    entries.assign([column], "liking", "called liking" if options.liking is None else "named as liking")
    found.change(
        f"Took '{names[column]}' as liking, which does not shape the map.",
        Remedy("To use it as an attribute", liking="none"),
    )
    kept = found.keep.among(names)
    parts = [k for k, name in enumerate(names) if k != column and "liking" in usual.key(name) and not kept[k]]
    parts = parts if len(parts) < len(names) / 2 and not options.attributes else []
    entries.leave_out(
        parts,
        "liking, and no description",
        Remedy("To use as attributes", keep=options.plus("keep", *(names[k] for k in parts))),
    )
    return entries.select([k for k in range(len(names)) if k != column and k not in parts]), liking


def warn_of_liking(names: list[str], options: Options, found: Findings) -> None:
    """Say so if one of the attributes may be liking, under a name that an attribute could have too."""
    perhaps = [name for name in names if usual.matches(".*liking.*|preference|overall|gesamteindruck", name)]
    if len(perhaps) == 1 < len(names) and options.liking is None and not (options.attributes or options.keep):
        found.warn(f"'{perhaps[0]}' is mapped as an attribute.", Remedy("If it is liking", liking=perhaps[0]))


def just_about_right(panel: Panel, typed: list[str], options: Options, found: Findings) -> tuple[str, ...]:
    """The attributes whose scale is best in the middle. `typed` are their names in the file."""
    names, asked = panel.data.columns, items(options.just_about_right, typed)
    if asked == ["all"] or asked == ["none"]:
        return tuple(names) if asked == ["all"] else ()
    if asked:
        return tuple(next(iter(names[called(name, names) | called(name, typed)]), name) for name in asked)
    if panel.kind != "ratings":
        return ()
    worded = {
        a
        for s in found.scales
        if s.labels and all(scales.in_family(w, scales.JUST_ABOUT_RIGHT) for w in s.labels)
        for a in s.attributes
    }
    told = [
        name
        for name, own in zip(names, typed)
        if own in worded or re.search(r"(?<![A-Za-z])JAR(?![A-Za-z])|_jar$|^jar_", own)
    ]
    if told := told or (peak_in_the_middle(panel.data, panel.liking) if panel.liking is not None else []):
        found.change(
            f"Took {quoted(told)} as just-about-right scales.", Remedy("If they are not", just_about_right="none")
        )
    return tuple(told)


def with_liking(panel: Panel, scores: pd.DataFrame, judges: pd.Series, filtered: bool) -> Panel:
    """With the liking in a table of judges by objects, or objects by judges. `judges` are labelled as typed."""
    fits = [(match_labels(judges, t.index), match_labels(panel.objects, t.columns), t) for t in (scores, scores.T)]
    rows, columns, table = max(fits, key=lambda fit: (fit[0] >= 0).mean() * (fit[1] >= 0).mean())
    if (columns >= 0).sum() < 2 or (rows < 0).all():
        what = "judges" if (columns >= 0).sum() >= 2 else f"objects, which are {quoted(panel.objects)}"
        text = f"names a file whose labels are not those of the panel's {what}."
        raise InputError(text + f" If it is of other people, {_PREFMAP}" * (what == "judges"), option="liking")
    values = numbers(table)[np.ix_(rows[rows >= 0], columns[columns >= 0])]
    index = pd.MultiIndex.from_product([panel.judges[rows >= 0], panel.objects[columns >= 0]])
    lacking = [counted(int((rows < 0).sum()), "judge")] * bool((rows < 0).any())
    lacking += [quoted(panel.objects[columns < 0])] * bool((columns < 0).any())
    note = f"Took liking from a second file, for {counted(int((rows >= 0).sum()), 'judge')}."
    note += f" It has none for {' or '.join(lacking)}." * bool(lacking)
    if strangers := not filtered and len(np.unique(rows[rows >= 0])) < len(table) / 2:
        note += f" Most of its {len(table):,} people are no judges. If others only share their ids, {_PREFMAP}"
    said = Note(note, severity="warning" if strangers else "change")
    return replace(panel, liking=pd.Series(values.ravel(), index).dropna(), notes=(*panel.notes, said))


def peak_in_the_middle(data: pd.DataFrame, liking: pd.Series) -> list[str]:
    """The attributes on one scale with a middle point, if liking is highest there and falls away on both sides.

    That is what sets just-about-right scales apart from intensities, some of which please the more the stronger.
    """
    scores = liking.reindex(data.index).to_numpy()
    scores, values = scores[~np.isnan(scores)], data.to_numpy()[~np.isnan(scores)]
    if not len(scores):
        return []
    lows, highs, whole = np.fmin.reduce(values), np.fmax.reduce(values), ~(values % 1 > 0).any(axis=0)
    found = np.zeros(len(lows), dtype=bool)
    for low, high in _WITH_A_MIDDLE:
        on_it = whole & (lows >= low) & (highs <= high) & ~found
        # One end may have gone unused, but then the answers are not those of a shorter scale.
        used = on_it.any() and highs[on_it].max() - lows[on_it].min() >= max(2, high - low - 1)
        if used and _peaks_at((low + high) / 2, values[:, on_it], scores):
            found |= on_it
    return data.columns[found].tolist()


def _peaks_at(point: float, values: Floats, scores: Floats) -> bool:
    drops = []
    for column in values.T:
        middle = scores[column == point]
        for side in (column < point, column > point):
            if min(side.sum(), len(middle)) >= 8:
                error = scores.std() * np.sqrt(1 / side.sum() + 1 / len(middle)) or np.inf
                drops.append((middle.mean() - scores[side].mean()) / error)
    t = np.array(drops)
    return bool(len(t) > max(values.shape[1], 2) and t.min() > -2 and t.sum() / np.sqrt(len(t)) > 4)
