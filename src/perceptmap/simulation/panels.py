"""Simulated panels with a known truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from perceptmap.compute import DEFAULT_SEED, Floats, Ints, generator
from perceptmap.data import Panel


@dataclass(frozen=True)
class Population:
    """Judges who each see their segment's map, a little displaced, and answer with noise.

    Attributes
    ----------
    answers
        "likert": 1 to 7, linear in the map. "ticks": 1 where that is 5 or more. "slider": 0 to 100, by nearness to
        each attribute's ideal point, with heavy-tailed noise. "direct": dissimilarities from 1 to 7, on a scale that
        each judge bends. "napping": positions on a sheet. "sorting": groups of near objects.
    shares, separation
        The segments' sizes, and how far their maps depart from a common one (0 to 1; 0.6 is strong).
    axes
        The spread of the true map along each of its dimensions.
    noise, unequal, careless
        The standard deviation of an answer's error; that of its logarithm over judges; the share of judges who
        answer at random.
    stretch, uneven
        Standard deviations of the logarithm of a judge's weight on each axis, and of an object's noise.
    clumped, tied
        Whether objects form two tight groups, and sizes of groups of objects that share one place.
    missing, seen, weighted
        The share of empty ratings; how many objects each judge sees; the deviation of log survey weights.
    """

    seed: int = DEFAULT_SEED
    n_objects: int = 10
    n_attributes: int = 9
    answers: Literal["likert", "ticks", "slider", "direct", "napping", "sorting"] = "likert"
    shares: Sequence[float] = (1.0,)
    separation: float = 0.6
    axes: Sequence[float] = (1.0, 0.75)
    noise: float = 0.7
    unequal: float = 0.0
    careless: float = 0.0
    stretch: float = 0.0
    uneven: float = 0.0
    clumped: bool = False
    tied: Sequence[int] = ()
    missing: float = 0.0
    seen: int | None = None
    weighted: float = 0.0

    @cached_property
    def maps(self) -> Floats:
        """The true map of each segment."""
        draws = generator(self.seed, "maps").normal(size=(len(self.shares) + 1, self.n_objects, len(self.axes)))
        draws *= self.axes
        if self.clumped:
            draws[0] *= 0.35
            draws[0, :, 0] += (-1) ** np.arange(self.n_objects)
        own = self.separation if len(self.shares) > 1 else 0.0
        maps = np.sqrt(1 - own**2) * _sized(draws[:1]) + own * _sized(draws[1:])
        places = np.repeat(np.arange(len(self.tied)), self.tied) if self.tied else np.empty(0, int)
        return _sized(maps[:, np.r_[places, len(places) : self.n_objects]])

    def segments(self, n_judges: int) -> Ints:
        """The true segment, from 0, of each judge of a panel."""
        return np.searchsorted(np.cumsum(self.shares) / np.sum(self.shares), (np.arange(n_judges) + 0.5) / n_judges)

    def draw(self, n_judges: int, seed: int = DEFAULT_SEED) -> Panel:
        """A panel of judges numbered from 0."""
        fixed, rng = generator(self.seed, "objects"), generator(seed, f"judges of {self.seed}")
        n, (p, q) = n_judges, self.maps.shape[1:]
        spread = np.exp(self.uneven * fixed.normal(size=(p, 1)))
        views = self.maps[self.segments(n)] * np.exp(self.stretch * rng.normal(size=(n, 1, q)))
        views += 0.25 * spread * rng.normal(size=views.shape)
        careless = rng.random((n, 1, 1)) < self.careless
        noise = self.noise * spread * np.exp(self.unequal * rng.normal(size=(n, 1, 1)))
        if self.answers in ("likert", "ticks", "slider"):
            rate = _sliders if self.answers == "slider" else _likert
            cube = rate(views, fixed.normal(size=(q, self.n_attributes)), noise, careless, rng)
            cube = 1.0 * (cube >= 5) if self.answers == "ticks" else cube
            cube[rng.random(cube.shape) < self.missing] = np.nan
        else:
            views = np.where(careless, 0.0, views) + 0.4 * noise * rng.normal(size=views.shape)
            cube = {"direct": _direct, "napping": _napping, "sorting": _sorting}[self.answers](views, rng)
        unseen = rng.random((n, p)).argsort(axis=1) >= (self.seen or p)
        cube[unseen] = np.nan
        if self.answers == "direct":
            cube.transpose(0, 2, 1)[unseen] = np.nan
        weights = pd.Series(np.exp(self.weighted * rng.normal(size=n))) if self.weighted else None
        kinds = {"ticks": "checks", "direct": "dissimilarities", "napping": "coordinates", "sorting": "sorting"}
        return Panel.from_array(cube, kinds.get(self.answers, "ratings"), weights)  # type: ignore[arg-type]


def _sized(maps: Floats) -> Floats:
    centred = maps - maps.mean(axis=1, keepdims=True)
    size = np.linalg.norm(centred, axis=(1, 2), keepdims=True)
    return centred * np.sqrt(2 * maps.shape[1]) / np.where(size > 1e-9, size, np.inf)


def _likert(views: Floats, attributes: Floats, noise: Floats, careless: np.ndarray, rng: np.random.Generator) -> Floats:
    n, count = len(views), attributes.shape[1]
    directions = attributes / np.linalg.norm(attributes, axis=0) + 0.3 * rng.normal(size=(n, *attributes.shape))
    scores = views @ (directions / np.linalg.norm(directions, axis=1, keepdims=True))
    scores += noise * rng.normal(size=scores.shape)
    level = 4 + 0.4 * rng.normal(size=(n, 1, 1)) + 0.4 * rng.normal(size=(n, 1, count))
    ratings = (level + 1.1 * np.exp(0.25 * rng.normal(size=(n, 1, 1))) * scores).round().clip(1, 7)
    return np.where(careless, rng.integers(1, 8, ratings.shape), ratings)


def _sliders(views: Floats, ideals: Floats, noise: Floats, careless: np.ndarray, rng: np.random.Generator) -> Floats:
    scores = -np.linalg.norm(views[..., None] - 2 * ideals, axis=2)
    scores += 0.7 * noise * rng.standard_t(4, scores.shape) - scores.mean(axis=(1, 2), keepdims=True)
    halo = 0.2 * rng.normal(size=(*views.shape[:2], 1))
    ratings = 100 / (1 + np.exp(-(scores + halo) * np.exp(0.3 * rng.normal(size=(len(views), 1, 1)))))
    return np.where(careless, rng.integers(0, 101, ratings.shape), ratings.round())


def _direct(views: Floats, rng: np.random.Generator) -> Floats:
    error = 0.1 * rng.normal(size=(*views.shape[:2], views.shape[1]))
    d = np.linalg.norm(views[:, :, None] - views[:, None], axis=3) * np.exp(error + error.transpose(0, 2, 1))
    bent = (d / d.max(axis=(1, 2), keepdims=True)) ** np.exp(0.4 * rng.normal(size=(len(d), 1, 1)))
    return (1 + 6 * bent).round() * (d > 0)


def _napping(views: Floats, rng: np.random.Generator) -> Floats:
    turns = np.linalg.qr(rng.normal(size=(len(views), 2, 2)))[0]
    return 30 + views[..., :2] @ turns * rng.uniform(4, 9, (len(views), 1, 1))


def _sorting(views: Floats, rng: np.random.Generator) -> Floats:
    n, p, _ = views.shape
    is_leader = rng.random((n, p)).argsort(axis=1) < rng.integers(3, 6, (n, 1))
    d = np.linalg.norm(views[:, :, None] - views[:, None], axis=3)
    return np.where(is_leader[:, None], d, np.inf).argmin(axis=2)[..., None].astype(float)
