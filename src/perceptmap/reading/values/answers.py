"""Ratings and ticks, in numbers or in words."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...base import InputError, counted, quoted
from ...compute import Floats
from ..options import Options, items
from ..vocabulary import key
from . import words
from .block import Block, quotable
from .numerals import number, numerals
from .strays import without_strays

_REMEDY = (
    "Correct the cell, give every label from lowest to highest with --scale 'Low,Middle,High', or name the labels "
    "that mean no answer with --missing."
)


class Answer(NamedTuple):
    """A cell's number (NaN if it has none) and its words."""

    number: float
    word: str


def decode(block: Block, options: Options, notes: list[str], *, codes_may_skip: bool = False) -> Floats:
    """The block as numbers. `codes_may_skip` says that the file's numeric codes need not follow the scale."""
    table = numerals(block, options)
    used, counts = block.grid.counts(block.codes)
    labels, span = _given_scale(options)
    missing = items(options.missing, block.grid.texts[used])
    no_numbers, no_words = (
        [number(text) for text in missing],
        {key(text) for text in missing if math.isnan(number(text))},
    )
    worded = {int(k): answer_of(block.grid.texts[k]) for k in used[np.isnan(table[used])]}
    on_scale = {key(label) for label in labels}
    absent = used[np.isin(table[used], no_numbers)].tolist() + [
        k
        for k, (value, word) in worded.items()
        if value in no_numbers
        or no_words & {key(word), key(block.grid.texts[k])}
        or (words.is_no_answer(word) and key(word) not in on_scale)
    ]
    if absent:
        total = int(counts[np.isin(used, absent)].sum())
        notes.append(f"Took {counted(total, 'answer')} as missing: {quoted(block.grid.texts[absent])}.")
        table[absent] = np.nan
        worded = {k: answer for k, answer in worded.items() if k not in absent}
    if labels:
        return _by_given_scale(block, table, worded, labels, notes)
    values = _by_usual_scales(block, table, worded, notes) if worded else table[block.codes]
    return without_strays(block, values, span, notes, codes_may_skip=codes_may_skip and not worded)


def answer_of(text: str) -> Answer:
    """A text that is not just a number."""
    value, word = words.split_number(text)
    return Answer(math.nan if value is None else value, word)


def _given_scale(options: Options) -> tuple[list[str], tuple[float, float] | None]:
    """The user's labels in order, or the two ends of a numeric scale."""
    labels = items(options.scale)
    if len(labels) == 1 and (ends := re.fullmatch(r"(-?[\d.]+) ?(?:-|–|to|:) ?\+?(-?[\d.]+)", labels[0])):
        labels = list(ends.groups())
    if len(labels) == 2 and number(labels[0]) < number(labels[1]):
        return [], (number(labels[0]), number(labels[1]))
    if len(labels) == 1 or len({label.casefold() for label in labels}) < len(labels):
        raise InputError("--scale takes a range such as 1-7, or two or more different labels from lowest to highest.")
    return labels, None


def _by_given_scale(
    block: Block, table: Floats, worded: dict[int, Answer], labels: list[str], notes: list[str]
) -> Floats:
    by_number: dict[float, int] = {
        number(label): k for k, label in enumerate(labels, 1) if not math.isnan(number(label))
    }
    by_key = {key(label): k for k, label in enumerate(labels, 1)}
    by_text = {label.casefold(): k for k, label in enumerate(labels, 1)}
    points = np.full(len(table), np.nan)
    for value, point in (by_number or {float(k): k for k in by_text.values()}).items():
        points[table == value] = point
    for k, (value, word) in worded.items():
        text = block.grid.texts[k]
        points[k] = (
            by_text.get(text.casefold())
            or by_key.get(key(text))
            or by_key.get(key(word))
            or by_number.get(value)
            or np.nan
        )
    if unknown := [k for k in worded if np.isnan(points[k])]:
        raise block.error(unknown, f"is not on the scale given. {_REMEDY}")
    off_scale = np.where(np.isnan(points), table, np.nan)[block.codes]
    without_strays(block, off_scale, (np.inf, -np.inf), notes)
    notes.append(f"Recoded the answers: {', '.join(f'{label} = {k}' for k, label in enumerate(labels, 1))}.")
    return points[block.codes]


