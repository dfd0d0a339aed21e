"""Write a simulated survey of how 400 invented people take their coffee, with weights, background and some gaps."""

from pathlib import Path

import numpy as np
import pandas as pd

# How much each answer appeals to a connoisseur, and to someone who is on the move.
QUESTIONS = {
    "Drink": {"Espresso": (1.2, 0.2), "Filter": (0.5, -1), "Latte": (-0.3, 1), "Instant": (-1.4, -0.5)},
    "Place": {"At home": (0, -1.2), "At work": (-0.9, 0), "In a café": (1, 0.2), "To go": (-0.2, 1.3)},
    "Bought from": {"Supermarket": (-1, -0.6), "Roaster": (1.4, -0.4), "Coffee chain": (-0.2, 1.2)},
    "Sugar": {"Unsweetened": (0.9, -0.2), "Sugar": (-0.7, -0.3), "Syrup": (-0.6, 0.9)},
    "Chosen for": {"Taste": (1.1, 0), "Price": (-1.2, -0.4), "Speed": (-0.4, 1), "Habit": (-0.1, -0.8)},
}

rng, n = np.random.default_rng(5), 400
traits = rng.normal(size=(n, 2))
survey = pd.DataFrame(index=pd.Index([f"R{k + 1:03}" for k in range(n)], name="respondent"))
for question, answers in QUESTIONS.items():
    appeal = traits @ np.array([*answers.values()]).T + rng.gumbel(size=(n, len(answers)))
    survey[question] = np.where(rng.random(n) < 0.02, None, np.array([*answers])[appeal.argmax(axis=1)])
age = rng.normal(45 - 8 * traits[:, 1], 11).round().clip(18, 85).astype(int)
survey.assign(
    Age=age,
    Region=rng.choice(["North", "Midlands", "South"], n),
    weight=np.where(age < 35, 1.5, 0.8),  # The young were harder to reach.
).to_csv(Path(__file__).parent / "simulated_coffee_habits.csv")
