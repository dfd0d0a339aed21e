"""The grids of a survey: blocks of questions crossed with their rows, such as brands with statements."""

import re
from collections import defaultdict

from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import BLOCK_MARK
from perceptmap.reading.sheets import Sheet

from .headings import Crossing, find_crossings, shared_wording, without_shared_wording
from .orientation import block_first, rows_are_objects
from .profiles import Column, same_answers, size_of
from .question import Item, Question, item_number, named, stem_of

_NUMBERING = re.compile(r"([A-Za-z]{1,3}\d+[a-z]?(?:[._]\d+)*)[.:)]?\s+(?:- )?(?=\S)")


def find_grids(sheet: Sheet, columns: list[Column]) -> list[Question]:
    """A numbered question may be a grid by itself. Several make one only if they ask the same of each block."""
    stems = [stem_of(sheet, column) for column in columns]
    wordings = [wording_of(sheet, column) for column in columns]
    numbered: dict[str, dict[int, str]] = defaultdict(dict)
    for k, stem in enumerate(stems):
        numbered[stem][k] = wordings[k]
    crossings = []
    for stem, headings in numbered.items():
        unworded = all(columns[k].wording == columns[k].title for k in headings)
        own = find_crossings(headings, loose=unworded)[:1] if stem else []
        crossings += [crossing for crossing in own if len(crossing) > len(headings) / 2]
    taken = {k for crossing in crossings for k in crossing}
    rest = {k: _with_block(sheet, columns[k], wordings[k], stems[k]) for k in range(len(columns)) if k not in taken}
    across = find_crossings(rest, loose=False)
    taken = {k for crossing in across for k in crossing}
    bare = {k: _with_joint(columns[k], stems[k]) for k in rest if k not in taken and not columns[k].choice}
    if sheet.header.survey and sheet.header.depth > 2:  # Where every question is declared, the rest is embedded data.
        bare = {k: name for k, name in bare.items() if columns[k].at in sheet.header.questions}
    if not (crossings or across) or sheet.header.wording == sheet.header.names:
        across += find_crossings({k: text for k, text in bare.items() if _names_two_things(columns[k], stems[k])})
    crossings += [part for crossing in across for part in _related(crossing, columns, stems)]
    return [_grid(sheet, block_first(sheet, crossing, columns), columns) for crossing in crossings]


def grid_of(sheet: Sheet, columns: list[Column], others: list[Column]) -> Question | None:
    """The grid that some columns make, which the user has said belong together."""
    stems = [stem_of(sheet, column) for column in columns]
    headings = {k: _with_block(sheet, c, wording_of(sheet, c), stems[k]) for k, c in enumerate(columns)}
    for own in (headings, {k: _with_joint(column, stems[k]) for k, column in enumerate(columns)}):
        if crossings := find_crossings(own):
            return _grid(sheet, block_first(sheet, crossings[0], columns), columns + others)
    return None


def wording_of(sheet: Sheet, column: Column) -> str:
    """Without the number of the question."""
    name, number = sheet.header.names[column.at], _NUMBERING.match(column.wording)
    numbered = number and column.wording != name and usual.key(number[1]) in usual.key(name)
    return column.wording[number.end() :] if number and numbered else column.wording


def _with_block(sheet: Sheet, column: Column, wording: str, stem: str) -> str:
    """Where a label is only the item, the question is known by its set or its number."""
    if not sheet.header.labelled or column.wording == column.title or re.search(r"\s[-–—›]\s|:\s|\[", wording):
        return wording
    block = sheet.header.questions.get(column.at) or stem
    block = block[number.end() :] if (number := _NUMBERING.match(block)) else block
    return block + BLOCK_MARK + wording if block else wording


def _with_joint(column: Column, stem: str) -> str:
    """X5M1, X5r1 and X5_1 are all item 1 of X5."""
    number = item_number(column, stem)
    return f"{stem}_{number}" if number else column.title


def _names_two_things(column: Column, stem: str) -> bool:
    """Whether a name may be cut loosely, as Acme_modern is. A sentence is not, nor a code that has a label."""
    coded = bool(stem) or column.title[-1:].isdigit()
    return column.title.count(" ") < 5 and not (coded and column.wording != column.title)


