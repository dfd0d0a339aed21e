"""What could tell who a respondent is."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from ...base import FEWEST_PEOPLE, Remedy
from ...compute import Ints
from .. import vocabulary as usual
from ..cells import Sheet
from ..findings import Findings
from ..options import Options
from .given_names import are_given_names

# By their heading, labels may be a telephone number or the like, respondents' ids, or ids that a platform issued.
Declared: TypeAlias = Literal["", "personal", "ids", "issued"]

CONTACT = re.compile(
    r"\w@\w|^\d{1,3}(?:\.\d{1,3}){3}$|^(?:\+|0\d|\(\d+\))[\d ()./-]{7,}\d$|^\d{3}[ .-]\d{3}[ .-]\d{4}$", re.MULTILINE
)
_MIXED = re.compile(r"[^\W\d_]\d+[^\W\d_]|\d[^\W\d_]+\d|[a-z][A-Z].*[a-z][A-Z]")  # as in a key drawn at random
_GROUPED_DIGITS = re.compile(r"(?=.{8})\d+(?:[ ./-]\d+){2,}")  # as dates of birth and official numbers are
_NO_LETTERS = str.maketrans("", "", f"{string.digits}{string.punctuation} ")
_LONG = 10**7  # From here on, a whole number may be a telephone's or an official one.
_NOTHING = "no|none|nothing|na|nope|nocomments?|nothanks|notreally|nothingelse|ok"


def has_contacts(texts: Iterable[str]) -> bool:
    """Whether there is an e-mail address, an IP address or a telephone number among some texts."""
    return any(
        not re.fullmatch(r"\d\d[./-]\d\d[./-]\d{4}|[\d.]+", hit[0]) or hit[0].count(".") in (0, 3)
        for hit in CONTACT.finditer("\n".join(texts))
    )


def is_personal(sheet: Sheet, column: int, *, in_survey: bool = True) -> bool:
    """Whether a column tells who or where a respondent is. Ratings or counts do not, whatever they are called."""
    used = sheet.body.counts_in(column)[0]
    if not sheet.body.texts.plain[used].all():
        words = used[~sheet.body.texts.plain[used]]
        named = usual.PERSONAL_IN_SURVEYS if in_survey else f"{usual.PERSONAL}|{usual.POSTCODE}"
        if sheet.find(named, among=[column]):
            if sheet.find(usual.POSTCODE, among=[column]):
                return in_survey
            return len(used) > 7 or len(used) > len(sheet) / 3 or has_contacts(sheet.body.texts[words])
        return has_contacts(sheet.body.texts[words[:300]])
    numbers = np.abs(sheet.body.texts.numbers(used))
    if not len(used) or numbers.max() <= 100:
        placed = sheet.find("(?:location)?(?:latitude|longitude)|lat|lon|lng", among=[column])
        return bool(in_survey and placed and (numbers % 1).any())
    if sheet.find(usual.POSTCODE, "(?:location)?(?:longitude|lon|lng)", among=[column]):
        return in_survey
    if numbers.min() < _LONG / 10 or (numbers % 1).any():
        return False
    # Amounts vary in length, or are round.
    dialled = len(used) >= 8 and _LONG <= numbers.min() > numbers.max() / 12 and np.mean(numbers % 10 == 0) < 0.5
    return bool((in_survey and dialled) or sheet.find(usual.PERSONAL, among=[column]))


def is_free_text(sheet: Sheet, column: int) -> bool:
    """Whether people wrote their own words in a column: much of it occurs once, or a sentence does."""
    used, counts = sheet.body.counts_in(column)
    worded = ~sheet.body.texts.plain[used]
    texts = [text for text in sheet.body.texts[used[worded][:300]] if sheet.body.origin != "SPSS" or " = " not in text]
    if not texts or np.isfinite(sheet.body.texts.numbers(used[worded][:20])).all():
        return False
    once = int(np.count_nonzero(counts[worded] == 1))
    if (
        sheet.find(usual.COMMENT, among=[column])
        or once > max(counts.sum() / 2, 2)
        or (once > 3 and once > len(used) / 2 and len(used) > 12)
    ):
        return True
    if counts.max() < FEWEST_PEOPLE <= len(sheet) / 2 > counts.sum() and max(map(len, texts)) > 5:
        return True  # Most left it empty, and the others are in no group.
    rare = [text for text, count in zip(texts, counts[worded]) if count == 1 and text.count(" ") > 2]
    usually = [text for text, count in zip(texts, counts[worded]) if count > 1]
    return bool(rare) and all(usual.matches(_NOTHING, text) for text in usually)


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
    # The letters beside a number are few, or those of a site or a panel, which many share; not those of Anna1.
    stems = Counter(lines.translate(_NO_LETTERS).casefold().split("\n"))
    many = len(stems) <= max(1, min(3, len(texts) / 3)) or len(stems) <= len(texts) / (2 * FEWEST_PEOPLE)
    short = all(len(stem.encode()) < 4 or (many and n > 1) for stem, n in stems.items())
    initials = all(
        re.fullmatch(r"(?:[A-Z]\.?){1,3}|[a-z]", t) for t in re.findall(r"\n([^\d\n]+)(?=\n)", f"\n{lines}\n")
    )
    return short and initials and not are_given_names(some[:50])


def _are_serial(numbers: Ints, declared: bool) -> bool:
    if (top := int(numbers.max())) < (100 * _LONG if declared else _LONG):
        return True
    steps = np.diff(numbers)
    counted = bool(np.ptp(numbers) < top / 100 or (len(steps) > 6 and abs(np.sign(steps).mean()) > 0.9))
    return counted and (declared or top < 100 * _LONG)


def declared_ids(sheet: Sheet, columns: list[int]) -> Declared:
    """What the file says of a column of people's labels."""
    if sheet.find(usual.PERSONAL, usual.POSTCODE, among=columns):
        return "personal"
    if not sheet.find(usual.RESPONDENT_ID, among=columns[-1:]):
        return ""
    return "issued" if sheet.export in ("SurveyMonkey", "Qualtrics") else "ids"


