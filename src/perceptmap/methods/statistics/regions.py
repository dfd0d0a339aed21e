"""Confidence regions for points on a map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Record, quoted
from perceptmap.compute import Floats

from .multiplicity import LEVEL


@dataclass(frozen=True, eq=False)
class Regions(Record):
    """A 95% confidence region for each object: `(x - centre)' inv(covariance) (x - centre) <= limit`.

    An object with too small a base has none: its covariance and limit are NaN.
    """

    centres: pd.DataFrame
    covariances: Floats  # (objects, dimensions, dimensions)
    limits: Floats

    @property
    def shapes(self) -> Floats:
        """Each region's matrix S in `(x - centre)' inv(S) (x - centre) <= 1`."""
        return self.covariances * self.limits[:, None, None]

    def contains(self, points: pd.DataFrame | ArrayLike) -> pd.Series:
        """Whether each object's region holds that object's point. A frame is matched by label."""
        if isinstance(points, pd.DataFrame):
            if len(absent := self.centres.index.difference(points.index, sort=False)):
                raise InputError(f"There is no point for {quoted(absent)}.")
            points = points.loc[self.centres.index]
        if np.shape(points) != self.centres.shape:
            raise InputError(f"Expected objects x dimensions, {self.centres.shape}; got {np.shape(points)}.")
        gaps, drawn = np.asarray(points, dtype=float) - self.centres.to_numpy(), ~np.isnan(self.limits)
        shapes = np.nan_to_num(self.shapes) + 1e-14 * np.eye(gaps.shape[1])
        reach = (gaps * np.linalg.solve(shapes, gaps[..., None])[..., 0]).sum(axis=1)
        return pd.Series(drawn & (reach <= 1), self.centres.index, name="inside")


def hotelling_limit(n_dims: int, sizes: Floats) -> Floats:
    """The limit of a 95% region for a mean whose covariance was estimated from samples of these sizes."""
    return n_dims * (sizes - 1) / (sizes - n_dims) * scipy.special.fdtri(n_dims, sizes - n_dims, 1 - LEVEL)
