"""Braun-Blanquet's codes of plant cover, as vegetation surveys record it."""

import re
from dataclasses import replace

import numpy as np

from .. import vocabulary as usual
from ..cells import Cells, Sheet, number
from ..cells.coded import column_of
from ..options import Options
from .block import Block

# The ordinal scale of van der Maarel (1979), Vegetatio 39, 97-114.
_RANKS = {"r": 1, "+": 2, "1": 3, "2m": 4, "2a": 5, "2": 5, "2b": 6, "3": 7, "4": 8, "5": 9}
_ABSENT = "0", ".", "·", "-", "–"
_SOCIABILITY = re.compile(r"\.[1-5]$")  # as in 2.3 and +.2


def with_cover_as_ranks(sheet: Sheet, options: Options) -> Sheet:
    """With the codes r, +, 1 to 5 as numbers, in a table of sites and species or in a column of records."""
    codes, texts = sheet.body.codes, sheet.body.texts
    start = sheet.body.counts(codes[:300])[0]
    start = start[~texts.plain[start]][:5000]
    marks = [code for code, text in zip(start.tolist(), texts[start]) if _is_mark(text)]
    if not marks or options.scale or options.yes is not None:
        return sheet
    marked = np.flatnonzero(np.isin(codes, marks).any(axis=0)).tolist()
    labelled = 0 not in marked and sheet.levels(0) == len(sheet)  # Five sites may be numbered 1 to 5.
    ranks = {k: {text: _rank(text) for text in sheet.texts(k, 60)} for k in range(labelled, len(sheet.names))}
    known = {k: [rank is not None for rank in own.values()] for k, own in ranks.items()}
    cover = [k for k in ranks if all(known[k]) or (k in marked and np.mean(known[k]) >= 0.5)]
    if len(marked) < 2 or len(cover) < len(sheet.names) / 2:
        cover = [k for k in cover if k in marked and (sheet.find(usual.SPECIES) or sheet.find(usual.COUNT, among=[k]))]
    if not any(text[0].isdigit() and rank for k in cover for text, rank in ranks[k].items()):
        return sheet  # Plus and minus alone are ticks.
    for k in [k for k in cover if not all(known[k])]:
        wrong = sheet.body.counts_in(k)[0][known[k].index(False)]
        raise Block.of(sheet, [k]).error([wrong], "is no Braun-Blanquet code, as the others are. Correct it.")
    columns = [column_of(column) for column in texts[codes].T]
    for k in cover:
        columns[k] = columns[k][0], np.array([ranks[k].get(text, 0) for text in columns[k][1]], dtype=float)
    recoded = Cells.of(columns, ["heading"] * len(columns)).part(slice(1, None))
    sheet.found.change(
        "Read Braun-Blanquet cover as van der Maarel's ranks: absent = 0, r = 1, + = 2, 1 = 3, 2m = 4, 2 and 2a = 5, "
        "2b = 6, 3 = 7, 4 = 8, 5 = 9."
    )
    return replace(sheet, body=replace(sheet.body, codes=recoded.codes, texts=recoded.texts))


def _is_mark(text: str) -> bool:
    return len(text) < 5 and _SOCIABILITY.sub("", text).lower() in ("r", "+", "2m", "2a", "2b")


def _rank(text: str) -> float | None:
    """None if it is no code. NA is a value that is not known."""
    code = text.lower() if _is_mark(text) or np.isnan(number(text)) else f"{number(text):g}"
    return 0 if code in _ABSENT else np.nan if code == "na" else _RANKS.get(_SOCIABILITY.sub("", code))
