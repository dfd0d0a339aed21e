"""Answers in words: their numbers, and the ways of giving no answer."""

import re

from ..vocabulary import key

_BLANK = {"na", "nan", "null", "nd", "missing", "usermissing", ".", "-", "--", "–", "—", "?"}
_NO_ANSWER = re.compile(
    "i?(?:dont|donot)know.*|dk(?:na)?|notsure|unsure|i?(?:cant|cannot)(?:say|rate|judge|tell)|noopinion|noanswer|"
    "notapplicable|na(?:notapplicable|dontknow)|doesnotapply|prefernotto(?:say|answer)|refused|skipped|notasked|"
    "notanswered|(?:have|had)?(?:never|not|havent)(?:used|tried).*|noexperience.*|neverheardof.*|(?:not|un)familiar.*|(?:ich)?weiss(?:es|ich)?nicht.*|keineangabe|(?:je)?nesai[st]pas|"
    "ka|not(?:collected|provided)|nsp|sansopinion|nol?o?se|nosabe.*|nsnc|nonso|naosei|weet(?:ik)?niet|vetej|vetikke|niewiem"
)
SHARE = re.compile(
    r"(\d+(?:[.,]\d+)?) ?%\s*[A-Za-z*↑↓▲▼ ]+|[-*]%|< ?(?:1|0[.,]5) ?%"
)  # with the letters of a test, or tiny
_DENIAL = re.compile(
    r"(?i)\b(?:not?|non|never|nicht|kein\w*|pas|nie|niet|ikke|inte|ej|ei|não|nem?|nu|не|нет)\b|n['’]t\b"
)
_NUMBERED = (
    re.compile(r"\(?(?P<number>[-+]?\d+)\)?(?:\s*[-–=:.)]\s*|\s+)\(?(?P<word>[^\W\d].*)"),
    re.compile(r"(?P<word>[^\W\d].*?)\s*(?:\(|[-–=:] ?)(?P<number>[-+]?\d+)\)?"),
)


def is_blank(text: str) -> bool:
    """Whether a text is a program's or a typist's mark for an empty cell."""
    return key(text) in _BLANK


def is_no_answer(text: str) -> bool:
    """Whether a text is blank, or a way of saying "Don't know"."""
    return is_blank(text) or _NO_ANSWER.fullmatch(key(text)) is not None


def denies(text: str) -> bool:
    """Whether a text holds a word for no or not."""
    return _DENIAL.search(text) is not None


def split_number(text: str) -> tuple[float | None, str]:
    """The two parts of '5 - Strongly agree' or 'Strongly agree (5)'; None and the text, if it has no number."""
    found = _NUMBERED[0].fullmatch(text) or _NUMBERED[1].fullmatch(text)
    return (float(found["number"]), found["word"]) if found else (None, text)
