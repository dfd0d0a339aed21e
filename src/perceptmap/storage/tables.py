"""Frames, series and lists of labels as plain tables: a list of values under each column's name."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .cells import decode_cell, encode_cell

Tabular: TypeAlias = pd.DataFrame | pd.Series | pd.Index


def encode_table(table: Tabular) -> dict[str, Any]:
    """`data` is all that a reader in another language needs. `pandas` restores the types of cells and labels."""
    if isinstance(table, pd.Index):
        shape, frame = "labels", pd.DataFrame(index=table)
    elif isinstance(table, pd.Series):
        shape, frame = (
            "series",
            table.to_frame().set_axis(pd.Index([table.name], dtype="object", tupleize_cols=False), axis=1),
        )
    else:
        shape, frame = "frame", table
    index, header = _levels(frame.index), _levels(frame.columns)
    columns = [_column(column) for _, column in frame.items()]
    wanted = ["label" if name is None else str(name) for name in frame.index.names]
    names = _distinct(wanted + ["value" if name is None else str(name) for name in frame.columns])
    return {
        "index": names[: len(index)],
        "columns": names[len(index) :],
        "data": {name: column.pop("values") for name, column in zip(names, index + columns)},
        "pandas": {"shape": shape, "index": index, "columns": columns, "header": header},
    }


def decode_table(stored: dict[str, Any]) -> Tabular:
    """The inverse of `encode_table`."""
    levels, columns = (
        [
            kind | {"values": stored["data"][name]}
            for name, kind in zip(stored[part], stored["pandas"][part], strict=True)
        ]
        for part in ("index", "columns")
    )
    index, header = _axis(levels), _axis(stored["pandas"]["header"])
    frame = pd.DataFrame({k: _series(column).set_axis(index) for k, column in enumerate(columns)}, index)
    if (shape := stored["pandas"]["shape"]) == "series":
        return pd.Series(frame[0], name=header[0]) if header[0] is not None else frame[0].rename(None)
    shapes: dict[str, Tabular] = {"labels": index, "frame": frame.set_axis(header, axis=1)}
    return shapes[shape]


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "_"
        taken[name] = None
    return list(taken)


def _levels(axis: pd.Index) -> list[dict[str, Any]]:
    if not isinstance(axis, pd.MultiIndex):
        return [{"name": encode_cell(axis.name), **_column(axis)}]
    # By position, which `get_level_values` does not go by if a level's name is a number.
    levels = axis.set_names([None] * axis.nlevels)
    return [
        {"name": encode_cell(name), "level": k, **_column(levels.get_level_values(k))}
        for k, name in enumerate(axis.names)
    ]


def _axis(levels: list[dict[str, Any]]) -> pd.Index:
    columns, names = [_series(level) for level in levels], [decode_cell(level["name"]) for level in levels]
    if len(levels) > 1 or "level" in levels[0]:
        return pd.MultiIndex.from_arrays(columns, names=names)
    return pd.Index(columns[0], dtype=columns[0].dtype, name=names[0], tupleize_cols=False)


def _column(values: pd.Series | pd.Index) -> dict[str, Any]:
    dtype, items = values.dtype, values.tolist()
    if not (isinstance(dtype, np.dtype) and dtype.kind in "biuf" and np.isfinite(values).all()):
        items = [None if absent else encode_cell(item) for item, absent in zip(items, np.asarray(pd.isna(values)))]
        if dtype.kind == "f":
            items = [item["number"] if isinstance(item, dict) else item for item in items]
    if isinstance(dtype, pd.CategoricalDtype):
        return {"type": "category", "categories": _levels(dtype.categories), "ordered": dtype.ordered, "values": items}
    return {"type": str(dtype), "values": items}


def _series(column: dict[str, Any]) -> pd.Series:
    items = [decode_cell(item) if isinstance(item, dict | list) else item for item in column["values"]]
    if column["type"] == "category":
        categories = _axis(column["categories"])
        codes = {label: code for code, label in enumerate(categories)} | {None: -1}
        return pd.Series(pd.Categorical.from_codes([codes[item] for item in items], categories, column["ordered"]))
    if (dtype := pd.api.types.pandas_dtype(column["type"] or "")).kind == "f":
        items = [float(item) if isinstance(item, str) else item for item in items]
    return pd.Series(items, dtype=dtype)
