"""Cells to numbers, by their coding."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from perceptmap.base import Place, Remedy, counted, quoted
from perceptmap.compute import Floats, Ints
from perceptmap.reading.cells import number
from perceptmap.reading.cells.texts import spelled
from perceptmap.reading.findings import Findings, Scale
from perceptmap.reading.questions.profiles import SHORT
from perceptmap.reading.questions.tick_lists import lists_choice
from perceptmap.reading.recipe import Coding, Use
from perceptmap.reading.sheets import Block, Sheet
from perceptmap.reading.sheets.block import quotable
from perceptmap.reading.sheets.numerals import numerals
from perceptmap.reading.values import scales
from perceptmap.reading.values.cover import AS_RANKS, cover_rank
from perceptmap.reading.values.words import answer_of, is_no_answer
from perceptmap.reading.vocabulary import key

from .people import whose

_TOO_SMALL = "-", "–", "*", "-%", "*%"  # a crosstab's marks for none, or nearly none


def decoded(sheet: Sheet, uses: list[Use], *, checked: bool = True) -> Floats:
    """Rows by uses, with NaN for what is empty or missing. If they are `checked`, a value off its scale is refused."""
    recipe, findings = sheet.findings.recipe, sheet.findings
    values, alike = np.empty((len(sheet), len(uses)), order="F"), defaultdict(list)
    for k, use in enumerate(uses):
        alike[use.coding].append(k)
    for at, own in alike.items():
        coding, block = recipe.codings[at or 0], answer_block(sheet, [uses[k] for k in own])
        if coding.kind == "marks" and any(uses[k].choice for k in own) and not recipe.columns("attribute"):
            values[:, own] = np.column_stack([_listed(sheet, uses[k]) for k in own])
            continue
        table = _table(block, coding, findings)
        if coding.kind in ("ratings", "ticks", "marks"):
            points, counts = _tally(table[block.counts[0]], block.counts[1])
            if checked and coding.kind == "ratings":
                _check_scale(block, table, coding, points, counts, findings)
            _tell_scale(coding, [uses[k].attribute for k in own], points, findings)
        for column, k in zip(block.codes.T, own):
            table.take(column, out=values[:, k])
    for k, use in enumerate(uses):
        if use.reversed_from is not None:
            values[:, k] = use.reversed_from - values[:, k]
    return values


def tried(sheet: Sheet, uses: list[Use], most_rows: int | None = None) -> Floats:
    """The values that a recipe would give as it stands, for a decision that depends on them. Nothing is noted."""
    findings = Findings(sheet.options)
    findings.recipe = sheet.findings.recipe
    return decoded(replace(sheet, body=sheet.body.part(slice(most_rows)), findings=findings), uses, checked=False)


def answer_block(sheet: Sheet, uses: list[Use]) -> Block:
    """The cells of some uses. An error about one tells whose answer it is."""
    at = sheet.at(use.column for use in uses)

    def place(row: int, k: int) -> Place:
        judge, thing = whose(sheet, row, uses[k])
        return sheet.place(row, at[k])._replace(judge=judge, object=thing)

    together = at == list(range(at[0], at[-1] + 1))
    return Block(sheet.body, sheet.body.codes[:, slice(at[0], at[-1] + 1) if together else at], place)


def _listed(sheet: Sheet, use: Use) -> Floats:
    column = sheet.at([use.column])[0]
    used = sheet.body.counts_in(column)[0]
    ticked = [code for code, text in zip(used, sheet.body.texts[used]) if lists_choice(text, use.choice)]
    return np.where(np.isin(sheet.body.codes[:, column], ticked), 1, np.nan)


def _table(block: Block, coding: Coding, findings: Findings) -> Floats:
    """The value of each of the sheet's texts, by code."""
    (used, counts), texts = block.counts, block.cells.texts
    if coding.kind == "cover":
        return _cover(block, findings)
    table = numerals(block, findings.options)
    worded = used[np.isnan(table[used])]
    if any(text.endswith(")") for text in texts[worded]):  # Beside 'Very much (5)', (4) is no debt.
        table[[k for k in used[table[used] < 0] if texts[k].startswith("(")]] *= -1
    typed = table[used]
    absent = np.isin(typed, [number(text) for text in coding.missing])
    if coding.kind == "marks" or coding.others is not None:
        table[used] = (typed != 0) if coding.kind == "marks" else coding.others
    for code, value in coding.codes.items():
        table[used[typed == number(code)]] = value
    if coding.kind == "percentages":
        _as_shares(block, table, findings)
    table[worded] = [_value(text, coding) for text in texts[worded]]
    if len(unknown := worded[np.isinf(table[worded])]):
        if coding.kind not in ("ratings", "ticks") or not coding.labels:
            text = "is not a number. Correct it, or leave the cell empty if the value is missing."
            raise block.error(unknown, text, Remedy("If it means no answer", missing=...))
        raise block.error(
            unknown,
            f"is not on the scale, which is {quoted(coding.labels, 12)}. Correct it if it is mistyped.",
            Remedy("To give every label from lowest to highest", scale=...),
            Remedy("To name those that mean no answer", missing=...),
        )
    table[used[absent]] = np.nan
    lost = np.isnan(table[used])
    _tell_missing(dict(zip(texts[used[lost]], counts[lost].tolist())), coding, typed, findings)
    if coding.kind == "counts" and findings.recipe.layout == "table":
        table[0] = 0
        findings.change("The counts hold no 0, so empty cells were taken as 0. Write NA for what is missing.")
    return table


