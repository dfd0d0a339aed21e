"""Write three simulated studies of seven invented yoghurts. No real people tasted anything.

simulated_yoghurt_panel.csv: ten trained assessors, twice. A3 uses little of the scale, A6 guesses, A9 reverses it.
simulated_yoghurt_consumers.csv: 120 consumers tick attributes, also for their ideal, and say how much they like each.
The young mostly like their yoghurt sweet, and the rest sharp; all like it thick.
simulated_yoghurt_jar.csv: the same consumers on three just-about-right scales.
"""

from pathlib import Path

import numpy as np
import pandas as pd

# Each yoghurt's true place, and each attribute's direction, on sweetness, body and fruit.
YOGHURTS = {
    "Alpine": (-1.2, 1.0, -0.3),
    "Berrybliss": (1.3, 0.2, 0.9),
    "Creamery": (0.2, 1.4, -0.2),
    "Daily": (0.0, -0.3, 0.0),
    "Everyday": (0.1, -0.4, 0.1),
    "Featherlight": (-1.2, -1.2, 0.2),
    "Giggles": (1.2, -0.9, -0.6),
}
ATTRIBUTES = {
    "Sweet": (1.0, 0.0, 0.0),
    "Sour": (-1.0, -0.1, 0.2),
    "Thick": (0.0, 1.0, 0.0),
    "Creamy": (0.3, 0.9, -0.1),
    "Watery": (-0.2, -0.9, 0.0),
    "Fruity": (0.4, 0.0, 1.2),
    "Artificial": (0.5, -0.5, -0.7),
    "Grainy": (0.0, 0.0, 0.0),
}
places, directions = np.array([*YOGHURTS.values()]), np.array([*ATTRIBUTES.values()]).T
rng = np.random.default_rng(2016)


def save(name, values, columns, **levels):
    index = pd.MultiIndex.from_product(levels.values(), names=levels)
    frame = pd.DataFrame(values.reshape(len(index), -1), index, [*columns]).convert_dtypes()
    if "Consumer" in levels:
        frame.insert(0, "Age", np.repeat(ages, len(levels["Product"])))
    frame.to_csv(Path(__file__).with_name(f"simulated_yoghurt_{name}.csv"))


ranges = np.array([1, 1.2, 0.4, 0.9, 1.1, 0, 1, 0.9, -1, 1.2])[:, None, None, None]
scores = 1.6 * places @ directions + 0.4 * rng.normal(size=(10, 1, 7, 8)) + 0.7 * rng.normal(size=(10, 2, 7, 8))
scores = (
    5 + 0.6 * rng.normal(size=(10, 1, 1, 8)) + ranges * scores + (ranges == 0) * 1.5 * rng.normal(size=scores.shape)
)
assessors = [f"A{k}" for k in range(1, 11)]
save("panel", scores.clip(0, 10).round(1), ATTRIBUTES, Assessor=assessors, Replicate=[1, 2], Product=YOGHURTS)

consumers, ages = [f"C{k:03}" for k in range(1, 121)], rng.choice(["Under 35", "35 and over"], 120)
sweet_tooth = rng.random(120) < np.where(ages == "Under 35", 0.85, 0.35)
ideals = np.column_stack([np.where(sweet_tooth, 1.3, -1.3), np.full(120, 1.0), np.full(120, 0.5)])
ideals = (ideals + 0.2 * rng.normal(size=ideals.shape))[:, None]
felt = places + 0.3 * rng.normal(size=(120, 7, 3))
liking = 9 - 1.7 * np.linalg.norm(felt - ideals, axis=2) + 0.5 * rng.normal(size=(120, 1))
liking = (liking + 0.6 * rng.normal(size=liking.shape)).round().clip(1, 9)[..., None]
ticks = np.hstack([felt, ideals]) @ directions + 0.8 * rng.normal(size=(120, 8, 8)) > 0.6
answers = np.dstack([np.pad(liking, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan), ticks])
save("consumers", answers, ["Liking", *ATTRIBUTES], Consumer=consumers, Product=[*YOGHURTS, "Ideal"])

scales = (3 + 0.6 * (felt - ideals) + 0.3 * rng.normal(size=felt.shape)).round().clip(1, 5)
names = ["Liking", "Sweetness", "Thickness", "Fruit"]
save("jar", np.dstack([liking, scales]), names, Consumer=consumers, Product=YOGHURTS)
