"""Rating scales in words. A family lists scales, a scale its points from low to high, and a point its labels' keys."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from perceptmap.reading.vocabulary import key

from .grades import graded_scale

Family: TypeAlias = tuple[tuple[str, ...], ...]

_FULLY, _PARTLY = (
    "strongly|completely|totally|fully|definitely|alot",
    "somewhat|slightly|tendto|partly|alittle|moderately|rather",
)
# The degrees of each side of a scale, the strongest first. _ is the bare word.
_OF_AGREEMENT = (
    f"{_FULLY} _",
    f"{_FULLY} {_PARTLY}",
    f"_ {_PARTLY}",
    f"{_FULLY} _ {_PARTLY}",
    f"{_FULLY} moderately|mostly slightly|somewhat|alittle",
)
_DEGREES = (
    "very|extremely|completely|much|far _|somewhat|fairly|slightly|quite|alittle",
    "very|extremely|completely|much _ somewhat|slightly",
    "extremely|very|much|far moderately|very slightly|somewhat",
    "extremely|completely very|mostly somewhat|slightly|fairly|quite",
    "extremely very moderately|somewhat slightly",
)
_AMOUNTS = (
    "notatall|not slightly|notso|notvery|nottoo|alittle|notreally moderately|somewhat|fairly "
    "very|quite extremely|completely",
    "notatall|not slightly|somewhat|alittle moderately|quite|fairly very|quite extremely|completely",
    "notatall|not slightly|notso|notvery|nottoo|alittle moderately|somewhat|fairly|_ _ very",
    "notatall|not slightly|notso|notvery|nottoo|alittle moderately|somewhat|fairly|quite|_ very|extremely",
    "notatall|not somewhat|slightly|alittle|moderately very",
)
_DEGREE = re.compile(
    f"^(?:{'|'.join(sorted({*re.findall('[a-z]+', ' '.join(_DEGREES + _AMOUNTS))}, key=len, reverse=True))})"
)
_OPPOSITES = (
    "bad/good difficult/easy negative/positive worse/better lower/higher less/more false/true slow/fast weak/strong"
)


def _graded(word: str, ladder: str) -> tuple[str, ...]:
    degrees = [degree.replace("_", "") for degree in ladder.split()]
    return tuple(f"(?:{degree})(?:{word})|(?:{word})(?:{degree})" for degree in degrees)


def _bipolar(low: str, high: str, ladders: Iterable[str] = _DEGREES) -> Family:
    """Scales with and without a midpoint."""
    middle = (
        f"neutral|undecided|indifferent|average|moderate|medium|(?:about)?thesame|"
        f"neither(?:{low}n?or{high}|{high}n?or{low}|nor)?"
    )
    return tuple(
        _graded(low, ladder) + mid + _graded(high, ladder)[::-1] for ladder in ladders for mid in ((middle,), ())
    )


def _unipolar(word: str) -> Family:
    ladders = (_graded(word, ladder) for ladder in _AMOUNTS)
    low, high = _graded(word, "notatall|not less|notvery|notso|slightly"), _graded(word, "somewhat|fairly|_ very")
    return (*((f"{lowest}|not(?:{word})atall", *others) for lowest, *others in ladders), (*low, "neutral", *high))


def _listed(*scales: str) -> Family:
    return tuple(tuple(scale.split()) for scale in scales)


_YES = (
    "mentioned|selected|checked|ticked|chosen|marked|quoted|cited|associated|aware|applicable|"
    "genannt|gewahlt|cite|coche"
)
TICKS = _listed(
    "no|n|false|falsch|faux|falso|onwaar|off|non|nein|nee|nao|nie|нет|否|"
    f"(?:not|un|non|nicht)(?:{_YES})|noto.+|doesnotapply|trifftnichtzu "
    f"yes|y|true|wahr|vrai|verdadero|vero|waar|on|x|✓|✔|oui|ja|si|sim|tak|да|是|{_YES}|applies|trifftzu"
)
JUST_ABOUT_RIGHT = _listed(
    "(?:much|far|way)too(?:little|weak|low|light|soft|thin|small|few)|not(?:nearly|atall).*enough "
    "(?:slightly|somewhat|alittle|abit)?too(?:little|weak|low|light|soft|thin|small|few)|not(?!nearly|atall).*enough "
    "(?:just)?(?:about)?right|jar|neithertoo.*nortoo.* "
    "(?:slightly|somewhat|alittle|abit)?too(?!little|weak|low|light|soft|thin|small|few).+ "
    "(?:much|far|way)too(?!little|weak|low|light|soft|thin|small|few).+"
)
LIKING = _bipolar(
    "dislike(?:it)?",
    "like(?:it)?",
    [
        "extremely verymuch moderately slightly",
        "verymuch|agreatdeal moderately|amoderateamount slightly|alittle",
        "verymuch|agreatdeal|alot|strongly _|somewhat|alittle",
    ],
)
_WILL = "(?:will|would)?"
# In German, French, Spanish, Portuguese, Italian, Dutch and Polish.
_VERY = "(?:sehr|tres|muy|muito|molto|zeer|heel|bardzo)"
_NEVER = "nie(?:mals)?|jamais|nunca|mai|nooit|nigdy"
_RARELY = "selten|rarement|raramente|raravez|casinunca|zelden|rzadko"
_SOMETIMES = "manchmal|gelegentlich|parfois|a[sl]?ve[cz]es|avolte|soms|czasami"
_OFTEN = "oft|haufig|souvent|amenudo|fre[cq]uentemente|casisiempre|spesso|vaak|czesto"
_ALWAYS = "immer|toujours|si?empre|altijd|zawsze"
_LOW = "niedrig|gering|faible|baj[oa]|baix[oa]|bass[oa]|laag|nisk[ia]"
_MEDIUM = "mittel|moyen(?:ne)?|medi[oa]|moderad[oa]|gemiddeld|sredni[a]?"
_HIGH = "hoch|eleve|alt[oa]|hoog|wysok[ia]"
_STOCK = (
    _bipolar("disagree", "agree", _OF_AGREEMENT),
    _bipolar("oppose", "(?:support|favou?r)", _OF_AGREEMENT),
    LIKING,
    _bipolar("belowaverage", "aboveaverage"),
    _listed(
        "verypoor|terrible|verybad|awful poor|bad|belowaverage "
        "fair|average|neutral|neither(?:good|bad|poor).*|ok|okay|acceptable "
        "good|aboveaverage verygood|excellent",
        "poor fair good verygood excellent",
        "verypoor|terrible poor fair good verygood excellent",
        "verypoor|verybad poor|bad good verygood excellent",
    ),
    _listed(
        "never rarely|seldom sometimes|occasionally often|usually|frequently always|veryoften",
        "almostnever rarely|seldom sometimes|occasionally often|usually|frequently almostalways",
        "never sometimes abouthalfthetime mostofthetime always",
        "never rarely|seldom occasionally sometimes often|frequently usually|veryoften always",
    ),
    _listed(
        "noneatall|notatall alittle amoderateamount|somewhat|moderately alot|quiteabit agreatdeal|extremely|verymuch"
    ),
    _listed(
        f"definitely{_WILL}(?:not|false)(?:buy)? probably{_WILL}(?:not|false)(?:buy)? "
        "m(?:ight|ay)orm(?:ight|ay)not(?:buy)?|maybe|possibly|neithertruenorfalse "
        f"probably{_WILL}(?:yes|true|buy)? definitely{_WILL}(?:yes|true|buy)?"
    ),
    _listed(
        "doesnotdescribe.* describes.*slightlywell describes.*moderatelywell "
        "describes.*verywell describes.*extremelywell",
        "doesnotdescribe.* describes.*(?:slightly|alittle) describes.*(?:somewhat|moderately) describes.*well "
        "describes.*(?:perfectly|completely)",
    ),
    _listed("farshortof.* shortof.* (?:equals|meets)exp.* exceeds.* farexceeds.*"),
    _listed("hate(?:it)? dislike(?:it)? neutral|neither.* like(?:it)? love(?:it)?"),
    _listed(
        f"{_NEVER} {_RARELY} {_SOMETIMES} {_OFTEN} {_ALWAYS}|{_VERY}(?:{_OFTEN})",
        f"{_NEVER} {_VERY}(?:{_RARELY}) {_RARELY} {_SOMETIMES} {_OFTEN} {_VERY}(?:{_OFTEN}) {_ALWAYS}",
    ),
    _listed(f"{_LOW} {_MEDIUM} {_HIGH}", f"{_VERY}(?:{_LOW}) {_LOW} {_MEDIUM} {_HIGH} {_VERY}(?:{_HIGH})"),
    _listed("none|absent slight|weak|mild moderate strong verystrong|extreme"),
    _listed(
        "verylow(?:quality)? low(?:quality)? medium|moderate|average|neitherhighnorlow(?:quality)? "
        "high(?:quality)? veryhigh(?:quality)?"
    ),
    _unipolar("(?:well)?"),
    JUST_ABOUT_RIGHT,
    TICKS,
)


def families(labels: Iterable[str]) -> list[Family]:
    """The usual families, and those that grade a word which recurs in the labels: 'Very useful', 'Not so useful'."""
    keys = {_key(label) for label in labels if len(label) < 40}
    words = Counter(_DEGREE.sub("", text).removesuffix("atall") for text in keys)
    opposites = dict(pair.split("/")[::-1] for pair in _OPPOSITES.split())
    found = []
    for word in sorted(word for word in words if len(word) > 2 and word.isalpha() and word not in ("agree", "like")):
        low = opposites.get(word) or f"(?:un|in|dis|im|ir){word}"
        lows = (
            sum(count for other, count in words.items() if re.fullmatch(low, other))
            if word in opposites
            else sum(words[no + word] for no in ("un", "in", "dis", "im", "ir"))
        )
        if lows:
            found.append(_bipolar(low, word))
        elif words[word] > 1:
            found.append(_unipolar(word) + _bipolar(low, word))
    return [*_STOCK, *found]


def fits(labels: Iterable[str]) -> list[tuple[int, dict[str, int]]]:
    """Each known scale that holds all the labels: its size, and their points from 1. The likeliest is first.

    That is the shortest of those on which most labels have a point of their own.
    """
    return _fits(frozenset(labels))


def in_family(word: str, family: Family) -> bool:
    """Whether a label is on any of a family's scales."""
    return _pattern(family).fullmatch(_key(word)) is not None


