"""The scale of each variable, and its values as numbers."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats
from perceptmap.data import check_choice, numbers

Scale = Literal["interval", "ordinal", "nominal", "asymmetric"]
Scales: TypeAlias = Mapping[Any, Scale]

_ANSWERS = {"no": 0, "n": 0, "false": 0, "absent": 0, "yes": 1, "y": 1, "true": 1, "present": 1}
_MOST_CODES = 10  # More distinct numbers than this, or than half the rows, make a quantity with a stray word in it.


class Variable(NamedTuple):
    """A column as numbers, NaN where empty. Categories are 0, 1, 2, ..., and no and yes are 0 and 1."""

    values: Floats
    scale: Scale
    yes_no: bool = False


def encode(frame: pd.DataFrame, scales: Scales, notes: list[str]) -> list[Variable]:
    """Every column on the scale that `scales` names or, failing that, that its type shows."""
    variables = []
    for name, column in frame.items():
        variable, scale = _variable(column.infer_objects(), name, scales.get(name), notes), scales.get(name)
        variables.append(variable if scale is None else _declared(variable, scale, column))
    empty = np.all([np.isnan(variable.values) for variable in variables], axis=0)
    if empty.any():
        raise InputError(f"Row {quoted(frame.index[empty])}: every cell is empty. Fill it in, or leave it out.")
    return variables


def _variable(column: pd.Series, name: Hashable, scale: Scale | None, notes: list[str]) -> Variable:
    if pd.api.types.is_bool_dtype(column):
        return Variable(column.to_numpy(dtype=float, na_value=np.nan), "nominal", yes_no=True)
    if pd.api.types.is_numeric_dtype(column):
        return Variable(numbers(column.to_frame())[:, 0], "interval")
    if column.dtype.kind in "mM":
        return Variable(((column - column.min()) / pd.Timedelta(days=1)).to_numpy(dtype=float), "interval")
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    if categorical and column.cat.ordered:
        return Variable(np.where(column.isna(), np.nan, column.cat.codes), "ordinal")

    codes, typed = pd.factorize(column)
    texts = pd.Series([str(level) if categorical else str(level).strip().casefold() for level in typed], dtype=object)
    filled = texts != ""
    quantities = pd.to_numeric(texts, errors="coerce")

    def cells(levels: pd.Series) -> Floats:
        return np.append(levels.where(filled).to_numpy(dtype=float), np.nan)[codes]

    if texts[filled].str.casefold().isin(_ANSWERS).all():
        return Variable(cells(texts.str.casefold().map(_ANSWERS)), "nominal", yes_no=True)
    if scale != "nominal" and (scale or not categorical):
        if np.isfinite(quantities[filled]).all():
            return Variable(cells(quantities), "interval")
        words = typed[(filled & ~np.isfinite(quantities)).to_numpy()]
        measured = quantities.count() > min(_MOST_CODES, len(column) / 2) or words.astype(str).str.contains(r"\d").any()
        if measured and quantities.count() > len(texts) / 2:
            raise InputError(
                f"Column '{name}' holds numbers, but also {quoted(words)}. "
                "Correct those cells, or name the column as nominal in scales."
            )
    if texts[filled].duplicated().any():
        notes.append(f"In '{name}', categories that differ only in letter case or spaces were taken as one.")
    return Variable(cells(pd.Series(pd.factorize(texts)[0])), "nominal")


def _declared(variable: Variable, scale: Scale, column: pd.Series) -> Variable:
    check_choice(f"The scale of '{column.name}'", scale, get_args(Scale))
    values = variable.values
    levels = np.unique(values[~np.isnan(values)])
    if scale != "nominal" and variable.scale == "nominal" and not variable.yes_no:
        raise InputError(
            f"Column '{column.name}' holds words in no known order, so it cannot be {scale}. Replace them with "
            "numbers, or make the column an ordered pandas Categorical."
        )
    if scale == "asymmetric" and not np.isin(levels, (0, 1)).all():
        raise InputError(f"Column '{column.name}' is asymmetric, so it must hold only 0 and 1, or no and yes.")
    if scale in ("ordinal", "nominal") and variable.scale == "interval" and not np.isin(levels, (0, 1)).all():
        values = np.where(np.isnan(values), np.nan, np.searchsorted(levels, values))
    return Variable(values, scale, variable.yes_no or scale == "asymmetric")
