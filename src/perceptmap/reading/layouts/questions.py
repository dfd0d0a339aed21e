"""The grids of a survey, and the one to read."""

import math
import re
from typing import NamedTuple

from ...base import InputError, Remedy, quoted
from .. import vocabulary as usual
from ..cells import Sheet, is_number
from ..findings import Question
from ..options import Options, items
from ..values import scales
from ..values.answers import answer_of
from .headings import Crossing, find_crossings, shared_wording, without_shared_wording
from .orientation import block_first, rows_are_objects

_STEM = re.compile(r"(?:\d+_)?([A-Za-z]+\d+(?:\.\d+(?=_))?[a-z]?)(?=[_#.]|r\d|$)")
_NUMBERING = re.compile(r"([A-Za-z]{1,3}\d+[a-z]?(?:[._]\d+)*)[.:)]?\s+(?:- )?(?=\S)")


class Grid(NamedTuple):
    """Blocks of questions crossed with their rows: the two parts of each column's heading, shortened and in full."""

    name: str
    short: Crossing
    full: Crossing

    @property
    def wording(self) -> str:
        """What its headings share."""
        return shared_wording([block for block, _ in self.full.values()])

    def side(self, which: int) -> list[str]:
        """The blocks (0) or the rows (1)."""
        return list(dict.fromkeys(parts[which] for parts in self.short.values()))


def wordings(sheet: Sheet) -> dict[int, str]:
    """Of the free columns that could be answers, without the number of the question."""
    aside = set(sheet.find(usual.PERSONAL_IN_SURVEYS, usual.BOOKKEEPING, *usual.JUDGE))
    aside |= {k for k in sheet.find(usual.COMMENT) if not _answered(sheet.texts(k, 20))}
    aside |= set(sheet.find(".*pleasespecify.*"))
    texts = {}
    for k in sheet.free():
        name, text = sheet.names[k], sheet.wording[k]
        if k not in aside and not re.search(r"_(TEXT|DO(_.*)?)$", name):
            number = _NUMBERING.match(text) if text != name else None
            texts[k] = text[number.end() :] if number and usual.key(number[1]) in usual.key(name) else text
    return texts


def find_grids(sheet: Sheet) -> list[Grid]:
    """Every grid, in the file's order. A numbered question may be one by itself; the others are crossed together."""
    worded = wordings(sheet)
    stems = {k: match[1] if (match := _STEM.match(sheet.names[k])) else "" for k in worded}
    for texts in (worded, {k: sheet.names[k] for k in worded}):
        questions: dict[str, dict[int, str]] = {}
        for k, text in texts.items():
            questions.setdefault(stems[k], {})[k] = text
        crossings = [
            c
            for stem, own in questions.items()
            if stem and len(own) > 3
            for c in find_crossings(own)[:1]
            if len(c) > len(own) / 2
        ]
        taken = {k for crossing in crossings for k in crossing}
        rest = find_crossings({k: text for k, text in texts.items() if k not in taken}, loose=not crossings)
        if crossings := crossings + [part for crossing in rest for part in _by_wording(crossing)]:
            break
    grids = []
    for number, crossing in enumerate(sorted(crossings, key=min), 1):
        crossing, own = block_first(sheet, crossing), list(dict.fromkeys(stems[k] for k in crossing))
        blocks = without_shared_wording(block for block, _ in crossing.values())
        asked = [row for _, row in crossing.values()]
        rows = without_shared_wording(
            asked, sentences=all(re.fullmatch(r"\(.*\)|(?:\S+ ){3,}\S+\?", row) for row in asked)
        )
        name = f"grid {number}" if not all(own) else own[0] if len(own) == 1 else f"{own[0]}-{own[-1]}"
        grids.append(Grid(name, {k: (blocks[a], rows[b]) for k, (a, b) in crossing.items()}, crossing))
    return grids


