"""Which number each answer stands for. Words decide over codes, which may run backwards or skip."""

import math
import re
from collections import defaultdict

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Floats
from perceptmap.reading.applying.answers import answer_block
from perceptmap.reading.cells import number
from perceptmap.reading.cells.texts import spelled
from perceptmap.reading.options import Options, is_none, items
from perceptmap.reading.questions import Column
from perceptmap.reading.questions.profiles import real_answers, same_answers
from perceptmap.reading.recipe import Coding, Use
from perceptmap.reading.sheets import Block, Sheet
from perceptmap.reading.sheets.block import quotable
from perceptmap.reading.values import scales
from perceptmap.reading.values.words import MISSING_CODES, Answer, denies
from perceptmap.reading.vocabulary import key

_ANY_ORDER = Remedy("To give every label from lowest to highest", scale=...)
_NO_ANSWER = Remedy("To name those that mean no answer", missing=...)


def choose_codings(sheet: Sheet, uses: list[Use], columns: list[Column], *, beside: bool = False) -> None:
    """A coding for each set of columns on one scale. A scale given in numbers is not for those `beside`."""
    by_attribute: dict[str, list[int]] = defaultdict(list)
    for k, use in enumerate(uses):
        by_attribute[use.attribute].append(k)
    ticked = {name: all(columns[k].type in ("tick", "empty") for k in own) for name, own in by_attribute.items()}
    # Among the ratings of a stacked file, an attribute that is hardly present is no tick.
    apart = all(ticked.values()) or any(use.object or column.labels for use, column in zip(uses, columns))
    groups: dict[str, list[int]] = defaultdict(list)
    for k, (use, column) in enumerate(zip(uses, columns)):
        if ticked[use.attribute] and apart and sheet.options.kind != "ratings":
            groups["ticks"].append(k)
        elif column.labels:
            alike = (name for name, own in groups.items() if name.isdigit() and same_answers(column, columns[own[0]]))
            groups[next(alike, str(k))].append(k)
        else:
            groups["numbers"].append(k)
    if len(worded := [name for name in groups if name.isdigit()]) == 1 and _have_numbers(
        sheet, columns, groups[worded[0]]
    ):
        groups[worded[0]] += groups.pop("numbers", [])  # Only the ends have labels, and some items reach neither.
    for name, own in groups.items():
        block = answer_block(sheet, [uses[k] for k in own])
        coding = _ticks(sheet, block, [columns[k] for k in own]) if name == "ticks" else None
        sheet.findings.recipe.coded(
            [uses[k] for k in own], coding or _ratings(sheet, block, [columns[k] for k in own], beside)
        )


def missing_codes(points: Floats) -> list[str]:
    """The usual codes among some rising values that lie outside the scale which the others share."""
    coded = np.isin(points, MISSING_CODES)
    if coded.all() or not coded.any():
        return []
    low, high = points[~coded][[0, -1]]
    reach = next(k for k in range(len(points) + 1) if -k - 1 not in points)  # of an unbroken run from -1 down
    # A scale that runs below 0 runs about as far above it: -1 is an answer beside 1, and a code beside 10.
    two_sided = low < 0 or reach >= high - (0 in points)
    below = points < (min(2 * low - 1, -reach) if two_sided else 0)
    return [*map(spelled, points[coded & (below | (points > high + 2 * max(high - low, 10)))])]


def given_scale(options: Options) -> tuple[list[str], list[float]]:
    """The user's labels in order, or the two ends of a numeric scale."""
    labels = [] if is_none(options.scale) else items(options.scale)
    if len(labels) == 1 and (ends := re.fullmatch(r"(-?[\d.]+) ?(?:-|–|to|:) ?\+?(-?[\d.]+)", labels[0])):
        labels = list(ends.groups())
    if len(labels) == 2 and number(labels[0]) < number(labels[1]):
        return [], [number(labels[0]), number(labels[1])]
    if len(labels) == 1 or len({label.casefold() for label in labels}) < len(labels):
        raise InputError("takes a range such as 1-7, or different labels from lowest to highest.", option="scale")
    return labels, []


