"""Scaling beside its fastest peers: whole default calls, with the stress of each map computed by one formula.

Name parts to run only those: ratio, ordinal, kernel, profiles, first, small, classical, and pymde, which runs only
when named. Any other words choose rows, as in `ratio digits` or `first robust`. It needs s_gd2 and R with vegan.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numba
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold

import perceptmap as pm
from perceptmap.methods.mds.engine.pair_kernels import stress_pass

from .harness import IMPORTS, QUICK, in_r, peak_memory, show, timed
from .matrices import KINDS, clusters, matrix, stress

EXAMPLES = Path(__file__).parents[1] / "examples"
SEED = 100  # The search was tuned on seeds below this.
AS_DIST = 'suppressMessages(library(vegan)); D <- structure(as.vector(values), Size = {n}, class = "dist")\n'


def once(call):
    started = time.perf_counter()
    result = call()
    return time.perf_counter() - started, result


def chosen(names):
    words = [word for word in sys.argv[1:] if word not in (*PARTS, "--quick")]
    return [name for name in names if not words or any(word in name for word in words)]


def jobs(*cases):
    """(kind, objects, dimensions, condensed values) for each case of (objects, dimensions, kinds)."""
    for n, n_dims, kinds in [(min(cases[0][0], 200), 2, ["clusters"])] if QUICK else cases:
        for kind in chosen(kinds):
            yield kind, n, n_dims, matrix(kind, n, SEED)


def row(kind, n, n_dims, values, level, peer_seconds, peer_stress):
    square = squareform(values)
    seconds, fit = timed(lambda: pm.mds(square, n_dims, level=level), 9)
    return {
        "data": kind,
        "objects": n,
        "dims": n_dims,
        "peer (s)": peer_seconds,
        "ours (s)": seconds,
        "times faster": peer_seconds / seconds,
        "peer's stress": f"{peer_stress:.5f}",
        "ours less peer's": f"{stress(values, fit.coordinates, level) - peer_stress:+.5f}",
    }


def ratio():
    import s_gd2

    for kind, n, n_dims, values in jobs(
        (1797, 2, ["digits"]), (3000, 2, ["species"]), (1000, 2, KINDS), (1000, 3, ["clusters", "species"])
    ):
        scikit = manifold.MDS(n_dims, metric="precomputed", init="classical_mds", n_init=1)
        peers = [
            once(lambda: s_gd2.mds_direct(n, values, num_dimensions=n_dims, random_seed=1)),
            once(lambda: scikit.fit_transform(squareform(values))),
        ]
        yield row(kind, n, n_dims, values, "ratio", min(p[0] for p in peers), min(stress(values, p[1]) for p in peers))


def ordinal():
    """The peer's time is that of monoMDS with its cmdscale start, as ours includes its own start."""
    script = """seconds <- timed(function() fit <<- monoMDS(D, y = cmdscale(D, {q}), k = {q}))
        report(seconds = seconds, stress = fit$stress)"""
    two = ["clusters", "7-point ties"]
    for kind, n, n_dims, values in jobs((1000, 2, KINDS), (1000, 3, two), (500, 2, two)):
        peer = in_r((AS_DIST + script).format(n=n, q=n_dims), values=values)
        yield row(kind, n, n_dims, values, "ordinal", peer["seconds"], peer["stress"])


def small():
    script = """set.seed(1)
        seconds <- timed(function() fit <<- metaMDS(D, k = {q}, try = 20, trymax = 20, trace = 0))
        report(seconds = seconds, stress = fit$stress)"""
    some = ["clusters", "species", "7-point ties"]
    for kind, n, n_dims, values in jobs((30, 2, some), (30, 3, some[:1]), (100, 2, some), (100, 3, some[:1])):
        peer = in_r((AS_DIST + script).format(n=n, q=n_dims), values=values)
        yield row(kind, n, n_dims, values, "ordinal", peer["seconds"], peer["stress"])


def classical():
    for kind, n, n_dims, values in jobs((2000, 2, ["clusters", "cloud", "species"]), (2000, 3, ["clusters"])):
        square = squareform(values)
        peer, theirs = once(lambda: manifold.ClassicalMDS(n_dims, metric="precomputed").fit_transform(square))
        seconds, fit = timed(lambda: pm.classical_mds(square, n_dims))
        error = np.abs(np.abs(fit.coordinates.to_numpy()) - np.abs(theirs)).max() / np.abs(theirs).max()
        cells = {"peer (s)": peer, "ours (s)": seconds, "times faster": peer / seconds, "largest difference": error}
        yield {"data": kind, "objects": n, "dims": n_dims} | cells


@numba.njit(error_model="numpy", fastmath={"reassoc", "contract", "arcp", "nsz"})
def floor(x, targets, gradient):
    """The least that stress and its gradient can cost: one loop for two dimensions, without weights or options."""
    n, at, loss = x.shape[1], 0, 0.0
    for i in range(n):
        u, v, g, h, wanted = x[0, i + 1 :], x[1, i + 1 :], gradient[0, i + 1 :], gradient[1, i + 1 :], targets[at:]
        ui, vi = x[0, i], x[1, i]
        errors = along = across = x.dtype.type(0)
        for j in range(len(u)):
            a, b = ui - u[j], vi - v[j]
            d = math.sqrt(a * a + b * b)
            tension = (d - wanted[j]) / (d + np.float32(1e-12))
            errors, along, across = errors + (d - wanted[j]) ** 2, along + tension * a, across + tension * b
            g[j] -= tension * a
            h[j] -= tension * b
        gradient[0, i] += along
        gradient[1, i] += across
        loss, at = loss + errors, at + len(u)
    return loss


