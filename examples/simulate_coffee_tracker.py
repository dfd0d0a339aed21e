"""Write simulated_coffee_tracker.csv: four quarters of a brand tracker. The brands are invented, and no one was asked.

Each quarter, 250 weighted respondents tick the statements that fit each coffee chain that they have heard of. Half of
them come back the next quarter. From Q3 Brewline is seen as more modern and as serving better coffee, and in Q4 the
whole category is seen as worse value. Nothing else changes.
"""

from pathlib import Path

import numpy as np
import pandas as pd

# Each brand's true place, and each statement's direction, on craft against price and on speed against comfort.
BRANDS = {
    "Beanery": (1.1, -0.7),
    "Brewline": (-0.5, 0.6),
    "Cuppa": (-1.1, -0.6),
    "Dash": (-0.7, 1.2),
    "Fireside": (0.1, -1.2),
    "Roastworks": (1.3, 0.6),
}
AWARENESS = [0.8, 0.9, 0.95, 0.97, 0.7, 0.35]
STATEMENTS = {
    "Great coffee": (1.0, 0.0),
    "Ethical": (0.8, -0.2),
    "Modern": (0.5, 0.7),
    "Quick": (-0.3, 1.0),
    "Everywhere": (-0.7, 0.5),
    "Good value": (-1.0, -0.1),
    "Cosy": (0.1, -1.0),
    "Friendly": (0.1, -0.6),
}
PEOPLE, RETURNING, WAVES = 250, 125, 4
rng = np.random.default_rng(7)
everyone = PEOPLE + (WAVES - 1) * (PEOPLE - RETURNING)
image = 0.7 * np.array([*BRANDS.values()]) @ np.array([*STATEMENTS.values()]).T - 0.7
views = 0.3 * rng.normal(size=(everyone, 1, 1)) + 0.6 * rng.normal(size=(everyone, *image.shape))
knows = rng.random((everyone, len(BRANDS))) < AWARENESS
ages = rng.choice(["Under 35", "35 and over"], everyone, p=[0.35, 0.65])

waves = []
for wave in range(WAVES):
    who = np.arange(PEOPLE) + wave * (PEOPLE - RETURNING)
    change = np.zeros(image.shape)
    change[1, [0, 2]] = 0.8 * (wave >= 2)
    change[:, 5] = -0.4 * (wave == 3)
    ticks = (image + change + views[who] + 0.7 * rng.normal(size=views[who].shape) > 0) & knows[who, :, None]
    index = pd.MultiIndex.from_product([[f"R{k + 1:03}" for k in who], BRANDS], names=["Respondent", "Brand"])
    frame = pd.DataFrame(1 * np.dstack([knows[who], ticks]).reshape(len(index), -1), index, ["Heard of", *STATEMENTS])
    age = np.repeat(ages[who], len(BRANDS))
    about = {"Wave": f"Q{wave + 1}", "Age": age, "Weight": np.where(age == "Under 35", 1.3, 0.85)}
    waves.append(pd.concat([pd.DataFrame(about, index), frame], axis=1))
pd.concat(waves).to_csv(Path(__file__).with_name("simulated_coffee_tracker.csv"))
