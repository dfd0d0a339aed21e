"""Segments of judges beside CLUSTATIS (R's ClustBlock, from CRAN), on real panels.

Each panel is taken as it is; with its residuals shuffled, which leaves no segments; and with two segments planted.
CLUSTATIS finds segments where its own permutation test rejects a single cluster. Recovery is the adjusted Rand index
of the planted halves against the two segments that each method gives when asked for two.
"""

import numpy as np
from sklearn.metrics import adjusted_rand_score

import perceptmap as pm

from .harness import QUICK, in_r, show
from .real_noise import Planted, Shuffled, real_panel

RUNS, MOST_JUDGES = 1 if QUICK else 10, 40
PANELS = {"sensochoc": 3, "cheese_jar": 3, "perfume_ratings": 6, "strawberries_cata": 3}  # objects that trade places


def by_clustatis(panel):
    """Whether it finds more than one cluster, and each judge's of two."""
    cube = np.where(np.isnan(panel.cube()), np.nanmean(panel.cube(), axis=0), panel.cube())
    script = f"""
        set.seed(1)
        fit <- ClustBlock::clustatis(as.data.frame(blocks), rep({cube.shape[2]}, {len(cube)}), gpmax = 2,
                                     Graph_dend = FALSE, Graph_bar = FALSE, Testonlyoneclust = TRUE)
        report(p = fit$test_one_cluster$pvalue, judge = as.numeric(unlist(fit$partition2$group)))
    """
    p, *labels = in_r(script, blocks=np.hstack(list(cube))).values()
    return p <= 0.05, labels


def ours(panel):
    """Whether judges disagree in a shared way, whether a gap parts them, and each judge's segment of two."""
    study, forced = (pm.analyze_panel(panel, n_boot=0, screen=False, segments=own) for own in ("auto", 2))
    return study.split_p <= 0.05, len(study.segments) > 1, forced.membership.fillna(0).to_numpy(int)


def row(name, n_traded):
    real = real_panel(name)
    real = real.of_judges(real.judges[:MOST_JUDGES])
    n, halves = len(real.judges), np.arange(len(real.judges)) < len(real.judges) // 2
    cells = {
        "panel": name,
        "judges": n,
        "as it is": f"{pm.analyze_panel(real, n_boot=0).verdict}; {by_clustatis(real)[0]}",
    }
    for case, source in (("shuffled", Shuffled(name)), ("planted", Planted(name, n_traded))):
        panels = [source.draw(n, seed) for seed in range(RUNS)]
        (disagree, split, own), (theirs, other) = zip(*map(ours, panels)), zip(*map(by_clustatis, panels))
        cells[f"{case}: disagree, split; CLUSTATIS"] = f"{sum(disagree)}, {sum(split)}; {sum(theirs)}"
    recovered = (np.mean([adjusted_rand_score(halves, labels) for labels in found]) for found in (own, other))
    return cells | {"recovery: ours; CLUSTATIS": "{:.2f}; {:.2f}".format(*recovered)}


if __name__ == "__main__":
    show(f"Segments beside CLUSTATIS (counts of {RUNS} panels)", (row(*case) for case in PANELS.items()))
