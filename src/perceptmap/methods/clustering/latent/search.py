"""The most likely classes of a given number. The likelihood has many local maxima, so starts race for it."""

import numpy as np

from perceptmap.compute import Floats, chunks, generator, run

from .em import Fits, Mixture

N_STARTS = 24
_BATCH = 12  # starts that step together
_FINALISTS = 3
_LARGE = 1000  # rows. Fewer have more local maxima, and take little time.
_MOST_ROUNDS, _PATIENCE = 12, 3  # of challenges: in all, and in a row without success
_BETTER, _NEAR, _CONVERGED = 0.1, 1e-2, 1e-6  # gains in log-likelihood


def most_likely(mixture: Mixture, n_classes: int, n_starts: int, seed: int, hopeless: float = -np.inf) -> Fits:
    """The best of some starts. It is then challenged, by new starts and by copies of itself with a class moved.

    There is no need if the leading starts agree on a large table. A challenge that leaves the log-likelihood at
    `hopeless` or less is the last.
    """
    if n_classes == 1:
        return mixture.started(mixture.weights.sum() * mixture.average[None, None])
    rng = generator(seed, f"{n_classes} latent classes")
    leaders = _race(mixture, _around_people(mixture, (n_starts, n_classes), 0.5, rng), 1)
    best, failures = leaders.best(1), 0
    agreed = np.ptp(leaders.log_likelihood) < _NEAR
    for _ in range(0 if agreed and len(mixture.design) >= _LARGE else _MOST_ROUNDS):
        moved = _with_a_class_moved(mixture, best, n_starts, rng)
        new = _around_people(mixture, (n_starts, n_classes), 0.1, rng)
        # Copies have a head start, so the new ones run a race of their own.
        challengers = Fits.joined(run(lambda sums: _race(mixture, sums, 3), [moved, new]))
        failures = 0 if challengers.log_likelihood.max() > best.log_likelihood[0] + _BETTER else failures + 1
        best = Fits.joined([best, challengers]).best(1)
        if failures == (1 if agreed else _PATIENCE) or best.log_likelihood[0] <= hopeless:
            break
    return mixture.improved(best, 500, _CONVERGED)


def _race(mixture: Mixture, sums: Floats, cycles: int) -> Fits:
    """All starts take some cycles, the better half some more, and so on. The last go on until they hardly gain."""
    rough = mixture.rough

    def heat(starts: slice) -> Fits:
        return rough.improved(rough.started(sums[starts]), cycles, _NEAR)

    fits = Fits.joined(run(heat, chunks(len(sums), _BATCH)))
    while len(fits.sums) > 2 * _FINALISTS:
        fits = rough.improved(fits.best((len(fits.sums) + 1) // 2), cycles, _NEAR)
        cycles *= 2
    return mixture.improved(mixture.stepped(fits.best(_FINALISTS)), 100, _NEAR)


def _around_people(mixture: Mixture, shape: tuple[int, int], pull: float, rng: np.random.Generator) -> Floats:
    """Each class lies part of the way from the average to one person, who alone would allow no other answers."""
    rows = mixture.design[rng.integers(len(mixture.design), size=shape)]
    return (mixture.average + pull * (rows - mixture.average)) * mixture.weights.sum() / shape[1]


def _with_a_class_moved(mixture: Mixture, fit: Fits, count: int, rng: np.random.Generator) -> Floats:
    """In each copy of the sums, one class is given up, and splits the class of a random person instead."""
    sums, copies = fit.sums.repeat(count, axis=0), np.arange(count)
    rows = mixture.design[rng.integers(len(mixture.design), size=count)]
    split, moved = (rows @ fit.coefficients[0].T).argmax(axis=1), rng.integers(sums.shape[1], size=count)
    sums[copies, split] /= 2
    half = sums[copies, split]
    sums[copies, moved] = (rows * half[:, :1] + half) / 2
    return sums
