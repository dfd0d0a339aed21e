"""The banner table of one variable: each group as a column, and the differences that are real."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, counted
from perceptmap.methods.sensory.subgroups import ALL_OBJECTS, MEAN, SHARE, TOP_TWO, SubgroupTable
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Listing
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.phrases import attributes_named, level_named, objects_named, sentence

METHOD = (
    "Groups were compared two at a time by t tests on effective bases, with the larger of Student's and Welch's "
    "variance, and Holm's correction over each table."
)
_NAMES = {SHARE: ("shares", "Shares"), MEAN: ("means", "Means"), TOP_TWO: ("top_two", "Top-two-box")}
_LETTERS = "A letter marks a figure that is really higher than in that column, allowing for the number of comparisons."
_SMALL = 100  # An effective base below this is given steadied figures too.
_MOST_ROWS = 12


def finding(table: SubgroupTable, counted_too: bool = True) -> str:
    """The clearest difference between the groups, and how many there are; "" if there is none."""
    for measure in table.levels.index.unique("measure"):
        if len(real := _real_rows(levels := _of(table, measure))):
            name, attribute = real[0]
            cells = levels[levels.droplevel("group").index.isin(real[:1])].droplevel(["object", "attribute"])
            top: Any = cells["observed"][cells["letters"] != ""].idxmax()
            lowest: Any = cells["observed"][cells.index.isin(_beaten(table, cells["letters"][top]))].idxmin()
            whom = f"the {OBJECTS} as a whole" if name == ALL_OBJECTS else objects_named([name])
            high, low = (
                f"{cells['observed'][group]:{'.2f' if measure == MEAN else '.0%'}}"
                f"{' in the top two' if measure == TOP_TWO and group == top else ''} "
                f"for {level_named(group, table.variable)}"
                for group in (top, lowest)
            )
            said = f"By {table.variable}, the clearest difference is {whom} on {attributes_named([attribute])}"
            count = f" In all, {counted(len(real), 'figure')} really differ." if counted_too and len(real) > 1 else ""
            return f"{said}: {high}, against {low}.{count}"
    return ""


def tables(table: SubgroupTable, prefix: str, brand: Hashable | None = None) -> list[Listing]:
    """The real differences; the `brand`'s own rows; and every figure, with its base."""
    measures, blocks = table.levels.index.unique("measure").tolist(), list[Listing]()
    for measure in measures:
        levels, (name, words) = _of(table, measure), _NAMES[measure]
        if len(real := _real_rows(levels)):
            rows = real[np.argsort(~real.isin([brand], "object"), kind="stable")][:_MOST_ROWS]
            cut = f" These are {len(rows)} of {len(real)}, the clearest first." if len(rows) < len(real) else ""
            title, slide = f"What really differs by {table.variable}", measure != TOP_TWO or not blocks
            blocks.append(_banner(table, measure, f"{prefix}_real_{name}", title, rows, cut, slide=slide))
    for measure in measures:
        levels, (name, words) = _of(table, measure), _NAMES[measure]
        rows = _rows(levels)
        if len(own := rows[rows.isin([brand], "object")]):
            title = sentence(f"{objects_named([brand])} by {table.variable}")
            slide = measure == measures[0]
            blocks.append(_banner(table, measure, f"{prefix}_highlight_{name}", title, own, slide=slide))
        blocks.append(_banner(table, measure, f"{prefix}_{name}", f"{words} by {table.variable}", rows))
        if levels["base"].min() < _SMALL:
            blocks.append(_steadied(table, measure, f"{prefix}_steadied_{name}", rows))
    bases = table.levels["base"].groupby(level=["object", "group"], sort=False).max().unstack("group", sort=False)
    bases = bases.reindex(columns=table.groups.index).astype("Int64")
    return [
        *blocks,
        Listing(
            f"{prefix}_bases", f"{JUDGES.title()} behind each {OBJECT}, by {table.variable}", bases, technical=True
        ),
        Listing(f"{prefix}_groups", f"The groups by {table.variable}", table.groups, technical=True),
        Listing(f"{prefix}_levels", f"Every figure by {table.variable}", table.levels, shown=False, technical=True),
    ]


def _of(table: SubgroupTable, measure: Any) -> pd.DataFrame:
    return table.levels[table.levels.index.isin([measure], "measure")].droplevel("measure")


def _rows(levels: pd.DataFrame) -> pd.Index:
    return levels.droplevel("group").index.unique()


def _real_rows(levels: pd.DataFrame) -> pd.Index:
    """Objects and attributes, the clearest first."""
    return _rows(levels[levels["p_adjusted"] <= LEVEL].sort_values("p_adjusted", kind="stable"))


def _beaten(table: SubgroupTable, letters: str) -> pd.Index:
    return table.groups.index[table.groups["letter"].isin(list(letters))]


def _wide(table: SubgroupTable, measure: str, column: str, rows: pd.Index) -> pd.DataFrame:
    return _of(table, measure)[column].unstack("group").reindex(index=rows, columns=table.groups.index)


def _headings(table: SubgroupTable, bases: pd.DataFrame) -> dict[Any, str]:
    """With each group's letter, and the largest base in its column."""
    return {
        name: f"{f'{letter}: ' if letter else ''}{level_named(name, table.variable)} (n = {count:,.0f})"
        for name, letter, count in zip(table.groups.index, table.groups["letter"], bases.fillna(0).max())
    }


def _what(table: SubgroupTable, measure: str) -> str:
    if measure != TOP_TWO:
        return "Shares who ticked." if measure == SHARE else "Mean ratings."
    points = ", or ".join(f"{top - 1:g} or {top:g}" for top in table.top_points.unique())
    return f"Shares who gave one of the top two points of the scale: {points}."


def _banner(
    table: SubgroupTable, measure: str, name: str, title: str, rows: pd.Index, more: str = "", slide: bool = False
) -> Listing:
    values, letters = (_wide(table, measure, column, rows) for column in ("observed", "letters"))
    notes = [_what(table, measure), _LETTERS if (letters.fillna("") != "").any(axis=None) else "No difference is real."]
    if rows.isin([ALL_OBJECTS], "object").any():
        notes.append(f"'{ALL_OBJECTS}' is each {JUDGE}'s own average over the {OBJECTS}.")
    if (bases := _wide(table, measure, "base", rows)).lt(bases.max()).any(axis=None):
        notes.append(f"Some figures rest on fewer {JUDGES} than their column's n, down to {bases.min().min():,.0f}.")
    if values.isna().any(axis=None):
        notes.append(f"One from fewer than {FEWEST_PEOPLE} is left out.")
    if len(rows.unique("object")) == 1 and rows[0][0] != ALL_OBJECTS and str(rows[0][0]) in title:
        values, letters = values.droplevel("object"), letters.droplevel("object")
    return Listing(
        name,
        title,
        values,
        " ".join(notes) + more,
        slide=slide,
        headings=_headings(table, bases),
        formats="number" if measure == MEAN else "percent",
        marks=letters.fillna(""),
    )


def _steadied(table: SubgroupTable, measure: str, name: str, rows: pd.Index) -> Listing:
    note = (
        f"{_what(table, measure)} These are estimates, and not the observed figures: each is drawn towards those of "
        "the other groups, by as much as its base leaves it in doubt."
    )
    return Listing(
        name,
        f"{_NAMES[measure][1]} by {table.variable}, steadied for small bases",
        _wide(table, measure, "smoothed", rows),
        note,
        headings=_headings(table, _wide(table, measure, "base", rows)),
        formats="number" if measure == MEAN else "percent",
        technical=True,
    )
