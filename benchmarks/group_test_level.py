"""How often the tests of groups, matrices and constraints reject a true null at the 5% level.

Run: python -m benchmarks.group_test_level [WORD]. A word keeps the rows that hold it.
"""

import sys

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import perceptmap as pm

from .harness import QUICK, show

RUNS, TEST = 100 if QUICK else 4000, {"n_permutations": 99, "n_jobs": 1}


def counts(rng, n, *effects, totals=0.3):
    """Overdispersed counts of 20 species, whose logarithms follow each effect. Sites differ in their totals."""
    logs = rng.normal(0.7, 1, 20) + rng.normal(0, totals, (n, 1)) + rng.normal(0, 0.7, (n, 20))
    for effect in effects:
        logs += np.outer(effect, rng.normal(0, 0.7, 20))
    table = rng.poisson(np.exp(logs))
    table[:, 0] += 1
    return table


def bray(*arguments):
    return pdist(counts(*arguments), "braycurtis")


def groups(*sizes):
    return pd.DataFrame({"g": np.repeat(list("abcdef")[: len(sizes)], sizes)})


def confounded(rng):
    """Three unequal groups that do not matter, and differ in a quantity that does."""
    data = groups(6, 10, 14)
    return data.assign(x=rng.normal(size=30) + 1.5 * (data["g"] == "a"))


def one_way(rng):
    return pm.permanova(bray(rng, 20), groups(3, 5, 6, 6), "g", **TEST).table["p"]["g"]


def margin(rng):
    data = confounded(rng)
    y = rng.lognormal(size=(30, 8)) + 2 * np.outer(data["x"], rng.normal(size=8))
    return pm.permanova(pdist(y), data, "g + x", by="margin", **TEST).table["p"]["g"]


def unrelated_margin(rng):
    data = groups(6, 10, 14).assign(x=rng.normal(size=30))
    return pm.permanova(bray(rng, 30, data["x"]), data, "g + x", by="margin", **TEST).table["p"]["g"]


def curved_margin(formula, unless_warned=False):
    """The counts follow the quantity on a log scale, so a straight term leaves some of its effect to the groups."""

    def p(rng):
        data = confounded(rng)
        test = pm.permanova(bray(rng, 30, data["x"]), data, formula, by="margin", **TEST)
        return 1 if unless_warned and any("curved" in note for note in test.notes) else test.table["p"]["g"]

    return p


def interaction(rng):
    data = confounded(rng)
    y = rng.standard_t(4, (30, 6)) + np.outer(data["x"], rng.normal(size=6)) + np.outer(data["g"] == "b", [1] * 6)
    return pm.permanova(pdist(y), data, "g * x", **TEST).table["p"]["g:x"]


def strata(rng):
    block = np.arange(30) // 5
    data = pd.DataFrame({"block": block, "x": rng.normal(size=6)[block] + rng.normal(0, 0.5, 30)})
    d = bray(rng, 30, *rng.normal(size=(2, 6))[:, block])
    return pm.permanova(d, data, "x", strata="block", **TEST).table["p"]["x"]


def pairwise(rng):
    return pm.permanova(bray(rng, 24), groups(6, 8, 10), "g", **TEST).pairwise["p_adjusted"].min()


def dispersion(*sizes, centre="median"):
    return lambda rng: pm.dispersion_test(bray(rng, sum(sizes)), groups(*sizes), centre=centre, **TEST).p


def shifted_dispersion(rng):
    data = groups(8, 12, 20)
    return pm.dispersion_test(pdist(rng.normal(size=(40, 5)) + 3 * (data == "a").to_numpy()), data, **TEST).p


def mantel(method):
    return lambda rng: pm.mantel(bray(rng, 20), pdist(rng.lognormal(size=(20, 3))), method=method, **TEST).p


def partial_mantel(rng):
    a, b, c = (pdist(rng.normal(size=(20, 3))) for _ in range(3))
    return pm.mantel(a + c, b + c, c, **TEST).p


