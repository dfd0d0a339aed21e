"""What could tell who a respondent is."""

import re
from collections.abc import Iterable
from os.path import commonprefix

import numpy as np
import pandas as pd

from ...base import FEWEST_PEOPLE, Remedy
from .. import vocabulary as usual
from ..cells import Sheet
from ..findings import Findings
from ..options import Options

CONTACT = re.compile(
    r"\w@\w|^\d{1,3}(?:\.\d{1,3}){3}$|^(?:\+|0\d|\(\d+\))[\d ()./-]{7,}\d$|^\d{3}[ .-]\d{3}[ .-]\d{4}$", re.MULTILINE
)
_RANDOM_ID = re.compile(r"R_\w+|[0-9a-fA-F-]{8,}|[A-Z0-9_-]*\d[A-Z0-9_-]*")
_NAME_AND_NUMBER = re.compile(r"[^\W\d_]{4,}[_-]?\d+|\d+[_-]?[^\W\d_]{4,}")
_DIGIT, _NO_LETTERS = re.compile(r"\d"), re.compile(r"[^\w\n]+|[\d_]+")
_GROUPED_DIGITS = re.compile(r"(?=.{8})\d+(?:[ ./-]\d+){2,}")  # as dates of birth and official numbers are
_NOTHING = "no|none|nothing|na|nope|nocomments?|nothanks|notreally|nothingelse|ok"


def has_contacts(texts: Iterable[str]) -> bool:
    """Whether there is an e-mail address, an IP address or a telephone number among some texts."""
    return any(
        not re.fullmatch(r"\d\d[./-]\d\d[./-]\d{4}|[\d.]+", hit[0]) or hit[0].count(".") in (0, 3)
        for hit in CONTACT.finditer("\n".join(texts))
    )


def is_personal(sheet: Sheet, column: int, *, in_survey: bool = True) -> bool:
    """Whether a column tells who or where a respondent is. Ratings or counts do not, whatever they are called."""
    used = sheet.body.counts(sheet.body.codes[:, column])[0]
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
    return bool(numbers.min() >= 1e6 and not (numbers % 1).any() and sheet.find(usual.PERSONAL, among=[column]))


def is_free_text(sheet: Sheet, column: int) -> bool:
    """Whether people wrote their own words in a column: much of it occurs once, or a sentence does."""
    used, counts = sheet.body.counts(sheet.body.codes[:, column])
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


def are_codes(labels: pd.Index) -> bool:
    """Whether labels are codes, such as 17, J01, R_3xk9 or initials, and not people's names or addresses."""
    if labels.dtype.kind in "iu":
        return True
    texts = [str(label) for label in labels[:: max(len(labels) // 200, 1)].tolist()]
    everything = "\n".join(labels.astype(str).tolist())
    if "@" in everything or (has_contacts(texts) and not all(text.isdigit() and len(text) < 9 for text in texts)):
        return False
    shared = re.match(r"(?:.*[ ._-])?", commonprefix(texts))  # noqa: RUF071  'Judge A' and 'Judge B'
    own = [text[shared.end() if shared else 0 :] for text in texts]
    if all(map(_GROUPED_DIGITS.fullmatch, own)):
        return False
    stems = set(_NO_LETTERS.sub("", "\n".join(own)).casefold().split("\n"))
    # The letters beside a number are few, or those of a site or a panel, which many share; not those of Anna1.
    shared_by_many = len(stems) <= max(1, min(3, len(own) / 3)) or len(stems) <= len(own) / (2 * FEWEST_PEOPLE)
    if all(map(_DIGIT.search, own)) and (shared_by_many or all(len(stem.encode()) < 4 for stem in stems)):
        return True
    if all(map(_NAME_AND_NUMBER.fullmatch, own)) or all(t.isalpha() and t[1:].islower() for t in own):
        return False
    random = len(own) > 4 and len(set(map(len, own))) == 1 and all(text.isalnum() for text in own) and len(own[0]) > 7
    return random or all(
        _RANDOM_ID.fullmatch(text) or re.fullmatch(r"[A-Z]{1,3}|\w|[A-Za-z]{1,3}\d+\w?", part)
        for text, part in zip(texts, own)
    )


def are_full_names(texts: list[str]) -> bool:
    """Whether nearly all are written as Anna Berg is, and, unlike Sweet Taste and Sour Taste, end differently."""
    words = [text.split() for text in texts if re.fullmatch(r"[^\W\d][^\d\s]*(?: [^\W\d][^\d\s]*){1,3}", text)]
    named = [own for own in words if own[0][0].isupper() and own[-1][0].isupper()]
    return len(named) >= 0.9 * len(texts) and len({own[-1] for own in named}) >= min(0.7 * len(texts), 8)


def shown_labels(labels: pd.Index, options: Options, found: Findings, *, personal: bool = False) -> pd.Index:
    """People's labels for the outputs: as they are if they are codes, and otherwise numbered in the file's order."""
    if are_codes(labels) and not personal:
        return labels
    addresses = has_contacts(map(str, labels[:1000]))
    if options.keep_names and not addresses:
        return labels
    remedies = [] if addresses else [Remedy("To keep the names", keep_names=True)]
    found.change("Numbered the people in the file's order, since their labels could identify them.", *remedies)
    return numbered(len(labels))


def numbered(count: int) -> pd.Index:
    """Labels for what has none."""
    return pd.Index([str(k + 1) for k in range(count)])
