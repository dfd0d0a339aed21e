"""Braun-Blanquet's codes of plant cover, as vegetation surveys record it."""

import re
from dataclasses import replace

import numpy as np

from .. import vocabulary as usual
from ..cells import Cells, Sheet
from ..cells.coded import column_of
from ..options import Options

# The ordinal scale of van der Maarel (1979), Vegetatio 39, 97-114.
_RANKS = {"r": 1, "+": 2, "1": 3, "2m": 4, "2a": 5, "2": 5, "2b": 6, "3": 7, "4": 8, "5": 9}
_ABSENT = dict.fromkeys(["", "0", ".", "·", "-", "–"], 0)
_SOCIABILITY = re.compile(r"\.[1-5]$")  # as in 2.3 and +.2


def with_cover_as_ranks(sheet: Sheet, options: Options) -> Sheet:
    """With the codes r, +, 1 to 5 as numbers, in a table of sites and species or in a column of records."""
    codes, texts = sheet.body.codes, sheet.body.texts
    start = sheet.body.counts(codes[:300, 1:])[0]
    start = start[~texts.plain[start]][:5000]
    marks = [code for code, text in zip(start.tolist(), texts[start]) if _is_mark(text)]
    if not marks or options.scale or options.yes is not None:
        return sheet
    ranks = {k: own for k in sheet.free() if k and (own := _ranks(sheet.texts(k, 60))) is not None}
    marked = [k for k in ranks if np.isin(codes[:, k], marks).any()]
    if len(marked) < 2 or len(ranks) < len(sheet.names) / 2:
        ranks = {k: ranks[k] for k in marked if sheet.find(usual.SPECIES) or sheet.find(usual.COUNT, among=[k])}
    if not any(text[0].isdigit() and rank for own in ranks.values() for text, rank in own.items()):
        return sheet  # Plus and minus alone are ticks.
    columns = [column_of(column) for column in texts[codes].T]
    for k, own in ranks.items():
        columns[k] = columns[k][0], np.array([own.get(text, 0) for text in columns[k][1]], dtype=float)
    recoded = Cells.of(columns, ["heading"] * len(columns)).part(slice(1, None))
    sheet.found.change(
        "Read Braun-Blanquet cover as van der Maarel's ranks: absent = 0, r = 1, + = 2, 1 = 3, 2m = 4, 2 and 2a = 5, "
        "2b = 6, 3 = 7, 4 = 8, 5 = 9."
    )
    return replace(sheet, body=replace(sheet.body, codes=recoded.codes, texts=recoded.texts))


def _is_mark(text: str) -> bool:
    return len(text) < 5 and _SOCIABILITY.sub("", text).lower() in ("r", "+", "2m", "2a", "2b")


def _ranks(texts: list[str]) -> dict[str, float] | None:
    """Of a column's texts, if all are codes."""
    known = _RANKS | _ABSENT | {"na": np.nan}
    keys = [_SOCIABILITY.sub("", text).lower() if text[0] not in "0." else text for text in texts]
    return {text: known[key] for text, key in zip(texts, keys)} if all(key in known for key in keys) else None
