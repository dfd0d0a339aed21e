"""Write a simulated survey of what matters to 300 invented customers, with weights and background."""

from pathlib import Path

import numpy as np
import pandas as pd

NEEDS = ["Low price", "Offers", "Quality", "Advice", "Fast delivery", "Easy returns"]
SEGMENTS = np.array([[6, 6, 3.5, 2.5, 4, 4], [3, 2.5, 6, 6, 3.5, 4], [4, 3, 4.5, 2, 6.3, 6]])

rng, n = np.random.default_rng(11), 300
segment = rng.choice(3, n, p=[0.45, 0.3, 0.25])
answers = (SEGMENTS[segment] + rng.normal(0, 0.9, (n, len(NEEDS)))).round().clip(1, 7).astype(int)
age = rng.normal(np.array([42, 56, 33])[segment], 11).round().clip(18, 85).astype(int)
survey = pd.DataFrame(answers, pd.Index([f"R{k + 1:03}" for k in range(n)], name="respondent"), NEEDS).assign(
    region=np.where(rng.random(n) < np.array([0.35, 0.4, 0.75])[segment], "City", rng.choice(["Town", "Country"], n)),
    age=age,
    children=rng.integers(0, 4, n),
    weight=np.where(age < 35, 1.5, 0.8),  # The young were harder to reach.
)
survey.to_csv(Path(__file__).parent / "simulated_customers.csv")
