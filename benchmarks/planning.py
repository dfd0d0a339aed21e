"""Plans from half of each real panel against what the whole finds, and from pilots with a known truth.

The plug-in takes the pilot for the population: it draws judges from it with replacement, and analyses them.
`--splits N` sets the number of halves of each panel (10). `--only` takes one table: real, held-out, null, planted
or serving.
"""

import sys

import numpy as np

import perceptmap as pm
from perceptmap.methods.planning.exchanges import carry_overs, concurrences, positions
from perceptmap.methods.planning.size import forecast

from .harness import QUICK, show
from .real_noise import real_panel
from .real_panels import OWN, SHARED

SPLITS = 1 if QUICK else int(sys.argv[sys.argv.index("--splits") + 1]) if "--splits" in sys.argv else 10
HELD_OUT = "cream rye_cata_liking wines_sort hedochoc aggression aggression_ticks"  # no part in building the method
DRAWS, PLUG_IN_DRAWS = 30, 4  # for each pilot; their error averages out over the pilots


def analysed(cube, kind, n_boot=0, screen=False):
    return pm.analyze_panel(pm.Panel.from_array(cube, kind), segments=1, n_boot=n_boot, screen=screen)


def told_apart(study):
    return (study.overall.pair_tests["p_adjusted"] <= 0.05).to_numpy()


def radius(study):
    return np.nanmean(np.linalg.det(study.overall.regions.shapes) ** 0.25)


def plug_in(cube, kind, n_judges, rng):
    """The chance of each pair."""
    draws = rng.integers(len(cube), size=(PLUG_IN_DRAWS, n_judges))
    return np.mean([told_apart(analysed(cube[judges], kind)) for judges in draws], axis=0)


def from_halves(name):
    """Of the judges who pass the screen. Errors are mean absolute ones, and the radius's are relative."""
    panel, rng, rows = real_panel(name), np.random.default_rng(700_000), []
    cube = panel.cube()[analysed(panel.cube(), panel.kind, screen=True).membership.notna()]
    whole, n = analysed(cube, panel.kind, 1000), len(cube)
    found, n_half = told_apart(whole), max(n // 2, 5)
    for split in range(SPLITS):
        half = cube[rng.permutation(n)[:n_half]]
        pilot = analysed(half, panel.kind, 200)
        plan, naive = forecast(pilot, n, n_draws=DRAWS, seed=split), plug_in(half, panel.kind, n, rng)
        ours = plan.sizes.loc[n]
        rows.append(
            {
                "half finds": told_apart(pilot).mean(),
                "predicted": ours["pairs"],
                "plug-in": naive.mean(),
                "error": abs(ours["pairs"] - found.mean()),
                "plug-in's error": abs(naive.mean() - found.mean()),
                "in range": ours["pairs_low"] - 1e-9 <= found.mean() <= ours["pairs_high"] + 1e-9,
                "pairs called right": np.mean((plan.pairs[n] >= 0.5) == found),
                "radius's error": abs(ours["radius"] / radius(whole) - 1),
                "root-n rule's error": abs(radius(pilot) * np.sqrt(n_half / n) / radius(whole) - 1),
            }
        )
    return {"panel": name, "judges": n, "whole finds": found.mean()} | averaged(rows)


def without_differences(name):
    """Each judge's answers are given to the objects in a random order. The plan is for four times as many judges."""
    panel, rng, rows = real_panel(name), np.random.default_rng(710_000), []
    for split in range(SPLITS):
        cube = panel.cube()[rng.permutation(len(panel.judges))[:30]]
        for answers in cube:
            order = rng.permutation(len(answers))
            answers[:] = answers[np.ix_(order, order)] if panel.kind == "dissimilarities" else answers[order]
        promised = pm.study_size(analysed(cube, panel.kind), 4 * len(cube), n_draws=DRAWS, seed=split)["pairs"].item()
        naive = plug_in(cube, panel.kind, 4 * len(cube), rng).mean()
        rows.append({"promised": promised, "pilots that promise any": promised > 0, "plug-in": naive})
    return {"panel": name} | averaged(rows)


def planted(spread, n_distinct, n_pilot, n_judges):
    """Eight objects in three dimensions of twelve attributes, with errors of 1. Those past `n_distinct` are copies."""
    rng, rows = np.random.default_rng(720_000), []
    for split in range(SPLITS):
        means = rng.normal(size=(n_distinct, 3)) * [1, 0.6, 0.3] @ rng.normal(size=(3, 12)) * spread
        means = means[np.arange(8) % n_distinct]
        cube = means + rng.normal(size=(n_pilot, 8, 12))
        true = np.mean([told_apart(analysed(means + e, "ratings")) for e in rng.normal(size=(4, n_judges, 8, 12))])
        ours = pm.study_size(analysed(cube, "ratings"), n_judges, n_draws=DRAWS, seed=split)["pairs"].item()
        naive = plug_in(cube, "ratings", n_judges, rng).mean()
        errors = {"error": abs(ours - true), "plug-in's error": abs(naive - true)}
        rows.append({"true": true, "predicted": ours, "plug-in": naive} | errors)
    return {"spread": spread, "distinct objects": n_distinct, "pilot": n_pilot, "judges": n_judges} | averaged(rows)


def served(n_objects, n_judges, per_judge):
    """The least and the most of each count, beside orders drawn at random."""
    rng, others = np.random.default_rng(730_000), ~np.eye(n_objects, dtype=bool)
    designs = {
        "": pm.serving_design(n_objects, n_judges, per_judge).to_numpy() - 1,
        ", at random": rng.random((n_judges, n_objects)).argsort(axis=1)[:, :per_judge],
    }
    row = {"objects": n_objects, "judges": n_judges, "each gets": per_judge}
    for count in (positions, carry_overs, concurrences):
        for label, design in designs.items():
            counts = count(design, n_objects)[slice(None) if count is positions else others]
            row[count.__name__ + label] = f"{counts.min()} to {counts.max()}"
    return row


def averaged(rows):
    return {key: float(np.mean([row[key] for row in rows])) for key in rows[0] if not isinstance(rows[0][key], str)}


def with_mean(rows):
    done = []
    for row in rows:
        done.append(row)
        yield row
    yield {"panel": "mean"} | averaged(done)


def wanted(table):
    return "--only" not in sys.argv or sys.argv[sys.argv.index("--only") + 1] == table


if __name__ == "__main__":
    names = f"{SHARED} {OWN}".split()[:: 8 if QUICK else 1]
    if wanted("real"):
        show("Shares of pairs told apart, from half of the judges", with_mean(map(from_halves, names)))
    if wanted("held-out") and not QUICK:
        show("The same for further panels", with_mean(map(from_halves, HELD_OUT.split())))
    if wanted("null"):
        show("Pilots with no true differences", with_mean(map(without_differences, names)))
    if wanted("planted"):
        cases = [(0.15, 8, 20, 40), (0.15, 8, 20, 160), (0.3, 8, 12, 30), (0.3, 8, 12, 120), (0.5, 4, 12, 120)]
        show("Pilots with a known truth", (planted(*case) for case in cases[:: 5 if QUICK else 1]))
    if wanted("serving"):
        designs = [(6, 60, 6), (7, 50, 7), (7, 42, 3), (12, 100, 4), (16, 240, 8), (30, 1000, 6)]
        show("Serving designs", (served(*design) for design in designs[:: 6 if QUICK else 1]))
