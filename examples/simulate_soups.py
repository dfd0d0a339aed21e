"""Write simulated_soups.csv, a designed study of six invented soups. No real people tasted anything.

Twelve assessors scored three levels of salt, each with and without cream, in two sessions and in random orders. Cream
masks salt. The first soup of a session seems more aromatic, and a soup seems less salty after a very salty one.
A few scores are missing.
"""

from pathlib import Path

import numpy as np
import pandas as pd

ATTRIBUTES = ["Salty", "Thick", "Aroma", "Bitter"]
SOUPS = [(salt, cream) for salt in ("Low", "Medium", "High") for cream in ("Plain", "Creamed")]
# By soup and attribute.
PROFILES = np.array([[3, 4, 5, 4], [3, 6, 5, 3], [5, 4, 5, 4], [4.4, 6, 5, 3], [7.5, 4, 5, 4], [5.8, 6, 5, 3]])

rng, rows = np.random.default_rng(1), []
for assessor in range(1, 13):
    own = 5 + rng.uniform(0.6, 1.4) * (PROFILES - 5) + 0.5 * rng.normal(size=4) + 0.3 * rng.normal(size=(6, 4))
    for session in (1, 2):
        order = rng.permutation(6)
        scores = own[order] + 0.2 * rng.normal(size=4) + 0.6 * rng.normal(size=(6, 4))
        scores[0, 2] += 1.0
        scores[1:, 0] -= 0.8 * (order[:-1] == 4)
        scores[rng.random(scores.shape) < 0.02] = np.nan
        for position, (soup, said) in enumerate(zip(order, scores.clip(0, 10).round(1)), 1):
            rows.append([f"A{assessor}", session, position, *SOUPS[soup], *said])

table = pd.DataFrame(rows, columns=["Assessor", "Session", "Order", "Salt", "Cream", *ATTRIBUTES])
table.to_csv(Path(__file__).with_name("simulated_soups.csv"), index=False)
