"""Objects and attributes in sentences."""

import numpy as np
import pandas as pd

from perceptmap.compute import Floats
from perceptmap.reporting.phrases import objects_named


def named(label: object) -> str:
    """One object."""
    return objects_named([label])


def largest_positive(labels: pd.Index, values: Floats, most: int | None = None) -> pd.Index:
    """The labels whose values are above 0, the largest first."""
    return labels[np.argsort(-values, kind="stable")[: (values > 0).sum()][:most]]
