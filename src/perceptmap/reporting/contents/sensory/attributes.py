"""The section on attribute tests: means or CATA shares, letters, strengths and weaknesses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, counted, listed
from perceptmap.methods.panel.sensory_results import SEGMENT
from perceptmap.methods.sensory.attributes import FEWEST_FOR_SIZE, MOST_LETTERED, AttributeTable
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents.measures import ADJUSTED, measure_of
from perceptmap.reporting.model import Block, Listing, Section
from perceptmap.reporting.nouns import AN_OBJECT, JUDGE, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.phrases import are_statements, attributes_named

from .labels import largest_positive

_MOST_TRAITS, _MOST_STATEMENTS = 5, 3
_MOST_IN_ORDER = 24  # attributes. More are not seen at a glance, so they are sorted.


def findings(table: AttributeTable) -> list[str]:
    """On how many attributes the objects differ, and on which most."""
    if (real := _telling(table)).empty:
        tested = bool(table.tests["p_adjusted"].notna().any())
        return [f"No single attribute tells the {OBJECTS} apart by more than sampling error."] if tested else []
    count = counted(len(table.tests), "attribute")
    scope = f"all {count}" if len(real) == len(table.tests) > 1 else f"{len(real):,} of {count}"
    return [
        f"The {OBJECTS} differ on {scope}{', most clearly on' if len(real) > 3 else ':'} {attributes_named(real[:3])}."
    ]


def section(table: AttributeTable) -> Section:
    """Strengths and weaknesses, the table with its letters, and the tests."""
    letters = (
        f"In each row, {OBJECTS} that share no letter really differ, and 'a' is the highest. A row without letters did "
        "not pass its test."
        if len(table.means) <= MOST_LETTERED
        else f"Letters are not given for more than {MOST_LETTERED} {OBJECTS}."
    )
    measure = measure_of(table.ticks)
    tests = table.tests.sort_values("statistic", ascending=False, kind="stable")
    traits, title, note = table.traits, measure.title, _expectation(table)
    if len(real := _telling(table)):
        most = attributes_named(real[: 1 if are_statements(real[:2]) else 2])
        title, note = f"The {OBJECTS} differ most on {most}", f"{title}. {note}"
    marked = bool(traits.to_numpy().any())
    blocks: list[Block] = [
        *findings(table),
        Listing("strengths", "Strengths and weaknesses", _strengths(table), _strengths_note(table), marked, marked),
        _means("attribute_table", title, table, traits, note, slide=True),
    ]
    if (table.letters.to_numpy() != "").any() or len(table.means) > MOST_LETTERED:
        how = {"shown": len(table.means) <= MOST_LETTERED, "technical": table.ticks}
        title = f"Which {OBJECTS} differ on each attribute"
        compared = table
        if table.adjusted_means is not None:
            adjusted = table.adjusted_means.rename_axis(columns="adjusted mean of")
            compared, title = replace(table, means=adjusted), f"{title}, with adjusted means"
        blocks.append(_means("attribute_pairs", title, compared, table.letters, letters, **how))
    blocks += [
        Listing(
            "attribute_tests",
            f"Which attributes tell the {OBJECTS} apart",
            tests,
            f"{measure.statistic} of the {OBJECTS}{measure.against}. The adjusted p allows for the number of "
            "attributes.",
            headings={"statistic": measure.statistic},
            verdicts=("Clear difference", "No clear difference"),
            technical=True,
        ),
        Listing("attribute_cells", f"Every {OBJECT} on every attribute", _cells(table), shown=False),
    ]
    return Section(f"What makes the {OBJECTS} differ", blocks)


def by_part(tables: Sequence[AttributeTable], prefix: str) -> list[Block]:
    """The same for the segments, or for the groups of one variable."""
    if not tables:
        return []
    names = [tables[0].variable, "object"]
    strengths = pd.concat({table.name: _strengths(table) for table in tables}, names=names)
    note = f"{_strengths_note(tables[0])} A smaller group shows fewer, even if it sees the {OBJECTS} the same way."
    title, headings = f"Strengths and weaknesses by {names[0]}", {SEGMENT: "Segment"}
    blocks: list[Block] = [Listing(f"{prefix}_strengths", title, strengths, note, headings=headings, technical=True)]
    for number, table in enumerate(tables, 1):
        title = f"{table.name} ({JUDGE.counted(table.n_judges)}): {measure_of(table.ticks).title.lower()}"
        blocks.append(
            _means(f"{prefix}_{number}_attributes", title, table, table.traits, _expectation(table), technical=True)
        )
    for name, title, frames in (
        ("attribute_tests", "Tests of the attributes", {table.name: table.tests for table in tables}),
        ("attribute_cells", f"Every {OBJECT} on every attribute", {table.name: _cells(table) for table in tables}),
    ):
        blocks.append(
            Listing(f"{prefix}_{name}", title, pd.concat(frames, names=["group"]), shown=False, technical=True)
        )
    return blocks


def backgrounds(table: pd.DataFrame | None, name: str, what: str) -> list[Block]:
    """Who is in each segment."""
    if table is None:
        return []
    p = table["p_adjusted"].groupby(level="variable", sort=False).first()
    real = p.index[p <= LEVEL]
    text = (
        f"The {what} differ by {listed(real)}."
        if len(real)
        else f"The {what} do not clearly differ by {listed(p.index)}."
    )
    note = f"Each column adds to 100% within a variable. Groups of under {FEWEST_PEOPLE} are pooled or left out."
    verdicts = ("Segments differ", "No clear difference")
    return [
        text,
        Listing(
            name, f"Who is in the {what}", table, note, slide=bool(len(real)), formats="percent", verdicts=verdicts
        ),
    ]


def method(table: AttributeTable) -> str:
    """For the Methods paragraph."""
    tests = measure_of(table.ticks).tests
    return (
        f"Attributes were tested by {tests}. Holm's method adjusted the tests of attributes, and those of strengths "
        "and weaknesses."
    )


def _telling(table: AttributeTable) -> pd.Index:
    statistic, p = (table.tests[name].to_numpy() for name in ("statistic", "p_adjusted"))
    return largest_positive(table.tests.index, statistic * (p <= LEVEL))


def _means(name: str, title: str, table: AttributeTable, marks: pd.DataFrame, note: str, **more: Any) -> Listing:
    """Attributes in rows, since they are usually the more and have the longer names."""
    if (pd.isna(table.means.to_numpy()) & (table.bases.to_numpy() > 0)).any():
        note += f" A figure from fewer than {FEWEST_PEOPLE} {JUDGES} is left out."
    if table.adjusted_means is not None:
        note += f" {ADJUSTED}"
    means, signs = table.means.T, marks.T
    if len(means) > _MOST_IN_ORDER:
        order = np.argsort(-table.tests["statistic"].to_numpy(), kind="stable")
        means, signs, note = means.iloc[order], signs.iloc[order], f"{note} The most telling come first."
    formats = measure_of(table.ticks).level
    return Listing(name, title, means, note, headings=_with_bases(table), formats=formats, marks=signs, **more)


def _with_bases(table: AttributeTable) -> dict[Any, str]:
    """A heading for each object that gives its base, unless all have the whole panel's."""
    asked = table.bases.where(table.bases > 0)
    least, most = asked.min(axis=1).fillna(0).astype(int), table.bases.max(axis=1)
    if (least == table.n_judges).all():
        return {}
    return {
        name: f"{name} (n = {low:,})" if low == high else f"{name} (n = {low:,} to {high:,})"
        for name, low, high in zip(table.bases.index, least, most)
    }


