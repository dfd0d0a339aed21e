"""Labels and dates as points in time."""

import re

import numpy as np
import pandas as pd

from perceptmap.compute import Floats
from perceptmap.reading.vocabulary import WAVE, key

_MONTHS = (
    "jan(?:uary?|uari|vier|v|eiro|ner)?|ene(?:ro)?|gen(?:naio)? feb(?:ruary?|ruari|rero|braio)?|fev(?:r|rier|ereiro)? "
    "mar(?:ch|z|s|zo|co)?|mrz|maart apr(?:il|ile)?|avr(?:il)?|abr(?:il)? ma[yi]o?|mag(?:gio)?|mei "
    "jun(?:e|i|io|ho)?|juin|giu(?:gno)? jul(?:y|i|io|ho)?|juil(?:let)?|lug(?:lio)? aug(?:ust|ustus)?|aout|ago(?:sto)? "
    "se[pt]t?(?:i?emb(?:er|re|ro))? o[ckut]t(?:[ou]b(?:er|re|ro))? nov(?:i?emb(?:er|re|ro))? "
    "d[ei][cz](?:i?emb(?:er|re|ro))?"
)
_SEASONS = {
    "spring|fruhling|fruhjahr|printemps|primavera": 4,
    "summer|sommer|ete|verano": 7,
    "autumn|fall|herbst|automne|otono": 10,
    "winter|hiver|invierno": -1,  # at either end of its year
}
_STAGES = {
    "baseline|pre(?:test)?|before|vor(?:her)?|avant|antes|prima": 0,
    "mid(?:line)?|during": 1,
    "post(?:test)?|after|nach(?:her)?|apres|despues|dopo|endline": 2,
    "follow(?:up)?": 3,
}
_WORDS = {month: k for k, month in enumerate(_MONTHS.split(), 1)} | _SEASONS | _STAGES
_COUNTED = "[qhw]|fy|wk|kw|wave|welle|vague|ola|week|month|quarter|quartal|trimestre|year|round|period"
_YEAR = r"20[0-3]\d(?:0[1-9]|1[0-2])?"
_DAY = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\1(?:\d{4}|\d\d\b)|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}")


def is_time(label: str) -> bool:
    """Whether a label is a year, a quarter, a month, a season, a counted wave, or a stage such as 'pre'."""
    parts = _parts(label)
    counted = len(parts) > 1 and any(map(str.isdecimal, parts))
    told = [
        part
        for part in parts
        if re.fullmatch(_YEAR, part) or _value(part) is not None or (counted and re.fullmatch(_COUNTED, part))
    ]
    others = [part for part in parts if part not in told and len(part) > 2]
    return bool(told) and len(others) <= 1 and len(parts) <= 4 and not is_date(label)


def is_only_a_time(label: str) -> bool:
    """Whether a time can be nothing else. 2019 may be a cohort, H1 a hall, Year 7 a class and Jan a person."""
    parts = _parts(label)
    if any(re.fullmatch("|".join([*_STAGES, WAVE]), part) for part in parts):
        return True
    years = [part for part in parts if re.fullmatch(r"20\d\d|[1-3]\d", part)]
    return bool(re.fullmatch(r"\d{6}", label) or (years and len(parts) > 1 and "year" not in parts))


def in_time_order(labels: list[str]) -> list[int]:
    """The positions of some labels from first to last. Those that tell no order keep the file's."""
    if all(map(is_date, labels)):
        return np.argsort(days(labels), kind="stable").tolist()
    times, as_typed = [_time(label) for label in labels], list(range(len(labels)))
    if not all(times) or len(set(times)) < len(times) or len(set(map(len, times))) > 1:
        return as_typed
    # Without their years, November, December and January are in order as they come.
    cycle = 4 if all(re.fullmatch(r"(?i)q[1-4]", label) for label in labels) else 12
    if cycle == 4 or all(label.isalpha() and not re.fullmatch("|".join(_STAGES), key(label)) for label in labels):
        steps = np.diff([time[0] for time in times]) % cycle
        if steps.sum() + steps.max(initial=0) <= cycle:
            return as_typed
    return sorted(as_typed, key=times.__getitem__)


def is_date(text: str) -> bool:
    """Whether a text starts with a day, month and year."""
    return _DAY.match(text) is not None


def spelled_dates(texts: list[str]) -> list[str]:
    """Times that are all written as numbers, as dates: 20240301, or Excel's 45352."""
    if all(re.fullmatch(r"20\d\d[01]\d[0-3]\d", text) for text in texts):
        return [f"{text[:4]}-{text[4:6]}-{text[6:]}" for text in texts]
    if all(re.fullmatch(r"4\d{4}(?:[.,]\d+)?", text) for text in texts):
        return [str(np.datetime64("1899-12-30") + int(text[:5])) for text in texts]
    return texts


def days(texts: list[str]) -> Floats:
    """Since 1970, or NaN. If either of day and month could be first, the dates are taken to lie the closer together."""
    places, typed = pd.factorize(np.array([hit[0] if (hit := _DAY.match(text)) else "" for text in texts], object))
    either = any(re.match(r"\d\d?[-/]\d", text) for text in typed)
    orders = ("%d %m %Y", "%m %d %Y") if either else ("%Y %m %d", "%d %m %Y")
    spaced = pd.Index(
        [re.sub(r" (?=\d\d$)", (" 20" if not re.match(r"\d{4}", t) else "") or " ", _spaced(t)) for t in typed]
    )
    readings = [
        ((pd.to_datetime(spaced, format=order, errors="coerce") - pd.Timestamp(0)).days).to_numpy(float)
        for order in orders
    ]
    return min(readings, key=lambda own: (np.isnan(own).sum(), np.fmax.reduce(own) - np.fmin.reduce(own)))[places]


def _spaced(date: str) -> str:
    return " ".join(str(_value(part) or part) for part in _parts(date))


def _parts(label: str) -> list[str]:
    return [key(part) for part in re.findall(r"\d+|[^\W\d_]+", label)]


def _value(word: str) -> int | None:
    return None if word.isdecimal() else next((k for own, k in _WORDS.items() if re.fullmatch(own, word)), None)


def _time(label: str) -> tuple[int, ...]:
    """The numbers, months and stages in a label, with a year first: 'Q3 2025' is (2025, 3)."""
    parts = _parts(label)
    numbers = [k for p in parts if (k := int(p) if p.isdecimal() else _value(p)) is not None and k >= 0]
    short_year = len(numbers) == 2 and (parts[0] in "qh" or parts[1] in "qh" or _value(parts[0]) is not None)
    backwards = short_year and numbers[0] <= 12 < numbers[1]
    return tuple(numbers[::-1] if backwards else sorted(numbers, key=lambda number: number < 1900))