def _value(text: str, coding: Coding) -> float:
    """Of a text that is no number: NaN if it is no answer, and infinity if the coding does not know it."""
    value, word = answer_of(text)
    names = {key(text), key(word)}
    if text in coding.missing or names & {key(own) for own in coding.missing if math.isnan(number(own))}:
        return math.nan
    if not math.isnan(value) and spelled(value) in coding.missing:
        return math.nan
    exact = [point for label, point in coding.labels.items() if label.casefold() in (text.casefold(), word.casefold())]
    if known := exact or [point for label, point in coding.labels.items() if key(label) in names]:
        return known[0]
    if (coding.kind == "percentages" and text in _TOO_SMALL) or (coding.kind == "marks" and text == "-"):
        return 0
    if is_no_answer(word):
        return math.nan
    if not math.isnan(value) and spelled(value) in coding.codes:
        return coding.codes[spelled(value)]
    if coding.others is not None or coding.kind == "marks":
        return 1 if coding.others is None else coding.others
    if coding.kind == "ticks" and scales.in_family(word, scales.TICKS):
        return scales.tick_of(word)
    return value if " = " in text and not math.isnan(value) else math.inf


def _as_shares(block: Block, table: Floats, findings: Findings) -> None:
    used = block.counts[0]
    bare = used[[("%" not in text) for text in block.cells.texts[used]] & ~np.isnan(table[used])]
    if (
        len(bare)
        and 0 <= table[bare].min() <= table[bare].max() <= 1 < np.nanmax(table[used]) / 5
        and (table[bare] % 1).any()
    ):
        table[bare] = (100 * table[bare]).round(10)
        findings.change("Among percentages, took fractions with no % sign as shares: 0.44 is 44%.")
    findings.detail("Read percentages as their numbers, without significance letters, and a dash or * among them as 0.")


def _cover(block: Block, findings: Findings) -> Floats:
    used, table = block.counts[0], np.zeros(len(block.cells.texts))
    ranks = [cover_rank(text) for text in block.cells.texts[used]]
    if None in ranks:
        raise block.error([used[ranks.index(None)]], "is no Braun-Blanquet code, as the others are. Correct it.")
    table[used] = ranks
    findings.change(AS_RANKS)
    return table


