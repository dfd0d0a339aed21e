"""Howard-Harris beside scikit-learn's k-means, trees beside SciPy's, and ADCLUS. All are default calls."""

import numpy as np
import pandas as pd
import scipy
from sklearn.cluster import KMeans

from perceptmap import Table
from perceptmap.methods.clustering import adclus, cluster
from perceptmap.methods.statistics.kmeans.hartigan import kmeans
from tests.methods.clustering.planted import overlapping

from .harness import DATA, QUICK, show, timed


def table(n, p, k, spread):
    """Standardized already, so that both sides solve one problem."""
    rng = np.random.default_rng(0)
    values = rng.normal(0, spread, (k, p))[rng.integers(k, size=n)] + rng.normal(size=(n, p))
    return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)


def partitions():
    for name, k, spread in (("far apart", 5, 4), ("overlapping", 5, 0.5), ("overlapping", 12, 0.5), ("none", 5, 0)):
        x = table(3000 if QUICK else 100_000, 20, k, spread)
        theirs, peer = timed(lambda x=x, k=k: KMeans(k, n_init=10, random_state=0).fit(x))
        for method in ("howard-harris", "kmeans"):
            ours, fit = timed(lambda x=x, k=k, method=method: cluster(x, method, k))
            yield {"groups": name, "k": k, "method": method, "seconds": ours, "KMeans(n_init=10)": theirs} | {
                "ratio": ours / theirs,
                "sum of squares / theirs": f"{fit.validation.within_ss / peer.inertia_:.4f}",
            }


def weighted():
    x = pd.DataFrame(table(3000 if QUICK else 100_000, 20, 5, 0.5))
    rng = np.random.default_rng(1)
    weights = pd.Series(rng.lognormal(0, 0.5, len(x)))
    background = pd.DataFrame({"region": rng.choice(list("ABCDE"), len(x)), "age": rng.integers(18, 80, len(x))})
    survey = Table(x, weights=weights, background=background)
    ours, fit = timed(lambda: cluster(survey, n_clusters=5, standardize=False))
    theirs, peer = timed(lambda: KMeans(5, n_init=10, random_state=0).fit(x, sample_weight=weights / weights.mean()))
    quality = f"{fit.validation.within_ss / peer.inertia_:.4f}"
    yield {"seconds": ours, "KMeans(n_init=10)": theirs, "ratio": ours / theirs, "sum of squares / theirs": quality}


def trees():
    x = table(1500 if QUICK else 10_000, 20, 5, 1)
    pairs = scipy.spatial.distance.pdist(x)
    for name, data, method in (("table", x, "ward"), ("table", x, "single"), ("matrix", pairs, "average")):
        ours = timed(lambda data=data, method=method: cluster(data, method, 5))[0]
        theirs = timed(lambda data=data, method=method: scipy.cluster.hierarchy.linkage(data, method))[0]
        yield {"input": name, "method": method, "seconds": ours, "linkage": theirs, "ratio": ours / theirs}


def small_kmeans():
    for n, p in ((14, 20), (300, 40)):
        x = table(n, p, 3, 0.5)
        seconds = timed(lambda x=x: [kmeans(x, k, 10, 1) for k in range(2, 7)])[0]
        yield {"table": f"{n} x {p}", "milliseconds": 1000 * seconds}


def additive():
    if (DATA / "consonants_similarity.csv").exists():
        consonants = pd.read_csv(DATA / "consonants_similarity.csv", index_col=0)
        seconds, fit = timed(lambda: adclus(consonants, 8))
        yield {"data": "consonants", "seconds": seconds, "vaf": f"{fit.vaf:.2%}", "best known": fit.vaf > 0.91831}
    for n in (30,) if QUICK else (30, 60, 100):
        square, planted = overlapping(n, 8)
        seconds, fit = timed(lambda square=square: adclus(square, 8))
        reached = fit.vaf >= adclus(square, fixed=planted).vaf - 1e-9
        yield {"data": f"{n} planted", "seconds": seconds, "vaf": f"{fit.vaf:.2%}", "best known": reached}


if __name__ == "__main__":
    show("Partitions of 100,000 x 20 (target for Howard-Harris: a ratio of at most 1)", partitions())
    show("The same with survey weights, and profiles by two background variables", weighted())
    show("Trees of 10,000 x 20 (target: a ratio of at most 1.2)", trees())
    show("k-means for 2 to 6 clusters with 10 starts, as the panel calls it", small_kmeans())
    show("ADCLUS with 8 clusters (target for the consonants: about a second)", additive())
