"""The distinct cells of a sheet, as texts and as numbers."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.compute import Bools, Floats, Ints

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?%?")
_NUMERAL = re.compile(r"[-+−–(.,$€£¥%< ]*\d[-+\d.,．，'’ eE)%$€£¥]*|\d[\d.,]* ?%[A-Za-z*↑↓▲▼ ]+")
_GROUPED = {  # Digits in threes, by the decimal mark.
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+(?:[{mark}]\d+)?") for mark, group in (".,", ",.")
}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


class Texts:
    """Indexed by code, it gives the cells as typed. Code 0 is an empty cell; then come the `values`, then the `words`.

    A matrix has a million distinct numbers that nobody reads as text, so those are spelled only when asked for.
    """

    def __init__(self, values: Floats, words: list[str]) -> None:
        point, comma = _readings(words)
        self._words = np.concatenate([np.array([""], object), np.full(len(values), None), np.array(words, object)])
        self._point = np.concatenate([[np.nan], values, point])
        self._comma = np.concatenate([[np.nan], np.where(values == np.rint(values), values, np.nan), comma])
        self._unspelled = np.repeat([False, True, False], [1, len(values), len(words)])
        self.plain: Bools = ~(np.isnan(self._point) & np.isnan(self._comma))  # whether each is a number

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, codes: Any) -> Any:
        if self._unspelled[codes].any():
            asked = np.atleast_1d(codes)
            new = np.unique(asked[self._unspelled[asked]])
            self._words[new] = [spelled(value) for value in self._point[new].tolist()]
            self._unspelled[new] = False
        return self._words[codes]

    def readings(self, codes: Ints) -> tuple[Floats, Floats]:
        """The cells' values if the decimal mark is a point, and if it is a comma. NaN where that gives no number."""
        return self._point[codes], self._comma[codes]

    def numbers(self, codes: Ints) -> Floats:
        """The cells' values, good enough to tell what a column is: 1,234 may be a thousand times too large."""
        point, comma = self.readings(codes)
        return np.where(np.isnan(point), comma, point)

    def read_as(self, numerals: dict[int, str]) -> None:
        """From now on, give some codes the values of other texts."""
        codes = list(numerals)
        self._point[codes], self._comma[codes] = _readings(list(numerals.values()))
        self.plain[codes] = True


def is_number(text: str) -> bool:
    """Whether a text looks like a number in any convention."""
    return _NUMBER.fullmatch(text) is not None


def number(text: str) -> float:
    """One text as a number, or NaN. Where it could be read both ways, a point is the decimal mark."""
    point, comma = (_value(text, mark) if _NUMERAL.fullmatch(text) else math.nan for mark in ".,")
    return comma if math.isnan(point) else point


def spelled(value: float) -> str:
    """A number as a cell shows it: 7, and not 7.0."""
    return str(float(value)).removesuffix(".0")


def cleaned(texts: list[str]) -> list[str]:
    """Without invisible characters and spare spaces. Most texts are clean, which one look at them all shows."""
    joined = " ".join(filter(None, texts))
    if joined.isascii() and joined.isprintable() and "  " not in f" {joined} ":
        return texts
    return [" ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split()) for text in texts]


def _readings(words: list[str]) -> tuple[Floats, Floats]:
    """pandas reads plain numbers. Those with a unit, or with a comma or three decimals, are read both ways."""
    point, comma = np.full((2, len(words)), np.nan)
    numerals = [k for k, word in enumerate(words) if _NUMERAL.fullmatch(word)]
    point[numerals] = pd.to_numeric(np.array([words[k] for k in numerals], object), errors="coerce")
    for k in numerals:
        if not math.isfinite(point[k]) or words[k][-4:-3] == "." or "." not in words[k]:
            point[k], comma[k] = _value(words[k], "."), _value(words[k], ",")
    return point, comma


def _value(text: str, mark: str) -> float:
    """Without its unit, a crosstab's significance letters, and the marks between thousands."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if text.startswith("<"):  # A crosstab's <1% is none; a measurement's <5 is not known.
        return 0.0 if re.fullmatch(r"< ?(?:1|0[.,]5) ?%", text) else math.nan
    text = re.sub(r"%\D*$", "", text).strip("%$€£¥ ")
    if debt := re.fullmatch(r"\((\d[^()]*)\)|(\d[\d.,]*)-", text):  # as accountants write them
        text = f"-{debt[1] or debt[2]}"
    other = "," if mark == "." else "."
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(f"[{other} '’]", "", text)
    try:
        value = math.nan if other in text else float(text.replace(mark, "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan
