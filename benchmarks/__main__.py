"""Every public function and every command, at a usual size and at ten times that: `python -m benchmarks`.

Name `functions` or `commands` to run only that table, or any words to run only the rows that hold them.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import prince
import scipy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import cluster, discriminant_analysis, manifold, metrics

import perceptmap as pm
from perceptmap.estimators import MDS
from perceptmap.simulation.panels import Population

from .harness import QUICK, peak_memory, show, timed

FOLDER = tempfile.TemporaryDirectory()
WORDS = [word for word in sys.argv[1:] if word not in ("functions", "commands", "--quick")]


@cache
def table(n):
    rng = np.random.default_rng(n + 12345)
    scores = rng.normal(size=(n, 3)) + 2.5 * rng.normal(size=(4, 3))[rng.integers(4, size=n)]
    values = np.tanh(scores @ rng.normal(size=(3, 12)) / 5) + 0.2 * rng.standard_t(6, (n, 12))
    return pd.DataFrame(values.round(4)).add_prefix("v").rename("case {}".format).rename_axis("object")


def matrix(n):
    return pd.DataFrame(squareform(pdist(table(n), "cityblock")).round(4), table(n).index, table(n).index)


def similarities(n):
    return (matrix(n).max(axis=None) - matrix(n)).round(4)


def counts(n):
    return (20 * np.exp(table(n).clip(-2, 2))).round()


def ranks(n):
    return pd.DataFrame(cdist(table(n), table(13))).rank(axis=1).add_prefix("b").rename("judge {}".format)


def products(n):
    return table(n).set_axis([f"b{k}" for k in range(n)])


def labelled(n):
    return table(n), (table(n).v0 > 0) + 2 * (table(n).v1 > 0) + 1


def explained(n):
    return matrix(n), table(n)[["v2"]].assign(group=labelled(n)[1].astype(str))


def panel(n, seed=1):
    return Population(12345, 12, 14, "slider", shares=(2, 1), careless=0.05, missing=0.02).draw(n, seed)


def waves(n):
    return tuple(pm.analyze_panel(panel(n, seed), n_boot=0) for seed in (1, 2))


def file(make):
    def written(n):
        path, data = Path(FOLDER.name, f"{make.__name__}{n}.csv"), make(n)
        (data.data if isinstance(data, pm.Panel) else data).to_csv(path)
        return path

    return written


def with_metadata(n):
    explained(n)[1].to_csv(path := Path(FOLDER.name, f"metadata{n}.csv"))
    return file(matrix)(n), "--metadata", path, "--formula", "v2 + group"


def flows(n):
    return matrix(n) + np.triu(matrix(n)) / 5


def saved(n, seed=1):
    pm.analyze_panel(panel(n, seed)).save(folder := Path(FOLDER.name, f"saved{n}-{seed}"))
    return folder


def scikit_mds(d, **options):
    return manifold.MDS(metric="precomputed", init="classical_mds", n_init=1, **options).fit(d)


# The call, the input of a size, the usual size, and a peer (which is timed at the larger size).
FUNCTIONS = {
    "read_panel": (pm.read_panel, file(panel), 500, pd.read_csv),
    "read_table": (pm.read_table, file(table), 5000, pd.read_csv),
    "read_dissimilarities": (pm.read_dissimilarities, file(matrix), 100, pd.read_csv),
    "read_similarities": (pm.read_similarities, file(similarities), 100, pd.read_csv),
    "analyze_panel": (pm.analyze_panel, panel, 200, None),
    "compare": (lambda pair: pm.compare(*pair), waves, 200, None),
    "save": (lambda pair: pair[0].save(Path(FOLDER.name, "out")), waves, 200, None),
    "load": (pm.load, saved, 200, None),
    "procrustes": (lambda t: pm.procrustes(t.iloc[:, :2], t.iloc[:, 2:4]), table, 100, None),
    "gpa": (pm.gpa, lambda n: Population(answers="napping", noise=2).draw(n), 100, None),
    "indscal": (pm.indscal, panel, 100, None),
    "mds": (pm.mds, matrix, 100, scikit_mds),
    "mds, ordinal": (lambda d: pm.mds(d, level="ordinal"), matrix, 50, lambda d: scikit_mds(d, metric_mds=False)),
    "estimators.MDS": (MDS().fit, table, 100, manifold.MDS(init="classical_mds", n_init=1).fit),
    "classical_mds": (pm.classical_mds, matrix, 200, manifold.ClassicalMDS(metric="precomputed").fit),
    "mds_from_profiles": (pm.mds_from_profiles, table, 5000, None),
    "robust_mds": (pm.robust_mds, matrix, 40, None),
    "nonmetric_factoring": (lambda t: pm.nonmetric_factoring(t, by="objects"), table, 50, None),
    "fit_vectors": (lambda t: pm.fit_vectors(t.iloc[:, :2], t), table, 100, None),
    "fit_metadata": (lambda x: pm.fit_metadata(pm.classical_mds(x[0]), x[1]), explained, 200, None),
    "permanova": (lambda x: pm.permanova(*x), explained, 200, None),
    "dispersion_test": (lambda x: pm.dispersion_test(x[0], x[1]["group"]), explained, 100, None),
    "mantel": (lambda d: pm.mantel(d, d**2), matrix, 200, None),
    "constrained_ordination": (lambda x: pm.constrained_ordination(*x), explained, 200, None),
    "constrained_mds": (lambda x: pm.constrained_mds(*x), explained, 100, None),
    "asymmetric_mds": (lambda d: pm.asymmetric_mds(d + np.triu(d) / 5), matrix, 50, None),
    "polynomial_factors": (pm.polynomial_factors, table, 1000, None),
    "from_similarities": (pm.from_similarities, similarities, 200, None),
    "dissimilarities": (pm.dissimilarities, table, 500, pdist),
    "pca": (pm.pca, table, 10_000, lambda t: prince.PCA().fit_transform(t)),
    "correspondence": (pm.correspondence, counts, 10_000, lambda t: prince.CA().fit(t).row_coordinates(t)),
    "unfold": (pm.unfold, ranks, 100, None),
    "vector_model": (pm.vector_model, ranks, 1000, None),
    "preference_map": (lambda t: pm.preference_map(products(13), t), ranks, 1000, None),
    "cluster": (lambda t: pm.cluster(t, n_clusters=4), table, 10_000, cluster.KMeans(4, n_init=10).fit),
    "cluster, ward": (lambda t: pm.cluster(t, "ward", 4), table, 1000, scipy.cluster.hierarchy.ward),
    "validate_clusters": (lambda x: pm.validate_clusters(*x), labelled, 1000, lambda x: metrics.silhouette_score(*x)),
    "describe_clusters": (lambda x: pm.describe_clusters(*x), labelled, 10_000, None),
    "discriminant": (
        lambda x: pm.discriminant(*x),
        labelled,
        10_000,
        lambda x: discriminant_analysis.LinearDiscriminantAnalysis().fit(*x),
    ),
    "adclus": (lambda s: pm.adclus(s, 8), similarities, 12, None),
}

# The files of a size, and the usual size.
COMMANDS = {
    "inspect": (file(panel), 500),
    "panel": (file(panel), 200),
    "panel --xlsx --pptx": (file(panel), 200),
    "compare": (lambda n: (saved(n), saved(n, 2)), 200),
    "track": (lambda n: (saved(n), saved(n, 2), saved(n, 3)), 200),
    "report": (saved, 200),
    "indscal": (file(panel), 100),
    "mds": (file(matrix), 100),
    "mds --level ordinal": (file(matrix), 100),
    "mds --standardize": (file(table), 5000),
    "robust": (file(matrix), 40),
    "asymmetric --dissimilarity": (file(flows), 20),
    "permanova": (with_metadata, 100),
    "constrained": (with_metadata, 100),
    "mantel": (lambda n: (file(matrix)(n), file(matrix)(n)), 100),
    "polynomial": (file(table), 100),
    "pca": (file(table), 10_000),
    "ca": (file(counts), 1000),
    "unfold": (file(ranks), 100),
    "prefmap": (lambda n: (file(products)(13), file(ranks)(n)), 100),
    "cluster": (file(table), 10_000),
    "adclus": (file(similarities), 12),
    "simulate robust --replicates": (str, 2),
}


def chosen(jobs):
    return {name: job for name, job in jobs.items() if not WORDS or any(word in name for word in WORDS)}.items()


def functions():
    for name, (call, make, n, peer) in chosen(FUNCTIONS):
        usual, large = make(n), make(n if QUICK else 10 * n)
        few, many = (timed(lambda: call(data), 3, 1.0)[0] for data in (usual, large))
        cells = {"usual (s)": few, "tenfold (s)": many, "growth": many / few, "MB": peak_memory(lambda: call(large))}
        yield (
            {"function": name, "size": n} | cells | {"peer (s)": timed(lambda: peer(large), 3, 1.0)[0] if peer else ""}
        )


def run(name, files, environment):
    """Seconds and peak resident megabytes of a whole command."""
    arguments = [*name.split(), *(files if isinstance(files, tuple) else [files])]
    output = [] if name == "inspect" else ["--out", Path(FOLDER.name, "out")]
    # A child's peak counts its parent's size at the fork, so a small process stands between.
    script = "import os, sys; _, code, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)"
    script += "; print(used.ru_maxrss); sys.exit(bool(code))"
    started, command = time.perf_counter(), [sys.executable, "-m", "perceptmap", *arguments, *output]
    done = subprocess.run([sys.executable, "-Sc", script, *command], env=environment, capture_output=True, check=True)
    return time.perf_counter() - started, round(int(done.stdout.split()[-1]) / 1000)


def commands():
    for name, (make, n) in chosen(COMMANDS):
        with tempfile.TemporaryDirectory() as empty:
            environment = os.environ | ({} if QUICK else {"NUMBA_CACHE_DIR": empty})
            usual, large = make(n), make(n if QUICK else 10 * n)
            (first, _), (few, _), _, (many, memory) = (run(name, f, environment) for f in (usual, usual, large, large))
        cells = {"first run (s)": first, "usual (s)": few, "tenfold (s)": many}
        yield {"command": name, "size": n} | cells | {"MB": memory}


if "commands" not in sys.argv:
    show("Functions", functions())
if "functions" not in sys.argv:
    show("Commands, with start-up, reading and the report", commands())
