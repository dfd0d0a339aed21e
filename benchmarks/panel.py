"""The panel method beside the paper's recipe in R, the command beside its imports, and growth with judges."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import perceptmap as pm
from perceptmap.simulation.panels import Population

from .harness import DATA, IMPORTS, QUICK, in_r, peak_memory, show, timed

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

        def ratio(name, *arguments):
            imports, seconds = (timed(lambda: python(*own), budget=10)[0] for own in (("-c", IMPORTS), arguments))
            return {"run": name, "seconds": seconds, "imports (s)": imports, "times the imports": seconds / imports}

        panel = "-m", "perceptmap", "panel", "--out", f"{folder}/out"
        row, started = ratio("--help (target 0.5)", "-m", "perceptmap", "--help"), time.perf_counter()
        python(*panel, example)
        first = time.perf_counter() - started
        yield row
        yield row | {"run": "first (target 7)", "seconds": first, "times the imports": first / row["imports (s)"]}
        yield ratio("later (target 2)", *panel, example)
        if DATA.exists():
            yield ratio("burger_tracker.sav (target 4)", *panel, DATA / "burger_tracker.sav")


def many_objects():
    for answers in ("likert", "ticks", "napping", "sorting"):
        panels = [Population(79, p, 15, answers).draw(100) for p in ((5, 10) if QUICK else (50, 200))]
        few, many = (timed(lambda: pm.analyze_panel(panel), 3, 1.0)[0] for panel in panels)
        yield {"answers": answers, "50 objects (s)": few, "200 (s)": many, "ratio (target 16)": many / few}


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
    show("100 judges", many_objects())
    show("Large panels, 20 objects x 15 attributes", growth())
