"""Braun-Blanquet's codes of plant cover, as vegetation surveys record it."""

import math
import re

from perceptmap.reading.cells import number

# The ordinal scale of van der Maarel (1979), Vegetatio 39, 97-114.
_RANKS = {"r": 1, "+": 2, "1": 3, "2m": 4, "2a": 5, "2": 5, "2b": 6, "3": 7, "4": 8, "5": 9}
_ABSENT = "0", ".", "·", "-", "–"
_SOCIABILITY = re.compile(r"\.[1-5]$")  # as in 2.3 and +.2
AS_RANKS = (
    "Read Braun-Blanquet cover as van der Maarel's ranks: absent = 0, r = 1, + = 2, 1 = 3, 2m = 4, 2 and 2a = 5, "
    "2b = 6, 3 = 7, 4 = 8, 5 = 9."
)


def is_cover_mark(text: str) -> bool:
    """Whether a text is one of the codes that are no number."""
    return len(text) < 5 and _SOCIABILITY.sub("", text).lower() in ("r", "+", "2m", "2a", "2b")


def cover_rank(text: str) -> float | None:
    """None if it is no code. NA is a value that is not known."""
    code = text.lower() if is_cover_mark(text) or math.isnan(number(text)) else f"{number(text):g}"
    return 0 if code in _ABSENT else math.nan if code == "na" else _RANKS.get(_SOCIABILITY.sub("", code))
