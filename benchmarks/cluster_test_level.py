"""How often Arnold's test rejects data with one mode, and data with clusters, at the 5% level."""

import numpy as np

from perceptmap.methods.clustering import cluster

from .harness import QUICK, show

SETS, DRAWS = (2, 19) if QUICK else (60, 39)
SHAPES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "uniform": lambda rng, shape: rng.random(shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "t, 3 degrees of freedom": lambda rng, shape: rng.normal(size=shape) / np.sqrt(rng.chisquare(3, (shape[0], 1))),
    "7-point ratings": lambda rng, shape: rng.normal(size=shape),
    "3 clusters, 4 apart": lambda rng, shape: rng.normal(size=shape) + _centres(shape, 4),
    "3 clusters, 6 apart": lambda rng, shape: rng.normal(size=shape) + _centres(shape, 6),
}
DESIGNS = [
    ("howard-harris", 2),
    ("howard-harris", 3),
    ("howard-harris", 6),
    ("ward", 3),
    ("average", 3),
    ("ward", None),
]


def _centres(shape, apart):
    angles = 2 * np.pi / 3 * np.arange(shape[0])
    return np.pad(apart / np.sqrt(3) * np.column_stack([np.cos(angles), np.sin(angles)]), ((0, 0), (0, shape[1] - 2)))


def rejected(name, method, k):
    """Over sets of 50 to 200 rows and 2 to 8 variables. Half of those with one mode are strongly correlated."""
    rng, count = np.random.default_rng(1), 0
    for case in range(SETS):
        n, p = rng.integers(50, 201), rng.integers(2, 9)
        values = SHAPES[name](rng, (n, p))
        if case % 2 and "clusters" not in name:
            values = values @ np.linalg.cholesky(0.7 + 0.3 * np.eye(p)).T
        if "ratings" in name:
            values = (4.5 + 1.4 * values).round().clip(1, 7)
        count += cluster(values, method, k, max_clusters=5, test=True, n_draws=DRAWS, seed=case).test.p <= 0.05
    return f"{count / SETS:.0%}"


if __name__ == "__main__":
    rows = ({"data": name} | {f"{m}, {k or 'chosen'}": rejected(name, m, k) for m, k in DESIGNS} for name in SHAPES)
    show(f"Arnold's test: share of {SETS} data sets rejected", rows)
