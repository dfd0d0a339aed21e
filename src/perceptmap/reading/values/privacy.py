"""What could tell who a respondent is."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Ints

CONTACT = re.compile(
    r"\w@\w|^\d{1,3}(?:\.\d{1,3}){3}$|^(?:\+|0\d|\(\d+\))[\d ()./-]{7,}\d$|^\d{3}[ .-]\d{3}[ .-]\d{4}$", re.MULTILINE
)
LONG = 10**7  # From here on, a whole number may be a telephone's or an official one.
_MIXED = re.compile(r"[^\W\d_]\d+[^\W\d_]|\d[^\W\d_]+\d|[a-z][A-Z].*[a-z][A-Z]")  # as in a key drawn at random
_GROUPED_DIGITS = re.compile(r"(?=.{8})\d+(?:[ ./-]\d+){2,}")  # as dates of birth and official numbers are
_NO_LETTERS = str.maketrans("", "", f"{string.digits}{string.punctuation} ")


def has_contacts(texts: Iterable[str]) -> bool:
    """Whether there is an e-mail address, an IP address or a telephone number among some texts."""
    return any(
        not re.fullmatch(r"\d\d[./-]\d\d[./-]\d{2,4}(?: [\d.]+)?|[\d.]+", hit[0]) or hit[0].count(".") in (0, 3)
        for hit in CONTACT.finditer("\n".join(texts))
        if not re.match(r"\d\d[/-]\d\d[/-]\d\d", hit[0])
    )


def are_codes(labels: pd.Index, declared: bool = False) -> bool:
    """Whether labels are evidently codes: serial numbers, 17, J01, initials or random keys. All else may be a name.

    Numbers of eight or nine digits must come from a counter or be `declared` as ids, and longer ones both.
    """
    texts = labels.astype(str).tolist()
    lines, step = "\n".join(texts), max(len(texts) // 200, 1)
    if lines.isascii() and lines.replace("\n", "").isdecimal() and max(map(len, texts)) < 19:
        dialled = has_contacts(text for text in texts[::step] if len(text) > 8)
        return not dialled and _are_serial(np.array(texts, np.int64), declared)
    if "@" in lines or has_contacts(texts[::step]):
        return False
    shared = re.sub(r"[^ ._-]+$", "", commonprefix(texts))  # noqa: RUF071  'Judge A' and 'Judge B'
    lines = f"\n{lines}".replace(f"\n{shared}", "\n")[1:]
    some = [text[len(shared) :] for text in texts[::step]]
    if all(map(_GROUPED_DIGITS.fullmatch, some)) or any(t.isdecimal() and len(t) > 9 for t in texts[::step]):
        return False
    mixed = np.mean([bool(_MIXED.search(text)) for text in some])
    if " " not in lines and np.ptp([*map(len, some)]) <= 2 and mixed > 1 / 3:
        return True
    # The letters beside a number are one or two, or those of a site or a panel, which many share; not those of Tom1.
    stems = Counter(lines.translate(_NO_LETTERS).split("\n"))
    many = len(stems) <= max(1, min(3, len(texts) / 3)) or len(stems) <= len(texts) / (2 * FEWEST_PEOPLE)
    short = all(re.fullmatch("[A-Z]{0,3}[a-z]?|[a-z]{2}", stem) or (many and n > 1) for stem, n in stems.items())
    bare = re.findall(r"\n([^\d\n]+)(?=\n)", f"\n{lines}\n")
    return short and all(re.fullmatch(r"(?:[A-Z]\.?){1,3}|[a-z]", text) for text in bare)


def are_full_names(texts: list[str]) -> bool:
    """Whether nearly all are written as Anna Berg is, and, unlike Sour Taste or Glen Ord, share few words."""
    words = [text.split() for text in texts if re.fullmatch(r"[^\W\d][^\d\s]*(?: [^\W\d][^\d\s]*){1,3}", text)]
    named = [own for own in words if own[0][0].isupper() and own[-1][0].isupper()]
    first, last = (len({own[end] for own in named}) for end in (0, -1))
    titled = all(re.fullmatch(r"(?i)(?:mrs?|ms|dr|prof|herr|frau|m|mme|sra?)\.?", own[0]) for own in named)
    return len(named) >= 0.9 * len(texts) and last >= min(0.7 * len(texts), 8) and (first > 2 or titled)


def numbered(count: int) -> pd.Index:
    """Labels for what has none."""
    return pd.Index([str(k + 1) for k in range(count)])


def _are_serial(numbers: Ints, declared: bool) -> bool:
    if (top := int(numbers.max())) < (100 * LONG if declared else LONG):
        return True
    steps = np.diff(numbers)
    counted = bool(np.ptp(numbers) < top / 100 or (len(steps) > 6 and abs(np.sign(steps).mean()) > 0.9))
    return counted and (declared or top < 100 * LONG)
