"""Panels with a known truth, made from the answers of real ones."""

import io
import subprocess
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import perceptmap as pm

from .harness import DATA

_AGGRESSION = """v <- lme4::VerbAgg
    long <- data.frame(judge = v$id, object = substr(v$item, 1, 2), a = paste(v$mode, v$btype), y = {})
    reshape(long, idvar = c("judge", "object"), timevar = "a", direction = "wide")"""
_LANDMARKS = """data(digit3.dat, schizophrenia, mice, package = "shapes"); a <- {}
    data.frame(judge = rep(1:dim(a)[3], each = nrow(a)), object = 1:nrow(a), x = c(a[, 1, ]), y = c(a[, 2, ]))"""
FROM_R = {
    "carrots": "with(lmerTest::carrots, data.frame(judge = Consumer, object = Product, Sweetness, Bitter, Crisp))",
    "aggression": _AGGRESSION.format("as.integer(v$resp)"),
    "aggression_ticks": _AGGRESSION.format("as.integer(v$r2) - 1"),
    "handwriting": _LANDMARKS.format("digit3.dat"),
    "brains": _LANDMARKS.format("schizophrenia$x"),
    "vertebrae": _LANDMARKS.format("mice$x"),
}


@cache
def real_panel(name):
    if name not in FROM_R:
        return pm.read_panel(DATA / f"{name}.csv")
    script = f"write.csv({{{FROM_R[name]}}}, row.names = FALSE)"
    done = subprocess.run(["Rscript", "-"], input=script, stdout=subprocess.PIPE, text=True, check=True)
    return pm.read_panel(pd.read_csv(io.StringIO(done.stdout)))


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
        levels = np.nanmean(cube, axis=1, keepdims=True) * (real_panel(self.name).kind == "ratings")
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
        means = np.nanmean(cube, axis=0)
        levels = np.nanmean(cube - means, axis=1, keepdims=True)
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
