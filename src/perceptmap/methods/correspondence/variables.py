"""Categories and quantities as the standardized columns that MCA and FAMD decompose."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, Remedy, quoted
from perceptmap.compute import Bools, Floats, Ints, checkpoint
from perceptmap.data import Table, numbers
from perceptmap.data.metadata import categories, codes, is_categorical
from perceptmap.methods.statistics.decomposition import varies

from .columns import are_codes, few_whole_numbers, named, typed

NO_ANSWER = "No answer"
MOST_CATEGORIES = 1000
_QUESTION_NUMBER = re.compile(r"[A-Za-z]{1,2}\d\w*(?=[.:)]? )")  # as in "Q12. How often do you ..."


@dataclass(frozen=True, eq=False)
class Variable:
    """One column. The standardized form of row i is `scores[codes[i]]`, and that of a gap is 0, which is the mean."""

    name: Hashable
    categories: pd.Index  # empty for a quantity
    codes: Ints  # -1 for a gap
    scores: Floats  # (categories + 1, categories), or (rows + 1, 1) for a quantity

    @property
    def is_quantity(self) -> bool:
        """Whether it holds numbers."""
        return self.categories.empty

    @property
    def dof(self) -> int:
        """How many dimensions it spans."""
        return max(len(self.categories) - 1, 1)

    @cached_property
    def answered(self) -> Bools:
        """By row."""
        return self.codes >= 0


def standardized(column: pd.Series, weights: Floats) -> Variable:
    """A quantity over its standard deviation; or each category's 0 or 1, less its share, over the root of that."""
    answered = column.notna().to_numpy()
    own = weights[answered] / weights[answered].sum()
    if is_categorical(column):
        shares = np.bincount(codes(column)[answered], own)
        scores = (np.eye(len(shares)) - shares) / np.sqrt(shares)
        labels, rows = column.cat.remove_unused_categories().cat.categories, codes(column)
    else:
        values = column.to_numpy()[answered]
        values = values - own @ values
        scores = values[:, None] / np.sqrt(own @ values**2)
        labels, rows = pd.Index([]), np.where(answered, answered.cumsum() - 1, -1)
    return Variable(column.name, labels, rows, np.pad(scores, ((0, 1), (0, 0))))


def typed_columns(
    data: Table, nominal: Sequence[Hashable], quantities: Sequence[Hashable], notes: list[str]
) -> list[pd.Series]:
    """Words and a few whole numbers are categories, and other numbers quantities, unless the user says otherwise."""
    frame, columns, coded, amounts = data.frame, [], [], []
    as_categories = named(frame.columns, nominal, "column", "nominal")
    as_quantities = named(frame.columns, quantities, "column", "a quantity")
    if (both := as_categories & as_quantities).any():
        raise InputError(f"names {quoted(frame.columns[both])}, which is also to be nominal.", option="quantities")
    for (name, cells), is_category, is_quantity in zip(frame.items(), as_categories, as_quantities):
        checkpoint()
        if is_quantity:
            column = pd.Series(numbers(cells.to_frame())[:, 0], frame.index, name=name)
        elif is_category:
            column = categories(cells, [] if data.people else notes)
        elif not is_categorical(column := typed(cells, data.people, notes)):
            if are_codes(column):
                column = categories(column, [])
                coded += [name] if column.nunique() > 2 else []
            elif few_whole_numbers(column):
                amounts.append(name)
        columns.append(column)
    if coded:
        remedy = Remedy("For one that is an amount", quantities=...)
        notes.append(Note(f"Took the numbers in {quoted(coded)} as categories.", remedy))
    if amounts:
        remedy = Remedy("For one that holds codes", nominal=...)
        notes.append(Note(f"Took the numbers in {quoted(amounts)} as quantities.", remedy))
    return columns


def usable_columns(
    columns: list[pd.Series], counting: Bools, people: bool, gaps_as_category: bool, notes: list[str]
) -> list[pd.Series]:
    """The columns that can be mapped, with only such categories as enough of the `counting` rows are in."""
    fewest = FEWEST_PEOPLE if people else 1
    kept, emptied, constant, unique = [], [], [], []
    for column in columns:
        if not is_categorical(column):
            answers = column[counting].dropna().to_numpy()
            if len(answers) >= fewest and varies(answers):
                kept.append(column)
            else:
                constant.append(column.name)
            continue
        sizes = column[counting].value_counts(sort=False)
        if (sizes > 0).sum() > max(0.75 * sizes.sum(), 2):
            unique.append(column.name)
            continue
        common = column.cat.set_categories(sizes.index[sizes >= fewest].astype(str))
        emptied += [column.name] if common.count() < column.count() else []
        if gaps_as_category and common[counting].isna().sum() >= fewest:
            common = common.cat.set_categories(common.cat.categories.union([NO_ANSWER], sort=False)).fillna(NO_ANSWER)
        if len(common.cat.categories) > 1:
            kept.append(common)
        else:
            constant.append(column.name)
    rare = f"what fewer than {FEWEST_PEOPLE} people answered" if people else "categories of supplementary rows alone"
    said = {
        f"Took as missing {rare}, in": emptied,
        "Skipped, because the same for all who answered:": constant,
        "Skipped, as text that forms no groups:": unique,
    }
    notes += [Note(f"{what} {quoted(names)}.") for what, names in said.items() if names]
    sizes = pd.Series({column.name: len(column.cat.categories) if is_categorical(column) else 1 for column in kept})
    if sizes.sum() > MOST_CATEGORIES:
        raise InputError(
            f"There are {sizes.sum():,} categories and quantities, and at most {MOST_CATEGORIES:,} can be mapped. "
            f"'{sizes.idxmax()}' has the most, {sizes.max():,}. Merge rare categories, or leave some columns out."
        )
    return kept


def category_labels(variables: Sequence[Variable]) -> list[list[str]]:
    """For each variable. Its categories go by their own names, unless one would not tell which variable it is of."""
    titles = [str(own.name) for own in variables]
    names = [name for own in variables for name in ([str(own.name)] if own.is_quantity else own.categories)]
    shared = pd.Index(names)[pd.Index(names).duplicated()]

    def is_telling(name: str) -> bool:
        is_word = sum(map(str.isalpha, name)) > 1
        return is_word and name not in shared and name.lower() not in ("yes", "no", "true", "false", NO_ANSWER.lower())

    stems = [found[0] if (found := _QUESTION_NUMBER.match(name)) else name for name in titles]
    stems = [stem if stems.count(stem) == 1 else title for stem, title in zip(stems, titles)]
    return [
        [*own.categories] if all(map(is_telling, own.categories)) else [f"{stem}: {name}" for name in own.categories]
        for own, stem in zip(variables, stems)
    ]
