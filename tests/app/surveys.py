"""A simulated survey with several questions."""

import numpy as np
import pandas as pd
import pyreadstat

BRANDS, TRAITS = ["Acme", "Bolt", "Crest", "Dash"], ["Fun", "Modern", "Cheap", "Safe", "Bold"]
BATTERIES = {
    "Q2": ("Shopping", ["Lists", "Bargains", "Online", "Local", "Bulk"], 5),
    "Q3": ("Cooking", ["Daily", "Recipes", "Guests", "Baking"], 7),
}
CATEGORIES = {
    "Region": ["North", "South", "East"],
    "Work": ["Office", "Shop", "Farm"],
    "Home": ["Flat", "House", "Boat"],
}


def survey(folder, grid=True, n=80):
    rng = np.random.default_rng(0)
    columns, labels = {"id": np.arange(n) + 101}, {}
    for b, brand in enumerate(BRANDS if grid else [], 1):
        for t, trait in enumerate(TRAITS, 1):
            columns[f"Q1_{b}_{t}"] = np.clip(rng.integers(1, 6, n) + (b * t) % 3 - 1, 1, 5)
            labels[f"Q1_{b}_{t}"] = f"How do you see {brand}? - {trait}"
    for number, (label, statements, highest) in BATTERIES.items():
        for k, statement in enumerate(statements, 1):
            columns[f"{number}_{k}"] = rng.integers(1, highest + 1, n)
            labels[f"{number}_{k}"] = f"{label} - {statement}"
    columns |= {name: rng.integers(1, 4, n) for name in CATEGORIES}
    values = {name: dict(enumerate(answers, 1)) for name, answers in CATEGORIES.items()}
    frame = pd.DataFrame(columns, dtype=float)
    pyreadstat.write_sav(frame, file := folder / "survey.sav", column_labels=labels, variable_value_labels=values)
    return file
