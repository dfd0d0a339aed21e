"""What became of each judge and each attribute."""

import numpy as np
import pandas as pd

from ..alignment import GpaFit
from ..base import quoted
from ..compute import Ints
from ..data import Panel
from .answers import Answers
from .judge_maps import JudgeMaps
from .screen import Screening


def judge_table(
    panel: Panel, everyone: Answers, screening: Screening, labels: Ints, maps: JudgeMaps, alignment: GpaFit
) -> pd.DataFrame:
    """A row for every judge, set aside or not."""
    kept = screening.reasons == ""

    def spread(values: np.ndarray, absent: object = np.nan) -> np.ndarray:
        column = np.full(len(kept), absent, values.dtype)
        column[kept] = values
        return column

    columns = {
        "segment": pd.arrays.IntegerArray(spread(labels + 1, 0), ~kept),
        "set_aside": screening.reasons,
        "weight": everyone.weights if panel.weights is None else panel.weights.to_numpy(),
        "objects": everyone.seen.sum(axis=1),
        "fit": spread(maps.fits, ""),
        "stress": spread(maps.stress),
        "rv": spread(alignment.judges["rv"].to_numpy()),
        "residual_share": spread(alignment.judges["residual_share"].to_numpy()),
    }
    return pd.DataFrame(columns, panel.judges)


def attribute_notes(panel: Panel, used: Answers) -> tuple[str, ...]:
    """Attributes that were skipped, and ratings that were missing."""
    if panel.kind not in ("ratings", "checks"):
        return ()
    notes = []
    varies = (np.fmax.reduce(used.cube, axis=1) > np.fmin.reduce(used.cube, axis=1)).any(axis=0)
    if not varies.all():
        notes.append(f"Skipped, since no judge told objects apart by them: {quoted(panel.data.columns[~varies], 20)}.")
    if varies.sum() == 1:
        notes.append("With one attribute, each judge's map is a line. If it is liking, unfold gives a preference map.")
    if len(gaps := np.argwhere(np.isnan(used.cube) & used.seen[..., None] & varies)):
        notes.append(
            f"{len(gaps):,} of the ratings are missing. Each judge's objects were compared on the attributes that "
            "the judge gave for both."
        )
    return tuple(notes)
