"""Degenerate solutions, in which a flexible transformation buys a perfect fit by heaping points together."""

import numpy as np

from perceptmap.compute import Bools, Floats

_NEAR = 0.05  # of the root mean square


def collapsed(dissimilarities: Floats, points: Floats, stress: Floats | float) -> Bools:
    """Whether each map fits almost perfectly, with an eighth more of its pairs coinciding than the data ask."""
    first, second = np.triu_indices(points.shape[-2], 1)
    distances = np.linalg.norm(points[..., first, :] - points[..., second, :], axis=-1)
    return (np.asarray(stress) < 0.01) & (_share_near(distances) - _share_near(dissimilarities) >= 1 / 8)


def _share_near(values: Floats) -> Floats:
    return (values < _NEAR * np.sqrt(np.nanmean(values**2, axis=-1, keepdims=True))).mean(axis=-1)
