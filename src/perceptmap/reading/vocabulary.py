"""The usual names of columns. Each pattern matches a whole `key`.

A name only chooses among the readings that the cells allow, or prompts a question. It never changes data by itself.
"""

import functools
import re
import unicodedata


@functools.lru_cache(maxsize=2**14)
def key(name: str) -> str:
    """A name without its case, accents, spacing and punctuation. A name of punctuation alone is its own key."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())) or name


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_ID = "(?:id|code|no|nr|num|number)"
_PERSON = _any(
    "judge assessor panell?ist respondent participant subject subj consumer taster rater person resp "
    "juge sujet consommateur juez catador prufer proband teilnehmer respondente participante consumidor provador"
)
_THING = _any("object product brand sample stimulus stimuli produit marque objet produkt marke objekt producto marca")
_OTHER_THING = _any("item risk hazard concept wine treatment variety company landmark echantillon muestra probe")

# Where several columns could play a part, the earlier pattern wins.
JUDGE = (
    f"{_PERSON}{_ID}?|nj|cj",
    "responseid|recordid",
    f"id|uuid|record|serial|pid|workerid|prolificp?id|(?:case|user|unique|record){_ID}|case",
)
RESPONDENT_ID = f"(?:{_PERSON}|response|record|case){_ID}"
NAMED_JUDGE = f"{_PERSON}(?:name|email)|email(?:address)?|(?:full|your)name"
SOMEONE = _any("customer client patient student pupil employee member user interviewee kunde cliente") + "(?:name)?"
OBJECT = (f"{_THING}(?:s|name|label)?", f"{_OTHER_THING}(?:name|label)?", f"(?:{_THING}|{_OTHER_THING}){_ID}|np|cp")
REPLICATE = (
    _any(
        "replicate replication rep repetition repeat session seance sesion sessione "
        "wiederholung durchgang sitzung replica"
    )
    + f"{_ID}?|nr"
)
WAVE = "(?:survey|study|tracker|tracking|[a-z])?" + _any("wave welle vague ola onda") + f"{_ID}?"
LIKING = (
    r".*(?<!dis)liking.*|(?:q\d+)?(?:overall|global|general)?(?:hedonic|acceptance|acceptability|appreciation|gefallen)"
    r"(?:score|rating|overall|globale?)?(?:\d+(?:pt|points?|to\d+)(?:scale)?|19|17|010)?|gesamturteil|"
    "oal|agrado(?:general)?|gradimento|like|overall(?:like|opinion)|(?:q\\d+)?(?:overall)?howmuchdoyoulike.*"
)
VERDICT = ".*(?:overall|global|recommend).*|preference|gesamteindruck"  # perhaps liking, and perhaps an attribute
PROVIDER = ".*(?:brand|company|provider|supplier|carrier|bank|store|retailer|insurer|marke|marque|marca).*"
IDEAL = f"(?:my|the|your|an?|meine?|mon|mi)?ideal(?:es?)?(?:{_THING}|{_OTHER_THING})?|(?:produit|producto)ideal"
OTHERS = (  # the object that stands for all that were not listed
    f"(?:all|any|some|an)?others?(?:{_THING}s?)?(?:(?:please)?(?:specify|write|type|state|enter|describe).*)?"
    "|(?:eine)?andere(?:marken?)?|sonstige[sr]?|(?:une?)?autres?(?:marques?)?|otr[ao]s?(?:marcas?)?"
)
NOUNS = {  # by the start of a word that shows it
    "judge": {
        noun: noun
        for noun in ("assessor", "panelist", "panellist", "respondent", "participant", "subject", "consumer", "taster")
    }
    | {"response": "respondent"},
    "object": {
        noun: noun for noun in ("product", "brand", "sample", "item", "risk", "hazard", "concept", "wine", "treatment")
    }
    | dict.fromkeys(("marca", "marque", "company", "carrier", "provider", "supplier", "retailer"), "brand")
    | dict.fromkeys(("produit", "produkt", "produto"), "product"),
}
_PERIODS = _any(
    "quarter qtr quartal trimestre year annee jahr month monat mois period[eo]? timepoint (?:mess|erhebungs)?zeitpunkt "
    "fieldwork"
)
PERIOD = f"(?:survey|study|tracker|field|fieldwork)?{_PERIODS}{_ID}?"
POPULATION = _any("country market region city language cohort lab laboratory panel study pays land pais") + f"{_ID}?"
OCCASION = _any("date day week time visit round occasion phase site location centre center condition group") + f"{_ID}?"
PLACE = _any("city town country state region district village")
NAME = _any("name nom nombre nome naam navn namn who fullname")
NONE_OF_THESE = (
    "none(?:of(?:these|them|those|theabove)|apply).*|(?:i?dontknow|notsure)(?:none.*)?|nonedontknow|"
    "keine[rs]?(?:davon|der|dieser|vondiesen).*|(?:aucune?|ningun[ao]|nenhuma?|nessun[ao])d[aei].*|geenvan.*"
)
NONE = "none|keine[rs]?|aucune?|ningun[ao]|nenhuma?|nessun[ao]|geen"
SITE = _any("site plot station quadrat transect sample trap stand releve locality location") + f"(?:{_ID}|name)?"
SPECIES = _any("species taxon taxa genus family spp sp scientificname espece especie art") + f"(?:{_ID}|name)?"
FEATURE = "(?:otu|asv|zotu|esv)s?(?:id)?|featureid|cladename"
COUNT = _any("count abundance cover n freq frequency number individuals reads density biomass quantity") + "s?"
ATTRIBUTE = _any("attribute descriptor variable statement term attribut merkmal atributo") + "(?:name)?"
VALUE = _any("value score rating response answer intensity checked valeur wert valor")
WORDS = _any("words? descriptions? descriptors? terms mots worte palabras")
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

WEIGHT = ".*(?:weight|wgt|wght|gewicht|ponder).*|(?:wt|poids|pond|weging|vikt|peso).*|.*wt|w"

PERSONAL = _any(
    f"(?:your|recipient|respondent|contact|home|work)?e?mail(?:address|adresse)? ip(?:address|addr)? recipient.* "
    f"(?:first|last|full|sur|given|family|user|your|{_PERSON})name {_PERSON}email "
    "(?:your|home|street|postal|mailing)?add?ress?e?\\d? (?:tele|mobile|cell)?phone(?:number|no)? mobile(?:number|no)? "
    "tel\\d* telefon telefono handy location(?:latitude|longitude|accuracy) externalreference externaldatareference "
    ".*your(?:first|last|full|home|work|mobile|contact)?(?:name|surname|email|address|phone|telephone|number).* "
    "vorname nachname prenom courriel"
)
POSTCODE = ".*(?:(?:post|postal|zip)code|dateofbirth).*|zip|plz|postleitzahl|codepostal|dob|birthdate"
TIMESTAMP = _any(
    "timestamp zeitstempel horodateur horodatage marcatemporal carimbodedatahora informazionicronologiche tijdstempel "
    "sygnaturaczasowa zamandamgası tidsstempel отметкавремени 时间戳记 時間戳記"
)
ORDER = _any(f".*(?:order|position){_ID}? pos ordre reihenfolge sequence serving trial{_ID}? block day booth rank rang")
SESSION = f"{REPLICATE}|(?:day|block|sitting){_ID}?"
_SERVED = _any(f"serving serve served presentation tasting testing test evaluation trial run design {_THING}")
_PLACE_IN_LINE = _any("order position pos sequence seq ordre reihenfolge orden ordem ordine posicion")
SERVING_ORDER = (
    f"{_SERVED}{{0,2}}{_PLACE_IN_LINE}(?:(?:of|de|di|in)?(?:{_SERVED}|session|service|presentacion))?{_ID}?|"
    f"(?:serving|trial){_ID}?|(?:serving|presentation)rank|rangde(?:presentation|service)"
)
RANK = "rank|rang"  # of serving, or of preference
COMMENT = (
    r".*comment(?:s|aire|aires)?|comments?\d+|remarks?|notes|feedback|kommentar|.*openended.*|anythingelse.*|why.*|"
    ".*(?:pleasespecify|pleaseexplain|inyourownwords).*"
)
BACKGROUND = _any(
    "(?:whatis)?(?:your)?(?:age|gender|sex)(?:group|band|range|years|category)? howoldareyou region country city "
    "(?:household|hh)?income (?:household|hh)size education occupation segment yearofbirth birthyear alter geschlecht "
    "sexe edad sexo"
)
BASE = "(?:un)?weighted(?:base|total|n)|base(?:n|size|all.*|total.*)|samplesize|allrespondents|columnn|effectivebase"
TOTAL = f"(?:grand|sub|row|column|col)?totals?|sum|summe|gesamt|mean|average|base|{BASE}"


def matches(pattern: str, name: str) -> bool:
    """Whether a name is one of a pattern's."""
    return re.fullmatch(pattern, key(name)) is not None


def is_similarity(heading: str) -> bool | None:
    """Whether a heading calls values for pairs similarities or dissimilarities; None if neither."""
    return False if matches(DISSIMILARITY, heading) else matches(SIMILARITY, heading) or None
