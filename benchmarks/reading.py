"""Reading a survey export and a matrix, beside `read_csv` on the same file. Target: at most 4 times as long.

python -m benchmarks.reading [--quick]
"""

import csv
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from benchmarks.harness import QUICK, show, timed

WORDS = np.array(["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"])
BRANDS, STATEMENTS = 8, 12


def write_export(path, respondents, words):
    """A simulated Qualtrics export in which each respondent rates the brands that they know."""
    rng = np.random.default_rng(0)
    points = rng.integers(0, 5, (respondents, BRANDS, STATEMENTS))
    cells = WORDS[points] if words else (points + 1).astype(str)
    cells[rng.random((respondents, BRANDS)) < 0.3] = ""
    about = ["StartDate", "Status", "IPAddress", "Finished", "ResponseId", "RecipientEmail"]
    grid = [(b + 1, s + 1) for b in range(BRANDS) for s in range(STATEMENTS)]
    ids = about + [f"{b}_Q5_{s}" for b, s in grid]
    dates = pd.date_range("2026-03-02", periods=respondents, freq="37s").astype(str)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([ids, about + [f"Brand {b} - Rate this brand - Statement {s}" for b, s in grid]])
        writer.writerow(json.dumps({"ImportId": name}) for name in ids)
        for k, row in enumerate(cells.reshape(respondents, -1).tolist()):
            writer.writerow([dates[k], 0, f"192.0.2.{k % 256}", 1, f"R_{k:08x}", f"r{k}@example.org", *row])


def write_matrix(path, objects, digits):
    labels = [f"Sample {k}" for k in range(objects)]
    points = np.random.default_rng(0).normal(size=(objects, 5))
    pd.DataFrame(squareform(pdist(points)), labels, labels).round(digits).to_csv(path)


def compare(what, read, path):
    ours, _ = timed(lambda: read(path))
    peer, _ = timed(lambda: pd.read_csv(path, low_memory=False))
    return {"file": what, "perceptmap s": ours, "read_csv s": peer, "ratio": ours / peer}


def measure(path, respondents, objects):
    for words in (True, False):
        write_export(path, respondents, words)
        assert pm.inspect(path).counts["attributes"] == STATEMENTS
        yield compare(f"{respondents:,} respondents, in {'words' if words else 'numbers'}", pm.read_panel, path)
    pm.read_panel(path).data.to_csv(path)
    yield compare(f"{respondents:,} respondents, long", pm.read_panel, path)
    for digits in (3, 6, 17):
        write_matrix(path, objects, digits)
        yield compare(f"{objects:,} x {objects:,}, {digits} decimals", pm.read_dissimilarities, path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        show("Reading", measure(Path(folder, "data.csv"), *((300, 100) if QUICK else (10_000, 1000))))
