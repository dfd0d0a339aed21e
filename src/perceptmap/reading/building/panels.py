"""Entries to a Panel of each kind."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base import InputError, Remedy, counted, quoted
from ...base.choices import PanelKind
from ...compute import Bools, Floats
from ...data import Panel
from ..cells import number
from ..cells.sheet import worded
from ..findings import Findings
from ..options import Options
from ..roles.attributes import choose_attributes
from ..roles.entries import Entries
from ..roles.labels import renamed
from ..roles.objects import choose_objects, ideal_object, without_exclusive_choice, without_none_of_these
from ..roles.privacy import CONTACT
from ..values import decode, measurements, words
from .liking import just_about_right, warn_of_liking, without_liking
from .proximities import proximity_panel


def rated_panel(entries: Entries, options: Options) -> Panel:
    """Ratings, ticks or free-choice profiles, whichever the cells are."""
    if options.kind not in (None, "ratings", "checks", "free-choice"):
        raise InputError(
            f"This layout holds ratings or ticks, not {options.kind}.",
            Remedy("To read those", kind=None),
            Remedy("For another layout", layout=...),
        )
    found, everything = entries.sheet.found, entries
    entries, liking = without_liking(choose_objects(entries, options), options)
    entries, declined = without_none_of_these(entries)
    entries = choose_attributes(entries, options)
    if liking is None:
        warn_of_liking(entries.block.names, options, found)
    values = decode(entries.block, options, found)
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    binary = not (low < 0 or high > 1 or ((values > 0) & (values < 1)).any())
    kind = options.kind or ("checks" if binary else "free-choice" if _own_words(entries, values) else "ratings")
    if kind == "checks" and not binary:
        raise entries.block.error(
            entries.block.codes[~np.isnan(values) & (values != 0) & (values != 1)],
            "is not a tick (1) or its absence (0). Correct it if it is mistyped.",
            *(Remedy(f"If {code:g} is the tick", yes=f"{code:g}") for code in (low, high)),
            Remedy("If these are ratings", kind="ratings"),
        )
    if (
        kind == "ratings"
        and not options.kind
        and (low, high) == (1, 2)
        and not (values % 1 > 0).any()
        and not any(s.labels for s in found.scales)
    ):
        raise InputError(
            "Every answer is 1 or 2, and nothing tells which means yes.",
            *(Remedy(f"If {code} means yes", yes=code) for code in "12"),
            Remedy("If they are ratings", kind="ratings"),
        )
    if kind == "checks" and low == 1:
        values[_seen(entries, everything, values, declined, options)[:, None] & (entries.block.codes == 0)] = 0
    if kind == "checks":
        entries, values = without_exclusive_choice(entries, values, options)
    names = renamed(entries.block.names, options, found).tolist()
    found.detail(f"Attributes: {quoted(names, 40)}.")
    entries.assign(list(range(len(names))), "answer", "ticks" if kind == "checks" else "ratings")
    panel = _panel(kind, entries, values, names, options, liking)
    about_right = just_about_right(panel, entries.block.names, options, found)
    return replace(panel, just_about_right=about_right, notes=found.finished(())) if about_right else panel


def placed_panel(entries: Entries, options: Options, said: Entries | None = None) -> Panel:
    """Positions on a sheet, and what the judges `said` of each object."""
    values = measurements((entries := choose_objects(entries, options)).block, options)
    if (partial := np.isnan(values) & ~np.isnan(values).all(axis=1, keepdims=True)).any():
        place = entries.block.place(*np.argwhere(partial)[0])
        raise InputError(f"Part of a position is missing in {worded(place)}. Give all of it or none.", place=place)
    entries.assign(list(range(values.shape[1])), "answer", "positions on a sheet")
    names = entries.block.names if values.shape[1] > 3 else list("xyz")[: values.shape[1]]
    return _with_words(_unaveraged("coordinates", entries, values, names, options), said, options)


def sorted_panel(entries: Entries, options: Options, said: Entries | None = None) -> Panel:
    """Groups, numbered within each judge. Words that name them are kept apart."""
    said, entries = said or entries, choose_objects(entries, options)
    codes, distinct = pd.factorize(entries.block.codes[:, 0])
    texts = [None if not t or words.is_blank(t) else _spelling(t) for t in entries.block.cells.texts[distinct]]
    names = pd.factorize(np.array(texts, dtype=object))[0][codes]
    placed = names >= 0
    groups = pd.Series(pd.factorize((entries.judge * len(texts) + names)[placed])[0])
    values = np.full((len(names), 1), np.nan)
    values[placed, 0] = groups.groupby(entries.judge[placed]).rank(method="dense")
    entries.sheet.found.detail("Numbered each judge's groups in order of appearance.")
    entries.assign([0], "answer", "the groups of a sorting")
    return _with_words(_unaveraged("sorting", entries, values, ["group"], options), said, options)


def _spelling(group: str) -> str | float:
    return number(group) if re.fullmatch(r"\d+(?:\.0+)?", group) else group.casefold()


def _seen(entries: Entries, everything: Entries, values: Floats, declined: Bools | None, options: Options) -> Bools:
    """The entries in which an empty cell is a box that was not ticked, and not one that was never shown."""
    if entries.rows is not None and not options.unseen:
        entries.sheet.found.detail("Took empty cells as not ticked.")
        return np.ones(len(values), dtype=bool)
    seen = ~np.isnan(values).all(axis=1) | (False if declined is None else declined)
    if (entries.looped or declined is not None) if options.unseen is None else options.unseen:
        text, remedy = "not seen", Remedy("If everyone saw every object", unseen=False)
    else:
        text, remedy = "seen, with nothing ticked", Remedy("If people saw only some objects", unseen=True)
    if not seen.all():
        entries.sheet.found.change(f"Took an object with no tick as {text}.", remedy)
    answered = np.bincount(everything.judge, everything.block.codes.any(axis=1)) > 0
    return np.asarray(seen) if text == "not seen" else answered[entries.judge]


def _with_words(panel: Panel, said: Entries | None, options: Options) -> Panel:
    if said is None:
        return panel
    objects = renamed(said.objects, options, said.sheet.found)
    index = pd.MultiIndex.from_arrays([said.people.labels[said.judge], objects[said.object]])
    texts = pd.Series(said.block.cells.texts[said.block.codes[:, 0]], index, dtype=object)
    texts = texts[texts.str.contains(r"[^\W\d_]{3}") & ~texts.str.contains(CONTACT) & index.isin(panel.data.index)]
    texts = _without_own_sentences(texts, said.sheet.found)
    texts = texts[~texts.str.fullmatch(r"(?i)(?:group|groupe|gruppe|grupo|pile|cluster)[\W_]*\w{1,2}")]
    return (
        replace(
            panel,
            words=texts.groupby(level=[0, 1], sort=False).agg(";".join).rename("words"),
            notes=said.sheet.found.finished(()),
        )
        if len(texts)
        else panel
    )


def _without_own_sentences(texts: pd.Series, found: Findings) -> pd.Series:
    """A phrase of four words or more that only one judge wrote is that person's own, and describes nothing shared."""
    phrases = {text: [part.strip() for part in re.split("[;,]", text)] for text in texts.unique()}
    said = {
        (phrase.casefold(), judge)
        for judge, text in zip(texts.index.get_level_values(0), texts)
        for phrase in phrases[text]
    }
    own = {phrase for phrase, n in Counter(phrase for phrase, _ in said).items() if n == 1 and phrase.count(" ") >= 3}
    if not own:
        return texts
    found.detail(f"Left out {counted(len(own), 'long phrase')} that only one judge wrote.")
    kept = {text: [phrase for phrase in parts if phrase.casefold() not in own] for text, parts in phrases.items()}
    texts = texts.map({text: text if parts == phrases[text] else ";".join(parts) for text, parts in kept.items()})
    return texts[texts != ""]