def are_full_names(texts: list[str]) -> bool:
    """Whether nearly all are written as Anna Berg is, and, unlike Sour Taste or Glen Ord, share few words."""
    words = [text.split() for text in texts if re.fullmatch(r"[^\W\d][^\d\s]*(?: [^\W\d][^\d\s]*){1,3}", text)]
    named = [own for own in words if own[0][0].isupper() and own[-1][0].isupper()]
    first, last = (len({own[end] for own in named}) for end in (0, -1))
    titled = all(re.fullmatch(r"(?i)(?:mrs?|ms|dr|prof|herr|frau|m|mme|sra?)\.?", own[0]) for own in named)
    return len(named) >= 0.9 * len(texts) and last >= min(0.7 * len(texts), 8) and (first > 2 or titled)


def shown_labels(labels: pd.Index, options: Options, found: Findings, declared: Declared = "") -> pd.Index:
    """People's labels for the outputs: as they are if they are codes, and otherwise numbered in the file's order."""
    issued = declared == "issued" and all(re.fullmatch(r"[1-9]\d*", str(label)) for label in labels.tolist())
    if issued or (declared != "personal" and are_codes(labels, bool(declared))):
        return labels
    addresses = has_contacts(map(str, labels[:1000]))
    if options.keep_names and not addresses:
        return labels
    remedies = [] if addresses else [Remedy("To keep the labels", keep_names=True)]
    found.change("Numbered the people in the file's order, since their labels could identify them.", *remedies)
    return numbered(len(labels))


def numbered(count: int) -> pd.Index:
    """Labels for what has none."""
    return pd.Index([str(k + 1) for k in range(count)])
