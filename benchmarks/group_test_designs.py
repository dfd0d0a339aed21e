"""How often nested, repeated and split-plot designs reject a true null at the 5% level. The target is at most 6%.

Run: python -m benchmarks.group_test_designs [WORD] [RUNS]. A word keeps the designs that hold it.

The data are overdispersed counts, compared by Bray-Curtis. Each row is one design and its terms that have no effect.
"""

import itertools
import sys

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import perceptmap as pm

from .group_test_level import TEST, counts
from .harness import QUICK, show

RUNS = 20 if QUICK else 2000


def crossed(**levels):
    """Every combination once."""
    rows = itertools.product(*(range(count) for count in levels.values()))
    return pd.DataFrame(rows, columns=[*levels]).apply(lambda column: column.name + column.astype(str))


def sites(*sizes):
    """For each treatment, the number of samples at each of its sites."""
    rows = [(f"t{t}", f"s{t}{s}") for t, own in enumerate(sizes) for s, size in enumerate(own) for _ in range(size)]
    return pd.DataFrame(rows, columns=["Treatment", "Site"])


def subjects(treatments=2, each=6, times=4):
    data = crossed(Treatment=treatments, Subject=each, Time=times)
    return data.assign(Subject=data["Treatment"] + data["Subject"], Day=data.index % times * 7.5)


def lost(rng, data, share=0.2):
    return data[rng.random(len(data)) > share].reset_index(drop=True)


def by(rng, data, *names, count=3):
    """Effects that are the same within each combination of some columns."""
    cells = data.groupby([*names]).ngroup().to_numpy()
    return [*rng.normal(0, count**-0.5, (count, cells.max() + 1))[:, cells]]


def lingering(rng, data, count=10):
    """Effects that correlate 0.8 from one of a subject's times to the next, and are equally large at all."""
    times, subject = data["Day"].to_numpy() / 7.5, data["Subject"].to_numpy()
    correlations = 0.8 ** abs(times - times[:, None]) * (subject == subject[:, None])
    return [*rng.normal(0, 1.5 * count**-0.5, (count, len(data))) @ np.linalg.cholesky(correlations).T]


def tested(rng, data, effects, formula, nulls, method=None, **options):
    """The p of each null term, or of `model`, `axis 1` or `any pair`."""
    table = counts(rng, len(data), *effects)
    if method:
        response = pdist(table, "braycurtis") if method == "dbrda" else pd.DataFrame(table)
        fit = pm.constrained_ordination(response, data, formula, method=method, **options, **TEST)
        p = {**fit.table["p"], "model": fit.p, "axis 1": fit.axis_tests["p"].iloc[0]}
    else:
        test = pm.permanova(pdist(table, "braycurtis"), data, formula, **options, **TEST)
        p = {**test.table["p"]}
        if "any pair" in nulls:
            p |= {"any pair": test.pairwise["p_adjusted"].min(), "spread": test.dispersion[0].p}
    return {name: p[name] for name in nulls}


def nested(*sizes, nulls=("Treatment",), **options):
    data = sites(*sizes)
    return lambda rng: tested(rng, data, by(rng, data, "Site"), "Treatment / Site", nulls, **options)


def idle_sites(rng):
    data = sites([2, 6, 3, 5], [4, 2, 7, 3, 3])
    return tested(rng, data, by(rng, data, "Treatment"), "Treatment / Site", ["Treatment:Site"])


def twice_nested(rng):
    data = lost(rng, crossed(Treatment=2, Site=5, Plot=3, sample=2))
    effects = by(rng, data, "Treatment", "Site", "Plot")
    return tested(rng, data, effects, "Treatment / Site / Plot", ["Treatment", "Treatment:Site"])


def covariate(real):
    """One quantity varies between the sites only, and one within them too."""

    def p(rng):
        data = sites([2, 6, 3, 5, 4, 4], [4, 2, 7, 3, 3, 3])
        height, wet = by(rng, data, "Site", count=2)
        data = data.assign(Height=height, Wet=wet + rng.normal(0, 0.7, len(data)))
        effects = by(rng, data, "Site") + ([data["Height"], data["Wet"]] if real else [])
        nulls = ["Treatment"] if real else ["Height", "Wet"]
        return tested(rng, data, effects, "Height + Wet + Treatment / Site", nulls)

    return p


def repeated(*shape, time="Time", gaps=0.0, real=(), lingers=False, also=(), **options):
    def p(rng):
        data = lost(rng, subjects(*shape), gaps)
        effects = by(rng, data, "Subject") + (lingering(rng, data) if lingers else [])
        effects += [effect for name in real for effect in by(rng, data, name)]
        nulls = [name for name in ("Treatment", time, f"Treatment:{time}") if name not in real]
        return tested(rng, data, effects, f"Treatment * {time}", [*nulls, *also], strata="Subject", **options)

    return p


