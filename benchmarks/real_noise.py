"""Panels with a known truth, made from the answers of real ones."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import perceptmap as pm

from .harness import DATA


@cache
def real_panel(name):
    return pm.read_panel(DATA / f"{name}.csv")


@dataclass(frozen=True)
class Resampled:
    """Judges drawn with replacement: the real panel is the population."""

    name: str

    def draw(self, n_judges, seed):
        real, rng = real_panel(self.name), np.random.default_rng(seed)
        return pm.Panel.from_array(self.made(real.cube(), n_judges, rng), self.kind(real))

    def kind(self, real):
        return real.kind

    def made(self, cube, n, rng):
        return cube[rng.integers(len(cube), size=n)]


class Shuffled(Resampled):
    """No segments: each object's residuals are dealt out afresh to judges, who keep their own level."""

    def made(self, cube, n, rng):
        levels = cube.mean(axis=1, keepdims=True) * (real_panel(self.name).kind == "ratings")
        dealt = np.stack([(cube - levels)[rng.permutation(len(cube)), i] for i in range(cube.shape[1])], axis=1)
        return (levels + dealt)[rng.permutation(len(cube))[:n]]


@dataclass(frozen=True)
class Tied(Resampled):
    """Objects are tied in threes at their mean, and each judge's residuals get one random sign."""

    seen: int | None = None

    @property
    def tied(self):
        return (3,) * (len(real_panel(self.name).objects) // 3)

    def kind(self, real):
        return "ratings"

    def made(self, cube, n, rng):
        cube = cube[rng.permutation(len(cube))[:n]][:, rng.permutation(cube.shape[1])]
        means, levels = cube.mean(axis=0), (cube - cube.mean(axis=0)).mean(axis=1, keepdims=True)
        residuals, count = cube - means - levels, sum(self.tied)
        means[:count] = means[:count].reshape(-1, 3, cube.shape[2]).mean(axis=1).repeat(3, axis=0)
        made = means + levels + rng.choice([-1, 1], (len(cube), 1, 1)) * residuals
        made[rng.random(made.shape[:2]).argsort(axis=1) >= (self.seen or made.shape[1])] = np.nan
        return made


@dataclass(frozen=True)
class Planted(Resampled):
    """Two segments: for half of the judges some objects, chosen at random, trade places."""

    n_traded: int = 3

    def made(self, cube, n, rng):
        cube, traded = cube[rng.permutation(len(cube))[:n]], rng.permutation(cube.shape[1])[: self.n_traded]
        cube[: n // 2, traded] = cube[: n // 2, np.roll(traded, 1)]
        return cube
