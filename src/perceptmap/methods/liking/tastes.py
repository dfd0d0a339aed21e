"""Segments of taste: judges who like the same objects, and whether they are groups or parts of a continuum."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, Record
from perceptmap.compute import DEFAULT_SEED, Bools, Floats, Ints, generator, sampled
from perceptmap.data import canonical_order, check_count
from perceptmap.methods.sensory.scores import Scores, about_own_mean, dot, filled
from perceptmap.methods.statistics.groups import Structure, shared_p, structure_of
from perceptmap.methods.statistics.kmeans.small_tables import kmeans, nearest
from perceptmap.methods.statistics.means import ObjectMeans

from .taste_tests import against_continuum, against_shuffled, segment_stability, standardized

_STARTS = 40
_SAMPLE = 600  # judges, for all but the last fit


@dataclass(frozen=True, eq=False)
class Tastes(Record):
    """Judges divided by what they like.

    Attributes
    ----------
    membership : Series
        Each judge's segment, from 1, largest first. Missing for one who liked all objects alike.
    segments : DataFrame
        By segment: `judges`, `share` of the weight, and `stability`, the mean overlap (Jaccard) with its best match
        when the judges are resampled. Over 0.75 is stable, and under 0.6 is not.
    means : DataFrame
        Mean liking, objects by segments. NaN where fewer than five judges gave one.
    explained, explained_shuffled : float
        The share of the differences in taste that the segments hold, and what as many would hold if each object's
        scores were shuffled over the judges.
    p_shuffled, p_continuum : float
        Tests of "tastes differ no more than shuffled scores do" and "tastes fill their range without gaps".
    """

    membership: pd.Series
    segments: pd.DataFrame
    means: pd.DataFrame
    explained: float
    explained_shuffled: float
    p_shuffled: float
    p_continuum: float

    @property
    def structure(self) -> Structure:
        """Distinct groups, a continuum that the segments cut up, or no pattern that shuffled scores lack."""
        return structure_of(self.p_shuffled, self.p_continuum)


def taste_segments(
    liking: pd.DataFrame,
    weights: pd.Series | None = None,
    *,
    n_segments: int | Literal["auto"] = "auto",
    seed: int = DEFAULT_SEED,
) -> Tastes | None:
    """Divide judges by k-means of their liking, less each one's own level and spread.

    Parameters
    ----------
    liking : DataFrame of shape (n_judges, n_objects)
        Higher is better liked. NaN is missing.
    weights : Series, default=None
        Survey weights by judge.
    n_segments : int or "auto", default="auto"
        "auto" is the number of distinct groups, up to five, or two if tastes form a continuum.
    seed : int, default=DEFAULT_SEED
        Seed of the starts, the nulls and the bootstrap.

    Returns
    -------
    Tastes or None
        None if there are fewer than three objects, or the judges do not part into segments of at least five.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> sides = np.outer([1] * 30 + [-1] * 20, [2, 1, 0, -1, -2])
    >>> tastes = taste_segments(pd.DataFrame(5 + sides + np.random.default_rng(0).normal(size=(50, 5))))
    >>> tastes.segments["judges"].tolist(), tastes.structure
    ([30, 20], 'groups')
    """
    if n_segments != "auto":
        check_count("n_segments", n_segments, 2, 12, ", or auto")
    judges, objects = liking.index.rename("judge"), liking.columns.rename("object")
    given = np.ones(len(judges)) if weights is None else weights.reindex(judges).to_numpy(float)
    values = liking.to_numpy(float, na_value=np.nan)[None]
    return tastes_of(Scores(values, given, pd.RangeIndex(1), judges, objects), n_segments, seed)


def tastes_of(liking: Scores, n_segments: int | Literal["auto"], seed: int) -> Tastes | None:
    """`taste_segments` of scores."""
    if len(liking.objects) < 3:
        return None
    people, columns = canonical_order(liking.judges), canonical_order(liking.objects)
    values, given = liking.values[0][people][:, columns], liking.weights[people]
    usable = (np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)) & (given > 0)
    if usable.sum() < 2 * FEWEST_PEOPLE:
        return None
    values, w = values[usable], given[usable] / given[usable].mean()
    seen, scores = 1.0 * ~np.isnan(values), filled(values)
    rows = standardized(scores, seen, w)
    sample = sampled(len(w), _SAMPLE, seed) if len(w) > _SAMPLE else slice(None)
    rng, mask = generator(seed, "tastes"), None if seen.all() else seen
    if not dot(rows, rows).mean() > 1e-12:
        return None

    def means_of(judges: Bools | Ints | slice) -> Floats:
        if mask is None:
            return w[judges] @ values[judges] / w[judges].sum()
        return ObjectMeans(values[judges, :, None], w[judges]).values[:, 0]

    residuals = about_own_mean(scores[sample] - filled(means_of(sample)), seen[sample])
    count, p_continuum = against_continuum(residuals, seen[sample], n_segments, rng)
    while (centres := _centres(rows, w, mask, sample, count, rng)) is None:
        if count == 2 or n_segments != "auto":
            return None
        count, p_continuum = count - 1, 1.0  # The gap only set a few outliers apart.
    labels, names = nearest(rows, centres, mask), pd.RangeIndex(1, count + 1, name="segment")
    segments = labels == np.arange(count)[:, None]
    means = np.where(segments @ seen >= FEWEST_PEOPLE, [*map(means_of, segments)], np.nan).T
    known = None if mask is None else mask[sample]
    stability = segment_stability(rows[sample], w[sample], known, labels[sample], count, rng)
    sizes = {"judges": np.bincount(labels), "share": np.bincount(labels, w) / w.sum(), "stability": stability}
    left, members = rows - centres[labels] * seen, np.zeros(len(people), np.int64)
    members[people[usable]] = labels + 1
    explained_shuffled, p_pattern = against_shuffled(scores[sample], w[sample], seen[sample], count, rng)
    return Tastes(
        pd.Series(pd.arrays.IntegerArray(members, members == 0), liking.judges, name="segment"),
        pd.DataFrame(sizes, names, copy=False),
        pd.DataFrame(means[columns.argsort()], liking.objects, names),
        float(1 - w @ dot(left, left) / (w @ dot(rows, rows))),
        explained_shuffled,
        shared_p(p_pattern, p_continuum),
        p_continuum,
    )


def _centres(
    rows: Floats, weights: Floats, seen: Floats | None, sample: Ints | slice, count: int, rng: np.random.Generator
) -> Floats | None:
    """Those of the best partition found whose segments are large enough to report, the largest first."""
    starts, known = rng.random((1, _STARTS, count)), None if seen is None else seen[sample]
    found, explained = kmeans(rows[None, sample], weights[None, sample], known, starts, 50)
    for start in np.unique(-explained[0].round(8), return_index=True)[1]:
        centres = kmeans(rows[None], weights[None], seen, found[:, [start]], 100)[0][0, 0]
        labels = nearest(rows, centres, seen)
        if np.bincount(labels, minlength=count).min() >= FEWEST_PEOPLE:
            return centres[np.argsort(-np.bincount(labels, weights), kind="stable")]
    return None
