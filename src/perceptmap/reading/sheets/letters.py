"""The letters of significance tests, which tables of means and crosstabs carry beside or below their numbers."""

import re

import numpy as np

from .sheet import Sheet

_LETTERS = r"[A-Za-z](?:[ ,]?[A-Za-z]){0,7}"
_LETTERED = re.compile(rf"(-?\d+(?:[.,]\d+)?) ?({_LETTERS})")


def without_letters(sheet: Sheet) -> Sheet:
    """Without rows of nothing but letters, and with '5.2 ab' read as 5.2. One column of '2b' holds codes."""
    codes, texts = sheet.body.codes, sheet.body.texts
    if len(sheet) > 500 or codes.shape[1] < 3:
        return sheet
    used = sheet.body.counts(codes[:, 1:])[0]
    used = used[~texts.plain[used]][:5000]
    words = dict(zip(used.tolist(), texts[used]))
    lettered = {code: hit for code, text in words.items() if (hit := _LETTERED.fullmatch(text)) and _rise(hit[2])}
    letters = {letter for hit in lettered.values() for letter in hit[2].lower()}
    varied = len({hit[1] for hit in lettered.values()}) > 8 and len(letters & {*"abcd"}) > 1
    varied = varied and ord(max(letters)) - ord("a") < 2 * len(letters)  # They start at a, as units do not.
    if varied and np.isin(codes, list(lettered)).any(axis=0).sum() > codes.shape[1] / 2:
        texts.read_as({code: hit[1] for code, hit in lettered.items()})
        sheet.findings.change("Read the numbers without their significance letters.")
    if codes[:, 0].all():
        return sheet
    alone = [0, *(code for code, text in words.items() if re.fullmatch(_LETTERS, text) and _rise(text))]
    rows = (codes[:, 0] == 0) & np.isin(codes, alone).all(axis=1)
    return sheet.without(rows, "significance letters") if np.isfinite(texts.numbers(codes[~rows, -1])).any() else sheet


def _rise(letters: str) -> bool:
    own = re.findall("[a-z]", letters.lower())
    return own == sorted(set(own))
