"""A fit of preferences, beside what shuffled data would give."""

import pandas as pd

from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Format, Listing

_MEASURES = {
    "spearman": ("Mean rank correlation", ".2f"),
    "favourite_recovered": ("Share whose favourite is right", ".0%"),
    "stress": ("Stress-1 (lower is better)", ".3f"),
    "explained": ("Share of the variance", ".0%"),
    "r2": ("Share of liking that is explained", ".0%"),
    "predictable": ("Share whose model predicts better than their mean", ".0%"),
    "best_liked": ("Share who would like the best place", ".0%"),
}


def stated(measure: str, value: float, shuffled: pd.DataFrame | None) -> str:
    """92%, against 84% on shuffled data."""
    style = _MEASURES[measure][1]
    chance = "" if shuffled is None else f", against {shuffled['shuffled'][measure]:{style}} on shuffled data"
    return f"{value:{style}}{chance}"


def is_beyond_chance(shuffled: pd.DataFrame | None, measure: str) -> bool:
    """True unless shuffles show otherwise."""
    return shuffled is None or bool(shuffled["p"][measure] <= LEVEL)


def chance_table(shuffled: pd.DataFrame, how: str) -> Listing:
    """Each measure, and its test."""
    frame = shuffled.rename(index=lambda measure: _MEASURES[measure][0])
    headings = {"observed": "These data", "shuffled": "Shuffled data"}
    verdicts = "Better than chance", "Within chance"
    shares = all(_MEASURES[measure][1].endswith("%") for measure in shuffled.index)
    formats: Format = "percent" if shares else "number"
    title = "The fit beside chance"
    return Listing("shuffled", title, frame, how, slide=True, headings=headings, formats=formats, verdicts=verdicts)
