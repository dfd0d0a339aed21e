"""Entries to a Panel of each kind."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, counted, quoted
from perceptmap.base.choices import PanelKind
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import Panel
from perceptmap.reading.matrices.judged import proximity_panel
from perceptmap.reading.options import is_none
from perceptmap.reading.recipe import Role
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import worded

from .answers import answer_block, decoded
from .blanks import fill_unticked
from .entries import Entries, attributes_of, entries_of
from .labels import dropped, renamed
from .nouns import nouns_of
from .pairs import pair_panel
from .servings import factors_of, servings_of
from .sortings import groups_in, words_in


def build_panel(sheet: Sheet) -> Panel:
    """What the recipe makes of the sheet."""
    recipe, findings = sheet.findings.recipe, sheet.findings
    if recipe.layout != "long" and sheet.options.order is not None and not is_none(sheet.options.order):
        raise InputError("needs a file with a row for each judge and object. Leave it out.", option="order")
    if recipe.layout == "pairs":
        return pair_panel(sheet)
    entries = entries_of(sheet)
    names, kind = attributes_of(recipe.with_role("answer")), recipe.kind or "ratings"
    values = groups_in(entries) if kind == "sorting" else _values(entries, "answer")
    if kind == "dissimilarities":
        return _of_matrices(entries, values, names)
    _check(entries, kind, values)
    entries, wanted = _chosen_objects(entries)
    given = wanted & ~np.isnan(values).all(axis=1)
    ideal = np.asarray(entries.objects.astype(str) == recipe.ideal)[entries.object] & given
    if not (seen := given & ~ideal).any():
        raise InputError("The file holds no answers: every cell for them is empty or missing.")
    pair = entries.judge * len(entries.objects) + entries.object
    if kind in ("coordinates", "sorting") and np.bincount(pair[seen]).max() > 1:
        return _of_distances(entries, values, seen)
    _tell_of_the_absent(entries, wanted & ~ideal, seen)
    shown = renamed(names, findings)
    findings.detail(f"Attributes: {quoted(shown, 40)}.")
    data = _frame(entries, values, seen, shown)
    parts: dict[str, Any] = {"replicates": _replicates(entries, data, seen), "words": words_in(entries, seen)}
    servings = servings_of(entries, seen, (data if parts["replicates"] is None else parts["replicates"]).index)
    if recipe.with_role("liking"):
        liking = _frame(entries, _values(entries, "liking"), seen, ["liking"])
        parts["liking"] = _averaged(liking)["liking"].dropna()
        if servings is not None and parts["replicates"] is not None:
            servings["liking"] = liking["liking"].to_numpy()
    parts |= {"servings": servings, "factors": factors_of(entries, seen, servings is not None)}
    if uses := recipe.with_role("just-about-right"):
        scales = renamed(attributes_of(uses), findings)
        parts["about_right"] = _averaged(_frame(entries, _values(entries, "just-about-right"), seen, scales))
    if (ideal := ideal & np.isin(entries.judge, entries.judge[seen])).any():
        parts["ideal"] = pd.DataFrame(values[ideal], entries.people.labels[entries.judge[ideal]], shown)
        parts["ideal"] = parts["ideal"].groupby(level=0, sort=False).mean()
    people = entries.people
    findings.typed_judges = pd.Series(people.typed, people.labels)
    return Panel(
        kind,
        _averaged(data),
        people.weights,
        people.groups,
        findings.finished([*entries.objects, *shown]),
        waves=people.waves,
        just_about_right=tuple(new for old, new in zip(names, shown) if old in recipe.just_about_right),
        nouns=nouns_of(sheet, entries.objects),
        **parts,
    )


def _values(entries: Entries, role: Role) -> Floats:
    """Entries by the attributes that have a role."""
    uses = entries.sheet.findings.recipe.with_role(role)
    values = decoded(entries.sheet, uses)
    fill_unticked(entries.sheet, uses, values)
    return entries.spread(values, uses)


def _check(entries: Entries, kind: PanelKind, values: Floats) -> None:
    uses = entries.sheet.findings.recipe.with_role("answer")
    if kind == "coordinates" and (partial := np.isnan(values).any(axis=1) & ~np.isnan(values).all(axis=1)).any():
        cells = entries.spread(np.tile(np.arange(len(uses)), (len(entries.sheet), 1)), uses)
        entry = int(partial.argmax())
        place = answer_block(entries.sheet, uses).place(
            entries.row[entry], cells[entry, np.isnan(values[entry]).argmax()]
        )
        raise InputError(f"Part of a position is missing in {worded(place)}. Give all of it or none.", place=place)
    if kind == "checks" and (np.fmin.reduce(values, axis=None) < 0 or np.fmax.reduce(values, axis=None) > 1):
        block, ends = answer_block(entries.sheet, uses), (np.nanmin(values), np.nanmax(values))
        raise block.error(
            block.counts[0][~np.isin(block.cells.texts.numbers(block.counts[0]), (0, 1))],
            "is not a tick (1) or its absence (0). Correct it if it is mistyped.",
            *(Remedy(f"If {code:g} is the tick", yes=f"{code:g}") for code in ends),
            Remedy("If these are ratings", kind="ratings"),
        )


def _chosen_objects(entries: Entries) -> tuple[Entries, Bools]:
    """With the objects' new names; and the entries that neither the recipe nor the user leaves out."""
    findings, objects = entries.sheet.findings, entries.objects
    unwanted = dropped(objects, findings) | objects.astype(str).isin(findings.recipe.left_out)
    wanted = ~unwanted[entries.object] & ~entries.people.dropped(findings)[entries.judge]
    if not wanted.any():
        raise InputError("leaves no answers.", option="drop")
    if findings.recipe.layout != "respondents":
        for k in np.flatnonzero(unwanted).tolist():
            reason = findings.recipe.left_out.get(str(objects[k]), "dropped on request")
            findings.rows |= dict.fromkeys(entries.sheet.body.rows[entries.row[entries.object == k]].tolist(), reason)
    merged, names = pd.factorize(renamed(objects, findings))
    return replace(entries, objects=names, object=merged[entries.object]), wanted


