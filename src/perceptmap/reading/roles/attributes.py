"""Which of a panel's columns are ratings of the objects, and which only sit beside them."""

import math
from typing import NamedTuple

import numpy as np

from ...base import InputError, Remedy, quoted
from .. import vocabulary as usual
from ..options import Options, called, items
from ..values import scales, words
from ..values.answers import answer_of
from ..values.missing_codes import MISSING_CODES, SHORT
from .entries import Entries
from .labels import changes, describes, dropped

_TEXT, _EMPTY, _PER_JUDGE = "text, not ratings", "empty", "the same in all of a judge's rows"
_QUIET = (_EMPTY, _PER_JUDGE)  # Nobody would look for these on a map.
_DOUBTFUL = "|".join(
    [
        usual.BOOKKEEPING,
        usual.REPLICATE,
        usual.OCCASION,
        usual.PERIOD,
        *usual.JUDGE,
        usual.OBJECT[2],
        usual.PERSONAL,
        "rank|rang|column\\d+",
    ]
)


class _Contents(NamedTuple):
    """How many of a column's cells are ratings or ticks; the other texts' counts by code; and the range of numbers."""

    rated: int
    ticked: int
    unknown: dict[int, int]
    low: float
    high: float


def choose_attributes(entries: Entries, options: Options) -> Entries:
    """With the attributes that the user named, or else with those that behave as ratings."""
    if (unwanted := dropped(entries.block.names, entries.sheet.found)).any():
        entries.assign(np.flatnonzero(unwanted).tolist(), "unused", "dropped on request")
        entries = entries.select(np.flatnonzero(~unwanted).tolist())
    names = entries.block.names
    if asked := items(options.attributes, names):
        if absent := [name for name in asked if not called(name, names).any()]:
            raise InputError(
                f"names no attribute {quoted(absent)}. There are {quoted(names, 30)}.", option="attributes"
            )
        kept = list(dict.fromkeys(int(called(name, names).argmax()) for name in asked))
        entries.leave_out(
            [k for k in range(len(names)) if k not in kept], "not among the attributes named", quietly=True
        )
        return entries.select(kept)
    contents = _contents(entries, options)
    reasons = _unrated(entries, contents)
    for rule in (_constant, _by_design):
        kept = [k for k in range(len(names)) if k not in reasons]
        found = {k: reason for k in kept if (reason := rule(entries, k))}
        if len(found) < len(kept) / (2 if rule is _by_design else 1):  # Otherwise that is how the ratings are.
            reasons |= found
    reasons |= _bookkeeping(entries, contents, [k for k in range(len(names)) if k not in reasons])
    wanted = entries.sheet.found.keep.among(names)
    reasons = {k: reason for k, reason in sorted(reasons.items()) if not wanted[k]}
    for reason in dict.fromkeys(reasons.values()):
        left = [k for k in reasons if reasons[k] == reason]
        keep = [Remedy("To use as attributes", keep=options.plus("keep", *(names[k] for k in left)))]
        entries.leave_out(left, reason, *keep * (reason not in (_TEXT, *_QUIET)), quietly=reason in _QUIET)
    if len(reasons) == len(names):
        raise InputError(
            f"No column holds ratings: {quoted(names)} are empty or hold text.",
            Remedy("To give the labels of a scale in words, from lowest to highest", scale=...),
            Remedy("If the cells name groups", kind="sorting"),
        )
    return entries.select([k for k in range(len(names)) if k not in reasons])


def _contents(entries: Entries, options: Options) -> list[_Contents]:
    block, texts = entries.block, entries.block.cells.texts
    given = {usual.key(label) for label in items(options.scale)} | {usual.key(str(options.yes))} - {"none"}
    columns = [
        (used[:5000], counts[:5000]) if texts.plain[used].all() else (used[:200], counts[:200])
        for used, counts in block.by_column
    ]
    numbers = [texts.numbers(used) for used, _ in columns]
    worded = [used[np.isnan(values)].tolist() for (used, _), values in zip(columns, numbers)]
    answers = {code: answer_of(texts[code]) for codes in worded for code in codes}
    few = {answers[code].word for codes in worded if len(codes) <= 15 for code in codes}
    families = [family for family in scales.families(few) if family is not scales.TICKS]
    graded = {word for word in few if any(scales.in_family(word, family) for family in families)}
    found = []
    for name, (used, counts), values in zip(block.names, columns, numbers):
        numeric = ~np.isnan(values)
        rated, ticked, unknown = int(counts[numeric].sum()), 0, {}
        for code, count in zip(used[~numeric].tolist(), counts[~numeric].tolist()):
            value, word = answers[code]
            if usual.key(word) in given or usual.key(texts[code]) in given or word in graded:
                rated += count
            elif scales.in_family(word, scales.TICKS) or usual.key(word) == usual.key(name):
                ticked += count
            elif not math.isnan(value) and (block.cells.origin == "SPSS" or len(used) <= 12):
                rated += count
            elif not words.is_no_answer(word):
                unknown[code] = count
        points = values[numeric & ~np.isin(values, MISSING_CODES)]
        found.append(
            _Contents(rated, ticked, unknown, *((points.min(), points.max()) if len(points) else (np.nan, np.nan)))
        )
    return found


