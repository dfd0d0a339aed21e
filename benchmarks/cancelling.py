"""How long Ctrl-C or a cancel could go unanswered in each method, on large inputs. Needs POSIX timers.

Times are those of the processor, on one thread, so other work on the machine changes them little.
"""

import signal
import sys
import time
import traceback
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.compute import limited
from perceptmap.compute.progress import stop_on

from .harness import show

WATCHED = 6  # seconds of each method


class Gaps:
    """The longest time between two calls, and where it ended."""

    def __init__(self):
        self.began = self.last = time.process_time()
        self.longest = (0.0, "")

    def __call__(self, *_):
        now = time.process_time()
        if now - self.last > self.longest[0]:
            frames = [f for f in traceback.extract_stack() if "perceptmap" in Path(f.filename).parts]
            own = [f"{Path(f.filename).name}:{f.lineno}" for f in frames if "compute" not in Path(f.filename).parts]
            self.longest = (now - self.last, " ".join(own[-2:]))
        self.last = now

    def is_set(self):
        self()
        return self.last - self.began > WATCHED


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def pairs(n):
    return pdist(normal(n, 6))


def explained(n):
    return pairs(n), pd.DataFrame({"g": pd.Categorical(np.arange(n) % 4), "x": normal(n)})


def judges(n):
    return normal(n // 50 + 3, min(n, 150), 6)


CASES = {  # The size, what makes the input, and the call.
    "adclus, 40 clusters": (300, lambda n: -pairs(n), lambda d: pm.adclus(d, min(40, len(d) // 100))),
    "ward": (15_000, lambda n: normal(n, 10), partial(pm.cluster, method="ward")),
    "single linkage": (15_000, lambda n: normal(n, 10), partial(pm.cluster, method="single")),
    "k-means": (300_000, lambda n: normal(n, 20), partial(pm.cluster, method="kmeans", n_clusters=20)),
    "howard-harris": (500_000, lambda n: normal(n, 20), partial(pm.cluster, method="howard-harris", n_clusters=12)),
    "q-factor": (100_000, lambda n: normal(n, 20), partial(pm.cluster, method="q-factor")),
    "partitioning": (300_000, lambda n: normal(n, 20), partial(pm.cluster, method="parallel-partitioning")),
    "cluster, gower": (100_000, lambda n: normal(n, 20), partial(pm.cluster, metric="gower")),
    "validate": (60_000, lambda n: normal(n, 10), lambda x: pm.validate_clusters(x, x[:, 0] > 0, method="kmeans")),
    "mds, ratio": (3000, pairs, partial(pm.mds, n_starts=4)),
    "mds, ratio, large": (10_000, pairs, pm.mds),
    "mds, ordinal": (6000, pairs, partial(pm.mds, level="ordinal")),
    "mds, ordinal, small": (160, lambda n: pairs(n).round(), partial(pm.mds, n_dims=5, level="ordinal")),
    "mds, gaps": (6000, lambda n: np.where(normal(n * (n - 1) // 2) > 0.5, np.nan, pairs(n)), pm.mds),
    "mds of profiles": (300_000, lambda n: normal(n, 20), pm.mds_from_profiles),
    "classical": (12_000, pairs, pm.classical_mds),
    "classical, all": (3000, pairs, partial(pm.classical_mds, eigenvalues="all")),
    "classical, cailliez": (3000, lambda n: pairs(n) ** 2, partial(pm.classical_mds, constant="cailliez")),
    "robust": (5000, pairs, pm.robust_mds),
    "robust, median": (3000, pairs, partial(pm.robust_mds, method="median")),
    "indscal": (10_000, lambda n: pm.Panel.from_array(judges(n), "ratings"), partial(pm.indscal, level="ordinal")),
    "gpa": (100_000, lambda n: judges(n)[..., :3], pm.gpa),
    "unfold": (20_000, lambda n: normal(n, 30), partial(pm.unfold, prefer="high")),
    "vectors": (
        50_000,
        lambda n: np.where(normal(n, 30) > 1, np.nan, normal(30, n).T),
        partial(pm.vector_model, prefer="high"),
    ),
    "preference map": (
        100_000,
        lambda n: np.where(normal(n, 30) > 1, np.nan, normal(30, n).T),
        lambda liking: pm.preference_map(normal(30, 8), liking),
    ),
    "permanova": (10_000, explained, lambda x: pm.permanova(*x, "g + x")),
    "permanova, one way": (15_000, explained, lambda x: pm.permanova(*x, "g")),
    "dispersion": (1500, explained, lambda x: pm.dispersion_test(x[0], x[1]["g"])),
    "mantel": (8000, pairs, lambda d: pm.mantel(d, d[::-1], method="spearman")),
    "constrained stress": (3000, explained, lambda x: pm.constrained_mds(*x)),
    "polynomial": (100_000, lambda n: normal(n, 20), partial(pm.polynomial_factors, degree=3)),
    "pca": (20_000, lambda n: normal(n, n // 8), partial(pm.pca, rotation="varimax")),
    "correspondence": (5000, lambda n: np.abs(normal(n, n // 2)), pm.correspondence),
}


def audit(name, size, make, call):
    call(make(40))  # Compiles.
    data = make(size)
    signals, checks = Gaps(), Gaps()

    def work():
        stop_on(checks)
        with limited(1), suppress(pm.Cancelled):
            call(data)

    signal.signal(signal.SIGPROF, signals)
    signal.setitimer(signal.ITIMER_PROF, 0.02, 0.02)
    copy_context().run(work)
    signal.setitimer(signal.ITIMER_PROF, 0)
    checks()
    return {"method": name, "size": size, "watched": checks.last - checks.began} | dict(
        zip(("Ctrl-C", "held at", "cancel", "next checked at"), (*signals.longest, *checks.longest))
    )


if __name__ == "__main__":
    chosen = [name for name in CASES if not sys.argv[1:] or any(word in name for word in sys.argv[1:])]
    show("Longest wait in seconds (target: 1)", (audit(name, *CASES[name]) for name in chosen))