def _expectation(table: AttributeTable) -> str:
    if table.ticks and table.means.shape[1] >= FEWEST_FOR_SIZE:
        return f"High and low allow for size: they are against what {AN_OBJECT} with as many ticks overall would get."
    return f"High and low are against the average of all {OBJECTS}."


def _strengths_note(table: AttributeTable) -> str:
    return f"{_expectation(table)} The most marked come first, and only those beyond sampling error are named."


def _strengths(table: AttributeTable) -> pd.DataFrame:
    ends = {"high_on": table.strengths, "low_on": table.weaknesses}
    return pd.DataFrame({name: [_named(own) for own in end] for name, end in ends.items()}, table.means.index)


def _named(attributes: list[object]) -> str:
    """Semicolons, since a statement may hold a comma."""
    most = _MOST_STATEMENTS if are_statements(attributes) else _MOST_TRAITS
    return "; ".join(
        [*map(str, attributes[:most]), *([f"and {len(attributes) - most} more"] if len(attributes) > most else [])]
    )


def _cells(table: AttributeTable) -> pd.DataFrame:
    parts = {"mean": table.means, "judges": table.bases, "letters": table.letters, "departure": table.departures}
    if table.adjusted_means is not None:
        parts["adjusted_mean"] = table.adjusted_means
    index = pd.MultiIndex.from_product([table.means.index, table.means.columns])
    return pd.DataFrame({k: v.to_numpy().ravel() for k, v in (parts | {"p_adjusted": table.p_adjusted}).items()}, index)