def split_plot(blocks, formula, random, gaps=0.0):
    def p(rng):
        data = lost(rng, crossed(Block=blocks, A=3, B=3), gaps)
        data = data.assign(Plot=data["Block"] + data["A"])
        effects = by(rng, data, "Block") + by(rng, data, "Plot")
        return tested(rng, data, effects, formula, ["A", "B", "A:B"], random=random)

    return p


def blocks_with_interaction(blocks, formula, size):
    def p(rng):
        data = crossed(Block=blocks, A=2, sample=3)
        effects = by(rng, data, "Block") + [size * effect for effect in by(rng, data, "Block", "A")]
        return tested(rng, data, effects, formula, ["A"], random=["Block"])

    return p


def crossed_random(rng):
    data = crossed(Treatment=2, Site=5, Year=5)
    data = data.assign(Site=data["Treatment"] + data["Site"])
    effects = by(rng, data, "Site") + by(rng, data, "Year") + by(rng, data, "Treatment", "Year")
    return tested(rng, data, effects, "Treatment * Year", ["Treatment"], random=["Site", "Year"])


def mantel_with_gaps(rng):
    a, b = pdist(counts(rng, 20), "braycurtis"), pdist(rng.lognormal(size=(20, 3)))
    a[gaps := rng.random(len(a)) < 0.3] = np.nan
    return {"in one": pm.mantel(a, b, **TEST).p, "in both": pm.mantel(a, np.where(gaps, np.nan, b), **TEST).p}


UNEQUAL = [2, 6, 3, 5], [4, 2, 7, 3, 3], [1, 5, 2]
WHOLE = "model", "axis 1"
DESIGNS = {
    "Nested, 2 x 4 sites of 5": nested([5] * 4, [5] * 4),
    "Nested, 3 x 5 sites of 3": nested(*[[3] * 5] * 3, nulls=("Treatment", "any pair", "spread")),
    "Nested, unequal sites": nested(*UNEQUAL),
    "Nested, 4 sites of 2 against 8 of 6": nested([2] * 4, [6] * 8),
    "Nested, sites that do not differ": idle_sites,
    "Nested twice, a fifth lost": twice_nested,
    "Nested, idle covariates": covariate(real=False),
    "Nested, real covariates": covariate(real=True),
    "Nested, unequal sites, dbRDA": nested(*UNEQUAL, nulls=WHOLE, method="dbrda"),
    "Nested, unequal sites, CCA": nested(*UNEQUAL, nulls=WHOLE, method="cca"),
    "Repeated, 2 x 6 subjects, 4 times": repeated(),
    "Repeated, a real effect of time": repeated(real=["Time"]),
    "Repeated, a fifth lost, a real effect of time": repeated(gaps=0.2, real=["Time"]),
    "Repeated, a fifth lost, a real treatment, by margin": repeated(gaps=0.2, real=["Treatment"], by="margin"),
    "Repeated, 6 autocorrelated times": repeated(2, 6, 6, lingers=True),
    "Repeated, the same with days as a quantity": repeated(2, 6, 6, lingers=True, time="Day"),
    "Repeated, dbRDA": repeated(also=WHOLE, method="dbrda"),
    "Repeated, RDA": repeated(also=WHOLE, method="rda", transform="hellinger"),
    "Repeated, CCA": repeated(also=WHOLE, method="cca"),
    "Split plot, 4 blocks": split_plot(4, "A * B", ["Block", "Plot"]),
    "Split plot, 5 blocks, a fifth lost": split_plot(5, "A * B", ["Block", "Plot"], 0.2),
    "Split plot, whole plots not named": split_plot(4, "A * B", ["Block"]),
    "Blocks, 8 that change the effect": blocks_with_interaction(8, "A * Block", 1),
    "Blocks, 4 that change it, not in the formula": blocks_with_interaction(4, "A", 1),
    "Blocks, 8 that change it slightly, not in the formula": blocks_with_interaction(8, "A", 0.3),
    "Sites and years both random": crossed_random,
    "Mantel, 30% of the pairs missing": mantel_with_gaps,
}


def rows(word, runs):
    for name, design in DESIGNS.items():
        if word in name:
            p = pd.DataFrame([design(np.random.default_rng([run, len(name)])) for run in range(runs)])
            rates = (p <= 0.05).mean()
            yield {"Design": name, "Rejected": ", ".join(f"{term} {rate:.1%}" for term, rate in rates.items())}


if __name__ == "__main__":
    given = [argument for argument in sys.argv[1:] if argument != "--quick"]
    runs = next((int(argument) for argument in given if argument.isdecimal()), RUNS)
    word = next((argument for argument in given if not argument.isdecimal()), "")
    show(f"{runs:,} data sets each, standard error {np.sqrt(0.05 * 0.95 / runs):.1%}", rows(word, runs))
