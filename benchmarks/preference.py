"""Preference mapping: how well it predicts a product that is left out, the level of its test, and its time beside R."""

import numpy as np
import pandas as pd

import perceptmap as pm

from .harness import DATA, QUICK, in_r, show, timed

# The textbook method: a quadratic for each consumer, counted on a grid. All consumers go into one call of lm.
TEXTBOOK = """
    report(seconds = timed(function() {
      s <- prcomp(profiles, scale. = TRUE)$x; x <- s[, 1]; y <- s[, 2]
      fit <- lm(t(liking) ~ x * y + I(x^2) + I(y^2))
      grid <- expand.grid(x = seq(min(x), max(x), length = 40), y = seq(min(y), max(y), length = 40))
      colMeans(t(predict(fit, grid)) > rowMeans(liking)); summary(lm(t(liking) ~ x + y))
    }))
"""


def studies():
    def read(name):
        return pm.read_table(DATA / f"{name}.csv").frame

    yield "apples", read("apples_profiles"), read("apples_liking")
    yield "cocktails", read("cocktail_profiles"), read("cocktail_liking").T
    perfumes = pm.read_panel(DATA / "perfume_ratings.csv").data.groupby("object").mean()
    yield "perfumes", perfumes, read("perfume_liking")


def left_out():
    for name, profiles, liking in studies():
        errors = []
        for product in profiles.index:
            rest = liking.drop(columns=product)
            ours, textbook = (
                pm.preference_map(profiles, rest, model=model, objects_in="columns", n_shuffles=19).objects.loc[product]
                for model in ("auto", "quadratic")
            )
            predicted = [ours["liked_on_map"], textbook["fitted_above_mean"], textbook["liked_on_map"], 0.5]
            errors.append(np.array(predicted) - (liking[product] > rest.mean(axis=1)).mean())
        points = 100 * np.sqrt(np.mean(np.square(errors), axis=0))
        yield {"study": name} | dict(zip(("default", "textbook", "quadratic with scatter", "always 50%"), points))


def level():
    for n_objects, agreement in ((6, 0), (6, 1), (12, 0), (12, 1)):
        rng, runs = np.random.default_rng(n_objects), 5 if QUICK else 200
        rejected = 0
        for _ in range(runs):
            liking = agreement * rng.normal(size=n_objects) + rng.normal(size=(60, n_objects))
            fit = pm.preference_map(rng.normal(size=(n_objects, 8)), liking, n_shuffles=99)
            rejected += fit.shuffled.loc["r2", "p"] <= 0.05
        yield {"objects": n_objects, "consumers agree": bool(agreement), "rejected": f"{rejected / runs:.1%}"}


def speed():
    for n in (100,) if QUICK else (100, 1000, 10_000):
        rng = np.random.default_rng(n)
        profiles = rng.normal(size=(14, 2)) @ rng.normal(size=(2, 20)) + rng.normal(size=(14, 20))
        liking = pd.DataFrame(rng.normal(size=(n, 20)) @ profiles.T / 5 + rng.normal(size=(n, 14))).round()
        ours = timed(lambda profiles=profiles, liking=liking: pm.preference_map(profiles, liking))[0]
        theirs = in_r(TEXTBOOK, profiles=profiles, liking=liking.to_numpy())["seconds"]
        yield {"consumers": n, "seconds": ours, "R, one fit with no validation": theirs, "ratio": ours / theirs}


if __name__ == "__main__":
    if DATA.exists():
        show("Error in the share who like a product that is left out (root mean square, points)", left_out())
    show("Maps unrelated to liking that pass the test at 5%", level())
    show("14 products, with cross-validation, 199 shuffles, the bootstrap and segments", speed())