def choose_grid(sheet: Sheet, grids: list[Grid], options: Options) -> Crossing:
    """The object and attribute of each column of the grid that was asked for, or else of the largest."""
    found, asked = sheet.found, {usual.key(name) for name in items(options.attributes)}

    def question(grid: Grid, swapped: bool, chosen: bool = False) -> Question:
        return Question(
            grid.name, grid.wording, grid.side(swapped), grid.side(not swapped), [*map(sheet.title, grid.short)], chosen
        )

    def rank(grid: Grid) -> tuple[int, int]:
        return len(asked & {usual.key(name) for parts in grid.short.values() for name in parts}), len(grid.short)

    def remedies(others: list[Grid]) -> list[Remedy]:
        return [
            Remedy(f"For {quoted(grid.side(0), 3)} by {quoted(grid.side(1), 3)}", question=grid.name)
            for grid in others[:8]
        ]

    texts = wordings(sheet)
    turned = [rows_are_objects(sheet, grid.short, grid.full, texts) for grid in grids]
    found.questions = [question(grid, bool(swapped)) for grid, (swapped, _) in zip(grids, turned)]
    fitting = grids if options.question is None else _called(sheet, grids, options.question)
    if not fitting:
        raise InputError(f"names no grid of the survey: '{options.question}'.", *remedies(grids), option="question")
    best = [grid for grid in fitting if rank(grid) == max(map(rank, fitting))]
    if len(best) > 1:
        raise InputError("The survey has several grids of the same size.", *remedies(best))
    grid, (swapped, why) = best[0], turned[at := grids.index(best[0])]
    if len(grids) > 1 and options.question is None:
        others = quoted(other.name for other in grids if other is not grid)
        found.change(f"Read the largest grid, {grid.name}, and not {others}.", Remedy("For another", question=...))
    if options.swap is None and swapped is None:
        raise InputError(
            "Either side of the grid could be the objects.",
            *(Remedy(f"To map {quoted(grid.side(side), 4)}", swap=side) for side in (False, True)),
        )
    swapped = bool(swapped if options.swap is None else options.swap)
    found.questions[at] = question(grid, swapped, chosen=True)
    for other in grids:
        sheet.assign(other.short, "unused", f"in the grid {other.name}")
    text = f"The objects are {quoted(grid.side(swapped), 4)}{f', as {why}' * bool(why and options.swap is None)}."
    tell = found.detail if options.swap is not None or (why and not swapped) else found.change
    tell(text, Remedy("If those are the attributes", swap=not swapped))
    return {k: parts[::-1] if swapped else parts for k, parts in grid.short.items()}


def _answered(texts: list[str]) -> bool:
    """Whether some texts are ratings, as of a statement about comments, and not people's own words."""
    worded = [text for text in texts if math.isnan(answer_of(text).number) and not is_number(text)]
    return bool(texts) and (not worded or scales.is_rating(worded))


def _called(sheet: Sheet, grids: list[Grid], name: str) -> list[Grid]:
    """The grids that the user may mean: by name, by one of their questions, or by words from them."""
    key = usual.key(name)
    return (
        [grid for grid in grids if usual.key(grid.name) == key]
        or [
            g
            for g in grids
            if any(
                re.match(rf"(?i)(?:\d+_)?{re.escape(name)}(?![^\W_])", text)
                for k in g.short
                for text in (sheet.names[k], sheet.ids[k])
            )
        ]
        or [grid for grid in grids if any(key in usual.key(sheet.wording[k]) for k in grid.short)]
    )


def _by_wording(crossing: Crossing) -> list[Crossing]:
    """Parted, if questions that open differently only share their rows: 'How do you see Acme?', 'How important is'."""
    openings: dict[str, dict[str, None]] = {}
    for block, _ in crossing.values():
        openings.setdefault(" ".join(block.casefold().split()[:2]), {})[block] = None
    first, *others = sorted(openings.values(), key=len, reverse=True)
    if not others or len(first) < 2 or len(shared_wording(list(first)).split()) < 3:
        return [crossing]
    names = [set(without_shared_wording(blocks).values()) for blocks in (first, others[0])]
    mostly = all("?" in block for block in first) and len(first) >= max(3, 2 * sum(map(len, others)))
    if (
        not (mostly and any("importan" in block.casefold() for own in others for block in own))
        and len(names[0] & names[1]) < 2
    ):
        return [crossing]
    return [{k: parts for k, parts in crossing.items() if parts[0] in own} for own in (first, *others) if len(own) > 1]
