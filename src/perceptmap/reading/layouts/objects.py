"""A row for each object, and columns for each judge: napping, free sorting and free-choice profiling."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...data import Panel
from ...data.panel import MAX_OBJECTS
from .. import vocabulary as usual
from ..building.panels import placed_panel, rated_panel, sorted_panel
from ..cells import BLOCK_MARK, Sheet, is_number, number
from ..cells.sheet import distinct
from ..options import Options
from ..roles.entries import Entries
from ..roles.given_names import are_given_names
from ..roles.labels import joined_labels
from ..roles.people import People
from ..values import scales
from .headings import Crossing
from .respondents import column_grid

_AXIS = r"(?:coord)?(?P<axis>[xy]|(?:d|dim)[ ._]?[12])"
_AXIS_AND_JUDGE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"(?P<judge>.+?)(?:[-_. ›]+|(?<=\d)){_AXIS}", rf"{_AXIS}(?:[-_. ›]+|(?=\d)|$)(?P<judge>.*)")
]


def read_objects(sheet: Sheet, options: Options) -> Panel | None:
    """The panel, if the headings name judges."""
    named = sheet.all_named(options.object, "object") or sheet.find(*usual.OBJECT)[:1]
    forced = options.layout == "objects" or options.kind in ("sorting", "free-choice")
    certain, label = forced or bool(named), named or [0]
    respondents = options.judge or sheet.find(*usual.JUDGE, usual.PERSONAL, usual.TIMESTAMP, among=label)
    headings = {k: sheet.wording[k] for k in sheet.free() if k not in label and sheet.wording[k]}
    if (respondents and options.layout != "objects") or len(headings) < 2 or len(sheet) < 3:
        return None
    if options.kind in (None, "coordinates") and (crossing := _napping(headings)):
        last = {judge: k for k, (judge, _) in sorted(crossing.items())}
        said = {k + 1: (judge, "words") for judge, k in last.items() if k + 1 in headings.keys() - crossing.keys()}
        if len(said) < max(2, len(last) / 2):
            return placed_panel(_entries(sheet, label, crossing, "two columns", options), options)
        entries = _entries(sheet, label, crossing | said, "two columns and one of words", options)
        entries.assign([2], "words", "describes the objects")
        return placed_panel(entries.select([0, 1]), options, entries.select([2]))
    # With nothing to say that the rows are objects, they must be few and have names, and the cells be no counts.
    likely = certain or (
        len(sheet) <= MAX_OBJECTS
        and not is_number(sheet.body.line(0)[label[0]])
        and not (sheet.body.texts.numbers(sheet.body.codes[:, list(headings)]) > 150).any()
    )
    if options.kind != "sorting" and (crossing := _profiles(headings, certain, likely, forced or bool(options.kind))):
        return rated_panel(_entries(sheet, label, crossing, "a block of columns", options), options)
    coded = {k: text for k, text in headings.items() if usual.matches(usual.NUMBERED_JUDGE, text)}
    coded = headings if are_given_names(list(headings.values())[:50], alone=True) else coded
    if by_name := len(coded) >= 0.8 * len(headings) and not forced:
        headings = coded
    judges = dict(zip(headings, distinct(headings.values())))
    if options.kind == "sorting" or (
        not options.kind
        and (certain or by_name or (likely and not sheet.names[label[0]]))
        and _sorted(sheet, list(headings), by_name)
    ):
        return sorted_panel(
            _entries(sheet, label, {k: (j, "group") for k, j in judges.items()}, "a column of groups", options), options
        )
    if forced or (certain and options.kind):
        return rated_panel(
            _entries(sheet, label, {k: (j, "rating") for k, j in judges.items()}, "one column", options), options
        )
    return None


def _napping(headings: dict[int, str]) -> Crossing | None:
    for pattern in _AXIS_AND_JUDGE:
        found = {k: match for k, text in headings.items() if (match := pattern.fullmatch(text))}
        axes = ["x" if match["axis"][-1] in "xX1" else "y" for match in found.values()]
        if len(found) >= max(4, len(headings) * 2 / 3 - 2) and axes.count("x") == axes.count("y"):
            judges = [match["judge"] for match in found.values()]
            if not all(judges):  # X, Y, X, Y, ...
                judges = [str(axes[: k + 1].count(axis)) for k, axis in enumerate(axes)]
            return dict(sorted(zip(found, zip(judges, axes)), key=lambda column: column[1][1]))
    return None


def _profiles(headings: dict[int, str], certain: bool, likely: bool, asked: bool) -> Crossing | None:
    """Headings such as 'J1-malt'. Where the rows might be respondents, the first parts must look like judges."""
    for joint in (BLOCK_MARK, r"(?<=\d)[-_.: ]+", r"\s*[-–:]\s*", "_+", r"\."):
        parts = {k: re.split(joint, text, maxsplit=1) for k, text in headings.items()}
        if all(len(own) == 2 and all(own) for own in parts.values()):
            judges, names = ({usual.key(own[side]) for own in parts.values()} for side in (0, 1))
            by_name = all(usual.matches(usual.NUMBERED_JUDGE, judge) for judge in judges)
            ragged = likely and len(judges) * len(names) > 2 * len(parts)
            if 2 <= len(judges) <= len(parts) / (1 if asked else 2) and (certain or by_name or ragged):
                spelling: dict[str, str] = {}
                return {k: (judge, spelling.setdefault(usual.key(name), name)) for k, (judge, name) in parts.items()}
    return None


def _sorted(sheet: Sheet, columns: list[int], by_name: bool) -> bool:
    """Whether the columns hold groups: words, or numbers that count up from 1, and fewer than the objects."""
    groups = [sheet.texts(k) for k in columns]
    if len(sheet) > MAX_OBJECTS or np.mean([len(set(map(str.casefold, own))) < len(sheet) for own in groups]) < 0.8:
        return False
    worded = [not all(map(is_number, own)) for own in groups]
    counting = [any({*map(number, own)} == {*range(start, len(own) + start)} for start in (0, 1)) for own in groups]
    texts = {text for own in groups for text in own}
    if {*map(number, texts)} <= {0, 1} or any(
        all(scales.in_family(text, family) for text in texts) for family in scales.families(texts)
    ):
        return False
    # Ratings on a short scale count up from 1 too, but to much the same top in every column.
    tops = len({len(own) for own in groups})
    enough = all(worded) or (tops > 1 or len(columns) < 5 or len(sheet) < 10 if by_name else tops > 2)
    return enough and bool(np.mean(np.logical_or(worded, counting)) >= (0.9 if by_name else 1))


def _entries(sheet: Sheet, label: list[int], crossing: Crossing, what: str, options: Options) -> Entries:
    found = sheet.found
    found.layout = "objects"
    found.detail(f"A row for each object, and {what} for each judge.")
    of_row, objects = joined_labels(sheet, label)
    judges, names = (pd.Index([parts[side] for parts in crossing.values()]).unique() for side in (0, 1))
    judge, rows = np.repeat(np.arange(len(judges)), len(sheet)), np.tile(np.arange(len(sheet)), len(judges))
    people = People.named(judge, judges, options, found)
    if people.labels is not judges:
        found.named_people = set(range(len(sheet.names))) - set(label)
    sheet.assign(label, "object", "names the objects")
    sheet.leave_out([k for k in sheet.free() if k not in crossing], "no judge's column")
    columns = column_grid(sheet, crossing, judges, names)
    entries = Entries.gather(
        sheet, people, objects, (judge, of_row[rows]), names.tolist(), rows[:, None], columns, judge
    )
    return replace(entries, rows=rows, by_judge=True)
