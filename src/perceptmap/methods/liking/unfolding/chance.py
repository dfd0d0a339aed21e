"""A fit beside what shuffled data would give."""

from collections.abc import Callable, Collection, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.compute import Floats, child_seeds, generator, run, threads
from perceptmap.methods.statistics import permutation_p

from .preferences import agreement, some_judges

_MANY_CELLS = 1000  # Larger tables get fewer shuffles.

Refit = Callable[[Floats], tuple[float, Floats]]  # From answers to the model's own measure, and its answers.


def against_shuffled_answers(
    values: Floats, refit: Refit, judges: pd.DataFrame, own: tuple[str, float], most_judges: int, seed: int
) -> pd.DataFrame:
    """A joint map's fit beside that of the same model on answers that are shuffled within each judge."""
    sample = values[some_judges(values, most_judges, generator(seed, "shuffled judges"))]
    known = ~np.isnan(sample)

    def measured(answers: Floats) -> list[float]:
        fit, modelled = refit(answers)
        return [*(float(part.mean()) for part in agreement(answers, modelled)), fit]

    def shuffled(state: np.uint64) -> list[float]:
        order = np.argsort(np.random.default_rng(state).random(sample.shape) - known, axis=1)
        answers = sample.copy()
        answers[known] = np.take_along_axis(sample, order, axis=1)[np.take_along_axis(known, order, axis=1)]
        return measured(answers)

    observed = {name: judges[name].mean() for name in ("spearman", "favourite_recovered")} | dict([own])
    with threads(None):
        states = child_seeds(seed, "shuffled answers", 39 if sample.size < _MANY_CELLS else 19)
        draws = np.array(run(shuffled, list(states), "Shuffling"))
        return beside_shuffled(observed, np.array(measured(sample)), draws, losses=["stress"])


def beside_shuffled(
    observed: Mapping[str, ArrayLike], compared: Floats, draws: Floats, losses: Collection[str] = ()
) -> pd.DataFrame:
    """By measure: the `observed` value, the mean of the `shuffled` draws (rows), and `p`.

    The draws may have had a shorter search, or fewer judges. The test is then of `compared`: the data, treated as
    they were. Higher is better, except in the `losses`.
    """
    signs = np.array([-1 if name in losses else 1 for name in observed])
    columns = {
        "observed": np.array(list(observed.values()), float),
        "shuffled": draws.mean(axis=0),
        "p": permutation_p(signs * compared, signs * draws),
    }
    return pd.DataFrame(columns, pd.Index(list(observed), name="measure"))
