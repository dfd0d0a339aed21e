"""What every layout of a panel is reshaped to: an entry for each judge and object. From here all are alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.compute import Ints
from perceptmap.data.panel import check_size
from perceptmap.reading.questions.design import combined
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.rows import without_total_rows
from perceptmap.reading.values.words import answer_of, is_no_answer

from .labels import check_spelling, joined_labels, required_labels
from .people import People, people_in_rows, people_named


@dataclass(frozen=True, eq=False)
class Entries:
    """Entry i is what judge `judge[i]` said of `objects[object[i]]`, in row `row[i]`. Replicates are further entries.

    `spread` turns a matrix of the sheet's rows by some uses into one of entries by their attributes.
    """

    sheet: Sheet
    people: People
    objects: pd.Index
    judge: Ints
    object: Ints
    row: Ints
    spread: Callable[[Any, list[Use]], Any]


def attributes_of(uses: list[Use]) -> list[str]:
    """In their order."""
    return list(dict.fromkeys(use.attribute for use in uses))


def entries_of(sheet: Sheet) -> Entries:
    """By the recipe's layout."""
    recipe = sheet.findings.recipe
    if recipe.layout == "objects":
        return _by_object(sheet)
    sheet = without_total_rows(sheet, sheet.at(recipe.columns("judge")[-1:] + recipe.columns("object")))
    if recipe.layout != "respondents":
        sheet = _with_an_object(sheet)
    sheet, people = people_in_rows(sheet)
    if recipe.layout == "respondents":
        objects = pd.Index([use.object for use in recipe.with_role("answer")]).unique()
        check_size(len(people.labels), len(objects), len(attributes_of(recipe.with_role("answer"))))
        row, thing = np.divmod(np.arange(len(sheet) * len(objects)), len(objects))
        return Entries(sheet, people, objects, people.of_row[row], thing, row, _side_by_side(objects))
    named, judges = sheet.at(recipe.columns("object")), sheet.at(recipe.columns("judge"))
    thing, objects = joined_labels(sheet, named, (judges or named)[-1])
    check_size(len(people.labels), len(objects), len(recipe.with_role("answer")))
    if len(named) == 1 and len(people.labels) < len(sheet):
        check_spelling(sheet, named[0], thing, objects, people.of_row)
    if recipe.columns("attribute"):
        return _by_attribute(sheet, people, objects, thing)
    return Entries(sheet, people, objects, people.of_row, thing, np.arange(len(sheet)), lambda values, _: values)


def _with_an_object(sheet: Sheet) -> Sheet:
    """Where each person rates their own brand, some may have named none."""
    recipe = sheet.findings.recipe
    judges, named = sheet.at(recipe.columns("judge")), sheet.at(recipe.columns("object"))[0]
    if judges and sheet.levels(judges[-1]) < len(sheet):
        return sheet
    used = sheet.body.counts_in(named)[0]
    if 2 * sheet.body.counts_in(named)[1].sum() < len(sheet) and sheet.body.counts_in(named)[1].max() == 1:
        return sheet  # Each label stands once, above its rows.
    unknown = [
        code for code, text in zip(used, sheet.body.texts[used]) if text != "NA" and is_no_answer(answer_of(text).word)
    ]
    return sheet.without(np.isin(sheet.body.codes[:, named], [0, *unknown]), f"no answer to '{sheet.titles[named]}'")


def _side_by_side(blocks: pd.Index) -> Callable[[Any, list[Use]], Any]:
    """Each row of the sheet holds a block of columns for each object, or each judge."""

    def spread(values: Any, uses: list[Use]) -> Any:
        names = attributes_of(uses)
        cube = np.full((len(names), len(values), len(blocks)), _nothing(values), values.dtype)
        for use, column in zip(uses, values.T):
            if use.object in blocks:
                cube[names.index(use.attribute), :, blocks.get_loc(use.object)] = column
        return cube.reshape(len(names), -1).T

    return spread


def _by_object(sheet: Sheet) -> Entries:
    recipe = sheet.findings.recipe
    thing, objects = joined_labels(sheet, sheet.at(recipe.columns("object")))
    uses = sorted(recipe.with_role("answer"), key=lambda use: sheet.titles.index(use.column))
    judges = pd.Index([use.object for use in uses]).unique()
    check_size(len(judges), len(objects), len(attributes_of(uses)))
    judge, row = np.divmod(np.arange(len(judges) * len(sheet)), len(sheet))
    people, by_row = people_named(judge, judges, sheet.findings), _side_by_side(judges)
    recipe.people_in_columns = people.labels is not judges
    return Entries(
        sheet, people, objects, judge, thing[row], row, lambda *given: by_row(*given)[row * len(judges) + judge]
    )


def _by_attribute(sheet: Sheet, people: People, objects: pd.Index, thing: Ints) -> Entries:
    """Each row is one answer, and a column names its attribute."""
    recipe = sheet.findings.recipe
    attribute, names = required_labels(sheet, sheet.at(recipe.columns("attribute"))[0])
    pair = combined(sheet, sheet.at(recipe.columns("replicate")), people.of_row * len(objects) + thing)
    turn = pd.Series(pair).groupby([pair, attribute]).cumcount().to_numpy()
    entry = pd.factorize(pair * (turn.max() + 1) + turn)[0]
    row, labels = np.unique(entry, return_index=True)[1], names.astype(str)

    def spread(values: Any, uses: list[Use]) -> Any:
        table = np.full((len(row), len(uses)), _nothing(values), values.dtype)
        for k, use in enumerate(uses):
            own = attribute == labels.get_indexer(pd.Index([use.choice]))[0]
            table[entry[own], k] = values[own, k]
        return table

    return Entries(sheet, people, objects, people.of_row[row], thing[row], row, spread)


def _nothing(values: Any) -> float:
    """NaN among values, and the empty cell among codes."""
    return np.nan if values.dtype.kind == "f" else 0
