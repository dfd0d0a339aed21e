"""Ratings and ticks, in numbers or in words."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...base import InputError, Remedy, counted, quoted
from ...compute import Floats, Ints
from ..cells import number
from ..findings import Findings, Scale
from ..options import Options, items
from ..vocabulary import key
from . import scales, words
from .block import Block, quotable
from .missing_codes import check_gaps, missing_codes
from .numerals import numerals

_REMEDIES = (
    Remedy("To give every label from lowest to highest", scale=...),
    Remedy("To name those that mean no answer", missing=...),
)


class Answer(NamedTuple):
    """A cell's number (NaN if it has none) and its words."""

    number: float
    word: str


def decode(block: Block, options: Options, found: Findings, *, gaps: bool = False) -> Floats:
    """The block as numbers. Unless the answers may have `gaps`, a number apart from the rest is refused."""
    table = numerals(block, options)
    labels, span = _given_scale(options)
    used = block.counts[0]
    worded = {int(k): answer_of(block.cells.texts[k]) for k in used[np.isnan(table[used])]}
    if any(block.cells.texts[k].endswith(")") for k in worded):  # Beside 'Very much (5)', (4) is no debt.
        table[[k for k in used[table[used] < 0] if block.cells.texts[k].startswith("(")]] *= -1
    absent = _no_answers(block, table, worded, options, labels)
    tell_missing(dict(zip(block.cells.texts[absent], block.counts[1][np.isin(used, absent)].tolist())), found)
    table[absent] = np.nan
    worded = {k: answer for k, answer in worded.items() if k not in absent}
    if labels:
        return _by_given_scale(block, table, worded, labels, found)
    if options.yes is not None:
        return _by_given_tick(block, table, worded, str(options.yes).removesuffix(".0"), found)
    groups = (
        _by_usual_scales(block, table, worded, options, found)
        if worded
        else [(list(range(len(block.names))), table, {})]
    )
    values = np.empty(block.codes.shape, order="F")
    for columns, points, recoded in groups:
        part = block.select(columns)
        own = _on_the_scale(
            part, points, span, options, found, gaps, found.export == "Qualtrics" and not worded, recoded
        )
        if len(groups) == 1:
            return own
        values[:, columns] = own
    return values


def _no_answers(
    block: Block, table: Floats, worded: dict[int, Answer], options: Options, labels: list[str]
) -> list[int]:
    """The codes of what the user calls missing, and of "Don't know" in its many forms."""
    used, texts = block.counts[0], block.cells.texts
    missing = items(options.missing, texts[list(worded)])
    no_numbers, no_words = (
        [value for value in map(number, missing) if not math.isnan(value)],
        {key(text) for text in missing if math.isnan(number(text))},
    )
    answers = {key(label) for label in labels}
    if any(key(answer.word) in ("applies", "applicable") for answer in worded.values()):
        answers |= {"doesnotapply", "notapplicable"}
    return sorted(
        used[np.isin(table[used], no_numbers)].tolist()
        + [
            k
            for k, (value, word) in worded.items()
            if value in no_numbers
            or no_words & {key(word), key(texts[k])}
            or (words.is_no_answer(word) and key(word) not in answers)
        ]
    )


def tell_missing(counts: dict[str, int], found: Findings, why: str = "", *remedies: Remedy) -> None:
    """Say how often each label or code was taken as missing."""
    if counts:
        counts = sum(
            (Counter({text if quotable(text) else "other words": n}) for text, n in counts.items()), Counter[str]()
        )
        found.missing.update(counts)
        found.change(f"Took {counted(sum(counts.values()), 'answer')} as missing: {quoted(counts)}{why}.", *remedies)


def _on_the_scale(
    block: Block,
    table: Floats,
    span: tuple[float, float] | None,
    options: Options,
    found: Findings,
    gaps: bool,
    codes_may_skip: bool,
    recoded: dict[str, float],
) -> Floats:
    """The values without missing codes. The scale is entered in the findings."""
    values, (used, uses) = table.take(block.codes.T).T, block.counts
    points, counts = _tally(table[used], uses)
    if (absent := missing_codes(block, values, points, span)) is not None:
        codes, lost = np.unique(values[absent], return_counts=True)
        kept = Remedy("To keep them", scale=f"{points[0]:g} to {points[-1]:g}")
        tell_missing(
            {f"{code:g}": n for code, n in zip(codes, lost.tolist())}, found, ", off the scale", *[kept] * (not span)
        )
        values[absent] = np.nan
        counts[np.isin(points, codes)] -= lost
        points, counts = points[counts > 0], counts[counts > 0]
    if not (span or gaps):
        check_gaps(block, values, points, counts, options, codes_may_skip)
    if len(points):
        found.scales.append(Scale(block.names, *(span or (float(points[0]), float(points[-1]))), recoded))
    return values


