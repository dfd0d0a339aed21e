"""Simulated scores, and the results of R."""

import json

import numpy as np
import pandas as pd

from perceptmap.data import Panel
from tests.support import data_file


def reference(name):
    return json.loads((data_file("").parent / "reference" / "sensory.json").read_text("utf-8"))[name]


def ratings(seed=0, judges=12, objects=8, attributes=5, effect=1.5, missing=0.0):
    """Judges x objects x attributes: a level for each judge, an effect for each object, and noise."""
    rng = np.random.default_rng(seed)
    cube = 5 + rng.normal(size=(judges, 1, attributes)) + effect * rng.normal(size=(objects, attributes))
    cube += rng.normal(size=cube.shape)
    return np.where(rng.random(cube.shape) < missing, np.nan, cube)


def by_cell(values):
    """A judges x objects array as a Series."""
    return pd.DataFrame(values).stack().rename_axis(["judge", "object"]).dropna()


def replicated(cubes):
    """A panel from replicates x judges x objects x attributes."""
    answers = pd.concat({r: Panel.from_array(cube).data for r, cube in enumerate(cubes)}, names=["replicate"])
    answers = answers.reorder_levels(["judge", "object", "replicate"])
    return Panel("ratings", answers.groupby(level=[0, 1]).mean(), replicates=answers)
