"""Multiple correspondence analysis and its mixed form beside FactoMineR and prince.

Run with `python -m benchmarks.categories [--quick]`.
"""

from functools import partial

import numpy as np
import pandas as pd
import prince

import perceptmap as pm

from .harness import QUICK, in_r, show, timed

SHAPES = [(300, 10)] if QUICK else [(300, 18), (5_000, 30), (100_000, 20)]
ANSWERS = np.array(["never", "seldom", "often", "always"])


def survey(n, questions, quantities):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(n, 3)) @ rng.normal(size=(3, questions)) + rng.normal(size=(n, questions))
    words = pd.DataFrame(ANSWERS[np.digitize(values[:, quantities:], [-1, 0, 1])]).add_prefix("q")
    return pd.concat([pd.DataFrame(values[:, :quantities]).add_prefix("x"), words], axis=1)


def by_prince(method, table):
    """Like the others, it ends with the coordinates of the rows."""
    getattr(prince, method)(n_components=2, random_state=0).fit(table).row_coordinates(table)


def rows():
    for n, questions in SHAPES:
        for method, quantities in (("MCA", 0), ("FAMD", questions // 3)):
            table = survey(n, questions, quantities)
            seconds, fit = timed(partial(pm.multiple_correspondence, table))
            script = f"""f <- function() FactoMineR::{method}(x, ncp = 2, graph = FALSE); e <- unname(f()$eig[, 1])
                report(seconds = timed(f), first = e[1], second = e[2])"""
            peer, others = in_r(script, x=table), timed(partial(by_prince, method, table))[0]
            yield {
                "method": method,
                "table": table.shape,
                "ours (s)": seconds,
                "FactoMineR (s)": float(peer["seconds"]),
                "prince (s)": others,
                "times as fast as the faster": min(peer["seconds"], others) / seconds,
                "difference from FactoMineR": abs(fit.inertias.iloc[:2] / [peer["first"], peer["second"]] - 1).max(),
            }


if __name__ == "__main__":
    show("Maps of categories (the difference is relative, in the two leading inertias)", rows())
