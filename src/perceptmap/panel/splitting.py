"""Do judges disagree in a shared way, or each on their own? docs/methods/panel.md derives the test."""

import numpy as np
import pandas as pd

from ..compute import Bools, Floats, child_seeds, chunks, run
from ..inference import permutation_p
from ..scaling.principal import scalar_products, square_form
from .answers import Answers, departures, mean_squares, own_products, without_size
from .split_kernels import split_strengths

N_REPLICATES = 1000
FEWEST_JUDGES = 6


def quantile_normalized(answers: Answers) -> Answers:
    """Directly rated dissimilarities with each complete judge's own scale replaced, rank for rank, by the panel's."""
    first, second = np.triu_indices(answers.seen.shape[1], 1)
    values = answers.distances[:, first, second]
    complete = np.flatnonzero(~np.isnan(values).any(axis=1))
    if answers.kind != "dissimilarities" or not len(complete):
        return answers
    ranks = pd.DataFrame(values[complete]).rank(axis=1).to_numpy() - 1
    distances = answers.distances.copy()
    distances[complete] = square_form(np.interp(ranks, np.arange(len(first)), np.sort(values[complete]).mean(axis=0)))
    return answers._replace(distances=distances)


def split_p_value(answers: Answers, seed: int, n_axes: int = 2) -> float:
    """How often independent disagreements fall into two groups as cleanly as the panel's do. NaN if untestable."""
    answers = answers.of(answers.seen.sum(axis=1) >= n_axes + 3)
    if len(answers.seen) < FEWEST_JUDGES:
        return np.nan
    shifts, common = displacements(answers, n_axes)
    if np.abs(shifts).max() < 1e-6:  # All judges have one map, but for the weights of its axes.
        return 1.0
    seeds, found = child_seeds(seed, "split", N_REPLICATES + 1), np.empty(N_REPLICATES + 1)
    observed, null, common, seen = (
        np.ascontiguousarray(part.T, np.float32)
        for part in (shifts, _restored(shifts, common, answers), common, answers.seen)
    )
    split_strengths(observed, common, seen, False, seeds[-1:], found[-1:])
    parts = chunks(N_REPLICATES, 100)
    run(lambda part: split_strengths(null, common, seen, True, seeds[part], found[part]), parts, "Testing for segments")
    return float(permutation_p(found[-1], found[:-1], 1e-5))


def separation(answers: Answers, first: Bools) -> float:
    """With judges placed on the line between two groups, the share of their variance that the best cut explains.

    A normal distribution gives 2/pi, about 0.64; two tight groups give 1.
    """
    difference = mean_squares(answers.distances, 1.0 * first) - mean_squares(answers.distances, 1.0 * ~first)
    pooled = mean_squares(answers.distances, answers.weights)
    lines = without_size(own_products(difference, answers.seen), pooled, answers.seen)
    information = (lines**2).sum(axis=1) + 1e-12
    scores = (departures(answers) * lines).sum(axis=1) / information
    order = np.argsort(scores)
    scores, shares = scores[order] - np.average(scores, weights=information), information[order] / information.sum()
    below = np.cumsum(shares)[2:-3].clip(1e-9, 1 - 1e-9)
    between = np.cumsum(shares * scores)[2:-3] ** 2 / (below * (1 - below))
    return float(between.max() / (shares @ scores**2 + 1e-12))


def displacements(answers: Answers, n_axes: int) -> tuple[Floats, Floats]:
    """How each judge moves objects along the common axes, apart from stretching those axes.

    Returns the shifts, (judges, objects, axes), and for each judge an orthonormal basis of the constant and the
    common axes over the objects that they saw.
    """
    seen = answers.seen[..., None]
    pooled = mean_squares(answers.distances, np.ones(len(seen)))
    axes = np.linalg.eigh(scalar_products(pooled))[1][:, : -n_axes - 1 : -1]
    common, triangle = np.linalg.qr(np.column_stack([np.ones(len(axes)), axes]) * seen)
    common *= np.sign(np.diagonal(triangle, axis1=1, axis2=2))[:, None] * seen
    images = -0.5 * np.where(np.isnan(answers.distances), pooled, answers.distances**2) @ common[..., 1:] * seen
    return images - common @ (common.transpose(0, 2, 1) @ images), common


def _restored(shifts: Floats, common: Floats, answers: Answers) -> Floats:
    """Shifts rescaled, object by object, to keep their variance when the common axes are removed once more."""
    projectors = answers.seen[:, None] * np.eye(shifts.shape[1]) - common @ common.transpose(0, 2, 1)
    bases = np.maximum(answers.seen.sum(axis=0), 1)
    observed = np.maximum((shifts**2).sum(axis=(0, 2)) / bases, 1e-12)
    variances = np.linalg.lstsq((projectors**2).sum(axis=0) / bases[:, None], observed, rcond=1e-3)[0]
    floor = 0.1 * observed / np.maximum(np.einsum("jii->i", projectors) / bases, 1e-3)
    return shifts * np.sqrt(np.maximum(variances, floor) / observed)[:, None]
