"""Which side of a grid holds the objects: brands or statements."""

import re

import numpy as np

from ..cells import Sheet
from .headings import Crossing, shared_wording

_ASKS_FOR_BRANDS = re.compile(
    r"(?i)\b(?:which|what|welche|quelles?)\b.{0,30}\b(?:brands?|compan(?:y|ies)|products?|stores?|retailers?|banks?|marken?|marques?)\b"
    r"(?<!this brand)(?<!this product)"
    r"|\b(?:each|these|following) (?:of (?:the|these) (?:following )?)?(?:brands?|companies|products)\b|\bthe brands\b"
)
_QUALITY = re.compile(
    r"(?i)\b(?:modern|cheap|fun|safe|young|classic|good|great|value|quality|price|trust|easy|fast|fresh|sweet|bitter|sour|"
    r"salty|premium|healthy|tasty|taste|trendy|friendly|cool|strong|natural|clean|service|is|has|are|for|my|"
    r"\w{3,}(?:able|ible|ive|ful|ous|ish|ent|ness|ity|lich|ig))\b"
)


def block_first(sheet: Sheet, crossing: Crossing) -> Crossing:
    """With the part of each heading that a question or a loop keeps fixed first, wherever it is worded."""
    questions = [re.sub(r"(?:_|(?<=\d)r)\d+$", "", sheet.ids[k]) for k in crossing]
    sides = [[parts[side] for parts in crossing.values()] for side in (0, 1)]
    fixed = [len(set(zip(questions, side))) == len(set(questions)) for side in sides]
    numbered = all(sheet.ids[k] not in (q, sheet.wording[k], row) for k, q, row in zip(crossing, questions, sides[1]))
    return {k: (b, a) for k, (a, b) in crossing.items()} if fixed[1] and not fixed[0] and numbered else crossing


def is_loop(sheet: Sheet, columns: list[int]) -> bool:
    """Whether the platform repeated the questions, as it does for each brand that a respondent knows."""
    return all(re.match(r"\d+_Q", sheet.ids[k]) for k in columns)


def rows_are_objects(
    sheet: Sheet, short: Crossing, full: Crossing, wordings: dict[int, str]
) -> tuple[bool | None, str]:
    """The answer and its evidence, if any. None if the blocks read as statements, and nothing confirms it."""
    blocks, rows = (list(dict.fromkeys(parts[side] for parts in short.values())) for side in (0, 1))
    lean = _like_statements(blocks) - _like_statements(rows)
    elsewhere = [text for k, text in wordings.items() if k not in short and not re.search("(?i)importan|wichtig", text)]
    for k in [k for k in wordings if k not in short][:300]:  # A question such as 'Which did you buy last?'
        codes = np.unique(sheet.body.codes[:100, k])
        elsewhere += sheet.body.texts[codes[~sheet.body.texts.plain[codes]][:30]].tolist()
    text = "\n".join(dict.fromkeys(elsewhere))
    recurring = [_recurrence(side, text) for side in (blocks, rows)]
    if recurring[0] > 2 * recurring[1] and lean < 0.3:
        return False, "they recur in other questions"
    if recurring[1] > 2 * recurring[0] and lean > -0.3:
        return True, "they recur in other questions"
    if _ASKS_FOR_BRANDS.search(question := shared_wording([block for block, _ in full.values()])) and lean > -0.3:
        set_apart = re.search(r"[-–?.] \.\.\.$", question)  # Then the brands could as well be the blocks.
        return (None, "") if set_apart and lean < 0.3 else (True, "the question asks about them")
    if lean >= 0.3:
        return None, ""
    return False, "the questions are repeated for each" if is_loop(
        sheet, list(short)
    ) else "the others read as statements" if lean <= -0.3 else ""


def _recurrence(labels: list[str], text: str) -> int:
    """How often the labels are mentioned, if at least half are."""
    names = [label.casefold() for label in labels if len(label) > 2 and not label.isdigit()]
    folded = text.casefold()
    counts = [
        len(re.findall(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", folded)) if name in folded else 0 for name in names
    ]
    return sum(counts) if np.count_nonzero(counts) >= max(2, len(labels) / 2) else 0


def _like_statements(labels: list[str]) -> float:
    """The share of the labels that hold a word of quality, or are a phrase in any language. Names seldom are."""
    texts = [label.replace("_", " ") for label in labels]
    return float(np.mean([bool(_QUALITY.search(t)) or _is_phrase(t.split()) for t in texts]))


def _is_phrase(words: list[str]) -> bool:
    """Unlike Bank of Scotland, 'Hat faire Preise' has a word in lower case that is no mere link."""
    return len(words) > 2 and any(word.islower() and (len(word) > 3 or word == words[-1]) for word in words[1:])