def _tally(values: Floats, counts: Ints) -> tuple[Floats, Ints]:
    given = ~np.isnan(values)
    points, where = np.unique(values[given], return_inverse=True)
    return points, np.bincount(where, counts[given], len(points)).astype(np.intp)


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
        raise InputError("takes a range such as 1-7, or different labels from lowest to highest.", option="scale")
    return labels, None


def _by_given_scale(
    block: Block, table: Floats, worded: dict[int, Answer], labels: list[str], found: Findings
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
        text = block.cells.texts[k]
        points[k] = (
            by_text.get(text.casefold())
            or by_key.get(key(text))
            or by_key.get(key(word))
            or by_number.get(value)
            or np.nan
        )
    if unknown := [k for k in worded if np.isnan(points[k])]:
        raise block.error(unknown, "is not on the scale given. Correct it if it is mistyped.", *_REMEDIES)
    off_scale = np.where(np.isnan(points), table, np.nan)
    _on_the_scale(block, off_scale, (np.inf, -np.inf), Options(), found, True, False, {})
    found.scales.append(
        Scale(block.names, 1, len(labels), _tell_recoded({label: k for k, label in enumerate(labels, 1)}, found))
    )
    return points[block.codes]


def _by_given_tick(block: Block, table: Floats, worded: dict[int, Answer], yes: str, found: Findings) -> Floats:
    ticked = table == number(yes)
    for k, (value, word) in worded.items():
        ticked[k], table[k] = value == number(yes) or key(yes) in (key(word), key(block.cells.texts[k])), 0
    if not ticked.any():
        raise InputError(f"names no answer in the file: '{yes}'.", option="yes")
    found.scales.append(Scale(block.names, 0, 1, _tell_recoded({yes: 1, "any other answer": 0}, found)))
    return np.where(np.isnan(table), np.nan, ticked)[block.codes]


def _tell_recoded(recoded: dict[str, float], found: Findings, changed: bool = True) -> dict[str, float]:
    if recoded:
        tell = found.change if changed else found.detail
        tell(f"Coded the answers: {', '.join(f'{label} = {point:g}' for label, point in recoded.items())}.")
    return recoded


def _by_usual_scales(
    block: Block, table: Floats, worded: dict[int, Answer], options: Options, found: Findings
) -> list[tuple[list[int], Floats, dict[str, float]]]:
    """The columns that share a scale, as their words are of one family; its value for each code; and its labels."""
    columns = [used.tolist() for used, _ in block.by_column]
    families = scales.families(answer.word for answer in worded.values())
    kin = {k: {f for f, family in enumerate(families) if scales.in_family(a.word, family)} for k, a in worded.items()}
    votes = [Counter(f for k in column if k in worded for f in kin[k]) for column in columns]
    overall = sum(votes, Counter())
    groups: dict[int | str | None, list[int]] = {}
    for c, (column, vote) in enumerate(zip(columns, votes)):
        own = [k for k in column if k in worded]
        if len(own) == 1 and key(worded[own[0]].word) == key(block.names[c]):
            groups.setdefault("own label", []).append(c)  # A ticked box holds it.
        else:
            groups.setdefault(
                max(vote, key=lambda f: (vote[f], overall[f], families[f] is scales.TICKS, -f), default=None)
                if own
                else "numbers",
                [],
            ).append(c)
    decoded = []
    for family, members in groups.items():
        answers = {k: worded.get(k, Answer(table[k], "")) for c in members for k in columns[c]}
        answers = {k: answer for k, answer in answers.items() if answer.word or not math.isnan(answer.number)}
        if isinstance(family, str):
            points, recoded = {k: 1 if answer.word else answer.number for k, answer in answers.items()}, {}
        else:
            points = _points(block.select(members), answers, () if family is None else families[family], options)
            labelled = sorted((points[k], answer.word) for k, answer in answers.items() if answer.word)
            recoded = dict(
                {key(word): (word if quotable(word) else f"label {at:g}", at) for at, word in labelled}.values()
            )
            _tell_recoded(
                recoded, found, family is None or any(points[k] != answer.number for k, answer in answers.items())
            )
        lookup = np.full(len(table), np.nan)
        lookup[list(points)] = list(points.values())
        decoded.append((members, lookup, recoded))
    return decoded


def _points(block: Block, answers: dict[int, Answer], family: scales.Family, options: Options) -> dict[int, float]:
    """Each answer's number. Words decide over codes, which may run backwards or skip."""
    worded = {k: answer for k, answer in answers.items() if answer.word}
    unknown = [k for k, answer in worded.items() if not scales.in_family(answer.word, family)]
    numbered = {k: answer.number for k, answer in answers.items() if not math.isnan(answer.number)}
    bare = {answer.number for answer in answers.values() if not answer.word}
    if (
        len(answers) == len(worded) == 2
        and (unknown or not family)
        and (ticks := _yes_and_no(worded, numbered, options))
    ):
        return ticks
    if unknown and len(numbered) == len(answers) and len(worded) - len(unknown) < max(3, len(unknown)):
        if len({(numbered[k], key(worded[k].word)) for k in worded}) > 2 * len({numbered[k] for k in worded}) + 20:
            raise block.error(unknown, "is not a known answer.", *_REMEDIES)
        # In any language, a scale rises from the end that says no.
        first, last = (choose(worded, key=numbered.__getitem__) for choose in (min, max))
        low, high = numbered[first], numbered[last]
        ends = (low, high) == (min(numbered.values()), max(numbered.values())) and high - low < len(numbered) + 2
        denied = [k for k in worded if words.denies(worded[k].word)]
        backwards = (
            ends
            and last in denied
            and first not in denied
            and (len(worded) == 2 or high - 1 in map(numbered.get, denied))
        )
        return {k: low + high - value for k, value in numbered.items()} if backwards else numbered
    if unknown:
        raise block.error([k for k in unknown if k not in numbered] or unknown, "is not a known answer.", *_REMEDIES)
    if len(bare) > 1 and len(numbered) < len(answers) and (len(worded) == 1 or any(value % 1 for value in bare)):
        raise block.error(list(worded), "is not a number. Correct it, or leave the cell empty if it is missing.")
    if family is scales.TICKS and len(bare) == len(worded) == 1 and len(numbered) == 2:  # Only one code has a label.
        tick = float(scales.position(next(iter(worded.values())).word, family[0]) == 2)
        return {k: tick if k in worded else 1 - tick for k in answers}
    fits = []
    for scale in family:
        found = {k: scales.position(answer.word, scale) for k, answer in worded.items()}
        if None not in found.values():
            fits.append((len(scale), {k: float(point or 0) - (family is scales.TICKS) for k, point in found.items()}))
    fits.sort(key=lambda fit: (-len(set(fit[1].values())), len(bare & set(fit[1].values())) > 0, fit[0]))
    if fits and bare and len(numbered) == len(answers):  # Only some codes have a label, such as the two ends.
        low, high = (numbered[choose(worded, key=fits[0][1].__getitem__)] for choose in (min, max))
        return {k: low + high - v if high <= v <= low else v for k, v in numbered.items()} if low > high else numbered
    for size, points in fits:
        if all(numbered[k] == points[k] for k in worded if k in numbered) and not any(size < v < 20 for v in bare):
            return numbered | points
    if len(numbered) == len(answers):
        return fits[0][1] if fits else numbered
    raise block.error(list(worded), "is among answers that do not make one known scale.", *_REMEDIES)


def _yes_and_no(worded: dict[int, Answer], numbered: dict[int, float], options: Options) -> dict[int, float]:
    """Two labels, of which one may deny the other. If nothing tells which is the tick, the user is asked."""
    denies = {k: words.denies(answer.word) for k, answer in worded.items()}
    if sum(denies.values()) == 1:
        return {k: float(not denied) for k, denied in denies.items()}
    labels = [answer.word for answer in worded.values()]
    if sorted(numbered.values()) == [0, 1] or options.kind == "ratings" or not all(map(quotable, labels)):
        return {}
    raise InputError(
        f"The answers are {quoted(labels)}, and nothing tells which is the higher.",
        *(Remedy(f"If '{label}' means yes", yes=label) for label in labels),
    )
