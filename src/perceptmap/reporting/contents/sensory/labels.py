"""Objects and attributes in sentences."""

import numpy as np
import pandas as pd

from ....compute import Floats


def named(label: object) -> str:
    """A blind code such as 859 would read as a figure, so it is called an object."""
    return f"object {label}" if str(label).replace(".", "", 1).isdigit() else str(label)


def foremost(labels: pd.Index, values: Floats, most: int | None = None) -> pd.Index:
    """The labels whose values are above 0, the largest first."""
    return labels[np.argsort(-values, kind="stable")[: (values > 0).sum()][:most]]
