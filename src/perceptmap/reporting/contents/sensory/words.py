"""The judges' own words."""

import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, listed
from perceptmap.methods.sensory.words import Words
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Listing, Section
from perceptmap.reporting.nouns import JUDGES, JUDGES_OWN, OBJECT, OBJECTS
from perceptmap.reporting.parts import points_table
from perceptmap.reporting.plotting import Supplement

METHOD = (
    f"Each word that at least {FEWEST_PEOPLE} {JUDGES} used was placed at the average of the {OBJECTS} that it "
    "described, and tested by Cochran's Q."
)


def findings(words: Words) -> list[str]:
    """The words that tell the objects apart."""
    table = _table(words)
    if (real := table[table["p_adjusted"] <= LEVEL].head(4)).empty:
        common = listed(f"'{word}'" for word in words.tests.index[:3])
        return [f"The {JUDGES_OWN} commonest words are {common}, but no word clearly belongs to some {OBJECTS}."]
    said = "; ".join(f"'{word}' is said most of {name}" for word, name in real["used_most_for"].items())
    return [f"In the {JUDGES_OWN} own words, {said}."]


def supplements(words: Words | None) -> list[Supplement]:
    """Their marks on the map, the most telling first."""
    return (
        []
        if words is None
        else [Supplement(f"{JUDGES_OWN.title()} words", words.coordinates.loc[_table(words).index].dropna(), "word")]
    )


def section(words: Words) -> Section:
    """The words and their tests."""
    note = (
        f"Words that at least {FEWEST_PEOPLE} {JUDGES} used. On the map each stands amid the {OBJECTS} that it "
        "describes."
    )
    return Section(
        f"In the {JUDGES_OWN} words",
        [
            *findings(words),
            Listing(
                "words",
                f"The {JUDGES_OWN} words",
                _table(words).drop(columns="df"),
                note,
                slide=True,
                headings={"statistic": "Cochran's Q", "share": "Who said it of that"},
                verdicts=(f"Tells {OBJECTS} apart", "No clear difference"),
            ),
            Listing(
                "word_shares",
                f"Share who used each word for each {OBJECT}",
                words.shares,
                formats="percent",
                technical=True,
            ),
            points_table("word_coordinates", "The words' places", words.coordinates, "attributes"),
        ],
    )


def _table(words: Words) -> pd.DataFrame:
    top = words.shares.max(axis=1)
    names = [listed(words.shares.columns[row], 3) for row in words.shares.ge(top - 1e-12, axis=0).to_numpy()]
    table = words.tests.copy()
    table.insert(1, "used_most_for", names)
    table.insert(2, "share", top)
    return table.sort_values("p", kind="stable")
