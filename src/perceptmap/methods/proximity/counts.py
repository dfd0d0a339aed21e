"""Whether a table holds counts, and whether their totals would rule a comparison of its rows."""

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats
from perceptmap.methods.statistics.transformations import is_community

_SKEWED = 0.5  # Poisson counts with a mean of 4 are so skewed. Ratings, which have a ceiling, seldom are.
_TENFOLD = 10
_RULING = 1 / 3  # of the squared dissimilarities
_ROWS = 200  # are enough to tell


def are_species(frame: pd.DataFrame) -> bool:
    """Amounts with many zeros; or counts with fewer, if most columns have some, and a long tail."""
    if is_community(frame):
        return True
    counts = _counts(frame)
    return counts is not None and (counts == 0).any(axis=0).mean() >= 0.5 and _are_skewed(counts)


def uneven_totals(frame: pd.DataFrame) -> str:
    """The range of the rows' totals in words, if the table holds counts and those differ widely. Otherwise nothing.

    They do if one is ten times another, or if they alone force a third of the squared Bray-Curtis dissimilarities.
    """
    if (counts := _counts(frame)) is None or len(filled := np.flatnonzero(totals := counts.sum(axis=1))) < 2:
        return ""
    rising = filled[np.argsort(totals[filled], kind="stable")]
    rows = rising[np.linspace(0, len(rising) - 1, min(len(rising), _ROWS)).astype(int)]
    forced, whole = (scipy.spatial.distance.pdist(own[rows], "braycurtis") for own in (totals[:, None], counts))
    least, most = totals[rising[[0, -1]]]
    wide = most >= _TENFOLD * least or forced @ forced > _RULING * (whole @ whole)
    return f"from {least:,.0f} to {most:,.0f}" if wide else ""


def may_be_reads(frame: pd.DataFrame) -> bool:
    """Whole numbers past any rating scale whose columns rise together, as they do with the depth of sequencing."""
    if (counts := _counts(frame)) is None or counts.max() <= 100:
        return False
    logs = np.log1p(counts)
    logs -= logs.mean(axis=0)
    return bool(logs.shape[1] * np.sum(logs.mean(axis=1) ** 2) > 0.5 * np.sum(logs**2))


def _counts(frame: pd.DataFrame) -> Floats | None:
    """The values of five columns or more of whole numbers from 0 up, that are more than presences."""
    if frame.shape[1] < 5 or not all(dtype.kind in "iuf" for dtype in frame.dtypes):
        return None
    values = frame.to_numpy(dtype=float, na_value=np.nan)
    return values if values.min() >= 0 and 1 < values.max() < np.inf and (values == values.round()).all() else None


def _are_skewed(values: Floats) -> bool:
    gaps = values - values.mean(axis=0)
    return bool(np.median((gaps**3).mean(axis=0) / np.maximum(gaps.std(axis=0) ** 3, 1e-300)) > _SKEWED)
