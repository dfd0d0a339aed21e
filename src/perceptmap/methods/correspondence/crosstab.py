"""The crosstab of two categorical columns."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, counted
from perceptmap.data import Table
from perceptmap.data.metadata import categories, in_small_groups, is_categorical
from perceptmap.methods.statistics.decomposition import check_amounts

from .columns import few_whole_numbers, typed


class Crosstab(NamedTuple):
    """The table's cells add up to the effective base, so that a test can take them as counts."""

    table: Table
    base: int | None  # how many were counted; None if the cells hold other amounts


def crosstab_of(data: Table) -> Crosstab | None:
    """From two categorical columns, perhaps with a third of counts. None for any other table."""
    if data.frame.shape[1] not in (2, 3):
        return None
    notes = list(data.notes)
    columns = [_side_or_amount(column, data.people, notes) for _, column in data.frame.items()]
    sides, amounts = ([column for column in columns if is_categorical(column) == kind] for kind in (True, False))
    if len(sides) != 2:
        return None
    if amounts and data.people:
        raise InputError(
            f"Each row is one person, so '{amounts[0].name}' holds no counts. To cross '{sides[0].name}' with "
            f"'{sides[1].name}', leave it out, or make it the weight."
        )
    counts = amounts[0] if amounts else pd.Series(1.0, data.frame.index)
    check_amounts(counts.to_frame(), counts.fillna(0).to_numpy()[:, None], "a crosstab")
    weights = pd.Series(1.0, counts.index) if data.weights is None else data.weights
    pairs = pd.concat(sides, axis=1)
    complete = pairs.notna().all(axis=1) & counts.notna()
    counting = complete & (weights * counts > 0)
    kept = counting.copy()
    while data.people and (small := in_small_groups(pairs[kept]).any(axis=1)).any():
        kept[small.index[small]] = False
    reasons = {"with a gap": ~complete, f"in a category of fewer than {FEWEST_PEOPLE} people": counting & ~kept}
    left_out = [f"Left out, {why}: {counted(int(rows.sum()), 'row')}." for why, rows in reasons.items() if rows.any()]
    if pairs[kept].nunique().min() < 2:
        raise InputError(" ".join(["A crosstab needs two categories or more in each column.", *left_out]))
    counts, weights = counts[kept], weights[kept]
    cells = (counts * weights).groupby([side[kept] for side in sides], observed=True).sum().unstack(fill_value=0)
    cells = cells.sort_index().sort_index(axis=1) * float(counts @ weights / (counts @ weights**2))
    said = f"Crossed '{sides[0].name}' (rows) with '{sides[1].name}' (columns)"
    said += f", adding up '{counts.name}'." if amounts else "."
    if np.ptp(weights):
        said += f" The cells are weighted, and the test uses the effective base of {cells.to_numpy().sum():,.0f}."
    frame = pd.DataFrame(cells.to_numpy(), cells.index.astype(str), cells.columns.astype(str))
    table = Table(frame, (*notes, *map(Note, [said, *left_out])), percentages=data.percentages)
    return Crosstab(table, None if (counts % 1).any() or data.percentages else int(counts.sum()))


def _side_or_amount(cells: pd.Series, people: bool, notes: list[str]) -> pd.Series:
    """Among people, a few whole numbers are codes. They are named after their column."""
    column = typed(cells, people, notes)
    if not people or is_categorical(column) or not few_whole_numbers(column):
        return column
    return categories(column, []).cat.rename_categories(lambda code: f"{cells.name} = {code}")
