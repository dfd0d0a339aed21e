"""Write simulated_switching.csv: invented counts of buyers by last drink (rows) and next. Fizz Zero is gaining."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

DRINKS = {  # its place, its buyers, and its pull
    "Fizz": (0.0, 0.0, 3000, -0.2),
    "Fizz Zero": (0.3, 1.2, 900, 0.6),
    "Crown Cola": (-0.4, -0.2, 2000, -0.2),
    "Crown Light": (-0.3, 1.1, 700, 0.1),
    "Citro": (1.3, -0.2, 1100, -0.1),
    "Citro Free": (1.4, 1.0, 400, 0.2),
    "Orchard": (2.3, -0.1, 600, 0.0),
    "Spring": (1.9, 1.9, 800, 0.2),
    "Volt": (-1.2, 0.3, 500, -0.1),
}

values, rng = np.array([*DRINKS.values()]), np.random.default_rng(1982)
odds = np.exp(values[:, 3] - 1.3 * cdist(values[:, :2], values[:, :2])) * values[:, 2] / 11_000 * (1 - np.eye(9))
counts = rng.multinomial(values[:, 2].astype(int), odds + np.diag(1 - odds.sum(axis=1)))
pd.DataFrame(counts, pd.Index(DRINKS, name="from"), [*DRINKS]).to_csv(
    Path(__file__).with_name("simulated_switching.csv")
)
