"""How a report words and formats the means of shared attributes: mean ratings, or CATA shares."""

from typing import NamedTuple

from perceptmap.reporting.model import Format
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT, OBJECTS

ADJUSTED = (
    f"Not every {JUDGE} scored every {OBJECT}, so comparisons rest on adjusted means, which allow for some {JUDGES} "
    "scoring higher than others."
)


class Measure(NamedTuple):
    """What a mean is called, and how it was tested."""

    title: str
    high: str  # "Acme is ... sweet"
    level: Format
    difference: Format
    statistic: str
    against: str  # what the statistic compares the objects with
    tests: str


MEAN_RATING = Measure(
    title="Mean rating on each attribute",
    high="high on",
    level="number",
    difference="signed",
    statistic="F",
    against=f" against the variation of {JUDGE} by {OBJECT}",
    tests=f"F against the {JUDGE}-by-{OBJECT} interaction (or between {JUDGES} of one {OBJECT}), and pairs by "
    "Tukey's test",
)
CATA_SHARE = Measure(
    title="Share who ticked each attribute",
    high="known for",
    level="percent",
    difference="points",
    statistic="Cochran's Q",
    against="",
    tests=f"Cochran's Q (Cochran-Mantel-Haenszel where {JUDGES} saw different {OBJECTS}), and pairs by McNemar's "
    "statistic at Tukey's limit",
)


def measure_of(ticks: bool) -> Measure:
    """For a result's `ticks`."""
    return CATA_SHARE if ticks else MEAN_RATING
