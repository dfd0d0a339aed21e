"""Smoothed trends and subgroups against the raw table: on halves of a real tracker, and on known truths.

Run with `python -m benchmarks.smoothing`. Weights are used throughout.
"""

import numpy as np
import pyreadstat

import perceptmap as pm
from perceptmap.methods.statistics.smoothing import smoothed
from perceptmap.methods.statistics.subsamples import Sample, levels_of

from .harness import DATA, QUICK, show

RUNS = 2 if QUICK else 40


def burger(question="Q14"):
    """The answers as people by cells, the weights, and each person's month, quarter, age and location."""
    panel = pm.read_panel(DATA / "burger_tracker.sav", question=question)
    people = pyreadstat.read_sav(DATA / "burger_tracker.sav", usecols=["ID", "date", "S1", "S3"])[0]
    people = people.set_index(people["ID"].astype(int)).loc[panel.judges.astype(int)]
    months = people["date"].to_numpy().astype("datetime64[M]").astype(int)
    cuts = {"month": months, "quarter": months // 3, "age": people["S1"], "location": people["S3"]}
    cuts = {name: np.unique(cut, return_inverse=True)[1] for name, cut in cuts.items()}
    return panel.cube().reshape(len(panel.judges), -1), panel.weights.to_numpy(), cuts


def levels(values, weights, parts, among=True):
    return levels_of([Sample(values[own := (parts == k) & among], weights[own]) for k in range(parts.max() + 1)])


def held_out(question):
    """One half is smoothed, and scored against the other half less that half's own sampling error."""
    values, weights, cuts = burger(question)
    for name, parts in cuts.items():
        raw = smooth = 0.0
        for run in range(RUNS):
            half = np.random.default_rng(run).random(len(values)) < 0.5
            seen, hidden = (levels(values, weights, parts, among) for among in (half, ~half))
            found = smoothed(seen, ordered=name in ("month", "quarter")).values
            noise = hidden.variances / hidden.sizes.clip(1)
            raw += np.nansum((seen.means - hidden.means) ** 2 - noise)
            smooth += np.nansum((found - hidden.means) ** 2 - noise)
        yield {"question": question, "by": name, "squared error over the raw table's": f"{smooth / raw:.2f}"}


def truths(rng, count):
    """Changes by wave, brand and attribute, in standard errors of one wave."""
    shape, time = (count, 8, 12), np.linspace(-0.5, 0.5, count)[:, None, None]
    first, walk = np.arange(8)[:, None] == 0, rng.normal(size=shape).cumsum(axis=0)
    return {
        "nothing changes": np.zeros(shape),
        "slow wander": 0.3 * (walk - walk.mean(axis=0)),
        "fast wander": rng.normal(size=shape),
        "one brand drifts": 4 * time * first * np.ones(shape),
        "all drift a little": 1.5 * time * np.ones(shape),
        "one brand relaunches": 4 * (time > 0.1) * first * (np.arange(12) < 6),
    }


def survey(rng, change, people, ticks):
    """People differ in how much they tick, and in a halo for each brand. Returns the levels and their true values."""
    from scipy.special import ndtr, ndtri

    base = rng.uniform(0.05, 0.6, change.shape[1:])
    truth = (base + change * np.sqrt(base * (1 - base) * 1.2 / people)).clip(0.005, 0.995)
    samples = []
    for rates in truth:
        shared = 0.4 * rng.normal(size=(people, 1, 1)) + 0.5 * rng.normal(size=(people, len(rates), 1))
        latent = shared + np.sqrt(0.59) * rng.normal(size=(people, *rates.shape))
        answers = 1.0 * (ndtr(latent) < rates) if ticks else latent + ndtri(rates)
        samples.append(Sample(answers.reshape(people, -1), rng.lognormal(0, 0.43, people)))
    return levels_of(samples), (truth if ticks else ndtri(truth)).reshape(len(truth), -1).T


def known_truth(count, people, ticks=True, ordered=True):
    row = {"design": f"{count} {'waves' if ordered else 'groups'} of {people}, {'ticks' if ticks else 'ratings'}"}
    for name in truths(np.random.default_rng(), count):
        inside, raw, smooth = [], 0.0, 0.0
        for run in range(RUNS):
            rng = np.random.default_rng([run, count, people])
            seen, truth = survey(rng, truths(rng, count)[name], people, ticks)
            found = smoothed(seen, ordered)
            inside.append(np.mean((found.low <= truth) & (truth <= found.high)))
            raw, smooth = raw + ((seen.means - truth) ** 2).sum(), smooth + ((found.values - truth) ** 2).sum()
        row[name] = f"{100 * np.mean(inside):.0f}% ({smooth / raw:.2f})"
    return row


def step(count, people):
    """One cell rises by six standard errors in the last wave: how much of that the smoothed value shows."""
    row = {"design": f"{count} waves of {people}"}
    for name in ("nothing changes", "slow wander", "fast wander"):
        shown = []
        for run in range(5 * RUNS):
            rng = np.random.default_rng([run, count])
            change = truths(rng, count)[name]
            change[:, 0, 0] = 6 * (np.arange(count) == count - 1)
            seen, truth = survey(rng, change, people, True)
            shown.append((smoothed(seen, True).values[0, -1] - truth[0, 0]) / (truth[0, -1] - truth[0, 0]))
        row[name] = f"{np.mean(shown):.2f}"
    return row


if __name__ == "__main__":
    if DATA.exists():
        show("Held-out halves of the burger tracker", (row for q in ("Q14", "Q1-Q4", "Q5b") for row in held_out(q)))
    designs = [(2, 300), (4, 300), (10, 400), (30, 150), (10, 200, False), (5, 60, True, False), (3, 300, False, False)]
    show("Coverage of 95% intervals (and squared error over the raw table's)", (known_truth(*own) for own in designs))
    show("Share of a sudden step that is shown at once", (step(*own) for own in [(4, 300), (10, 400), (30, 150)]))
