"""Parts of a panel, and who is in each segment by the background variables."""

import numpy as np
import pandas as pd
import scipy

from ..base import FEWEST_PEOPLE
from ..compute import Bools, Floats
from ..inference import effective_size, holm
from .scores import filled, ratio


def parts_of(labels: pd.Series, prefix: str = "") -> list[tuple[str, Bools]]:
    """The name and members of each group that is large enough to report."""
    codes, names = pd.factorize(labels, sort=True)
    parts = [(f"{prefix}{name}", codes == code) for code, name in enumerate(names)]
    return [(name, members) for name, members in parts if members.sum() >= FEWEST_PEOPLE]


def segment_backgrounds(
    membership: pd.Series, groups: pd.DataFrame | None, weights: Floats, prefix: str = "Segment "
) -> pd.DataFrame | None:
    """By variable and group: its share of each segment and of all, and the test of the variable against the segments.

    Rows of `membership`, `groups` and `weights` are the same judges. The test is Pearson's, with each group counted at
    its effective size. None if there is nothing to compare.
    """
    if groups is None or len(segments := parts_of(membership, prefix)) < 2:
        return None
    rows, index, p = [], [], []
    inside = np.column_stack([members for _, members in segments])
    placed = np.asarray(inside.any(axis=1))
    for variable, column in groups.items():
        if len(parts := parts_of(column.where(placed))) > 1:
            members = 1.0 * np.column_stack([members for _, members in parts])
            totals = (members.T * weights) @ inside
            bases = members.sum(axis=1) @ inside
            shares = ratio(totals, totals.sum(axis=0) * (bases >= FEWEST_PEOPLE))
            rows.append(np.column_stack([shares, totals.sum(axis=1) / totals.sum()]))
            index += [(str(variable), name) for name, _ in parts]
            p.append(_independence(totals * (effective_size(weights, members) / totals.sum(axis=1))[:, None]))
    if not rows:
        return None
    names, counts = [name for name, _ in segments], [len(block) for block in rows]
    table = pd.DataFrame(
        np.vstack(rows), pd.MultiIndex.from_tuples(index, names=["variable", "group"]), [*names, "All"]
    )
    return table.assign(p=np.repeat(p, counts), p_adjusted=np.repeat(holm(np.array(p)), counts))


def _independence(counts: Floats) -> float:
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (len(counts) - 1) * (counts.any(axis=0).sum() - 1)
    return float(scipy.special.chdtrc(freedom, filled(ratio((counts - expected) ** 2, expected)).sum()))
