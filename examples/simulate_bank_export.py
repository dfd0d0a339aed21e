"""A simulated survey on six invented banks, laid out as Qualtrics exports it.

Planted: trust matters most for liking, Harbour is thought expensive, and the young find Zinc more modern.
"""

import csv
from pathlib import Path

import numpy as np

STATEMENTS = ["Trustworthy", "Modern", "Low fees", "Friendly", "Easy to reach"]
BANKS = {
    "Harbour": [4.0, 2.7, 2.1, 3.3, 3.8],
    "Meridian": [3.8, 2.9, 2.8, 3.0, 3.9],
    "Oakfield": [3.7, 2.3, 3.2, 4.0, 3.2],
    "Zinc": [2.8, 3.9, 3.9, 3.0, 2.6],
    "Pennywise": [2.9, 3.1, 4.2, 2.8, 2.7],
    "Northgate": [3.2, 3.3, 3.0, 3.2, 3.5],
}
AGREE = np.array(
    ["Strongly disagree", "Somewhat disagree", "Neither agree nor disagree", "Somewhat agree", "Strongly agree"]
)
AGES, PEOPLE = ["18-34", "35-54", "55+"], 300


def columns() -> list[tuple[str, str, str]]:
    """Each one's three headings."""
    own = [("Status", "Response Type", "status"), ("Finished", "Finished", "finished")]
    own += [("ResponseId", "Response ID", "_recordId"), ("Q1", "Gender", "QID1"), ("Q2", "Age", "QID2")]
    for b, bank in enumerate(BANKS, 1):
        for s, statement in enumerate(STATEMENTS, 1):
            own.append((f"{b}_Q3_{s}", f"{bank} - How far do you agree? - {statement}", f"{b}_QID3_{s}"))
        own.append((f"{b}_Q4", f"{bank} - Overall liking", f"{b}_QID4"))
    return [(name, wording, f'{{"ImportId":"{key}"}}') for name, wording, key in own]


def response(number: int, rng: np.random.Generator) -> list[object]:
    """Each person rates the four banks that they know best."""
    age, known = rng.choice(AGES, p=[0.45, 0.35, 0.2]), rng.permutation(len(BANKS))[:4]
    row: list[object] = ["Survey Preview" if number < 3 else "IP Address", str(rng.random() > 0.05), f"R_{number:04}"]
    row += [rng.choice(["Female", "Male"], p=[0.6, 0.4]), age]
    for b, (bank, means) in enumerate(BANKS.items()):
        views = np.array(means) + 0.4 * rng.normal() + 0.8 * rng.normal(size=5)
        views[1] += 0.9 * (bank == "Zinc" and age == "18-34")
        liking = 5.5 + (views - 3.2) @ [0.9, 0.2, 0.5, 0.3, 0.0] + rng.normal()
        answers = [*AGREE[views.round().clip(1, 5).astype(int) - 1], int(np.clip(round(liking), 1, 9))]
        row += answers if b in known else [""] * len(answers)
    return row


if __name__ == "__main__":
    rng = np.random.default_rng(7)
    with Path(__file__).with_name("simulated_bank_export.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([*zip(*columns()), *(response(k, rng) for k in range(PEOPLE))])
