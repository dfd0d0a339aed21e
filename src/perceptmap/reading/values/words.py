"""Answers in words: their numbers, and the ways of giving no answer."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from perceptmap.reading.vocabulary import key

_BLANK = {"na", "nan", "null", "nd", "missing", "usermissing", ".", "-", "--", "–", "—", "?"}
_NO_ANSWER = re.compile(
    "i?(?:dont|donot)know.*|dk(?:na)?|notsure|unsure|i?(?:cant|cannot)(?:say|rate|judge|tell)|noopinion|noanswer|"
    "notapplicable|na(?:notapplicable|dontknow)|doesnotapply|prefernotto(?:say|answer)|refused|skipped|notasked|"
    "notanswered|(?:have|had)?(?:never|not|havent)(?:used|tried).*|(?:ihave)?noexperience.*|neverheardof.*|(?:not|un)familiar.*|(?:ich)?weiss(?:es|ich)?nicht.*|keineangabe|(?:je)?nesai[st]pas|"
    "ka|not(?:collected|provided)|nsp|sansopinion|nol?o?se|nosabe.*|nsnc|noresponde|nocontesta|nonso|nonl?[oa]?conosco|naosei|weet(?:ik)?niet|vetej|vetikke|niewiem|"
    "naoseaplica|noaplica|sansreponse|keineantwort|nonapplicable|trudnopowiedziec|затрудняюсьответить|不知道|不适用|跳过|空"
)
_DENIAL = re.compile(
    r"(?i)\b(?:not?|non|never|nicht|kein\w*|pas|nie|niet|ikke|inte|ej|ei|não|nem?|nu|не|нет)\b|n['’]t\b"
)
_NUMBERED = (
    re.compile(r"\(?(?P<number>[-+]?\d+)\)?(?:\s*[-–=:.)]\s*|\s+)\(?(?P<word>[^\W\d].*)"),
    re.compile(r"(?P<number>-?\d+) = (?P<word>.+)"),
    re.compile(r"(?P<word>[^\W\d].*?)\s*(?:\(|[-–=:] ?)(?P<number>[-+]?\d+)\)?"),
)
MISSING_CODES = [
    -9999,
    -999,
    -99,
    -98,
    -97,
    -88,
    -77,
    -66,
    -9,
    -8,
    -3,
    -2,
    -1,
    77,
    88,
    97,
    98,
    99,
    997,
    998,
    999,
    9998,
    9999,
]


class Answer(NamedTuple):
    """A cell's number (NaN if it has none) and its words."""

    number: float
    word: str


def is_blank(text: str) -> bool:
    """Whether a text is a program's or a typist's mark for an empty cell."""
    return key(text) in _BLANK


def is_no_answer(text: str) -> bool:
    """Whether a text is blank, or a way of saying "Don't know"."""
    languages = re.split(r"\s[|/]|[|/]\s", text)
    return is_blank(text) or "N/A" in text or any(_NO_ANSWER.fullmatch(key(part)) for part in [text, *languages])


def denies(text: str) -> bool:
    """Whether a text holds a word for no or not."""
    return _DENIAL.search(text) is not None


@lru_cache(maxsize=2**12)
def answer_of(text: str) -> Answer:
    """The two parts of '5 - Strongly agree' or 'Strongly agree (5)'."""
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _NUMBERED)), None)
    return Answer(float(found["number"]), found["word"]) if found else Answer(math.nan, text)