def _contents(sheet: Sheet, block: Block) -> tuple[Floats, dict[str, Answer], list[str]]:
    """A block's bare numbers, rising; its answers in words; and what the user calls missing."""
    used, texts = block.counts[0], sheet.body.texts
    numbers, words = texts.numbers(used), texts[used[~texts.plain[used]][:500]].tolist()
    missing = items(sheet.options.missing, words)
    bare = np.setdiff1d(numbers[~np.isnan(numbers)], [number(text) for text in missing])
    return bare, real_answers(words, sheet.options), missing


def _have_numbers(sheet: Sheet, columns: list[Column], group: list[int]) -> bool:
    return any(sheet.body.texts.plain[sheet.body.counts_in(columns[k].at)[0]].any() for k in group)


def _ticks(sheet: Sheet, block: Block, columns: list[Column]) -> Coding | None:
    """Zeros and ones, yes and no, or in each column one mark of its own. Qualtrics writes -99 for a box left empty."""
    bare, answers, missing = _contents(sheet, block)
    unticked = {"-99": 0.0} if -99 in bare else {}
    absent = missing_codes(bare := bare[bare != -99])
    bare = np.setdiff1d(bare, [*map(float, absent)])
    words = {answer.word for answer in answers.values()}
    if sheet.options.yes is not None and not any(column.choice for column in columns):
        return None
    if set(bare) <= {0, 1} and (not words or scales.are_all(words, scales.TICKS)):
        labels = {word: scales.tick_of(word) for word in sorted(words, key=scales.tick_of)}
        if not bare.size or not any(answer.number in bare for answer in answers.values()):
            return Coding("ticks", labels, unticked, missing + absent)
    marks = (len(set(sheet.texts(column.at)) - {"0", "-", "-99", *missing, *absent}) for column in columns)
    if any(column.choice for column in columns) or max(marks) == 1:
        return Coding("marks", {}, unticked, missing + absent)
    return None


def _ratings(sheet: Sheet, block: Block, columns: list[Column], beside: bool) -> Coding:
    options = sheet.options
    bare, answers, missing = _contents(sheet, block)
    labels, span = given_scale(options)
    words = {key(text) for text, answer in answers.items() for text in (text, answer.word)}
    if words & set(map(key, labels)) or (
        labels and not beside and (not answers or not any(map(str.isalpha, "".join(labels))))
    ):
        points = {label: float(k) for k, label in enumerate(labels, 1)}
        codes = {spelled(number(label)): k for label, k in points.items() if not math.isnan(number(label))}
        worded = {label: k for label, k in points.items() if math.isnan(number(label))}
        absent = [spelled(value) for value in bare if value in MISSING_CODES and spelled(value) not in codes]
        return Coding("ratings", worded, codes, missing + absent, [1, len(labels)])
    if options.yes is not None and not beside and _names_a_tick(str(options.yes), bare, answers):
        ticks, yes = Coding("ticks", missing=missing + missing_codes(bare), others=0), number(str(options.yes))
        if math.isnan(yes):
            ticks.labels = {str(options.yes): 1}
        else:
            ticks.codes = {spelled(yes): 1}
        return ticks
    span = [] if beside else span
    outside = bare[(bare < span[0]) | (bare > span[1])] if span else bare[:0]
    numbers = np.union1d(bare, [answer.number for answer in answers.values() if not math.isnan(answer.number)])
    absent = [spelled(value) for value in outside if value in MISSING_CODES] if span else missing_codes(numbers)
    bare = np.setdiff1d(bare, [*map(float, absent)])
    answers = {text: answer for text, answer in answers.items() if spelled(answer.number) not in absent}
    coding = _worded(sheet, block, columns, answers, bare) if answers else Coding("ratings")
    coding.missing, coding.span = missing + absent, span
    if not (answers or span):
        _check_codes(sheet, block, bare, beside)
    return coding


def _names_a_tick(yes: str, bare: Floats, answers: dict[str, Answer]) -> bool:
    names = {key(name) for text, answer in answers.items() for name in (text, answer.word, spelled(answer.number))}
    if key(yes) in names or number(yes) in bare:
        return True
    if len(bare) + len(answers) <= 2:
        raise InputError(f"names no answer in the file: '{yes}'.", option="yes")
    return False


def _check_codes(sheet: Sheet, block: Block, points: Floats, beside: bool) -> None:
    """Bare codes that may not be what they seem."""
    if points.tolist() == [1, 2] and not sheet.options.kind and not beside and sheet.findings.recipe.layout != "table":
        raise InputError(
            "Every answer is 1 or 2, and nothing tells which means yes.",
            *(Remedy(f"If {code} means yes", yes=code) for code in "12"),
            Remedy("If they are ratings", kind="ratings"),
        )
    used, counts = block.counts
    common = counts[np.isin(sheet.body.texts.numbers(used), points)].min(initial=10) >= 10
    skipping = 2 < len(points) <= 11 and np.ptp(points) < 30 and not (points % 1).any() and np.diff(points).max() > 1
    if sheet.header.codes_may_skip and skipping and common and not beside:
        codes = [*map(spelled, points)]
        raise InputError(
            f"The answers are coded {', '.join(codes)}, with gaps. {sheet.header.platform} numbers choices as they "
            "were created, so the codes may not follow the scale. The safest is to export the choices as text.",
            Remedy("If the codes do rise with the scale", scale=codes),
            Remedy("If one means no answer", missing=...),
        )


def _worded(sheet: Sheet, block: Block, columns: list[Column], answers: dict[str, Answer], bare: Floats) -> Coding:
    words = list(dict.fromkeys(answer.word for answer in answers.values()))
    numbers = {answer.word: answer.number for answer in answers.values() if not math.isnan(answer.number)}
    numbered = all(not math.isnan(answer.number) for answer in answers.values())
    fits = scales.fits(words + _filtered_out(sheet, columns)) or scales.fits(words)
    if (
        len(words) + len(bare) == 2
        and not (fits and not bare.size)
        and (ticks := _yes_and_no(sheet, words, numbers, bare))
    ):
        return ticks
    if numbered and (bare.size or not fits):
        return _by_number(numbers, bare, fits)
    if len(bare) > 1 and (len(words) == 1 or (bare % 1).any()):
        wrong = [code for code in block.counts[0] if sheet.body.texts[code] in answers]
        raise block.error(wrong, "is not a number. Correct it, or leave the cell empty if it is missing.", _NO_ANSWER)
    # The numbers that people saw, and the points that have no label, tell how long the scale is.
    agreeing = [
        points
        for size, points in fits
        if all(points[word] == value for word, value in numbers.items()) and bare.max(initial=1) <= size
    ]
    agreeing.sort(key=lambda points: bool(np.isin(bare, list(points.values())).any()) and len(bare) > 1)
    if not (agreeing or (fits and not bare.size)):
        raise _unknown(sheet, block, answers, bare)
    points = (agreeing or [fits[0][1]])[0]
    return Coding("ratings", {word: float(points[word]) for word in sorted(points, key=points.__getitem__)})


def _filtered_out(sheet: Sheet, columns: list[Column]) -> list[str]:
    """The labels of all rows, so that a filter does not shorten the scale."""
    if sheet.unfiltered is sheet.body:
        return []
    texts = sheet.body.texts
    used = sheet.unfiltered.counts(sheet.unfiltered.codes[:, [column.at for column in columns]])[0]
    return [
        answer.word for answer in real_answers(texts[used[~texts.plain[used]][:50]].tolist(), sheet.options).values()
    ]


def _yes_and_no(sheet: Sheet, words: list[str], numbers: dict[str, float], bare: Floats) -> Coding | None:
    """Two answers, of which one may deny the other. If nothing tells which is the tick, the user is asked."""
    if bare.size:
        known = scales.are_all(words, scales.TICKS)
        tick = scales.tick_of(words[0])
        return Coding("ticks", {words[0]: tick}, {spelled(bare[0]): 1 - tick}) if known and numbers else None
    if scales.are_all(words, scales.TICKS) or sum(map(denies, words)) == 1:
        yes = {
            word: scales.tick_of(word) if scales.are_all(words, scales.TICKS) else float(not denies(word))
            for word in words
        }
        return Coding("ticks", dict(sorted(yes.items(), key=lambda label: label[1])))
    if sorted(numbers.values()) == [0, 1]:
        return Coding("ticks", numbers)
    if sheet.options.kind == "ratings" or not all(map(quotable, words)):
        return None
    raise InputError(
        f"The answers are {quoted(words)}, and nothing tells which is the higher.",
        *(Remedy(f"If '{word}' means yes", yes=word) for word in words),
    )


def _by_number(numbers: dict[str, float], bare: Floats, fits: list[tuple[int, dict[str, int]]]) -> Coding:
    """Numbered labels keep their numbers. But in any language, a scale rises from the end that says no."""
    first, last = (choose(numbers, key=numbers.__getitem__) for choose in (min, max))
    low, high = numbers[first], numbers[last]
    if fits:
        backwards = fits[0][1][first] > fits[0][1][last]
    else:
        denied = [numbers[word] for word in numbers if denies(word)]
        ends = not ((bare < low) | (bare > high)).any() and high - low < len(numbers) + len(bare) + 2
        backwards = ends and high in denied and low not in denied and (len(numbers) == 2 or high - 1 in denied)
    points = {word: low + high - value if backwards else value for word, value in numbers.items()}
    codes = {spelled(value): float(low + high - value) for value in bare if backwards and low <= value <= high}
    return Coding("ratings", dict(sorted(points.items(), key=lambda label: label[1])), codes)


def _unknown(sheet: Sheet, block: Block, answers: dict[str, Answer], bare: Floats) -> InputError:
    """Ask what some words mean. Beside a known scale they may be no answer; otherwise an order is offered."""
    used, counts = block.counts
    words = np.array([answers[text].word if text in answers else "" for text in sheet.body.texts[used]], dtype=object)
    common = sorted(set(words) - {""}, key=lambda word: (-counts[words == word].sum(), word))
    known = max(([w for w in common if scales.in_family(w, family)] for family in scales.families(common)), key=len)
    rests = [known, *([other for other in common if other != word] for word in common[::-1][:12]), common[:5]]
    known = next(
        (rest for rest in rests if len(rest) + len(bare) > 2 and 1 < len(rest) < len(common) and scales.fits(rest)), []
    )
    strays = [word for word in common if word not in known]
    shown = all(quotable(word) or counts[words == word].sum() >= 5 for word in strays) and len(strays) <= 12
    remedies = []
    if shown and known:
        remedies = [Remedy(f"If {quoted(strays)} means no answer", missing=sheet.options.plus("missing", *strays))]
    if shown and len(common) + len(bare) > 2 and (len(strays) > 1 or not known):
        order = [common[0], *map(spelled, bare), common[1]] if len(common) == 2 else _seriated(block, words, common)
        turned = [order[-1], *order[1:-1], order[0]] if len(common) == 2 else order[::-1]
        remedies = [
            Remedy(f"If they rise from '{own[0]}' to '{own[-1]}' in this order", scale=own) for own in (order, turned)
        ]
    if sheet.findings.recipe.layout == "table":
        remedies.append(Remedy("If they are categories with no order", scale="none"))
    return block.error(used[np.isin(words, strays)], "is not a known answer.", *remedies, _ANY_ORDER, _NO_ANSWER)


def _seriated(block: Block, words: np.ndarray, labels: list[str]) -> list[str]:
    """People and items that get one label tend to get its neighbours, which the first axis of their counts shows."""
    holds = [np.isin(block.codes, block.counts[0][words == label]) for label in labels]
    tables = [np.array([own.sum(axis=axis) for own in holds], dtype=float).T for axis in (0, 1)]
    counts = np.vstack([table[table.sum(axis=1) > 0] for table in tables])
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    residuals = (counts - expected) / np.sqrt(expected)
    items = int((tables[0].sum(axis=1) > 0).sum())
    residuals[items:] *= np.sqrt(items / max(len(counts) - items, 1))  # The two kinds of row get the same say.
    axis = np.linalg.svd(residuals, full_matrices=False)[2][0] / np.sqrt(counts.sum(axis=0))
    return [labels[k] for k in np.argsort(axis * np.sign(axis[0]))]
