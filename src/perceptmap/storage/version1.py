"""The migration from format version 1, which stored each class's name and attributes as they then were."""

from typing import Any

import numpy as np
import pandas as pd

from perceptmap.methods.mds.least_squares.result import FittedPairs

from .kinds import KINDS
from .version1_panels import DERIVED
from .version2 import GAINED

_KINDS = {
    "AdclusFit": "adclus",
    "ArnoldTest": "arnold_test",
    "ClassicalFit": "classical_mds",
    "ClusterProfiles": "cluster_profiles",
    "ClusterValidation": "cluster_validation",
    "Clustering": "clustering",
    "Comparison": "tracking",
    "ConsensusMap": "consensus_map",
    "CorrespondenceFit": "correspondence",
    "Discriminant": "discriminant",
    "GpaFit": "gpa",
    "GroupComparison": "group_comparison",
    "IndscalFit": "indscal",
    "MdsFit": "mds",
    "Panel": "panel",
    "PanelStudy": "panel_study",
    "PcaFit": "pca",
    "ProcrustesFit": "procrustes",
    "Regions": "regions",
    "RobustFit": "robust_mds",
    "RobustStudy": "robust_study",
    "UnfoldingFit": "unfolding",
    "VectorFit": "vector_model",
}

# What each class gained in version 2, as it stands in a result that was made without it.
_GAINED: dict[str, dict[str, Any]] = {
    "PcaFit": {"extremes": None},
    "ClusterProfiles": {"background": None},
    "UnfoldingFit": {"preferences": None},
    "VectorFit": {"preferences": None},
    "Panel": dict.fromkeys(["replicates", "liking", "ideal", "words", "waves"]) | {"just_about_right": (), "nouns": {}},
}


def decode(value: Any) -> Any:
    """A value of version 1. Each record passes through its present stored fields, and so through their checks."""
    if isinstance(value, list):
        return tuple(map(decode, value))
    if not isinstance(value, dict):
        return value
    match value["$"]:
        case "frame":
            index = decode(value["index"])
            columns = {k: _series(column).set_axis(index) for k, column in enumerate(value["data"])}
            return pd.DataFrame(columns, index).set_axis(decode(value["columns"]), axis=1)
        case "series":
            series = _series(value).set_axis(decode(value["index"]))
            series.name = decode(value["name"])
            return series
        case "levels":
            return pd.MultiIndex.from_arrays(decode(value["levels"]))
        case "index":
            series = _series(value)
            return pd.Index(series, dtype=series.dtype, name=decode(value["name"]), tupleize_cols=False)
        case "array":
            return _series(value).to_numpy().reshape([*value["shape"]])
        case "mapping":
            return dict(decode(value["items"]))
        case "float":
            return float(value["value"])
    attributes = {name: decode(item) for name, item in value.items() if name != "$"}
    if value["$"] == "Pairs":
        return FittedPairs(**{name: a if name == "weights" else np.array([*a]) for name, a in attributes.items()})
    kind = KINDS[name := _KINDS[value["$"]]]
    attributes |= DERIVED[value["$"]](attributes) if value["$"] in DERIVED else {}
    return kind.restored(GAINED.get(name, {}) | kind.stored(_GAINED.get(value["$"], {}) | attributes))


def _series(column: dict[str, Any]) -> pd.Series:
    if column["dtype"] == "category":
        return pd.Series(pd.Categorical.from_codes(column["values"], decode(column["levels"]), column["ordered"]))
    items = [decode(item) if isinstance(item, dict | list) else item for item in column["values"]]
    if isinstance(dtype := pd.api.types.pandas_dtype(column["dtype"] or ""), pd.IntervalDtype):  # Stored as "(0, 5]".
        ends = [text[1:-1].split(", ") if text else [None, None] for text in items]
        sides: list[Any] = [pd.Series(side, dtype=dtype.subtype) for side in zip(*ends)]
        return pd.Series(pd.arrays.IntervalArray.from_arrays(sides[0], sides[1], dtype.closed))
    return pd.Series(items, dtype=dtype)
