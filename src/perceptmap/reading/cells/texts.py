"""The distinct cells of a sheet, as texts and as numbers in any convention."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...compute import Bools, Floats, Ints

ONE = 1  # The code of the text "1", in every sheet. The code of an empty cell is 0.

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?%?")
_NUMERAL = re.compile(r"[-+−–(.,$€£¥% ]*\d[-+\d.,'’ eE)%$€£¥]*")
_WRITTEN = {
    mark: re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d*)(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?")
    for mark, group in (".,", ",.")
}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


class Texts:
    """Indexed by code, it gives the cells as typed.

    A matrix has a million distinct numbers that nobody reads as text, and a survey has texts that nobody reads as
    numbers, so each form is made only when it is asked for.

    Parameters
    ----------
    words
        The texts, with None for each plain number.
    point, comma
        A plain number's value if the decimal mark is a point, and if it is a comma. Either may be NaN.
    spell
        Gives the texts of plain numbers' codes.
    """

    def __init__(
        self, words: NDArray[np.object_], point: Floats, comma: Floats, spell: Callable[[Ints], list[str]]
    ) -> None:
        self.plain: Bools = ~(np.isnan(point) & np.isnan(comma))
        self._words, self._point, self._comma, self._spell = words, point, comma, spell
        self._unspelled, self._unread = self.plain.copy(), ~self.plain

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, codes: Any) -> Any:
        if self._unspelled[codes].any():
            new = self._first_asked(codes, self._unspelled)
            self._words[new] = self._spell(new)
        return self._words[codes]

    def readings(self, codes: Ints) -> tuple[Floats, Floats]:
        """The cells' values if the decimal mark is a point, and if it is a comma. NaN where that gives no number."""
        self._read(codes)
        return self._point[codes], self._comma[codes]

    def numbers(self, codes: Ints) -> Floats:
        """The cells' values, good enough to tell what a column is: 1,234 may be a thousand times too large."""
        point, comma = self.readings(codes)
        return np.where(np.isnan(point), comma, point)

    def read_as(self, numerals: dict[int, str]) -> None:
        """From now on, give some codes the values of other texts."""
        for code, text in numerals.items():
            self._point[code], self._comma[code] = _readings(text)
            self._unread[code] = False

    def _read(self, codes: Ints) -> None:
        for code in self._first_asked(codes, self._unread).tolist():
            if code:
                self._point[code], self._comma[code] = _readings(self._words[code])

    @staticmethod
    def _first_asked(codes: Any, waiting: Bools) -> Ints:
        asked = np.atleast_1d(codes)
        new = np.unique(asked[waiting[asked]])
        waiting[new] = False
        return new


def is_number(text: str) -> bool:
    """Whether a text looks like a number in any convention."""
    return _NUMBER.fullmatch(text) is not None


def number(text: str) -> float:
    """One text as a number, or NaN. Where it could be read both ways, a point is the decimal mark."""
    point, comma = _readings(text)
    return comma if math.isnan(point) else point


def cleaned(texts: list[str]) -> list[str]:
    """Without invisible characters and spare spaces. Most texts are clean, which one look at them all shows."""
    joined = " ".join(filter(None, texts))
    if joined.isascii() and joined.isprintable() and "  " not in f" {joined} ":
        return texts
    return [
        text.strip()
        if text.isascii() and text.isprintable() and "  " not in text
        else " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())
        for text in texts
    ]


def _readings(text: str) -> tuple[float, float]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if not _NUMERAL.fullmatch(text):
        return math.nan, math.nan
    text = text.strip("%$€£¥ ")
    if negative := re.fullmatch(r"\((\d[^()]*)\)|(\d[\d.,]*)-", text):  # as accountants write them
        text = f"-{negative[1] or negative[2]}"
    point = _float(re.sub("[, '’]", "", text) if _WRITTEN["."].fullmatch(text) else text)
    return point, _float(re.sub("[. '’]", "", text).replace(",", ".")) if _WRITTEN[","].fullmatch(text) else math.nan


def _float(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan
