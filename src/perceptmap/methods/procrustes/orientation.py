"""The fixed orientation of a map whose axes are arbitrary."""

import numpy as np

from perceptmap.compute import Floats
from perceptmap.data import axis_signs


def principal_rotation(points: Floats) -> Floats:
    """The rotation that puts centred points on their principal axes, widest first, with the usual signs."""
    axes = np.linalg.eigh(points.T @ points)[1][:, ::-1]
    return axes * axis_signs(points @ axes)