def _related(crossing: Crossing, columns: list[Column], stems: list[str]) -> list[Crossing]:
    """The parts of a crossing whose blocks belong together, and do not merely have the same rows."""
    blocks: dict[str, list[int]] = defaultdict(list)
    for k, (block, _) in crossing.items():
        blocks[block].append(k)
    numbered = all(stems[k] for k in crossing) and len({stems[k] for k in crossing}) > 1
    if numbered and all(columns[k].wording == columns[k].title and " " not in columns[k].title for k in crossing):
        groups = [group for group in _numbered_alike(blocks, crossing, columns) if len(group) > 2]
    else:
        sentences = numbered or any(len(block.split()) > 3 for block in blocks)
        groups = _answered_alike(blocks, columns) if sentences else [list(blocks)]
        if all(row.isdigit() for _, row in crossing.values()):  # Any two lists have a first and a second item.
            groups = [group for group in _answered_alike(blocks, columns) if len({len(blocks[b]) for b in group}) == 1]
        groups = [part for group in groups for part in _worded_alike(group)]
        # Two questions about the same brands are two questions, and N_RED beside S_RED is a product.
        groups = [g for g in groups if len(g) > 2 or (_share_wording(g) if sentences else min(map(len, g)) > 1)]
    return [{k: cut for k, cut in crossing.items() if cut[0] in group} for group in groups if len(group) > 1]


def _numbered_alike(blocks: dict[str, list[int]], crossing: Crossing, columns: list[Column]) -> list[list[str]]:
    """Every question numbers its items from 1. So without labels they must be neighbours, with just the same items."""
    groups: list[list[str]] = []
    for block, own in blocks.items():
        last = blocks[groups[-1][-1]] if groups else []
        same_items = len(own) > 2 and [crossing[k][1] for k in last] == [crossing[k][1] for k in own]
        if same_items and own[0] <= last[-1] + 2 and size_of(columns[own[0]].high) == size_of(columns[last[0]].high):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _answered_alike(blocks: dict[str, list[int]], columns: list[Column]) -> list[list[str]]:
    """Blocks with the same answers in most of their rows."""
    groups: list[list[str]] = []
    for block, own in blocks.items():
        for group in groups:
            pairs = [(columns[a], columns[b]) for a, b in zip(blocks[group[0]], own)]
            alike = [same_answers(a, b) for a, b in pairs if "empty" not in (a.type, b.type)]
            if 3 * sum(alike) >= len(alike):
                group.append(block)
                break
        else:
            groups.append([block])
    return groups


def _worded_alike(blocks: list[str]) -> list[list[str]]:
    """Parted, if half or more are one sentence with a slot, as 'How do you see Acme?' is and 'How important is' not."""
    openings: dict[str, list[str]] = defaultdict(list)
    for block in blocks:
        openings[" ".join(block.casefold().split()[:2])].append(block)
    most = max(openings.values(), key=len)
    if len(most) >= len(blocks) / 2 and len(most) < len(blocks) and _share_wording(most):
        return [most, [block for block in blocks if block not in most]]
    return [blocks]


def _share_wording(blocks: list[str]) -> bool:
    return len(blocks) > 1 and len(shared_wording(blocks).split()) > 2


def _grid(sheet: Sheet, crossing: Crossing, columns: list[Column]) -> Question:
    blocks = without_shared_wording(block for block, _ in crossing.values())
    asked = [row for _, row in crossing.values()]
    rows = without_shared_wording(asked, sentences=all(re.fullmatch(r"\(.*\)|(?:\S+ ){3,}\S+\?", row) for row in asked))
    items = [Item(columns[k], rows[row], blocks[block]) for k, (block, row) in crossing.items()]
    grid = Question("", shared_wording(list(blocks)), "grid", [], analysis="panel").of(items)
    others = [column for k, column in enumerate(columns) if k not in crossing]
    typed = all(not stem_of(sheet, columns[k]) and " " not in columns[k].wording for k in crossing)
    grid.rows_are_objects, grid.why = rows_are_objects(sheet, grid, others, typed)
    return named(sheet, grid.swapped() if grid.rows_are_objects else grid)
