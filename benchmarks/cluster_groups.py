"""What `cluster` says of tables with and without groups: the percentage of each answer."""

import numpy as np
import pandas as pd

import perceptmap as pm

from .harness import QUICK, show

RUNS = 3 if QUICK else 200


def along(rng, places, n_items=10):
    """Items that follow some places, with noise."""
    places = places.reshape(len(places), -1)
    return places @ rng.normal(size=(places.shape[1], n_items)) + rng.normal(size=(len(places), n_items))


TABLES = {
    "Unrelated ratings": lambda rng, n: rng.integers(1, 6, (n, 10)),
    "Four unrelated ticks": lambda rng, n: rng.integers(0, 2, (n, 4)),
    "Skewed amounts": lambda rng, n: np.exp(along(rng, rng.normal(size=n)) / 2),
    "An even continuum": lambda rng, n: along(rng, 6 * rng.random(n)),
    "A normal continuum, as ratings": lambda rng, n: (3 + along(rng, rng.normal(size=n))).round().clip(1, 5),
    "A normal continuum, as ticks": lambda rng, n: 1 * (along(rng, rng.normal(size=n)) > 0),
    "Two groups, as ratings": lambda rng, n: (3 + along(rng, np.resize([-1, 1], n))).round().clip(1, 5),
    "Two groups, as ticks": lambda rng, n: 1 * (along(rng, np.resize([-1, 1], n)) > 0),
    "Four groups": lambda rng, n: along(rng, 1.5 * np.eye(4)[np.arange(n) % 4]),
}


def answers(name, n):
    tables = (pd.DataFrame(TABLES[name](np.random.default_rng([n, run]), n)) for run in range(RUNS))
    found = pd.Series([pm.cluster(table, "kmeans", 2).group_test.structure for table in tables])
    return {structure: round(100 * (found == structure).mean(), 1) for structure in ("none", "continuum", "groups")}


if __name__ == "__main__":
    show("Clusters", ({"Truth": name, "Rows": n} | answers(name, n) for name in TABLES for n in (40, 300)))