def _own_words(entries: Entries, values: Floats) -> bool:
    """Whether most attributes were used by few of the judges."""
    given = ~np.isnan(values)
    if (given.all(axis=1) == given.any(axis=1)).all():
        return False
    users = [np.count_nonzero(np.bincount(entries.judge, column)) for column in given.T]
    judges = np.count_nonzero(np.bincount(entries.judge, given.any(axis=1)))
    return bool(judges > 1 and np.median(users) <= max(1, judges / 3))


def _unaveraged(kind: PanelKind, entries: Entries, values: Floats, names: list[str], options: Options) -> Panel:
    """Sheets and sortings cannot be averaged over replicates, but the distances within them can."""
    frame = pd.DataFrame({"judge": entries.judge, "object": entries.object, "row": np.arange(len(values))})
    frame["turn"] = frame.groupby(["judge", "object"]).cumcount() if entries.turn is None else entries.turn
    frame = frame[~np.isnan(values[:, 0])]
    if not frame.duplicated(["judge", "object"]).any():
        return _panel(kind, entries, values, names, options)
    if (twice := frame.duplicated(["judge", "object"] + ([] if entries.turn is None else ["turn"]))).any():
        place = entries.block.place(frame["row"][twice].iloc[0], 0)
        raise InputError(
            f"An object is placed twice in {worded(place)}.",
            Remedy("To name the column of sessions", replicate=...),
            place=place,
        )
    pairs = frame.merge(frame, on=["judge", "turn"]).query("object_x < object_y")
    gaps = np.linalg.norm(values[pairs["row_x"]] - values[pairs["row_y"]], axis=1)
    what = "the share of sessions in which two objects were sorted apart" if kind == "sorting" else "mean distances"
    entries.sheet.found.change(f"Combined each judge's replicates as {what}.")
    judge, a, b = (pairs[name].to_numpy() for name in ("judge", "object_x", "object_y"))
    gaps = np.sign(gaps) if kind == "sorting" else gaps
    return proximity_panel(entries.people, entries.objects, (judge, a, b), gaps, False, Options(), entries.sheet.found)


