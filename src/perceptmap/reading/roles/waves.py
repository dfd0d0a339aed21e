"""The waves of a tracker, in order of time."""

import calendar
import re

import pandas as pd

_MONTHS = {name.casefold(): k for names in (calendar.month_name, calendar.month_abbr) for k, name in enumerate(names)}
_STAGES = {"baseline": 0, "pre": 0, "before": 0, "mid": 1, "during": 1, "post": 2, "after": 2, "follow": 3}


def in_time_order(labels: list[str]) -> list[int]:
    """The positions of the waves' labels from first to last. Labels that tell no order keep the file's."""
    times = [_time(label) for label in labels]
    if all(re.fullmatch(r"\d\d?[./-]\d\d?[./-]\d{4}", label) for label in labels):
        day_first = not any(time[2] > 12 for time in times)
        times = [(year, b, a) if day_first else (year, a, b) for year, a, b in times]
    told = all(times) and len(set(times)) == len(times) and len(set(map(len, times))) == 1
    return sorted(range(len(labels)), key=times.__getitem__) if told else list(range(len(labels)))


def judges_by_wave(respondents: pd.Index, waves: pd.Categorical) -> pd.DataFrame:
    """`Panel.waves`. A judge is labelled as the respondent is, with the wave added if anyone answered twice."""
    labels = respondents if respondents.is_unique else pd.Index([f"{r} ({w})" for r, w in zip(respondents, waves)])
    return pd.DataFrame({"wave": waves, "respondent": respondents}, labels)


def _time(label: str) -> tuple[int, ...]:
    """The numbers, months and stages in a label, with a year first: 'Q3 2025' is (2025, 3)."""
    parts = re.findall(r"\d+|[^\W\d_]+", label.casefold())
    numbers = [int(p) if p.isdecimal() else _MONTHS.get(p, _STAGES.get(p, -1)) for p in parts]
    numbers = [number for number in numbers if number >= 0]
    short_year = len(numbers) == 2 and not parts[0].isdecimal() and (parts[0] in _MONTHS or parts[0] in "qh")
    return tuple(numbers[::-1] if short_year else sorted(numbers, key=lambda number: number < 1900))
