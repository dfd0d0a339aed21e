"""Headings that name two things, such as 'Acme_modern' or 'How do you see Acme? [Modern]'."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import TypeAlias

from perceptmap.reading.cells import BLOCK_MARK
from perceptmap.reading.vocabulary import key

Crossing: TypeAlias = dict[int, tuple[str, str]]  # the block and the row that each column's heading names

# Where a survey platform joins the parts of a heading, and where a person might.
_JOINTS = (
    re.escape(BLOCK_MARK),
    r"\s*[\[［](?=.*[\]］]$)",
    r"\s[-–—]\s",
    r"(?<=[\]］])\s+(?![-–—])",
    r":\s+",
    r"\s*[(（](?=[^()]*[)）]$)",
)
_LOOSE_JOINTS = r"\s*[-–_.:/|]+\s*", r"[\s_]+", r"(?<=[a-z])(?=[A-Z])"
_TRIM = " -–—_:/|?›"


def find_crossings(headings: dict[int, str], *, loose: bool = True) -> list[Crossing]:
    """Each set of columns in which blocks are crossed with rows, the largest first. Names are not yet shortened."""
    found: list[Crossing] = []
    while len(headings) >= 4:
        text = "\n".join(headings.values())
        tried = [_crossings(headings, joint, loose=False) for joint in _JOINTS if re.search(joint, text, re.MULTILINE)]
        if not (best := max(tried, key=lambda crossings: len(crossings[0]) if crossings else 0, default=[])):
            break
        found += best
        headings = {k: text for k, text in headings.items() if not any(k in crossing for crossing in best)}
    if found or not loose:
        return sorted(found, key=len, reverse=True)
    for joint in _LOOSE_JOINTS:  # One file may name its grids in several ways.
        found += _crossings(headings, joint, loose=True)
        headings = {k: text for k, text in headings.items() if not any(k in crossing for crossing in found)}
    return sorted(found, key=len, reverse=True)


def shared_wording(names: list[str]) -> str:
    """The words that all the names start and end with, around three dots."""
    words = [name.split() for name in dict.fromkeys(names)]
    start, end = _shared(words), _shared([name[::-1] for name in words])
    return " ".join([*words[0][:start], "...", *words[0][max(len(words[0]) - end, start) :]]) if start or end else ""


def without_shared_wording(names: Iterable[str], *, sentences: bool = True) -> dict[str, str]:
    """Each name without the whole words that all of them start or end with. Its first spelling stands for a name.

    Names such as 'Brand 1' and 'Brand A' keep their one shared word. Unless the names are `sentences`, only
    wording that punctuation sets apart is dropped, so that 'Good value' and 'Good taste' stay whole.
    """
    first: dict[str, str] = {}
    spelling = {name: first.setdefault(_fold(name), name) for name in names}
    words = [re.findall(r"[^\W_]+(?:['’&+][^\W_]*)*|.", name) for name in first.values()]
    folded = [[word.casefold() for word in name] for name in words]
    start, end = _shared(folded), _shared([name[::-1] for name in folded])
    if not sentences:
        marks = [k for k, word in enumerate(words[0]) if word in _TRIM.strip()]
        start = max([k + 1 for k in marks if k < start], default=0)
        end = max([len(words[0]) - k for k in marks if len(words[0]) - k <= end], default=0)
    short = ["".join(name[start : len(name) - end]).strip(_TRIM) for name in words]
    if start > 1 and words[0][start - 1] in " _" and all(len(name) < 2 or name.isdigit() for name in short):
        short = ["".join(words[0][start - 2 : start]) + name for name in short]
    if len(set(short)) < len(short) or not all(short) or len(short) < 2:
        short = list(first.values())
    shortened = dict(zip(first.values(), short))
    return {name: shortened[spelled] for name, spelled in spelling.items()}


def _shared(names: list[list[str]]) -> int:
    return len(list(itertools.takewhile(lambda words: len(set(words)) == 1, zip(*names))))


@lru_cache(maxsize=2**14)
def _fold(name: str) -> str:
    return key(name) + "".join(re.findall("[+#]", name))


def _crossings(headings: dict[int, str], joint: str, *, loose: bool) -> list[Crossing]:
    """A heading is cut where both its parts recur in other headings, or at least its block does."""
    end = -1 if "(?=" in joint and "$" in joint else None  # The row stands in brackets.
    cuts = {
        k: [(text[: cut.start()], text[cut.end() : end].strip()) for cut in re.finditer(joint, text)]
        for k, text in headings.items()
    }
    recurring = cuts
    for _ in range(2):
        pairs = {(_fold(a), _fold(b)) for own in recurring.values() for a, b in own if a and b}
        blocks, rows = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
        recurring = {
            k: [(a, b) for a, b in own if min(blocks[_fold(a)], rows[_fold(b)]) > 1] for k, own in recurring.items()
        }

    def explained(k: int, cut: tuple[str, str]) -> tuple[int, int]:
        """How many columns a cut explains. Among equals, a name stays whole that the neighbours have too."""
        beside = {side for other in (k - 1, k + 1) for near in cuts.get(other, []) for side in near}
        return blocks[_fold(cut[0])] * rows[_fold(cut[1])], max(len(side) * (side in beside) for side in cut)

    # A platform puts the row last.
    chosen = {k: max(own[::-1], key=partial(explained, k)) if loose else own[-1] for k, own in recurring.items() if own}
    known = {_fold(block) for block, _ in chosen.values()}
    chosen = {k: cut for k, own in cuts.items() for cut in own if _fold(cut[0]) in known and cut[1]} | chosen
    return sorted(_with_the_same_rows(chosen), key=len, reverse=True)


def _with_the_same_rows(cuts: Crossing) -> list[Crossing]:
    """Blocks belong together if they share most of their rows. Unrelated questions share only such as 'Other'."""
    rows: dict[str, set[str]] = {}
    for block, row in cuts.values():
        rows.setdefault(_fold(block), set()).add(_fold(row))
    groups: dict[str, list[str]] = {}  # under their fullest block
    for block in sorted(rows, key=lambda block: -len(rows[block])):
        alike = [first for first in groups if len(rows[first] & rows[block]) > 0.5 * len(rows[first] | rows[block])]
        groups.setdefault(alike[0] if alike else block, []).append(block)
    crossed = [set(blocks) for blocks in groups.values() if len(blocks) > 1]
    crossings = [{k: cuts[k] for k in sorted(cuts) if _fold(cuts[k][0]) in blocks} for blocks in crossed]
    return [crossing for crossing in crossings if len(crossing) >= 4]
