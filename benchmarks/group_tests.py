"""PERMANOVA and Mantel's test beside scikit-bio and vegan, with 999 permutations. All are default calls.

Run: python -m benchmarks.group_tests [--cpu]. With --cpu, the seconds are those of all the processor's threads;
set OMP_NUM_THREADS=1 then, or scikit-bio's waiting threads count against it.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from skbio import DistanceMatrix
from skbio.stats import distance

import perceptmap as pm

from .harness import QUICK, in_r, peak_memory, show, timed
from .matrices import matrix

CPU = "--cpu" in sys.argv
LARGE = 300 if QUICK else 2000


def seconds(call):
    return timed(call, 3, clock=time.process_time if CPU else time.perf_counter)


def study(n, n_groups=4, seed=0):
    """A labelled square of Bray-Curtis dissimilarities, and metadata."""
    rng, labels = np.random.default_rng(seed), [f"site {k}" for k in range(n)]
    data = pd.DataFrame({"g": pd.Categorical(rng.integers(n_groups, size=n)), "x": rng.normal(size=n)}, labels)
    return pd.DataFrame(squareform(np.nan_to_num(matrix("species", n, seed))), labels, labels), data


def both(square):
    """Each package's own kind of matrix, made before the clock starts."""
    return pm.Dissimilarities(squareform(square), square.index), DistanceMatrix(square.to_numpy(), square.index)


def row(name, n, ours, theirs, agreement):
    (mine, result), (peer, other) = seconds(ours), theirs()
    cells = {"test": name, "objects": n, "seconds": mine, "peer": peer, "times as fast": peer / mine}
    return cells | {"same statistic": bool(np.isclose(*agreement(result, other), rtol=1e-6))}


def beside_scikit_bio():
    for n, n_groups in ((LARGE, 2), (LARGE, 4), (LARGE, 20), (100, 4)):
        square, data = study(n, n_groups)
        ours, theirs = both(square)
        yield row(
            f"PERMANOVA, {n_groups} groups",
            n,
            lambda: pm.permanova(ours, data, "g"),
            lambda: seconds(lambda: distance.permanova(theirs, data, "g")),
            lambda a, b: (a.table["f"]["g"], b["test statistic"]),
        )
    for n, method in ((LARGE, "pearson"), (LARGE, "spearman"), (100, "pearson")):
        ours, theirs = zip(*(both(study(n, seed=seed)[0]) for seed in (0, 1)))
        yield row(
            f"Mantel, {method.title()}",
            n,
            lambda: pm.mantel(*ours, method=method),
            lambda: seconds(lambda: distance.mantel(*theirs, method=method)),
            lambda a, b: (a.r, b[0]),
        )


def beside_adonis2():
    square, data = study(n := LARGE // 2)
    ours = both(square)[0]
    script = f"""
        d <- as.dist(square); data$g <- factor(data$g); loadNamespace("vegan")
        used <- system.time(table <- vegan::adonis2(d ~ g + x, data, by = "margin"))
        report(seconds = sum(used[{"1:2" if CPU else 3}]), f = table$F[1])
    """
    yield row(
        "PERMANOVA, two terms by margin",
        n,
        lambda: pm.permanova(ours, data, "g + x", by="margin"),
        lambda: in_r(script, square=square.to_numpy(), data=data).values(),
        lambda a, f: (a.table["f"]["g"], f),
    )


def memory():
    square, data = study(LARGE)
    first, second, third = (both(study(LARGE, seed=seed)[0])[0] for seed in range(3))
    calls = {
        "PERMANOVA": lambda: pm.permanova(first, data, "g"),
        "PERMANOVA from a square": lambda: pm.permanova(square, data, "g"),
        "PERMANOVA, two terms by margin": lambda: pm.permanova(first, data, "g + x", by="margin"),
        "PERMANOVA with its pairs, dispersion and map": lambda: [
            (test := pm.permanova(first, data, "g")).pairwise,
            test.dispersion,
            test.coordinates,
        ],
        "dbRDA": lambda: pm.constrained_ordination(first, data),
        "Mantel": lambda: pm.mantel(first, second),
        "Partial Mantel, Spearman": lambda: pm.mantel(first, second, third, method="spearman"),
    }
    for name, call in calls.items():
        took = seconds(call)[0]
        yield {"test": name, "seconds": took, "copies": peak_memory(call) / (square.to_numpy().nbytes / 1e6)}


if __name__ == "__main__":
    show("Beside scikit-bio (target at 2,000 objects: 3 times as fast)", beside_scikit_bio())
    show(f"Peak memory at {LARGE:,} objects, in copies of the square matrix (target: at most 3)", memory())
    show("Beside adonis2 (target at 1,000 objects: 100 times as fast)", beside_adonis2())
