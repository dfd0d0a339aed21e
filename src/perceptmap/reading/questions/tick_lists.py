"""Several ticks listed in one cell, as in 'Modern, Cheap' or '1,3'."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from perceptmap.reading.cells import BLOCK_MARK
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values import scales
from perceptmap.reading.values.words import is_blank
from perceptmap.reading.vocabulary import key

from .headings import find_crossings
from .profiles import Column

_CODES = re.compile(r"[1-9]\d?(?:(?:[,;|] ?| )[1-9]\d?)*")
_MARKS = "┋|;,"


def with_listed_ticks(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """With a column for each choice in place of one that lists them. Questions that open alike share their choices."""
    alike = defaultdict(list)
    for column in columns:
        could_list = (
            column.type in ("category", "text", "identifier", "quantity", "points", "tick") and not column.personal
        )
        if could_list and not column.numbered and column.at not in sheet.header.open_ended:
            alike[" ".join(re.findall(r"[^\W\d]+", column.wording)[:2])].append(column)
    choices: dict[int, list[str]] = {}
    for group in alike.values():
        cells = {column.at: sheet.texts(column.at, 300) for column in group}
        choices |= _listed_codes(sheet, cells) or _listed_words(cells)
    crossings = find_crossings({k: sheet.header.wording[k] for k in choices})
    crossed = {k: BLOCK_MARK.join(parts) + " " for crossing in crossings for k, parts in crossing.items()}
    expanded = []
    for column in columns:
        start = crossed.get(column.at, column.wording + BLOCK_MARK)
        tick = replace(column, type="tick", labels=frozenset(), low=0, high=1) if column.at in choices else column
        expanded += [replace(tick, wording=start + c, choice=c) for c in choices.get(column.at, ())] or [column]
    return expanded


def lists_choice(text: str, choice: str) -> bool:
    """Whether a cell lists a choice."""
    marks = f"{_MARKS} " if choice.isdecimal() else _MARKS
    return re.search(rf"(?i)(?:^|[{marks}])\s*{re.escape(choice)}\s*(?:$|[{marks}])", text) is not None


def _listed_codes(sheet: Sheet, cells: dict[int, list[str]]) -> dict[int, list[str]]:
    """Lists of codes rise, as in 1,3, where decimals would as often be 3,1. Half points rise too, and are no lists."""
    cells = {k: texts for k, texts in cells.items() if all(map(_CODES.fullmatch, texts))}
    lists = [[*map(int, re.findall(r"\d+", text))] for text in {text for own in cells.values() for text in own}]
    several = [codes for codes in lists if len(codes) > 1]
    if any(codes != sorted(set(codes)) for codes in several) or sheet.options.decimal == ",":
        return {}
    pairs_only = all(len(codes) == 2 for codes in several)
    if pairs_only and (len(several) < 3 or {codes[1] for codes in several} == {5} or sheet.body.separator == ";"):
        return {}
    return {k: [*map(str, sorted({code for codes in lists for code in codes}))] for k in cells}


def _listed_words(cells: dict[int, list[str]]) -> dict[int, list[str]]:
    """Choices recur in different combinations. Free text does not, and a label with a comma in it never comes apart."""
    texts = list(dict.fromkeys(text for own in cells.values() for text in own))
    if not (mark := next((mark for mark in _MARKS if sum(mark in text for text in texts) > 1), "")):
        return {}
    lists = _rejoined({text: text.split(mark) for text in texts}, mark)
    spelled = {
        key(choice): choice for choice, _ in Counter(c for own in lists.values() for c in own).most_common()[::-1]
    }
    combinations = Counter(key(choice) for own in lists.values() for choice in own)
    offered: dict[int, list[str]] = {}
    for k, own in cells.items():
        parts = [key(choice) for text in own for choice in lists[text] if not is_blank(choice)]
        recurring = [spelled[part] for part in parts if combinations[part] > 1 and re.search(r"[^\W\d]", part)]
        if recurring and len(recurring) > 0.7 * len(parts):  # What one person typed under 'Other' is no choice.
            offered[k] = list(dict.fromkeys(recurring))
    listing = [k for k in offered if any(len(lists[text]) > 1 for text in cells[k]) and 2 < len(offered[k]) <= 100]
    shared = {}
    for k in offered:  # In some columns of a grid, too few people ticked twice to tell.
        kin = [other for other in listing if 2 * len({*offered[k]} & {*offered[other]}) > len(offered[k])]
        if kin and not scales.fits(offered[k]):
            shared[k] = list(dict.fromkeys(choice for other in [*kin, k] for choice in offered[other]))
    return shared


def _rejoined(lists: dict[str, list[str]], mark: str) -> dict[str, list[str]]:
    """With the pieces of a label that holds the mark put together again: they never occur apart."""
    alone = Counter(part.strip() for parts in lists.values() for part in parts)
    together = Counter((a.strip(), b.strip()) for parts in lists.values() for a, b in pairwise(parts))
    joined = {}
    for text, parts in lists.items():
        labels = parts[:1]
        for a, b in pairwise(parts):
            if together[a.strip(), b.strip()] == alone[a.strip()] == alone[b.strip()]:
                labels[-1] += mark + b
            else:
                labels.append(b)
        joined[text] = [label.strip() for label in labels if label.strip()]
    return joined