def _tell_missing(counts: dict[str, int], coding: Coding, typed: Floats, findings: Findings) -> None:
    shown = Counter[str]()
    for text, count in counts.items():
        shown[text if quotable(text) else "other words"] += count
    if not shown:
        return
    findings.missing.update(shown)
    coded = (
        coding.kind == "ratings"
        and not (coding.span or coding.labels)
        and set(shown) & set(coding.missing) - set(findings.options.plus("missing"))
    )
    keep = [Remedy("To keep the numbers", scale=f"{np.nanmin(typed):g} to {np.nanmax(typed):g}")] if coded else []
    findings.change(f"Took {counted(shown.total(), 'answer')} as missing: {quoted(shown)}.", *keep)


def _tell_scale(coding: Coding, attributes: list[str], points: Floats, findings: Findings) -> None:
    labels = {label if quotable(label) else f"label {point:g}": point for label, point in coding.labels.items()}
    recoded = labels | coding.codes | ({} if coding.others is None else {"any other answer": coding.others})
    if recoded := {label: point for label, point in recoded.items() if label != spelled(point)}:
        findings.change(f"Coded the answers: {', '.join(f'{label} = {point:g}' for label, point in recoded.items())}.")
    if len(points):
        ends = coding.span or ([points[0], points[-1]] if coding.kind == "ratings" else [0, 1])
        findings.scales.append(Scale(list(dict.fromkeys(attributes)), float(ends[0]), float(ends[1]), recoded))


def _tally(values: Floats, counts: Ints) -> tuple[Floats, Ints]:
    given = ~np.isnan(values)
    points, where = np.unique(values[given], return_inverse=True)
    return points, np.bincount(where, counts[given], len(points)).astype(np.intp)


def _check_scale(block: Block, table: Floats, coding: Coding, points: Floats, counts: Ints, findings: Findings) -> None:
    """Refuse what lies outside the scale that was given, or apart from the one that the other answers show."""
    if coding.span:
        wrong = points[(points < coding.span[0]) | (points > coding.span[1])]
        problem, remedies = "is not on the scale given. Correct it.", []
    else:
        wrong = points[_apart(points, counts)] if len(points) > 2 else points[:0]
        rest = np.setdiff1d(points, wrong)
        ends = f"{rest[0]:g} to {rest[-1]:g}" if len(rest) else ""
        problem = f"stands apart from the other answers, which run from {ends}. Correct it if it is mistyped."
        remedies = [Remedy("If it is an answer", scale=f"{points[0]:g} to {points[-1]:g}")] if len(wrong) else []
    if len(wrong):
        missing = Remedy("If it means no answer", missing=findings.options.plus("missing", *map(spelled, wrong[:20])))
        raise block.error(np.flatnonzero(np.isin(table, wrong)), problem, missing, *remedies)


def _apart(points: Floats, counts: Ints) -> np.ndarray:
    """Which of some rising points are a few that lie far beyond a scale's end, or apart from a well-used run."""
    for top in (10, SHORT, 100):
        beyond, within = points > top, points[points <= top]
        filled = len(within) > 5 and within[-1] >= 0.7 * top and counts[~beyond].sum() >= 50
        if (
            filled
            and beyond.any()
            and points[beyond][0] > 2 * top
            and counts[beyond].sum() <= max(1, counts.sum() / 200)
        ):
            return beyond
    if len(points) > 25 or (points % 1).any():
        return np.zeros(len(points), dtype=bool)
    runs = np.concatenate([[0], np.cumsum(np.diff(points) > 1)])
    main = runs == np.bincount(runs, counts).argmax()
    (low, high), core = points[main][[0, -1]], counts[main]
    distance = np.maximum(points - high, low - points)
    well_used = np.where(points > high, core[-1], core[0]) >= 5
    wrong = ~main & ((distance > 3 * len(core)) | (well_used & ((distance > 2) | ((points == 9) & (counts >= 5)))))
    ticks = len(core) == 2 and high <= 2 and core.min() >= 10  # yes, no, and a code or a slip
    ticks = ticks and (counts[~main].sum() <= core.sum() / 200 or (len(points) == 3 and points[2] in (7, 8, 9)))
    few = (~main).sum() <= 2 or counts[~main].sum() < 0.02 * core.sum()
    return wrong & ((ticks or 3 <= len(core) <= 11) and few)