def _tell_of_the_absent(entries: Entries, wanted: Bools, seen: Bools) -> None:
    findings, sheet = entries.sheet.findings, entries.sheet

    def absent(numbers: Ints) -> Ints:
        return np.setdiff1d(np.flatnonzero(np.bincount(numbers[wanted])), np.flatnonzero(np.bincount(numbers[seen])))

    if len(silent := absent(entries.judge)):
        findings.change(f"Left out {counted(len(silent), 'judge')} with no answers.")
        if findings.recipe.layout != "objects":
            findings.rows |= dict.fromkeys(
                sheet.body.rows[np.isin(entries.people.of_row, silent)].tolist(), "no answers"
            )
    unseen = [name for name in entries.objects[absent(entries.object)] if str(name) != findings.recipe.ideal]
    if unseen:
        findings.change(f"Left out {quoted(unseen)}: no judge assessed them.")


def _frame(entries: Entries, values: Floats, seen: Bools, names: Any) -> pd.DataFrame:
    """Indexed by judge and object."""
    levels: Any = [entries.people.labels, entries.objects]
    codes: Any = [entries.judge[seen], entries.object[seen]]
    index = pd.MultiIndex(levels, codes, verify_integrity=False).remove_unused_levels()
    return pd.DataFrame(values if seen.all() else values.T.compress(seen, axis=1).T, index, names, copy=False)


def _averaged(frame: pd.DataFrame) -> pd.DataFrame:
    return frame if frame.index.is_unique else frame.groupby(level=[0, 1], sort=False).mean()


def _turns(entries: Entries) -> Ints | None:
    """The code of each entry's replicate, if a column tells."""
    columns = entries.sheet.at(entries.sheet.findings.recipe.columns("replicate"))
    return entries.sheet.body.codes[entries.row, columns[0]] if columns else None


def _replicates(entries: Entries, data: pd.DataFrame, seen: Bools) -> pd.DataFrame | None:
    if data.index.is_unique:
        return None
    turn: Any = data.groupby(level=[0, 1], sort=False).cumcount().to_numpy() + 1
    entries.sheet.findings.change(f"Averaged each judge's replicates of an object (up to {turn.max()}).")
    labels = [data.index.get_level_values(level) for level in (0, 1)]
    if (codes := _turns(entries)) is not None and not pd.MultiIndex.from_arrays([*labels, codes[seen]]).has_duplicates:
        turn = entries.sheet.body.texts[codes[seen]]
    return data.set_axis(pd.MultiIndex.from_arrays([*labels, turn]))


def _of_matrices(entries: Entries, values: Floats, names: list[str]) -> Panel:
    """The attributes are the objects again."""
    findings, typed = entries.sheet.findings, entries.objects.astype(str)
    objects = entries.objects.append(pd.Index([name for name in names if name not in typed], dtype=object))
    other = objects.astype(str).get_indexer(pd.Index(names))
    where = np.repeat(entries.judge, len(names)), np.repeat(entries.object, len(names)), np.tile(other, len(values))
    return proximity_panel(entries.people, objects, where, values.ravel(), findings.recipe.similarity, findings)


def _of_distances(entries: Entries, values: Floats, seen: Bools) -> Panel:
    """Sheets and sortings cannot be averaged over replicates, but the distances within them can."""
    findings, turns = entries.sheet.findings, _turns(entries)
    frame = pd.DataFrame(
        {"judge": entries.judge, "object": entries.object, "turn": turns, "entry": range(len(values))}
    )[seen]
    if (twice := frame.duplicated(["judge", "object", "turn"])).any():
        uses = findings.recipe.with_role("answer")
        place = answer_block(entries.sheet, uses).place(entries.row[frame["entry"][twice].iloc[0]], 0)
        sessions = Remedy("To name the column of sessions", replicate=...)
        raise InputError(f"An object is placed twice in {worded(place)}.", sessions, place=place)
    pairs = frame.merge(frame, on=["judge", "turn"]).query("object_x < object_y")
    gaps = np.linalg.norm(values[pairs["entry_x"]] - values[pairs["entry_y"]], axis=1)
    if findings.recipe.kind == "sorting":
        gaps = np.sign(gaps)
        findings.change(
            "Combined each judge's replicates as the share of sessions in which two objects were sorted apart."
        )
    else:
        findings.change("Combined each judge's replicates as mean distances.")
    judge, a, b = (pairs[name].to_numpy() for name in ("judge", "object_x", "object_y"))
    return proximity_panel(entries.people, entries.objects, (judge, a, b), gaps, False, findings)
