"""How often similarities with no telling diagonal pass for distances, and how often distances are asked about."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm

from .harness import QUICK, show

SETS = 1 if QUICK else 100
SIZES = [(4, 5), (6, 8), (9, 12), (13, 20)]


def _distances(rng, n, noise=0.0):
    """Among points in 2 to 5 dimensions, with the largest near 1."""
    far = pdist(rng.normal(size=(n, rng.integers(2, 6))))
    return np.abs(far / far.max() + noise * rng.normal(size=len(far)))


def _species(rng, n):
    places, optima = rng.random((n, 2)), rng.random((30, 2))
    return rng.poisson(20 * np.exp(-((places[:, None] - optima) ** 2).sum(axis=2) / 0.1) + 0.05)


SIMILARITIES = {
    "ratings, 1 to 9": lambda rng, n: (9 - 8 * _distances(rng, n, 0.08)).clip(1).round(1),
    "mean ratings, 3 to 7": lambda rng, n: (7 - 4 * _distances(rng, n, 0.08)).round(1),
    "shares, 0 to 1": lambda rng, n: np.exp(-3 * _distances(rng, n, 0.08)),
    "counts": lambda rng, n: rng.poisson(100 * np.exp(-4 * _distances(rng, n))) * 1.0,
}
DISTANCES = {
    "Euclidean": _distances,
    "Manhattan, 30 variables": lambda rng, n: pdist(rng.normal(size=(n, 30)), "cityblock"),
    "Bray-Curtis": lambda rng, n: pdist(_species(rng, n), "braycurtis"),
    "correlation": lambda rng, n: pdist(rng.normal(size=(n, 8)), "correlation"),
    "rated, 1 to 9": lambda rng, n: (1 + 8 * _distances(rng, n, 0.08)).clip(max=9).round(1),
}


def _asked(make, sizes, diagonal):
    rng = np.random.default_rng(0)
    squares = (squareform(make(rng, n)) + np.diag([diagonal] * n) for n in rng.integers(*sizes, SETS, endpoint=True))
    return np.mean(
        [pm.inspect(square, expect="dissimilarities", strict=False).problem is not None for square in squares]
    )


def main():
    rows = []
    for diagonal, name in ((0.0, "0"), (np.nan, "empty")):
        for kinds, fault in ((SIMILARITIES, "passed"), (DISTANCES, "asked")):
            for kind, make in kinds.items():
                shares = {f"{a} to {b}": _asked(make, (a, b), diagonal) for a, b in SIZES}
                cells = {size: f"{share if fault == 'asked' else 1 - share:.0%}" for size, share in shares.items()}
                rows.append({"values": kind, "diagonal": name, "wrongly": fault, **cells})
    show(f"Share of {SETS} matrices, by number of objects", rows)


if __name__ == "__main__":
    main()
