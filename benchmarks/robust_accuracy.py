"""Accuracy of robust scaling: `python -m benchmarks.robust_accuracy [--quick]`. It fails if a target is missed.

A score is 100 times the correlation of true and recovered distances. All methods in a row see the same draws.
"""

import itertools
import sys
from typing import NamedTuple

import joblib
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from perceptmap.compute import generator, threads
from perceptmap.methods.mds.robust import robust_mds
from perceptmap.simulation.contamination import LAYOUTS, Contamination, layout_points, recovery
from perceptmap.simulation.robust_study import recoveries

from .harness import DATA, QUICK, show

SEED = 1989
NOISES = {
    "none": {},
    "10%": {"noisy": 1},
    "30%": {"noisy": 1, "sd": 0.3},
    "additive 0.1": {"noisy": 1, "noise": "additive"},
    "additive 0.3": {"noisy": 1, "noise": "additive", "sd": 0.3},
    "seven-point": {"noisy": 1, "noise": "seven-point"},
}


class Row(NamedTuple):
    layout: str  # "mixed" alternates uniform and Gaussian; a name outside LAYOUTS is a public data set
    n: int
    n_dims: int
    outliers: int
    noise: str
    replicates: int
    errors: str = "lognormal"
    target: float | str = "rivals"


def square(outliers, noise, replicates=200, **rest):
    return Row("square", 21, 2, outliers, noise, replicates, **rest)


def sized(n, n_dims, outliers, noise, errors="lognormal"):
    return Row("mixed", n, n_dims, outliers, noise, {10: 100, 15: 50, 50: 16, 200: 4}[n], errors)


def targets():
    for outliers, noise in itertools.product((10, 20, 30, 40), ("none", "background")):
        yield square(outliers, noise, target=99.5 if outliers < 40 else 99)
    yield square(50, "none", target=98)
    yield square(60, "none", target=85)
    for layout in LAYOUTS[1:]:
        yield Row(layout, 30, 2, 40, "10%", 200, target=97)
    for noise in ("10%", "additive 0.1"):
        yield square(0, noise, target="least squares")


def other_designs():
    four, kinds = ("additive 0.1", "additive 0.3", "10%", "30%"), ("uniform", "swapped", "tenfold", "zero")
    yield square(70, "none", 100)
    yield from (square(outliers, "10%", 100) for outliers in (20, 40, 50, 60))
    yield from (square(0, noise, 50) for noise in ("additive 0.3", "30%"))
    yield from (sized(n, q, 0, noise) for n, q in ((10, 2), (10, 3), (15, 2), (15, 3), (50, 2)) for noise in four)
    yield from (sized(n, 2, 0, "seven-point") for n in (10, 15))
    yield from (sized(n, q, k, "10%") for n, q, k in itertools.product((10, 15), (2, 3), (10, 20, 30, 40)))
    yield from (sized(50, q, k, "10%") for q, k in itertools.product((2, 3), (20, 40, 60)))
    yield from (sized(200, q, k, "10%" if k else "additive 0.1") for q, k in itertools.product((2, 3), (0, 40, 60)))
    for errors in kinds:
        yield from (square(outliers, "10%", 50, errors=errors) for outliers in (10, 30, 40))
        yield sized(50, 3, 30, "10%", errors)
        yield sized(15, 2, 20, "additive 0.1", errors)
    for true_dims, n in ((3, 15), (3, 40), (5, 40), (10, 40)):
        yield Row(f"{true_dims} dimensions", n, 2, 0, "none", 10)
    for layout, outliers in itertools.product(("clusters", "one far point", "duplicates"), (0, 20)):
        yield Row(layout, 20, 2, outliers, "10%", 15)
    for name, n in (("ekman", 14), ("eurodist", 21), ("morse", 36), ("kinship", 15)) if DATA.is_dir() else ():
        yield from (Row(name, n, 2, k, "none", (20 if n > 30 else 60) if k else 1) for k in (0, 10, 20, 30))


def true_distances(row, number, rng):
    layout = ("uniform", "gaussian")[number % 2] if row.layout == "mixed" else row.layout
    if layout in LAYOUTS:
        return pdist(layout_points(layout, row.n, row.n_dims, rng))
    if layout.endswith("dimensions"):
        return pdist(rng.normal(size=(row.n, int(layout.split()[0]))))
    points = rng.normal(size=(row.n, row.n_dims))
    if layout == "one far point":
        return pdist(np.vstack([points[1:], [20, 0]]))
    if layout == "duplicates":
        return pdist(np.vstack([points[5:], points[-5:]]))
    return squareform(pd.read_csv(DATA / f"{layout}.csv", index_col=0), checks=False).astype(float)


def one_replicate(row, number):
    rng = generator(SEED, f"{row[:5]} {row.errors} {number}")
    truth = true_distances(row, number, rng)
    noise = {"noisy": 0.5 - row.outliers / 100} if row.noise == "background" else NOISES[row.noise]
    values = Contamination(row.outliers / 100, errors=row.errors, **noise).apply(truth, rng)
    with threads(1):
        fit = robust_mds(values, row.n_dims)
        rivals = recoveries(truth, values, row.n_dims, ("median", "ordinal"), SEED)
    return recovery(truth, fit.coordinates), recovery(truth, fit.least_squares), *rivals, fit.trusted


def measured(rows, missed, fits):
    for row in rows:
        count = min(row.replicates, 1 if row.n > 30 else 2) if QUICK else row.replicates
        scores = np.array(joblib.Parallel()(joblib.delayed(one_replicate)(row, number) for number in range(count)))
        mixture, plain, median, ordinal, trusted = scores.mean(axis=0)
        own = {"rivals": 0, "least squares": plain - 0.1}.get(row.target, row.target)
        bar = max(own, max(median, ordinal) - 3)
        missed += [row] * bool(mixture < bar)
        fits += [scores[:, [0, 4]]] * (row.layout in (*LAYOUTS, "mixed"))
        means = {"mixture": mixture, "least squares": plain, "median": median, "ordinal": ordinal, "target": bar}
        yield {
            "points": f"{row.layout}, {row.n} x {row.n_dims}",
            "outliers": f"{row.outliers}% {row.errors}" if row.outliers else "none",
            "noise": row.noise,
            "replicates": count,
            **{name: f"{mean:.2f}" for name, mean in means.items()},
            "trusted": f"{trusted:.0%}",
            "met": "yes" if mixture >= bar else "NO",
        }


def warnings(fits):
    score, trusted = np.vstack(fits).T
    for name, chosen in (("below 80", score < 80), ("80 to 95", (score >= 80) & (score < 95)), ("95 up", score >= 95)):
        yield {"score": name, "fits": int(chosen.sum()), "warned": f"{1 - trusted[chosen].mean():.0%}"}


if __name__ == "__main__":
    missed, fits = [], []
    one_replicate(square(10, "none"), 0)  # Compile once, for all the workers.
    with joblib.parallel_config(n_jobs=1 if QUICK else -1):
        show("Targets", measured(targets(), missed, fits))
        show("Within 3 points of the better of the median and ordinal scaling", measured(other_designs(), missed, fits))
    show("Warnings, on simulated layouts", warnings(fits))
    sys.exit(f"{len(missed)} targets were missed." if missed and not QUICK else 0)
