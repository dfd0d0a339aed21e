"""Speed of robust scaling: `python -m benchmarks.robust_speed [--quick]`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS

from perceptmap.methods.mds.robust import robust_mds, robust_points
from perceptmap.simulation.contamination import Contamination, layout_points, recovery

from .harness import QUICK, show, timed


def spoiled(n, outliers=0.4):
    rng = np.random.default_rng(n)
    truth = pdist(layout_points("uniform", n, 2, rng))
    return truth, squareform(Contamination(outliers, 1).apply(truth, rng))


def against_scikit_learn():
    truth, matrix = spoiled(40 if QUICK else 200)
    peer = MDS(metric_mds=False, metric="precomputed", n_init=1, init="classical_mds", random_state=1)
    ours, fit = timed(partial(robust_mds, matrix))
    theirs, points = timed(partial(peer.fit_transform, matrix))
    yield {
        "objects": len(matrix),
        "perceptmap (s)": ours,
        "scikit-learn ordinal (s)": theirs,
        "ratio (target: 0.5 at most)": ours / theirs,
        "recovery": f"{recovery(truth, fit.coordinates):.2f}",
        "scikit-learn recovery": f"{recovery(truth, points):.2f}",
    }


def growth():
    for n in (50, 100) if QUICK else (200, 500, 1000, 2000):
        truth, matrix = spoiled(n)
        seconds, fit = timed(partial(robust_mds, matrix))
        yield {
            "objects": n,
            "seconds": seconds,
            "microseconds per pair (target: no rise)": 1e6 * seconds / len(truth),
            "recovery": f"{recovery(truth, fit.coordinates):.2f}",
        }


def one_judge():
    for n in (8, 12, 20):
        yield {"objects": n, "ms": 1e3 * timed(partial(robust_points, squareform(spoiled(n, 0.1)[1]), 2))[0]}


if __name__ == "__main__":
    show("40% outliers, 10% noise on the rest", against_scikit_learn())
    show("Growth with the number of pairs", growth())
    show("The brief search, as for one judge of a panel", one_judge())