def smooth_partial_mantel(n, n_dims=2, which="p"):
    """Two unrelated fields that are each smooth in space, with the distance as the control."""

    def p(rng):
        places = rng.random((n, n_dims))
        root = np.linalg.cholesky(np.exp(-np.linalg.norm(places - places[:, None], axis=2) / 0.3))
        fields = (pdist(root @ rng.normal(size=(n, 1))) for _ in range(2))
        return getattr(pm.mantel(*fields, pdist(places), **TEST), which)

    return p


def whole_model(method, totals=0.3):
    def p(rng):
        table = pd.DataFrame(counts(rng, 30, totals=totals))
        return pm.constrained_ordination(table, confounded(rng), "g + x", method=method, **TEST).p

    return p


def partial_cca(rng):
    data = groups(6, 10, 14).assign(z=rng.choice(["u", "v"], 30))
    table = pd.DataFrame(counts(rng, 30, data["z"] == "u"))
    return pm.constrained_ordination(table, data, "g + Condition(z)", method="cca", **TEST).p


def second_axis(rng):
    data = confounded(rng)
    y = pd.DataFrame(rng.normal(size=(30, 8)) + np.outer(data["x"], rng.normal(size=8)))
    return pm.constrained_ordination(y, data, "g + x", method="rda", **TEST).axis_tests["p"]["dim2"]


def fitted(rng):
    data = groups(3, 5, 6, 6).assign(x=rng.lognormal(size=20), y=rng.normal(size=20))
    found = pm.fit_metadata(pm.classical_mds(bray(rng, 20)), data, n_permutations=99)
    return min(found.vectors["p_adjusted"].min(), found.factors["p_adjusted"].min())


CASES = {
    "PERMANOVA, groups of 3, 5, 6 and 6": one_way,
    "PERMANOVA by margin, beside a real effect": unrelated_margin,
    "PERMANOVA by margin, groups confounded with a straight effect": margin,
    "PERMANOVA by margin, groups confounded with a curved effect (not in the model)": curved_margin("g + x"),
    "The same curved effect, counting only results without the warning": curved_margin("g + x", True),
    "The same curved effect, in the model as poly(x, 2)": curved_margin("g + poly(x, 2)"),
    "PERMANOVA, an interaction beside real main effects": interaction,
    "PERMANOVA within strata that differ": strata,
    "PERMANOVA, any of three pairs": pairwise,
    "Dispersion, three groups of 10": dispersion(10, 10, 10),
    "Dispersion, groups of 3, 5, 6 and 6": dispersion(3, 5, 6, 6),
    "Dispersion, groups of 5, 10 and 30": dispersion(5, 10, 30),
    "Dispersion from centroids, groups of 3, 5, 6 and 6": dispersion(3, 5, 6, 6, centre="centroid"),
    "Dispersion, groups whose centres differ": shifted_dispersion,
    "Mantel, Pearson": mantel("pearson"),
    "Mantel, Spearman": mantel("spearman"),
    "Partial Mantel, both matrices follow the control": partial_mantel,
    "Partial Mantel, two smooth fields and distance, 30 sites": smooth_partial_mantel(30),
    "Partial Mantel, the same at 100 sites": smooth_partial_mantel(100),
    "Partial Mantel, the same at 30 sites on a line": smooth_partial_mantel(30, 1),
    "Partial Mantel, unadjusted_p at 100 sites": smooth_partial_mantel(100, which="unadjusted_p"),
    "dbRDA": whole_model("dbrda"),
    "RDA": whole_model("rda"),
    "RDA, the second axis when one is real": second_axis,
    "CCA, very unequal site totals": whole_model("cca", 1.0),
    "CCA after a real condition": partial_cca,
    "Metadata, any of two vectors and a factor": fitted,
}


def rows(word):
    for name, case in CASES.items():
        if word in name:
            p = np.array([case(np.random.default_rng([run, len(name)])) for run in range(RUNS)])
            yield {"Test of a true null": name, "Rejected": f"{np.mean(p <= 0.05):.1%}"}


if __name__ == "__main__":
    error = np.sqrt(0.05 * 0.95 / RUNS)
    word = next((argument for argument in sys.argv[1:] if argument != "--quick"), "")
    show(f"{RUNS:,} data sets each, standard error {error:.1%}", rows(word))
