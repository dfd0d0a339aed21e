"""Do some judges use the map in the opposite direction?

Judges who show the map faintly fill the valley between such groups. But in one population no judge shows it less than
not at all, so those on the wrong side must be no farther out than their noise would put them.
"""

import numpy as np
import scipy

from perceptmap.compute import Bools, Floats

from .departures import Departures

_LEVEL = 0.001
_FOLDS = 5
_TAIL = 0.2
_DOMINANT = 2.0  # The map holds this many times the variance of the next pattern, or judges simply have their own maps.


def opposed(departures: Departures) -> Bools | None:
    """Who is on the wrong side, if they are too far out for noise. Each is set against a map found without them."""
    views = departures.views / np.linalg.norm(departures.views, axis=(1, 2), keepdims=True).clip(1e-12)
    flat, folds = views.reshape(len(views), -1), np.arange(len(views)) % _FOLDS
    _, sizes, patterns = np.linalg.svd(flat, full_matrices=False)
    if sizes[0] ** 2 < _DOMINANT * sizes[1] ** 2:
        return None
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
    wrong = scores < 0
    return wrong if wrong.any() and scipy.special.chdtrc(wrong.sum(), scores[wrong] @ scores[wrong]) < _LEVEL else None


def is_tail(departures: Departures, wrong: Bools) -> bool:
    """Whether those on the wrong side hold so little of the map that they could be the tail of a continuum."""
    flat = departures.views.reshape(len(wrong), -1)
    squares = (flat @ (np.where(wrong, -1, 1) @ flat)) ** 2
    return bool(squares[wrong].sum() < _TAIL * squares.sum())


def _refined(pattern: Floats, flat: Floats) -> Floats:
    """The leading pattern of some judges, by power iteration."""
    for _ in range(8):
        pattern = (flat @ pattern) @ flat
        pattern /= np.linalg.norm(pattern) + 1e-300
    return pattern
