"""Timing, R peers and tables for the benchmarks."""

import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

QUICK = "--quick" in sys.argv
IMPORTS = "import pandas, numba, scipy.linalg, matplotlib.figure"
DATA = Path(__file__).parents[2] / "shared" / "data"  # Public data sets, where they are at hand.


def timed(call, repeats=5, budget=3.0, clock=time.perf_counter):
    """The median seconds of a call, after one to warm up, and its result. Repeats stop when the budget is spent."""
    seconds, result = [], call()
    while len(seconds) < (1 if QUICK else repeats) and sum(seconds) < budget:
        started = clock()
        result = call()
        seconds.append(clock() - started)
    return float(np.median(seconds)), result


def peak_memory(call):
    """The most megabytes that a call holds at once beyond what was there before, in Python and NumPy."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6)


def in_r(script, **inputs):
    """Run R code and return the numbers that it passes to `report(name = value, ...)`.

    Each input, an array or a DataFrame, is a variable in R. `timed(function)` there gives the median seconds.
    """
    prelude = """
        report <- function(...) { v <- c(...); cat("\\n{", paste0('"', names(v), '":', v, collapse = ","), "}") }
        timed <- function(f) {
          seconds <- c()
          while (length(seconds) < 5 && sum(seconds) < 3) {
            started <- Sys.time(); f(); seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
          }
          median(seconds)
        }
    """
    with tempfile.TemporaryDirectory() as folder:
        for name, value in inputs.items():
            if isinstance(value, pd.DataFrame):
                value.to_csv(Path(folder, name), index=False)
                prelude += f'{name} <- read.csv("{name}", stringsAsFactors = TRUE, na.strings = "")\n'
            else:
                np.asarray(value, dtype=float).ravel("F").tofile(Path(folder, name))
                shape = ",".join(map(str, np.shape(value)))
                prelude += f'{name} <- array(readBin("{name}", "double", {np.size(value)}), c({shape}))\n'
        Path(folder, "peer.R").write_text(prelude + script)
        done = subprocess.run(["Rscript", "peer.R"], cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def show(title, rows):
    """Print rows (dicts with the same keys) as a Markdown table, each as soon as it is ready."""
    print(f"\n### {title}\n")
    for k, row in enumerate(rows):
        if k == 0:
            print("| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
        print(
            "| " + " | ".join(f"{v:.3g}" if isinstance(v, float) else str(v) for v in row.values()) + " |", flush=True
        )
