"""Error rates of the panel method on simulated and resampled real panels, by default and by the paper's recipe.

Name parts to run only those: splits, continua, power, coverage, differences, screen, waves, groups. `--panels N`
sets how many panels stand behind a cell (200; a quarter of that from 300 judges and for the paper), and
`--only PATTERN` keeps the rows that match.
"""

import os
import re
import sys
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property

import joblib
import numpy as np
import pandas as pd

import perceptmap as pm
from perceptmap.methods.procrustes import best_rotation
from perceptmap.simulation.panels import Population

from .harness import DATA, QUICK, show
from .real_noise import Planted, Resampled, Shuffled, Tied, real_panel

PANELS = 2 if QUICK else int(sys.argv[sys.argv.index("--panels") + 1]) if "--panels" in sys.argv else 200
ONLY = sys.argv[sys.argv.index("--only") + 1] if "--only" in sys.argv else ""
FIRST_SEED = int(os.environ.get("FIRST_SEED", 500_000))  # The rules were chosen on seeds below this.

INCOMPLETE = {
    "10% of ratings missing": Population(missing=0.1),
    "each sees 5 of 10": Population(seen=5),
    "each sees 8 of 16": Population(n_objects=16, seen=8),
    "unequal weights": Population(weighted=0.6),
}
UNDIVIDED = {
    "plain": Population(),
    "15% careless": Population(unequal=0.5, careless=0.15),
    "noisy": Population(noise=1.3),
    "3-D truth": Population(axes=(1, 0.85, 0.7)),
    "own axis weights": Population(stretch=0.4),
    "uneven objects": Population(uneven=0.3),
    "sliders": Population(answers="slider", n_objects=12, n_attributes=12),
    "direct": Population(answers="direct"),
    "napping": Population(answers="napping"),
    "sorting": Population(answers="sorting"),
    "ticks": Population(answers="ticks", n_attributes=14),
    "no signal": Population(careless=1),
} | INCOMPLETE
SIZES = {f"{p} objects": Population(n_objects=p) for p in (3, 4, 6, 30, 100)} | {
    "each sees 3 of 9": Population(n_objects=9, seen=3)
}
COVERED = {"clean": Population(noise=0.3), "plain": Population(), "very noisy": Population(noise=2.2)} | {
    name: UNDIVIDED[name] for name in ("15% careless", "3-D truth", "sliders", "direct", "napping", "sorting", "ticks")
}
REAL = ["sensochoc", "perfume_ratings", "cheese_jar", "strawberries_cata", "bread_cata"] * DATA.exists()
TRAINED = ["tv_profiles", "rata_chocolate"] * DATA.exists()


def analyze(panel, preset, **options):
    return pm.analyze_panel(panel, preset=preset, n_jobs=1, **options)


def draw(source, population_seed, n_judges, seed):
    return (replace(source, seed=population_seed) if isinstance(source, Population) else source).draw(n_judges, seed)


@cache
def population_map(source, population_seed, preset, n_dims):
    """What the regions are regions for: the map that a very large panel gives."""
    panel = draw(source, population_seed, 300 if QUICK else 4000, 0)
    return analyze(panel, preset, segments=1, n_boot=0, n_dims=n_dims).overall.coordinates.to_numpy()


def is_split(source, n, seed, preset):
    return len(analyze(draw(source, seed, n, seed), preset, n_boot=0).segments) > 1


def disagrees(source, n, seed, preset):
    verdict = analyze(draw(source, seed, n, seed), preset, n_boot=0).verdict
    return verdict in ("distinct", "opposed", "continuum")


def coverage(source, n, seed, preset, n_dims=2):
    population_seed = seed // 20 if isinstance(source, Population) else 0
    truth = population_map(source, population_seed, preset, n_dims)
    panel = draw(source, population_seed, n, seed)
    found = analyze(panel, preset, segments=1, n_dims=n_dims, n_boot=1000).overall
    if len(found.coordinates) < len(truth):  # No one saw some object.
        return np.nan
    inside = found.regions.contains(truth @ best_rotation(truth, found.coordinates.to_numpy()))
    return inside[~np.isnan(found.regions.limits)].mean()


def any_false_difference(source, n, seed, preset):
    tied = np.repeat(np.arange(len(source.tied)), source.tied)
    study = analyze(draw(source, seed, n, seed), preset, n_boot=1000 if preset == "paper" else 0)
    tests = pd.concat([m.pair_tests for m in (study.overall, *study.segments)]).query("p_adjusted <= 0.05")
    return any(b < len(tied) and tied[a] == tied[b] for a, b in zip(tests.object_a, tests.object_b))


