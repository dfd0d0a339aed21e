"""The panel method beside the paper's recipe in R, the command beside its imports, and growth with judges."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import perceptmap as pm
from perceptmap.simulation.panels import Population

from .harness import QUICK, in_r, peak_memory, show, timed

# monoMDS from the classical start, procGPA, k-means and silhouettes for k = 2 to 6, and 10,000 plain replicates.
RECIPE = """
options(rgl.useNULL = TRUE); suppressMessages({library(vegan); library(shapes); library(cluster)})
n <- dim(cube)[1]; p <- dim(cube)[2]
recipe <- function() {
  one <- function(j) { d <- dist(cube[j, , ]); monoMDS(d, y = cmdscale(d, 2), k = 2)$points }
  maps <- vapply(1:n, one, matrix(0, p, 2))
  flat <- t(matrix(procGPA(maps, reflect = TRUE, pcaoutput = FALSE, distances = FALSE)$rotated, 2 * p))
  between <- dist(flat)
  fits <- lapply(2:6, function(k) kmeans(flat, k, nstart = 10, iter.max = 50)$cluster)
  labels <- fits[[which.max(sapply(fits, function(l) mean(silhouette(l, between)[, 3])))]]
  for (g in unique(labels)) {
    own <- flat[labels == g, , drop = FALSE]
    means <- replicate(10000, colMeans(own[sample.int(nrow(own), replace = TRUE), , drop = FALSE]))
    for (i in 1:p) cov(t(means[c(i, p + i), ]))
  }
}
report(seconds = timed(recipe))
"""


def against_r():
    for n, p, a in [(14, 10, 9)] if QUICK else [(14, 10, 9), (300, 20, 15)]:
        for name, shares in (("one", (1,)), ("two", (1, 1))):
            panel = Population(77, p, a, shares=shares, unequal=0.3, careless=0.05).draw(n)
            peer = in_r(RECIPE, cube=panel.cube())["seconds"]
            paper, default = (timed(lambda: pm.analyze_panel(panel, preset=s))[0] for s in ("paper", "calibrated"))
            yield {
                "judges x objects x attributes": f"{n} x {p} x {a}",
                "segments": name,
                "R (s)": peer,
                "paper (s)": paper,
                "times faster (target 10)": peer / paper,
                "default (s)": default,
                "times faster (target 5)": peer / default,
            }


def command():
    example = Path(__file__).parents[1] / "examples" / "simulated_risks.csv"
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/cache"}

        def python(*arguments):
            subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)

        imports = timed(lambda: python("-c", "import pandas, numba, scipy.linalg, matplotlib.figure"))[0]
        arguments, started = ("-m", "perceptmap", "panel", example, "--out", f"{folder}/out"), time.perf_counter()
        python(*arguments)
        runs = {
            "first (target 30)": time.perf_counter() - started,
            "later (target 4)": timed(lambda: python(*arguments), budget=10)[0],
        }
    for name, seconds in runs.items():
        yield {"run": name, "seconds": seconds, "imports (s)": imports, "times the imports": seconds / imports}


def growth():
    for name, shares in (("one", (1,)), ("two", (1, 1))):
        small, large = (Population(78, 20, 15, shares=shares).draw(n) for n in ((50, 100) if QUICK else (1000, 10_000)))
        few, many = (timed(lambda: pm.analyze_panel(panel), 3)[0] for panel in (small, large))
        memory = peak_memory(lambda: pm.analyze_panel(large))
        yield {
            "segments": name,
            "1,000 judges (s)": few,
            "10,000 (s)": many,
            "ratio (target 15)": many / few,
            "MB (target 2,000)": memory,
        }


if __name__ == "__main__":
    show("A panel study against the paper's recipe in R", against_r())
    show("perceptmap panel on the shipped study", command())
    show("Large panels, 20 objects x 15 attributes", growth())
