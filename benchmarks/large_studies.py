"""Where users wait: a large survey through the command, and large sparse tables of species."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import perceptmap as pm

from .harness import IMPORTS, QUICK, show, timed

SCIPY = {"bray-curtis": "braycurtis", "manhattan": "cityblock", "jensen-shannon": "jensenshannon"}


def survey(people, brands=30, scales=30, seed=11):
    """Each person rates about nine brands, the better known ones more often."""
    rng = np.random.default_rng(seed)
    who, what = np.nonzero(rng.random((people, brands)) < np.linspace(0.1, 0.5, brands))
    means = rng.normal(size=(brands, 3)) @ rng.normal(0, 0.35, (3, scales))
    values = 4 + means[what] + 0.6 * rng.normal(size=people)[who, None] + rng.normal(size=(len(who), scales))
    ratings = pd.DataFrame(values.round().clip(1, 7).astype(int)).add_prefix("Statement ")
    regions = rng.choice(["North", "South", "East", "West"], people)
    return pd.DataFrame({"respondent": who, "brand": [f"Brand {k}" for k in what], "region": regions[who]}).join(
        ratings
    )


def command_row(people):
    with tempfile.TemporaryDirectory() as folder:
        survey(people).to_csv(file := Path(folder, "survey.csv"), index=False)
        words = [
            "-m",
            "perceptmap",
            "panel",
            file,
            "--groups",
            "region",
            "--pptx",
            "--xlsx",
            "--out",
            Path(folder, "out"),
        ]
        seconds, imports = (
            timed(lambda: subprocess.run([sys.executable, *own], check=True, capture_output=True))[0]
            for own in (words, ["-c", IMPORTS])
        )
    return {"people": people, "seconds": seconds, "imports (s)": imports, "times the imports": seconds / imports}


def sparse_row(metric, filled):
    rng, shape = np.random.default_rng(5), (300, 200) if QUICK else (3000, 2000)
    counts = pd.DataFrame(rng.poisson(4, shape).clip(1) * (rng.random(shape) < filled))
    sample = counts.to_numpy(dtype=float)[:1000]  # SciPy's time grows with the pairs, and is scaled up from these.
    theirs = timed(lambda: pdist(sample, SCIPY.get(metric, metric)))[0] * (len(counts) / len(sample)) ** 2
    ours = timed(lambda: pm.dissimilarities(counts, metric=metric, standardize=False))[0]
    return {"metric": metric, "filled": f"{filled:.0%}", "seconds": ours, "times as fast as pdist": theirs / ours}


if __name__ == "__main__":
    if "sparse" not in sys.argv:
        show("panel --groups --pptx --xlsx", map(command_row, [300] if QUICK else [500, 5000]))
    if "survey" not in sys.argv:
        metrics = [*SCIPY, "canberra", "euclidean"]
        show("3,000 sites by 2,000 species", (sparse_row(own, filled) for own in metrics for filled in (0.05, 0.23)))
