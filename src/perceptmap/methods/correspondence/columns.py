"""What a table's columns hold: amounts, categories, the codes of categories, or a 0 or 1 for each category."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from perceptmap.base import InputError, Note, Remedy, quoted
from perceptmap.compute import Bools
from perceptmap.data import Table
from perceptmap.data.metadata import categories, is_categorical, variable

_MOST_CODES = 20
_MANY = 30  # rows, which a crosstab seldom has
_MOST_CASES = 5_000_000


def named(labels: pd.Index, names: Sequence[Hashable], what: str, purpose: str = "supplementary") -> Bools:
    """Which of the rows or columns the user named."""
    wanted = pd.Index([names] if isinstance(names, str) else list(names)).astype(str)
    if wanted.empty:
        return np.zeros(len(labels), bool)
    if len(absent := wanted.difference(labels.astype(str))):
        raise InputError(f"There is no {what} {quoted(absent)} to make {purpose}. There are {quoted(labels, 12)}.")
    return labels.astype(str).isin(wanted)


def typed(column: pd.Series, people: bool, notes: list[str]) -> pd.Series:
    """As quantities or categories."""
    said = [] if people else notes  # A note could quote a rare answer.
    if column.dtype.kind == "O":
        answers = pd.Series(column.dropna().unique(), dtype=object)
        if pd.api.types.infer_dtype(answers) == "string" and pd.to_numeric(answers, errors="coerce").isna().all():
            return categories(column, said)  # The same as below, without trying each cell as a number.
    return variable(column, said)


def few_whole_numbers(numbers: pd.Series) -> bool:
    """Whether a column could hold codes."""
    values = numbers.dropna().unique().astype(float)
    return len(values) <= _MOST_CODES and not (values % 1).any()


def are_codes(numbers: pd.Series) -> bool:
    """Codes are few, repeat, and count up from about 1, though some may be 98 or 99. Any two numbers are codes."""
    values = numbers.dropna().unique()
    is_low = len(values) <= 2 or (values <= _MOST_CODES / 2).mean() >= 0.5
    return bool(is_low and len(values) <= max(numbers.count() / 2, 2) and few_whole_numbers(numbers))


def from_indicators(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The variables of an indicator matrix, in which each row has one 1 in each of several runs of columns."""
    if not all(map(is_numeric_dtype, frame.dtypes)) or not frame.iloc[0].isin([0, 1]).all():
        return None
    ones = frame.to_numpy(float, na_value=np.nan)
    totals = ones.cumsum(axis=1)
    ends = np.flatnonzero((totals == totals[0]).all(axis=0) & (totals[0] > 0))
    ends = ends[np.unique(totals[0, ends], return_index=True)[1]] + 1  # An unused category goes with the next run.
    if not np.isin(ones, (0, 1)).all() or not 2 <= len(ends) == totals[:, -1].max():
        return None
    variables = {}
    for start, end in zip([0, *ends], ends):
        headings = [str(heading) for heading in frame.columns[start:end]]
        stem = min((heading.rpartition("_")[0] for heading in headings), key=len)  # as in drink_tea and drink_coffee
        if stem and stem not in variables and all(heading.startswith(f"{stem}_") for heading in headings):
            headings = [heading[len(stem) + 1 :] for heading in headings]
        else:
            stem = "/".join(headings)
        variables[stem] = pd.Categorical.from_codes(ones[:, start:end].argmax(axis=1), pd.Index(headings))
    return pd.DataFrame(variables, frame.index)


def as_cases(data: Table, counts: Hashable) -> Table:
    """A row for each case, numbered from 1, from a table with a column that says how often each row occurs."""
    column = data.frame.loc[:, named(data.frame.columns, [counts], "column", "the counts")]
    times = np.nan_to_num(Table(column).numbers(allow_missing=True)[:, 0])
    if times.min() < 0 or (times % 1).any() or not 0 < times.sum() <= _MOST_CASES:
        text = f"must name a column of whole numbers, 0 or more, that add up to at most {_MOST_CASES:,}."
        raise InputError(text, Remedy("For other amounts", counts=None, weight=str(counts)), option="counts")
    rows, cases = np.repeat(np.arange(len(times)), times.astype(int)), pd.RangeIndex(1, int(times.sum()) + 1)
    return replace(
        data,
        frame=data.frame.drop(columns=column.columns).iloc[rows].set_axis(cases),
        notes=(*data.notes, Note(f"Took each row as often as '{counts}' says, which makes {len(cases):,}.")),
        weights=None if data.weights is None else data.weights.iloc[rows].set_axis(cases),
        background=None if data.background is None else data.background.iloc[rows].set_axis(cases),
    )


def is_multiple(data: Table) -> bool:
    """Whether a table is one for multiple correspondence analysis. If it may as well be a crosstab, this asks."""
    frame = data.frame
    if from_indicators(frame) is not None:
        return True
    if frame.shape[1] < 3:
        return False
    if not data.people and not worded(frame):
        if len(frame) >= _MANY and all(_counts_from_one(column) for _, column in frame.items()):
            raise InputError(
                "Every column holds a few small numbers and no 0, which is more like codes than counts.",
                Remedy("If they are the codes of answers", multiple=True),
                Remedy("If they are counts or amounts", multiple=False),
            )
        return False
    columns = [typed(column, data.people, []) for _, column in frame.items()]
    words = [str(column.name) for column in columns if is_categorical(column)]
    numbers = [column for column in columns if not is_categorical(column)]
    if data.people:
        return bool(words) or all(map(are_codes, numbers))
    if len(words) == 2 and len(numbers) == 1:
        return False
    counts = data.percentages or all(column.min() >= 0 and not (column % 1).any() for column in numbers)
    if counts and len(numbers) == 1 and _lists_combinations(frame.drop(columns=[numbers[0].name])):
        raise InputError(
            f"Each row is another combination of {quoted(words)}, so '{numbers[0].name}' could be how often it occurs.",
            Remedy("If it is", counts=str(numbers[0].name)),
            Remedy("If it is a variable like the others", multiple=True),
        )
    if counts and len(words) <= 2:
        raise InputError(
            f"The table has categories, in {quoted(words)}, beside numbers that could be the counts of a crosstab.",
            Remedy("To map the counts alone", drop=words),
            Remedy("To map every column as a variable", multiple=True),
        )
    return True


def worded(frame: pd.DataFrame) -> list[Hashable]:
    """The columns that are mostly words. A stray word among numbers makes none."""
    texts = {name: cells.dropna().iloc[:100] for name, cells in frame.items() if cells.dtype.kind not in "iuf"}
    return [name for name, cells in texts.items() if pd.to_numeric(cells.astype(str), "coerce").isna().mean() > 0.5]


def _counts_from_one(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and column.min() >= 1 and are_codes(column)


def _lists_combinations(sides: pd.DataFrame) -> bool:
    """Whether no two rows are alike, although they fill much of a table of several ways."""
    cells = np.prod(sides.nunique().to_numpy(float))
    return not sides.duplicated().any() and bool(4 * len(sides) >= cells)
