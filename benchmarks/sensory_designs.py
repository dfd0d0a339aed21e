"""How often the tests of a designed study reject a true null at 5%, in percent of the attributes tested."""

from dataclasses import replace

import numpy as np
import pandas as pd

import perceptmap as pm
from perceptmap.data import Panel
from perceptmap.methods.panel.sensory_results import analyze_attributes
from perceptmap.methods.sensory.factors import factor_tests

from .harness import DATA, QUICK, show

STUDIES, ATTRIBUTES = (2, 3) if QUICK else (100, 10)
FACTORS = pd.DataFrame([(a, b) for a in "xyz" for b in "uv"], columns=["A", "B"])
DESIGNS = {
    "8 judges, twice": {"judges": 8, "sessions": 2, "ordered": False},
    "The same, 10% missing": {"judges": 8, "sessions": 2, "ordered": False, "missing": 0.1},
    "8 judges, twice, in order": {"judges": 8, "sessions": 2},
    "60 judges, in order": {},
    "The same, weighted": {"weighted": 0.6},
    "The same, each sees 3 of 6": {"seen": 3},
    "The same, ticks": {"ticks": True},
}


def draw(rng, judges=60, sessions=1, seen=6, ordered=True, missing=0.0, weighted=0.0, ticks=False, attributes=None):
    """Nothing has an effect on average, but each judge has their own effect of every term. Orders are random."""
    objects = rng.random((judges, 6)).argsort(axis=1)[:, None, :seen].repeat(sessions, axis=1)
    thing = rng.permuted(objects, axis=2).ravel()
    judge, session, position = np.indices(objects.shape).reshape(3, -1)
    scores = rng.normal(size=(len(judge), attributes or ATTRIBUTES))
    for level in (0 * judge, thing // 2, thing % 2, thing, session, position):
        scores += 0.5 * rng.normal(size=(judges, 6, scores.shape[1]))[judge, level]
    scores = 1.0 * (scores > 1.5) if ticks else (5 + scores).round().clip(1, 9)
    scores[rng.random(scores.shape) < missing] = np.nan
    answers = pd.DataFrame(scores, pd.MultiIndex.from_arrays([judge, thing, session]))
    servings = pd.DataFrame({"session": session} | ({"order": position + 1} if ordered else {}), answers.index)
    return Panel(
        "checks" if ticks else "ratings",
        answers.groupby(level=[0, 1]).mean(),
        pd.Series(np.exp(weighted * rng.normal(size=judges))),
        replicates=answers if sessions > 1 else None,
        factors=FACTORS,
        servings=servings,
    )


def rates(panels):
    """By term; and the share of studies with any finding on how the objects were served."""
    tests = [factor_tests(panel, panel.judges).tests for panel in panels]
    p = pd.concat(tests)["p"]
    served = [(own.query("term not in ['A', 'B', 'A:B']")["p_adjusted"] <= 0.05).any() for own in tests]
    by_term = (100 * (p <= 0.05).groupby(level="term", sort=False).mean()).round(1).to_dict()
    terms = ("A", "B", "A:B", "session", "order", "first served", "carry-over")
    return {term: by_term.get(term, "") for term in terms} | {"Any on serving": round(100 * np.mean(served))}


def shuffled(panel, rng):
    """Real scores under made-up orders, so that position and carry-over can have no effect."""
    answers = panel.data if panel.replicates is None else panel.replicates
    index = answers.index
    if panel.replicates is None:
        index = pd.MultiIndex.from_tuples([(*pair, 1) for pair in index])
    order = pd.Series(rng.random(len(index)), index).groupby(level=[0, 2]).rank()
    servings = order.to_frame("order").assign(session=index.get_level_values(2))
    return replace(panel, servings=servings)


def real_noise(rng):
    for name in ("tv_profiles.csv", "cream.csv", "rye_cata_liking.csv") if DATA.exists() and not QUICK else ():
        panel = pm.read_panel(DATA / name)
        tests = [factor_tests(shuffled(panel, rng), panel.judges).tests for _ in range(STUDIES // 2)]
        tests = [own.query("term in ['order', 'first served', 'carry-over']") for own in tests]
        by_term = 100 * (pd.concat(tests)["p"] <= 0.05).groupby(level="term", sort=False).mean()
        found = np.mean([(own["p_adjusted"] <= 0.05).any() for own in tests])
        yield {"Panel": name} | by_term.round(1).to_dict() | {"Any": round(100 * found)}


def assessors(rng, judges, objects, effect, missing=0.0, halo=0.5):
    """Two replicates by judges who are all alike. Their errors on the attributes share a halo."""
    shape = (2, judges, objects, ATTRIBUTES)
    errors = np.sqrt(1 - halo) * rng.normal(size=shape) + np.sqrt(halo) * rng.normal(size=(*shape[:3], 1))
    scores = effect * rng.normal(size=shape[2:]) + errors
    scores[:, rng.random(shape[1:]) < missing] = np.nan
    index = pd.MultiIndex.from_product(map(range, shape[:3])).reorder_levels([1, 2, 0])
    answers = pd.DataFrame(scores.reshape(-1, ATTRIBUTES), index)
    found = analyze_attributes(Panel("ratings", answers.groupby(level=[0, 1]).mean(), replicates=answers))
    parts = found.performance.attributes
    return {
        "MAM F": (found.mixed_assessor["p_mam"] <= 0.05).mean(),
        "Scaling": (parts["p_scaling"] <= 0.05).mean(),
        "Disagreement": (parts["p_disagreement"] <= 0.05).mean(),
        "Any judge repeats poorly": (found.performance.judges["verdict"] == "repeats poorly").any(),
    }


def assessor_rates(rng):
    for judges, objects, missing in ((8, 12, 0.0), (12, 6, 0.1), (30, 4, 0.0)):
        for effect in (0, 0.7, 1.5):
            found = pd.DataFrame([assessors(rng, judges, objects, effect, missing) for _ in range(3 * STUDIES)])
            design = {"Judges": judges, "Objects": objects, "Missing": missing, "Objects differ by": effect}
            yield design | (100 * found.mean()).round(1).to_dict()


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    rows = ({"Design": name} | rates([draw(rng, **own) for _ in range(STUDIES)]) for name, own in DESIGNS.items())
    show(f"Terms of a design, {STUDIES} studies of {ATTRIBUTES} attributes", rows)
    show("Real scores under random orders", real_noise(rng))
    show("The mixed assessor model (its F is a power where objects differ), and repeatability", assessor_rates(rng))
