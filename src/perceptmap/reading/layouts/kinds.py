"""Entries to a Panel of each kind."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, counted, quoted
from ...base.choices import PanelKind
from ...compute import Floats
from ...data import Panel
from .. import vocabulary as usual
from ..options import Options, items
from ..values import decode, measurements, words
from .attributes import choose_attributes
from .entries import Entries
from .liking import peak_in_the_middle
from .proximities import proximity_panel


def rated_panel(entries: Entries, options: Options) -> Panel:
    """Ratings, ticks or free-choice profiles, whichever the cells are."""
    if options.kind not in (None, "ratings", "checks", "free-choice"):
        raise InputError(f"This layout holds ratings, not {options.kind}. Check --kind, or give --layout.")
    entries, liking = _without_liking(entries, options)
    entries, notes = choose_attributes(entries, options), entries.sheet.notes
    values = decode(entries.block, options, notes, codes_may_skip=entries.sheet.export == "Qualtrics")
    given = ~np.isnan(values)
    binary = not (given & (values != 0) & (values != 1)).any()
    kind = options.kind or ("checks" if binary else "free-choice" if _own_words(entries, values) else "ratings")
    if kind == "checks" and not binary:
        wrong = entries.block.codes[given & (values != 0) & (values != 1)]
        raise entries.block.error(
            wrong, "is not a tick (1) or its absence (0). Correct it, or leave out --kind checks."
        )
    if kind == "checks" and not (values == 0).any():
        seen = given.any(axis=1, keepdims=True) | entries.listed
        values[seen & (entries.block.codes == 0)] = 0
        notes.append(
            "Took empty cells as not ticked" + ("." if entries.listed else ", and an object with no tick as not seen.")
        )
    notes.append(f"Attributes: {quoted(entries.block.names, 40)}.")
    panel = _panel(kind, entries, values, entries.block.names, liking)
    about_right = items(options.just_about_right)
    if about_right == ["all"]:
        about_right = list(panel.data.columns)
    elif not about_right and panel.liking is not None and kind == "ratings":
        about_right = peak_in_the_middle(panel.data, panel.liking)
    return replace(panel, just_about_right=tuple(about_right)) if about_right not in ([], ["none"]) else panel


def _without_liking(entries: Entries, options: Options) -> tuple[Entries, Floats | None]:
    names = entries.block.names
    pattern = usual.LIKING if options.liking is None else re.escape(usual.key(options.liking))
    found = [k for k, name in enumerate(names) if usual.matches(pattern, name)]
    if not found and options.liking not in (None, "none"):
        raise InputError(f"names no column or file: '{options.liking}'.", option="liking")
    if not found or len(names) == 1:
        return entries, None
    liking = decode(entries.block.select(found[:1]), Options(missing=options.missing), entries.sheet.notes)[:, 0]
    return entries.select([k for k in range(len(names)) if k != found[0]]), liking


def placed_panel(entries: Entries, options: Options, said: Entries | None = None) -> Panel:
    """Positions on a sheet."""
    values = measurements(entries.block, options)
    if (partial := np.isnan(values) & ~np.isnan(values).all(axis=1, keepdims=True)).any():
        raise InputError(
            f"Part of a position is missing in {entries.block.place(*np.argwhere(partial)[0])}. Give all of it or none."
        )
    if values.shape[1] > 3:
        return _unaveraged("coordinates", entries, values, entries.block.names)
    panel = _unaveraged("coordinates", entries, values, list("xyz")[: values.shape[1]])
    return _with_words(panel, said) if said else panel


def _with_words(panel: Panel, said: Entries) -> Panel:
    texts = pd.Series(said.block.grid.texts[said.block.codes[:, 0]], dtype=str)
    texts.index = pd.MultiIndex.from_arrays([said.people.labels[said.judge], said.objects[said.object]])
    texts = texts[texts.str.contains(r"[^\W\d_]{3}") & ~texts.str.contains("@") & texts.index.isin(panel.data.index)]
    return (
        replace(panel, words=texts.groupby(level=[0, 1], sort=False).agg(";".join).rename("words"))
        if len(texts)
        else panel
    )


def sorted_panel(entries: Entries) -> Panel:
    """Groups, numbered within each judge, so that the words which name them reach no output."""
    codes, distinct = pd.factorize(entries.block.codes[:, 0])
    texts = entries.block.grid.texts[distinct]
    names = pd.factorize(np.array([None if not t or words.is_blank(t) else t.casefold() for t in texts], dtype=object))[
        0
    ][codes]
    placed = names >= 0
    groups = pd.Series(pd.factorize((entries.judge * len(texts) + names)[placed])[0])
    values = np.full((len(names), 1), np.nan)
    values[placed, 0] = groups.groupby(entries.judge[placed]).rank(method="dense")
    entries.sheet.notes.append("Numbered each judge's groups in order of appearance.")
    return _with_words(_unaveraged("sorting", entries, values, ["group"]), entries)


def _own_words(entries: Entries, values: Floats) -> bool:
    """Whether most attributes were used by few of the judges."""
    users = np.array([np.count_nonzero(np.bincount(entries.judge[~np.isnan(column)])) for column in values.T])
    judges = np.count_nonzero(np.bincount(entries.judge[~np.isnan(values).all(axis=1)]))
    return bool(judges > 1 and np.median(users) <= max(1, judges / 3))


def _unaveraged(kind: PanelKind, entries: Entries, values: Floats, names: list[str]) -> Panel:
    """Sheets and sortings cannot be averaged over replicates, but the distances within them can."""
    frame = pd.DataFrame({"judge": entries.judge, "object": entries.object, "row": np.arange(len(values))})
    frame["turn"] = frame.groupby(["judge", "object"]).cumcount() if entries.turn is None else entries.turn
    frame = frame[~np.isnan(values[:, 0])]
    if not frame.duplicated(["judge", "object"]).any():
        return _panel(kind, entries, values, names)
    twice = frame.duplicated(["judge", "object"] + ([] if entries.turn is None else ["turn"]))
    if twice.any():
        place = entries.block.place(frame["row"][twice].iloc[0], 0)
        raise InputError(f"An object is placed twice in {place}. Name the column of sessions with --replicate.")
    pairs = frame.merge(frame, on=["judge", "turn"]).query("object_x < object_y")
    gaps = np.linalg.norm(values[pairs["row_x"]] - values[pairs["row_y"]], axis=1)
    what = "the share of sessions in which two objects were sorted apart" if kind == "sorting" else "mean distances"
    entries.sheet.notes.append(f"Combined each judge's replicates as {what}.")
    judge, a, b = (pairs[name].to_numpy() for name in ("judge", "object_x", "object_y"))
    gaps = np.sign(gaps) if kind == "sorting" else gaps
    return proximity_panel(entries.people, entries.objects, (judge, a, b), gaps, False, entries.sheet.notes)


def _panel(kind: PanelKind, entries: Entries, values: Floats, names: list[str], liking: Floats | None = None) -> Panel:
    people, notes = entries.people, entries.sheet.notes
    seen = ~np.isnan(values).all(axis=1)
    is_ideal = np.array([kind in ("ratings", "checks") and usual.matches(usual.IDEAL, str(o)) for o in entries.objects])
    ideal = pd.DataFrame(values, people.labels[entries.judge], names)[seen & is_ideal[entries.object]]
    seen &= ~is_ideal[entries.object]
    everything = pd.MultiIndex.from_product([people.labels, entries.objects])
    replicates = None
    if not seen.any():
        raise InputError("The file holds no answers: every cell for them is empty or missing.")
    data = pd.DataFrame(values[seen], entries.pair[seen], names)
    if data.index.has_duplicates:
        notes.append(f"Averaged each judge's replicates of an object (up to {data.index.value_counts().max()}).")
        turn = data.groupby(level=0).cumcount().to_numpy() + 1
        if entries.turn is not None and not pd.MultiIndex.from_arrays([data.index, entries.turn[seen]]).has_duplicates:
            turn = entries.block.grid.texts[entries.turn[seen]]
        rows = everything[data.index.to_numpy()]
        replicates = data.set_axis(pd.MultiIndex.from_arrays([*map(rows.get_level_values, (0, 1)), turn]))
        data = data.groupby(level=0, sort=False).mean()
    judge, object = np.divmod(data.index.to_numpy(), len(entries.objects))
    if silent := len(people.labels) - int(np.count_nonzero(np.bincount(judge))):
        notes.append(f"Left out {counted(silent, 'judge')} with no answers.")
    if len(unseen := entries.objects[np.bincount(object, minlength=len(entries.objects)) + is_ideal == 0]):
        notes.append(f"Left out, as no judge assessed them: {quoted(unseen)}.")
    data.index = pd.MultiIndex.from_product([people.labels, entries.objects])[
        data.index.to_numpy()
    ].remove_unused_levels()
    liked = None
    if liking is not None:
        liked = pd.Series(liking[seen]).groupby(entries.pair[seen], sort=False).mean().set_axis(data.index).dropna()
    ideal = ideal[ideal.index.isin(data.index.unique(0))].groupby(level=0, sort=False).mean()
    return Panel(
        kind,
        data,
        people.weights,
        people.groups,
        tuple(notes),
        replicates,
        liked,
        ideal if len(ideal) else None,
        waves=people.waves,
        nouns=entries.nouns,
    )
