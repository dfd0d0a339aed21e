"""Slots for what a study calls its judges and objects: `f"Of {OBJECT.counted(n)}, the {JUDGES} liked ..."`.

A sentence is written once, with slots, and `Nouns.fill` puts the study's words in them as the report is viewed. A slot
is one of the characters that Unicode reserves for a program's own use, so no label can be taken for one.
"""

import re
from collections.abc import Mapping

_IRREGULAR = {"person": "people", "child": "children", "woman": "women", "man": "men"}
_IRREGULAR |= {noun: noun for noun in ("species", "series")}
_IRREGULAR |= {noun: f"{noun}s" for noun in ("brownie", "cookie", "movie", "pie", "smoothie")}
_IRREGULAR |= {noun: f"{noun}es" for noun in ("bus", "gas", "lens", "potato", "tomato", "virus")}
_FIRST_SLOT = 0xFDD0


class Slot(str):
    """One form of a noun. The character after it is the same form with a capital."""

    def title(self) -> str:
        """To open a sentence or a heading."""
        return chr(ord(self) + 1)

    def counted(self, count: int) -> str:
        """Of a singular: 1 judge, 2 judges."""
        return f"{count:,} {self if count == 1 else chr(ord(self) + 2)}"


_SLOTS = [Slot(chr(_FIRST_SLOT + 2 * k)) for k in range(8)]
JUDGE, JUDGES, A_JUDGE, JUDGES_OWN, OBJECT, OBJECTS, AN_OBJECT, OBJECTS_OWN = _SLOTS  # OWN: as in "the judges' maps"


class Nouns:
    """A study's words for a "judge" and an "object". Either may be given in the plural, or as 'taxon/taxa'."""

    def __init__(self, words: Mapping[str, str]) -> None:
        forms = [form for ours in ("judge", "object") for form in _forms(words.get(ours) or ours)]
        self._words = {ord(slot): form for slot, form in zip(_SLOTS, forms)}
        self._words |= {ord(slot.title()): form[:1].upper() + form[1:] for slot, form in zip(_SLOTS, forms)}

    def fill(self, text: str) -> str:
        """The text with a word in each slot."""
        return text if text.isascii() else text.translate(self._words)


def _forms(noun: str) -> list[str]:
    one, many = _singular_and_plural(noun)
    article = "an" if re.match("(?i)[aeio]|u(?!ni|s)", one) else "a"
    return [one, many, f"{article} {one}", f"{many}'" if many.endswith("s") else f"{many}'s"]


def _singular_and_plural(noun: str) -> tuple[str, str]:
    one, _, many = (part.strip() for part in noun.partition("/"))
    if many:
        return one, many
    before, space, word = one.rpartition(" ")
    for forms in _IRREGULAR.items():
        if word in forms:
            return before + space + forms[0], before + space + forms[1]
    if re.search("(?<![sui])s$", one):  # It is a plural already.
        return re.sub("ies$", "y", one) if one.endswith("ies") else re.sub(
            "(?:(?<=ss|ch|sh)|(?<=x))es$|s$", "", one
        ), one
    if re.search("[^aeiou]y$", one):
        return one, f"{one[:-1]}ies"
    return one, f"{one}es" if one.endswith(("s", "x", "z", "ch", "sh")) else f"{one}s"


_SLOT_FOR = dict(zip(("judge", "judges", "a judge", "judges'", "object", "objects", "an object", "objects'"), _SLOTS))
_QUOTED_OR_NOUN = re.compile(r"(?<!\w)'[^']*'(?!\w)|(?i:\b(?:a judge\b|an object\b|(?:judge|object)(?:s'(?!\w)|s?\b)))")


def with_slots(stored: str) -> str:
    """For a text that result.json holds as plain English: a note, a method, or the name of a column.

    Such texts quote every label, and what is quoted stays as it is.
    """

    def slot(match: re.Match[str]) -> str:
        if (own := _SLOT_FOR.get(match[0].lower())) is None:
            return match[0]
        return own.title() if match[0][0].isupper() else own

    return _QUOTED_OR_NOUN.sub(slot, stored)


def noun_in(title: str) -> dict[str, str]:
    """What a panel's title says that its objects are. A tracker is of brands."""
    found = {word or "brand" for word in re.findall(r"\b(?:(brand|product|risk)s?|tracker)\b", title.lower())}
    return {"object": found.pop()} if len(found) == 1 else {}
