"""The fields that panel results have gained since version 1, as they follow from the old ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

Old = dict[str, Any]


def _consensus_map(old: Old) -> Old:
    return {"explained": pd.Series(np.nan, old["coordinates"].columns, name="explained"), "regions_on_axes": None}


def _study(old: Old) -> Old:
    settings, published = old["settings"], old["settings"]["preset"] == "paper"
    ticks = old["panel"].kind == "checks" and not published
    found = "distinct" if len(old["segments"]) > 1 else "none"
    method = (
        f"The analysis was MDSvarext (Cardoso-Junior and Scarpel 2012), "
        f"{'as published' if published else 'with calibrated inference'}, by the methods of perceptmap 0.1.0."
    )
    return dict.fromkeys(["contrasts", "continuum", "tracking"]) | {
        "roster": old["judges"][["segment", "set_aside", "weight", "objects"]],
        "verdict": found if settings["segments"] == "auto" else "forced",
        "method": method + (" The maps shown are principal components of the shares of ticks." if ticks else ""),
        "settings": {"model": "pca" if ticks else "procrustes"} | settings,
    }


def _comparison(old: Old) -> Old:
    paths: pd.DataFrame = pd.concat(
        {"Last wave": old["previous"], "This wave": old["coordinates"]}, names=["wave", "object"]
    )
    return {"paths": paths, "contrasts": None, "bases": None, "ticks": False, "nouns": {}, "notes": ()}


DERIVED: dict[str, Callable[[Old], Old]] = {
    "Comparison": _comparison,
    "ConsensusMap": _consensus_map,
    "GroupComparison": lambda _: {"contrasts": None},
    "PanelStudy": _study,
}
