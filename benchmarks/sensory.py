"""What the answers beside the map add to the time of a study. The target is at most half."""

from dataclasses import replace

import numpy as np
import pandas as pd

import perceptmap as pm
from perceptmap.sensory import read_answers
from perceptmap.simulation.panels import Population

from .harness import QUICK, show, timed

TARGET = 0.5


def consumers(judges, **design):
    """A panel with liking, an ideal and two background variables."""
    panel, rng = Population(**design).draw(judges), np.random.default_rng(0)
    data = panel.data.dropna(how="all")
    liking = (data.iloc[:, :3].mean(axis=1) + rng.normal(size=len(data))).round().dropna()
    groups = pd.DataFrame({"sex": rng.integers(2, size=judges), "age": rng.integers(4, size=judges)})
    return replace(panel, liking=liking, ideal=data.groupby(level="judge").first(), groups=groups)


def bare(panel):
    return replace(panel, liking=None, ideal=None, groups=None)


def panels():
    usual = consumers(100, n_objects=14, n_attributes=20)
    yield "100 judges, 14 objects, 20 ratings", bare(usual)
    yield "The same with liking", replace(bare(usual), liking=usual.liking)
    yield "With an ideal and 6 groups too", usual
    yield "With penalties too", replace(usual, just_about_right=tuple(range(10)))
    if not QUICK:
        brands = {"n_objects": 15, "n_attributes": 20, "answers": "ticks", "weighted": 0.4}
        yield "5,000 weighted judges, 15 brands, 20 ticks", bare(consumers(5000, **brands))
        yield "Each knows 8; liking, ideal, groups", consumers(5000, seen=8, **brands)
        yield "100 judges, 200 objects, 20 ratings", bare(consumers(100, n_objects=200, n_attributes=20))
        yield "5% missing; liking, ideal, groups", consumers(100, n_objects=200, n_attributes=20, missing=0.05)


def rows():
    for name, panel in panels():
        whole, study = timed(lambda: pm.analyze_panel(panel))
        own = timed(lambda: read_answers(panel, study.membership, study.overall.coordinates))[0]
        added = own / (whole - own)
        met = "yes" if added <= TARGET else "NO"
        yield {"Panel": name, "Study, s": whole, "Of which these, s": own, "Added": f"{added:.0%}", "Met": met}


if __name__ == "__main__":
    show("The answers beside the map", rows())