def _unrated(entries: Entries, contents: list[_Contents]) -> dict[int, str]:
    """Empty columns and columns of text. Unknown labels that several columns share are a scale, to be asked about."""
    reasons, scaled, ticks, graded, binary = {}, {}, [], [], []
    for k, (rated, ticked, unknown, low, high) in enumerate(contents):
        codes = entries.block.codes[:, k]
        if not len(entries.block.by_column[k][0]):
            reasons[k] = _EMPTY
        elif sum(unknown.values()) > rated + ticked and (len(unknown) > 11 or not rated + ticked):
            reasons[k] = _PER_JUDGE if entries.repeated and describes(codes, entries.judge) else _TEXT
            if len(unknown) <= 11 and reasons[k] == _TEXT:
                scaled[k] = set(unknown)
        elif ticked and not rated and unknown and entries.repeated and describes(codes, entries.judge):
            reasons[k] = _PER_JUDGE  # Such as N, S, E and W, of which two could be no and yes.
        elif ticked and not rated:
            ticks.append(k)
        elif low >= 0 and high <= 1 and len(entries.block.by_column[k][0]) <= 3:
            binary.append(k)
        elif not (entries.repeated and describes(codes, entries.judge)):
            graded.append(k)
    for k, labels in scaled.items():
        if any(len(labels & others) > 1 for other, others in scaled.items() if other != k):
            del reasons[k]
    if graded and len(ticks) < len(contents) / 2:
        reasons |= dict.fromkeys(ticks, "yes or no among ratings")
    if len(ticks + binary) >= 5 * len(graded) and all(contents[k].high > 3 for k in graded):
        reasons = {k: reason for k, reason in reasons.items() if k not in ticks} | dict.fromkeys(
            graded, "a rating among ticks"
        )
    return reasons


def _constant(entries: Entries, column: int) -> str:
    if _is_ticks(entries, column) or (
        entries.repeated and not describes(entries.block.codes[:, column], entries.judge)
    ):
        return ""
    return (
        "the same in every row"
        if len(entries.block.by_column[column][0]) == 1
        else _PER_JUDGE
        if entries.repeated
        else ""
    )


def _by_design(entries: Entries, column: int) -> str:
    """Columns that the experimenter filled in, whatever they are called."""
    codes, (used, counts) = entries.block.codes[:, column], entries.block.by_column[column]
    if len(entries.people.labels) < 3 or counts.sum() < len(codes) or _is_ticks(entries, column):
        return ""
    graded = len(used) > 2 or (len(used) == 2 and (entries.block.cells.texts.numbers(used) > SHORT).all())
    if graded and not changes(codes, entries.object) and len(codes) >= 3 * len(entries.objects):
        return "the same for every judge of an object"
    if len(used) in (len(codes), entries.most_rows, len(entries.objects)) and len(used) >= 4 and len(codes) >= 20:
        values = np.sort(entries.block.cells.texts.numbers(used))
        if values[0] in (0, 1) and (np.diff(values) == 1).all() and _never_twice(entries, column):
            return "an order or a row number"
    return ""


def _bookkeeping(entries: Entries, contents: list[_Contents], kept: list[int]) -> dict[int, str]:
    """Columns with a name such as Time or Position that do not behave as the other answers do."""
    names = entries.block.names
    doubtful = [
        k
        for k in kept
        if usual.matches(_DOUBTFUL, names[k]) or (not entries.repeated and usual.matches(usual.BACKGROUND, names[k]))
    ]
    blinding = [k for k in kept if 100 <= contents[k].low < 300 and 700 < contents[k].high <= 999]  # three-digit codes
    numbers = entries.block.cells.texts.numbers  # Amounts are often round.
    blinding = [k for k in blinding if np.mean(numbers(entries.block.codes[:200, k]) % 10 == 0) < 0.5]
    doubtful += blinding * bool(len(blinding) == 1 and np.median([contents[k].high for k in kept]) <= 100)
    others = [contents[k] for k in kept if k not in doubtful]
    if not others or not doubtful:
        return {}
    low, high = np.fmin.reduce([other.low for other in others]), np.fmax.reduce([other.high for other in others])
    reasons, slack = {}, max(1, (high - low) / 10)
    for k in doubtful:
        own = contents[k]
        off = own.low < low - slack or own.high > high + slack * (high > 1)
        if off or (not entries.repeated and own.high - own.low <= 1 < (high - low) / 3):
            reasons[k] = "bookkeeping, and not on the scale of the answers"
        elif (
            entries.repeated and len(entries.people.labels) > 2 and (_never_twice(entries, k) or _scheduled(entries, k))
        ):
            reasons[k] = "an order or a session"
    return reasons


def _never_twice(entries: Entries, column: int) -> bool:
    """Whether no judge has a value more often than they assessed one object."""
    for rows in (slice(200), slice(None)):
        codes, judge = entries.block.codes[rows, column], entries.judge[rows].astype(np.int64)
        if np.unique(judge * (codes.max() + 1) + codes, return_counts=True)[1].max() > np.bincount(entries.pair).max():
            return False
    return True


def _scheduled(entries: Entries, column: int) -> bool:
    """Whether every judge has the same values equally often, or has them in rising order."""
    values = entries.block.cells.texts.numbers(entries.block.codes[:, column])
    order = np.argsort(entries.judge, kind="stable")
    rising = (np.diff(values[order]) >= 0) | (np.diff(entries.judge[order]) > 0)
    sums = [np.bincount(entries.judge, values**power)[np.unique(entries.judge)] for power in (1, 2)]
    return bool(rising.all() or (np.ptp(sums[0]) == 0 and np.ptp(sums[1]) == 0))


def _is_ticks(entries: Entries, column: int) -> bool:
    """Whether a column is one mark, or nothing."""
    used, counts = entries.block.by_column[column]
    if len(used) != 1 or counts[0] == len(entries.judge):
        return False
    word = answer_of(entries.block.cells.texts[used[0]]).word
    return (
        word == "1" or scales.in_family(word, scales.TICKS) or usual.key(word) == usual.key(entries.block.names[column])
    )
