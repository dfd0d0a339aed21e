"""Dissimilarities of several kinds, and stress computed by plain means to judge any package's map."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits


def clusters(n, rng, n_variables=10):
    return rng.normal(size=(n, n_variables)) + 2 * rng.normal(size=(8, n_variables))[rng.integers(8, size=n)]


def _roll(n, rng):
    turn = rng.uniform(1.5 * np.pi, 4.5 * np.pi, n)
    return pdist(np.column_stack([turn * np.cos(turn), rng.uniform(0, 21, n), turn * np.sin(turn)]))


def _species(n, rng, lengths=(1, 0.7, 0.4)):
    gradients, optima = rng.uniform(size=(n, 1, 3)) * lengths, rng.uniform(size=(60, 3)) * lengths
    return pdist(rng.poisson(20 * np.exp(-((gradients - optima) ** 2).sum(axis=2) / 0.06)), "braycurtis")


def _rated(n, rng):
    d = pdist(rng.normal(size=(n, 3)) * [1, 0.8, 0.4])
    return np.clip(np.round(1 + 1.6 * d * np.exp(0.15 * rng.normal(size=len(d)))), 1, 7)


KINDS = {
    "clusters": lambda n, rng: pdist(clusters(n, rng)),
    "cloud": lambda n, rng: pdist(rng.normal(size=(n, 8)) * np.linspace(1.5, 0.6, 8), "cityblock"),
    "roll": _roll,
    "species": _species,
    "equal gradients": lambda n, rng: _species(n, rng, (1, 1, 1)),
    "7-point ties": _rated,
    "digits": lambda n, rng: pdist(rng.permutation(load_digits().data)[:n]),
}


def matrix(kind, n, seed=0):
    """Condensed dissimilarities."""
    return KINDS[kind](n, np.random.default_rng([seed, n]))


def stress(values, points, level="ratio"):
    """Kruskal's stress-1, with the primary approach to ties."""
    d = pdist(points)
    if level == "ratio":
        fitted = values * (values @ d) / (values @ values)
    else:
        d = d[np.lexsort((d, values))]
        fitted = isotonic_regression(d).x
    return float(np.sqrt(((d - fitted) ** 2).sum() / (d @ d)))
