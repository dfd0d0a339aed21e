"""Parts of a panel, and who is in each segment by the background variables."""

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats
from perceptmap.methods.clustering.background import background_of


def parts_of(labels: pd.Series, prefix: str = "") -> list[tuple[str, Bools]]:
    """The name and members of each group that is large enough to report."""
    codes, names = pd.factorize(labels, sort=True)
    parts = [(f"{prefix}{name}", codes == code) for code, name in enumerate(names)]
    return [(name, members) for name, members in parts if members.sum() >= FEWEST_PEOPLE]


def segment_backgrounds(
    membership: pd.Series, groups: pd.DataFrame | None, weights: Floats, prefix: str = "Segment "
) -> pd.DataFrame | None:
    """By variable and group: its share of each segment and of all, and the test of the variable against the segments.

    Rows of `membership`, `groups` and `weights` are the same judges. None if there is nothing to compare.
    """
    if groups is None or len(segments := parts_of(membership, prefix)) < 2:
        return None
    names, members = zip(*segments)
    codes = np.select(members, range(len(names)), -1)
    found = background_of(groups, codes, pd.Index(names), weights, dict.fromkeys(groups, "nominal"))
    tests = found.tests[["p", "p_adjusted"]].dropna()
    table = found.shares.rename_axis(columns=None).join(tests, on="variable", how="inner")
    return None if table.empty else table
