"""Two-sided scales in other languages, read from how each label is built: a word, its denial, and a degree."""

import re
import unicodedata
from collections.abc import Iterable

# Words are matched whole, without accents. Chinese, Japanese and Korean have no spaces to go by.
_MIDDLE = (
    r"\b(?:neutr\w+|indiferent\w*|weder|teils|mittel\w*|unentschieden|ni|nem|ne\b.+\bne|noch|ani|ни|не.трально|massig|"
    r"netral|ragu\w*|kararsızım|varken|hverken|regular|moyen\w*)\b|一般|普通|中立|不确定|どちら|보통"
)
_DENIED = (
    r"\b(?:nicht|pas|no|nao|non|niet|nie|не|tidak|inte|ikke|kaum|wenig|peu|poco|pouco|nada|schlecht|mal[oa]?|ruim|mauvaise?)\b|"
    r"\b(?:desa[cg]|dis[ac]|d[ei]scord|insat|insod|unzu|unwi|unwa|onee|onte|onbe|niez|неуд|improb|improv|uenig)|"
    r"m[ıiu]yorum|不|ない|않"
)
_STRONG = (
    r"\b(?:voll\w*|ganz|gar|uberhaupt|sehr|tout|tres|total\w*|complet\w*|plen\w*|pien\w*|forte\w*|fuerte\w*|mu[yi]\w*|"
    r"molto|nada|niente|assolut\w*|helemaal|zeer|volledig|sterk|zdecydowanie|całkowicie|bardzo|полностью|совершенно|"
    r"абсолютно|очень|sangat|kesinlikle|helt)\b|非常|完全|很不|十分|极|とても|全く|매우|전혀"
)
_WEAK = (
    r"\b(?:eher|etwas|kaum|wenig|plutot|assez|peu|algo|poco|pouco|parcial\w*|abbastanza|enigszins|beetje|raczej|скорее|частично|"
    r"kurang|cukup|delvis)\b|比较|比較|有点|有點|不太|やや|あまり|약간"
)


def graded_scale(labels: Iterable[str]) -> dict[str, int]:
    """Each label's point, from 1, if they make a balanced scale: the same degrees on both sides of a middle."""
    grades = {label: _grade(label) for label in labels}
    scores = sorted(set(grades.values()))
    low, high = [score for score in scores if score < 0], [score for score in scores if score > 0]
    if len(scores) < len({label.casefold() for label in grades}) or len(scores) < 4 or not (low and high):
        return {}
    if len(low) == len(high):
        return {label: scores.index(grade) + 1 for label, grade in grades.items()}
    if not ({-score for score in low} < set(high) or {-score for score in high} < set(low)):
        return {}
    scores = sorted({*scores, *(-score for score in scores)})  # One of its points went unused.
    return {label: scores.index(grade) + 1 for label, grade in grades.items()}


def _grade(label: str) -> int:
    letters = unicodedata.normalize("NFD", label.casefold())
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    if re.search(_MIDDLE, text):
        return 0
    degree = 3 if re.search(_STRONG, text) else 1 if re.search(_WEAK, text) else 2
    return -degree if re.search(_DENIED, text) else degree
