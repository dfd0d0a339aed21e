"""The usual names of columns. Each pattern matches a whole `key`."""

import functools
import re
import unicodedata


@functools.lru_cache(maxsize=2**14)
def key(name: str) -> str:
    """A name without its case, accents, spacing and punctuation. A name of punctuation alone is its own key."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())) or name


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_ID = "(?:id|code|no|nr|num|number)"
_PERSON = _any(
    "judge assessor panell?ist respondent participant subject subj consumer taster rater person resp "
    "juge sujet consommateur juez catador prufer proband teilnehmer"
)
_THING = _any("object product brand sample stimulus stimuli produit marque objet produkt marke objekt producto marca")
_OTHER_THING = _any("item risk hazard concept wine treatment variety company landmark echantillon muestra probe")

# Where several columns could play a part, the earlier pattern wins.
JUDGE = (f"{_PERSON}{_ID}?|nj|cj", "responseid|recordid", f"id|uuid|record|serial|(?:case|user|unique){_ID}")
NAMED_JUDGE = f"{_PERSON}(?:name|email)|email(?:address)?"
OBJECT = (f"{_THING}(?:name|label)?", f"{_OTHER_THING}(?:name|label)?", f"(?:{_THING}|{_OTHER_THING}){_ID}|np|cp")
REPLICATE = _any("replicate replication rep repetition repeat session seance wiederholung") + f"{_ID}?|nr"
WAVE = "(?:survey|study|tracker|tracking)?" + _any("wave welle vague ola onda golf") + f"{_ID}?"
LIKING = "(?:overall|global|general)?(?:liking|like|hedonic|acceptance|acceptability|appreciation)(?:score|overall)?"
IDEAL = f"(?:my|the|your|an?)?ideale?(?:{_THING}|{_OTHER_THING})?|(?:produit|producto)ideal"
NOUNS = {
    "judge": ("assessor", "panelist", "panellist", "respondent", "participant", "subject", "consumer", "taster"),
    "object": ("product", "brand", "sample", "item", "risk", "hazard", "concept", "wine", "treatment"),
}
ATTRIBUTE = _any("attribute descriptor variable statement term attribut merkmal atributo") + "(?:name)?"
VALUE = _any("value score rating response answer intensity checked valeur wert valor")
GROUP = _any("group groupe gruppe grupo pile cluster category class") + f"(?:{_ID}|name|label)?"
AXES = tuple(
    f"(?:coord|pos)?{axis}(?:coord|coordinate|pos|position|cm|mm)?|(?:d|dim|dimension){k}"
    for k, axis in enumerate("xyz", 1)
)
NUMBERED_JUDGE = f"(?:{_PERSON}|[jsc])\\d+[a-z]?"
LABEL = "|".join([*JUDGE, *OBJECT, f"name|label|row|index|code|(?:site|plot|station){_ID}?|[a-z]+(?:code|name)"])
PAIRED = f"({_THING}|{_OTHER_THING}|stim|var|name|label|id|city|)"
SIMILARITY = ".*(?:(?<!dis)similarit|correlation).*|sim"
DISSIMILARITY = ".*(?:dissimilarit|distance|difference).*|dist|diss|delta"

SURVEY_WEIGHT = (
    "(?:survey|sample|sampling|case|design|final|rim|respondent|judge|post?strat[a-z]*)(?:weights?|wg?t)|wg?t|wght"
)
WEIGHT = f"{SURVEY_WEIGHT}|(?:weights?|weighting|poids|ponderation|gewicht|gewichtung|peso)(?:factor|var)?|w"
LIKE_WEIGHT = ".*(?:weight|wgt|gewicht|ponder).*|wt.*"

PERSONAL = _any(
    f"(?:your|recipient|respondent|contact|home|work)?e?mail(?:address|adresse)? ip(?:address|addr)? recipient.* "
    f"(?:first|last|full|sur|given|family|user|your|whatisyour|{_PERSON})name {_PERSON}email .*youremail.* "
    "(?:your|home|street|postal|mailing)?add?ress?e?\\d? (?:tele|mobile|cell)?phone(?:number|no)? "
    "(?:post|postal|zip)code zip location(?:latitude|longitude|accuracy) externalreference externaldatareference "
    "dateofbirth dob birthdate vorname nachname prenom courriel"
)
PERSONAL_IN_SURVEYS = f"{PERSONAL}|name|nom|nombre|latitude|longitude|lat|lon|lng|location"
TIMESTAMP = _any(
    "timestamp zeitstempel horodateur horodatage marcatemporal carimbodedatahora informazionicronologiche tijdstempel"
)
BOOKKEEPING = _any(
    f"{TIMESTAMP} (?:start|end|recorded|submit|submission|completion|test)?(?:date|time|datetime) status progress "
    "finished responsetype responseset collectorid customdata\\d* distributionchannel userlanguage "
    "(?:total|interview|survey|response)?duration(?:in)?(?:s|sec|secs|seconds|min|minutes|ms)? timetaken loi rt "
    "(?:response|reaction)time(?:ms|s)? (?:serving|presentation|display|sample|tasting|design)?(?:order|position|pos)"
    f"{_ID}? ordre reihenfolge sequence serving trial{_ID}? block wave day booth blind(?:ing)?code code unnamed\\d+ "
    "index row .*(?:firstclick|lastclick|pagesubmit|clickcount|displayorder) qrecaptchascore"
)
COMMENT = "(?:.*comment(?:s|aire|aires)?|comments?\\d+|remarks?|notes|feedback|kommentar|openendedresponse)"
BACKGROUND = _any("age agegroup ageyears gender sex region country city income education segment alter sexe")
TOTAL = _any(
    "(?:grand|sub|row|column|col)?totals? sum summe gesamt mean average (?:un)?weighted(?:base|total|n) "
    "base(?:n|size|all.*|total.*)? samplesize allrespondents"
)


def matches(pattern: str, name: str) -> bool:
    """Whether a name is one of a pattern's."""
    return re.fullmatch(pattern, key(name)) is not None
