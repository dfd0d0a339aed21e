"""Judges who differ by degree."""

import numpy as np
import scipy

from perceptmap.compute import Floats
from perceptmap.methods.statistics.kmeans.reweighted import leading_components

from .departures import Departures

# The log likelihood ratios that a normal and an even spread need. At 0, many weak but real segments would pass for one.
_NORMAL, _EVEN = 0.5, 1.25
_WITHIN = 0.02  # Groups may still differ inside by this share of the true variance along the line.
_UNDERSTATED = 1.6  # Along a pattern, real panels have 1.1 to 1.9 times the variance of their noise elsewhere.
_SPREADS = np.array([0.88, 1, 1.12])[:, None, None, None]
_CENTRES = np.array([-0.15, 0, 0.15])[:, None, None]
_SHARES = np.array([0.15, 0.25, 0.35, 0.43, 0.5, 0.57, 0.65, 0.75, 0.85])[:, None]


def reweighting(departures: Departures) -> Floats | None:
    """Each judge's place, if their transforms, apart from size, vary along one line by well more than noise."""
    if departures.axes.shape[1] < 2 or np.median(departures.dof) < 1:
        return None
    n, shifts = len(departures.seen), departures.shifts
    scores = leading_components((departures.shapes - shifts).reshape(n, -1), 1)[:, 0]
    noise = (shifts**2).sum(axis=(0, 1)).max() / departures.dof.sum()
    edge = noise * (1 + np.sqrt(departures.axes.shape[1] * shifts.shape[2] / n)) ** 2
    return scores if scores.var() > max(2 * edge, 0.03 * (departures.expected**2).sum() / n) else None


def is_gradual(scores: Floats, reach: Floats, errors: Floats) -> bool:
    """Whether a continuum, normal or even, makes the scores clearly more likely than two groups do.

    A judge's score is their true place times their `reach`, plus noise of the standard deviation in `errors`. Each
    likelihood is a mean over a grid of spreads, centres and shares of the groups.
    """
    scores, noise = (scores - scores.mean()) / scores.std(), errors**2 / scores.var()
    noise = _UNDERSTATED * (noise + noise.mean()) / 2 + 1e-4
    spread = _SPREADS * reach * np.sqrt(max(1 - noise.mean(), 0.05) / (reach**2).mean())
    x, half = scores - _CENTRES, 3**0.5 * spread
    gap, within = spread * np.sqrt((1 - _WITHIN) / (_SHARES * (1 - _SHARES))), noise + _WITHIN * spread**2

    def likelihood(density: Floats) -> float:
        """With a few strays, so that no one judge decides."""
        logs = np.log(0.98 * density + 0.02 * _normal(scores, 4.0)).sum(axis=-1)
        return float(scipy.special.logsumexp(logs) - np.log(logs.size))

    groups = _SHARES * _normal(x - gap * (1 - _SHARES), within) + (1 - _SHARES) * _normal(x + gap * _SHARES, within)
    even = (scipy.special.ndtr((x + half) / noise**0.5) - scipy.special.ndtr((x - half) / noise**0.5)) / (2 * half)
    return max(likelihood(_normal(x, noise + spread**2)) - _NORMAL, likelihood(even) - _EVEN) > likelihood(groups)


def _normal(x: Floats, variance: Floats | float) -> Floats:
    return np.exp(-(x**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
