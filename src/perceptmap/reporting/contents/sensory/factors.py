"""The section on the factors that the objects are made of."""

from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.sensory.design import SERVING_TERMS
from perceptmap.methods.sensory.factors import LIKING, FactorTests
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.phrases import attributes_named
from perceptmap.reporting.plotting import Bars

METHOD = (
    f"Terms of the design were tested by F with {JUDGES} random: against their interaction with {JUDGES} where the "
    "design was balanced, and otherwise in a mixed model (REML, with Kenward and Roger's test)."
)
TOO_LARGE = "Some tests of the design were left out, since their mixed model would be too large."
_INTERACTION = "An interaction, written A:B, means that the effect of A depends on B."
_POOLING = f"A factor pools the {OBJECTS} that share a level, so it can show what the test of all {OBJECTS} does not."


def findings(design: FactorTests, undivided: Collection[Any] = ()) -> list[str]:
    """What each factor changes. On the `undivided` attributes, the objects as a whole were not shown to differ."""
    if not design.factorial:
        return []
    tests, alone = design.of(design.factorial), _told_alone(design)
    lines = [_on_one(design, name) for name in alone]
    if len(rest := tests.drop(alone, level="attribute")):
        lines.insert(0, _on_several(design, rest))
    if tests.index[tests["p_adjusted"] <= LEVEL].isin(undivided, "attribute").any():
        lines.append(_POOLING)
    return [" ".join(lines)]


def section(design: FactorTests, undivided: Collection[Any] = ()) -> Section:
    """The tests, and the mean at each level."""
    tests, factors, alone = design.of(design.factorial), _factors(design), _told_alone(design)
    blocks: list[Block] = [*findings(design, undivided)]
    if aliased := [term for term in design.confounded if term not in SERVING_TERMS]:
        blocks.append(f"These {OBJECTS} do not allow a separate test of {listed(aliased)}.")
    blocks += [_levels(design, name) for name in alone if name in design.means]
    if several := len(tests.drop(alone, level="attribute")) > 0:
        blocks.append(_overview(design, tests))
    note = f"{_INTERACTION} F is against how much the {JUDGES} differ in that effect."
    if several:
        note += " The adjusted p allows for the number of attributes."
    blocks.append(tests_listing("factor_tests", "Tests of the factors", tests, note, technical=several))
    if factors:
        note = f"Every {OBJECT} counts equally. If combinations are missing, the means allow for the other factors."
        blocks.append(means_listing("factor_means", "The mean at each level", design, factors, note))
    return Section("What each factor does", blocks)


def tests_listing(name: str, title: str, tests: pd.DataFrame, note: str, technical: bool) -> Listing:
    """Some rows of `FactorTests.tests`."""
    headings, verdicts = {"df_error": "df of the error"}, ("Clear effect", "No clear effect")
    return Listing(name, title, tests, note, headings=headings, verdicts=verdicts, technical=technical)


def means_listing(name: str, title: str, design: FactorTests, terms: list[str], note: str, **more: Any) -> Listing:
    """Attributes by the levels of some terms."""
    means = design.means.loc[terms].T.dropna(how="all")
    return Listing(name, title, means.set_axis([*_level_names(means.columns)], axis=1), note, labelled=True, **more)


def _level_names(levels: pd.Index) -> Iterator[str]:
    return (f"{term} {level}" for term, level in levels)


def _factors(design: FactorTests) -> list[str]:
    """The terms that are no interactions."""
    return [term for term in design.factorial if term in design.means.index]


def _told_alone(design: FactorTests) -> list[Any]:
    """Liking, and an attribute that is the only one."""
    names = design.of(design.factorial).index.unique("attribute").tolist()
    attributes = [name for name in names if name != design.liking]
    return names if len(attributes) == 1 else [name for name in names if name == design.liking]


def _subject(name: Any) -> str:
    """An attribute that opens a sentence."""
    return "Liking" if name == LIKING else attributes_named([name])


def _term(design: FactorTests, term: str) -> str:
    return term if term in design.means.index else f"the interaction {term}"


def _on_one(design: FactorTests, name: Any) -> str:
    if (p := design.of(design.factorial)["p_adjusted"].xs(name).dropna()).empty:
        return f"{_subject(name)} has too few scores to test the factors."
    real = [f"{_term(design, term)} ({_span(design, term, name)}{p_value(p[term])})" for term in p.index[p <= LEVEL]]
    others = [f"{_term(design, term)} ({p_value(p[term])})" for term in p.index[p > LEVEL]]
    if not real:
        return f"{_subject(name)} does not clearly depend on any factor: {listed(others, 4)}."
    rest = f" No clear effect was found for {listed(others, 4)}." if others else ""
    return f"{_subject(name)} depends on {listed(real, 8)}.{rest}"


def _span(design: FactorTests, term: str, name: Any) -> str:
    """The lowest and highest levels of a factor."""
    if term not in design.means.index or len(means := design.means[name].xs(term).dropna()) < 2:
        return ""
    low, high = (f"{term} {level}" for level in (means.idxmin(), means.idxmax()))
    return f"{means.max():.2f} for {high} against {means.min():.2f} for {low}, "


def _on_several(design: FactorTests, tests: pd.DataFrame) -> str:
    real, count = tests[tests["p_adjusted"] <= LEVEL], counted(len(tests.index.unique("attribute")), "attribute")
    if real.empty:
        return f"No factor clearly changes any of the {count}."
    changes, others = [], []
    for term in design.factorial:
        if len(p := real["p"][real.index.isin([term], "term")].droplevel("term")):
            which = f"{'most clearly ' if len(p) > 1 else ''}{attributes_named([p.idxmin()])}"
            changes.append(f"{_term(design, term)} changes {len(p)} ({which})")
        else:
            others.append(_term(design, term))
    rest = f" No clear effect was found for {listed(others, 4)}." if others else ""
    return f"Of {count}, {listed(changes, 8)}.{rest}"


def _levels(design: FactorTests, name: Any) -> Figure:
    p, means = design.tests["p_adjusted"].xs(name), design.means.loc[_factors(design), name].dropna()
    rows, real = [*_level_names(means.index)], [term for term in _factors(design) if p.get(term, 1) <= LEVEL]
    weak = [row for row, (term, _) in zip(rows, means.index) if term not in real]
    subject = _subject(name)
    title = f"{subject} depends on {listed(real)}" if real else f"{subject} at each level of the factors"
    bars = Bars(pd.DataFrame({subject: means.round(2).to_numpy()}, rows), f"{subject}, mean", weak=weak)
    note = "Pale bars are of a factor without a clear effect." if weak else ""
    file = "factor_liking" if name == design.liking else "factor_levels"
    return Figure(file, title, bars, note, slide=True, gist=[_on_one(design, name)])


def _overview(design: FactorTests, tests: pd.DataFrame) -> Listing:
    rows = tests.index.unique("attribute")
    f, p = (tests[name].unstack().reindex(index=rows, columns=design.factorial) for name in ("f", "p_adjusted"))
    note = f"F of each term: about 1 is no effect. {_INTERACTION}"
    title, marks = "Which factors change which attributes", (p <= LEVEL).astype(int)
    return Listing("factor_effects", title, f.round(1), note, slide=True, marks=marks)
