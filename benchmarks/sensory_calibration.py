"""How often the tests beside a panel's map raise a false alarm, in percent. Each family of tests should stay near 5."""

from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.data import Panel
from perceptmap.methods.liking.tastes import taste_segments
from perceptmap.methods.panel.sensory_results import analyze_attributes

from .harness import QUICK, show

PANELS = 3 if QUICK else 200
OBJECTS, ATTRIBUTES = 8, 10
DESIGNS = {
    "10 judges": {"judges": 10},
    "100 judges": {},
    "Weighted": {"weighted": 0.6},
    "Each sees 3 of 8": {"seen": 3},
    "Uneven bases, weighted, 10% missing": {"judges": 200, "uneven": True, "weighted": 0.6, "missing": 0.1},
}


def draw(rng, ticks, sizes=1.0, effect=0.0, judges=100, weighted=0.0, seen=OBJECTS, uneven=False, missing=0.0):
    """Judges differ in level and noise, and attributes share a halo. Liking shares only a judge's level with them."""
    shape, mood = (judges, OBJECTS, ATTRIBUTES), rng.normal(size=(judges, 1, 1))
    noise = (rng.normal(size=shape) + 0.6 * rng.normal(size=(*shape[:2], 1))) / 1.17
    if ticks:
        rates = np.linspace(0.04, 0.3, ATTRIBUTES) * np.reshape(sizes, (-1, 1)) * (1 + 0.6 * np.tanh(mood))
        cube = 1.0 * (1 / (1 + np.exp(-1.7 * noise)) < rates if np.isscalar(sizes) else rng.random(shape) < rates)
    else:
        signal = effect * rng.normal(size=shape[1:])
        cube = (3 + 0.4 * mood + signal + noise * np.exp(0.3 * rng.normal(size=mood.shape))).round().clip(1, 5)
    liking = (6 + mood[..., 0] + 1.5 * rng.normal(size=shape[:2])).round().clip(1, 9)
    unseen = rng.random(shape[:2]).argsort(axis=1) >= seen
    unseen |= uneven * (rng.random(shape[:2]) > np.geomspace(1, 0.05, OBJECTS))
    cube[unseen], liking[unseen] = np.nan, np.nan
    cube[rng.random(shape) < missing] = np.nan
    weights = pd.Series(np.exp(weighted * rng.normal(size=judges)))
    panel = Panel.from_array(cube, "checks" if ticks else "ratings", weights)
    return replace(panel, liking=pd.Series(liking.ravel(), panel.data.index).dropna())


def any_found(table):
    return table is not None and bool(np.any(np.asarray(table["p_adjusted"] if "p" in table else table) <= 0.05))


def alarms(rng, ticks, design):
    panel = draw(rng, ticks, **design)
    n = len(panel.judges)
    groups = pd.DataFrame({"heavy": panel.weights > panel.weights.median(), "region": rng.integers(4, size=n)})
    ideal = panel.data.xs(0, level="object").sample(frac=1, random_state=rng).set_axis(panel.judges)
    panel = replace(panel, groups=groups, ideal=ideal)
    found = analyze_attributes(panel, pd.Series(rng.integers(1, 3, n)))
    row = {
        "Attributes": any_found(found.attributes.tests),
        "Strengths": any_found(found.attributes.p_adjusted),
        "By segment": any(any_found(t.p_adjusted) for t in found.attributes_by if t.name.startswith("Segment")),
        "Backgrounds": any_found(found.backgrounds),
        "Liking": found.liking.p <= 0.05,
        "Drivers": any_found(found.liking.drivers),
        "Ideal": any_found(found.ideal.p_adjusted),
    }
    # One object stands out, so that letters are given; any second letter among the rest is false.
    data = panel.data.copy()
    data.loc[(slice(None), 0), 0] += (1 - data[0]) if ticks else 5
    letters = analyze_attributes(Panel(panel.kind, data, panel.weights)).attributes.letters[0].drop(0)
    row["Letters"] = any(a and b and not set(a) & set(b) for a in letters for b in letters)
    if ticks:  # Brands differ in size alone.
        sized = replace(draw(rng, True, np.geomspace(2, 0.4, OBJECTS), **design), liking=None)
        return row | {"Strengths of unequal brands": any_found(analyze_attributes(sized).attributes.p_adjusted)}
    scales = analyze_attributes(replace(draw(rng, False, **design), just_about_right=tuple(range(ATTRIBUTES)))).liking
    honest = analyze_attributes(replace(draw(rng, False, effect=0.7, **design), liking=None)).performance
    return row | {
        "Penalties": any_found(scales.penalties),
        "Penalties by object": any_found(scales.penalties_by_object),
        "Judges faulted": (honest.judges["verdict"] != "").any(),
        "Judges reversed": honest.judges["verdict"].str.startswith("reverses").any(),
    }


TASTES = {
    "Noise alone": lambda rng, n: np.zeros((n, 2)),
    "Normal continuum": lambda rng, n: 3 * rng.normal(size=(n, 2)),
    "Even continuum": lambda rng, n: rng.uniform(-6, 6, (n, 1)) * [1, 0],
    "Skewed continuum": lambda rng, n: 3 * rng.exponential(size=(n, 2)),
    "Two groups, 4 apart": lambda rng, n: rng.choice([-2, 2], (n, 1)) * [1, 0],
    "Two groups, 6 apart": lambda rng, n: rng.choice([-3, 3], (n, 1)) * [1, 0],
}


def structures(name, n, rng):
    found = []
    for seed in range(PANELS):
        axes = np.linalg.qr(np.column_stack([np.ones(10), rng.normal(size=(10, 2))]))[0][:, 1:].T
        table = 5 + TASTES[name](rng, n) @ axes + rng.normal(size=(n, 1)) + rng.normal(size=(n, 10))
        tastes = taste_segments(pd.DataFrame(table.round()), seed=seed)
        found.append(tastes.structure if tastes else "none")
    return {kind.capitalize(): round(100 * found.count(kind) / len(found)) for kind in ("none", "continuum", "groups")}


def rates(ticks):
    for name, design in DESIGNS.items():
        rng = np.random.default_rng(0)
        found = pd.DataFrame([alarms(rng, ticks, design) for _ in range(PANELS)])
        yield {"Design": name} | (100 * found.mean()).round().astype(int).to_dict()


if __name__ == "__main__":
    show(f"Ratings, {PANELS} panels", rates(False))
    show(f"Ticks, {PANELS} panels", rates(True))
    rng = np.random.default_rng(0)
    show("Tastes", ({"Truth": name, "Judges": n} | structures(name, n, rng) for name in TASTES for n in (40, 150)))
