"""What the answers beside the map add to the processor time of a study. The target is at most half."""

import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import pandas as pd

import perceptmap as pm
from perceptmap.simulation.panels import Population

from .harness import DATA, QUICK, show, timed

TARGET = 0.5
REAL = {
    "tv_profiles.csv": {},
    "sensochoc.csv": {},
    "bread_cata.csv": {},
    "jar_liking.csv": {},
    "perfume_ratings.csv": {"liking": DATA / "perfume_liking.csv"},
    "burger_tracker.sav": {},
}
COMMAND = """
import perceptmap.methods.panel.results as results, perceptmap.cli as cli
if {bare}: results.analyze_attributes = lambda *_: results.SensoryResults()
cli.main()
"""


def consumers(judges, **design):
    """A panel with liking, an ideal and two background variables."""
    panel, rng = Population(**design).draw(judges), np.random.default_rng(0)
    data = panel.data.dropna(how="all")
    liking = (data.iloc[:, :3].mean(axis=1) + rng.normal(size=len(data))).round().dropna()
    groups = pd.DataFrame({"sex": rng.integers(2, size=judges), "age": rng.integers(4, size=judges)})
    return replace(panel, liking=liking, ideal=data.groupby(level="judge").first(), groups=groups)


def files():
    return [(DATA / name, options) for name, options in REAL.items() if DATA.exists()][: 1 if QUICK else None]


def panels():
    for path, options in files():
        yield path.name, pm.read_panel(path, **options)
    yield "100 judges, 14 objects, 20 ratings; liking, ideal, groups", consumers(100, n_objects=14, n_attributes=20)
    if not QUICK:
        brands = {"n_objects": 15, "n_attributes": 20, "answers": "ticks", "weighted": 0.4}
        yield "5,000 weighted judges who know 8 of 15 brands; the same", consumers(5000, seen=8, **brands)
        yield "100 judges, 200 objects, 5% missing; the same", consumers(100, n_objects=200, missing=0.05)


def row(name, bare, own):
    met = "yes" if own <= TARGET * bare else "NO"
    return {"Panel": name, "Without, s": bare, "These, s": own, "Added": f"{own / bare:.0%}", "Met": met}


def in_python():
    """`analyze_panel`, and then `study.readings`."""
    for name, panel in panels():
        bare, study = timed(lambda: pm.analyze_panel(panel), budget=1, clock=time.process_time)
        yield row(name, bare, timed(lambda: type(study).readings.func(study), budget=1, clock=time.process_time)[0])


def children_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def whole_command():
    """A new process from the file to the saved report, with these sections and with none."""

    def seconds(bare, *arguments):
        with tempfile.TemporaryDirectory() as out:
            line = [sys.executable, "-c", COMMAND.format(bare=bare), "panel", *arguments, "--out", out]
            return timed(lambda: subprocess.run(line, check=True, capture_output=True), 3, 2, children_time)[0]

    for path, options in files():
        arguments = [path, *(f"--{name}={value}" for name, value in options.items())]
        bare = seconds(True, *arguments)
        yield row(path.name, bare, seconds(False, *arguments) - bare)


if __name__ == "__main__":
    show("The answers beside the map, in Python", in_python())
    show("The answers beside the map, in perceptmap panel", whole_command())
