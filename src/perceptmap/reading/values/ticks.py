"""Ticks as platforms write them: several listed in one cell, or a column's own number in its cells."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...base import counted
from ..cells import ONE, Sheet, is_number
from ..options import Options
from ..vocabulary import key
from . import scales, words

_CODES = re.compile(r"[1-9]\d?(?:(?:[,;|] ?| )[1-9]\d?)*")


def listed_ticks(sheet: Sheet, options: Options) -> dict[int, dict[int, list[str]]]:
    """The free columns whose cells list choices, as in 'Modern, Cheap' or '1,3'; and the choices of each code."""
    texts, free = sheet.body.texts, sheet.free()
    sample = sheet.body.codes[:: max(len(sheet) // 300, 1), free]
    seen = sheet.body.counts(sample)[0]
    seen = seen[~texts.plain[seen] | np.isnan(texts.readings(seen * texts.plain[seen])[0])]  # Not 1.5, but perhaps 1,3.
    several = [code for code, text in zip(seen.tolist(), texts[seen]) if re.search(r"[,;|]|^\d+ \d", text)]
    if len(several) < 2:
        return {}
    cells = {}
    for k in np.array(free)[np.isin(sample, several).any(axis=0)].tolist():
        used, counts = sheet.body.counts_in(k)
        cells[k] = dict(zip(used.tolist(), counts.tolist()))
    numeric = {k: own for k, own in cells.items() if all(map(_CODES.fullmatch, texts[list(own)]))}
    decimals = options.decimal == "," or any(
        all(map(is_number, texts[list(own)[:20]])) for k, own in cells.items() if k not in numeric
    )
    found = {} if decimals else _listed_codes(sheet, numeric)
    worded = {k: own for k, own in cells.items() if not any(map(is_number, texts[list(own)[:20]]))}
    return found | _listed_words(sheet, worded, options)


def with_tick_columns(sheet: Sheet, lists: dict[int, dict[int, list[str]]], headings: dict[int, str]) -> Sheet:
    """With a further column for each choice. `headings` word them, with {} for the choice."""
    added, names, numbers = [], [], []
    offered: dict[str, dict[str, None]] = {}  # Questions that open alike share their choices.
    for k, choices in lists.items():
        offered.setdefault(_opening(sheet.wording[k]), {}).update({c: None for own in choices.values() for c in own})
    for k, choices in lists.items():
        for choice in sorted(offered[_opening(sheet.wording[k])], key=lambda c: int(c) if c.isdecimal() else 0):
            added.append(
                ONE * np.isin(sheet.body.codes[:, k], [code for code, own in choices.items() if choice in own])
            )
            names.append(choice.join(headings[k].rsplit("{}", 1)))
            numbers.append(k)
    sheet.assign(lists, "unused", "its ticks are read from a column for each choice")
    sheet.found.detail("Read the ticks that are listed in one cell.")
    codes = np.asfortranarray(np.column_stack([sheet.body.codes, *added]).astype(np.int32))
    body = replace(sheet.body, codes=codes, columns=np.append(sheet.body.columns, sheet.body.columns[numbers]))
    ids = [f"{sheet.ids[k]}_{n}" for n, k in enumerate(numbers, 1)]
    return Sheet.of(body, sheet.names + names, sheet.wording + names, sheet.ids + ids, sheet.found)


def with_marks_as_ticks(sheet: Sheet, columns: list[int]) -> Sheet:
    """If each column holds one mark of its own or nothing, as the choice's number or label, the marks are ticks."""
    start = sheet.body.codes[:30, columns]
    if len(columns) < 3 or ((start != start.max(axis=0)) & (start > 0)).any():
        return sheet
    codes = sheet.body.codes[:, columns]
    marks = codes.max(axis=0)
    if (
        ((codes != marks) & (codes > 0)).any()
        or codes.all(axis=0).mean() > 0.5
        or len(sheet) < 5
        or len(set(marks.tolist()) - {0}) < 2
    ):
        return sheet
    everything = sheet.body.codes.copy(order="F")
    everything[:, columns] = ONE * (codes > 0)
    return replace(sheet, body=replace(sheet.body, codes=everything))