def are_all(labels: Iterable[str], family: Family) -> bool:
    """Whether there are labels, and all of them are of one family."""
    words = list(labels)
    return bool(words) and all(in_family(word, family) for word in words)


def tick_of(word: str) -> float:
    """1 for a word of TICKS that means yes, and 0 for one that means no."""
    return float(re.fullmatch(TICKS[0][1], _key(word)) is not None)


@lru_cache(maxsize=512)
def _fits(labels: frozenset[str]) -> list[tuple[int, dict[str, int]]]:
    found = []
    for family in [family for family in families(labels) if family is not TICKS and are_all(labels, family)]:
        for scale in family:
            points = {word: _position(word, scale) for word in labels}
            if all(points.values()):
                found.append((len(scale), points))
    if not found and (graded := graded_scale(labels)):
        found.append((max(graded.values()), graded))
    if not found:
        found = _fits_in_one_language(labels)
    return sorted(found, key=lambda fit: (-len(set(fit[1].values())), fit[0]))


def _fits_in_one_language(labels: frozenset[str]) -> list[tuple[int, dict[str, int]]]:
    """Of labels that each give several languages, as 'Bon / Good' does."""
    parts = {label: re.split(r"\s*[|/]\s*", label) for label in labels}
    languages = min(map(len, parts.values()), default=0)
    for k in range(languages if languages > 1 else 0):
        if own := fits(words[k] for words in parts.values()):
            return [(size, {label: points[words[k]] for label, words in parts.items()}) for size, points in own]
    return []


def _position(word: str, scale: tuple[str, ...]) -> int:
    """A label's point on a scale, from 1; or 0."""
    return next((k for k, point in enumerate(scale, 1) if re.fullmatch(point, _key(word))), 0)


def _key(word: str) -> str:
    """Without a remark, as in 'Neither good nor bad (neutral)'."""
    return key(re.sub(r"(?<=\w) \(.*\)$", "", word))


@lru_cache(maxsize=256)
def _pattern(family: Family) -> re.Pattern[str]:
    return re.compile("|".join(dict.fromkeys(point for scale in family for point in scale)) or "(?!)")
