"""Writing a report: the shipped study's figures, which should take about a second, and each further kind of file."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import perceptmap as pm
from benchmarks.harness import QUICK, show, timed
from perceptmap.reporting import view
from perceptmap.reporting.model import Figure
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.render import to_files


def rows():
    study = pm.analyze_panel(pm.read_panel(Path(__file__).parents[1] / "examples" / "simulated_risks.csv"))
    drawings = [figure.drawing for figure in view(study).blocks(Figure)]
    yield {"work": f"{len(drawings)} figures as SVG", "seconds": timed(lambda: [*map(to_files, drawings)])[0]}
    with tempfile.TemporaryDirectory() as folder:
        for options in ({}, {"xlsx": True}, {"pptx": True}, {"figures": "pdf"}):
            yield {"work": f"save {options}", "seconds": timed(lambda o=options: study.save(folder, **o))[0]}
    for n in (40, 100, 5000 if QUICK else 200_000):
        drawing = Map(pd.DataFrame(np.random.default_rng(0).normal(size=(n, 2))).rename("Brand {}".format))
        yield {"work": f"a map of {n:,} points", "seconds": timed(lambda d=drawing: to_files(d))[0]}


if __name__ == "__main__":
    show("Reports", rows())
