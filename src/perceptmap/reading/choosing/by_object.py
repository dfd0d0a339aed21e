"""A row for each object, and columns for each judge: napping, free sorting and free-choice profiling."""

import re

import numpy as np

from perceptmap.data.panel import MAX_OBJECTS
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import BLOCK_MARK, is_number, number
from perceptmap.reading.questions import Column, Item
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import distinct
from perceptmap.reading.values import scales

from .answers import choose_answers
from .roles import assign, assign_items, leave_the_rest
from .stacked import numbers_coding

_AXIS = r"(?:coord)?(?P<axis>[xy]|(?:d|dim)[ ._]?[12])"
_AXIS_AND_JUDGE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"(?P<judge>.+?)(?:[-_. ›]+|(?<=\d)){_AXIS}", rf"{_AXIS}(?:[-_. ›]+|(?=\d)|$)(?P<judge>.*)")
]


def choose_by_object(sheet: Sheet, columns: list[Column]) -> bool:
    """If the headings name judges. In this layout an item's `object` is its judge."""
    options, recipe = sheet.options, sheet.findings.recipe
    named = (
        sheet.all_named(options.object, "object")
        or [k for k in sheet.find(*usual.OBJECT) if sheet.levels(k) == len(sheet)][:1]
    )
    forced = options.layout == "objects" or options.kind in ("sorting", "free-choice")
    certain, label = forced or bool(named), named or [0]
    respondents = options.judge or sheet.find(*usual.JUDGE, usual.PERSONAL, among=label)
    headed = [column for column in columns if column.at not in label and column.wording]
    sentences = np.median([column.wording.count(" ") for column in headed] or [0]) > 5
    if ((respondents or sentences) and options.layout != "objects") or len(headed) < 2 or len(sheet) < 3:
        return False
    # With nothing to say that the rows are objects, they must be few and have names, and the cells be no counts.
    few = sheet.levels(label[0]) == len(sheet) <= MAX_OBJECTS and not is_number(sheet.body.line(0)[label[0]])
    likely = certain or (few and not any(column.high > 150 for column in headed))
    coded = [column for column in headed if usual.matches(usual.NUMBERED_JUDGE, column.wording)]
    by_name = len(coded) >= 0.8 * len(headed) and not forced
    own = coded if by_name else headed
    judges = distinct(column.wording for column in own)
    may_be_sorting = certain or by_name or (likely and not sheet.header.names[label[0]])

    def begin(what: str) -> None:
        recipe.layout = "objects"
        recipe.say(f"A row for each object, and {what} for each judge.", severity="detail")
        assign(sheet, label, "object", "names the objects")

    if options.kind in (None, "coordinates") and (items := _napping(headed)):
        begin("two columns")
        recipe.kind = "coordinates"
        recipe.coded(assign_items(sheet, items, "answer", "positions on a sheet"), numbers_coding(sheet))
        last = {item.object: item.column.at for item in sorted(items, key=lambda item: item.column.at)}
        after = {column.at - 1: column for column in headed if column not in [item.column for item in items]}
        said = [Item(after[k], "words", judge) for judge, k in last.items() if k in after]
        assign_items(sheet, said if len(said) >= max(2, len(last) / 2) else [], "words", "describes the objects")
    elif options.kind != "sorting" and (items := _profiles(headed, certain, likely, forced or bool(options.kind))):
        begin("a block of columns")
        choose_answers(sheet, items, [], [], [*map(str, sheet.labels(label[0])[1])])
        shared = len(items) >= 0.8 * len({item.object for item in items}) * len({item.attribute for item in items})
        recipe.kind = options.kind or (recipe.kind if shared else "free-choice")
    elif options.kind == "sorting" or (not options.kind and may_be_sorting and _are_groups(sheet, own, by_name)):
        begin("a column of groups")
        recipe.kind = "sorting"
        assign_items(
            sheet, [Item(c, "group", judge) for c, judge in zip(own, judges)], "answer", "the groups of a sorting"
        )
    elif forced or (certain and options.kind):
        begin("one column")
        items = [Item(column, "Liking", judge) for column, judge in zip(own, judges)]
        choose_answers(sheet, items, [], [], [*map(str, sheet.labels(label[0])[1])])
    else:
        return False
    leave_the_rest(sheet, columns, {column.at: "no judge's column" for column in columns})
    return True


def _napping(columns: list[Column]) -> list[Item]:
    for pattern in _AXIS_AND_JUDGE:
        found = {column: match for column in columns if (match := pattern.fullmatch(column.wording))}
        axes = ["x" if match["axis"][-1] in "xX1" else "y" for match in found.values()]
        if len(found) >= max(4, len(columns) * 2 / 3 - 2) and axes.count("x") == axes.count("y"):
            judges = [match["judge"] for match in found.values()]
            if not all(judges):  # X, Y, X, Y, ...
                judges = [str(axes[: k + 1].count(axis)) for k, axis in enumerate(axes)]
            return sorted(map(Item, found, axes, judges), key=lambda item: item.attribute)
    return []


def _profiles(columns: list[Column], certain: bool, likely: bool, asked: bool) -> list[Item]:
    """Headings such as 'J1-malt'. Where the rows might be respondents, the first parts must look like judges."""
    for joint in (BLOCK_MARK, r"(?<=\d)[-_.: ]+", r"\s*[-–:]\s*", "_+", r"\."):
        parts = [re.split(joint, column.wording, maxsplit=1) for column in columns]
        if all(len(own) == 2 and all(own) for own in parts):
            judges, names = ({usual.key(own[side]) for own in parts} for side in (0, 1))
            by_name = all(usual.matches(usual.NUMBERED_JUDGE, judge) for judge in judges)
            ragged = likely and len(judges) * len(names) > 2 * len(parts)
            if 2 <= len(judges) <= len(parts) / (1 if asked else 2) and (certain or by_name or ragged):
                spelling: dict[str, str] = {}
                return [
                    Item(c, spelling.setdefault(usual.key(name), name), judge)
                    for c, (judge, name) in zip(columns, parts)
                ]
    return []


def _are_groups(sheet: Sheet, columns: list[Column], by_name: bool) -> bool:
    """Whether the columns hold words, or numbers that count up from 1, and fewer of them than there are objects."""
    groups = [sheet.texts(column.at) for column in columns]
    if len(sheet) > MAX_OBJECTS or np.mean([len(set(map(str.casefold, own))) < len(sheet) for own in groups]) < 0.8:
        return False
    worded = [not all(map(is_number, own)) for own in groups]
    counting = [any({*map(number, own)} == {*range(start, len(own) + start)} for start in (0, 1)) for own in groups]
    texts = {text for own in groups for text in own}
    if {*map(number, texts)} <= {0, 1} or scales.fits(texts) or scales.are_all(texts, scales.TICKS):
        return False
    # Ratings on a short scale count up from 1 too, but to much the same top in every column.
    tops = len({len(own) for own in groups})
    enough = all(worded) or (tops > 1 or len(columns) < 5 or len(sheet) < 10 if by_name else tops > 2)
    return enough and bool(np.mean(np.logical_or(worded, counting)) >= (0.9 if by_name else 1))