def _by_usual_scales(block: Block, table: Floats, worded: dict[int, Answer], notes: list[str]) -> Floats:
    """Columns whose words are of one family share a scale."""
    values = table[block.codes]
    columns = [block.grid.counts(column)[0].tolist() for column in block.codes.T]
    kin = {
        k: {f for f, family in enumerate(words.FAMILIES) if words.in_family(a.word, family)} for k, a in worded.items()
    }
    votes = [Counter(f for k in column if k in worded for f in kin[k]) for column in columns]
    overall = sum(votes, Counter())
    groups: dict[int | None, list[int]] = {}
    for c, (column, vote) in enumerate(zip(columns, votes)):
        own = [k for k in column if k in worded]
        if len(own) == 1 and key(worded[own[0]].word) == key(block.names[c]):
            values[block.codes[:, c] == own[0], c] = 1  # A ticked box holds its own label.
        elif own:
            groups.setdefault(max(vote, key=lambda f: (vote[f], overall[f], -f), default=None), []).append(c)
    for family, members in groups.items():
        part = block.select(members)
        answers = {k: worded.get(k, Answer(table[k], "")) for c in members for k in columns[c]}
        answers = {k: answer for k, answer in answers.items() if answer.word or not math.isnan(answer.number)}
        points = _points(part, answers, [] if family is None else words.FAMILIES[family])
        lookup = np.full(len(table), np.nan)
        lookup[list(points)] = list(points.values())
        values[:, members] = lookup[part.codes]
        recoded = sorted((points[k], answer.word) for k, answer in answers.items() if answer.word)
        listed = {key(word): f"{word if quotable(word) else 'a long label'} = {point:g}" for point, word in recoded}
        notes.append(f"Recoded the answers: {', '.join(listed.values())}.")
    return values


def _points(block: Block, answers: dict[int, Answer], family: list[list[str]]) -> dict[int, float]:
    """Each answer's number. Words decide over codes, which may run backwards or skip."""
    worded = {k: answer for k, answer in answers.items() if answer.word}
    unknown = [k for k, answer in worded.items() if not words.in_family(answer.word, family)]
    numbered = {k: answer.number for k, answer in answers.items() if not math.isnan(answer.number)}
    bare = {answer.number for answer in answers.values() if not answer.word}
    if unknown and len(numbered) == len(answers) and len(worded) - len(unknown) < max(3, len(unknown)):
        if len({(numbered[k], key(worded[k].word)) for k in worded}) > 2 * len({numbered[k] for k in worded}) + 20:
            raise block.error(unknown, f"is not a known answer. {_REMEDY}")
        return numbered
    if unknown:
        raise block.error([k for k in unknown if k not in numbered] or unknown, f"is not a known answer. {_REMEDY}")
    if len(bare) > 1 and len(numbered) < len(answers) and (len(worded) == 1 or any(value % 1 for value in bare)):
        raise block.error(list(worded), "is not a number. Correct it, or leave the cell empty if it is missing.")
    fits = []
    for scale in family:
        found = {k: words.position(answer.word, scale) for k, answer in worded.items()}
        if None not in found.values():
            fits.append((len(scale), {k: float(point or 0) - (family is words.TICKS) for k, point in found.items()}))
    fits.sort(key=lambda fit: (len(bare & set(fit[1].values())) > 0, fit[0]))
    if fits and bare and len(numbered) == len(answers):  # Only some codes have a label, such as the two ends.
        low, high = (numbered[choose(worded, key=fits[0][1].__getitem__)] for choose in (min, max))
        return {k: low + high - v if high <= v <= low else v for k, v in numbered.items()} if low > high else numbered
    for size, points in fits:
        if all(numbered[k] == points[k] for k in worded if k in numbered) and not any(size < v < 20 for v in bare):
            return numbered | points
    if fits and len(numbered) == len(answers):
        return fits[0][1]
    raise block.error(list(worded), f"is among answers that do not make one known scale. {_REMEDY}")
