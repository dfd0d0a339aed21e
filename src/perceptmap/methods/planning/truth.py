"""What the true differences between objects may be, given a pilot's table of them and its noise.

Noise makes objects look farther apart than they are, and in more dimensions. Both are taken out of the table's singular
values, by asking which true ones would on average have given those that were seen.
"""

from typing import NamedTuple

import numpy as np
import scipy

from perceptmap.compute import Bools, Floats, checkpoint

_ROUNDS, _MOST_ERRORS = 20, 50  # of the search for the true singular values, and the draws that each round takes


class Truths(NamedTuple):
    """Draws of the truth."""

    tables: Floats  # (draws, objects, features)
    tied: Bools  # (draws, pairs): the pair does not differ at all, whatever the table has


def plausible_truths(table: Floats, known: Bools, errors: Floats, rng: np.random.Generator) -> Truths:
    """One for each draw of the table's `errors`, which should be of like size in all directions.

    The table is 0 where no objects differ. Its cells that are not `known` hold a first guess.
    """
    table, true = _true_squares(table, known, errors)
    lefts, values, rights = np.linalg.svd(table + errors, full_matrices=False)
    values *= np.sqrt(true / (values**2).mean(axis=0).clip(1e-300))
    return Truths(lefts * values[:, None] @ rights, _ties(_tie_evidence(table, true, errors), len(errors), rng))


def _true_squares(table: Floats, known: Bools, errors: Floats) -> tuple[Floats, Floats]:
    """The table completed, and the squared singular values that errors would raise to its own (iterated bootstrap)."""
    true, errors = np.zeros(min(table.shape)), np.r_[errors[:_MOST_ERRORS], -errors[:_MOST_ERRORS]]  # They average 0.
    for _ in range(_ROUNDS):
        checkpoint()
        left, seen, right = np.linalg.svd(table, full_matrices=False)
        raised = np.linalg.svd(left * np.sqrt(true) @ right + errors, compute_uv=False) ** 2
        true = scipy.optimize.isotonic_regression(true + seen**2 - raised.mean(axis=0), increasing=False).x
        true = true.clip(0, seen**2)
        table = np.where(known, table, left * (true / seen.clip(1e-300)) @ right)
    return table, true


def _tie_evidence(table: Floats, true: Floats, errors: Floats) -> Floats:
    """By pair, the log Bayes factor of its gap on each axis being noise alone, against being as wide as others are."""
    (left, seen, right), (first, second) = np.linalg.svd(table, full_matrices=False), np.triu_indices(len(table), 1)
    gaps, per_pair = ((left[first] - left[second]) * seen) ** 2, 2 / (len(table) - 1)
    along = (errors @ right.T).transpose(2, 1, 0)
    products = (along @ along.transpose(0, 2, 1)).T / len(errors)
    noise = products[first, first] + products[second, second] - 2 * products[first, second]
    # The axes were fitted to the noise too, so they hold more of it than fresh errors would.
    noise = np.maximum(noise, (seen**2 - true) * per_pair).clip(1e-12 * seen[0] ** 2 + 1e-300)
    apart = noise + true * per_pair
    return (np.log(apart / noise) - gaps * (1 / noise - 1 / apart)).sum(axis=1) / 2


def _ties(evidence: Floats, n_draws: int, rng: np.random.Generator) -> Bools:
    """Noise parts even identical objects, and a large study would find any gap that is left, so some must be tied.

    The share of such pairs is unknown, and has a uniform prior.
    """
    shares = np.linspace(0, 1, 201)[1:-1, None]
    likelihoods = np.logaddexp(np.log(shares) + evidence, np.log1p(-shares)).sum(axis=1)
    drawn = rng.choice(shares, n_draws, p=scipy.special.softmax(likelihoods))
    return rng.random((n_draws, len(evidence))) < scipy.special.expit(scipy.special.logit(drawn) + evidence)
