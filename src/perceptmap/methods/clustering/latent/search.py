"""The most likely classes of a given number. The likelihood has many local maxima, so starts race for it."""

import numpy as np

from perceptmap.compute import Floats, chunks, generator, run

from .em import Fits, Mixture

N_STARTS = 24
_BATCH = 12  # starts that step together
_MOST_ROUNDS, _PATIENCE = 12, 2
_NEAR, _CONVERGED = 1e-2, 1e-6  # gains in log-likelihood


def most_likely(mixture: Mixture, n_classes: int, n_starts: int, seed: int) -> Fits:
    """The best of some starts. Unless the leading ones agree, it is then challenged by copies with a class moved."""
    if n_classes == 1:
        return mixture.started(mixture.weights.sum() * mixture.average[None, None])
    rng = generator(seed, f"{n_classes} latent classes")
    people = rng.integers(len(mixture.design), size=(n_starts, n_classes))
    leaders = _race(mixture, _towards(mixture.design[people], mixture.average) * mixture.weights.sum() / n_classes)
    best, failures = leaders.best(1), 0
    agreed = np.ptp(leaders.log_likelihood) < _NEAR
    for _ in range(0 if agreed else _MOST_ROUNDS):
        challenger = _race(mixture, _with_a_class_moved(mixture, best, n_starts, rng)).best(1)
        failures = 0 if challenger.log_likelihood[0] > best.log_likelihood[0] + 10 * _NEAR else failures + 1
        best = Fits.joined([best, challenger]).best(1)
        if failures == _PATIENCE:
            break
    return mixture.improved(best, 500, _CONVERGED)


def _race(mixture: Mixture, sums: Floats) -> Fits:
    """All starts take a few steps, and the leading ones go on until they hardly gain."""

    def heat(starts: slice) -> Fits:
        return mixture.improved(mixture.started(sums[starts]), 3, _NEAR)

    fits = Fits.joined(run(heat, chunks(len(sums), _BATCH)))
    fits = mixture.improved(fits.best(max(len(sums) // 3, 3)), 4, _NEAR)
    return mixture.improved(fits.best(3), 100, _NEAR)


def _towards(rows: Floats, average: Floats) -> Floats:
    """A class half way to one person, who alone would allow no other answers."""
    return (rows + average) / 2


def _with_a_class_moved(mixture: Mixture, fit: Fits, count: int, rng: np.random.Generator) -> Floats:
    """In each copy of the sums, one class is given up, and splits the class of a random person instead."""
    sums, copies = fit.sums.repeat(count, axis=0), np.arange(count)
    rows = mixture.design[rng.integers(len(mixture.design), size=count)]
    split, moved = (rows @ fit.coefficients[0].T).argmax(axis=1), rng.integers(sums.shape[1], size=count)
    sums[copies, split] /= 2
    half = sums[copies, split]
    sums[copies, moved] = _towards(rows * half[:, :1], half)
    return sums
