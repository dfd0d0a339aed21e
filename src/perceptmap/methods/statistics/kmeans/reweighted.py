"""k-means of one wide table under many rows of weights at once, by matrix products."""

import numpy as np

from perceptmap.compute import Floats, Ints

_STARTS = 20


def lloyd(x: Floats, weights: Floats, labels: Ints, k: int, steps: int, ignored: Floats | None = None) -> Ints:
    """Move rows to their nearest centre, for each row of `weights` and `labels`.

    `ignored`, (weightings, rows, any), are coordinates along directions of `x` that are not to count.
    """
    for _ in range(steps):
        shares = (labels[:, None] == np.arange(k)[:, None]) * weights[:, None]
        totals = shares.sum(axis=2, keepdims=True)
        shares = shares / totals.clip(1e-300)
        nearness = _nearness(shares, x) - (0 if ignored is None else _nearness(shares, ignored))
        before, labels = labels, np.where(totals > 0, nearness, -np.inf).argmax(axis=1)
        if (labels == before).all():
            break
    return labels


def _nearness(shares: Floats, x: Floats) -> Floats:
    """Half of minus the squared distance to each centre, less a constant for each row."""
    if x.ndim == 2:  # One large product is far quicker than many small ones.
        centres = shares.reshape(-1, len(x)) @ x
        return (centres @ x.T - np.einsum("gf,gf->g", centres, centres)[:, None] / 2).reshape(shares.shape)
    centres = shares @ x
    return centres @ x.transpose(0, 2, 1) - (centres**2).sum(axis=2, keepdims=True) / 2


def kmeans(x: Floats, weights: Floats, k: int, rng: np.random.Generator) -> Ints:
    """The best of many starts. They are run on the leading components, where noise cannot hold a row in place."""
    components = leading_components(x, k + 1)
    leaders = np.empty((_STARTS, k), int)
    distances = np.ones((_STARTS, len(x)))
    for g in range(k):  # k-means++
        leaders[:, g] = (distances * weights / rng.exponential(size=distances.shape)).argmax(axis=1)
        new = ((components - components[leaders[:, g], None]) ** 2).sum(axis=2)
        distances = np.minimum(distances, new) if g else new
    starts = ((components[:, None] - components[leaders][:, None]) ** 2).sum(axis=3).argmin(axis=2)
    rows = np.broadcast_to(weights, starts.shape)
    found = lloyd(x, rows, lloyd(components, rows, starts, k, 30), k, 30)
    members = (found[:, None] == np.arange(k)[:, None]) * weights
    explained = (((members @ x) ** 2).sum(axis=2) / members.sum(axis=2).clip(1e-300)).sum(axis=1)
    return found[np.argmax(explained >= explained.max() * (1 - 1e-9))]


def leading_components(x: Floats, count: int) -> Floats:
    """The rows' scores on the first principal components."""
    x = x - x.mean(axis=0)
    if len(x) > x.shape[1]:
        return x @ np.linalg.eigh(x.T @ x)[1][:, : -count - 1 : -1]
    values, vectors = np.linalg.eigh(x @ x.T)
    return (vectors * np.sqrt(values.clip(0)))[:, : -count - 1 : -1]