def set_aside(source, n, seed, preset):
    return analyze(draw(source, seed, n, seed), preset, segments=1, n_boot=0).membership.isna().mean()


def false_move(source, n, seed, preset, n_waves=2):
    found = pm.track([draw(source, seed, n, seed + k * 10**6) for k in range(n_waves)]).contrasts
    return (found.objects.p_adjusted <= 0.05).any() or (found.shifts.p_adjusted <= 0.05).any()


def groups_differ(source, n, seed, preset):
    panel = draw(source, seed, n, seed)
    panel = replace(panel, groups=pd.DataFrame({"group": np.arange(n) < n / 3}))
    return analyze(panel, preset, segments=1, n_boot=0).groups[0].p <= 0.05


@dataclass(frozen=True)
class Moved(Population):
    """The first object stands elsewhere, by about the map's radius."""

    @cached_property
    def maps(self):
        maps, angle = super().maps.copy(), np.random.default_rng(self.seed).uniform(0, 2 * np.pi)
        maps[0, 0] += 2 * np.array([np.cos(angle), np.sin(angle)])
        return maps


def named(source, n, seed, preset, mover):
    """For half of the judges an object has moved; in a real panel, two have traded places."""
    panel, movers = draw(source, seed, n, seed), [0]
    cube = panel.cube().copy()
    if isinstance(source, Population):
        cube[: n // 2] = Moved(**asdict(replace(source, seed=seed))).draw(n, seed).cube()[: n // 2]
    else:
        movers = np.random.default_rng(seed).permutation(cube.shape[1])[:2]
        cube[: n // 2, movers] = cube[: n // 2, movers[::-1]]
    panel = replace(pm.Panel.from_array(cube, panel.kind), groups=pd.DataFrame({"group": np.arange(n) < n // 2}))
    objects = analyze(panel, preset, segments=1, n_boot=0).groups[0].contrasts.objects
    return (objects.query("p_adjusted <= 0.05")["object"].isin(movers) == mover).any()


def rate(trial, source, n, preset, **options):
    """The percentage over fresh panels. One that the analysis refuses (an object that nobody saw) is skipped."""

    def attempt(seed):
        try:
            return trial(source, n, seed, preset, **options)
        except pm.InputError:
            return np.nan

    count = max(PANELS // (4 if n >= 300 or preset == "paper" else 1), 2)
    tasks = (joblib.delayed(attempt)(FIRST_SEED + k) for k in range(count))
    outcomes = joblib.Parallel(n_jobs=-1, batch_size=20)(tasks)
    return f"{100 * pd.Series(outcomes, dtype=float).mean():.1f}"


def table(title, trial, sources, sizes, paper_at=None, **options):
    def row(name, source):
        cells = {"panel": name} | {f"{n} judges": rate(trial, source, n, "calibrated", **options) for n in sizes}
        return cells | ({f"paper, {paper_at}": rate(trial, source, paper_at, "paper", **options)} if paper_at else {})

    show(title, (row(name, source) for name, source in sources.items() if re.search(ONLY, name)))


def whole(title, trial, sources):
    """Real panels at their own size."""
    rows = (
        (name, source, len(real_panel(source.name).judges)) for name, source in sources.items() if re.search(ONLY, name)
    )
    show(title, ({"panel": name, "judges": n, "%": rate(trial, source, n, "calibrated")} for name, source, n in rows))


def splits():
    table("Disagreement found in one population (%)", disagrees, UNDIVIDED | SIZES, (14, 30, 100, 1000))
    table("One population that gets split (%)", is_split, {"plain": Population()}, (14, 30, 100), 14)
    whole("Disagreement found in real noise", disagrees, {name: Shuffled(name) for name in REAL})


@dataclass(frozen=True)
class Continuum:
    """Each judge's ratings are a blend of those that the two segments of a population would give."""

    spread: str

    def draw(self, n, seed):
        rng, maps = np.random.default_rng(seed), Population(seed, shares=(1, 1)).maps
        places = rng.random((n, 1, 1)) if self.spread == "even" else rng.normal(0.5, 12**-0.5, (n, 1, 1))
        directions = rng.normal(size=(2, 9))
        scores = (maps[0] + places * (maps[1] - maps[0])) @ (directions / np.linalg.norm(directions, axis=0))
        return pm.Panel.from_array((4 + scores + 0.7 * rng.normal(size=scores.shape)).round().clip(1, 7))


def continua():
    sources = {name: Continuum(name) for name in ("normal", "even")}
    table("Continua that get split (%)", is_split, sources, (14, 30, 100, 300))


def power():
    names = ["plain", "15% careless", "sliders", "direct", "napping", "sorting", "ticks", *INCOMPLETE]
    sources = {name: replace(UNDIVIDED[name], shares=(1, 1)) for name in names}
    sources["each sees 10 of 20"] = Population(shares=(1, 1), n_objects=20, seen=10)
    sources |= {"80 to 20": Population(shares=(4, 1)), "weak": Population(shares=(1, 1), separation=0.3)}
    table("Disagreement found where there are two segments (%)", disagrees, sources, (14, 30, 100))
    table("The same panels that get split (%)", is_split, sources, (14, 30, 100))
    for name, n_traded, n in (("perfume_ratings", 6, 100), ("cheese_jar", 3, 60)) * DATA.exists():
        table(f"Disagreement planted in {name} that is found (%)", disagrees, {name: Planted(name, n_traded)}, (n,))


def coverages():
    sources = COVERED | INCOMPLETE | {name: SIZES[name] for name in ("4 objects", "30 objects")}
    sources |= {name: Resampled(name) for name in REAL + ["smoothies_napping", "chocolate_sorting"] * DATA.exists()}
    table("Coverage of 95% regions (%)", coverage, sources, (7, 14, 30, 100), 7)
    deep = {"3-D truth": UNDIVIDED["3-D truth"]}
    table("Coverage of 95% regions in three dimensions (%)", coverage, deep, (7, 14, 30), 7, n_dims=3)


def differences():
    names = ["plain", "noisy", "15% careless", "sliders", "direct", "napping", "sorting", "ticks", *INCOMPLETE]
    sources = {name: replace(UNDIVIDED[name], tied=(4, 3, 3)) for name in names}
    sources["two segments"] = Population(shares=(1, 1), tied=(3, 2, 2))
    sources["two segments, ticks"] = replace(sources["two segments"], answers="ticks", n_attributes=14)
    sources["each sees 3 of 10"] = Population(seen=3, tied=(4, 3, 3))
    sources["100 objects"] = Population(n_objects=100, tied=(4,) * 25)
    sources["3 objects"] = Population(n_objects=3, tied=(3,))
    sources["all ten alike"] = Population(tied=(10,))
    table(
        "Any false difference among tied objects, in any map (%)", any_false_difference, sources, (7, 14, 30, 100), 14
    )
    real = {name: Tied(name) for name in REAL + TRAINED}
    real |= (
        {"perfume_ratings, each sees 3": Tied("perfume_ratings", 3), "cheese_jar, each sees 3": Tied("cheese_jar", 3)}
        if REAL
        else {}
    )
    whole("Any false difference in real noise, in any map", any_false_difference, real)


def screen():
    sources = {f"noise {noise}": Population(noise=noise) for noise in (0.3, 0.7, 2.2, 5)}
    sources |= {name: UNDIVIDED[name] for name in ("no signal", "sliders", "sorting", "each sees 5 of 10")}
    sources |= {"unequal noise": Population(unequal=0.5), "3 objects": SIZES["3 objects"]}
    sources |= {name: Resampled(name) for name in REAL[:3]} | {"15% careless": UNDIVIDED["15% careless"]}
    table("Judges set aside (%)", set_aside, sources, (14, 100))


def waves():
    names = "plain", "noisy", "sliders", "ticks", "napping", "each sees 5 of 10", "unequal weights"
    sources = {name: UNDIVIDED[name] for name in names} | {name: Resampled(name) for name in REAL[1:4]}
    for n_waves in (2, 5):
        table(f"Any false move or shift in {n_waves} waves (%)", false_move, sources, (14, 60), n_waves=n_waves)


def groups():
    sources = {name: UNDIVIDED[name] for name in ("plain", "each sees 5 of 10", "unequal weights")}
    sources["groups that do differ"] = Population(shares=(1, 2), separation=0.3)
    table("Named groups found to differ (%)", groups_differ, sources, (30, 100))
    sources = {name: UNDIVIDED[name] for name in ("plain", "ticks", "sliders", "napping", "direct", "sorting")}
    real = REAL[1:4] + ["videos_napping", "chocolate_sorting"] * DATA.exists()
    sources |= {name: Resampled(name) for name in real}
    table("A bystander named (%)", named, sources, (60, 250), mover=False)
    table("An object that moved named (%)", named, sources, (60, 250), mover=True)


PARTS = {
    "splits": splits,
    "continua": continua,
    "power": power,
    "coverage": coverages,
    "differences": differences,
    "screen": screen,
    "waves": waves,
    "groups": groups,
}

if __name__ == "__main__":
    from benchmarks.calibration import PARTS  # Under its own name, so that workers keep the module's caches.

    for part in [name for name in PARTS if name in sys.argv] or PARTS:
        PARTS[part]()
