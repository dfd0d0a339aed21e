"""Which columns are ratings of the objects, and which only sit beside them."""

import math
import re

import numpy as np

from ...base import InputError, quoted
from .. import vocabulary as usual
from ..options import Options, items
from ..values import numerals, words
from ..values.answers import answer_of
from .entries import Entries
from .people import varies

_TEXT, _EMPTY = "as text, not ratings", "as empty"


def choose_attributes(entries: Entries, options: Options) -> Entries:
    """With the attributes that the user named, or else with those that behave as ratings."""
    names = entries.block.names
    if asked := items(options.attributes, names):
        by_name = {usual.key(name): k for k, name in enumerate(names)}
        if absent := [name for name in asked if usual.key(name) not in by_name]:
            raise InputError(f"There is no attribute {quoted(absent)} (--attributes). There are {quoted(names, 30)}.")
        kept = list(dict.fromkeys(names.index(n) if n in names else by_name[usual.key(n)] for n in asked))
        reasons = {k: "as not among --attributes" for k in range(len(names)) if k not in kept}
    else:
        reasons = _unrated(entries, options)
        for rule in (_constant, _by_design):
            kept = [k for k in range(len(names)) if k not in reasons]
            found = {k: reason for k in kept if (reason := rule(entries, k))}
            if len(found) < len(kept) / (2 if rule is _by_design else 1):  # Otherwise that is how the ratings are.
                reasons |= found
        kept = [k for k in range(len(names)) if k not in reasons]
    for reason in dict.fromkeys(reasons.values()):
        left = quoted((names[k] for k in sorted(reasons) if reasons[k] == reason), 20)
        entries.sheet.notes.append(f"Left out {reason}: {left}.")
    if not kept:
        raise InputError(
            f"No column holds ratings: {quoted(names)} are empty or hold text. Name the attributes with --attributes, "
            "give the labels of a scale in words with --scale, or use --kind sorting if the cells name groups."
        )
    return entries.select(kept)


def _unrated(entries: Entries, options: Options) -> dict[int, str]:
    """Empty columns and columns of text. Unknown labels that several columns share are a scale, to be asked about."""
    block, texts = entries.block, entries.block.grid.texts
    table = numerals(block, options)
    given = {usual.key(label) for label in items(options.scale)}
    rated = [point for family in words.FAMILIES if family is not words.TICKS for scale in family for point in scale]
    on_scale = re.compile("|".join(rated)).fullmatch
    reasons, unknown, ticks, graded = {}, {}, [], False
    for k, name in enumerate(block.names):
        used, counts = block.grid.counts(block.codes[:, k])
        numeric = ~np.isnan(table[used])
        known, odd, ticked = int(counts[numeric].sum()), {}, 0
        for code, count in zip(used[~numeric].tolist(), counts[~numeric].tolist()):
            value, word = answer_of(texts[code])
            if usual.key(word) in given or usual.key(texts[code]) in given or on_scale(usual.key(word)):
                known += count
            elif words.in_family(word, words.TICKS) or usual.key(word) == usual.key(name):
                ticked += count
            elif not math.isnan(value) and (block.grid.origin == "SPSS" or len(used) <= 12):
                known += count
            elif not words.is_no_answer(word):
                odd[code] = count
        if not len(used):
            reasons[k] = _EMPTY
        elif sum(odd.values()) > known + ticked and (len(odd) > 11 or not known + ticked):
            reasons[k] = _TEXT
            if len(odd) <= 11 and varies(block.codes[:, k], entries.judge).any():
                unknown[k] = set(odd)
        elif ticked and not known:
            ticks.append(k)
        else:
            binary = numeric.all() and set(table[used]) <= {0, 1}
            graded = graded or (not binary and bool(varies(block.codes[:, k], entries.judge).any()))
    for k, labels in unknown.items():
        if any(len(labels & others) > 1 for other, others in unknown.items() if other != k):
            del reasons[k]
    if graded and len(ticks) < len(block.names) / 2:
        reasons |= dict.fromkeys(ticks, "as yes or no among ratings")
    return reasons


def _constant(entries: Entries, column: int) -> str:
    codes = entries.block.codes[:, column]
    # The first rows nearly always show that a column varies.
    if any(varies(codes[:rows], entries.judge[:rows]).any() for rows in (200, None)) or _is_ticks(entries, column):
        return ""
    filled = codes[codes > 0]
    return "as the same in every row" if (filled == filled[0]).all() else "as the same in all of a judge's rows"


def _by_design(entries: Entries, column: int) -> str:
    """Columns that the experimenter filled in, whatever they are called."""
    codes, judges = entries.block.codes[:, column], len(entries.people.labels)
    if judges < 3 or not codes.all() or _is_ticks(entries, column):
        return ""
    size = len(entries.block.grid.counts(codes)[0])
    if size > 2 and not varies(codes, entries.object).any() and len(codes) >= 3 * len(entries.objects):
        return "as the same for every judge of an object"
    longest = int(np.bincount(entries.judge).max())
    if size in (len(codes), longest, len(entries.objects)) and size >= 4 and len(codes) >= 20:
        texts = set(entries.block.grid.texts[np.unique(codes)])
        counts_up = any(texts == {str(k + start) for k in range(size)} for start in (0, 1))
        repeats = np.bincount(entries.pair).max() if size == len(entries.objects) else 1
        cells = np.unique(entries.judge.astype(np.int64) * (codes.max() + 1) + codes, return_counts=True)[1]
        if counts_up and cells.max() <= repeats:
            return "as an order or a row number"
    return ""


def _is_ticks(entries: Entries, column: int) -> bool:
    """Whether a column is one mark, or nothing."""
    codes = entries.block.codes[:, column]
    mark = codes.max()
    if codes.all() or ((codes != mark) & (codes > 0)).any():
        return False
    word = answer_of(entries.block.grid.texts[mark]).word
    return (
        word == "1" or words.in_family(word, words.TICKS) or usual.key(word) == usual.key(entries.block.names[column])
    )
