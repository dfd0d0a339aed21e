"""Known layouts of points, and ways to spoil their distances."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import scipy

from perceptmap.compute import Floats

Layout = Literal["square", "uniform", "gaussian", "ring", "clusters", "strip"]
Errors = Literal["lognormal", "uniform", "swapped", "tenfold", "zero"]
Noise = Literal["proportional", "additive", "seven-point"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)


@dataclass(frozen=True)
class Contamination:
    """A share of cells with gross `errors`, and a further share, at most all the rest, with `noise` of size `sd`."""

    outliers: float = 0.0
    noisy: float = 0.0
    errors: Errors = "lognormal"
    noise: Noise = "proportional"
    sd: float = 0.1

    def apply(self, distances: Floats, rng: np.random.Generator) -> Floats:
        """A spoiled copy of condensed distances. Cells are drawn without replacement."""
        ends = [round(share * len(distances)) for share in (self.outliers, self.outliers + self.noisy)]
        wrong, noisy, _ = np.split(rng.permutation(len(distances)), ends)
        values = distances.copy()
        values[noisy] = self._with_noise(distances, rng)[noisy]
        values[wrong] = self._gross(distances[wrong], distances.max(), rng)
        return values

    def _with_noise(self, d: Floats, rng: np.random.Generator) -> Floats:
        draws = rng.normal(scale=self.sd, size=len(d))
        if self.noise == "proportional":
            return d * np.exp(draws)
        values = np.abs(d + draws * np.median(d))
        return values if self.noise == "additive" else np.ceil(7 * values / values.max())

    def _gross(self, d: Floats, largest: float, rng: np.random.Generator) -> Floats:
        match self.errors:
            case "lognormal":
                return d * rng.lognormal(sigma=2, size=len(d))
            case "uniform":
                return rng.uniform(0, largest, len(d))
            case "swapped":
                return rng.permutation(d)
        return d * (10 if self.errors == "tenfold" else 0)


def layout_points(layout: Layout, n: int, n_dims: int, rng: np.random.Generator) -> Floats:
    """Random points. "square" is always the 21 points in a plane of García López et al. (2003)."""
    match layout:
        case "square":
            grid = np.mgrid[-2:3, -2:3].reshape(2, -1).T
            return grid[(np.abs(grid) != 1).any(axis=1)] / 2
        case "uniform":
            return rng.uniform(-1, 1, (n, n_dims))
        case "strip":
            return rng.uniform(-1, 1, (n, n_dims)) / np.r_[1, [4] * (n_dims - 1)]
    points = rng.normal(size=(n, n_dims))
    if layout == "ring":
        return points / np.linalg.norm(points, axis=1, keepdims=True)
    return points + 5 * np.eye(3, n_dims)[np.arange(n) % 3] if layout == "clusters" else points


def recovery(distances: Floats, points: Floats) -> float:
    """100 times the correlation of the true distances with those of a map."""
    return 100 * float(np.corrcoef(distances, scipy.spatial.distance.pdist(points))[0, 1])
