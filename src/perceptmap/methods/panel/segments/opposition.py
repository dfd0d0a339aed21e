"""Do some judges use the map in the opposite direction?

That is no displacement of single objects. But in one population no judge shows the map less than not at all, so
those on the wrong side must be no farther out than their noise would put them.
"""

import numpy as np
import scipy

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats

from .departures import Departures

_FOLDS = 5
_DOMINANT = 2.0  # The map holds this many times the variance of the next pattern, or judges simply have their own maps.


def opposition_p(departures: Departures) -> float:
    """How often noise puts the wrong side so far out. Each judge is set against a map that was found without them."""
    views = departures.views / np.linalg.norm(departures.views, axis=(1, 2), keepdims=True).clip(1e-12)
    flat, folds = views.reshape(len(views), -1), np.arange(len(views)) % _FOLDS
    _, sizes, patterns = np.linalg.svd(flat, full_matrices=False)
    if sizes[0] ** 2 < _DOMINANT * sizes[1] ** 2:
        return 1.0
    pattern, maps = patterns[0] * np.sign((flat @ patterns[0]).sum()), np.empty(views.shape)
    for fold in range(_FOLDS):
        own = folds == fold
        maps[own] = departures.centred(_refined(pattern, flat[~own]).reshape(views.shape[1:]))[own]
    maps /= np.linalg.norm(maps, axis=(1, 2), keepdims=True).clip(1e-12)
    terms, leverages = (views * maps).sum(axis=2), (maps**2).sum(axis=2)
    gains = terms.sum(axis=1)
    # The jackknife's variance over objects, which one noisy object cannot fool, steadied by the panel's.
    free = 1 - leverages - 1 / departures.seen.sum(axis=1, keepdims=True).clip(1)
    variances = (((terms - gains[:, None] * leverages) / free.clip(0.01)) ** 2).sum(axis=1)
    rest = (1 - gains**2).clip(1e-12)
    scores = gains / np.sqrt((variances + np.maximum(variances, rest * variances.sum() / rest.sum())) / 2 + 1e-12)
    wrong = scores[scores < 0]
    if not FEWEST_PEOPLE <= len(wrong) <= len(scores) - FEWEST_PEOPLE:
        return 1.0
    return float(scipy.special.chdtrc(len(wrong), wrong @ wrong))


def _refined(pattern: Floats, flat: Floats) -> Floats:
    """The leading pattern of some judges, by power iteration."""
    for _ in range(8):
        pattern = (flat @ pattern) @ flat
        pattern /= np.linalg.norm(pattern) + 1e-300
    return pattern