def kernel():
    for dtype in chosen(["float32", "float64"]):
        for n in (300,) if QUICK else (1000, 3000):
            x = np.random.default_rng(SEED).normal(size=(2, n)).astype(dtype)
            targets, scratch = matrix("clusters", n, SEED).astype(dtype), np.zeros((3, n), dtype)
            gradient = np.zeros_like(x)
            least, loss = timed(lambda: floor(x, targets, gradient), 200)
            ours, sums = timed(lambda: stress_pass(x, 0, n, targets, targets[:0], False, scratch, gradient), 200)
            assert math.isclose(sums[0], loss, rel_tol=1e-4)
            cells = {"floor": 1e9 * least / len(targets), "ours": 1e9 * ours / len(targets), "ratio": ours / least}
            yield {"precision": dtype, "objects": n} | cells


def long_table(n):
    """The table, and the dissimilarities of its first 2,000 rows, by which a map of it is judged."""
    table = clusters(n, np.random.default_rng(SEED), 20)
    return table, pdist(table[:2000])


def profiles():
    table, values = long_table(40_000 if QUICK else 1_000_000)
    best = pm.mds(values).stress
    pm.mds_from_profiles(table[:4000])
    for rows in (table[: len(table) // 10], table):
        seconds, fit = once(lambda: pm.mds_from_profiles(rows))
        yield {
            "rows x 20": f"{len(rows):,}",
            "seconds": seconds,
            "microseconds a row": 1e6 * seconds / len(rows),
            "MB beyond the input": peak_memory(lambda: pm.mds_from_profiles(rows)),
            "stress of 2,000 rows": f"{stress(values, fit.coordinates.iloc[:2000]):.4f}",
            "of their own map": f"{best:.4f}",
        }


def beside_pymde():
    """Its default of 50 million pairs takes many minutes, so it gets 2 million, and the loss that stress is."""
    import pymde

    table, values = long_table(4000 if QUICK else 200_000)
    options = {"loss": pymde.losses.Quadratic, "max_distances": 2e6}
    for name, (seconds, points) in {
        "ours": timed(lambda: pm.mds_from_profiles(table).coordinates.to_numpy(), 1),
        "PyMDE": once(lambda: pymde.preserve_distances(table.astype("f4"), **options).embed().numpy()),
    }.items():
        yield {"package": name, "seconds": seconds, "stress of 2,000 rows": f"{stress(values, points[:2000]):.4f}"}


def first():
    """Whole commands with nothing compiled. The imports are timed just before each."""

    def python(*arguments, **environment):
        subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True)

    with tempfile.TemporaryDirectory() as folder:
        sites, drinks = Path(folder, "sites.csv"), EXAMPLES / "simulated_drink_similarities.csv"
        names = [f"site {k}" for k in range(100)]
        pd.DataFrame(squareform(matrix("species", 100, SEED)), names, names).to_csv(sites)
        commands = {
            "mds, ratio, 12 objects": ["mds", drinks, "--similarity"],
            "mds, ordinal, 12 objects": ["mds", drinks, "--similarity", "--level", "ordinal"],
            "mds, ratio, 100 objects": ["mds", sites],
            "mds, ordinal, 100 objects": ["mds", sites, "--level", "ordinal"],
            "robust": ["robust", sites],
            "indscal": ["indscal", EXAMPLES / "simulated_risks.csv"],
            "unfold": ["unfold", EXAMPLES / "simulated_drink_ranks.csv"],
            "cluster": ["cluster", EXAMPLES / "simulated_customers.csv"],
            "adclus": ["adclus", drinks],
        }
        for name in chosen(["cluster"] if QUICK else commands):
            imports, empty = timed(lambda: python("-c", IMPORTS), 3)[0], tempfile.mkdtemp(dir=folder)
            arguments = "-m", "perceptmap", *commands[name], "--out", Path(empty, "out")
            seconds = once(lambda: python(*arguments, NUMBA_CACHE_DIR=empty))[0]
            yield {"command": name, "imports (s)": imports, "first run (s)": seconds, "ratio": seconds / imports}


PARTS = {
    "ratio": ("Ratio, against the faster of s_gd2 and scikit-learn (targets: digits 30, 3,000 sites 40)", ratio),
    "ordinal": ("Ordinal, against monoMDS from cmdscale (target 20 at 1,000 objects)", ordinal),
    "kernel": ("The stress kernel, in nanoseconds a pair (target 1.2 times the floor)", kernel),
    "profiles": ("Long tables (target: linear, within 1,000 MB)", profiles),
    "first": ("First runs (target 25 times the imports)", first),
    "small": ("Ordinal, against metaMDS with 20 starts (target 10)", small),
    "classical": ("Classical, against scikit-learn (target 10)", classical),
    "pymde": ("200,000 x 20, beside PyMDE", beside_pymde),
}

if __name__ == "__main__":
    for part in [name for name in PARTS if name in sys.argv] or [name for name in PARTS if name != "pymde"]:
        show(PARTS[part][0], PARTS[part][1]())
