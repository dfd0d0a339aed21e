"""Components and correspondence analysis beside prince, and proximities beside SciPy and R's daisy.

Run with `python -m benchmarks.reduced_space [--quick]`.
"""

from functools import partial

import numpy as np
import pandas as pd
import prince
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist

from perceptmap.methods.correspondence.analysis import correspondence
from perceptmap.methods.liking.unfolding import unfold
from perceptmap.methods.pca.analysis import pca
from perceptmap.methods.proximity import dissimilarities

from .harness import QUICK, in_r, show, timed

SHAPES = [(20, 15), (500, 20)] if QUICK else [(20, 15), (1_000, 50), (100_000, 20), (20_000, 200), (3_000, 1_000)]
ROWS = 300 if QUICK else 5_000


def profiles(n, p):
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p))).add_prefix("v")


def beside(seconds, peer, most, difference):
    ratio = seconds / peer
    return {
        "ours (s)": seconds,
        "peer (s)": peer,
        "ratio": ratio,
        "at most": most,
        "met": ratio <= most,
        "largest difference": float(difference),
    }


def factorings():
    """Both sides end with the coordinates of rows and columns."""
    for shape in SHAPES:
        table = profiles(*shape)
        counts = pd.DataFrame(np.random.default_rng(1).poisson(10 * np.exp(table / 5)), columns=table.columns)
        for name, data, ours, peer in (("pca", table, pca, prince_pca), ("ca", counts, correspondence, prince_ca)):
            (seconds, fit), (peer_seconds, values) = timed(partial(ours, data)), timed(partial(peer, data))
            found = (fit.eigenvalues if name == "pca" else fit.inertias).to_numpy()[:2]
            yield {"method": name, "table": shape} | beside(seconds, peer_seconds, 0.5, abs(found / values - 1).max())


def prince_pca(table):
    model = prince.PCA(n_components=2, random_state=0).fit(table)
    model.row_coordinates(table)
    return model.eigenvalues_


def prince_ca(table):
    model = prince.CA(n_components=2, random_state=0).fit(table)
    model.row_coordinates(table), model.column_coordinates(table)
    return model.eigenvalues_


def wrapped():
    amounts = profiles(ROWS, 20).abs()
    for metric in ("euclidean", "cityblock", "braycurtis", "correlation", "jaccard", "dice"):
        table = amounts > amounts.quantile(0.2) if metric in ("jaccard", "dice") else amounts
        seconds, result = timed(partial(dissimilarities, table, metric))
        peer, values = timed(partial(pdist, table.to_numpy(), metric))
        yield {"metric": metric} | beside(seconds, peer, 1.2, abs(result.values - values).max())


def gower():
    rng = np.random.default_rng(2)
    words = pd.DataFrame(rng.choice(["red", "green", "blue", "grey"], (ROWS, 8))).add_prefix("c")
    table = pd.concat([profiles(ROWS, 12), words], axis=1).mask(rng.random((ROWS, 20)) < 0.03)
    seconds, result = timed(partial(dissimilarities, table, "gower"))
    script = 'f <- function() cluster::daisy(x, metric = "gower"); report(seconds = timed(f), mean = mean(f()))'
    peer = in_r(script, x=table)
    row = beside(seconds, peer["seconds"], 0.5, abs(result.values.mean() - peer["mean"]))
    yield {"rows": ROWS} | {name.replace("largest difference", "difference of means"): v for name, v in row.items()}


def unfolding():
    for n, m in [(42, 15)] if QUICK else [(42, 15), (600, 10), (10_000, 20)]:
        rng = np.random.default_rng(3)
        judges, objects = rng.normal(size=(n, 2)), rng.normal(size=(m, 2))
        ranks = pd.DataFrame(cdist(judges, objects) + rng.normal(0, 0.25, (n, m))).rank(axis=1)
        seconds, fit = timed(partial(unfold, ranks))
        yield {
            "judges": n,
            "objects": m,
            "seconds": seconds,
            "misfit to truth": procrustes(objects, fit.coordinates)[2],
        }


if __name__ == "__main__":
    show("Beside prince (the difference is relative, in the two leading eigenvalues)", factorings())
    show(f"Beside SciPy's pdist, {ROWS:,} rows", wrapped())
    show("Gower beside daisy", gower())
    show("Unfolding", unfolding())
