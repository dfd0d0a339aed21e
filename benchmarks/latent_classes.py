"""Latent classes beside StepMix (`pip install stepmix`), on 5,000 people by 30 items.

Our time is that of the whole of `cluster`, with its profiles, map and indices. StepMix's is that of its fit alone.
"""

import time
import warnings

import numpy as np
import pandas as pd
from stepmix import StepMix
from stepmix.utils import get_mixed_descriptor

import perceptmap as pm
from tests.methods.clustering.planted import survey

from .harness import DATA, QUICK, show, timed

PEOPLE, CLASSES = 500 if QUICK else 5000, 5
STARTS = 10  # StepMix's; ours are 24
MODELS = {"tick": "binary", "category": "categorical", "rating": "categorical", "quantity": "gaussian_diag"}
MIXED = {"tick": 10, "category": 10, "quantity": 10}
SURVEYS = {
    "ticks": ({"tick": 30}, 0),
    "categories": ({"category": 30}, 0),
    "ratings": ({"rating": 30}, 0),
    "quantities": ({"quantity": 30}, 0),
    "mixed": (MIXED, 0),
    "mixed, 10% missing": (MIXED, 0.1),
}


REAL = [("Cola.sav", "Q8"), ("Cola.sav", "Q26"), ("Cola.sav", "Q24"), ("Phone.sav", "q22"), ("Phone.sav", "q23")]


def stepmix(frame, kinds, counts):
    """Its seconds, and the log-likelihood and BIC of the best of some numbers of classes."""
    coded, models = frame.copy(), {}
    for kind in kinds:
        columns = frame.filter(like=kind).columns
        models[MODELS[kind] + ("_nan" if frame.isna().any(axis=None) else "")] = list(columns)
        if MODELS[kind] == "categorical":
            coded[columns] = frame[columns].rank(method="dense") - 1
    data, descriptor = get_mixed_descriptor(coded.astype(float), **models)
    options = {"measurement": descriptor, "n_init": STARTS, "random_state": 0, "progress_bar": 0}
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        fits = [StepMix(count, **options).fit(data) for count in counts]
    seconds, best = time.perf_counter() - started, min(fits, key=lambda fit: fit.bic(data))
    return seconds, best.score(data) * len(data), best.bic(data)


def compared(name, n_classes, scale=None):
    kinds, missing = SURVEYS[name]
    frame = survey(PEOPLE, CLASSES, kinds, missing, contrast=0.5)[0]
    scales = scale and dict.fromkeys(frame, scale)
    ours, fit = timed(lambda: pm.cluster(frame, "latent-class", n_classes, scales=scales))
    theirs, log_likelihood, bic = stepmix(frame, kinds, [n_classes] if n_classes else fit.scree.index)
    return {
        "items": f"{name}, as {scale}" if scale else name,
        "classes": len(fit.clusters),
        "seconds": ours,
        f"StepMix(n_init={STARTS})": theirs,
        "times as fast": theirs / ours,
        "log-likelihood - theirs": f"{fit.latent.log_likelihood - log_likelihood:+z.3f}",
        "BIC - theirs": f"{fit.latent.bic - bic:+z.2f}",
    }


def given_number():
    yield from (compared(name, CLASSES) for name in SURVEYS)
    yield compared("ratings", CLASSES, "nominal")


def real_surveys():
    """Every answer as a category, so that both fit one model."""
    for file, question in REAL if DATA.exists() else ():
        frame = pm.read_table(DATA / file, question=question, scale="none" if question in ("Q8", "q22") else None).frame
        frame = frame.apply(lambda column: pd.factorize(column)[0]).replace(-1, np.nan).add_prefix("category ")
        row = {"question": f"{file} {question}", "people x items": f"{len(frame)} x {frame.shape[1]}"}
        for k in 2, 4, 6:
            ours = pm.cluster(frame, "latent-class", k, scales=dict.fromkeys(frame, "nominal")).latent.log_likelihood
            row[f"{k} classes"] = f"{ours - stepmix(frame, ['category'], [k])[1]:+z.2f}"
        yield row


if __name__ == "__main__":
    # StepMix has no model for ratings in their order. Ours has fewer parameters, so there compare the BIC.
    show("Five classes (target: ten times as fast, and no less likely)", given_number())
    show("The number by BIC, among the same numbers", (compared(name, None) for name in ("ticks", "mixed")))
    show("Real surveys: our log-likelihood less StepMix's", real_surveys())
