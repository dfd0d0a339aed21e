"""The section on how the objects were served: session, position and carry-over."""

from typing import Any

import pandas as pd

from perceptmap.base import listed
from perceptmap.methods.sensory.design import CARRY_OVER, FIRST, ORDER, SERVING_TERMS, SESSION
from perceptmap.methods.sensory.factors import FactorTests
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGE, OBJECT, OBJECTS
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.phrases import attributes_named
from perceptmap.reporting.plotting import Bars

from .factors import TOO_LARGE, means_listing, tests_listing

_NAMES = {SESSION: "session", ORDER: "serving position", CARRY_OVER: "carry-over"}
_CONFOUNDED = {
    ORDER: f"Serving position cannot be told from the {OBJECTS}, as when every {JUDGE} gets them in one order.",
    SESSION: f"Sessions cannot be told from the {OBJECTS}, since each had its own.",
}
_MOST_NAMED = 3


def applies(design: FactorTests) -> bool:
    """Whether there is anything to say."""
    return design.too_large or not design.of(SERVING_TERMS).empty or any(map(_CONFOUNDED.get, design.confounded))


def findings(design: FactorTests) -> list[str]:
    """What was found, and what the design hides. That nothing was found is told only in the section."""
    first = _changed(design, FIRST)
    lines = _first_served(design, first)
    for text, names in (
        ("Serving position changes {}.", [name for name in _changed(design, ORDER) if name not in first]),
        (f"The {OBJECT} served before changes {{}} (carry-over).", _changed(design, CARRY_OVER)),
        ("Scores shift between sessions on {}.", _changed(design, SESSION)),
    ):
        lines += [text.format(attributes_named(names, _MOST_NAMED))] if names else []
    if hidden := [text for term, text in _CONFOUNDED.items() if term in design.confounded]:
        lines += [*hidden, f"So differences between {OBJECTS} may be partly due to that."]
    return [" ".join(lines)] if lines else []


def section(design: FactorTests) -> Section:
    """It stands with the technical parts unless something was found."""
    tests, found = design.of(SERVING_TERMS), findings(design)
    terms, changing = tests.dropna().index.unique("term"), {term for term in SERVING_TERMS if _changed(design, term)}
    changing |= {ORDER} if FIRST in changing else set()
    blocks: list[Block] = [*found]
    if others := [name for term, name in _NAMES.items() if term in terms and term not in changing]:
        blocks.append(f"No clear effect was found for {listed(others)}.")
    if ORDER in changing:
        blocks.append(
            f"The map, and the means of the {OBJECTS}, do not allow for position. They are fair if every {OBJECT} was "
            "served about equally often in each."
        )
        blocks += _positions(design, [*_changed(design, FIRST), *_changed(design, ORDER)][0])
    if CARRY_OVER in design.confounded:
        blocks.append(f"These serving orders do not tell carry-over from the {OBJECTS} and their positions.")
    if design.too_large:
        blocks.append(TOO_LARGE)
    if len(tests):
        note = "The adjusted p allows for the number of these tests."
        if FIRST in terms:
            note = f"“Order” compares all positions, and “first served” the first with the later ones. {note}"
        blocks.append(tests_listing("serving_tests", "Tests of how they were served", tests, note, technical=True))
    if levelled := [term for term in (SESSION, ORDER) if term in design.means.index]:
        title, note = f"The mean in each {listed(_NAMES[t] for t in levelled)}", f"Adjusted for the {OBJECTS}."
        blocks.append(means_listing("serving_means", title, design, levelled, note, technical=True))
    if not design.carry_over.empty:
        note = f"How much higher the next {OBJECT} scored than after the average one."
        shown, title = CARRY_OVER in changing, f"Carry-over from each {OBJECT}"
        blocks.append(Listing("carry_over", title, design.carry_over.T, note, shown, formats="signed", technical=True))
    return Section(f"How the {OBJECTS} were served", blocks, technical=not found)


def _changed(design: FactorTests, term: str) -> list[Any]:
    """The attributes that a term clearly changes: liking, and then the clearest first."""
    tests = design.of([term]).droplevel("term").sort_values("p", kind="stable")
    return sorted(tests.index[tests["p_adjusted"] <= LEVEL], key=lambda name: name != design.liking)


def _first_served(design: FactorTests, names: list[Any]) -> list[str]:
    """Liking, or an attribute that stands alone, is told with its size."""
    alone = [name for name in names if name == design.liking or len(names) == 1]
    rest = design.first[design.first.index.isin(names) & ~design.first.index.isin(alone)]
    said = []
    for name in alone:
        gap, p = design.first[name], design.tests["p_adjusted"][name, FIRST]
        how = f"by {abs(gap):.2f} ({p_value(p)})"
        said.append(f"{'higher' if gap > 0 else 'lower'} than the later ones on {attributes_named([name])}, {how}")
    ends = {"higher": rest.index[rest > 0], "lower": rest.index[rest < 0]}
    ways = [
        f"{way} on {attributes_named([name for name in names if name in own], _MOST_NAMED)}"
        for way, own in ends.items()
        if len(own)
    ]
    said += [", and ".join(ways)] if ways else []
    return [f"{who} scores {text}." for who, text in zip((f"The first {OBJECT} served", "It also"), said)]


def _positions(design: FactorTests, name: Any) -> list[Figure]:
    if ORDER not in design.means.index or len(means := design.means[name].xs(ORDER).dropna()) < 2:
        return []
    title = f"Serving position changes {attributes_named([name])}"
    if name in _changed(design, FIRST):
        way = "higher" if design.first[name] > 0 else "lower"
        title = f"The first {OBJECT} served scores {way} on {attributes_named([name])}"
    values = pd.DataFrame({str(name): means.round(2).to_numpy()}, [f"Position {level}" for level in means.index])
    note = f"Adjusted for which {OBJECTS} were served in each position."
    return [Figure("serving_positions", title, Bars(values, f"Mean {name}"), note, slide=True, gist=findings(design))]
