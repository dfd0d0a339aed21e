"""The simulated meadows."""

import pandas as pd

import perceptmap as pm
from tests.support import ROOT

FILES = [ROOT / "examples" / f"simulated_meadow_{name}.csv" for name in ("species", "sites")]
PLANTS, SITES = (pd.read_csv(file, index_col=0) for file in FILES)
BRAY = pm.dissimilarities(PLANTS, "bray-curtis")
