"""Which side of a grid holds the objects: brands or statements."""

import re
from itertools import pairwise

import numpy as np

from perceptmap.reading import vocabulary as usual
from perceptmap.reading.sheets import Sheet

from .headings import Crossing
from .profiles import Column
from .question import Question

_ASKS_FOR_BRANDS = re.compile(
    r"(?i)\b(?:which|what|welche|quelles?)\b.{0,30}\b(?:brands?|compan(?:y|ies)|products?|stores?|retailers?|banks?|marken?|marques?)\b"
    r"(?<!this brand)(?<!this product)"
    r"|\b(?:each|these|following) (?:of (?:the|these) (?:following )?)?(?:brands?|companies|products)\b|\bthe brands\b"
)
_QUALITY = re.compile(
    r"(?i)\b(?:modern|cheap|fun|safe|young|classic|good|great|value|quality|price|trust|easy|fast|fresh|sweet|bitter|sour|"
    r"salty|premium|healthy|tasty|taste|texture|aroma|trendy|friendly|cool|strong|natural|clean|service|is|has|are|for|my|"
    r"\w{3,}(?:able|ible|ive|ful|ous|ish|ent|ness|ity|lich|ig))\b"
)


def block_first(sheet: Sheet, crossing: Crossing, columns: list[Column]) -> Crossing:
    """With the part of each heading that a question or a loop keeps fixed first, wherever it is worded."""
    ids = [sheet.header.ids[columns[k].at] for k in crossing]
    questions = [re.sub(r"(?:_|(?<=\d)r)\d+$", "", own) for own in ids]
    sides = [[parts[side] for parts in crossing.values()] for side in (0, 1)]
    fixed = [len(set(zip(questions, side))) == len(set(questions)) for side in sides]
    numbered = all(
        own not in (q, columns[k].wording, row) for k, own, q, row in zip(crossing, ids, questions, sides[1])
    )
    return {k: (b, a) for k, (a, b) in crossing.items()} if fixed[1] and not fixed[0] and numbered else crossing


def rows_are_objects(sheet: Sheet, grid: Question, others: list[Column], typed: bool) -> tuple[bool | None, str]:
    """The answer and its evidence, for a grid whose blocks stand as the objects. None if the user must say.

    Platforms repeat a block for each object. Names that someone `typed` have no such order: Acme_taste, or taste_Acme.
    """
    blocks, rows = grid.objects, grid.attributes
    if _has_own_scales(grid) and not _has_own_scales(grid.swapped()):
        return True, "each block has a scale of its own"
    if all(re.fullmatch(r"[^\W\d]{0,2}[\W_]*\d\w*", block) for block in blocks):  # Q10, Q11 and Q12 name nothing.
        return None, ""
    lean = like_statements(blocks) - like_statements(rows)
    # An object's questions mostly stand together.
    scattered = sum(a.object != b.object for a, b in pairwise(grid.items)) > len(grid.items) / 2
    qualities = 2 * sum(bool(_QUALITY.search(row.replace("_", " "))) for row in rows) > len(rows)
    if typed and (lean > 0 or (scattered and not qualities)):
        return None, ""
    elsewhere = [column.wording for column in others if not re.search("(?i)importan|wichtig", column.wording)]
    text = "\n".join({*elsewhere, *(label for column in others for label in column.labels)})
    recurring = [_recurrence(side, text) for side in (blocks, rows)]
    if recurring[0] > 2 * recurring[1] and lean < 0.3:
        return False, "they recur in other questions"
    if recurring[1] > 2 * recurring[0] and lean > -0.3:
        return True, "they recur in other questions"
    if _ASKS_FOR_BRANDS.search(grid.wording) and lean > -0.3:
        set_apart = re.search(r"[-–?.] \.\.\.$", grid.wording)  # Then the brands could as well be the blocks.
        return (None, "") if set_apart and lean < 0.3 else (True, "the question asks about them")
    if all(item.column.at in sheet.header.looped for item in grid.items) and lean < 0.3:
        return False, "the questions are repeated for each"
    if lean >= 0.3 or like_statements(blocks) > 0.5 or (typed and lean == 0 and not _named_as_objects(blocks, rows)):
        return None, ""
    return False, "the others read as statements" if lean <= -0.3 else ""


def _named_as_objects(blocks: list[str], rows: list[str]) -> bool:
    """Whether the blocks are called brands, or alone have capitals as names do; or the rows only number the items."""
    called = any(usual.matches(rf"(?:{'|'.join(usual.OBJECT)}).*", block) for block in blocks)
    proper = all(block[:1].isupper() for block in blocks) and all(row[:1].islower() for row in rows)
    return called or proper or all(re.fullmatch(r"[^\W\d]*\d{1,2}", row) for row in rows)


def _has_own_scales(grid: Question) -> bool:
    """Whether some of a grid's objects are answered by ticks and others by ratings. Only attributes differ so."""
    types: dict[str, set[bool]] = {}
    for item in grid.items:
        if item.column.type != "empty":
            types.setdefault(item.object, set()).add(item.column.type == "tick")
    return {True} in types.values() and {False} in types.values()


def _recurrence(labels: list[str], text: str) -> int:
    """How often the labels are mentioned, if at least half are."""
    names = [label.casefold() for label in labels if len(label) > 2 and not label.isdigit()]
    folded = text.casefold()
    counts = [
        len(re.findall(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", folded)) if name in folded else 0 for name in names
    ]
    return sum(counts) if np.count_nonzero(counts) >= max(2, len(labels) / 2) else 0


def like_statements(labels: list[str]) -> float:
    """The share of the labels that hold a word of quality, or are a phrase in any language. Names seldom are."""
    texts = [label.replace("_", " ") for label in labels]
    return float(np.mean([bool(_QUALITY.search(t)) or _is_phrase(t.split()) for t in texts]))


def _is_phrase(words: list[str]) -> bool:
    """Unlike Bank of Scotland, 'Hat faire Preise' has a word in lower case that is no mere link."""
    return len(words) > 2 and any(word.islower() and (len(word) > 3 or word == words[-1]) for word in words[1:])