def _listed_codes(sheet: Sheet, columns: dict[int, dict[int, int]]) -> dict[int, dict[int, list[str]]]:
    """Lists of codes rise, as in 1,3, where decimals would as often be 3,1. Half points rise too, and are no lists."""
    lists = {code: re.split("[,;|] ?| ", sheet.body.texts[code]) for own in columns.values() for code in own}
    several = [[*map(int, parts)] for parts in lists.values() if len(parts) > 1]
    rising = all(parts == sorted(set(parts)) for parts in several)
    if not rising or not (
        any(len(parts) > 2 for parts in several) or (len(several) > 2 and {p[1] for p in several} != {5})
    ):
        return {}
    # In some columns of the grid nobody happened to tick twice.
    choices = {choice for parts in lists.values() for choice in parts}
    stems = {re.sub(r"\d+", "", sheet.names[k]) for k in columns}
    alike = [
        k
        for k in sheet.free()
        if k in columns
        or (
            re.sub(r"\d+", "", sheet.names[k]) in stems
            and "_" in sheet.names[k]
            and set(sheet.texts(k, 100)) <= choices
        )
    ]
    used = {k: sheet.body.counts_in(k)[0].tolist() for k in alike}
    return {k: {code: lists.get(code, [sheet.body.texts[code]]) for code in own} for k, own in used.items()}


def _listed_words(
    sheet: Sheet, columns: dict[int, dict[int, int]], options: Options
) -> dict[int, dict[int, list[str]]]:
    """Choices recur in different combinations. Free text does not, and a label with a comma in it never comes apart."""
    uses = sum(map(Counter, columns.values()), Counter[int]())
    cells = {code: sheet.body.texts[code] for code in uses}
    mark = next((mark for mark in "|;" if sum(mark in text for text in cells.values()) > 1), ",")
    lists = _rejoined({code: text.split(mark) for code, text in cells.items()}, mark)
    spelled: dict[str, str] = {}
    for choice, _ in Counter(choice for own in lists.values() for choice in own).most_common():
        spelled.setdefault(key(choice), choice)
    lists = {code: [spelled[key(choice)] for choice in own] for code, own in lists.items()}
    combinations = Counter(choice for own in lists.values() for choice in own)
    found = {}
    for k, own in columns.items():
        parts = [choice for code in own for choice in lists[code]]
        recurring = {choice for choice in parts if combinations[choice] > 1 and not words.is_blank(choice)}
        mixed = sum(len(lists[code]) > 1 for code in own)
        if (
            mixed
            and 2 < len(recurring) <= 100
            and sum(choice in recurring for choice in parts) > 0.8 * len(parts)
            and not options.scale
            and not scales.is_rating(recurring)
        ):
            # What one person typed under 'Other' is no choice.
            found[k] = {code: [c for c in lists[code] if c in recurring or uses[code] > 4] for code in own}
    # In some columns of the grid, too few people ticked twice to tell.
    choices = {key(choice): choice for own in found.values() for listed in own.values() for choice in listed}
    openings = {_opening(sheet.wording[k]) for k in found}
    for k in [k for k in sheet.free() if k not in found and _opening(sheet.wording[k]) in openings]:
        used = sheet.body.counts_in(k)[0][:300].tolist()
        keys = {code: [*map(key, lists.get(code, [sheet.body.texts[code]]))] for code in used}
        if keys and all(choices.keys() >= {*listed} for listed in keys.values()):
            found[k] = {code: [choices[choice] for choice in listed] for code, listed in keys.items()}
    if lost := sum(len(lists.get(code, own)) > len(own) for cells in found.values() for code, own in cells.items()):
        sheet.found.change(f"Left out choices that occur only once, in {counted(lost, 'cell')} of ticks.")
    return dict(sorted(found.items()))


def _opening(wording: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", wording)[:2])


def _rejoined(lists: dict[int, list[str]], mark: str) -> dict[int, list[str]]:
    """With the pieces of a label that holds the mark put together again: they never occur apart."""
    alone = Counter(part.strip() for parts in lists.values() for part in parts)
    together = Counter((a.strip(), b.strip()) for parts in lists.values() for a, b in pairwise(parts))
    joined = {}
    for code, parts in lists.items():
        labels = parts[:1]
        for a, b in pairwise(parts):
            if together[a.strip(), b.strip()] == alone[a.strip()] == alone[b.strip()]:
                labels[-1] += mark + b
            else:
                labels.append(b)
        joined[code] = [label.strip() for label in labels if label.strip()]
    return joined
