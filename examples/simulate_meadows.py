"""Write simulated_meadow_species.csv and simulated_meadow_sites.csv: invented counts of 24 plants on 36 plots.

The plants follow moisture and land use, and differ a little by farm. Slope and pH have no effect.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PLANTS = (
    "Thyme Yarrow Plantain Fescue Sorrel Ryegrass Clover Daisy Vetch Timothy Dandelion Knapweed "
    "Buttercup Foxtail Dock Selfheal Cuckooflower Bent Meadowsweet Sedge Rush Mint Marigold Iris"
)

rng = np.random.default_rng(1987)
plants, plots = PLANTS.split(), pd.Index([f"P{k + 1:02}" for k in range(36)], name="plot")
farm, use, wetness = np.arange(36) // 9, np.arange(36) % 3, rng.uniform(-1, 1, 36)
logs = 2.2 - (wetness[:, None] - np.linspace(-1.3, 1.3, 24)) ** 2 / 0.5
logs += rng.normal(0, 0.75, (3, 24))[use] + rng.normal(0, 0.2, (4, 24))[farm] + rng.normal(0, 0.35, logs.shape)
sites = {
    "Land use": np.array(["Grazed", "Mown", "Fertilized"])[use],
    "Farm": np.array(["North", "East", "South", "West"])[farm],
    "Moisture": (35 + 20 * wetness).round(1),
    "Nitrogen": (20 + 12 * (use == 2) + rng.normal(0, 3, 36)).round(1),
    "Slope": rng.uniform(0, 12, 36).round(1),
    "pH": np.where(np.isin(np.arange(36), (7, 22)), np.nan, rng.normal(6.2, 0.4, 36).round(1)),
}
folder = Path(__file__).parent
pd.DataFrame(rng.poisson(np.exp(logs)), plots, plants).to_csv(folder / "simulated_meadow_species.csv")
pd.DataFrame(sites, plots).to_csv(folder / "simulated_meadow_sites.csv")
