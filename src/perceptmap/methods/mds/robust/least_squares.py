"""The least-squares map that a robust one is compared with."""

import numpy as np

from perceptmap.compute import Floats
from perceptmap.methods.mds.engine import prepare, solve
from perceptmap.methods.mds.principal import principal_coordinates

from .cells import distances


def least_squares(values: Floats, weights: Floats | None, n_dims: int, *starts: Floats) -> Floats:
    """The best ratio map, in the units of the values, from the classical map and any further starts."""
    shares = np.where(np.isnan(values), 0.0, 1.0 if weights is None else weights)
    known = np.where(shares > 0, values, np.nan)
    fits = solve(prepare(known, weights=weights), np.stack([principal_coordinates(known, n_dims), *starts]))
    points = fits.points[fits.stress.argmin()]
    d = distances(points)
    return points * np.dot(shares * d, np.nan_to_num(known)) / np.dot(shares * d, d)