def _panel(
    kind: PanelKind, entries: Entries, values: Floats, names: list[str], options: Options, liking: Floats | None = None
) -> Panel:
    people, found = entries.people, entries.sheet.found
    is_ideal = ideal_object(entries, options) if kind in ("ratings", "checks") else np.zeros(len(entries.objects), bool)
    answered = ~np.isnan(values).all(axis=1)
    if not (seen := answered & ~is_ideal[entries.object]).any():
        raise InputError("The file holds no answers: every cell for them is empty or missing.")
    data, replicates = (
        pd.DataFrame(
            values if seen.all() else values.T.compress(seen, axis=1).T, entries.pair[seen], names, copy=False
        ),
        None,
    )

    def labelled(pairs: pd.Index) -> pd.MultiIndex:
        levels: Any = [people.labels, entries.objects]
        codes: Any = np.divmod(pairs.to_numpy(), len(entries.objects))
        return pd.MultiIndex(levels, codes, verify_integrity=False).remove_unused_levels()

    if np.bincount(data.index).max() > 1:
        found.change(f"Averaged each judge's replicates of an object (up to {np.bincount(data.index).max()}).")
        turn = data.groupby(level=0).cumcount().to_numpy() + 1
        if entries.turn is not None and not pd.MultiIndex.from_arrays([data.index, entries.turn[seen]]).has_duplicates:
            turn = entries.block.cells.texts[entries.turn[seen]]
        replicates = data.set_axis(
            pd.MultiIndex.from_arrays([*map(labelled(data.index).get_level_values, (0, 1)), turn])
        )
        data = data.groupby(level=0, sort=False).mean()
    present = np.bincount(entries.judge[seen], minlength=len(people.labels)) > 0
    if (silent := ~present & (np.bincount(entries.judge, minlength=len(present)) > 0)).any():
        found.change(f"Left out {counted(int(silent.sum()), 'judge')} with no answers.")
        if len(people.of_row) == len(entries.sheet) and not entries.by_judge:
            found.rows |= dict.fromkeys(entries.sheet.body.rows[silent[people.of_row]].tolist(), "no answers")
    if len(
        unseen := np.setdiff1d(
            np.flatnonzero(np.bincount(entries.object[~is_ideal[entries.object]])),
            np.flatnonzero(np.bincount(entries.object[seen])),
        )
    ):
        found.change(f"Left out {quoted(entries.objects[unseen])}: no judge assessed them.")
    data.index = labelled(data.index)
    liked = None
    if liking is not None:
        liked = pd.Series(liking[seen]).groupby(entries.pair[seen], sort=False).mean().set_axis(data.index).dropna()
    ideal = None
    if (own := answered & is_ideal[entries.object] & present[entries.judge]).any():
        ideal = pd.DataFrame(values[own], people.labels[entries.judge[own]], names).groupby(level=0, sort=False).mean()
    notes = found.finished([*entries.objects, *names])
    found.typed_judges = pd.Series(people.typed, people.labels)
    return Panel(
        kind,
        data,
        people.weights,
        people.groups,
        notes,
        replicates,
        liked,
        ideal,
        waves=people.waves,
        nouns=entries.nouns,
    )
