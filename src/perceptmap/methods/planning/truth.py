"""What the true differences between objects may be, given a pilot's table of them and its noise.

Noise makes objects look farther apart than they are, and in more dimensions. Both are taken out of the table's singular
values, by asking which true ones would on average have given those that were seen.
"""

from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.compute import Bools, Floats, checkpoint

_ROUNDS, _MOST_ERRORS = 20, 100  # of the search for the true singular values, and the draws that each round takes


class Truths(NamedTuple):
    """Draws of the truth."""

    tables: Floats  # (draws, objects, features)
    tied: Bools  # (draws, pairs): the pair does not differ at all, whatever the table has


def plausible_truths(table: Floats, known: Bools, errors: Floats, rng: np.random.Generator) -> Truths:
    """One for each draw of the table's `errors`, which should be of like size in all directions.

    The table is 0 where no objects differ. Its cells that are not `known` hold a first guess.
    """
    table, true = _true_squares(table, known, errors)
    left, seen, _ = np.linalg.svd(table, full_matrices=False)
    lefts, values, rights = np.linalg.svd(table + errors, full_matrices=False)
    values *= np.sqrt(true / (values**2).mean(axis=0).clip(1e-300))
    return Truths(lefts * values[:, None] @ rights, _ties(left, seen**2, true, len(errors), rng))


def _true_squares(table: Floats, known: Bools, errors: Floats) -> tuple[Floats, Floats]:
    """The table completed, and the squared singular values that errors would raise to its own (iterated bootstrap)."""
    true = np.zeros(min(table.shape))
    for _ in range(_ROUNDS):
        checkpoint()
        left, seen, right = np.linalg.svd(table, full_matrices=False)
        raised = np.linalg.svd(left * np.sqrt(true) @ right + errors[:_MOST_ERRORS], compute_uv=False) ** 2
        true = scipy.optimize.isotonic_regression(true + seen**2 - raised.mean(axis=0), increasing=False).x
        true = true.clip(0, seen**2)
        table = np.where(known, table, left * (true / seen.clip(1e-300)) @ right)
    return table, true


def _ties(left: Floats, seen: Floats, true: Floats, n_draws: int, rng: np.random.Generator) -> Bools:
    """Noise parts even identical objects, and a large study would find any gap that is left.

    So a pair's gap on each axis is held to be either noise alone, or as wide as gaps on that axis generally are. The
    share of pairs of the first sort is unknown, and has a uniform prior.
    """
    (first, second), used = np.triu_indices(len(left), 1), true > 1e-12 * seen[0]
    gaps = (left[first] - left[second])[:, used] ** 2 * (len(left) - 1) / 2  # They average 1.
    noise = (1 - true[used] / seen[used].clip(1e-300)).clip(1e-12)
    evidence = (-np.log(noise) - gaps * (1 / noise - 1)).sum(axis=1) / 2  # log Bayes factors of a tie
    shares = np.linspace(0, 1, 201)[1:-1, None]
    likelihoods = np.logaddexp(np.log(shares) + evidence, np.log1p(-shares)).sum(axis=1)
    drawn = rng.choice(shares, n_draws, p=scipy.special.softmax(likelihoods))
    return rng.random((n_draws, len(first))) < scipy.special.expit(scipy.special.logit(drawn) + evidence)
